// Runs dxdiff. The first half of a job's files are A, and the rest are B.
#include "Jobs.h"
#include "Oracles.h"
#include "Targets.h"

#include "Driver/CompareCommand.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::fuzz;

constexpr unsigned MostInputs = 2;
constexpr uint64_t MaxSteps = 3000;

static std::optional<compare::Report> run(const CompareCommand &Command,
                                          ArrayRef<std::string> FilesOfA,
                                          ArrayRef<std::string> FilesOfB) {
  ComparedShaders A("A"), B("B");
  for (auto [Files, Side] : {std::pair(FilesOfA, &A), std::pair(FilesOfB, &B)})
    for (StringRef File : Files)
      if (errorToBool(Side->add(File)))
        return std::nullopt;
  return expectedToOptional(Command.run(A, B));
}

static void print(const compare::Report &Report) {
  Report.print(nulls());
  std::string Json;
  raw_string_ostream OS(Json);
  Report.printJson(OS);
  requireJson(Json);
}

bool fuzz::runComparer(StringRef Input) {
  Job Given = Job::parse(Input);
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  auto Command =
      expectedToOptional(CompareCommand::parse(Given.getWords(Saver)));
  if (!Command || Given.Files.size() < 2)
    return false;
  compare::Options &How = Command->How;
  How.Inputs = std::min(How.Inputs.value_or(MostInputs), MostInputs);
  How.MaxSteps = std::min(How.MaxSteps, MaxSteps);

  ArrayRef<std::string> Files = Given.Files;
  ArrayRef<std::string> A = Files.take_front(Files.size() / 2),
                        B = Files.drop_front(A.size());
  std::optional<compare::Report> Report = run(*Command, A, B);
  if (!Report)
    return false;
  print(*Report);

  // A side may be trouble, but never differs from itself.
  if (Report->getVerdict() == compare::Verdict::Different)
    for (ArrayRef<std::string> Side : {A, B})
      if (auto Own = run(*Command, Side, Side);
          Own && Own->getVerdict() == compare::Verdict::Different)
        requireSuccess(Own->toError());
  return true;
}

std::vector<std::string> fuzz::makeComparerSeeds() {
  constexpr size_t LargestShader = 9000;
  std::vector<std::string> Seeds;
  for (const Job &Each : loadJobs("compare.jobs"))
    Seeds.push_back(Each.write());
  for (StringRef Folder : {"Inputs/compile", "DxilLinker/Inputs/calls"})
    for (const std::string &Shader : loadFiles(Folder, ".dxil"))
      if (std::string Code = toBitcode(Shader); Code.size() <= LargestShader)
        Seeds.push_back(Job{"--seed 1\n", {Code, Code}}.write());
  for (Job &Each : makeFinishedPipelines()) {
    Job Twice{"--seed 1\n--by-semantic\n"};
    for (int Side = 0; Side != 2; ++Side)
      append_range(Twice.Files, map_range(Each.Files, toBitcode));
    Seeds.push_back(Twice.write());
  }
  return Seeds;
}
