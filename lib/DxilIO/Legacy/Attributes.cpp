#include "DxilIO/Legacy/Attributes.h"
#include "DXIL/HiddenNoAlias.h"
#include "DXIL/ImportedForm.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using Modern = llvm::Attribute;

namespace {
struct Keyword {
  unsigned Code;
  StringLiteral Name;
  /// None where LLVM 22 says it another way.
  Modern::AttrKind Kind;
};
} // namespace

/// In the order in which DXC prints them.
static constexpr Keyword Keywords[] = {
    {ATTR_KIND_ALWAYS_INLINE, "alwaysinline", Modern::AlwaysInline},
    {ATTR_KIND_BY_VAL, "byval", Modern::ByVal},
    {ATTR_KIND_COLD, "cold", Modern::Cold},
    {ATTR_KIND_CONVERGENT, "convergent", Modern::Convergent},
    {ATTR_KIND_INLINE_HINT, "inlinehint", Modern::InlineHint},
    {ATTR_KIND_IN_REG, "inreg", Modern::InReg},
    {ATTR_KIND_MIN_SIZE, "minsize", Modern::MinSize},
    {ATTR_KIND_NO_ALIAS, "noalias", Modern::NoAlias},
    {ATTR_KIND_NO_BUILTIN, "nobuiltin", Modern::NoBuiltin},
    {ATTR_KIND_NO_CAPTURE, "nocapture", Modern::None},
    {ATTR_KIND_NO_DUPLICATE, "noduplicate", Modern::NoDuplicate},
    {ATTR_KIND_NO_INLINE, "noinline", Modern::NoInline},
    {ATTR_KIND_NON_NULL, "nonnull", Modern::NonNull},
    {ATTR_KIND_NO_RETURN, "noreturn", Modern::NoReturn},
    {ATTR_KIND_NO_UNWIND, "nounwind", Modern::NoUnwind},
    {ATTR_KIND_OPTIMIZE_FOR_SIZE, "optsize", Modern::OptimizeForSize},
    {ATTR_KIND_OPTIMIZE_NONE, "optnone", Modern::OptimizeNone},
    {ATTR_KIND_READ_NONE, "readnone", Modern::ReadNone},
    {ATTR_KIND_READ_ONLY, "readonly", Modern::ReadOnly},
    {ATTR_KIND_ARGMEMONLY, "argmemonly", Modern::None},
    {ATTR_KIND_RETURNED, "returned", Modern::Returned},
    {ATTR_KIND_S_EXT, "signext", Modern::SExt},
    {ATTR_KIND_STRUCT_RET, "sret", Modern::StructRet},
    {ATTR_KIND_Z_EXT, "zeroext", Modern::ZExt},
    {ATTR_KIND_ALIGNMENT, "align", Modern::Alignment},
    {ATTR_KIND_DEREFERENCEABLE, "dereferenceable", Modern::Dereferenceable}};

static const Keyword *findKeyword(unsigned Code) {
  const Keyword *Found =
      find_if(Keywords, [&](const Keyword &K) { return K.Code == Code; });
  return Found == std::end(Keywords) ? nullptr : Found;
}

bool legacy::isValid(const Attribute &A) {
  if (A.Code == ATTR_KIND_ALIGNMENT)
    return isPowerOf2_64(A.Number) && A.Number <= 1U << 29;
  if (A.Code == ATTR_KIND_DEREFERENCEABLE)
    return A.Number != 0;
  return A.Code ? findKeyword(A.Code) && A.Number == 0 : !A.Key.empty();
}

static std::optional<MemoryEffects> getMemoryLimit(unsigned Code) {
  switch (Code) {
  case ATTR_KIND_READ_NONE:
    return MemoryEffects::none();
  case ATTR_KIND_READ_ONLY:
    return MemoryEffects::readOnly();
  case ATTR_KIND_ARGMEMONLY:
    return MemoryEffects::argMemOnly();
  default:
    return std::nullopt;
  }
}

static AttrBuilder upgradeGroup(const legacy::AttributeGroup &Group,
                                FunctionType *Typed) {
  AttrBuilder Builder(Typed->getContext());
  bool OnFunction = Group.Index == AttributeList::FunctionIndex;
  MemoryEffects Memory = MemoryEffects::unknown();
  for (const legacy::Attribute &A : Group.Attributes) {
    if (!A.Code) {
      Builder.addAttribute(A.Key, A.Value);
      continue;
    }
    Modern::AttrKind Kind = findKeyword(A.Code)->Kind;
    if (std::optional<MemoryEffects> Limit = getMemoryLimit(A.Code);
        Limit && OnFunction)
      Memory &= *Limit;
    else if (A.Code == ATTR_KIND_NO_CAPTURE)
      Builder.addCapturesAttr(CaptureInfo::none());
    else if (Modern::isIntAttrKind(Kind))
      Builder.addRawIntAttr(Kind, A.Number);
    else if (Modern::isEnumAttrKind(Kind))
      Builder.addAttribute(Kind);
    else if (auto *Pointer = dyn_cast_or_null<TypedPointerType>(
                 OnFunction ? nullptr : Typed->getContainedType(Group.Index));
             Pointer && Modern::isTypeAttrKind(Kind))
      Builder.addTypeAttr(Kind, toOpaqueType(Pointer->getElementType()));
  }
  if (Memory != MemoryEffects::unknown())
    Builder.addMemoryAttr(Memory);
  return Builder;
}

AttributeList legacy::upgradeAttributes(const AttributeGroups &Groups,
                                        FunctionType *Typed) {
  AttributeList List;
  for (const AttributeGroup &Group : Groups)
    if (Group.Index == AttributeList::FunctionIndex ||
        Group.Index <= Typed->getNumParams())
      List = List.addAttributesAtIndex(Typed->getContext(), Group.Index,
                                       upgradeGroup(Group, Typed));
  return List;
}

static bool hasKeyword(AttributeSet Set, const Keyword &K) {
  MemoryEffects Memory = Set.getMemoryEffects();
  switch (K.Code) {
  case ATTR_KIND_CONVERGENT:
    return false;
  case ATTR_KIND_NO_ALIAS:
    return Set.hasAttribute(K.Kind) || Set.hasAttribute(HiddenNoAlias);
  case ATTR_KIND_NO_CAPTURE:
    return capturesNothing(Set.getCaptureInfo());
  case ATTR_KIND_ARGMEMONLY:
    return Memory.onlyAccessesArgPointees() && !Memory.doesNotAccessMemory();
  case ATTR_KIND_READ_NONE:
    return Set.hasAttribute(K.Kind) || Memory.doesNotAccessMemory();
  case ATTR_KIND_READ_ONLY:
    return Set.hasAttribute(K.Kind) ||
           (Memory.onlyReadsMemory() && !Memory.doesNotAccessMemory());
  default:
    return Set.hasAttribute(K.Kind);
  }
}

legacy::AttributeGroups legacy::downgradeAttributes(AttributeList List) {
  AttributeGroups Groups;
  for (unsigned Index : List.indexes()) {
    AttributeSet Set = List.getAttributes(Index);
    if (!Set.hasAttributes())
      continue;
    AttributeGroup Group{Index, {}};
    for (const Keyword &K : Keywords)
      if (hasKeyword(Set, K))
        Group.Attributes.push_back(
            {K.Code, Modern::isIntAttrKind(K.Kind)
                         ? Set.getAttribute(K.Kind).getValueAsInt()
                         : 0});
    for (Modern A : Set)
      if (A.isStringAttribute() && !isFormAttribute(A))
        Group.Attributes.push_back(
            {0, 0, A.getKindAsString(), A.getValueAsString()});
    if (!Group.Attributes.empty())
      Groups.push_back(std::move(Group));
  }
  sort(Groups);
  return Groups;
}

legacy::AttributeGroups legacy::downgradeAttributes(const Function &F) {
  const OpInfo *Class = F.isDeclaration() ? lookupOpClass(F) : nullptr;
  if (!Class)
    return downgradeAttributes(F.getAttributes());
  static constexpr unsigned DeclaredCodes[] = {0,
                                               ATTR_KIND_READ_NONE,
                                               ATTR_KIND_READ_ONLY,
                                               ATTR_KIND_ARGMEMONLY,
                                               ATTR_KIND_NO_DUPLICATE,
                                               ATTR_KIND_NO_RETURN};
  AttributeGroup Group{AttributeList::FunctionIndex, {}};
  for (const Keyword &K : Keywords)
    if (K.Code == ATTR_KIND_NO_UNWIND ||
        K.Code == DeclaredCodes[unsigned(Class->Declared)])
      Group.Attributes.push_back({K.Code});
  return {Group};
}

void legacy::print(const Attribute &A, raw_ostream &OS) {
  auto PrintQuoted = [&](StringRef Text) {
    OS << '"';
    printEscapedString(Text, OS);
    OS << '"';
  };
  if (!A.Code) {
    PrintQuoted(A.Key);
    if (!A.Value.empty()) {
      OS << '=';
      PrintQuoted(A.Value);
    }
    return;
  }
  OS << findKeyword(A.Code)->Name;
  if (A.Code == ATTR_KIND_ALIGNMENT)
    OS << ' ' << A.Number;
  else if (A.Number)
    OS << '(' << A.Number << ')';
}
