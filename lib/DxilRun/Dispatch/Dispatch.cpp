#include "DxilRun/Dispatch/Dispatch.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/ShaderInfo.h"
#include "DxilRun/Dispatch/BoundWorld.h"
#include "DxilRun/Dispatch/Printer.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

constexpr uint32_t MaxGroups = 65535, UsualWaveSize = 32;

namespace {
class ReportingWorld : public BoundWorld {
public:
  ReportingWorld(Arguments &Given, const DispatchOptions &How,
                 CheckReport &Report)
      : BoundWorld(Given), How(How), Report(Report) {}

  void report(const Finding &Found) override {
    if (!How.Checks)
      return;
    if (Report.Faults.size() != CheckReport::MaxFaults)
      Report.Faults.push_back(Text.describe(Found));
    else if (Report.Warnings.empty())
      Report.Warnings.emplace_back("there are more faults than are shown");
  }

  void trace(const WaveView &Wave, const Instruction &Source,
             Values Result) override {
    for (unsigned Lane : TracedIndex ? Wave.lanes() : LaneMask())
      if (Wave.thread(Lane) == *TracedIndex)
        Text.trace(*How.Trace, Wave, Source, Result, Lane);
  }

  /// In the group at hand.
  std::optional<uint32_t> TracedIndex;

private:
  const DispatchOptions &How;
  CheckReport &Report;
  Printer Text;
};
} // namespace

static Expected<const EntryPoint &> chooseEntry(const ShaderInfo &Info,
                                                StringRef Name) {
  SmallVector<const EntryPoint *, 1> Chosen;
  SmallVector<StringRef> Names;
  for (const EntryPoint &Each : Info.getShaders()) {
    if (Each.Kind != Stage::Compute || !Each.Function)
      continue;
    Names.push_back(getUnmangledName(Each.Name));
    if (Name.empty() || Name == Names.back())
      Chosen.push_back(&Each);
  }
  if (Names.empty())
    return makeError("it is {0}, and has no compute shader\nnote: dxdiff runs "
                     "the other stages",
                     Info.Model.getProfile());
  if (Chosen.size() == 1)
    return *Chosen.front();
  return makeError("{0}\nnote: choose one of {1} with -E",
                   Name.empty()
                       ? "it has several compute shaders"
                       : "it has no compute shader '" + Name.str() + "'",
                   join(Names, ", "));
}

static Expected<uint32_t> chooseWaveSize(const EntryProperties &Shader,
                                         uint32_t Asked) {
  uint32_t Least = Shader.MinWaveSize ? Shader.MinWaveSize : MinWaveSize;
  uint32_t Most = Shader.MaxWaveSize ? Shader.MaxWaveSize : MaxWaveSize;
  uint32_t Size = Asked ? Asked : Shader.PreferredWaveSize;
  if (!Size)
    Size = std::max(std::min(UsualWaveSize, Most), Least);
  if (!isPowerOf2_32(Size) || Size < MinWaveSize || Size > MaxWaveSize)
    return makeError("a wave has 4, 8, 16, 32, 64 or 128 lanes, not {0}", Size);
  if (Size < Least || Size > Most)
    return makeError("the shader does not allow waves of {0} lanes\nnote: its "
                     "WaveSize attribute asks for {1}",
                     Size,
                     Least == Most ? utostr(Least)
                                   : formatv("{0} to {1}", Least, Most).str());
  return Size;
}

/// An argument is of use if the shader declares it, even where this run does
/// not reach it.
static Error markDeclared(const Module &M, Arguments &Given) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  for (const Resource &Declared : Info->Resources)
    if (std::optional<Register> First = getRegister({&Declared}))
      for (auto &[Where, A] :
           make_range(Given.lower_bound(*First), Given.end())) {
        if (Where.Letter != First->Letter || Where.Space != First->Space ||
            Where.Number > Declared.getUpperBound())
          break;
        A.IsUsed = true;
      }
  return Error::success();
}

/// The flattened index of \p Thread, if it is in the group \p Of.
static std::optional<uint32_t> findInGroup(Dimensions Thread,
                                           const Launch &Of) {
  uint32_t Index = 0;
  for (unsigned I : {2, 1, 0}) {
    if (!Of.Threads[I] || Thread[I] / Of.Threads[I] != Of.GroupId[I])
      return std::nullopt;
    Index = Index * Of.Threads[I] + Thread[I] % Of.Threads[I];
  }
  return Index;
}

static Error checkGrid(const DispatchOptions &How, const Dimensions &Threads) {
  Dimensions All = {};
  bool IsOutside = false;
  for (unsigned I = 0; I != All.size(); ++I) {
    if (How.Groups[I] > MaxGroups)
      return makeError("there can be at most {0} groups along an axis, not {1}",
                       MaxGroups, How.Groups[I]);
    All[I] = How.Groups[I] * Threads[I];
    IsOutside |= How.TracedThread && (*How.TracedThread)[I] >= All[I];
  }
  if (IsOutside)
    return makeError("there is no thread ({0:$[,]}) to trace\nnote: the "
                     "dispatch has {1:$[x]} threads",
                     iterator_range(*How.TracedThread), iterator_range(All));
  return Error::success();
}

Error run::dispatch(ArrayRef<const Module *> Modules, Arguments &Given,
                    const DispatchOptions &How, CheckReport &Report) {
  Expected<ShaderInfo> Info = ShaderInfo::read(*Modules.front());
  if (!Info)
    return Info.takeError();
  Expected<const EntryPoint &> Entry = chooseEntry(*Info, How.Entry);
  if (!Entry)
    return Entry.takeError();
  Options Running;
  Running.MaxSteps = How.MaxSteps;
  Running.FindsRaces = How.Checks;
  Running.Traces = How.TracedThread.has_value();
  if (Error E = chooseWaveSize(Entry->Properties, How.WaveSize)
                    .moveInto(Running.WaveSize))
    return E;
  if (Error E = checkGrid(How, Entry->Properties.NumThreads))
    return E;
  for (const Module *M : Modules)
    if (Error E = markDeclared(*M, Given))
      return E;
  Expected<Program> Decoded =
      Program::decode(*Entry->Function, Modules, Denormals::Flush);
  if (!Decoded)
    return Decoded.takeError();

  ReportingWorld Outside(Given, How, Report);
  StringRef Root = Info->Model.isLibrary() ? Entry->Properties.RootSignature
                                           : Info->RootSignature;
  if (Error E =
          Root.empty() ? Error::success() : Outside.addStaticSamplers(Root))
    return E;
  Interpreter Machine(*Decoded, Outside, Running);
  Launch Next;
  Next.Threads = Entry->Properties.NumThreads;
  // Before shader model 6.6, a quad is any four lanes in a row.
  Next.HasSquareQuads = Decoded->usesQuads() && Info->Model.Minor >= 6;
  for (uint32_t Z = 0; Z != How.Groups[2]; ++Z)
    for (uint32_t Y = 0; Y != How.Groups[1]; ++Y)
      for (uint32_t X = 0; X != How.Groups[0]; ++X) {
        Next.GroupId = {X, Y, Z};
        if (How.TracedThread)
          Outside.TracedIndex = findInGroup(*How.TracedThread, Next);
        if (Error E = Machine.run(Next))
          return E;
      }
  Outside.saveCounters();
  if (!Machine.hasWatchedAll())
    Report.Warnings.push_back(formatv(
        "races were looked for only in the first {0} MiB that the shader used",
        MaxWatchedBytes >> 20));
  return Error::success();
}
