// Decides which matrix types become cooperative matrices, and in which tiles.
#ifndef DXC_LIB_SPIRV_FROMDXIL_MATRIXPLAN_H
#define DXC_LIB_SPIRV_FROMDXIL_MATRIXPLAN_H

#include "DXIL/LinAlg.h"
#include "DXIL/ShaderInfo.h"
#include "Spirv/FromDxil/Emitter.h"
#include "Spirv/FromDxil/FromDxil.h"

#include <map>

namespace dxc::vulkan {

struct Extent {
  uint32_t Rows = 0, Columns = 0;

  uint32_t size() const { return Rows * Columns; }
  Extent transposedIf(bool Transpose) const {
    return Transpose ? Extent{Columns, Rows} : *this;
  }
};

/// A matrix as a grid of cooperative matrices, row by row.
struct Tiling {
  MatrixType Whole;
  Extent Tile;

  Extent grid() const {
    return {Whole.Rows / Tile.Rows, Whole.Columns / Tile.Columns};
  }
  unsigned count() const { return grid().size(); }
  unsigned componentBytes() const {
    return getComponentInfo(Whole.Component).Bits / 8;
  }
  Id componentType(Emitter &E) const;
  Id tileType(Emitter &E) const;
};

/// Whether a conversion must go through Workgroup memory: SPIR-V's keep the use
/// and the shape, and neither round nor saturate as LinAlg does.
bool needsStaging(const MatrixType &From, const MatrixType &To, bool Transpose);

/// The smallest part of the result that is made of whole tiles of both.
Extent stagedBlock(const Tiling &From, const Tiling &To, bool Transpose);

struct MatrixPlan {
  llvm::MapVector<const llvm::Type *, Tiling> Native;
  /// By the size of a component, how many each wave may stage at once.
  std::map<unsigned, uint32_t> Staged;
  /// The most waves that a group may have.
  uint32_t Waves = 1;
  std::vector<std::string> Remarks;

  /// Null for a type that is not native.
  const Tiling *lookup(const llvm::Type *T) const {
    auto Found = Native.find(T);
    return Found == Native.end() ? nullptr : &Found->second;
  }
};

/// Types that share an op are native together or not at all. The entry point
/// must call no other function.
llvm::Expected<MatrixPlan> planMatrices(const ShaderInfo &Info,
                                        const TranslationOptions &Options);

} // namespace dxc::vulkan

#endif
