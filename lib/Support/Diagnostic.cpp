#include "Support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace dxc;

namespace {
struct DiagnosticError : ErrorInfo<DiagnosticError> {
  explicit DiagnosticError(Diagnostic Problem) : Problem(std::move(Problem)) {}
  void log(raw_ostream &OS) const override { OS << Problem.str(); }
  std::error_code convertToErrorCode() const override {
    return inconvertibleErrorCode();
  }

  Diagnostic Problem;
  static inline char ID;
};
} // namespace

std::string Diagnostic::str() const {
  std::string Text = Context;
  raw_string_ostream OS(Text);
  if (!File.empty())
    OS << File << ':' << Line << (Column ? ":" + utostr(Column) : "") << ": ";
  else if (Line)
    OS << "line " << Line << ": ";
  if (!Function.empty())
    OS << "in @" << Function << ": ";
  StringRef Summary = StringRef(Message).split('\n').first;
  OS << Summary;
  if (!Rule.empty())
    OS << " [" << Rule << ']';
  OS << StringRef(Message).drop_front(Summary.size());
  return Text;
}

Error dxc::toError(Diagnostic Problem) {
  return make_error<DiagnosticError>(std::move(Problem));
}

std::vector<Diagnostic> dxc::toDiagnostics(Error E) {
  std::vector<Diagnostic> All;
  handleAllErrors(
      std::move(E),
      [&](DiagnosticError &Known) { All.push_back(std::move(Known.Problem)); },
      [&](const ErrorInfoBase &Other) { All.push_back({Other.message()}); });
  return All;
}
