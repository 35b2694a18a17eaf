// Fitting values into the rows of a signature.
#ifndef DXC_LIB_DXILSTAGES_PACKING_H
#define DXC_LIB_DXILSTAGES_PACKING_H

#include "DXIL/SystemValues.h"

namespace dxc::stages {

struct Register {
  unsigned Row, Column;

  bool operator!=(Register Other) const {
    return Row != Other.Row || Column != Other.Column;
  }
};

/// A rectangle of components. Those in a row share their mode and width.
struct Parcel {
  unsigned Rows, Columns;
  ElementUse Use;
  Interpolation Mode;
  unsigned Width;
  /// Only for one row of a user's value.
  bool MaySplit;
  /// Tessellation factors keep their column, and clip and cull distances their
  /// places among each other.
  Register Old;
};

/// Some adjacent columns of a parcel, in all its rows.
struct Piece {
  size_t Parcel;
  unsigned First, Columns;
  Register At;
};

/// The pieces, in the order of their parcels and columns. A parcel is split
/// only where that saves a row. There may be more rows than a signature has.
std::vector<Piece> pack(llvm::ArrayRef<Parcel> Parcels);

} // namespace dxc::stages

#endif
