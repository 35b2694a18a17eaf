#include "DxilLinker/Plan.h"

#include "DXIL/Denormals.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

namespace {
struct Initializer {
  Function *F;
  /// The variables that it may set.
  SmallVector<GlobalVariable *, 4> Statics;
};
} // namespace

static Expected<std::vector<Initializer>>
findInitializers(const SymbolTable &Symbols) {
  std::vector<Initializer> All;
  for (Library *L : Symbols.Libraries)
    for (Function *F : L->Initializers) {
      ReachableCode Touched(Symbols);
      if (Error E = Touched.add(F))
        return E;
      All.push_back({F});
      for (GlobalVariable *Variable : Touched.Variables)
        if (!Variable->isConstant() && !L->findResource(Variable))
          All.back().Statics.push_back(Variable);
    }
  return All;
}

/// Those of \p All that set a static which \p Code uses, in link order. They
/// are added to \p Code, as one may read what an earlier one sets.
static Expected<SmallVector<Function *, 2>>
selectInitializers(ArrayRef<Initializer> All, ReachableCode &Code,
                   const Module *AlreadyRun = nullptr) {
  SmallVector<Function *, 2> Selected;
  for (const Initializer &I : reverse(All)) {
    if (I.F->getParent() == AlreadyRun ||
        none_of(I.Statics, [&](auto *V) { return Code.Variables.contains(V); }))
      continue;
    if (Error E = Code.add(I.F))
      return E;
    Selected.insert(Selected.begin(), I.F);
  }
  return Selected;
}

static Error planInitializers(const SymbolTable &Symbols, Plan &P) {
  Expected<std::vector<Initializer>> All = findInitializers(Symbols);
  if (!All || All->empty())
    return All.takeError();

  ReachableCode Exported(Symbols);
  for (const Root &R : P.Roots)
    if (!R.StartsThread)
      cantFail(Exported.add(R.Source));
  if (Error E = selectInitializers(*All, Exported).moveInto(P.Initializers))
    return E;
  for (Function *F : P.Initializers)
    cantFail(P.Linked.add(F));

  for (Root &R : P.Roots) {
    if (!R.StartsThread)
      continue;
    ReachableCode Code(Symbols);
    cantFail(Code.add(R.Source));
    // A function that a later link supplies may call any export.
    if (!Code.Undefined.empty())
      Code.Variables.insert_range(Exported.Variables);
    if (Error E = selectInitializers(*All, Code, R.Source->getParent())
                      .moveInto(R.Initializers))
      return E;
    for (Function *F : R.Initializers)
      cantFail(P.Linked.add(F));
  }
  return Error::success();
}

/// The same 16-bit type means one thing in each mode, so code that has such
/// types decides the mode.
static Error choosePrimary(const SymbolTable &Symbols, ShaderModel Target,
                           Plan &P) {
  Function *Users[2] = {};
  for (Function *F : P.Linked.Functions) {
    Library &L = Symbols.getLibrary(F);
    if (!Users[L.hasNative16Bits()] && cantFail(L.summarize(*F)).Uses16Bits)
      Users[L.hasNative16Bits()] = F;
  }
  auto [Relaxed, Native] = Users;
  if (Relaxed && Native)
    return makeError("the code mixes true 16-bit types and minimum precision\n"
                     "note: {0} was compiled with -enable-16bit-types\n"
                     "note: {1} was compiled without it\n"
                     "note: compile both the same way",
                     Symbols.describe(Native), Symbols.describe(Relaxed));
  if (Native && Target.Minor < 2)
    return makeError("{0} uses true 16-bit types, which {1} lacks{2}\nnote: "
                     "link for shader model 6.2 or later",
                     Symbols.describe(Native), Target.getProfile(),
                     P.Linked.describeCallers(Native));
  Function *Decider = Native            ? Native
                      : Relaxed         ? Relaxed
                      : P.Roots.empty() ? nullptr
                                        : P.Roots.front().Source;
  P.Primary = Decider ? &Symbols.getLibrary(Decider) : Symbols.Libraries[0];
  return Error::success();
}

/// Inlined code runs in its caller's mode.
static Error chooseDenormalModes(const SymbolTable &Symbols, ShaderModel Target,
                                 Plan &P) {
  if (all_equal(
          map_range(make_pointee_range(P.Linked.Functions), getDenormalMode)))
    return Error::success();
  for (Root &R : P.Roots) {
    ReachableCode Code(Symbols);
    cantFail(Code.add(R.Source));
    for (Function *Initializer : R.Initializers)
      cantFail(Code.add(Initializer));
    Function *Decider = R.Source;
    for (Function *F : Code.Functions) {
      StringRef Chosen = getDenormalMode(*Decider), Mode = getDenormalMode(*F);
      if (Mode.empty() || Mode == Chosen ||
          !cantFail(Symbols.getLibrary(F).summarize(*F)).UsesFloats)
        continue;
      if (!Chosen.empty())
        return makeError("the code mixes two ways to treat denormals\n"
                         "note: {0} was compiled with -denorm {1}\n"
                         "note: {2} was compiled with -denorm {3}\n"
                         "note: compile both the same way",
                         Symbols.describe(Decider), Chosen, Symbols.describe(F),
                         Mode);
      if (Target.Minor < 2)
        return makeError("{0} was compiled with -denorm {1}, which {2} lacks\n"
                         "note: link for shader model 6.2 or later",
                         Symbols.describe(F), Mode, Target.getProfile());
      Decider = F;
      R.DenormalMode = Mode;
    }
  }
  return Error::success();
}

Expected<Plan> Plan::make(const SymbolTable &Symbols,
                          const LinkOptions &Options) {
  Plan P{{}, ReachableCode(Symbols)};
  if (Error E = selectRoots(Symbols, Options).moveInto(P.Roots))
    return E;
  for (const Root &R : P.Roots)
    if (Error E = P.Linked.add(R.Source))
      return E;
  if (!Options.Target.isLibrary() || Options.ExportShadersOnly)
    if (Error E = P.Linked.reportUndefined())
      return E;
  if (Error E = planInitializers(Symbols, P))
    return E;
  if (Error E = choosePrimary(Symbols, Options.Target, P))
    return E;
  if (Error E = chooseDenormalModes(Symbols, Options.Target, P))
    return E;

  SmallPtrSet<const Library *, 4> Used = {P.Primary};
  for (const Function *F : P.Linked.Functions)
    Used.insert(&Symbols.getLibrary(F));
  for (Library *L : Symbols.Libraries)
    if (Used.contains(L))
      P.Contributors.push_back(L);
  if (Error E =
          SharedVariables::match(Symbols, P.Linked, Options).moveInto(P.Shared))
    return E;
  P.Validator = VersionTuple(1, Options.Target.Minor);
  for (const Library *L : P.Contributors)
    P.Validator = std::max(P.Validator, L->Validator);
  P.EndsShaderInCall = any_of(P.Linked.Functions, [&](Function *F) {
    Library &L = Symbols.getLibrary(F);
    return cantFail(L.summarize(*F)).EndsShader && !L.findEntry(F);
  });
  P.InlinesWhileMerging =
      !P.EndsShaderInCall && none_of(P.Contributors, [](const Library *L) {
        return L->Info.Model.Minor < 6 || L->HasMatrixHandles ||
               L->M->getNamedMetadata("llvm.dbg.cu");
      });
  return P;
}
