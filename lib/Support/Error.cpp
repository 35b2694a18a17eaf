#include "Support/Error.h"
#include "Support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

Error dxc::addContext(const Twine &Where, Error E) {
  Error All = Error::success();
  for (Diagnostic &Problem : toDiagnostics(std::move(E))) {
    Problem.Context = (Where + ": " + Problem.Context).str();
    All = joinErrors(std::move(All), toError(std::move(Problem)));
  }
  return All;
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
