// Records of LLVM 3.7's bitcode, as the parts of the writer share them.
#ifndef DXC_LIB_DXILIO_WRITE_RECORDWRITER_H
#define DXC_LIB_DXILIO_WRITE_RECORDWRITER_H

#include "DxilIO/Write/BitWriter.h"
#include "DxilIO/Write/LegacyModule.h"

namespace dxc::legacy {

/// Collects the fields of one record at a time, and numbers what they name.
class RecordWriter {
public:
  explicit RecordWriter(const Module &M);

  template <typename... Ts> RecordWriter &add(Ts... Numbers) {
    (Fields.push_back(uint64_t(Numbers)), ...);
    return *this;
  }
  RecordWriter &addText(llvm::StringRef Text) {
    Fields.append(Text.bytes_begin(), Text.bytes_end());
    return *this;
  }
  RecordWriter &addType(llvm::Type *T) { return add(TypeIds.at(T)); }
  void emit(unsigned Code) {
    Stream.writeRecord(Code, Fields);
    Fields.clear();
  }
  /// Ends the record with \p Text. \p Abbreviation is from abbreviateText.
  void emit(unsigned Abbreviation, llvm::StringRef Text) {
    Stream.writeText(Abbreviation, Fields, Text);
    Fields.clear();
  }

  /// Numbers the constants in \p Roots that have no number, and returns those.
  std::vector<Value *> numberConstants(llvm::ArrayRef<Value *> Roots);
  void writeConstants(llvm::ArrayRef<Value *> Constants);
  void writeWrapper(const Node &Wrapper);
  /// Writes the names of those \p Values that have one.
  void writeNames(llvm::ArrayRef<const Value *> Values);

  BitWriter Stream;
  unsigned NextValueId = 0;
  unsigned NextNodeId = 0;
  /// The file's number of each kind of attachment.
  llvm::MapVector<unsigned, unsigned> KindIds;

private:
  void writePlainConstant(const llvm::Constant &C);
  void writeConstant(const Value &C);

  llvm::DenseMap<llvm::Type *, unsigned> TypeIds;
  llvm::SmallVector<uint64_t, 64> Fields;
};

/// The logarithm plus one; zero for none.
inline unsigned encodeAlignment(uint64_t Alignment) {
  return Alignment ? llvm::Log2_64(Alignment) + 1 : 0;
}

/// True if \p Wrapper holds an argument or an instruction.
inline bool isLocal(const Node &Wrapper) {
  return Wrapper.Kind == Node::Wrapper && !Wrapper.Wrapped->isConstant() &&
         Wrapper.Wrapped->Kind != Value::Global;
}

void writeFunctionBlock(RecordWriter &Writer, const Global &F);

} // namespace dxc::legacy

#endif
