#include "DxilLinker/ResourceMerger.h"

#include "DXIL/StructNames.h"
#include "DxilLinker/TypeComparer.h"
#include "Support/Error.h"

#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;

/// With minimum precision, a buffer's type shows its layout: matrices are
/// arrays of rows or columns, and no scalar has under 32 bits.
Type *ResourceMerger::adopt(Type *T, const FieldAnnotation *Field,
                            const Library &From, bool ToHostLayout) {
  auto Adopt = [&](Type *Part) {
    return adopt(Part, Field, From, ToHostLayout);
  };
  if (T->isArrayTy())
    return ArrayType::get(Adopt(T->getArrayElementType()),
                          T->getArrayNumElements());
  if (ToHostLayout && isHlslMatrix(T) && Field && Field->Matrix) {
    auto [Rows, Columns, IsRowMajor] = *Field->Matrix;
    if (!IsRowMajor)
      std::swap(Rows, Columns);
    Type *Row = FixedVectorType::get(
        Adopt(getFlatMatrixType(T)->getElementType()), Columns);
    return Rows > 1 ? ArrayType::get(Row, Rows) : Row;
  }
  if (auto *Struct = dyn_cast<StructType>(T))
    return adoptStruct(Struct, From, ToHostLayout);
  unsigned Bits = T->getScalarSizeInBits();
  if (!ToHostLayout || !Bits || Bits >= 32)
    return T;
  return T->getWithNewType(T->isFPOrFPVectorTy()
                               ? Type::getFloatTy(T->getContext())
                               : Type::getInt32Ty(T->getContext()));
}

StructType *ResourceMerger::adoptStruct(StructType *Struct, const Library &From,
                                        bool ToHostLayout) {
  const StructAnnotation *Annotation = From.Annotations.find(Struct);
  if (!Annotation)
    return Struct;
  if (StructType *Known = Adopted.lookup({Struct, &From, ToHostLayout}))
    return Known;

  SmallVector<Type *, 16> Fields;
  for (auto [T, Field] : zip(Struct->elements(), Annotation->Fields))
    Fields.push_back(adopt(T, &Field, From, ToHostLayout));
  std::string Name = getUnmarkedName(*Struct).str();
  if (ToHostLayout && !Struct->elements().equals(Fields) &&
      !StringRef(Name).starts_with(HostLayoutPrefix))
    Name.insert(0, HostLayoutPrefix);

  // Two libraries' structs can differ in nothing but their members' names.
  for (unsigned Number = 0;; ++Number) {
    StructType *New = getNamedStruct(
        Out.getContext(), Number ? Name + "." + std::to_string(Number) : Name,
        Fields, Struct->isPacked());
    const StructAnnotation &Kept =
        Annotations.Structs.insert({New, *Annotation}).first->second;
    if (std::equal(Kept.Fields.begin(), Kept.Fields.end(),
                   Annotation->Fields.begin(), isSameMember))
      return Adopted[{Struct, &From, ToHostLayout}] = New;
  }
}

/// All that two declarations must agree on, other than members and registers.
static std::string describeKind(const Resource &R) {
  ResourceProperties P = R.Properties;
  P.HasCounter = false;
  std::string Text = P.describe();
  if (R.Count != 1)
    Text +=
        R.Count == Resource::Unbounded ? "[]" : formatv("[{0}]", R.Count).str();
  return Text;
}

Error ResourceMerger::merge(Merged &Known, const Resource &R,
                            const Library &From) {
  Resource &Old = Known.Record;
  auto Conflict = [&](StringRef What, const Library &First, StringRef Verb,
                      const Difference &D) {
    return makeError("resource '{0}' has a different {1} in two libraries\n"
                     "note: {2} {3} {4}\nnote: {5} {3} {6}\nnote: {7}",
                     R.Name, What, First.Name, Verb, (*D)[0], From.Name,
                     (*D)[1],
                     R.Name == "$Globals"
                         ? "declare the same uniforms in both, or move them "
                           "into cbuffers"
                         : "rename one of them, or give both the same "
                           "declaration");
  };
  if (describeKind(Old) != describeKind(R))
    return Conflict("type", *Known.TypeFrom, "declares it as",
                    {{describeKind(Old), describeKind(R)}});
  Difference D = TypeComparer(Annotations, Annotations, TypeComparer::InBuffers)
                     .compare(Old.HlslType, R.HlslType);
  if (!D && Old.Properties.Size != R.Properties.Size)
    D = {{formatv("{0} bytes", Old.Properties.Size),
          formatv("{0} bytes", R.Properties.Size)}};
  if (D)
    return Conflict("layout", *Known.TypeFrom, "has", D);

  auto Differ = [](uint32_t A, uint32_t B) {
    return A != B && A != Resource::Unassigned && B != Resource::Unassigned;
  };
  if (Differ(Old.LowerBound, R.LowerBound) || Differ(Old.Space, R.Space))
    return Conflict("register", *Known.RegisterFrom, "binds it to",
                    {{Old.describeRegister(), R.describeRegister()}});
  if (R.LowerBound < Old.LowerBound || R.Space < Old.Space)
    Known.RegisterFrom = &From;
  Old.LowerBound = std::min(Old.LowerBound, R.LowerBound);
  Old.Space = std::min(Old.Space, R.Space);
  Old.Properties.HasCounter |= R.Properties.HasCounter;
  if (!Annotations.find(Old.getStructType()))
    Old.HlslType = R.HlslType;
  return Error::success();
}

Expected<GlobalVariable *> ResourceMerger::add(const Library &From,
                                               const Resource &Declared) {
  Resource R = Declared;
  ResourceProperties &P = R.Properties;
  bool HasLayout = P.Kind == ResourceKind::CBuffer ||
                   P.Kind == ResourceKind::TBuffer ||
                   P.Kind == ResourceKind::StructuredBuffer;
  R.HlslType =
      adopt(R.HlslType, nullptr, From, HasLayout && !From.hasNative16Bits());
  if (P.Kind == ResourceKind::TBuffer && !Target.isOffline()) {
    R.Class = ResourceClass::SRV;
    P.Element = ComponentType::U32;
    P.Size = 0;
    R.Tags = nullptr;
  }

  auto [Known, IsNew] = ByName.try_emplace(R.Name, Merged{R, &From, &From});
  Resource &Record = Known->second.Record;
  if (IsNew) {
    Type *Handles = getHandleType(Out.getContext());
    if (R.HlslType->isArrayTy())
      Handles =
          ArrayType::get(Handles, R.Count == Resource::Unbounded ? 0 : R.Count);
    Record.Symbol = new GlobalVariable(Out, Handles, /*isConstant=*/true,
                                       GlobalValue::ExternalLinkage, nullptr,
                                       Declared.Symbol->getName());
    Record.getVariable()->setAlignment(Declared.getVariable()->getAlign());
  } else if (Error E = merge(Known->second, R, From)) {
    return E;
  }
  return Record.getVariable();
}

std::vector<Resource> ResourceMerger::takeResources() {
  std::vector<Resource> Resources;
  uint32_t NextId[4] = {};
  for (auto &[Name, Known] : ByName) {
    Known.Record.Id = NextId[size_t(Known.Record.Class)]++;
    Resources.push_back(Known.Record);
  }
  sort(Resources, [](const Resource &A, const Resource &B) {
    return std::tie(A.Class, A.Id) < std::tie(B.Class, B.Id);
  });
  return Resources;
}

Error dxc::allotRegisters(MutableArrayRef<Resource> Resources) {
  // For each class and space, the last register of each range by its first.
  // Ranges that touch are joined, so that a search has few to step over.
  using Ranges = std::map<uint64_t, uint64_t>;
  std::map<std::pair<ResourceClass, uint32_t>, Ranges> Taken;
  for (Resource &R : Resources) {
    if (R.Space == Resource::Unassigned)
      R.Space = 0;
    if (R.LowerBound != Resource::Unassigned) {
      uint64_t &Last = Taken[{R.Class, R.Space}][R.LowerBound];
      Last = std::max<uint64_t>(Last, R.getUpperBound());
    }
  }
  for (Resource &R : Resources) {
    if (R.LowerBound != Resource::Unassigned)
      continue;
    Ranges &Used = Taken[{R.Class, R.Space}];
    bool IsUnbounded = R.Count == Resource::Unbounded;
    uint64_t First = 0, JoinAt = 0;
    for (auto [Start, Last] : Used) {
      if (!IsUnbounded && First + R.Count <= Start)
        break;
      if (Last >= First)
        std::tie(JoinAt, First) = std::pair(Start, Last + 1);
    }
    if (First + (IsUnbounded ? 1 : R.Count) > Resource::Unassigned)
      return makeError("no register is free for resource '{0}' in space {1}\n"
                       "note: an unbounded array takes all that follow it; "
                       "give either of them a space of its own",
                       R.Name, R.Space);
    R.LowerBound = First;
    Used[JoinAt] = R.getUpperBound();
  }
  return Error::success();
}
