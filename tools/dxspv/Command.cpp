#include "Command.h"
#include "Spirv/Binary.h"
#include "Spirv/Tools.h"
#include "Support/Error.h"
#include "Support/Files.h"

using namespace llvm;
using namespace dxc;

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
