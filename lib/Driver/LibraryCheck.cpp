#include "Driver/LibraryCheck.h"
#include "DxilContainer/Program.h"
#include "Support/Error.h"
#include "dxc/DXIL/ShaderModel.h"

using namespace llvm;
using namespace dxc;

static Error reportOther() {
  return makeError("this is not a compiled library\n"
                   "note: dxc -T lib_6_x -Fo makes one of HLSL");
}

Error dxc::checkIsLibrary(StringRef Bytes) {
  if (!Bytes.starts_with(ContainerMagic))
    return reportOther();
  Expected<Container> Parts = Container::parse(Bytes);
  if (!Parts)
    return Parts.takeError();
  Expected<Program> Header = getProgram(*Parts);
  if (!Header)
    return Header.takeError();
  return Header->Stage == unsigned(Stage::Library) ? Error::success()
                                                   : reportOther();
}
