#include "Commands.h"
#include "Spirv/Core/Binary.h"
#include "Spirv/Core/Tools.h"
#include "Support/Error.h"
#include "Support/Files.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::spirv_options;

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

Error dxc::writeSpirvFile(const spirv::Module &M, const CommandLine &Line) {
  if (!Line.has(OPT_o) && !Line.has(OPT_S))
    return makeError("no output file\nnote: name one with -o, or print "
                     "assembly with -S");
  StringRef Path = Line.getLastValue(OPT_o, "-");
  Expected<std::string> Bytes =
      Line.has(OPT_S) ? spirv::disassemble(M, Line.has(OPT_raw_id))
                      : spirv::writeBinary(M);
  if (!Bytes)
    return addContext(Path, Bytes.takeError());
  return writeFile(Path, *Bytes);
}
