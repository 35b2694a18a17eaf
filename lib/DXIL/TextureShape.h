// How many operands of each kind an access to a texture has.
#ifndef DXC_LIB_DXIL_TEXTURESHAPE_H
#define DXC_LIB_DXIL_TEXTURESHAPE_H

#include "DXIL/Resources.h"

namespace dxc {

struct TextureShape {
  /// Zero for what is no texture. A cube has three.
  unsigned Dimensions = 0;
  bool IsArray = false;
  bool IsCube = false;

  unsigned countCoordinates() const { return Dimensions + IsArray; }
  unsigned countOffsets() const { return IsCube ? 0 : Dimensions; }
};

inline TextureShape getTextureShape(ResourceKind Kind) {
  switch (Kind) {
  case ResourceKind::Texture1D:
  case ResourceKind::Texture1DArray:
    return {1, Kind == ResourceKind::Texture1DArray};
  case ResourceKind::Texture2D:
  case ResourceKind::Texture2DMS:
    return {2};
  case ResourceKind::Texture2DArray:
  case ResourceKind::Texture2DMSArray:
    return {2, true};
  case ResourceKind::Texture3D:
    return {3};
  case ResourceKind::TextureCube:
  case ResourceKind::TextureCubeArray:
    return {3, Kind == ResourceKind::TextureCubeArray, true};
  default:
    return {};
  }
}

} // namespace dxc

#endif
