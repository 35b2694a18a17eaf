// Runs dxlink --pipeline. A job's files are its stages, or with --stage its
// libraries.
#include "Jobs.h"
#include "Oracles.h"
#include "Targets.h"

#include "Driver/Compare.h"
#include "DxilValidate/Validate.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::fuzz;

constexpr uint64_t MaxSteps = 3000;

static PipelineRequest addInputs(const LinkCommand &Command,
                                 ArrayRef<std::string> Files,
                                 LibrarySet &Libraries) {
  PipelineRequest Request = Command.getPipeline();
  for (auto [Index, File] : enumerate(Files)) {
    std::string Name = "input" + utostr(Index);
    if (Command.Stages.empty()) {
      Request.Stages.push_back({Name, File});
    } else {
      cantFail(Libraries.add(Name, File));
      Request.Common.Libraries.push_back(Name);
    }
  }
  // It has no limit on its steps that is low enough.
  Request.Common.Check = false;
  return Request;
}

static bool isValid(StringRef Shader) {
  std::string Signed;
  return validateFile(Shader, &Signed).empty();
}

static void requireSameResults(ArrayRef<std::string> Inputs,
                               ArrayRef<StageResult> Results) {
  ComparedShaders Before("the stages alone"), After("the pipeline");
  for (auto [Input, Result] : zip_equal(Inputs, Results)) {
    requireSuccess(Before.add(Input));
    requireSuccess(After.add(Result.Linked.Outputs[ContainerOutput]));
  }
  compare::Options How;
  How.Inputs = 1;
  How.MaxSteps = MaxSteps;
  How.MatchesBySemantic = true;
  if (auto Report = expectedToOptional(
          compare::compareSides(Before.get(), After.get(), How));
      Report && Report->getVerdict() == compare::Verdict::Different)
    requireSuccess(Report->toError());
}

bool fuzz::runPipeline(StringRef Input) {
  Job Given = Job::parse(Input);
  auto Command = expectedToOptional(Given.parseLinkCommand());
  if (!Command || !Command->IsPipeline || errorToBool(Command->checkComplete()))
    return false;
  LibrarySet Libraries;
  PipelineRequest Request = addInputs(*Command, Given.Files, Libraries);
  // Without validation, so that an invalid result is seen and not refused.
  Request.Common.Container.Sign = false;
  auto Results = expectedToOptional(PipelineLinker(Libraries).link(Request));
  if (!Results)
    return false;
  for (const StageResult &Result : *Results)
    nulls() << Result.describeSavings();

  // A constant may make any shader invalid, as by an index out of range.
  if (!Command->Stages.empty() || !Request.Common.Options.Constants.empty() ||
      !all_of(Given.Files, isValid))
    return true;
  for (const StageResult &Result : *Results) {
    std::string Signed;
    requireSuccess(
        toError(validateFile(Result.Linked.Outputs[ContainerOutput], &Signed)));
  }
  requireSameResults(Given.Files, *Results);
  return true;
}

std::vector<Job> fuzz::makeFinishedPipelines() {
  std::vector<Job> Jobs = loadJobs("pipeline.jobs");
  for (Job &Each : Jobs) {
    LinkCommand Command = cantFail(Each.parseLinkCommand());
    if (Command.Stages.empty())
      continue;
    LibrarySet Libraries;
    LinkRequest Request = addInputs(Command, Each.Files, Libraries).Common;
    Request.Options.Constants.clear();
    Each = {"--pipeline\n"};
    for (const StageRequest &Stage : Command.Stages) {
      Request.Options.Target = Stage.Target;
      Request.Options.Entry = Stage.Entry;
      Each.Files.push_back(
          cantFail(Libraries.link(Request)).Outputs[ContainerOutput]);
    }
  }
  return Jobs;
}

std::vector<std::string> fuzz::makePipelineSeeds() {
  constexpr size_t LargestLibrary = 12000;
  std::vector<std::string> Seeds;
  for (const Job &Each : makeFinishedPipelines())
    Seeds.push_back(Each.write());
  for (const Job &Each : loadJobs("pipeline.jobs"))
    if (Each.Files.size() == 1 && Each.Files.front().size() <= LargestLibrary)
      Seeds.push_back(Each.write());
  return Seeds;
}
