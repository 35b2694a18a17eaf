#include "Support/ParseText.h"
#include "Support/LLVMInput.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/IR/Module.h"

using namespace llvm;

Error dxc::parseIRText(
    StringRef Text, Module &M, DataLayoutCallbackTy OnLayout,
    function_ref<Error(const SMDiagnostic &)> DescribeSyntaxError) {
  if (Error E = checkTextLimits(Text))
    return E;
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  SMDiagnostic Problem;
  // Upgrading would drop invalid debug info without a word, and end the process
  // if the module is invalid.
  if (LLParser(Text, Sources, Problem, &M, nullptr, M.getContext())
          .Run(/*UpgradeDebugInfo=*/false, OnLayout))
    return DescribeSyntaxError(Problem);
  return Error::success();
}
