// Arithmetic on every LinAlg component type, with 32- and 64-bit scalars.
//
// A component is *held* as a float, a double, an i32 or an i64. One of fewer
// than 32 bits is held as its bits, in the low end of an otherwise zero i32, so
// moving it changes nothing.
#ifndef DXC_LIB_DXILLINALG_EMULATE_NUMBERS_H
#define DXC_LIB_DXILLINALG_EMULATE_NUMBERS_H

#include "DXIL/LinAlg.h"
#include "DxilLinAlg/Emulate/Code.h"

namespace dxc::emulate {

inline unsigned getBits(ComponentType T) { return getComponentInfo(T).Bits; }
inline unsigned getBytes(ComponentType T) { return getBits(T) / 8; }
llvm::Type *getHeldType(Code &C, ComponentType T);

/// By the proposal's rules: to nearest even, and saturating into integers.
Value *convert(Code &C, Value *Held, ComponentType From, ComponentType To);

/// DXIL's integers have no sign. This guesses it for a scalar of the type \p T
/// that goes into or comes out of a \p Partner.
ComponentType guessComponent(const llvm::Type *T, ComponentType Partner);

/// Between a scalar of DXIL's and the way that its own type is held.
Value *fromScalar(Code &C, Value *Scalar);
Value *toScalar(Code &C, Value *Held, llvm::Type *Scalar);

/// Between an i32 and the components that fill it, lowest first.
Value *pack(Code &C, ArrayRef<Value *> Components, unsigned Bits);
Value *unpack(Code &C, Value *Word, unsigned Position, unsigned Bits);

/// In \p T; integers wrap.
Value *sum(Code &C, Value *Left, Value *Right, ComponentType T);

/// How sums of products of a Left and a Right are computed. They work on
/// *units*: one component, or as many as a dot product op takes in a word.
struct Products {
  /// \p Others are the types that the sums start from and end in. Units are
  /// single components unless their number divides \p Packable.
  Products(Code &C, ComponentType Left, ComponentType Right,
           ArrayRef<ComponentType> Others, unsigned Packable);

  /// How many components of \p T a unit may have.
  static unsigned getPacking(ComponentType T);

  llvm::Type *getUnitType() const;
  Value *makeUnit(ArrayRef<Value *> Components, ComponentType T) const;
  /// \p Sum is held as Working.
  Value *addProduct(Value *Sum, Value *LeftUnit, Value *RightUnit) const;

  Code &C;
  ComponentType Left, Right, Working;
  unsigned PerUnit = 1;
};

} // namespace dxc::emulate

#endif
