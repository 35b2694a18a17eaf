// DXC's compiler, with our passes run on each container that it makes.
#include "DxilContainer/Container.h"
#include "Hosts/DxcPlugin/EditedResult.h"
#include "Hosts/DxcPlugin/Plugin.h"
#include "Hosts/DxcPlugin/SideInterfaces.h"
#include "Support/Error.h"

#include <cwchar>

using namespace llvm;
using namespace dxc;
using namespace dxc::com;
using namespace dxc::plugin;

namespace {
class WrappedCompiler final
    : public Counted<WrappedCompiler, Compiler2, Compiler3, SideInterfaces> {
public:
  WrappedCompiler(Ref<Unknown> Inner, Settings Wanted, DxcValidator Validator)
      : Real2(query<Compiler2>(Inner.get())),
        Real3(query<Compiler3>(Inner.get())), Wanted(std::move(Wanted)),
        Validator(Validator) {
    forwardTo(std::move(Inner));
  }

  Status DXC_CALL queryInterface(const Guid &Interface, void **Out) override {
    if (Interface == Unknown::Id || Interface == Compiler::Id ||
        Interface == Compiler2::Id)
      return answer(Real2 ? static_cast<Compiler2 *>(this) : nullptr, Out);
    if (Interface == Compiler3::Id)
      return answer(Real3 ? static_cast<Compiler3 *>(this) : nullptr, Out);
    return answer(findSideInterface(Interface), Out);
  }

  Status DXC_CALL compile(Blob *Source, WideText Name, WideText Entry,
                          WideText Profile, WideText *Arguments,
                          uint32_t NumArguments, const void *Defines,
                          uint32_t NumDefines, Unknown *Includes,
                          OperationResult **Out) override {
    if (!clear(Out))
      return NullPointer;
    Status Code =
        Real2->compile(Source, Name, Entry, Profile, Arguments, NumArguments,
                       Defines, NumDefines, Includes, Out);
    if (Code >= 0)
      finish(OperationResult::Id, reinterpret_cast<void **>(Out));
    return Code;
  }

  Status DXC_CALL compileWithDebug(Blob *Source, WideText Name, WideText Entry,
                                   WideText Profile, WideText *Arguments,
                                   uint32_t NumArguments, const void *Defines,
                                   uint32_t NumDefines, Unknown *Includes,
                                   OperationResult **Out, wchar_t **DebugName,
                                   Blob **Pdb) override;

  Status DXC_CALL compileBuffer(const Buffer *Source, WideText *Arguments,
                                uint32_t NumArguments, Unknown *Includes,
                                const Guid &Interface, void **Out) override {
    if (!clear(Out))
      return NullPointer;
    Status Code = Real3->compileBuffer(Source, Arguments, NumArguments,
                                       Includes, Interface, Out);
    if (Code >= 0)
      finish(Interface, Out);
    return Code;
  }

  Status DXC_CALL preprocess(Blob *Source, WideText Name, WideText *Arguments,
                             uint32_t NumArguments, const void *Defines,
                             uint32_t NumDefines, Unknown *Includes,
                             OperationResult **Out) override {
    if (!clear(Out))
      return NullPointer;
    return Real2->preprocess(Source, Name, Arguments, NumArguments, Defines,
                             NumDefines, Includes, Out);
  }
  Status DXC_CALL disassemble(Blob *Object, EncodedBlob **Out) override {
    if (!clear(Out))
      return NullPointer;
    return Real2->disassemble(Object, Out);
  }
  Status DXC_CALL disassembleBuffer(const Buffer *Object, const Guid &Interface,
                                    void **Out) override {
    if (!clear(Out))
      return NullPointer;
    return Real3->disassembleBuffer(Object, Interface, Out);
  }

private:
  /// Replaces DXC's result in \p Slot by ours, and returns that, if it made
  /// DXIL.
  Ref<EditedResult> finish(const Guid &Interface, void **Slot);

  Ref<Compiler2> Real2;
  Ref<Compiler3> Real3;
  Settings Wanted;
  DxcValidator Validator;
};
} // namespace

Ref<EditedResult> WrappedCompiler::finish(const Guid &Interface, void **Slot) {
  auto *Made = static_cast<Unknown *>(*Slot);
  Ref<OperationResult> Done = query<OperationResult>(Made);
  Status Code = Failed;
  Ref<Blob> Object;
  if (!Done || Done->getStatus(&Code) < 0 || Code < 0 ||
      Done->getResult(Object.put()) < 0 || !Object)
    return {};
  // Preprocessed text, SPIR-V, high-level bitcode and root signatures are not
  // ours.
  if (!Object->getBytes().starts_with(ContainerMagic))
    return {};
  Expected<Container> Parts = Container::parse(Object->getBytes());
  if (Parts && !Parts->find(ProgramPart))
    return {};

  Ref<EditedResult> Edited(new EditedResult(query<Result>(Made)));
  Error Failure = [&]() -> Error {
    if (!Parts)
      return Parts.takeError();
    if (!Edited->hasOutput(Output::Object))
      return makeError("this DXC has no IDxcResult, so the passes cannot run\n"
                       "note: use release 1.5.2003 or later");
    return Wanted.runPasses(*Edited.get(), Validator);
  }();
  if (Failure)
    Edited->fail(std::move(Failure));
  Made->release();
  Edited->queryInterface(Interface, Slot);
  return Edited;
}

Status WrappedCompiler::compileWithDebug(
    Blob *Source, WideText Name, WideText Entry, WideText Profile,
    WideText *Arguments, uint32_t NumArguments, const void *Defines,
    uint32_t NumDefines, Unknown *Includes, OperationResult **Out,
    wchar_t **DebugName, Blob **Pdb) {
  clear(DebugName);
  clear(Pdb);
  if (!clear(Out))
    return NullPointer;
  Status Code = Real2->compileWithDebug(Source, Name, Entry, Profile, Arguments,
                                        NumArguments, Defines, NumDefines,
                                        Includes, Out, DebugName, Pdb);
  Ref<EditedResult> Edited =
      Code < 0 ? Ref<EditedResult>()
               : finish(OperationResult::Id, reinterpret_cast<void **>(Out));
  if (!Edited)
    return Code;
  if (Pdb && *Pdb) {
    (*Pdb)->release();
    Edited->getOutput(Output::Pdb, Blob::Id, reinterpret_cast<void **>(Pdb),
                      nullptr);
  }
  // The caller frees the name as DXC allocated it, and one hash is as long as
  // another.
  Ref<TextBlob> NewName = makeText(Edited->getName(Output::Pdb), WidePage);
  if (DebugName && *DebugName &&
      std::wcslen(*DebugName) == NewName->getLength())
    std::memcpy(*DebugName, NewName->getString(), NewName->getSize());
  return Code;
}

Ref<Unknown> plugin::wrapCompiler(Ref<Unknown> Real, const Settings &Wanted,
                                  DxcValidator Validator) {
  return Ref<Unknown>(static_cast<Compiler2 *>(
      new WrappedCompiler(std::move(Real), Wanted, Validator)));
}
