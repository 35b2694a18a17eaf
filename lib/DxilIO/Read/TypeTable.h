// The types of a bitcode file, each both typed and opaque.
#ifndef DXC_LIB_DXILIO_READ_TYPETABLE_H
#define DXC_LIB_DXILIO_READ_TYPETABLE_H

#include "DxilIO/Read/RecordStream.h"

#include "llvm/IR/Module.h"

namespace dxc::legacy {

class TypeTable {
public:
  TypeTable(RecordStream &Stream, llvm::Module &M) : Stream(Stream), M(M) {}

  bool readBlock();

  llvm::Type *getTyped(uint64_t Id);
  llvm::Type *getOpaque(uint64_t Id);
  /// An opaque type that a value in memory can have.
  llvm::Type *getSized(uint64_t Id);
  llvm::Type *getInt32() { return llvm::Type::getInt32Ty(M.getContext()); }

private:
  struct Entry {
    llvm::Type *Typed = nullptr;
    llvm::Type *Opaque = nullptr;
    unsigned Depth = 1;
    /// The size of the type's tree, counting a named struct as one.
    uint64_t Nodes = 1;
  };

  bool readRecord(Record &R);
  llvm::Type *readType(Record &R);
  llvm::Type *readPart(Record &R, bool AllowVoid = false);
  llvm::Type *readPointer(Record &R);
  llvm::Type *readStruct(Record &R);
  llvm::Type *defineStruct(llvm::ArrayRef<llvm::Type *> Fields, bool Packed);

  RecordStream &Stream;
  llvm::Module &M;
  std::vector<Entry> Entries;
  /// Named structs that a pointer mentioned before their definition.
  llvm::DenseMap<uint64_t, llvm::StructType *> Announced;
  Entry Current;
  std::string StructName;
};

} // namespace dxc::legacy

#endif
