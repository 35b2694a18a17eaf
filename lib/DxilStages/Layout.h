// Where the live varyings of an interface go.
#ifndef DXC_LIB_DXILSTAGES_LAYOUT_H
#define DXC_LIB_DXILSTAGES_LAYOUT_H

#include "DxilStages/Interface.h"
#include "DxilStages/Packing.h"

namespace dxc::stages {

/// Varyings that must be in adjacent rows and the same columns, as they are an
/// array that a side indexes or one system value. Most have a single row.
struct Block {
  llvm::SmallVector<const Varying *, 1> Rows;
  /// The old columns that are live in any row.
  llvm::SmallVector<uint32_t, 4> Columns;
  /// The consumer's, for both sides. Not set if each keeps its own.
  std::optional<Interpolation> Mode;
};

struct Layout {
  std::vector<Block> Blocks;
  /// For each side. A piece's parcel is its block.
  std::array<std::vector<Piece>, 2> Pieces;
};

/// Packs again if that saves a row or the sides did not fit together, and else
/// leaves each varying where it was.
llvm::Expected<Layout> layOut(const Interface &Between);

} // namespace dxc::stages

#endif
