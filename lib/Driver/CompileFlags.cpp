#include "Driver/CompileFlags.h"
#include "DXIL/Denormals.h"
#include "DxilLinker/Library.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

static bool hasDenormalMode(const Module &M, StringRef Mode) {
  return Mode == "any" || all_of(M, [&](const Function &F) {
           return F.isDeclaration() || getDenormalMode(F) == Mode;
         });
}

std::optional<std::string> dxc::checkCompileFlags(const LinkRequest &Request,
                                                  ArrayRef<Library *> Libraries,
                                                  const Module &Linked) {
  SmallVector<std::string, 4> Ignored;
  for (const auto &[Name, Value] : Request.CompileFlags) {
    // The other flags leave no mark on a library.
    if (Name == "denorm" && hasDenormalMode(Linked, Value))
      continue;
    if (Name == "enable-16bit-types" &&
        any_of(Libraries, std::mem_fn(&Library::hasNative16Bits)))
      continue;
    Ignored.push_back("-" + Name);
  }
  if (Ignored.empty() || Request.HidesCompileFlags)
    return std::nullopt;
  return "a link ignores " + join(Ignored, ", ") +
         "\nnote: the libraries stay as dxc compiled them"
         "\nnote: -Qunused-arguments hides this warning";
}
