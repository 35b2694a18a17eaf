// The numbered values of a bitcode file, and the blocks that define constants.
#ifndef DXC_LIB_DXILIO_READ_VALUETABLE_H
#define DXC_LIB_DXILIO_READ_VALUETABLE_H

#include "DxilIO/Read/TypeTable.h"

namespace dxc::legacy {

/// The type that \p Indices reach from \p Source, or null if they are invalid.
llvm::Type *getIndexedType(llvm::Type *Source,
                           llvm::ArrayRef<llvm::Value *> Indices);

class ValueTable {
public:
  ValueTable(RecordStream &Stream, TypeTable &Types)
      : Stream(Stream), Types(Types) {}
  ValueTable(const ValueTable &) = delete;
  ValueTable &operator=(const ValueTable &) = delete;
  ~ValueTable() { dropPlaceholders(); }

  size_t size() const { return Values.size(); }
  llvm::Value *lookup(uint64_t Id) const {
    return Id < size() ? Values[Id] : nullptr;
  }

  /// Gives \p V the next number.
  bool add(llvm::Value *V);

  /// A value of type \p Expected, or a placeholder if it is yet to come.
  llvm::Value *get(uint64_t Id, llvm::Type *Expected);

  bool readConstants();

  /// Forgets the values of a function, which began at \p First. False if one
  /// was used and never defined.
  bool endFunction(size_t First);

private:
  struct PendingConstant {
    llvm::Type *Typed;
    unsigned Code;
    /// Its place in PendingFields.
    size_t Begin, Size;
    unsigned Depth = 0;
  };

  llvm::Constant *getConstant(uint64_t Id, llvm::Type *Expected,
                              unsigned Depth);
  llvm::Constant *build(const PendingConstant &C, unsigned Depth);
  llvm::Constant *buildAggregate(llvm::Type *T, llvm::ArrayRef<uint64_t> Ids,
                                 unsigned Depth);
  llvm::Constant *buildAddress(llvm::ArrayRef<uint64_t> Fields, bool InBounds,
                               unsigned Depth);
  void dropPlaceholders();

  RecordStream &Stream;
  TypeTable &Types;
  std::vector<llvm::Value *> Values;
  llvm::DenseMap<uint64_t, llvm::Value *> Placeholders;
  /// The block being read; its constants may refer forward.
  std::vector<PendingConstant> Pending;
  std::vector<uint64_t> PendingFields;
  /// The deepest nesting below the constant being built.
  unsigned Deepest = 0;
};

} // namespace dxc::legacy

#endif
