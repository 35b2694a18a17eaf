// Our linker as an IDxcLinker.
#include "Driver/LibraryCheck.h"
#include "Driver/LinkCommand.h"
#include "Hosts/DxcPlugin/EditedResult.h"
#include "Hosts/DxcPlugin/Plugin.h"
#include "Support/Error.h"
#include "Support/FloatEnvironment.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::com;
using plugin::EditedResult;

namespace {
class OurLinker final : public Counted<OurLinker, Linker> {
public:
  OurLinker(plugin::Settings Wanted, DxcValidator Validator)
      : Wanted(std::move(Wanted)), Validator(Validator) {}

  Status DXC_CALL queryInterface(const Guid &Interface, void **Out) override {
    return answer(Interface == Unknown::Id || Interface == Linker::Id ? this
                                                                      : nullptr,
                  Out);
  }
  Status DXC_CALL registerLibrary(WideText Name, Blob *Library) override {
    if (!Name || !Library || errorToBool(checkIsLibrary(Library->getBytes())))
      return InvalidArgument;
    return errorToBool(Libraries.add(toUtf8(Name), Library->getBytes()))
               ? InvalidArgument
               : Ok;
  }
  Status DXC_CALL link(WideText Entry, WideText Profile, const WideText *Names,
                       uint32_t NumNames, const WideText *Arguments,
                       uint32_t NumArguments, OperationResult **Out) override;

private:
  Error run(ArrayRef<std::string> Words, ArrayRef<WideText> Names,
            EditedResult &Result);

  LibrarySet Libraries;
  plugin::Settings Wanted;
  DxcValidator Validator;
};
} // namespace

Error OurLinker::run(ArrayRef<std::string> Words, ArrayRef<WideText> Names,
                     EditedResult &Result) {
  WordList Typed;
  for (const std::string &Text : Words)
    Typed.push_back({Text.c_str()});
  auto IsLibrary = [&](StringRef Word, StringRef) {
    return Libraries.has(Word.split(';').first);
  };
  Expected<LinkCommand> Command = LinkCommand::parse(Typed, {}, IsLibrary);
  if (!Command)
    return Command.takeError();
  LinkRequest &Request = Command->Request;
  // The libraries are in Names. DXC allows a file name among the arguments too,
  // but a misspelt /Flag must not pass for one.
  for (StringRef Word : std::exchange(Request.Libraries, {}))
    if (Word.find_last_of("/.") == 0 && Word[0] == '/' && !Libraries.has(Word))
      return makeError("unknown option '{0}'", Word);
  for (WideText Name : Names)
    Request.Libraries.push_back(toUtf8(Name));
  Request.Validator = &Validator;
  // The caller makes listings and headers from the container, and dxc takes -Fd
  // from its embedded debug info.
  Request.Wanted[ListingOutput] = Request.Wanted[HeaderOutput] = false;
  if (Request.Wanted[PdbOutput])
    Request.Container.DebugInfoPart = true;

  Expected<LinkResult> Linked = Libraries.link(Request);
  if (!Linked)
    return Linked.takeError();
  for (const Diagnostic &Warning : Linked->Warnings)
    Result.addMessage("warning", Warning.str());
  for (auto [Ours, Theirs] : {std::pair(ContainerOutput, Output::Object),
                              {PdbOutput, Output::Pdb},
                              {HashOutput, Output::Hash},
                              {ReflectionOutput, Output::Reflection},
                              {RootSignatureOutput, Output::RootSignature}})
    Result.setOutput(Theirs, Linked->Outputs[Ours],
                     Ours == PdbOutput ? Linked->DebugName
                                       : Command->Paths[Ours]);
  // A link has done what the default passes do.
  return Wanted.IsDefault ? Error::success()
                          : Wanted.runPasses(Result, Validator);
}

Status OurLinker::link(WideText Entry, WideText Profile, const WideText *Names,
                       uint32_t NumNames, const WideText *Arguments,
                       uint32_t NumArguments, OperationResult **Out) {
  if (!clear(Out))
    return NullPointer;
  if (!Profile || !Names || (!Arguments && NumArguments))
    return InvalidArgument;
  std::vector<std::string> Words;
  for (WideText Argument : ArrayRef(Arguments, NumArguments))
    Words.push_back(toUtf8(Argument));
  append_values(Words, "-T", toUtf8(Profile));
  if (Entry && *Entry)
    append_values(Words, "-E", toUtf8(Entry));

  DefaultFloatEnvironment Floats;
  Ref<EditedResult> Result(new EditedResult);
  if (Error E = run(Words, ArrayRef(Names, NumNames), *Result.get()))
    Result->fail(std::move(E));
  *Out = Result.take();
  return Ok;
}

Ref<Unknown> plugin::makeLinker(const Settings &Wanted,
                                DxcValidator Validator) {
  return Ref<Unknown>(new OurLinker(Wanted, Validator));
}
