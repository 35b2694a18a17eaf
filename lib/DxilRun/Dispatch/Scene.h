// An acceleration structure, from the JSON that docs/running.md describes.
#ifndef DXC_LIB_DXILRUN_DISPATCH_SCENE_H
#define DXC_LIB_DXILRUN_DISPATCH_SCENE_H

#include "llvm/Support/Error.h"

#include <vector>

namespace dxc::run {

struct Scene {
  static constexpr unsigned TriangleNumbers = 9, BoxNumbers = 6;
  /// Three rows of four.
  using Transform = std::array<double, 12>;

  struct Geometry {
    /// The corners of each triangle, or the least and greatest of each box.
    std::vector<double> Numbers;
    bool HasBoxes = false;
    bool IsOpaque = true;

    unsigned getStride() const {
      return HasBoxes ? BoxNumbers : TriangleNumbers;
    }
  };

  struct Instance {
    /// As D3D12_RAYTRACING_INSTANCE_FLAGS.
    enum Flag : uint8_t {
      NoCulling = 1,
      FrontIsCounterclockwise = 2,
      ForceOpaque = 4,
      ForceNonOpaque = 8,
    };
    std::vector<Geometry> Geometries;
    Transform ToWorld = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, ToObject = {};
    uint64_t Id = 0, Mask = 0xFF, Contribution = 0, Flags = 0;
  };

  std::vector<Instance> Instances;

  static llvm::Expected<Scene> parse(llvm::StringRef Bytes);
};

} // namespace dxc::run

#endif
