#include "DxilLinAlg/Emulate/Emulate.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/Guards.h"
#include "DXIL/ShaderFlags.h"
#include "DXIL/ShaderInfo.h"
#include "DxilAnalysis/Analyses.h"
#include "DxilAnalysis/Reachability.h"
#include "DxilAnalysis/UpdateMetadata.h"
#include "DxilLinAlg/Emulate/LowerModel.h"
#include "DxilLinAlg/Emulate/Ops.h"
#include "DxilLinAlg/Emulate/WaveVersions.h"
#include "DxilLinAlg/Flatten.h"
#include "DxilLinAlg/MatrixHandles/MatrixHandles.h"
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilValidate/Verify.h"
#include "Support/Error.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

static constexpr unsigned LeastWaveSize = 4, MostWaveSize = 128;
static constexpr uint64_t MaxThreadsInGroup = 1024;
static constexpr uint32_t MaxDimension = 65535;

namespace {
class Emulator {
public:
  Emulator(Module &M, const ShaderInfo &Info, const EmulationOptions &Options)
      : M(M), Info(Info), Options(Options), Resources(Info.Resources),
        Emulated([this](Type *T) { return Types.contains(T); }),
        HasNative16Bit(Info.Main.Flags & flag::NativeLowPrecision) {}

  Expected<SmallVector<MatrixType, 8>> run();
  bool changed() const { return Changed; }

private:
  Error chooseTypes();
  bool isGroupWaveOp(const Instruction &I) const;
  bool isEmulated(const Instruction &I);
  bool hasScope(const Instruction &I, MatrixScope Scope) const;
  bool needsGroup(const Instruction &I) const {
    return isGroupWaveOp(I) || hasScope(I, MatrixScope::Wave) ||
           hasScope(I, MatrixScope::ThreadGroup);
  }
  Error flatten();
  Error checkCode(Function &F, const EntryPoint *Entry);
  std::vector<WaveVersion> planVersions(Function &F,
                                        const EntryPoint *Entry) const;
  Error emulate(Function &F);
  Error emulateVersion(const WaveVersion &Version, const EntryPoint *Entry,
                       Workspace &Shared);
  Error eraseMatrices(Function &F);
  Error dropRecords();

  Module &M;
  const ShaderInfo &Info;
  const EmulationOptions &Options;
  HandleTracer Resources;
  TypeTable Types;
  TypeSearch Emulated;
  bool HasNative16Bit;
  bool Changed = false;
};
} // namespace

/// Zero if there is no group, or it is too large.
static unsigned countThreads(const EntryPoint *Entry) {
  if (!Entry)
    return 0;
  uint64_t Count = 1;
  for (uint32_t Size : Entry->Properties.NumThreads)
    Count = std::min(Count * Size, MaxThreadsInGroup + 1);
  return Count > MaxThreadsInGroup ? 0 : Count;
}

/// An op cannot take one matrix that is emulated and one that is not, so the
/// types that share an op are chosen together.
Error Emulator::chooseTypes() {
  Expected<MatrixTypes> All = MatrixTypes::read(M);
  if (!All)
    return All.takeError();
  EquivalenceClasses<Type *> SharingOps;
  for (Function &F : M) {
    auto Mentioned =
        make_filter_range(F.getFunctionType()->subtypes(), isMatrixType);
    if (isOpFunction(F) && !F.use_empty())
      for (Type *T : Mentioned)
        SharingOps.unionSets(*Mentioned.begin(), T);
  }
  SmallPtrSet<Type *, 16> Picked;
  for (const MatrixType &T : All->all()) {
    SharingOps.insert(T.IRType);
    if (!Options.ShouldEmulate || Options.ShouldEmulate(T))
      Picked.insert(SharingOps.getLeaderValue(T.IRType));
  }
  for (const MatrixType &T : All->all()) {
    if (!Picked.contains(SharingOps.getLeaderValue(T.IRType)))
      continue;
    if (T.size() == 0 || std::max(T.Rows, T.Columns) > MaxDimension ||
        T.Scope > MatrixScope::ThreadGroup)
      return makeError("{0} cannot be emulated: it has no valid scope, or a "
                       "dimension outside 1 to {1}\nnote: correct its record "
                       "in !dx.targetTypes",
                       T.describe(), MaxDimension);
    Types[T.IRType] = T;
  }
  return Error::success();
}

bool Emulator::isGroupWaveOp(const Instruction &I) const {
  return !Options.KeepGroupWaveOps && (isOp(&I, OpCode::GetGroupWaveIndex) ||
                                       isOp(&I, OpCode::GetGroupWaveCount));
}

bool Emulator::isEmulated(const Instruction &I) {
  if (Emulated.isIn(I) || isGroupWaveOp(I))
    return true;
  // An op on vectors alone is always emulated.
  return LinAlgCall::match(&I) &&
         none_of(cast<CallInst>(I).getFunctionType()->subtypes(), isMatrixType);
}

bool Emulator::hasScope(const Instruction &I, MatrixScope Scope) const {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && any_of(Call->getFunctionType()->subtypes(), [&](Type *T) {
           return Types.contains(T) && Types.lookup(T).Scope == Scope;
         });
}

/// Only an entry point knows the size of its group and of its waves.
Error Emulator::flatten() {
  Expected<Roots> Kept = Roots::find(M);
  if (!Kept)
    return Kept.takeError();
  SmallVector<GlobalVariable *, 4> Globals;
  FunctionSet Inlined;
  for (GlobalVariable &Global : M.globals())
    if (Emulated.isIn(Global) && Global.getAddressSpace() == 0) {
      Globals.push_back(&Global);
      addUsers(Global, Inlined);
    }
  for (Function &F : M)
    if (any_of(instructions(F), [&](Instruction &I) { return needsGroup(I); }))
      Inlined.insert(&F);
  addCallers(Inlined);
  for (Function &F : M)
    if (!isOpFunction(F) && Emulated.isIn(F))
      Inlined.insert(&F);
  for (Function *F : Inlined)
    if (F->isDeclaration() || Kept->isExported(*F))
      return makeError("@{0} cannot be emulated apart from the shader that "
                       "calls it\nnote: link first, with dxlink "
                       "--emulate-linalg",
                       getShownName(*F));
  if (Error E = inlineFunctions(M, Inlined, *Kept))
    return E;
  localizeGlobals(Globals);
  return Error::success();
}

static Value *emitGroupWaveOp(Code &C, const Instruction &Op,
                              const EntryPoint &Entry, Workspace &Shared) {
  Value *Size = C.op(OpCode::WaveGetLaneCount);
  unsigned Threads = countThreads(&Entry);
  assert(Threads && "checkCode refuses the op outside a group");
  if (isOp(&Op, OpCode::GetGroupWaveCount))
    return C.CreateUDiv(C.add(Size, Threads - 1), Size);
  // Drivers may make waves from tiles of a group with several dimensions.
  if (Entry.Properties.NumThreads[0] != Threads)
    return Shared.getWaveTicket();
  return C.CreateUDiv(C.op(OpCode::FlattenedThreadIdInGroup, C.getInt32Ty()),
                      Size);
}

Error Emulator::emulateVersion(const WaveVersion &Version,
                               const EntryPoint *Entry, Workspace &Shared) {
  SmallVector<Instruction *, 32> Users;
  Function &F = *Version.Blocks.front()->getParent();
  for (Instruction &I : F.getEntryBlock())
    if (isa<AllocaInst>(I) && Emulated.isIn(I))
      Users.push_back(&I);
  for (BasicBlock *Block : Version.Blocks)
    for (Instruction &I : *Block)
      if (isEmulated(I))
        Users.push_back(&I);

  // A team of one is still given a test, or the validator would see a race.
  Code Start(Version.Blocks.front()->front(), HasNative16Bit);
  auto Number = [&](MatrixScope Scope, OpCode Op, ArrayRef<Type *> Overloads) {
    return any_of(Users, [&](Instruction *I) { return hasScope(*I, Scope); })
               ? Start.op(Op, Overloads)
               : Start.getInt32(0);
  };
  unsigned Threads = std::max(countThreads(Entry), 1U);
  const Team Teams[] = {
      {Start, MatrixScope::Thread, Start.getInt32(0), 1, false},
      {Start, MatrixScope::Wave,
       Number(MatrixScope::Wave, OpCode::WaveGetLaneIndex, {}), Version.Lanes,
       Version.HasSpare || Version.Lanes == 1},
      {Start, MatrixScope::ThreadGroup,
       Number(MatrixScope::ThreadGroup, OpCode::FlattenedThreadIdInGroup,
              Start.getInt32Ty()),
       bit_floor(Threads), !isPowerOf2_32(Threads) || Threads == 1}};
  Storage Matrices(Types, Teams, HasNative16Bit);
  if (Error E = Matrices.assign(Users))
    return E;

  for (Instruction *I : Users) {
    std::optional<LinAlgCall> Op = LinAlgCall::match(I);
    if (!Op && !isGroupWaveOp(*I)) {
      if (Error E = Matrices.emitCopies(*I))
        return E;
      continue;
    }
    if (isMatrixType(I->getType()) && isAlwaysDeferred(*I))
      continue;
    Code C(*I, HasNative16Bit);
    if (Value *Result = Op ? emitOp({C, *Op, Matrices, Shared, Resources})
                           : emitGroupWaveOp(C, *I, *Entry, Shared))
      I->replaceAllUsesWith(Result);
  }
  return Error::success();
}

Error Emulator::eraseMatrices(Function &F) {
  SetVector<Instruction *> Dead;
  for (Instruction &I : instructions(F))
    if (isEmulated(I))
      Dead.insert(&I);
  for (size_t Next = 0; Next < Dead.size(); ++Next)
    for (User *U : Dead[Next]->users())
      if (auto *I = cast<Instruction>(U);
          Dead.insert(I) && !I->isLifetimeStartOrEnd() && !isa<BitCastInst>(I))
        return makeErrorAt(*I,
                           "this use of a variable that holds matrices "
                           "cannot be emulated\nnote: copy them one by one");
  dropDebugRecords(F, Emulated);
  for (Instruction *I : Dead)
    I->dropAllReferences();
  for (Instruction *I : Dead)
    I->eraseFromParent();
  return Error::success();
}

Error Emulator::checkCode(Function &F, const EntryPoint *Entry) {
  for (Instruction &I : instructions(F)) {
    if (!isEmulated(I))
      continue;
    if (auto *Call = dyn_cast<CallBase>(&I); Call && !Call->getCalledFunction())
      return makeErrorAt(I, "an indirect call with a matrix cannot be "
                            "emulated\nnote: call the function by its name");
    if (std::optional<LinAlgCall> Op = LinAlgCall::match(&I))
      if (Error E = checkEmulable(*Op, Types, Resources))
        return E;
    if (needsGroup(I) && !countThreads(Entry))
      return makeErrorAt(I, "Wave and ThreadGroup scope can be emulated only "
                            "in a group of 1 to 1024 threads\nnote: use Thread "
                            "scope, or a compute shader");
  }
  return Error::success();
}

/// The copies of \p F that its range of wave sizes needs.
std::vector<WaveVersion> Emulator::planVersions(Function &F,
                                                const EntryPoint *Entry) const {
  EntryProperties Properties = Entry ? Entry->Properties : EntryProperties();
  auto Size = [&](unsigned Declared, unsigned Default) {
    unsigned Wanted = Options.WaveSize ? Options.WaveSize : Declared;
    return Wanted ? bit_floor(std::min(Wanted, MostWaveSize)) : Default;
  };
  unsigned Least = Size(Properties.MinWaveSize, LeastWaveSize);
  std::vector<WaveVersion> Versions = chooseVersions(
      Least, std::max(Least, Size(Properties.MaxWaveSize, MostWaveSize)),
      std::max(countThreads(Entry), 1U));
  bool UsesWaves = any_of(instructions(F), [&](const Instruction &I) {
    return hasScope(I, MatrixScope::Wave);
  });
  assert((Entry || !UsesWaves) && "checkCode refuses waves outside a group");
  // Mesh and amplification shaders have ops that may be called only once.
  if (!UsesWaves || Entry->Kind != Stage::Compute)
    Versions = {{Versions.front().Lanes, /*HasSpare=*/true}};
  return Versions;
}

/// Each op is emulated apart, so many work out the same positions.
static void removeRedundancy(Function &F) {
  Analyses Managers;
  Managers.registerForStockPasses();
  FunctionPassManager CleanUp;
  CleanUp.addPass(EarlyCSEPass());
  CleanUp.addPass(ADCEPass());
  addBranchGuards(F);
  CleanUp.run(F, Managers.Functions);
  removeGuards(F);
}

Error Emulator::emulate(Function &F) {
  const auto *Entry = find_if(
      Info.getShaders(), [&](const EntryPoint &E) { return E.Function == &F; });
  if (Entry == Info.getShaders().end())
    Entry = nullptr;
  EliminateUnreachableBlocks(F);
  splitAllocas(F, Emulated);
  if (Error E = checkCode(F, Entry))
    return E;
  std::vector<WaveVersion> Versions = planVersions(F, Entry);

  uint64_t Own = Reachability(M).getGroupSharedBytes(F);
  uint64_t Limit = getClassicGroupSharedLimit(Entry ? Entry->Kind : Stage());
  if (Entry && Entry->Properties.GroupSharedLimit)
    Limit = std::min<uint64_t>(Limit, *Entry->Properties.GroupSharedLimit);
  Workspace Shared(makeVersions(F, Versions), Limit - std::min(Limit, Own));
  for (const WaveVersion &Version : Versions)
    if (Error E = emulateVersion(Version, Entry, Shared))
      return E;
  if (uint64_t Added = Shared.finish(); Added && Own + Added > Limit)
    return makeError(
        "@{0} needs {1} bytes of groupshared memory when emulated, "
        "but the limit is {2}\nnote: {3} are its own, and {4} are "
        "for emulation\nnote: use less of it, smaller matrices, or "
        "Wave scope",
        getShownName(F), Own + Added, Limit, Own, Added);
  if (Error E = eraseMatrices(F))
    return E;

  splitAllocas(F, Emulated);
  removeRedundancy(F);
  return Error::success();
}

Error Emulator::dropRecords() {
  auto Records = getTargetTypes(M);
  if (!Records)
    return Records.takeError();
  erase_if(*Records, [&](TargetType &R) { return Types.contains(R.Type); });
  setTargetTypes(M, *Records);
  return Error::success();
}

Expected<SmallVector<MatrixType, 8>> Emulator::run() {
  if (Error E = chooseTypes())
    return E;
  auto HasWork = [&](Function &F) {
    return any_of(instructions(F),
                  [&](Instruction &I) { return isEmulated(I); });
  };
  if (Types.empty() && none_of(M, HasWork))
    return SmallVector<MatrixType, 8>();

  Expected<std::vector<Violation>> Violations = findViolations(M);
  if (!Violations)
    return Violations.takeError();
  if (Error E = toError(*Violations))
    return E;

  Changed = true;
  if (Error E = flatten())
    return E;
  for (Function &F : M)
    if (Error E = HasWork(F) ? emulate(F) : Error::success())
      return E;
  eraseUnusedOps(M);
  if (Error E = dropRecords())
    return E;
  return SmallVector<MatrixType, 8>(make_second_range(Types));
}

Expected<SmallVector<MatrixType, 8>>
dxc::emulateLinAlg(Module &M, const EmulationOptions &Options) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  Emulator Rewriter(M, *Info, Options);
  auto Types = Rewriter.run();
  if (!Types || !Rewriter.changed())
    return Types;
  Analyses Managers;
  LegalizePass().run(M, Managers.Modules);
  if (Error E = updateMetadata(M).takeError())
    return E;
  return Types;
}

Expected<bool> dxc::emulateForModel(Module &M, unsigned Minor) {
  assert(Minor >= OldestEmulatedMinor && Minor <= NewestEmulatedMinor);
  SmallVector<MatrixType, 8> Types;
  if (Error E = emulateLinAlg(M).moveInto(Types))
    return E;
  Expected<bool> Lowered = lowerShaderModel(M, Minor);
  if (!Lowered)
    return Lowered;
  // lib_6_x keeps its version, so it does not show whether the code changed.
  return *Lowered || !Types.empty() || cantFail(getShaderModel(M)).isOffline();
}

Expected<unsigned> dxc::parseEmulatedModel(StringRef Text) {
  VersionTuple Version;
  unsigned Minor = Version.tryParse(Text) ? 0 : Version.getMinor().value_or(0);
  if (Version != VersionTuple(6, Minor) || Minor < OldestEmulatedMinor ||
      Minor > NewestEmulatedMinor)
    return makeError(
        "emulation can target shader models 6.{0} to 6.{1}, not '{2}'",
        OldestEmulatedMinor, NewestEmulatedMinor, Text);
  return Minor;
}

PreservedAnalyses EmulateLinAlgPass::run(Module &M,
                                         ModuleAnalysisManager &Analyses) {
  LLVMContext &Context = M.getContext();
  PreservedAnalyses Kept = CreateMatrixHandlesPass().run(M, Analyses);
  Kept.intersect(LowerMatrixHandlesPass().run(M, Analyses));
  bool Changed = false;
  if (Context.getDiagHandlerPtr()->HasErrors ||
      report(Context, emulateForModel(M, Minor).moveInto(Changed)) || Changed)
    return PreservedAnalyses::none();
  return Kept;
}
