#include "Driver/Rewriting.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/WellFormed.h"
#include "DxilAnalysis/UpdateMetadata.h"
#include "DxilContainer/Pdb.h"
#include "DxilPasses/Legalize/Legalize.h"
#include "DxilValidate/Validate.h"

using namespace llvm;
using namespace dxc;

Error dxc::finishModule(Module &M) {
  if (Error E = checkOpDeclarations(M))
    return E;
  DiagnosticCollector Diagnostics(M.getContext());
  ModuleAnalysisManager Unused;
  LegalizePass().run(M, Unused);
  if (Diagnostics.hasErrors())
    return Diagnostics.takeErrors();
  return updateMetadata(M).takeError();
}

Expected<std::string> dxc::copyContainer(StringRef Input, bool Validate) {
  Container Parts = cantFail(Container::parse(Input));
  if (Parts.Signing == DigestKind::Unsigned)
    return Input.str();
  if (!Validate) {
    Parts.Signing = DigestKind::Unsigned;
    return Parts.write();
  }
  if (Error E = toError(validateFile(Input)))
    return std::move(E);
  return Input.str();
}

std::optional<StringRef>
dxc::findStalePdb(const Container &Old, const Container &New, const Module &M) {
  const Part *Stored = Old.find(DebugNamePart);
  if (!Stored)
    return std::nullopt;
  auto Name = expectedToOptional(parseDebugName(*Stored));
  auto OldHash = expectedToOptional(getShaderHash(Old));
  auto NewHash = expectedToOptional(getShaderHash(New));
  if (!Name || !OldHash || !NewHash || OldHash->Value == NewHash->Value)
    return std::nullopt;
  // Only -Fd chooses a name.
  if (*Name != OldHash->getDebugName())
    return Name;
  // dxl names a PDB in all that it links, and writes none. Its results are the
  // ones without a data layout.
  if (Old.find(DebugProgramPart) || getDxilLayout(M).empty())
    return std::nullopt;
  return Name;
}
