#include "DxilIO/Legacy/DebugSchema.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using namespace dxc::legacy;

using K = FieldKind;
static constexpr uint8_t Required = FieldSchema::Required;
static constexpr uint8_t Homeless = FieldSchema::Homeless;

// clang-format off
static constexpr FieldSchema LocationFields[] = {
    {"line", K::Number, 0, Required}, {"column", K::Number, 1},
    {"scope", K::LocalScope, 2, Required}, {"inlinedAt", K::Location, 3}};
static constexpr FieldSchema SubrangeFields[] = {
    {"count", K::Signed, 0, Required}, {"lowerBound", K::Rotated, 1}};
static constexpr FieldSchema EnumeratorFields[] = {
    {"name", K::String, 1, Required}, {"value", K::Rotated, 0, Required}};
static constexpr FieldSchema BasicTypeFields[] = {
    {"tag", K::Tag, 0}, {"name", K::String, 1}, {"size", K::Number, 2},
    {"align", K::Number, 3}, {"encoding", K::Encoding, 4}};
static constexpr FieldSchema DerivedTypeFields[] = {
    {"tag", K::Tag, 0}, {"name", K::String, 1}, {"scope", K::Scope, 4},
    {"file", K::File, 2}, {"line", K::Number, 3},
    {"baseType", K::Type, 5, Required}, {"size", K::Number, 6},
    {"align", K::Number, 7}, {"offset", K::Number, 8}, {"flags", K::Flags, 9},
    {"extraData", K::Any, 10}};
static constexpr FieldSchema CompositeTypeFields[] = {
    {"tag", K::Tag, 0}, {"name", K::String, 1}, {"scope", K::Scope, 4},
    {"file", K::File, 2}, {"line", K::Number, 3}, {"baseType", K::Type, 5},
    {"size", K::Number, 6}, {"align", K::Number, 7}, {"offset", K::Number, 8},
    {"flags", K::Flags, 9}, {"elements", K::List, 10},
    {"runtimeLang", K::Language, 11}, {"vtableHolder", K::Type, 12},
    {"templateParams", K::List, 13}, {"identifier", K::String, 14}};
static constexpr FieldSchema SubroutineTypeFields[] = {
    {"flags", K::Flags, 0}, {"types", K::List, 1, Required}};
static constexpr FieldSchema FileFields[] = {
    {"filename", K::String, 0, Required}, {"directory", K::String, 1, Required}};
static constexpr FieldSchema CompileUnitFields[] = {
    {"language", K::Language, 0, Required}, {"file", K::File, 1, Required},
    {"producer", K::String, 2}, {"isOptimized", K::Bool, 3, Required},
    {"flags", K::String, 4}, {"runtimeVersion", K::Number, 5, Required},
    {"splitDebugFilename", K::String, 6},
    {"emissionKind", K::Number, 7, Required}, {"enums", K::List, 8},
    {"retainedTypes", K::List, 9}, {"subprograms", K::List, 10, Homeless},
    {"globals", K::List, 11}, {"imports", K::List, 12},
    {"dwoId", K::Number, 13}};
static constexpr FieldSchema SubprogramFields[] = {
    {"name", K::String, 1}, {"linkageName", K::String, 2},
    {"scope", K::Scope, 0, Required}, {"file", K::File, 3},
    {"line", K::Number, 4}, {"type", K::Signature, 5},
    {"isLocal", K::Bool, 6, Required}, {"isDefinition", K::Bool, 7, Required},
    {"scopeLine", K::Number, 8}, {"containingType", K::Type, 9},
    {"virtuality", K::Number, 10}, {"virtualIndex", K::Number, 11},
    {"flags", K::Flags, 12}, {"isOptimized", K::Bool, 13, Required},
    {"function", K::Any, 14, Homeless}, {"templateParams", K::List, 15},
    {"declaration", K::Scope, 16}, {"variables", K::List, 17}};
static constexpr FieldSchema LexicalBlockFields[] = {
    {"scope", K::LocalScope, 0, Required}, {"file", K::File, 1},
    {"line", K::Number, 2}, {"column", K::Number, 3}};
static constexpr FieldSchema LexicalBlockFileFields[] = {
    {"scope", K::LocalScope, 0, Required}, {"file", K::File, 1},
    {"discriminator", K::Number, 2, Required}};
static constexpr FieldSchema NamespaceFields[] = {
    {"name", K::String, 2}, {"scope", K::Scope, 0, Required},
    {"file", K::File, 1, Homeless}, {"line", K::Number, 3, Homeless}};
static constexpr FieldSchema TemplateTypeFields[] = {
    {"name", K::String, 0}, {"type", K::Type, 1, Required}};
static constexpr FieldSchema TemplateValueFields[] = {
    {"tag", K::Tag, 0}, {"name", K::String, 1}, {"type", K::Type, 2},
    {"value", K::Any, 3, Required}};
static constexpr FieldSchema GlobalVariableFields[] = {
    {"name", K::String, 1}, {"linkageName", K::String, 2},
    {"scope", K::Scope, 0, Required}, {"file", K::File, 3},
    {"line", K::Number, 4}, {"type", K::Type, 5},
    {"isLocal", K::Bool, 6, Required}, {"isDefinition", K::Bool, 7, Required},
    {"variable", K::Any, 8, Homeless}, {"declaration", K::Type, 9}};
static constexpr FieldSchema LocalVariableFields[] = {
    {"tag", K::Tag, 0}, {"name", K::String, 2}, {"arg", K::Number, 6},
    {"scope", K::LocalScope, 1, Required}, {"file", K::File, 3},
    {"line", K::Number, 4}, {"type", K::Type, 5}, {"flags", K::Flags, 7}};
static constexpr FieldSchema ImportedEntityFields[] = {
    {"tag", K::Tag, 0}, {"name", K::String, 4}, {"scope", K::Scope, 1, Required},
    {"entity", K::Any, 2}, {"line", K::Number, 3}};
// clang-format on

static constexpr NodeSchema Schemas[] = {
    {"DILocation", METADATA_LOCATION, LocationFields},
    {"DISubrange", METADATA_SUBRANGE, SubrangeFields},
    {"DIEnumerator", METADATA_ENUMERATOR, EnumeratorFields},
    {"DIBasicType", METADATA_BASIC_TYPE, BasicTypeFields},
    {"DIDerivedType", METADATA_DERIVED_TYPE, DerivedTypeFields},
    {"DICompositeType", METADATA_COMPOSITE_TYPE, CompositeTypeFields},
    {"DISubroutineType", METADATA_SUBROUTINE_TYPE, SubroutineTypeFields},
    {"DIFile", METADATA_FILE, FileFields},
    {"DICompileUnit", METADATA_COMPILE_UNIT, CompileUnitFields},
    {"DISubprogram", METADATA_SUBPROGRAM, SubprogramFields},
    {"DILexicalBlock", METADATA_LEXICAL_BLOCK, LexicalBlockFields},
    {"DILexicalBlockFile", METADATA_LEXICAL_BLOCK_FILE, LexicalBlockFileFields},
    {"DINamespace", METADATA_NAMESPACE, NamespaceFields},
    {"DITemplateTypeParameter", METADATA_TEMPLATE_TYPE, TemplateTypeFields},
    {"DITemplateValueParameter", METADATA_TEMPLATE_VALUE, TemplateValueFields},
    {"DIGlobalVariable", METADATA_GLOBAL_VAR, GlobalVariableFields},
    {"DILocalVariable", METADATA_LOCAL_VAR, LocalVariableFields},
    {"DIImportedEntity", METADATA_IMPORTED_ENTITY, ImportedEntityFields},
    {"DIExpression", METADATA_EXPRESSION, {}}};

const NodeSchema *legacy::findSchema(unsigned Code) {
  const NodeSchema *Found =
      find_if(Schemas, [&](const NodeSchema &S) { return S.Code == Code; });
  return Found == std::end(Schemas) ? nullptr : Found;
}

const NodeSchema *legacy::findSchema(StringRef Name) {
  const NodeSchema *Found =
      find_if(Schemas, [&](const NodeSchema &S) { return S.Name == Name; });
  return Found == std::end(Schemas) ? nullptr : Found;
}

bool legacy::isStoredBare(const NodeSchema &Node, const FieldSchema &Field) {
  return Node.Code == METADATA_LOCATION && Field.Kind == K::LocalScope;
}

template <typename Node, typename... Ts>
static MDNode *make(bool Distinct, LLVMContext &Context, Ts... Arguments) {
  return Distinct ? Node::getDistinct(Context, Arguments...)
                  : Node::get(Context, Arguments...);
}

MDNode *legacy::buildDebugNode(LLVMContext &C, const FlatNode &Flat,
                               bool Distinct) {
  auto N = [&](unsigned I) { return Flat.Fields[I].Number; };
  auto U = [&](unsigned I) { return unsigned(N(I)); };
  auto Tag = [&] { return unsigned(uint16_t(N(0))); };
  auto R = [&](unsigned I) { return Flat.Fields[I].Reference; };
  auto Size = [&](unsigned I) -> Metadata * {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(C), N(I)));
  };
  auto S = [&](unsigned I) {
    auto *String = cast_or_null<MDString>(R(I));
    return String && String->getLength() ? String : nullptr;
  };
  auto F = [&](unsigned I) { return DINode::DIFlags(N(I) & 0x7FFF); };
  Metadata *const Null = nullptr;

  switch (Flat.Schema->Code) {
  case METADATA_LOCATION:
    return make<DILocation>(Distinct, C, U(0), U(1), R(2), R(3));
  case METADATA_SUBRANGE:
    return make<DISubrange>(Distinct, C, int64_t(N(0)), int64_t(N(1)));
  case METADATA_ENUMERATOR:
    return make<DIEnumerator>(Distinct, C, int64_t(N(0)), false, S(1));
  case METADATA_BASIC_TYPE:
    return make<DIBasicType>(Distinct, C, Tag(), S(1), N(2), U(3), U(4),
                             DINode::FlagZero);
  case METADATA_DERIVED_TYPE:
    return make<DIDerivedType>(Distinct, C, Tag(), S(1), R(2), U(3), R(4), R(5),
                               Size(6), U(7), Size(8), std::nullopt,
                               std::nullopt, F(9), R(10));
  case METADATA_COMPOSITE_TYPE:
    return make<DICompositeType>(Distinct, C, Tag(), S(1), R(2), U(3), R(4),
                                 R(5), N(6), U(7), N(8), F(9), R(10), U(11),
                                 std::nullopt, R(12), R(13), S(14));
  case METADATA_SUBROUTINE_TYPE:
    return make<DISubroutineType>(Distinct, C, F(0), uint8_t(0), R(1));
  case METADATA_FILE:
    return make<DIFile>(Distinct, C, S(0), S(1));
  case METADATA_COMPILE_UNIT:
    return DICompileUnit::getDistinct(
        C, DISourceLanguageName(uint16_t(N(0))), R(1), S(2), N(3) != 0, S(4),
        U(5), S(6), U(7) & 3, R(8), R(9), R(11), R(12), Null, N(13),
        /*SplitDebugInlining=*/true, /*DebugInfoForProfiling=*/false,
        /*NameTableKind=*/0, /*RangesBaseAddress=*/false, nullptr, nullptr);
  case METADATA_SUBPROGRAM:
    return make<DISubprogram>(Distinct || N(7), C, R(0), S(1), S(2), R(3), U(4),
                              R(5), U(8), R(9), U(11), 0, F(12),
                              DISubprogram::toSPFlags(N(6), N(7), N(13), U(10)),
                              /*Unit=*/Null, R(15), R(16), R(17));
  case METADATA_LEXICAL_BLOCK:
    return make<DILexicalBlock>(Distinct, C, R(0), R(1), U(2), U(3));
  case METADATA_LEXICAL_BLOCK_FILE:
    return make<DILexicalBlockFile>(Distinct, C, R(0), R(1), U(2));
  case METADATA_NAMESPACE:
    return DINamespace::getDistinct(C, R(0), S(2), false);
  case METADATA_TEMPLATE_TYPE:
    return make<DITemplateTypeParameter>(Distinct, C, S(0), R(1), false);
  case METADATA_TEMPLATE_VALUE:
    return make<DITemplateValueParameter>(Distinct, C, Tag(), S(1), R(2), false,
                                          R(3));
  case METADATA_GLOBAL_VAR:
    return DIGlobalVariable::getDistinct(C, R(0), S(1), S(2), R(3), U(4), R(5),
                                         N(6), N(7), R(9), Null, 0, Null);
  case METADATA_LOCAL_VAR:
    return make<DILocalVariable>(Distinct, C, R(1), S(2), R(3), U(4), R(5),
                                 U(6) & 0xFFFF, F(7), 0U, Null);
  case METADATA_IMPORTED_ENTITY:
    return make<DIImportedEntity>(Distinct, C, Tag(), R(1), R(2), Null, U(3),
                                  S(4));
  default:
    return DIExpression::get(
        C, to_vector(map_range(Flat.Fields,
                               [](const Field &F) { return F.Number; })));
  }
}

template <typename... Ts> static FlatNode flat(unsigned Code, Ts... Values) {
  auto ToField = [](auto Value) {
    if constexpr (std::is_pointer_v<decltype(Value)>)
      return Field(static_cast<Metadata *>(Value));
    else
      return Field(uint64_t(Value));
  };
  return {findSchema(Code), {ToField(Values)...}};
}

static uint64_t getNumber(const Metadata *MD, uint64_t Default = 0) {
  auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(MD);
  return Number && Number->getBitWidth() <= 64 ? Number->getSExtValue()
                                               : Default;
}

static std::optional<FlatNode> flattenType(const DIType &T) {
  uint64_t Size = getNumber(T.getRawSizeInBits());
  uint64_t Offset = getNumber(T.getRawOffsetInBits());
  if (const auto *N = dyn_cast<DIBasicType>(&T))
    return flat(METADATA_BASIC_TYPE, N->getTag(), N->getRawName(), Size,
                N->getAlignInBits(), N->getEncoding());
  if (const auto *N = dyn_cast<DIDerivedType>(&T))
    return flat(METADATA_DERIVED_TYPE, N->getTag(), N->getRawName(),
                N->getRawFile(), N->getLine(), N->getRawScope(),
                N->getRawBaseType(), Size, N->getAlignInBits(), Offset,
                N->getFlags(), N->getRawExtraData());
  if (const auto *N = dyn_cast<DICompositeType>(&T))
    return flat(METADATA_COMPOSITE_TYPE, N->getTag(), N->getRawName(),
                N->getRawFile(), N->getLine(), N->getRawScope(),
                N->getRawBaseType(), Size, N->getAlignInBits(), Offset,
                N->getFlags(), N->getRawElements(), N->getRuntimeLang(),
                N->getRawVTableHolder(), N->getRawTemplateParams(),
                N->getRawIdentifier());
  if (const auto *N = dyn_cast<DISubroutineType>(&T))
    return flat(METADATA_SUBROUTINE_TYPE, N->getFlags(), N->getRawTypeArray());
  return std::nullopt;
}

std::optional<FlatNode> legacy::flattenDebugNode(const MDNode &Node) {
  if (const auto *N = dyn_cast<DILocation>(&Node))
    return flat(METADATA_LOCATION, N->getLine(), N->getColumn(),
                N->getRawScope(), N->getRawInlinedAt());
  if (const auto *N = dyn_cast<DIType>(&Node))
    return flattenType(*N);
  if (const auto *N = dyn_cast<DISubrange>(&Node))
    return flat(METADATA_SUBRANGE, getNumber(N->getRawCountNode(), -1),
                getNumber(N->getRawLowerBound()));
  if (const auto *N = dyn_cast<DIEnumerator>(&Node))
    return flat(METADATA_ENUMERATOR,
                (N->isUnsigned() ? N->getValue().zextOrTrunc(64)
                                 : N->getValue().sextOrTrunc(64))
                    .getZExtValue(),
                N->getRawName());
  if (const auto *N = dyn_cast<DIFile>(&Node))
    return flat(METADATA_FILE, N->getRawFilename(), N->getRawDirectory());
  if (const auto *N = dyn_cast<DICompileUnit>(&Node))
    return flat(
        METADATA_COMPILE_UNIT, N->getSourceLanguage().getName(),
        N->getRawFile(), N->getRawProducer(), N->isOptimized(),
        N->getRawFlags(), N->getRuntimeVersion(), N->getRawSplitDebugFilename(),
        N->getEmissionKind(), N->getRawEnumTypes(), N->getRawRetainedTypes(), 0,
        N->getRawGlobalVariables(), N->getRawImportedEntities(), N->getDWOId());
  if (const auto *N = dyn_cast<DISubprogram>(&Node))
    return flat(METADATA_SUBPROGRAM, N->getRawScope(), N->getRawName(),
                N->getRawLinkageName(), N->getRawFile(), N->getLine(),
                N->getRawType(), N->isLocalToUnit(), N->isDefinition(),
                N->getScopeLine(), N->getRawContainingType(),
                N->getVirtuality(), N->getVirtualIndex(), N->getFlags(),
                N->isOptimized(), 0, N->getRawTemplateParams(),
                N->getRawDeclaration(), N->getRawRetainedNodes());
  if (const auto *N = dyn_cast<DILexicalBlock>(&Node))
    return flat(METADATA_LEXICAL_BLOCK, N->getRawScope(), N->getRawFile(),
                N->getLine(), N->getColumn());
  if (const auto *N = dyn_cast<DILexicalBlockFile>(&Node))
    return flat(METADATA_LEXICAL_BLOCK_FILE, N->getRawScope(), N->getRawFile(),
                N->getDiscriminator());
  if (const auto *N = dyn_cast<DINamespace>(&Node))
    return flat(METADATA_NAMESPACE, N->getRawScope(), 0, N->getRawName(), 0);
  if (const auto *N = dyn_cast<DITemplateTypeParameter>(&Node))
    return flat(METADATA_TEMPLATE_TYPE, N->getRawName(), N->getRawType());
  if (const auto *N = dyn_cast<DITemplateValueParameter>(&Node))
    return flat(METADATA_TEMPLATE_VALUE, N->getTag(), N->getRawName(),
                N->getRawType(), N->getValue());
  if (const auto *N = dyn_cast<DIGlobalVariable>(&Node))
    return flat(METADATA_GLOBAL_VAR, N->getRawScope(), N->getRawName(),
                N->getRawLinkageName(), N->getRawFile(), N->getLine(),
                N->getRawType(), N->isLocalToUnit(), N->isDefinition(), 0,
                N->getRawStaticDataMemberDeclaration());
  if (const auto *N = dyn_cast<DILocalVariable>(&Node))
    return flat(METADATA_LOCAL_VAR,
                // DXC describes a static in each function, as argument zero.
                N->getArg() || N->getName().starts_with("global.")
                    ? ArgumentVariableTag
                    : AutoVariableTag,
                N->getRawScope(), N->getRawName(), N->getRawFile(),
                N->getLine(), N->getRawType(), N->getArg(), N->getFlags());
  if (const auto *N = dyn_cast<DIImportedEntity>(&Node))
    return flat(METADATA_IMPORTED_ENTITY, N->getTag(), N->getRawScope(),
                N->getRawEntity(), N->getLine(), N->getRawName());
  if (const auto *N = dyn_cast<DIExpression>(&Node))
    return FlatNode{findSchema(METADATA_EXPRESSION),
                    {N->elements_begin(), N->elements_end()}};
  return std::nullopt;
}
