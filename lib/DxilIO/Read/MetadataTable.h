// The numbered metadata of a bitcode file.
#ifndef DXC_LIB_DXILIO_READ_METADATATABLE_H
#define DXC_LIB_DXILIO_READ_METADATATABLE_H

#include "DxilIO/Read/ValueTable.h"

#include "llvm/IR/TrackingMDRef.h"

#include <deque>

namespace dxc::legacy {

struct NodeSchema;

class MetadataTable {
public:
  MetadataTable(RecordStream &Stream, TypeTable &Types, ValueTable &Values,
                llvm::Module &M)
      : Stream(Stream), Types(Types), Values(Values), M(M) {}

  bool readBlock();

  size_t size() const { return Nodes.size(); }
  llvm::Metadata *get(uint64_t Id);
  llvm::MDNode *getNode(uint64_t Id);
  /// The context's number for the file's attachment kind \p Id.
  std::optional<unsigned> getKind(uint64_t Id) const;

  void endFunction(size_t First) { Nodes.resize(First); }

private:
  bool readRecord(Record &R);
  llvm::Metadata *readValue(Record &R);
  llvm::Metadata *readTuple(Record &R);
  llvm::Metadata *readDebugNode(Record &R, const NodeSchema &Schema);
  bool readNamedNode(Record &R);
  /// \p Field is an id plus one, or zero for null.
  llvm::Metadata *getOperand(uint64_t Field);
  bool finishBlock(size_t First);

  RecordStream &Stream;
  TypeTable &Types;
  ValueTable &Values;
  llvm::Module &M;
  /// A deque, since moving a tracking reference is slow.
  std::deque<llvm::TrackingMDRef> Nodes;
  llvm::DenseMap<uint64_t, llvm::TempMDTuple> Placeholders;
  llvm::DenseMap<uint64_t, unsigned> Kinds;
  std::string NextName;
};

} // namespace dxc::legacy

#endif
