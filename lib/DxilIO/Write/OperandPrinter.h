// Types, values and metadata in LLVM 3.7's syntax.
#ifndef DXC_LIB_DXILIO_WRITE_OPERANDPRINTER_H
#define DXC_LIB_DXILIO_WRITE_OPERANDPRINTER_H

#include "DxilIO/Write/LegacyModule.h"

namespace dxc::legacy {

/// A value without a name, and a node, are printed by their Id.
class OperandPrinter {
public:
  OperandPrinter(const Module &M, llvm::raw_ostream &OS);

  void printName(char Sigil, llvm::StringRef Name);
  void printQuoted(llvm::StringRef Text);
  void printType(llvm::Type *T);
  void printStructBody(llvm::Type *T);
  void printValue(const Value &V);
  void printTypedValue(const Value &V);
  void printTypedValues(llvm::ArrayRef<Value *> Values);
  /// The operands of a cast or a getelementptr.
  void printCastOrAddress(const Value &V);
  void printReference(const Node *N);
  /// What follows "!N = ".
  void printNode(const Node &N);

protected:
  const Module &M;
  llvm::raw_ostream &OS;

private:
  void printPlainConstant(const Value &C);
  void printAggregate(llvm::Type *T, llvm::function_ref<void()> PrintElements);
  void printDebugField(const Node &N, const FieldSchema &Layout);

  llvm::DenseMap<llvm::Type *, unsigned> UnnamedStructIds;
};

} // namespace dxc::legacy

#endif
