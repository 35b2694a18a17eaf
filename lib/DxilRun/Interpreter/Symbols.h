// What the functions, variables and constants of several modules stand for.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_SYMBOLS_H
#define DXC_LIB_DXILRUN_INTERPRETER_SYMBOLS_H

#include "DxilRun/Interpreter/Code.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Operator.h"

namespace dxc::run {

/// A getelementptr as bytes.
struct AddressSum {
  int64_t Constant = 0;
  llvm::SmallVector<const llvm::Value *, 2> Indices;
  llvm::SmallVector<int64_t, 2> Strides;
};

class Symbols {
public:
  /// For each kind of memory.
  static constexpr uint64_t MaxBytes = 16 << 20;

  Symbols(Code &C, llvm::ArrayRef<const llvm::Module *> Libraries);

  /// Reads the metadata of a module when it is first reached.
  llvm::Expected<const Unit &> getUnit(const llvm::Module &M);
  /// Null if no module has a body for \p F.
  const llvm::Function *findDefinition(const llvm::Function &F) const;

  /// Of a global variable or an alloca, which gets its memory when first seen.
  std::optional<Pointer> getAddress(const llvm::Value &V);
  std::optional<AddressSum> decompose(const llvm::GEPOperator &Address);

  /// Appends a scalar for each leaf of \p Value. False if it cannot be told.
  bool flatten(const llvm::Constant &Value, llvm::SmallVectorImpl<Scalar> &Out);

private:
  std::optional<Pointer> allocate(Variable New, llvm::Type *T,
                                  const llvm::Constant *Initial);
  bool initialize(MarkedBytes &Memory, uint64_t Offset,
                  const llvm::Constant &Value);
  std::optional<Pointer> placeGlobal(const llvm::GlobalVariable &Global);
  bool countsOtherBytes(const llvm::GEPOperator &Address);
  std::optional<Pointer> evaluatePointer(const llvm::Constant &Value);

  Code &C;
  llvm::SetVector<const llvm::Module *> Modules;
  llvm::DenseMap<const llvm::Value *, std::optional<Pointer>> Addresses;
  /// The groupshared variables of all modules, by their names without the
  /// suffixes that say only how they are stored.
  llvm::StringMap<llvm::SmallVector<const llvm::GlobalVariable *, 1>> Shared;
};

} // namespace dxc::run

#endif
