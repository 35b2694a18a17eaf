#include "Hosts/DxcPlugin/EditedResult.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::com;
using plugin::EditedResult;

EditedResult::EditedResult(Ref<Result> Real) {
  // DXC's own list of its outputs leaves some out, so ask for each kind.
  constexpr uint32_t KindLimit = 64;
  for (uint32_t I = 1; Real && I < KindLimit; ++I) {
    auto Kind = Output(I);
    Entry Found;
    if (Real->hasOutput(Kind) &&
        Real->getOutput(Kind, Unknown::Id, Found.Object.putVoid(),
                        Found.Name.put()) == Ok &&
        Found.Object)
      Outputs[Kind] = std::move(Found);
  }
  if (!hasOutput(Output::Errors))
    Outputs[Output::Errors].Object = Ref<Unknown>(makeText("").take());
}

std::string EditedResult::getBytes(Output Kind) {
  Ref<Blob> Found;
  getOutput(Kind, Blob::Id, Found.putVoid(), nullptr);
  return Found ? Found->getBytes().str() : "";
}

std::string EditedResult::getName(Output Kind) {
  return hasOutput(Kind) ? toUtf8(Outputs[Kind].Name.get()) : "";
}

void EditedResult::setOutput(Output Kind, StringRef Bytes, StringRef Name) {
  if (Bytes.empty()) {
    Outputs.erase(Kind);
    return;
  }
  Outputs[Kind].Object = Ref<Unknown>(makeBlob(Bytes).take());
  if (!Name.empty())
    Outputs[Kind].Name = makeText(Name, WidePage);
}

void EditedResult::setOutput(Output Kind, Ref<Unknown> Object) {
  Outputs[Kind].Object = std::move(Object);
}

void EditedResult::addMessage(StringRef Severity, StringRef Message) {
  Ref<Unknown> &Messages = Outputs[Output::Errors].Object;
  Ref<EncodedBlob> Old = query<EncodedBlob>(Messages.get());
  std::string Text = toUtf8(Old.get());
  raw_string_ostream OS(Text);
  printDiagnostic(OS, "dxcpasses", Severity, Message);
  Messages = Ref<Unknown>(makeText(Text, getPage(Old.get())).take());
}

void EditedResult::fail(Error E, Status Code) {
  handleAllErrors(std::move(E), [&](const ErrorInfoBase &Info) {
    addMessage("error", Info.message());
  });
  for (Output Kind : {Output::Object, Output::Pdb, Output::Hash,
                      Output::Reflection, Output::RootSignature})
    Outputs.erase(Kind);
  Outcome = Code;
}

Status EditedResult::queryInterface(const Guid &Wanted, void **Out) {
  bool Has = Wanted == Unknown::Id || Wanted == OperationResult::Id ||
             Wanted == Result::Id;
  return answer(Has ? this : nullptr, Out);
}

Status EditedResult::getStatus(Status *Out) {
  if (!Out)
    return NullPointer;
  *Out = Outcome;
  return Ok;
}

Status EditedResult::getResult(Blob **Out) {
  Status Code = getOutput(Output::Object, Blob::Id,
                          reinterpret_cast<void **>(Out), nullptr);
  return Out && !hasOutput(Output::Object) ? Ok : Code;
}

Status EditedResult::getErrorBuffer(EncodedBlob **Out) {
  return getOutput(Output::Errors, EncodedBlob::Id,
                   reinterpret_cast<void **>(Out), nullptr);
}

Bool EditedResult::hasOutput(Output Kind) { return Outputs.count(Kind); }

Status EditedResult::getOutput(Output Kind, const Guid &Wanted, void **Out,
                               TextBlob **Name) {
  clear(Name);
  if (!clear(Out))
    return NullPointer;
  auto Found = Outputs.find(Kind);
  if (Found == Outputs.end())
    return InvalidArgument;
  Status Code = Found->second.Object->queryInterface(Wanted, Out);
  if (Code >= 0 && Name && Found->second.Name) {
    *Name = Found->second.Name.get();
    (*Name)->addRef();
  }
  return Code;
}

Output EditedResult::getOutputByIndex(uint32_t Index) {
  return Index < Outputs.size() ? std::next(Outputs.begin(), Index)->first
                                : Output::None;
}
