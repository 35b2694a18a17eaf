// The typed type of each value.
#ifndef DXC_LIB_DXILIO_WRITE_POINTEEINFERENCE_H
#define DXC_LIB_DXILIO_WRITE_POINTEEINFERENCE_H

#include "DXIL/ImportedForm.h"

#include "llvm/IR/Operator.h"

namespace dxc::legacy {

/// A pointer's type comes from where it is made if that says, else from what
/// its users need. Every function returns null where neither does.
class PointeeInference {
public:
  explicit PointeeInference(const llvm::Module &M)
      : Fields(getTypedFields(M)) {}

  llvm::Type *getType(const llvm::Value *V);
  /// The signature of a function, or what a variable holds.
  llvm::Type *getValueType(const llvm::GlobalObject &Global);
  /// Field or element \p Index of a typed type.
  llvm::Type *getElement(llvm::Type *Aggregate, uint64_t Index);
  /// The type that the user of \p Operand needs it to have, if it has a need.
  llvm::Type *getNeededType(const llvm::Use &Operand);

private:
  llvm::Type *infer(const llvm::Value *V);
  llvm::Type *inferFromUsers(const llvm::Value *V);
  llvm::Type *inferSignature(const llvm::Function &F);
  llvm::Type *inferAddress(const llvm::GEPOperator &Address);
  llvm::Type *findCastSource(const llvm::Instruction &Cast);
  llvm::Type *inferContents(const llvm::Value &Slot);
  llvm::Type *getAccessedType(const llvm::Value *Pointer, llvm::Type *Opaque);

  TypedFields Fields;
  llvm::DenseMap<const llvm::Value *, llvm::Type *> Known;
  llvm::DenseMap<const llvm::GlobalObject *, llvm::Type *> ValueTypes;
  llvm::SmallPtrSet<const llvm::Value *, 8> InProgress;
};

} // namespace dxc::legacy

#endif
