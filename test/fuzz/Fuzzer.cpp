// dxfuzz --target=NAME FOLDER [libFuzzer's flags]; an empty FOLDER gets seeds.
#include "Support/Files.h"
#include "Targets.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::fuzz;

static const Target *Chosen;

static void addSeeds(StringRef Folder) {
  std::error_code Failure;
  if (sys::fs::directory_iterator(Folder, Failure) !=
          sys::fs::directory_iterator() ||
      Failure)
    return;
  for (auto [Index, Seed] : enumerate(Chosen->MakeSeeds()))
    cantFail(writeFile((Folder + "/seed" + Twine(Index)).str(), Seed));
}

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {

/// LLVM's libraries are not instrumented, and do not undo what its headers
/// poison.
const char *__asan_default_options() {
  return "allow_user_poisoning=0:malloc_context_size=4:quarantine_size_mb=32";
}

size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t MaxSize);

int LLVMFuzzerInitialize(int *Argc, char ***Argv) {
  StringRef Name = *Argc > 2 ? (*Argv)[1] : "";
  Name.consume_front("--target=");
  Chosen = find_if(getTargets(), [&](auto &T) { return T.Name == Name; });
  if (Chosen == getTargets().end()) {
    errs() << "usage: dxfuzz --target=NAME FOLDER|FILE [-FLAG]...\ntargets:";
    for (const Target &T : getTargets())
      errs() << ' ' << T.Name;
    errs() << '\n';
    exit(1);
  }
  addSeeds((*Argv)[2]);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size, size_t MaxSize,
                               unsigned Seed) {
  Chance Random(Seed);
  if (!Random.below(6))
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  std::string Changed =
      Chosen->Mutate({reinterpret_cast<char *>(Data), Size}, Random);
  return Changed.copy(reinterpret_cast<char *>(Data), MaxSize);
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  Chosen->Run({reinterpret_cast<const char *>(Data), Size});
  return 0;
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
