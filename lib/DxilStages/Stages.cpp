// Facts go forwards through the whole pipeline first, and then what is read
// goes backwards: a constant can leave an input of the next stage unread, but
// no removal makes a new constant.
#include "DxilStages/Stages.h"

#include "DXIL/ShaderInfo.h"
#include "DXIL/StageOrder.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilPasses/Optimize/Optimize.h"
#include "DxilPasses/Optimize/Specialize.h"
#include "DxilStages/Steps.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using namespace dxc;
using namespace dxc::stages;

static Error checkOrder(const std::deque<Shader> &Shaders) {
  for (auto [Earlier, Later] : zip(Shaders, drop_begin(Shaders)))
    if (!mayFollow(Earlier.Entry.Kind, Later.Entry.Kind))
      return makeError(
          "{0}, a {1} shader, cannot follow {2}, a {3} shader\n"
          "note: the order is vertex, hull, domain, geometry, pixel; or "
          "amplification, mesh, pixel",
          Later.Unit.Name, getStageName(Later.Entry.Kind), Earlier.Unit.Name,
          getStageName(Earlier.Entry.Kind));
  return Error::success();
}

/// As in HLSL, case does not count, and no index is index 0.
static bool isNamed(StringRef Semantic, StringRef Name, uint32_t Index) {
  return Semantic.consume_front_insensitive(Name) &&
         (Semantic == utostr(Index) || (Semantic.empty() && Index == 0));
}

/// Those that no interface has stay anyway, but are no mistake.
static Error checkIsOutput(const std::deque<Shader> &Shaders,
                           StringRef Semantic) {
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> Known;
  for (const Shader &S : Shaders)
    for (SignatureKind Kind : {OutputSignature, PatchSignature})
      for (const SignatureElement &E : S.Entry.IO[Kind])
        for (uint32_t Index : E.Indices) {
          if (isNamed(Semantic, E.Name, Index))
            return Error::success();
          if (E.Kind == Semantic::Arbitrary)
            Known.insert(E.Name.upper() + utostr(Index));
        }
  return makeError("cannot keep {0}, as no stage has such an output\nnote: {1}",
                   Semantic,
                   Known.empty() ? "there are only system values"
                                 : "the outputs are " + join(Known, ", "));
}

static void pinOutputs(Interface &Between, ArrayRef<std::string> Kept) {
  for (Varying &V : Between.Varyings) {
    if (!V.Ends[Producer])
      continue;
    const SignatureElement &E = Between.getElement(V, Producer);
    if (any_of(Kept, [&](StringRef Semantic) {
          return isNamed(Semantic, E.Name, Between.getIndex(V));
        }))
      for (unsigned Column : seq(E.Columns))
        V.Components[Column].IsPinned = true;
  }
}

static Error tracePositions(std::deque<Shader> &Shaders,
                            std::deque<Interface> &Interfaces) {
  for (Interface &Between : Interfaces) {
    if (Error E = Between.collect())
      return E;
    for (Varying &V : Between.Varyings)
      for (Component &C : V.Components)
        C.FeedsPosition = false;
  }
  for (size_t I = Shaders.size(); I--;)
    tracePosition(Shaders[I], I ? &Interfaces[I - 1] : nullptr,
                  I < Interfaces.size() ? &Interfaces[I] : nullptr);
  return Error::success();
}

static void optimizeFreely(Shader &S) {
  Analyses Managers;
  OptimizePass().run(*S.Unit.M, Managers.Modules);
}

static void simplify(Shader &S, const StageOptions &Options) {
  S.Unit.HasChanged = true;
  if (S.Entry.Kind == Stage::Pixel && Options.Optimize)
    optimizeFreely(S);
  else
    simplifyAroundPosition(S);
}

/// True if that changed the code.
static bool fixMembers(Shader &S, const StageOptions &Options) {
  if (S.Unit.Fixed.empty())
    return false;
  ShaderInfo Info = cantFail(ShaderInfo::read(*S.Unit.M));
  bool ChangesPosition = fixesPosition(S, Info.Resources);
  if (!specialize(*S.Unit.M, Info.Resources, S.Unit.Fixed))
    return false;
  // A depth pass then needs the same constants, and gets this from dxopt --set.
  if (ChangesPosition)
    optimizeFreely(S);
  else
    simplify(S, Options);
  return S.Unit.HasChanged = true;
}

static Error goForwards(Interface &Between, const StageOptions &Options) {
  bool HasNewInputs = false;
  // A hull shader computes its patch constants from its control points.
  for (SignatureKind Group : {OutputSignature, PatchSignature}) {
    if (Error E = Between.collect())
      return E;
    std::array<bool, 2> Changed = forwardOutputs(Between, Group);
    if (Changed[Producer])
      simplify(Between.get(Producer), Options);
    HasNewInputs |= Changed[Consumer];
  }
  if (HasNewInputs)
    simplify(Between.get(Consumer), Options);
  return Error::success();
}

static void listRemovals(const Interface &Between, OutputSavings &Saved) {
  for (const Varying &V : Between.Varyings) {
    if (V.IsSystemValue)
      continue;
    std::map<Fate, unsigned> Masks;
    for (unsigned Column : seq(Between.getElement(V, Producer).Columns))
      if (const Component &C = V.Components[Column]; !C.isLive())
        Masks[C.Reason] |= 1U << Column;
    for (auto [Reason, Mask] : Masks)
      (Reason == Fate::Unread     ? Saved.Unread
       : Reason == Fate::Constant ? Saved.Constant
                                  : Saved.Merged)
          .push_back(Between.describe(V, Mask));
  }
}

/// The components and the rows that the producer's outputs take.
static std::pair<uint64_t, uint64_t> measure(const Interface &Between) {
  uint64_t Components = 0, Rows = 0;
  for (SignatureKind Kind : {OutputSignature, PatchSignature}) {
    if (!Between.owns(Producer, Kind))
      continue;
    const Signature &Outputs = Between.get(Producer).Entry.IO[Kind];
    for (const SignatureElement &E : Outputs)
      Components += E.isAllocated() ? E.Rows * E.Columns : 0;
    for (unsigned Stream : seq(MaxStreams))
      Rows += Outputs.countRows(Stream);
  }
  return {Components, Rows};
}

static Error goBackwards(Interface &Between) {
  StageModule &Earlier = Between.get(Producer).Unit;
  if (Error E = Between.collect())
    return E;
  bool LostCode = keepSampleRate(Between);
  for (SignatureKind Group : {PatchSignature, OutputSignature}) {
    if (Error E = checkWritten(Between, Group))
      return E;
    LostCode |= eraseUnreadStores(Between, Group);
    if (!std::exchange(LostCode, false))
      continue;
    Earlier.HasChanged = true;
    prune(*Earlier.M);
    if (Error E = Between.collect())
      return E;
  }

  OutputSavings &Saved = Earlier.Outputs;
  listRemovals(Between, Saved);
  std::tie(Saved.Components.Before, Saved.Rows.Before) = measure(Between);
  if (Error E = redeclare(Between))
    return E;
  std::tie(Saved.Components.After, Saved.Rows.After) = measure(Between);
  return Error::success();
}

static Error writeSignatures(Shader &S) {
  Module &M = *S.Unit.M;
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return addContext(S.Unit.Name, Info.takeError());
  // An element that stays as it was gets the node that it had.
  if (makeSignaturesNode(M.getContext(), S.Entry.IO) ==
      makeSignaturesNode(M.getContext(), Info->Main.IO))
    return Error::success();
  Info->Main.IO = S.Entry.IO;
  Info->write(M);
  S.Unit.HasChanged = true;
  return Error::success();
}

Error dxc::optimizeStages(MutableArrayRef<StageModule> Stages,
                          const StageOptions &Options) {
  assert(Stages.size() >= 2 && "there is no interface");
  std::deque<Shader> Shaders;
  for (StageModule &Unit : Stages) {
    Expected<ShaderInfo> Info = ShaderInfo::read(*Unit.M);
    if (!Info)
      return addContext(Unit.Name, Info.takeError());
    Shaders.push_back({Unit, std::move(Info->Main)});
  }
  if (Error E = checkOrder(Shaders))
    return E;
  for (StringRef Semantic : Options.Kept)
    if (Error E = checkIsOutput(Shaders, Semantic))
      return E;

  std::deque<Interface> Interfaces;
  for (auto [Earlier, Later] : zip(Shaders, drop_begin(Shaders))) {
    if (Error E = Interfaces.emplace_back(Earlier, Later).match())
      return E;
    pinOutputs(Interfaces.back(), Options.Kept);
  }
  if (Error E = tracePositions(Shaders, Interfaces))
    return E;
  bool HasNewCode = false;
  for (Shader &S : Shaders)
    HasNewCode |= fixMembers(S, Options);
  if (Error E =
          HasNewCode ? tracePositions(Shaders, Interfaces) : Error::success())
    return E;
  for (Interface &Between : Interfaces)
    if (Error E = goForwards(Between, Options))
      return E;
  for (Interface &Between : reverse(Interfaces))
    if (Error E = goBackwards(Between))
      return E;
  for (Shader &S : Shaders)
    if (Error E = writeSignatures(S))
      return E;
  return Error::success();
}
