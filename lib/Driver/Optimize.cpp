#include "Driver/Optimize.h"
#include "DXIL/ImportedForm.h"
#include "Driver/Rewriting.h"
#include "DxilContainer/Pdb.h"
#include "DxilIO/Parts/CarriedParts.h"
#include "DxilIO/Parts/ContainerIO.h"
#include "DxilValidate/Validate.h"
#include "DxilValidate/Verify.h"

using namespace llvm;
using namespace dxc;

Expected<OptimizedShader> OptimizedShader::create(StringRef Input,
                                                  Pipeline &Passes) {
  OptimizedShader Result;
  Result.Context = std::make_unique<LLVMContext>();
  Result.Input = Input;
  if (Error E = readShader(Input, *Result.Context).moveInto(Result.Read))
    return std::move(E);
  if (Error E = Passes.run(Result.getModule()).moveInto(Result.Made))
    return std::move(E);
  return std::move(Result);
}

static bool isLLVM(FileKind Kind) {
  return Kind == FileKind::LLVMBitcode || Kind == FileKind::LLVMText;
}

/// What is wrong with text that a person may have edited, less what follows
/// from removing code.
static std::vector<Violation> findMistakes(const Module &M) {
  std::vector<Violation> Found = validateModule(M);
  erase_if(Found, [](const Violation &V) {
    return is_contained(
        {Rule::FlagsUsage, Rule::UsedExternalFunction, Rule::UsedInternal},
        V.Broken);
  });
  return Found;
}

Expected<std::string> OptimizedShader::write(FileKind Kind,
                                             WriteOptions Options) {
  if (Kind == Read.Kind && !hasChanged() && !Options.Reencode)
    return Kind == FileKind::Container ? copyContainer(Input, Options.Validate)
                                       : Input.str();
  bool Assembles = Read.Kind == FileKind::Text && Kind == FileKind::Container;
  // The legalizer is for what passes make. It would hide a person's mistakes.
  if (Assembles && Made != Change::Code && Options.Validate && !IsFinished &&
      isSignedByDefault(getModule()))
    if (Error E = toError(findMistakes(getModule())))
      return std::move(E);

  // Stock opt may have been at LLVM's form, and a person at text.
  bool MayBeStale = Made == Change::Code || isLLVM(Read.Kind) || Assembles;
  if (MayBeStale && !isLLVM(Kind) && !std::exchange(IsFinished, true))
    if (Error E = finishModule(getModule()))
      return std::move(E);
  if ((Made == Change::Code || isLLVM(Read.Kind)) && !isLLVM(Kind) &&
      Options.Validate)
    if (Error E = checkLegal(getModule(),
                             "remove it, or leave out the pass that made it; "
                             "-Vd writes the module as it is"))
      return std::move(E);
  if (Kind != FileKind::Container)
    return writeShader(getModule(), Kind);
  ContainerOptions Parts;
  if (!Options.Validate)
    Parts.Sign = false;
  return writeValidContainer(getModule(), Parts);
}

std::vector<Diagnostic> OptimizedShader::findLosses(StringRef Written) const {
  if (!looksLikeContainer(Written) || Written == Input)
    return {};
  std::vector<Diagnostic> Warnings;
  auto Old = expectedToOptional(Container::parse(Input));
  auto New = expectedToOptional(Container::parse(Written));
  if (Old && New)
    if (auto Name = findStalePdb(*Old, *New, *Read.Module))
      Warnings.push_back(
          {formatv("the shader's hash changed, so its PDB no longer matches\n"
                   "note: rewrite {0} too, with dxopt --pdb IN -Fd OUT",
                   *Name)});
  auto Carried = expectedToOptional(CarriedParts::read(*Read.Module));
  if (Carried && Carried->mayLackRootSignature(*Read.Module))
    Warnings.push_back(
        {"the container is not signed, as it may be incomplete\n"
         "note: DXC's listing and bare program have no root signature, "
         "subobjects or reflection\n"
         "note: start from the container; to edit it as text, use dxopt "
         "IN.dxil -o=IN.ll\n"
         "note: if the shader has no root signature or subobjects, dxval IN "
         "-o=OUT signs it"});
  return Warnings;
}

Expected<std::optional<SplitShader>>
dxc::optimizeSplitShader(const SplitShader &Input, Pipeline &Passes,
                         WriteOptions Options) {
  Expected<std::string> Whole = Input.join();
  if (!Whole)
    return Whole.takeError();
  Expected<OptimizedShader> Shader = OptimizedShader::create(*Whole, Passes);
  if (!Shader)
    return Shader.takeError();
  if (!Shader->hasChanged() && !Options.Reencode)
    return std::nullopt;
  Expected<std::string> Written = Shader->write(FileKind::Container, Options);
  if (!Written)
    return Written.takeError();
  return Input.splitLikeThis(*Written);
}

Expected<SplitShader> dxc::optimizeWithPdb(StringRef Input, StringRef Pdb,
                                           Pipeline &Passes,
                                           WriteOptions Options) {
  if (Pdb.empty())
    return createStringError("the PDB is empty");
  SplitShader Old{Input.str(), Pdb.str()};
  std::optional<SplitShader> New;
  if (Error E = optimizeSplitShader(Old, Passes, Options).moveInto(New))
    return E;
  if (New)
    return std::move(*New);
  if (Error E = copyContainer(Input, Options.Validate).moveInto(Old.Container))
    return E;
  return Old;
}
