// What a stage reads decides what the one before it has to write.
#include "DxilStages/Steps.h"
#include "Support/Error.h"

#include "dxc/DXIL/OpCall.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::stages;

/// An indexed read may well stay within the rows that are written.
static bool readsNothing(const Access &Read) {
  return Read.By == Consumer && all_of(Read.Targets, [&](const Varying *V) {
           return V->Components[Read.Column].Stores.empty();
         });
}

Error stages::checkWritten(Interface &Between, SignatureKind Group) {
  Error All = Error::success();
  for (const Varying &V : Between.Varyings) {
    if (!V.Ends[Producer] || Between.getGroup(V) != Group)
      continue;
    unsigned Unwritten = 0;
    bool HasStores = false;
    for (auto [Column, C] : enumerate(V.Components)) {
      HasStores |= !C.Stores.empty();
      if (any_of(make_pointee_range(C.Reads), readsNothing))
        Unwritten |= 1U << Column;
    }
    if (!Unwritten)
      continue;
    std::string Problem =
        formatv("{0} reads the input {1}, which {2} does not write",
                Between.get(Consumer).Unit.Name, Between.describe(V, Unwritten),
                Between.get(Producer).Unit.Name);
    if (Unwritten >> Between.getElement(V, Producer).Columns)
      All = joinErrors(
          std::move(All),
          makeError("{0}\nnote: give it as many components in both", Problem));
    else if (!HasStores)
      All = joinErrors(std::move(All),
                       makeError("{0}\nnote: it declares the output, but no "
                                 "code that is left gives it a value",
                                 Problem));
    else
      Between.get(Consumer).Unit.Warnings.push_back(std::move(Problem));
  }
  return All;
}

bool stages::keepSampleRate(Interface &Between) {
  const EntryPoint &Entry = Between.get(Consumer).Entry;
  if (Entry.Kind != Stage::Pixel)
    return false;
  Signature Staying;
  for (const SignatureElement &E : Entry.IO[InputSignature])
    if (E.Kind != Semantic::Arbitrary)
      Staying.push_back(E);
  Varying *Chosen = nullptr;
  for (Varying &V : Between.Varyings) {
    if (!V.Ends[Consumer] || !isPerSample(Between.getElement(V, Consumer).Mode))
      continue;
    if (V.isLive())
      return false;
    Chosen = Chosen ? Chosen : &V;
  }
  if (!Chosen || Staying.runsPerSample())
    return false;

  Component &C = Chosen->Components.front();
  C.IsPinned = true;
  bool Changed = false;
  for (const Access *Store : C.Stores) {
    Use &Stored = OpCall(*Store->Call).use(OperandRole::Stored);
    if (!Store->IsIndexed && !isa<Constant>(Stored)) {
      Stored = Constant::getNullValue(Stored->getType());
      Changed = true;
    }
  }
  return Changed;
}

bool stages::eraseUnreadStores(Interface &Between, SignatureKind Group) {
  bool Changed = false;
  for (const Access &A : Between.Accesses) {
    if (!A.IsStore || A.At.Kind != Group || A.Targets.empty() ||
        any_of(A.Targets, [&](const Varying *V) {
          return V->Components[A.Column].isLive();
        }))
      continue;
    A.Call->eraseFromParent();
    Changed = true;
  }
  return Changed;
}
