#include "DXIL/Diagnostics.h"
#include "DXIL/ImportedForm.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticPrinter.h"

using namespace llvm;
using namespace dxc;

bool dxc::report(LLVMContext &Context, Error E, DiagnosticSeverity Severity) {
  bool Failed = bool(E);
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Info) {
    Context.diagnose(DiagnosticInfoGeneric(Info.message(), Severity));
  });
  return Failed;
}

std::string dxc::describe(const Instruction &I, ModuleSlotTracker *Slots) {
  std::string Printed, Text;
  raw_string_ostream OS(Printed);
  if (Slots)
    I.print(OS, *Slots);
  else
    I.print(OS);
  std::string Opening = ("target(\"" + ObjectPrefix).str();
  for (StringRef Rest = StringRef(Printed).trim().split(", !").first;;) {
    auto [Before, After] = Rest.split(Opening);
    Text += Before;
    if (After.empty())
      return Text;
    StringRef Name;
    std::tie(Name, Rest) = After.split("\")");
    Text += ("%" + Name).str();
  }
}

Error dxc::makeErrorAt(const Instruction &Where, const Twine &Message,
                       ModuleSlotTracker *Slots) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (const DILocation *Location = Where.getDebugLoc())
    OS << Location->getFilename() << ':' << Location->getLine() << ':'
       << Location->getColumn() << ": ";
  OS << "in @"
     << GlobalValue::dropLLVMManglingEscape(Where.getFunction()->getName())
     << ": " << Message << "\nnote: at " << describe(Where, Slots);
  return createStringError(Text);
}

void dxc::report(const Instruction &Where, const Twine &Message,
                 DiagnosticSeverity Severity, ModuleSlotTracker *Slots) {
  report(Where.getContext(), makeErrorAt(Where, Message, Slots), Severity);
}

DiagnosticCollector::DiagnosticCollector(LLVMContext &Context)
    : Context(Context), Previous(Context.getDiagnosticHandler()) {
  Context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Self) {
        if (Info->getSeverity() != DS_Error &&
            Info->getSeverity() != DS_Warning)
          return;
        auto &Collector = *static_cast<DiagnosticCollector *>(Self);
        raw_string_ostream OS((Info->getSeverity() == DS_Error
                                   ? Collector.Errors
                                   : Collector.Warnings)
                                  .emplace_back());
        DiagnosticPrinterRawOStream Printer(OS);
        Info->print(Printer);
      },
      this);
}

DiagnosticCollector::~DiagnosticCollector() {
  Context.setDiagnosticHandler(std::move(Previous));
}

Error DiagnosticCollector::takeErrors() {
  Error All = Error::success();
  for (const std::string &Message : std::exchange(Errors, {}))
    All = joinErrors(std::move(All), createStringError(Message));
  return All;
}
