// What the code needs, against the flags and the entry points.
#include "DxilAnalysis/Requirements.h"
#include "DXIL/ShaderFlags.h"
#include "DxilValidate/Code/CodeRules.h"
#include "dxc/DXIL/Types.h"

using namespace llvm;
using namespace dxc;

static void checkFlags(Subject &S, uint64_t Needed) {
  uint64_t Declared = S.Info.Main.Flags;
  uint64_t Unchecked =
      flag::Options | flag::Level9Comparison | flag::RasterizerOrderedViews;
  // Subobjects, which are not in the program, could ask for this.
  if (S.Info.validatorHas(5) && !S.Info.validatorHas(8))
    Unchecked |= Declared & flag::RaytracingTier11;
  uint64_t Known = 0;
#define DXIL_FLAG(Name, ...) Known |= flag::Name;
#include "DXIL/ShaderFlags.def"
  uint64_t Wrong = (Declared ^ Needed) & Known & ~Unchecked;
  // Only a shader with some flag can say that its UAVs may alias.
  if (!Declared && Needed & flag::Options)
    Wrong |= flag::ResourcesMayNotAlias;

#define DXIL_FLAG(Name, ...)                                                   \
  if (Wrong & flag::Name)                                                      \
    Names.push_back(#Name);
  SmallVector<StringRef, 4> Names;
#include "DXIL/ShaderFlags.def"
  if (Wrong)
    S.Found.add(Rule::FlagsUsage, {},
                "the shader flags are {0}, and the code needs {1}: they differ "
                "in {2}",
                Declared, Declared ^ Wrong, join(Names, ", "));
}

static bool hasWholeQuads(const Dimensions &Threads) {
  auto [X, Y, Z] = Threads;
  return Y == 1 && Z == 1 ? X % 4 == 0 : X % 2 == 0 && Y % 2 == 0;
}

/// The rules that \p Entry would break by running code with these \p Needs.
static SmallVector<Rule, 2> findConflicts(const Subject &S,
                                          const EntryPoint &Entry,
                                          const Requirements &Needs) {
  bool IsNode = Entry.Kind == Stage::Node;
  bool HasThreads = IsNode || is_contained({Stage::Compute, Stage::Mesh,
                                            Stage::Amplification},
                                           Entry.Kind);
  bool IsAlone = IsNode && Entry.Properties.Node.Launch == NodeLaunch::Thread;

  SmallVector<Rule, 2> Broken;
  if (!(Needs.Stages & toStageSet(Entry.Kind)))
    Broken.push_back(Rule::IncompatibleStage);
  if (!S.hasModel(Needs.Minor))
    Broken.push_back(Rule::IncompatibleShaderModel);
  if (Needs.Flags & flag::RequiresGroup && (!HasThreads || IsAlone))
    Broken.push_back(Rule::IncompatibleRequiresGroup);
  if (!(Needs.Flags & flag::UsesDerivatives) || !HasThreads)
    return Broken;
  if (!IsNode && !S.hasModel(6))
    Broken.push_back(Rule::IncompatibleDerivInComputeShaderModel);
  if (IsAlone)
    Broken.push_back(Rule::IncompatibleDerivLaunch);
  if (!hasWholeQuads(Entry.Properties.NumThreads))
    Broken.push_back(Rule::IncompatibleThreadGroupDim);
  return Broken;
}

/// As much of its function's needs as shows in \p I by itself.
static Requirements getOwnNeeds(const Subject &S, const Instruction &I) {
  Requirements Needs;
  if (std::optional<OpCall> Call = OpCall::match(&I)) {
    Needs = getOpRequirements(*Call, S.Info);
    if (takesDerivatives(Call->op()))
      Needs.Flags |= flag::UsesDerivatives;
    if (Call->op().has(OpTrait::Barrier) && needsGroup(*Call))
      Needs.Flags |= flag::RequiresGroup;
  }
  for (const Value *Operand : I.operands())
    if (Operand->getType()->isPointerTy() &&
        Operand->getType()->getPointerAddressSpace() == GroupSharedAddressSpace)
      Needs.Flags |= flag::RequiresGroup;
  return Needs;
}

/// The first instruction to break the rule, or else \p Entry itself.
static Site findCause(Subject &S, const EntryPoint &Entry, Rule Broken) {
  for (const Function *F : S.Reach.findReached(Entry.Function))
    for (const Instruction &I : instructions(F))
      if (is_contained(findConflicts(S, Entry, getOwnNeeds(S, I)), Broken))
        return I;
  return *Entry.Function;
}

static void checkEntry(Subject &S, const EntryPoint &Entry,
                       const Requirements &Needs) {
  const Function *LastCulprit = nullptr;
  for (Rule Broken : findConflicts(S, Entry, Needs)) {
    Site Cause = findCause(S, Entry, Broken);
    std::string Shader =
        formatv("the {0} shader '{1}' of {2}", getStageName(Entry.Kind),
                getUnmangledName(Entry.Name), S.Info.Model.getProfile());
    S.Found.add(Broken, Cause, "{0} cannot run this: {1}", Shader,
                getRuleInfo(Broken).Meaning);
    if (std::exchange(LastCulprit, Cause.Function) != Cause.Function)
      S.Found.add(Cause.Function == Entry.Function
                      ? Rule::IncompatibleOperation
                      : Rule::IncompatibleCallInEntry,
                  Cause, "{0} reaches code that does not suit it", Shader);
  }
}

void dxc::checkRequirements(Subject &S) {
  Expected<ModuleRequirements> Needs = computeRequirements(S.M, S.Info);
  if (!Needs)
    return S.Found.add(Rule::MetadataShape, {}, "{0}",
                       toString(Needs.takeError()));
  checkFlags(S, Needs->Flags);
  for (const EntryPoint &Entry : S.Info.getShaders())
    if (!Entry.Function->isDeclaration())
      checkEntry(S, Entry, Needs->Functions.lookup(Entry.Function));
}
