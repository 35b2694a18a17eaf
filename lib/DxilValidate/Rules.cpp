#include "DxilValidate/Rules.h"

using namespace llvm;
using namespace dxc;

// Ways out that many rules share.
#define RECOMPILE "compile the shader again, or fix the tool that changed it"
#define LEGALIZE "run dxopt -dxil-legalize, or fix the pass that made it"
#define REWRITE "write the container again with dxopt --reencode"
#define PACK_AGAIN "move the element, or let the compiler pack the signature"
#define FIX_MATRIX "change the matrix's type, or convert it first"

static constexpr RuleInfo Rules[] = {
#define DXIL_RULE(Name, Id, Meaning, WayOut) {Id, Meaning, WayOut},
#include "DxilValidate/Rules.def"
};

ArrayRef<RuleInfo> dxc::getAllRules() { return Rules; }
