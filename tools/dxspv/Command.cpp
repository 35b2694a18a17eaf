#include "Command.h"
#include "Spirv/Core/Binary.h"
#include "Spirv/Core/Tools.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace dxc;

static SmallVector<std::string, 0> ResponseFiles;

void dxc::noteResponseFiles(ArrayRef<const char *> Arguments) {
  for (StringRef Path : Arguments) {
    if (!Path.consume_front("@") || !sys::fs::is_regular_file(Path) ||
        is_contained(ResponseFiles, Path))
      continue;
    ResponseFiles.emplace_back(Path);
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Nested;
    if (auto File = expectedToOptional(readFile(Path)))
      cl::TokenizeGNUCommandLine((*File)->getBuffer(), Saver, Nested);
    noteResponseFiles(Nested);
  }
}

Error dxc::checkOutput(StringRef Output, ArrayRef<StringRef> Inputs) {
  SmallVector<StringRef> All(Inputs);
  append_range(All, ResponseFiles);
  for (StringRef Input : All)
    if (isSameFile(Output, Input))
      return makeError("{0} is both an input and an output\nnote: give the "
                       "output another name",
                       Input);
  return Error::success();
}

Error SpirvOutput::check(StringRef Input) const {
  return checkOutput(Path, Input);
}

SpirvOutput::SpirvOutput(Command &Owner)
    : Path("o", cl::sub(Owner), cl::value_desc("file"),
           cl::desc(
               "Where to write; - is standard output, the default with -S")),
      Assembly("S", cl::sub(Owner), cl::desc("Write assembly")),
      RawIds("raw-id", cl::sub(Owner),
             cl::desc("With -S, write every id as its number")) {}

Error SpirvOutput::write(const spirv::Module &M) const {
  if (Path.empty() && !Assembly)
    return makeError("no output file\nnote: name one with -o, or print "
                     "assembly with -S");
  StringRef Target = Path.empty() ? StringRef("-") : StringRef(Path);
  Expected<std::string> Bytes =
      Assembly ? spirv::disassemble(M, RawIds) : spirv::writeBinary(M);
  if (!Bytes)
    return addContext(Target, Bytes.takeError());
  return writeFile(Target, *Bytes);
}

Expected<spirv::Module> dxc::readSpirvFile(StringRef Path,
                                           StringRef TargetEnv) {
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  Expected<spirv::Module> M =
      spirv::readModule((*Buffer)->getBuffer(), TargetEnv);
  if (!M)
    return addContext(Path, M.takeError());
  return M;
}
