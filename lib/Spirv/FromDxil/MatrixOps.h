// LinAlg ops on the matrix types that the plan made native.
#ifndef DXC_LIB_SPIRV_FROMDXIL_MATRIXOPS_H
#define DXC_LIB_SPIRV_FROMDXIL_MATRIXOPS_H

#include "Spirv/FromDxil/Translation.h"

namespace dxc::vulkan {

class MatrixOps {
public:
  explicit MatrixOps(Translation &T) : T(T), E(T.E) {}

  Ids translate(const OpCall &C);

  /// Whether the ops so far need emitPrologue to run before them, in all
  /// invocations.
  bool needsPrologue() const { return !Coordinates.empty(); }
  void emitPrologue();

private:
  struct Position {
    Id Row, Column;
  };

  /// Where a matrix lies in memory; offsets and strides are bytes.
  struct Placement {
    Storage Memory;
    Id Offset, Stride;
    bool IsColumnMajor = false;
    /// The same buffer as words, if elements may not be aligned to their size.
    std::optional<Storage> AsWords = std::nullopt;

    Id addressOf(Emitter &E, Position At, unsigned ComponentBytes) const;
    /// The same, but past the end of a buffer where that would wrap.
    Id elementAddress(Emitter &E, Position At, unsigned ComponentBytes) const;
  };

  // MatrixOps.cpp
  const Tiling &tilingOf(const llvm::Value *V) const {
    return *T.Matrices.lookup(V->getType());
  }
  Position originOf(const Tiling &Tiles, unsigned Tile);
  Position sum(Position A, Position B);
  Id tileLength(const Tiling &Tiles);
  Id elementPointer(Id Variable, Id Index);
  Position coordinateOf(const Tiling &Tiles, Id Index);
  /// A tile whose elements \p Compute gives.
  Id buildTile(const Tiling &Tiles, llvm::function_ref<Id(Position)> Compute);
  Ids multiply(const OpCall &C);
  Ids convert(const llvm::Value *Matrix, const Tiling &To, bool Transpose);
  Ids accessElement(const OpCall &C);

  // MatrixMemory.cpp
  std::optional<Placement> placementOf(const OpCall &C, const Tiling &Tiles);
  /// This wave's room for a row-major block.
  Placement stagingArea(const Tiling &Tiles, Extent Block);
  void waitForWave();
  /// Whether cooperative loads and stores may be used.
  Id isPlain(const Placement &Place, const Tiling &Tiles, bool Writes);
  Words tileOperands(const Placement &Place, const Tiling &Tiles, Position At,
                     bool Writes);
  Id loadTile(const Placement &Place, const Tiling &Tiles, Position At);
  void storeTile(const Placement &Place, const Tiling &Tiles, Position At,
                 Id Tile);
  Id loadElement(const Placement &Place, const Tiling &Tiles, Position At);
  void storeElement(const Placement &Place, const Tiling &Tiles, Position At,
                    Id Value);
  /// Replaces an element by what \p Change makes of it; atomically, if it is
  /// aligned to its size.
  void updateElement(const Placement &Place, const Tiling &Tiles, Position At,
                     llvm::function_ref<Id(Id)> Change);
  Ids load(const OpCall &C);
  Ids store(const OpCall &C);
  Ids accumulate(const OpCall &C);

  struct CoordinateTiles {
    const Tiling *Tiles;
    /// Private variables of the tile's type.
    Position Variables;
  };

  Translation &T;
  Emitter &E;
  llvm::MapVector<Id, CoordinateTiles> Coordinates;
  std::map<unsigned, Storage> StagingAreas;
};

} // namespace dxc::vulkan

#endif
