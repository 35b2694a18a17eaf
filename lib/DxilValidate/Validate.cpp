#include "DxilValidate/Validate.h"
#include "DXIL/Guards.h"
#include "DXIL/ViewIdState.h"
#include "DxilContainer/Program.h"
#include "DxilIO/GroupSharedTooLarge.h"
#include "DxilIO/Parts/Selections.h"
#include "DxilIO/Read/Traces.h"
#include "DxilIO/Text.h"
#include "DxilValidate/Container/ContainerRules.h"
#include "DxilValidate/ModuleRules.h"
#include "Support/Files.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace dxc;

static void checkProgram(const Module &M, const ProgramContents &Program,
                         Findings &Found) {
  checkModule(M, Program, Found);
  checkCarriedParts(M, Program.Info, Found);
}

static std::optional<ShaderInfo>
checkAsProgram(const Module &M, bool WithReflection, Findings &Found) {
  std::optional<ShaderInfo> Info = readForValidation(M, Found);
  if (Info)
    checkProgram(
        M, {*Info, selectProgram(M, *Info, {}, WithReflection), WithReflection},
        Found);
  return Info;
}

std::vector<Violation> dxc::validateModule(const Module &M) {
  Findings Found;
  checkAsProgram(M, /*WithReflection=*/false, Found);
  return describe(Found.all());
}

/// For a module as it was read: faults that our writer would leave out.
static void checkTraces(const Module &M, Findings &Found) {
  auto Model = expectedToOptional(getShaderModel(M));
  Rule Unused = Model && Model->isLibrary() ? Rule::UsedExternalFunction
                                            : Rule::DxilFnExtern;
  for (const Function &F : M)
    if (F.isIntrinsic() && F.use_empty() && !isGuardFunction(F) &&
        !isDbgInfoIntrinsic(F.getIntrinsicID()) &&
        !isLifetimeIntrinsic(F.getIntrinsicID()))
      Found.add(Unused, F, "DXIL has no use for this intrinsic");
  Found.require(!M.getNamedMetadata(UndefinedIndexMetadata),
                Rule::NoReadingUninitialized, {},
                "a constant address has an undefined index");
}

/// The reader stops at too much shared memory, which has a rule of its own.
static Rule getBrokenRule(const Error &E, Rule Otherwise) {
  return E.isA<GroupSharedTooLarge>() ? Rule::GroupSharedSize : Otherwise;
}

static void addIfError(Findings &Found, Rule Otherwise, Error E) {
  Rule Broken = getBrokenRule(E, Otherwise);
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Info) {
    Found.add(Broken, {}, "{0}", Info.message());
  });
}

/// A finding has no place for a line of text.
static std::vector<Violation> describeUnreadable(Error E) {
  Rule Broken = getBrokenRule(E, Rule::Unreadable);
  std::vector<Violation> All;
  for (const Diagnostic &Problem : toDiagnostics(std::move(E))) {
    All.push_back({Broken, Problem.Context + Problem.Message});
    All.back().Line = Problem.Line;
  }
  return All;
}

/// So that a message quotes an instruction as the file has it.
static void removeAllGuards(Module &M) {
  for (Function &F : M)
    removeGuards(F);
}

/// Null if \p C lacks the part, or after a finding.
static std::unique_ptr<Module> readPart(const Container &C, StringRef Name,
                                        LLVMContext &Context, Findings &Found) {
  std::unique_ptr<Module> M;
  if (const Part *P = C.find(Name))
    addIfError(Found, Rule::Unreadable,
               readDxilBitcode(cantFail(Program::parse(*P)).Bitcode, Context)
                   .moveInto(M));
  if (M)
    removeAllGuards(*M);
  return M;
}

static std::vector<Violation> validateContainer(StringRef Bytes,
                                                std::string *Signed) {
  Findings Found;
  std::optional<Container> C = checkContainerFrame(Bytes, Found);
  if (!C)
    return describe(Found.all());

  LLVMContext Context;
  std::unique_ptr<Module> M = readPart(*C, ProgramPart, Context, Found);
  std::unique_ptr<Module> Debug =
      readPart(*C, DebugProgramPart, Context, Found);
  std::optional<ShaderInfo> Info =
      M ? readForValidation(*M, Found) : std::nullopt;
  if (Info) {
    checkTraces(*M, Found);
    checkModule(*M, {*Info, Selection(), /*HasReflection=*/true}, Found);
  }
  if (Info && !Found.countErrors())
    checkContainerParts(*C, *M, *Info, Found);

  if (!Signed && !Found.countErrors())
    addIfError(Found, Rule::ContentInvalid,
               Container::parse(Bytes).takeError());
  if (Signed && !Found.countErrors()) {
    C->Signing = Info ? getDigestKind(Info->Model) : DigestKind::Signed;
    *Signed = C->write();
  }
  return describe(Found.all(), Debug.get());
}

/// As DXC's assembler does, if \p M names no validator.
static void assumeNewestValidator(Module &M) {
  LLVMContext &Context = M.getContext();
  if (!M.getNamedMetadata("dx.valver"))
    setNamedNode(
        M, "dx.valver",
        MDNode::get(Context, {makeInteger(Context, 1),
                              makeInteger(Context, ShaderModel::NewestMinor)}));
}

/// As DXC's assembler does, this leaves reflection in the program.
static std::vector<Violation> validateLoose(Expected<Shader> Read,
                                            std::string *Signed) {
  if (!Read)
    return describeUnreadable(Read.takeError());
  Findings Found;
  Module &M = *Read->Module;
  removeAllGuards(M);
  assumeNewestValidator(M);
  checkTraces(M, Found);
  std::optional<ShaderInfo> Info =
      checkAsProgram(M, /*WithReflection=*/true, Found);
  if (!Info || Found.countErrors())
    return describe(Found.all());

  // The writer takes no stale state, and the validator does.
  if (!checkViewIdSizes(M, *Info, Found))
    setNamedNode(M, ViewIdStateMetadata,
                 ViewIdState::compute(*Info).makeNode(M.getContext(), *Info));

  ContainerOptions Options;
  Options.Sign = Options.ReflectionInProgram = true;
  std::string Written;
  auto IsChecked = [](const ProgramContents &) { return Error::success(); };
  addIfError(Found, Rule::Unreadable,
             writeContainer(M, Options, IsChecked).moveInto(Written));
  if (Signed)
    *Signed = std::move(Written);
  return describe(Found.all());
}

/// No driver sees debug info. So if \p Bytes are text that is valid without it,
/// its errors become warnings, and it is signed without.
static void excuseDebugInfo(StringRef Bytes, std::vector<Violation> &Found,
                            std::string *Signed) {
  std::optional<StringRef> Text = expectedToOptional(asText(Bytes));
  if (!Text || !Text->contains("!DI"))
    return;
  LLVMContext Context;
  auto Read = expectedToOptional(readText(*Text, Context, DebugInfoUse::Drop));
  // Without a version, DXC does not know debug info for what it is.
  if (!Read || !getDebugMetadataVersionFromModule(*Read->Module) ||
      hasErrors(validateLoose(std::move(*Read), Signed)))
    return;
  for (Violation &V : Found)
    if (!V.rule().isWarning())
      V.Broken = Rule::MalformedDebugInfo;
}

std::vector<Violation> dxc::validateFile(StringRef Bytes, std::string *Signed) {
  if (looksLikeContainer(Bytes))
    return validateContainer(Bytes, Signed);
  LLVMContext Context;
  std::vector<Violation> Found =
      validateLoose(readShader(Bytes, Context), Signed);
  if (hasErrors(Found))
    excuseDebugInfo(Bytes, Found, Signed);
  return Found;
}

/// One finding for each instruction is enough to refuse a shader, and the
/// others mostly follow from it.
static Error refuse(const Findings &Found, FindingNotes AddNotes) {
  std::vector<Finding> Shown;
  SmallPtrSet<const Instruction *, 8> Blamed;
  for (const Finding &Each : Found.all()) {
    const Instruction *At = Each.Where.Instruction;
    if (Each.rule().isWarning() || (At && !Blamed.insert(At).second))
      continue;
    Shown.push_back(Each);
    if (AddNotes)
      Shown.back().Message += AddNotes(Each);
  }
  return toError(describe(Shown));
}

Error dxc::validateProgram(const Module &M, const ProgramContents &Program,
                           FindingNotes AddNotes) {
  Findings Found;
  checkProgram(M, Program, Found);
  return refuse(Found, AddNotes);
}

Expected<std::string>
dxc::writeValidContainer(Module &M, const ContainerOptions &Options) {
  return writeContainer(M, Options, [&](const ProgramContents &Program) {
    return validateProgram(M, Program);
  });
}
