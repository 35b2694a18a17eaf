// Typed views of LinAlg matrix types and ops, in the value form.
#ifndef DXC_LIB_DXIL_LINALG_H
#define DXC_LIB_DXIL_LINALG_H

#include "DXIL/ComponentType.h"
#include "DXIL/TargetTypes.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"

namespace dxc {

enum class MatrixUse : uint32_t { A, B, Accumulator };
enum class MatrixScope : uint32_t { Thread, Wave, ThreadGroup };
enum class MatrixLayout : uint32_t {
  RowMajor,
  ColumnMajor,
  MulOptimal,
  MulOptimalTranspose,
  OuterProductOptimal,
  OuterProductOptimalTranspose,
};

/// "invalid" for a number that the enum lacks.
llvm::StringRef getName(MatrixUse Use);
llvm::StringRef getName(MatrixScope Scope);
llvm::StringRef getName(MatrixLayout Layout);

/// Invalid for a number that the enum lacks.
ComponentType toComponentType(uint64_t Number);

/// True for the 14 types that a matrix or an interpreted vector may hold.
bool isLinAlgComponent(ComponentType Component);
bool isFloatComponent(ComponentType Component);
bool isSignedInteger(ComponentType Component);

/// The scalar that DXIL has for a LinAlg component type. Null for the 8-bit
/// types and BFloat16, which vectors hold packed in i32s.
llvm::Type *getNativeType(llvm::LLVMContext &Context, ComponentType Component);

/// The component type of the scalars of \p T, taking integers as \p Signed.
ComponentType getComponentType(const llvm::Type *T, bool Signed);

/// How many components one element of an interpreted vector holds.
unsigned getComponentsPerScalar(ComponentType Component);

inline unsigned getVectorLength(const llvm::Value *Vector) {
  return llvm::cast<llvm::FixedVectorType>(Vector->getType())->getNumElements();
}

/// What a record of !dx.targetTypes says. Only the verifier checks its ranges.
struct MatrixType {
  llvm::Type *IRType = nullptr;
  ComponentType Component = ComponentType::Invalid;
  uint32_t Rows = 0;
  uint32_t Columns = 0;
  MatrixUse Use = MatrixUse::A;
  MatrixScope Scope = MatrixScope::Thread;

  /// Names the type as DXC does.
  static MatrixType get(llvm::LLVMContext &Context, ComponentType Component,
                        uint32_t Rows, uint32_t Columns, MatrixUse Use,
                        MatrixScope Scope);

  uint64_t size() const { return uint64_t(Rows) * Columns; }
  TargetType getRecord() const;
  /// Such as "Matrix<F16, 16, 32, A, Wave>".
  std::string describe() const;
};

/// The matrix types of a module, in the order of their records.
class MatrixTypes {
public:
  static llvm::Expected<MatrixTypes> read(const llvm::Module &M);

  /// Null for a type without a record, or one that is no matrix.
  const MatrixType *lookup(const llvm::Type *T) const;
  const MatrixType *lookup(const llvm::Value *V) const {
    return lookup(V->getType());
  }
  auto all() const { return llvm::make_second_range(Types); }

private:
  llvm::MapVector<const llvm::Type *, MatrixType> Types;
};

/// A call of one of the LinAlg ops.
class LinAlgCall : public OpCall {
public:
  static std::optional<LinAlgCall> match(const llvm::Value *V);

  /// The type of the scalars or vectors that memory() points at.
  /// Null if there is none, or its pointee was not recorded.
  llvm::Type *getMemoryType() const;

private:
  explicit LinAlgCall(OpCall Call) : OpCall(Call) {}
};

} // namespace dxc

#endif
