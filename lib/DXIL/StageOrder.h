// Which stages make a graphics pipeline.
#ifndef DXC_LIB_DXIL_STAGEORDER_H
#define DXC_LIB_DXIL_STAGEORDER_H

#include "dxc/DXIL/ShaderModel.h"

#include "llvm/ADT/STLExtras.h"

namespace dxc {

inline bool mayFollow(Stage Earlier, Stage Later) {
  switch (Earlier) {
  case Stage::Vertex:
    return llvm::is_contained({Stage::Hull, Stage::Geometry, Stage::Pixel},
                              Later);
  case Stage::Hull:
    return Later == Stage::Domain;
  case Stage::Domain:
    return Later == Stage::Geometry || Later == Stage::Pixel;
  case Stage::Amplification:
    return Later == Stage::Mesh;
  case Stage::Geometry:
  case Stage::Mesh:
    return Later == Stage::Pixel;
  default:
    return false;
  }
}

} // namespace dxc

#endif
