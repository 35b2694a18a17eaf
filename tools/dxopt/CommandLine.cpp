#include "CommandLine.h"
#include "Driver/Options/Tables.h"
#include "DxilPasses/Pipeline/Registry.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::optimize_options;

void dxc::printUsage(raw_ostream &OS) {
  OS << R"(Runs passes on a DXIL shader.

usage: dxopt [IN] [-PASS[,ARGUMENT=VALUE]...] [-passes=PIPELINE] [-S] [-o=OUT]

example: dxopt gemm.dxil -dxil-emulate-linalg -dxil-optimize -o=emulated.dxil

IN is a container, bitcode or text. Without it, or as -, it is standard input.
)";
  printOptions(getTable(), OS);
}

namespace {
struct Parser {
  Error apply(const opt::Arg &A, const Word &Typed);
  Error addInput(const opt::Arg &A, const Word &Typed);
  Expected<std::string> readPassFile(StringRef Path);

  CommandLine Line;
  PassList Passes;
  bool HasInput = false;
  /// How many of the piped pass files have been used.
  size_t NumPiped = 0;
};
} // namespace

Error Parser::addInput(const opt::Arg &A, const Word &Typed) {
  // In DXC a pass may start with a slash, as a path does.
  if (StringRef Text = Typed.Text;
      Text.consume_front("/") && findPass(Text.split(',').first))
    return Passes.add(A, Typed);
  if (std::exchange(HasInput, true))
    return makeError("there are two inputs, '{0}' and '{1}'\n"
                     "note: name the output with -o=",
                     Line.Input, Typed.Text);
  Line.Input = Typed.Text;
  return Error::success();
}

Expected<std::string> Parser::readPassFile(StringRef Path) {
  Line.PassFiles.push_back(Path.str());
  bool IsPiped = getPlace(Path).empty();
  if (IsPiped && NumPiped++ < Line.PipedPasses.size())
    return Line.PipedPasses[NumPiped - 1];
  Expected<std::unique_ptr<MemoryBuffer>> File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<std::string> Text = decodeText((*File)->getBuffer());
  if (!Text)
    return addContext(Path, Text.takeError());
  if (IsPiped)
    Line.PipedPasses.push_back(*Text);
  return Text;
}

Error Parser::apply(const opt::Arg &A, const Word &Typed) {
  StringRef Value = A.getNumValues() ? A.getValue() : "";
  switch (A.getOption().getID()) {
  case OPT_INPUT:
    return addInput(A, Typed);
  case OPT_help:
    Line.Action = CommandLine::Help;
    break;
  case OPT_version:
    Line.Action = CommandLine::Version;
    break;
  case OPT_passes:
    Line.Action = CommandLine::ListPasses;
    break;
  case OPT_pass_details:
    Line.Action = CommandLine::DescribePasses;
    break;
  case OPT_o:
    Line.Output = Value;
    break;
  case OPT_pdb:
    Line.InputPdb = Value;
    break;
  case OPT_Fd:
    Line.OutputPdb = Value;
    break;
  case OPT_S:
    Line.PrintText = true;
    break;
  case OPT_info:
    Line.Info = true;
    break;
  case OPT_json:
    Line.Json = true;
    break;
  case OPT_load_pass_plugin:
    Line.Plugins.push_back(Value.str());
    break;
  case OPT_pf: {
    Expected<std::string> Text = readPassFile(Value);
    return Text ? Passes.addLines(*Text, Value) : Text.takeError();
  }
  case OPT_piped_passes:
    Line.PipedPasses.push_back(Value.str());
    break;
  default:
    return Line.apply(A, Typed, Passes);
  }
  return Error::success();
}

Expected<CommandLine> CommandLine::parse(ArrayRef<const char *> Arguments) {
  Parser Words;
  CommandLine &Line = Words.Line;
  if (Arguments.empty())
    Line.Action = Help;
  if (Error E = forEachOption(getTable(), toWords(Arguments),
                              [&](const opt::Arg &A, const Word &Typed) {
                                return Words.apply(A, Typed);
                              }))
    return std::move(E);
  if (Line.Json && !Line.Info)
    return makeError("--json is only for --info");
  if (Line.InputPdb.empty() != Line.OutputPdb.empty())
    return makeError("--pdb IN and -Fd OUT go together");
  if (!Line.InputPdb.empty() &&
      (Line.Output.empty() || Line.PrintText || Line.Info ||
       Line.getOutputKind(FileKind::Container) != FileKind::Container))
    return makeError("--pdb needs a container as the only other output\nnote: "
                     "give -o=OUT.dxil");
  if (Error E = Line.finish(Words.Passes))
    return std::move(E);
  return std::move(Line);
}

FileKind CommandLine::getOutputKind(FileKind InputKind) const {
  std::string Extension = sys::path::extension(Output).lower();
  if (Emit == FileKind::LLVMText && Extension == ".bc")
    return FileKind::LLVMBitcode;
  if (Emit)
    return *Emit;
  if (Extension == ".bc")
    return FileKind::Bitcode;
  bool ToScreen = Output.empty() || Output == "-";
  if (Extension == ".ll" || (PrintText && ToScreen))
    return FileKind::Text;
  return InputKind;
}
