#include "Support/Tool.h"
#include "dxc/DXIL/ShaderModel.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace llvm;

dxc::ToolScope::ToolScope(int &Argc, const char **&Argv) : Init(Argc, Argv) {
  setBugReportMsg("This is a bug in DxilPasses; please report it with the "
                  "input and this output.\n");
  CrashRecoveryContext::Enable();
}

const char *dxc::getVersion() { return DXC_VERSION; }

void dxc::printVersion(raw_ostream &OS, StringRef Program) {
  OS << Program << " " DXC_VERSION " (DxilPasses), LLVM " LLVM_VERSION_STRING
     << ", shader models up to 6." << ShaderModel::NewestMinor << '\n';
}
