#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

Error dxc::addContext(const Twine &Where, Error E) {
  return handleErrors(std::move(E), [&](const ErrorInfoBase &Info) {
    return createStringError(Where + ": " + Info.message());
  });
}

void dxc::printDiagnostic(raw_ostream &OS, StringRef Prefix, StringRef Severity,
                          StringRef Message) {
  if (!Prefix.empty())
    OS << Prefix << ": ";
  OS << Severity << ": ";
  interleave(split(Message.rtrim('\n'), '\n'), OS, "\n  ");
  OS << '\n';
}

int dxc::reportErrors(StringRef Program, Error E) {
  int Status = E ? 1 : 0;
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Info) {
    printDiagnostic(errs(), Program, "error", Info.message());
  });
  return Status;
}
