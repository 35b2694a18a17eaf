#include "Hosts/CApi/Job.h"
#include "Driver/Tool.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/Files.h"
#include "Support/FloatEnvironment.h"
#include "Support/LLVMInput.h"

#include "llvm/Support/thread.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::capi;

/// On a thread of its own, as the caller's may have little stack.
static Error runProtected(function_ref<Error()> Job) {
  return catchFatalErrors([&] {
    std::optional<Error> Outcome;
    llvm::thread(std::optional(NeededStackBytes), [&] {
      DefaultFloatEnvironment Floats;
      Outcome.emplace(catchFatalErrors(Job));
    }).join();
    return std::move(*Outcome);
  });
}

void Call::require(const void *Pointer, const Twine &Name) {
  if (!Pointer)
    Result->addErrors(makeError("an argument is null: {0}", Name));
}

StringRef Call::getText(const char *Text, const Twine &Name) {
  require(Text, Name);
  return Text ? Text : "";
}

StringRef Call::getBytes(const void *Bytes, size_t Size, const Twine &Name) {
  require(Bytes, Name);
  if (Bytes && Size <= MaxInputBytes)
    return {static_cast<const char *>(Bytes), Size};
  if (Bytes)
    Result->addErrors(makeError("{0} has {1} bytes, and the limit is {2} MiB",
                                Name, Size, MaxInputBytes >> 20));
  return "";
}

WordList Call::getArguments(const char *const *Arguments, size_t Count) {
  if (Count)
    require(static_cast<const void *>(Arguments), "Arguments");
  WordList Words;
  size_t Bytes = 0;
  for (size_t I = 0; Result->Succeeded && I != Count; ++I) {
    StringRef Text = getText(Arguments[I], "Arguments[" + Twine(I) + "]");
    Words.push_back({Arguments[I]});
    Bytes += Text.size() + 1;
    if (Bytes > MaxCommandBytes)
      Result->addErrors(makeError("the arguments are longer than {0} MiB",
                                  MaxCommandBytes >> 20));
  }
  return Words;
}

std::vector<Call::Input> Call::getShaders(const DxilInput *Inputs, size_t Count,
                                          StringRef Name) {
  require(Inputs, Name);
  if (!Count)
    Result->addErrors(makeError("{0} has no shader", Name));
  std::vector<Input> All;
  for (size_t I = 0; Result->Succeeded && I != Count; ++I) {
    std::string Each = formatv("{0}[{1}]", Name, I);
    All.push_back({getText(Inputs[I].Name, Each + ".Name"),
                   getBytes(Inputs[I].Bytes, Inputs[I].Size, Each + ".Bytes")});
  }
  return All;
}

DxilResult *Call::run(function_ref<Error(DxilResult &)> Job) {
  if (Result->Succeeded)
    Result->addErrors(runProtected([&] { return Job(*Result); }));
  return Result.release();
}

const char *DXILPASSES_CALL dxilGetVersion() { return getVersion(); }
