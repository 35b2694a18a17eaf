// The numbered attribute lists of a bitcode file.
#ifndef DXC_LIB_DXILIO_READ_ATTRIBUTETABLE_H
#define DXC_LIB_DXILIO_READ_ATTRIBUTETABLE_H

#include "DxilIO/Legacy/Attributes.h"
#include "DxilIO/Read/RecordStream.h"

#include "llvm/Support/StringSaver.h"

#include <map>

namespace dxc::legacy {

class AttributeTable {
public:
  explicit AttributeTable(RecordStream &Stream) : Stream(Stream) {}

  bool readGroups();
  bool readLists();

  /// List \p Id, for a function or call of the typed type \p Typed.
  llvm::AttributeList get(uint64_t Id, llvm::FunctionType *Typed);

private:
  bool readGroup(Record &R);
  llvm::StringRef readString(Record &R);

  RecordStream &Stream;
  llvm::BumpPtrAllocator Allocator;
  std::map<uint64_t, AttributeGroup> Groups;
  std::vector<AttributeGroups> Lists;
  /// By id, for the lists that need nothing of the type.
  llvm::DenseMap<uint64_t, llvm::AttributeList> Upgraded;
};

} // namespace dxc::legacy

#endif
