#include "Hosts/CApi/Result.h"
#include "Support/Error.h"
#include "Support/Json.h"

using namespace llvm;
using namespace dxc;

/// A message may quote any bytes of an input.
static void makeCString(std::string &Text) {
  Text = toUnicode(Text);
  replace(Text, '\0', '?');
}

void DxilResult::add(DxilSeverity Severity, Diagnostic Problem) {
  for (std::string *Part :
       {&Problem.Message, &Problem.File, &Problem.Function, &Problem.Context})
    makeCString(*Part);
  bool IsError = Severity == DxilSeverityError;
  Succeeded &= !IsError;
  raw_string_ostream OS(Text);
  printDiagnostic(OS, "", IsError ? "error" : "warning", Problem.str());

  Record &Added = *Records.emplace_back(std::make_unique<Record>());
  Diagnostic &Parts = Added.Parts = std::move(Problem);
  Parts.Message.insert(0, std::exchange(Parts.Context, ""));
  Added.View = {
      sizeof(DxilDiagnostic), Severity,          Parts.Message.c_str(),
      Parts.File.c_str(),     Parts.Line,        Parts.Column,
      Parts.Function.c_str(), Parts.Rule.c_str()};
}

void DxilResult::addErrors(Error E) {
  for (Diagnostic &Problem : toDiagnostics(std::move(E)))
    add(DxilSeverityError, std::move(Problem));
}

void DxilResult::addWarnings(ArrayRef<Diagnostic> Warnings) {
  for (const Diagnostic &Warning : Warnings)
    add(DxilSeverityWarning, Warning);
}

void DxilResult::setOutput(DxilOutput Kind, std::string Content) {
  if (!Content.empty())
    Outputs[Kind] = std::make_shared<std::string>(std::move(Content));
}

int DXILPASSES_CALL dxilSucceeded(const DxilResult *Result) {
  return Result && Result->Succeeded;
}

const void *DXILPASSES_CALL dxilGetOutput(const DxilResult *Result,
                                          DxilOutput Kind, size_t *Size) {
  const std::string *Found = Result && size_t(Kind) < Result->Outputs.size()
                                 ? Result->Outputs[Kind].get()
                                 : nullptr;
  if (Size)
    *Size = Found ? Found->size() : 0;
  return Found ? Found->c_str() : nullptr;
}

const char *DXILPASSES_CALL dxilGetDiagnostics(const DxilResult *Result) {
  return Result ? Result->Text.c_str() : "";
}

size_t DXILPASSES_CALL dxilGetNumDiagnostics(const DxilResult *Result) {
  return Result ? Result->Records.size() : 0;
}

const DxilDiagnostic *DXILPASSES_CALL
dxilGetDiagnostic(const DxilResult *Result, size_t Index) {
  return Index < dxilGetNumDiagnostics(Result) ? &Result->Records[Index]->View
                                               : nullptr;
}

size_t DXILPASSES_CALL dxilGetNumItems(const DxilResult *Result) {
  return Result ? Result->Items.size() : 0;
}

const DxilResult *DXILPASSES_CALL dxilGetItem(const DxilResult *Result,
                                              size_t Index) {
  return Index < dxilGetNumItems(Result) ? &Result->Items[Index] : nullptr;
}

const char *DXILPASSES_CALL dxilGetItemName(const DxilResult *Item) {
  return Item ? Item->Name.c_str() : "";
}

const char *DXILPASSES_CALL dxilGetAxisValue(const DxilResult *Item,
                                             const char *Axis) {
  if (Item && Item->Axes && Axis)
    for (auto [Each, Choice] : zip_equal(*Item->Axes, Item->Choices))
      if (Each.Name == Axis)
        return Each.Values[Choice].c_str();
  return nullptr;
}

DxilVerdict DXILPASSES_CALL dxilGetVerdict(const DxilResult *Result) {
  return Result ? Result->Verdict : DxilVerdictNone;
}

void DXILPASSES_CALL dxilDestroyResult(DxilResult *Result) { delete Result; }
