#include "DxilAnalysis/Usage.h"

#include "DXIL/ShaderFlags.h"
#include "DxilAnalysis/Handles.h"

#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/TypedPointerType.h"

#include <map>

using namespace llvm;
using namespace dxc;

constexpr StringLiteral KeepMetadata = "dxil.keep.resources";

void dxc::forEachInstructionUsing(
    const Constant &C, function_ref<void(const Instruction &)> Visit) {
  SmallSetVector<const Constant *, 8> Constants;
  Constants.insert(&C);
  for (size_t I = 0; I != Constants.size(); ++I)
    for (const User *U : Constants[I]->users()) {
      if (const auto *Inst = dyn_cast<Instruction>(U))
        Visit(*Inst);
      else
        Constants.insert(cast<Constant>(U));
    }
}

/// Calls \p Visit for each call of a class whose first op passes \p IsWanted.
template <typename ModuleT, typename Fn>
static void forEachCall(ModuleT &M, function_ref<bool(const OpInfo &)> IsWanted,
                        Fn Visit) {
  for (auto &F : M) {
    const OpInfo *Class = lookupOpClass(F);
    if (Class && IsWanted(*Class))
      for (auto *U : F.users())
        if (getOpInfo(U))
          Visit(*cast<CallInst>(U));
  }
}

/// A load of a control point does not count.
static bool usesComponent(const OpInfo &Op) {
  return Op.has(OpProperty::LoadsInput) || Op.has(OpProperty::StoresOutput) ||
         Op.has(OpProperty::AccessesPatch);
}

/// A tbuffer is read as a typed buffer.
static bool mayLoadMember(const OpInfo &Op) {
  return is_contained(
      {OpCode::CBufferLoad, OpCode::CBufferLoadLegacy, OpCode::BufferLoad},
      Op.Code);
}

static bool namesResourceByNumber(const OpInfo &Op) {
  return Op.Code == OpCode::CreateHandle ||
         Op.Code == OpCode::CreateHandleFromBinding;
}

void dxc::markUsedComponents(const Module &M, ShaderInfo &Info) {
  EntryPoint &Entry = Info.Main;
  for (Signature &Elements : Entry.IO)
    for (SignatureElement &E : Elements)
      E.UsedMask = E.DynamicMask = 0;
  forEachCall(M, usesComponent, [&](const CallInst &Call) {
    auto Access = getSignatureAccess(Call, Entry.IO, Entry.Kind);
    if (!Access)
      return;
    SignatureElement &E = Entry.IO[Access->Kind][Access->Element];
    if (Info.validatorHas(5))
      E.UsedMask |= 1U << Access->Column;
    if (!Access->Row)
      E.DynamicMask |= 1U << Access->Column;
  });
}

namespace {
/// Marks the member that each load reads. With a variable index that is the
/// member at the lowest offset that the index can have.
class MemberMarker {
public:
  explicit MemberMarker(bool Native16) : Native16(Native16) {}

  void markLoad(const CallInst &Load, StructAnnotation &Buffer);

private:
  uint32_t getLowest(const Value *Index, unsigned Depth = 0);
  void markElement(const ExtractValueInst &Element, uint32_t Row);
  const FieldAnnotation *mark(uint32_t Offset);

  bool Native16;
  DenseMap<const Value *, uint32_t> Lowest;
  using MemberMap = std::map<uint32_t, FieldAnnotation *>;
  std::map<StructAnnotation *, MemberMap> Buffers;
  MemberMap *Members = nullptr;
};
} // namespace

uint32_t MemberMarker::getLowest(const Value *Index, unsigned Depth) {
  constexpr unsigned MaxDepth = 256;
  if (const auto *Number = dyn_cast<ConstantInt>(Index))
    return Number->getLimitedValue();
  const auto *I = dyn_cast<Instruction>(Index);
  if (!I || Depth == MaxDepth || !Lowest.try_emplace(I).second)
    return Lowest.lookup(Index);

  uint32_t Result = 0;
  auto Of = [&](unsigned N) { return getLowest(I->getOperand(N), Depth + 1); };
  if (I->getOpcode() == Instruction::Add || I->getOpcode() == Instruction::Or) {
    uint32_t Left = Of(0), Right = Of(1);
    Result = I->getOpcode() == Instruction::Add ? Left + Right : Left | Right;
  } else if (isa<PHINode, SelectInst>(I)) {
    Result = UINT32_MAX;
    for (unsigned N = isa<SelectInst>(I); N != I->getNumOperands(); ++N)
      Result = std::min(Result, Of(N));
  }
  return Lowest[I] = Result;
}

const FieldAnnotation *MemberMarker::mark(uint32_t Offset) {
  auto After = Members->upper_bound(Offset);
  if (After == Members->begin())
    return nullptr;
  FieldAnnotation *Member = std::prev(After)->second;
  Member->IsUsed = true;
  return Member;
}

void MemberMarker::markElement(const ExtractValueInst &Element, uint32_t Row) {
  unsigned Bits = Element.getType()->getScalarSizeInBits();
  unsigned Size = Bits == 16 && !Native16 ? 4 : Bits / 8;
  uint32_t Offset = 16 * Row + Size * Element.getIndices().front();
  if (Bits != 32) {
    mark(Offset);
    return;
  }
  // A tbuffer's 16-bit members are read in pairs, and then taken apart.
  bool Low = false, High = false;
  for (const User *U : Element.users()) {
    bool Shifts = cast<Instruction>(U)->getOpcode() == Instruction::LShr &&
                  U->getOperand(1) == ConstantInt::get(U->getType(), 16);
    High |= !isa<TruncInst>(U) || !U->getType()->isIntegerTy(16);
    Low |= !Shifts;
  }
  if (Low || !High) {
    const FieldAnnotation *Member = mark(Offset);
    High &= Member && getComponentInfo(Member->Type).Bits == 16;
  }
  if (High)
    mark(Offset + 2);
}

void MemberMarker::markLoad(const CallInst &Load, StructAnnotation &Buffer) {
  Members = &Buffers[&Buffer];
  if (Members->empty())
    for (FieldAnnotation &Field : Buffer.Fields)
      (*Members)[Field.Offset] = &Field;

  uint32_t Index = getLowest(OpCall(Load).coordinate());
  if (isOp(&Load, OpCode::CBufferLoad)) {
    mark(Index);
    return;
  }
  SmallSetVector<const Value *, 4> Rows;
  Rows.insert(&Load);
  for (size_t I = 0; I != Rows.size(); ++I)
    for (const User *U : Rows[I]->users()) {
      if (const auto *Element = dyn_cast<ExtractValueInst>(U))
        markElement(*Element, Index);
      else if (isa<PHINode, SelectInst>(U))
        Rows.insert(U);
    }
}

void dxc::markUsedMembers(const Module &M, const ShaderInfo &Info,
                          TypeAnnotations &Annotations) {
  // One permutation's reflection then serves for all.
  bool KeepsAll = M.getNamedMetadata(KeepMetadata);
  DenseMap<const Resource *, StructAnnotation *> Buffers;
  for (const Resource &R : Info.Resources) {
    auto *Found = Annotations.Structs.find(R.getStructType());
    // Reflection takes a buffer's only member as used.
    if ((R.Properties.Kind != ResourceKind::CBuffer &&
         R.Properties.Kind != ResourceKind::TBuffer) ||
        Found == Annotations.Structs.end() || Found->second.Fields.size() < 2)
      continue;
    Buffers[&R] = &Found->second;
    for (FieldAnnotation &Field : Found->second.Fields)
      Field.IsUsed = KeepsAll;
  }
  if (Buffers.empty())
    return;

  HandleTracer Tracer(Info.Resources);
  MemberMarker Marker(Info.Main.Flags & flag::NativeLowPrecision);
  forEachCall(M, mayLoadMember, [&](const CallInst &Load) {
    const Resource *R = Tracer.trace(OpCall(Load).resource()).Declared;
    if (StructAnnotation *Buffer = Buffers.lookup(R))
      Marker.markLoad(Load, *Buffer);
  });
}

void dxc::keepUnusedResources(Module &M) {
  M.getOrInsertNamedMetadata(KeepMetadata);
}

SmallVector<GlobalVariable *, 4> dxc::dropUnusedResources(Module &M,
                                                          ShaderInfo &Info) {
  if (M.getNamedMetadata(KeepMetadata))
    return {};
  SmallPtrSet<const Resource *, 16> Used;
  SmallVector<std::pair<CallInst *, const Resource *>, 16> ByRangeId;
  bool AllKnown = true;
  HandleTracer Tracer(Info.Resources);
  forEachCall(M, namesResourceByNumber, [&](CallInst &Call) {
    const Resource *R = Tracer.trace(&Call).Declared;
    AllKnown &= R != nullptr;
    Used.insert(R);
    if (isOp(&Call, OpCode::CreateHandle))
      ByRangeId.emplace_back(&Call, R);
  });
  for (const Resource &R : Info.Resources)
    if (GlobalVariable *Variable = R.getVariable())
      forEachInstructionUsing(*Variable,
                              [&](const Instruction &) { Used.insert(&R); });
  if (!AllKnown || Used.size() == Info.Resources.size())
    return {};

  SmallVector<GlobalVariable *, 4> Variables;
  std::vector<Resource> Kept;
  uint32_t NextId[4] = {};
  for (Resource &R : Info.Resources) {
    if (Used.contains(&R)) {
      R.Id = NextId[size_t(R.Class)]++;
      Kept.push_back(R);
    } else if (R.getVariable() && !is_contained(Variables, R.getVariable())) {
      Variables.push_back(R.getVariable());
    }
  }
  for (auto [Call, R] : ByRangeId) {
    Use &Id = OpCall(*Call).use(OperandRole::RangeId);
    Id = ConstantInt::get(Id->getType(), R->Id);
  }
  Info.Resources = std::move(Kept);
  return Variables;
}

void dxc::dropUnusedAnnotations(const Module &M, const ShaderInfo &Info,
                                TypeAnnotations &Annotations) {
  if (Annotations.Structs.empty())
    return;
  SmallSetVector<Type *, 32> Used;
  for (const Resource &R : Info.Resources)
    Used.insert(R.HlslType);
  for (const Function &F : M)
    if (Type *Typed = getTypedType(F))
      Used.insert(Typed);
  for (size_t I = 0; I != Used.size(); ++I)
    Used.insert_range(Used[I]->subtypes());
  Annotations.Structs.remove_if(
      [&](const auto &Annotated) { return !Used.contains(Annotated.first); });
}
