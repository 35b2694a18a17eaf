#include "DxilLinker/Options.h"

#include "DxilContainer/ByteWriter.h"

using namespace llvm;
using namespace dxc;

std::string dxc::getKeyWithoutValues(const LinkOptions &Options) {
  // This fails to compile when an option is added and is not in the key.
  const auto &[Target, Entry, Exports, ExportShadersOnly, Constants,
               VariedConstants, KeepsUnusedResources, Optimize,
               ResourcesMayAlias, SameMatrixOrder, Validator] = Options;
  ByteWriter Key;
  Key.u8(Target.Kind, Target.Minor, ExportShadersOnly, Constants.empty(),
         KeepsUnusedResources, Optimize, ResourcesMayAlias, SameMatrixOrder)
      .cString(Entry)
      .cString(Validator ? Validator->getAsString() : "")
      .u32(VariedConstants, Exports.size());
  for (StringRef Export : Exports)
    Key.cString(Export);
  return Key.take();
}
