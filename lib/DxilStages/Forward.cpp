// What a stage knows about its outputs, put to use in the next. An output that
// is not written on some path is undefined there, so any value will do.
#include "DxilStages/Steps.h"

#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::stages;

namespace {
class Forwarder {
public:
  Forwarder(Interface &Between, SignatureKind Group)
      : Between(Between), Group(Group) {}

  void moveConstants();
  void mergeEqualOutputs();

  std::array<bool, 2> Changed = {};

private:
  /// Where a store is, and what it writes for which vertex or primitive.
  using StoreKey = std::tuple<unsigned, const Value *, const Value *>;
  /// Equal for components that hold the same and are read in the same way.
  using ValueKey = std::tuple<Interpolation, Type *, std::vector<StoreKey>>;

  bool isCandidate(const Varying &V, unsigned Column) const;
  Interpolation getMode(const Varying &V) const;
  Constant *findConstant(const Varying &V, unsigned Column) const;
  void numberStretches();
  std::optional<ValueKey> getKey(const Varying &V, unsigned Column) const;

  Interface &Between;
  SignatureKind Group;
  /// For each store, a number for its stretch of a block. A new vertex, a
  /// barrier or a call ends one.
  DenseMap<const Instruction *, unsigned> Stretches;
};
} // namespace

bool Forwarder::isCandidate(const Varying &V, unsigned Column) const {
  const Component &C = V.Components[Column];
  return !V.IsSystemValue && Between.getGroup(V) == Group && !C.FeedsPosition &&
         !C.Reads.empty() && !C.Stores.empty();
}

/// Only a pixel shader interpolates.
Interpolation Forwarder::getMode(const Varying &V) const {
  if (Between.get(Consumer).Entry.Kind != Stage::Pixel || !V.Ends[Consumer])
    return Interpolation::Constant;
  return Between.getElement(V, Consumer).Mode;
}

/// Interpolation may flush a denormal, lose the sign of a zero, and make a NaN
/// of an infinity.
static bool survivesInterpolation(const Constant &C) {
  const auto *Real = dyn_cast<ConstantFP>(&C);
  return !Real || Real->getValue().isNormal() || Real->getValue().isPosZero();
}

/// In the producer's context.
Constant *Forwarder::findConstant(const Varying &V, unsigned Column) const {
  // Some drivers run a shader for each sample only if it reads such an input.
  if (!isCandidate(V, Column) || isPerSample(getMode(V)))
    return nullptr;
  ArrayRef<const Access *> Stores = V.Components[Column].Stores;
  Value *First = OpCall(*Stores.front()->Call).stored();
  if (!isa<ConstantInt, ConstantFP>(First) ||
      any_of(Stores, [&](const Access *Store) {
        return OpCall(*Store->Call).stored() != First;
      }))
    return nullptr;
  auto *C = cast<Constant>(First);
  return getMode(V) == Interpolation::Constant || survivesInterpolation(*C)
             ? C
             : nullptr;
}

/// \p C in the context of \p As. Null if that is another type, as when one side
/// has minimum precision.
static Constant *copyConstant(const Constant &C, Type *As) {
  if (C.getType()->getTypeID() != As->getTypeID() ||
      C.getType()->getScalarSizeInBits() != As->getScalarSizeInBits())
    return nullptr;
  if (const auto *Real = dyn_cast<ConstantFP>(&C))
    return ConstantFP::get(As, Real->getValue());
  return ConstantInt::get(As, cast<ConstantInt>(C).getValue());
}

void Forwarder::moveConstants() {
  DenseMap<const Component *, Constant *> Known;
  for (const Varying &V : Between.Varyings)
    for (auto [Column, C] : enumerate(V.Components))
      Known[&C] = findConstant(V, Column);

  SmallPtrSet<const Access *, 16> Replaced;
  for (const Access &Read : Between.Accesses) {
    if (Read.IsStore || Read.Targets.empty())
      continue;
    auto Values = map_range(Read.Targets, [&](const Varying *V) {
      return Known.lookup(&V->Components[Read.Column]);
    });
    if (!*Values.begin() || !all_equal(Values))
      continue;
    Constant *Copy = copyConstant(**Values.begin(), Read.Call->getType());
    if (!Copy)
      continue;
    Read.Call->replaceAllUsesWith(Copy);
    Read.Call->eraseFromParent();
    Replaced.insert(&Read);
    Changed[Read.By] = true;
    for (Varying *V : Read.Targets)
      V->Components[Read.Column].Reason = Fate::Constant;
  }
  for (Varying &V : Between.Varyings)
    for (Component &C : V.Components)
      erase_if(C.Reads, [&](const Access *A) { return Replaced.contains(A); });
}

void Forwarder::numberStretches() {
  unsigned Count = 0;
  for (Function &F : *Between.get(Producer).Unit.M)
    for (Instruction &I : instructions(F)) {
      std::optional<OpCall> Op = OpCall::match(&I);
      if (Op && Op->hasElement())
        Stretches[&I] = Count;
      else if (Op ? Op->hasStream() || Op->op().has(OpTrait::Barrier)
                  : I.isTerminator() || isa<CallInst>(I))
        ++Count;
    }
}

std::optional<Forwarder::ValueKey> Forwarder::getKey(const Varying &V,
                                                     unsigned Column) const {
  const Component &C = V.Components[Column];
  auto IsIndexed = [](const Access *A) { return A->IsIndexed; };
  // The consumer's reads come last.
  if (!isCandidate(V, Column) || C.Reads.back()->By != Consumer ||
      any_of(C.Stores, IsIndexed) || any_of(C.Reads, IsIndexed))
    return std::nullopt;
  std::vector<StoreKey> Stores;
  for (const Access *Store : C.Stores) {
    OpCall Op(*Store->Call);
    const Value *Index =
        Op.hasPrimitive() ? Op.primitive() : Op.find(OperandRole::Vertex);
    Stores.emplace_back(Stretches.at(Store->Call), Op.stored(), Index);
  }
  return ValueKey(getMode(V), C.Reads.back()->Call->getType(),
                  std::move(Stores));
}

void Forwarder::mergeEqualOutputs() {
  numberStretches();
  std::map<ValueKey, std::pair<const Varying *, unsigned>> First;
  // One that has to stay anyway is the best to read.
  for (bool IsPinned : {true, false})
    for (Varying &V : Between.Varyings)
      for (auto [Column, C] : enumerate(V.Components)) {
        std::optional<ValueKey> Key =
            C.IsPinned == IsPinned ? getKey(V, Column) : std::nullopt;
        if (!Key)
          continue;
        auto [Known, IsNew] = First.try_emplace(std::move(*Key), &V, Column);
        if (IsNew)
          continue;
        auto [Twin, TwinColumn] = Known->second;
        for (const Access *Read : C.Reads) {
          redirect(*Read, *Twin->Ends[Read->By], TwinColumn);
          Changed[Read->By] = true;
        }
        C.Reason = Fate::Merged;
      }
}

std::array<bool, 2> stages::forwardOutputs(Interface &Between,
                                           SignatureKind Group) {
  Forwarder Run(Between, Group);
  Run.moveConstants();
  Run.mergeEqualOutputs();
  return Run.Changed;
}
