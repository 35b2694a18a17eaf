// A stand-in for libdxcompiler. The "source" of a compile is the path of a file
// that DXC once wrote; a .pdb and a .refl beside it are its other outputs. The
// validator accepts a container unless the variable STAND_IN_REJECTS is set.
#include "Hosts/DxcPlugin/EditedResult.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/Process.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::com;
using plugin::EditedResult;

static Ref<EditedResult> serve(StringRef Stem) {
  Ref<EditedResult> Served(new EditedResult);
  Served->addMessage("warning", "from the stand-in");
  for (auto [Kind, Extension] : {std::pair(Output::Object, ""),
                                 {Output::Pdb, ".pdb"},
                                 {Output::Reflection, ".refl"}}) {
    std::string Path =
        (*Extension ? Stem.rsplit('.').first + Extension : Stem).str();
    if (auto File = expectedToOptional(readFile(Path)))
      Served->setOutput(Kind, (*File)->getBuffer(), "old name");
  }
  if (!Served->hasOutput(Output::Object))
    Served->fail(makeError("no such source"));
  return Served;
}

namespace {
struct StandIn final
    : Counted<StandIn, Compiler2, Compiler3, Validator, VersionInfo> {
  Status DXC_CALL queryInterface(const Guid &Wanted, void **Out) override {
    if (Wanted == Compiler3::Id)
      return answer(static_cast<Compiler3 *>(this), Out);
    if (Wanted == Validator::Id)
      return answer(static_cast<Validator *>(this), Out);
    if (Wanted == VersionInfo::Id)
      return answer(static_cast<VersionInfo *>(this), Out);
    bool Has = Wanted == Unknown::Id || Wanted == Compiler::Id ||
               Wanted == Compiler2::Id;
    return answer(Has ? static_cast<Compiler2 *>(this) : nullptr, Out);
  }
  Status DXC_CALL compile(Blob *Source, WideText, WideText, WideText,
                          WideText *, uint32_t, const void *, uint32_t,
                          Unknown *, OperationResult **Out) override {
    *Out = serve(Source->getBytes()).take();
    return Ok;
  }
  Status DXC_CALL compileWithDebug(Blob *Source, WideText, WideText, WideText,
                                   WideText *, uint32_t, const void *, uint32_t,
                                   Unknown *, OperationResult **Out, wchar_t **,
                                   Blob **Pdb) override {
    Ref<EditedResult> Served = serve(Source->getBytes());
    Served->getOutput(Output::Pdb, Blob::Id, reinterpret_cast<void **>(Pdb),
                      nullptr);
    *Out = Served.take();
    return Ok;
  }
  Status DXC_CALL compileBuffer(const Buffer *Source, WideText *, uint32_t,
                                Unknown *, const Guid &Wanted,
                                void **Out) override {
    return serve({static_cast<const char *>(Source->Pointer), Source->Size})
        ->queryInterface(Wanted, Out);
  }
  Status DXC_CALL preprocess(Blob *, WideText, WideText *, uint32_t,
                             const void *, uint32_t, Unknown *,
                             OperationResult **) override {
    return Failed;
  }
  Status DXC_CALL disassemble(Blob *, EncodedBlob **Out) override {
    *Out = makeText("the stand-in's listing").take();
    return Ok;
  }
  Status DXC_CALL disassembleBuffer(const Buffer *, const Guid &,
                                    void **) override {
    return Failed;
  }
  Status DXC_CALL getVersion(uint32_t *Major, uint32_t *Minor) override {
    *Major = 1;
    *Minor = 7;
    return Ok;
  }
  Status DXC_CALL getFlags(uint32_t *) override { return Failed; }
  Status DXC_CALL validate(Blob *, uint32_t, OperationResult **Out) override {
    Ref<EditedResult> Verdict(new EditedResult);
    if (sys::Process::GetEnv("STAND_IN_REJECTS"))
      Verdict->fail(makeError("the stand-in says no"));
    *Out = Verdict.take();
    return Ok;
  }
};
} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" LLVM_ALWAYS_EXPORT Status DXC_CALL
DxcCreateInstance(const Guid &Class, const Guid &Wanted, void **Out) {
  if (!(Class == CompilerClass || Class == ValidatorClass))
    return Failed;
  return Ref<Compiler3>(new StandIn)->queryInterface(Wanted, Out);
}
// NOLINTEND(readability-identifier-naming)
