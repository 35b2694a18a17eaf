#include "Targets.h"
#include "Jobs.h"
#include "Oracles.h"

#include "DXIL/ShaderInfo.h"
#include "Driver/Batch.h"
#include "Driver/Optimize.h"
#include "DxilContainer/Pdb.h"
#include "DxilIO/Parts/Info.h"
#include "DxilValidate/Validate.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::fuzz;

/// Large seeds make few runs, and reach little that small ones do not.
constexpr size_t LargestSeed = 24000;

static std::string load(const Twine &Path) {
  return cantFail(readFile(Path.str()))->getBuffer().str();
}

std::string fuzz::loadFile(const Twine &Path) {
  return load(DXC_TEST_FOLDER "/" + Path);
}

std::vector<std::string> fuzz::loadFiles(StringRef Folder, StringRef Ending) {
  std::vector<std::string> Files;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           File(DXC_TEST_FOLDER "/" + Folder, Failure),
       End;
       !Failure && File != End; File.increment(Failure))
    if (StringRef(File->path()).ends_with(Ending) &&
        File->type() != sys::fs::file_type::directory_file)
      Files.push_back(File->path());
  sort(Files);
  for (std::string &File : Files)
    File = load(File);
  return Files;
}

static std::string convert(StringRef Input, ArrayRef<PassSpec> Passes,
                           FileKind Kind) {
  PipelineOptions Options;
  Options.Passes = Passes;
  auto Steps = expectedToOptional(Pipeline::create(Options));
  auto Result = Steps
                    ? expectedToOptional(OptimizedShader::create(Input, *Steps))
                    : std::nullopt;
  return Result ? expectedToOptional(Result->write(Kind, {/*Reencode=*/true}))
                      .value_or("")
                : "";
}

static std::string convert(StringRef Input, StringRef Pipeline, FileKind Kind) {
  PassList List;
  cantFail(List.add(("-passes=" + Pipeline).str()));
  return convert(Input, List.get(), Kind);
}

std::string fuzz::toBitcode(StringRef Shader) {
  return convert(Shader, "", FileKind::Bitcode);
}

/// As a library of an older model, and as its first shader.
static void link(StringRef Bytes, const ShaderInfo &Info) {
  LibrarySet Libraries;
  cantFail(Libraries.add("input", Bytes));
  LinkRequest Request{{"input"}};
  Request.Options.Target = {Stage::Library, 3 + unsigned(Bytes.size() / 4 % 8)};
  consumeError(Libraries.link(Request).takeError());
  if (Info.Exported.empty())
    return;
  const EntryPoint &Entry = Info.Exported.front();
  Request.Options.Entry = Entry.Name;
  Request.Options.Target.Kind = Entry.isRayShader() || Entry.Kind == Stage::Node
                                    ? Stage::Library
                                    : Entry.Kind;
  Request.Options.Target.Minor = std::min(Info.Model.Minor, 10U);
  consumeError(Libraries.link(Request).takeError());
}

/// What the validator signs must pass it again.
static void validate(StringRef Input) {
  std::string Signed;
  validateFile(Input, &Signed);
  if (!Signed.empty())
    requireSuccess(toError(validateFile(Signed)));
}

/// Runs \p Print for --info, and for --info --json. False if it fails.
static bool showInfo(function_ref<Error(bool Json, raw_ostream &)> Print) {
  consumeError(Print(/*Json=*/false, nulls()));
  std::string Json;
  raw_string_ostream OS(Json);
  if (errorToBool(Print(/*Json=*/true, OS)))
    return false;
  requireJson(Json);
  return true;
}

static bool runShader(StringRef Input) {
  validate(Input);
  LLVMContext Context;
  auto Read = expectedToOptional(readShader(Input, Context));
  if (!Read)
    return false;
  Module &M = *Read->Module;
  showInfo([&](bool Json, raw_ostream &OS) {
    return printInfo(Input, M, Json, OS);
  });
  consumeError(writeShader(M, FileKind::Text).takeError());
  convert(Input, "dxil-late", FileKind::Container);
  convert(Input, "dxil-optimize", FileKind::Bitcode);
  if (M.getNamedMetadata("dx.targetTypes"))
    convert(Input, "dxil-emulate-linalg", FileKind::Container);
  auto Info = expectedToOptional(ShaderInfo::read(M));
  if (Info && Info->Model.isLibrary())
    link(Read->Kind == FileKind::Container
             ? Input.str()
             : convert(Input, "", FileKind::Container),
         *Info);
#ifdef DXC_HAVE_SPIRV
  if (Info && Info->Model.Kind == Stage::Compute)
    translateForVulkan(Input);
#endif
  return true;
}

static bool runContainer(StringRef Input) {
  if (Input.starts_with("DXBC"))
    return runShader(Input);
  if (looksLikeReflection(Input))
    return showInfo([&](bool Json, raw_ostream &OS) {
      return printReflectionInfo(Input, Json, OS);
    });
  static const std::string Shader = loadFiles("Inputs/split", ".dxil").front();
  PipelineOptions NoPasses;
  Pipeline Steps = cantFail(Pipeline::create(NoPasses));
  return !errorToBool(
      optimizeSplitShader({Shader, Input.str()}, Steps, {/*Reencode=*/true})
          .takeError());
}

static std::vector<std::string> keepSmall(std::vector<std::string> Seeds) {
  erase_if(Seeds, [](StringRef Seed) {
    return Seed.empty() || Seed.size() > LargestSeed;
  });
  return Seeds;
}

static std::string mutateContainerOrReflection(StringRef Input,
                                               Chance &Random) {
  return looksLikeReflection(Input) ? mutateReflection(Input, Random)
                                    : mutateContainer(Input, Random);
}

/// What -Fre writes for each library that links on its own.
static std::vector<std::string> makeReflectionSeeds() {
  std::vector<std::string> Seeds;
  for (StringRef Folder : {"Inputs/compile", "DxilLinker/Inputs/agreement"})
    for (StringRef Bytes : keepSmall(loadFiles(Folder, ".dxil"))) {
      LibrarySet Libraries;
      cantFail(Libraries.add("input", Bytes));
      LinkRequest Request{{"input"}};
      Request.Options.Target = {Stage::Library, ShaderModel::NewestMinor};
      Request.Wanted[ReflectionOutput] = true;
      if (auto Linked = expectedToOptional(Libraries.link(Request)))
        Seeds.push_back(Linked->Outputs[ReflectionOutput]);
    }
  return Seeds;
}

static std::vector<std::string> makeContainerSeeds() {
  std::vector<std::string> Seeds = keepSmall(loadFiles("Inputs", ".dxil"));
  append_range(Seeds, makeReflectionSeeds());
  append_range(Seeds, loadFiles("Inputs", ".pdb"));
  return Seeds;
}

/// The samples, and the tests of single passes.
static std::vector<std::string> convertShaders(FileKind Kind) {
  std::vector<std::string> Seeds = keepSmall(loadFiles("Inputs", ".dxil"));
  for (StringRef Folder :
       {"DxilIO", "DxilValidate", "DxilPasses", "DxilLinAlg"})
    append_range(Seeds, loadFiles(Folder, ".ll"));
  for (std::string &Seed : Seeds)
    Seed = convert(Seed, "", Kind);
  return Seeds;
}

static std::vector<std::string> makeBitcodeSeeds() {
  return keepSmall(convertShaders(FileKind::Bitcode));
}

static std::vector<std::string> makeRunSeeds() {
  std::vector<std::string> Seeds;
  for (StringRef Folder :
       {"Inputs/run", "Inputs/compile", "DxilRun/Inputs", "Spirv/Run/Inputs"})
    for (StringRef Container : keepSmall(loadFiles(Folder, ".dxil")))
      Seeds.push_back(toBitcode(Container));
  return keepSmall(std::move(Seeds));
}

static std::vector<std::string> makeTextSeeds() {
  std::vector<std::string> Seeds;
  for (FileKind Kind : {FileKind::Text, FileKind::LLVMText})
    for (const std::string &Text : convertShaders(Kind)) {
      std::string &Seed = Seeds.emplace_back();
      for (StringRef Line : split(Text, '\n'))
        if (StringRef Code = Line.split("  ;").first;
            !Code.empty() &&
            (Code[0] != ';' || Code.contains("container part")))
          Seed += (Code + "\n").str();
    }
  return keepSmall(std::move(Seeds));
}

/// The input is both a batch and a pass file. Nothing is read or written.
static bool runCommands(StringRef Input) {
  constexpr size_t MostRun = 4;
  if (Input.contains('@'))
    return false;
  static LibrarySet Libraries([](StringRef Name) {
    return readFile(DXC_TEST_FOLDER "/Inputs/link/" +
                    std::string(Name.size() % 2 ? "material/library.dxil"
                                                : "material/stone.dxil"));
  });
  bool WasUnderstood = false;
  if (auto Work = expectedToOptional(Batch::parse(Input, {})))
    for (const Batch::Line &Line : ArrayRef(Work->Lines).take_front(MostRun))
      if (auto Command = expectedToOptional(Work->getCommand(Line))) {
        std::vector<std::string> &Names = Command->Request.Libraries;
        Names.resize(std::min(Names.size(), MostRun));
        WasUnderstood |=
            !errorToBool(Libraries.link(Command->Request).takeError());
        for_each(Names, [](StringRef Name) { Libraries.forget(Name); });
      }

  static const std::string Shader =
      loadFile("Inputs/compile/la_gemm_wave.dxil");
  PassList List;
  if (!errorToBool(List.addLines(Input, "passes")))
    WasUnderstood |=
        !convert(Shader, ArrayRef(List.get()).take_front(2 * MostRun),
                 FileKind::Container)
             .empty();
  return WasUnderstood;
}

static std::vector<std::string> makeCommandSeeds() {
  return loadFiles("fuzz/Inputs", ".txt");
}

constexpr Target Targets[] = {
    {"container", runContainer, mutateContainerOrReflection,
     makeContainerSeeds},
    {"bitcode", runShader, mutateBitcode, makeBitcodeSeeds},
    {"text", runShader, mutateText, makeTextSeeds},
    {"run", runInterpreter, mutateBitcode, makeRunSeeds},
    {"bindings", runBindings, mutateJob, makeBindingSeeds},
    {"compare", runComparer, mutateJob, makeComparerSeeds, /*Rounds=*/400},
    {"pipeline", runPipeline, mutateJob, makePipelineSeeds, /*Rounds=*/400},
    {"permutations", runPermutations, mutateJob, makePermutationSeeds},
    {"commands", runCommands, mutateText, makeCommandSeeds},
#ifdef DXC_HAVE_SPIRV
    {"spirv", runSpirv, mutateWords, makeSpirvSeeds},
    {"kernels", runKernels, mutateText, makeKernelSeeds},
#endif
};

ArrayRef<Target> fuzz::getTargets() { return Targets; }
