#include "CommandLine.h"
#include "DxilPasses/Registry.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

const char *const dxc::Usage = R"(Runs passes on a DXIL shader.

usage: dxopt [IN] [-PASS[,ARGUMENT=VALUE]...] [-passes=PIPELINE] [-S] [-o=OUT]

IN is a container, bitcode or text. Without it, or as -, it is standard input.

Passes
  -passes                 List the passes
  -pass-details           List them with descriptions and arguments
  -passes=PIPELINE        Run passes, in LLVM's syntax
  -pf FILE                Run the passes in FILE, one a line
  -opt-fn-passes          Run the passes that follow before all others
  -opt-mod-passes         End that list
  --set NAME=VALUE        Fix a cbuffer member to a constant
  -load-pass-plugin FILE  Load passes built against LLVM 22
  --shader-model 6.N      The model, 6.6 to 6.9, that -dxil-emulate-linalg targets
  --strict                Make errors of the warnings of -dxil-verify and -dxil-late

Output
  -o=OUT, -o OUT          Write text to a .ll file, bitcode to a .bc file, and
                          otherwise the kind that was read; - is standard output
  -S                      Print the result as text
  --emit=KIND             Write a container, bitcode, text (DXC's) or llvm (22's)
  --reencode              Write the module even if no pass changed it
  --pdb IN -Fd OUT        Rewrite the shader's PDB too; OUT may be a folder/
  --info [--json]         Show parts, stage, resources, matrix types and ops

Watching passes
  -print-module[:BANNER]  Print the module at this point
  --print-changed         Print it after each pass that changed it
  --print-after-all       Print it after each pass
  --verify-each           Check the IR after each pass
  --time-passes           Show the time that each pass took
  --stats                 Show what each pass did to the size of the code

  -?, --help              Show this
  --version               Show the versions
)";

static bool *findFlag(CommandLine &Line, StringRef Name) {
  return StringSwitch<bool *>(Name)
      .Case("S", &Line.PrintText)
      .Case("reencode", &Line.Reencode)
      .Case("strict", &Line.Strict)
      .Case("info", &Line.Info)
      .Case("json", &Line.Json)
      .Case("print-changed", &Line.Passes.PrintChanged)
      .Case("print-after-all", &Line.Passes.PrintAfterAll)
      .Case("verify-each", &Line.Passes.VerifyEach)
      .Case("time-passes", &Line.Passes.TimePasses)
      .Case("stats", &Line.Passes.Statistics)
      .Default(nullptr);
}

static std::optional<decltype(CommandLine::Action)> findAction(StringRef Name) {
  return StringSwitch<std::optional<decltype(CommandLine::Action)>>(Name)
      .Cases({"?", "h", "help"}, CommandLine::Help)
      .Case("version", CommandLine::Version)
      .CaseLower("passes", CommandLine::ListPasses)
      .CaseLower("pass-details", CommandLine::DescribePasses)
      .Default(std::nullopt);
}

static bool takesValue(StringRef Name) {
  return is_contained({"o", "pdb", "Fd", "pf", "set", "emit", "shader-model",
                       "load-pass-plugin"},
                      Name);
}

/// The option in \p Argument; empty for a file. DXC's options may start with a
/// slash, and so may a path.
static StringRef getOption(CommandLine &Line, StringRef Argument) {
  if (Argument.consume_front("--") || Argument.consume_front("-"))
    return Argument;
  if (!Argument.consume_front("/"))
    return "";
  StringRef Name =
      Argument.take_until([](char C) { return C == ',' || C == '='; });
  bool IsKnown = findFlag(Line, Name) || findAction(Name) || takesValue(Name) ||
                 findPass(Name);
  return IsKnown ? Argument : "";
}

static Error setValue(CommandLine &Line, PassList &Passes, StringRef Name,
                      StringRef Value) {
  if (Value.empty())
    return makeError("-{0} needs a value", Name);
  if (Name == "o") {
    Line.Output = Value;
  } else if (Name == "load-pass-plugin") {
    Line.Plugins.push_back(Value.str());
  } else if (Name == "set") {
    return Passes.addAll({"--set", Value});
  } else if (Name == "pdb") {
    Line.InputPdb = Value;
  } else if (Name == "Fd") {
    Line.OutputPdb = Value;
  } else if (Name == "shader-model") {
    Line.Model = Value;
  } else if (Name == "emit") {
    if (!is_contained({"container", "bitcode", "text", "llvm"}, Value))
      return makeError("cannot emit '{0}'\nnote: the kinds are container, "
                       "bitcode, text and llvm",
                       Value);
    Line.Emit = Value;
  } else {
    Expected<std::unique_ptr<MemoryBuffer>> File = readFile(Value);
    if (!File)
      return File.takeError();
    return addContext(Value, Passes.addLines((*File)->getBuffer()));
  }
  return Error::success();
}

/// Hands \p Argument, which \p Flag stands for, to each of \p Takers.
static Error passOn(CommandLine &Line, StringRef Flag,
                    const std::string &Argument, ArrayRef<StringRef> Takers) {
  bool IsTaken = false;
  for (PassSpec &Pass : Line.Passes.Passes)
    if (is_contained(Takers, Pass.Name)) {
      Pass.Arguments.push_back(Argument);
      Pass.Text = Pass.Name + "<" + join(Pass.Arguments, ";") + ">";
      IsTaken = true;
    }
  if (!IsTaken)
    return makeError("{0} is only for -{1}", Flag, join(Takers, " and -"));
  return Error::success();
}

Expected<CommandLine> CommandLine::parse(ArrayRef<const char *> Arguments) {
  CommandLine Line;
  if (Arguments.empty())
    Line.Action = Help;
  PassList Passes;
  bool HasInput = false;
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    StringRef Option = getOption(Line, Argument);
    auto [Name, Value] = Option.split('=');
    if (Option.empty()) {
      if (std::exchange(HasInput, true))
        return makeError("there are two inputs, '{0}' and '{1}'\n"
                         "note: name the output with -o=",
                         Line.Input, Argument);
      Line.Input = Argument;
    } else if (bool *Flag = findFlag(Line, Option)) {
      *Flag = true;
    } else if (auto Action = findAction(Option)) {
      Line.Action = *Action;
    } else {
      if (takesValue(Option) && !Arguments.empty())
        Value = Arguments.consume_front();
      if (Error E = takesValue(Name) ? setValue(Line, Passes, Name, Value)
                                     : Passes.add(Argument))
        return std::move(E);
    }
  }
  if (Line.Json && !Line.Info)
    return makeError("--json is only for --info");
  if (Line.InputPdb.empty() != Line.OutputPdb.empty())
    return makeError("--pdb IN and -Fd OUT go together");
  if (!Line.InputPdb.empty() &&
      (Line.Output.empty() || Line.PrintText || Line.Info ||
       Line.getOutputKind(FileKind::Container) != FileKind::Container))
    return makeError("--pdb needs a container as the only other output\nnote: "
                     "give -o=OUT.dxil");
  Line.Passes.Passes = Passes.get();
  if (!Line.Model.empty())
    if (Error E = passOn(Line, "--shader-model", "shader-model=" + Line.Model,
                         {"dxil-emulate-linalg"}))
      return std::move(E);
  if (Line.Strict)
    if (Error E =
            passOn(Line, "--strict", "strict", {"dxil-verify", "dxil-late"}))
      return std::move(E);
  return Line;
}

FileKind CommandLine::getOutputKind(FileKind InputKind) const {
  std::string Extension = sys::path::extension(Output).lower();
  if (Emit == "llvm")
    return Extension == ".bc" ? FileKind::LLVMBitcode : FileKind::LLVMText;
  if (Emit == "container")
    return FileKind::Container;
  if (Emit == "bitcode" || (Emit.empty() && Extension == ".bc"))
    return FileKind::Bitcode;
  bool ToScreen = Output.empty() || Output == "-";
  if (Emit == "text" || Extension == ".ll" || (PrintText && ToScreen))
    return FileKind::Text;
  return InputKind;
}
