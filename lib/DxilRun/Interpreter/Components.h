// Arithmetic on the component types of LinAlg, whose values are given as bits.
// Where the proposal leaves a choice, it is the one in docs/emulation.md.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_COMPONENTS_H
#define DXC_LIB_DXILRUN_INTERPRETER_COMPONENTS_H

#include "DXIL/Arithmetic.h"
#include "DXIL/LinAlg.h"
#include "DxilRun/Call.h"

namespace dxc::run {

using Components = std::vector<Scalar>;

inline unsigned getBits(ComponentType T) { return getComponentInfo(T).Bits; }

/// To nearest even, and saturating into integers.
Scalar convert(Scalar Value, ComponentType From, ComponentType To);
Components convert(Components List, ComponentType From, ComponentType To);

/// Integers wrap.
Scalar add(Scalar Left, Scalar Right, ComponentType T);

/// DXIL's integers have no sign. The type of a scalar of \p T that goes into or
/// comes out of a \p Partner.
ComponentType guessType(const llvm::Type *T, ComponentType Partner);

/// The first \p Count components of a lane's vector, interpreted as \p T.
Components readVector(Values Vector, unsigned Lane, ComponentType T,
                      size_t Count);
void writeVector(Values Vector, unsigned Lane, ComponentType T,
                 const Components &List);

/// Sums of products, in a type that is wide enough for all that take part.
class ProductSums {
public:
  ProductSums(ComponentType Left, ComponentType Right, ComponentType Result);

  /// Operands are widened once, and then serve many sums.
  Components widen(Components List, ComponentType From) const;
  /// \p Start plus the products of \p Count pairs, all of them widened. The
  /// right factors are \p RightStride apart. The sum has the result's type.
  Scalar sum(Scalar Start, const Scalar *Left, const Scalar *Right,
             size_t Count, size_t RightStride = 1) const;
  Scalar product(Scalar Left, Scalar Right) const;

private:
  ComponentType Result, Working;
};

} // namespace dxc::run

#endif
