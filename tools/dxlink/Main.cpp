#include "Batch.h"
#include "Driver/Arguments.h"
#include "Driver/Tool.h"
#include "Host.h"
#include "Job.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace dxc;

constexpr StringLiteral Usage =
    R"(Links DXIL libraries into a shader or a library.

usage: dxlink -T PROFILE [-E ENTRY] "A;B"... [-Fo OUT] [OPTION]...
       dxlink --batch FILE [-j N] [OPTION]...

Options may start with / too, and @FILE stands for the arguments in FILE.

What to make
  -T PROFILE              The target, such as ps_6_6, lib_6_8 or lib_6_x
  -E ENTRY                The shader (default: main)
  -exports "a,b=f;g"      For a library: export f as a and b, and g
  -export-shaders-only    For a library: export only the shaders
  --set NAME=VALUE        Fix a cbuffer member or a uniform to a constant
  --emulate-linalg        Rewrite LinAlg as plain DXIL, for shader model 6.9 at most
  --shader-model 6.N      With that: for this model, from 6.6
  -Od                     Do not optimise

Output (without any, the listing is printed)
  -Fo FILE                The container
  -Fc FILE                The listing
  -Fh FILE [-Vn NAME]     A C header
  -Fre, -Frs, -Fsh FILE   Reflection, the root signature, the hash
  -Fd FILE                A PDB; FOLDER/ names it after the hash
  -Fe FILE                A copy of the warnings and errors
  -MF FILE                A rule for make or ninja
  -Qembed_debug           Keep debug info in the container beside a PDB
  -Qstrip_debug, -Qstrip_reflect, -Qstrip_rootsignature
                          Leave that out of the container
  -Qkeep_reflect_in_dxil  Keep reflection in the program too

Validation
  --validator LIBRARY     Also run DXC's validator (default: $DXC_LIBRARY)
  -validator-version M.N  Write for an older validator
  -Vd                     Neither verify nor sign

Batches
  --batch FILE            Run a link for each line; other options apply to all
  -j N                    Use up to N threads (default: one for each core)

  -?, --help              Show this
  --version               Show the versions
)";

namespace {
/// The options that are for the whole run.
struct Invocation {
  bool ShowsHelp = false, ShowsVersion = false;
  std::string Batch;
  std::string Validator = sys::Process::GetEnv("DXC_LIBRARY").value_or("");
  unsigned Threads = 0;
  SmallVector<StringRef, 16> LinkArguments;

  Error parse(ArrayRef<StringRef> Arguments);
};
} // namespace

Error Invocation::parse(ArrayRef<StringRef> Arguments) {
  ShowsHelp = Arguments.empty();
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    auto [Name, Value] = Argument.split('=');
    if (Name.starts_with("--"))
      Name = Name.drop_front();
    if (Name.starts_with("-j") && Name.size() > 2 && isDigit(Name[2]))
      std::tie(Name, Value) = std::pair(Name.take_front(2), Name.drop_front(2));

    if (is_contained({"-?", "/?", "-h", "-help"}, Name)) {
      ShowsHelp = true;
    } else if (Name == "-version") {
      ShowsVersion = true;
    } else if (!is_contained({"-batch", "-validator", "-j"}, Name)) {
      LinkArguments.push_back(Argument);
    } else {
      if (Value.empty() && !Argument.contains('=') && !Arguments.empty())
        Value = Arguments.consume_front();
      if (Value.empty())
        return makeError("{0} needs a value", Argument);
      if (Name != "-j")
        (Name == "-batch" ? Batch : Validator) = Value;
      else if (Value.getAsInteger(10, Threads) || !Threads)
        return makeError("-j takes a number of threads, not '{0}'", Value);
    }
  }
  return Error::success();
}

/// The exit status.
static Expected<int> run(ArrayRef<const char *> Argv) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  auto Arguments = expandResponseFiles(WordList(Argv.drop_front()), Saver);
  if (!Arguments)
    return Arguments.takeError();
  Invocation Run;
  if (Error E = Run.parse(*Arguments))
    return E;
  if (Run.ShowsHelp)
    outs() << Usage;
  else if (Run.ShowsVersion)
    printVersion(outs(), ProgramName);
  if (Run.ShowsHelp || Run.ShowsVersion)
    return 0;

  Expected<LinkCommand> Command = LinkCommand::parse(Run.LinkArguments, {});
  if (!Command)
    return Command.takeError();
  std::optional<DxcValidator> Validator;
  if (!Run.Validator.empty() &&
      Command->Request.Container.Sign.value_or(true)) {
    if (!canLoadLibraries())
      return runSibling(Argv[0], "dxlink-dynamic", *Arguments, "the validator");
    if (Error E = DxcValidator::load(Run.Validator).moveInto(Validator))
      return E;
    Command->Request.Validator = &*Validator;
  }

  // Freeing the libraries would be a good part of a small link's time.
  auto *Libraries = new LibrarySet(readFile);
  BuryPointer(Libraries);
  if (!Run.Batch.empty()) {
    if (Error E = runBatch(*Libraries, Run.Batch, *Command, Run.Threads))
      return E;
    return 0;
  }
  if (!is_contained(Command->Request.Wanted, true)) {
    Command->Request.Wanted[ListingOutput] = true;
    Command->Paths[ListingOutput] = "-";
  }
  std::string Messages;
  bool Succeeded = runJob(*Libraries, *Command, "", Messages);
  errs() << Messages;
  return !Succeeded;
}

int main(int Argc, const char **Argv) {
  ToolScope Scope(Argc, Argv);
  Expected<int> Status = run(ArrayRef(Argv, Argc));
  return Status ? *Status : reportErrors(ProgramName, Status.takeError());
}
