// Reading metadata that may have any shape, and building it.
#ifndef DXC_LIB_DXIL_METADATARECORD_H
#define DXC_LIB_DXIL_METADATARECORD_H

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace dxc {

class MetadataReader;

/// The fields of a node. A field that is missing or of the wrong kind reads as
/// zero or empty, and the reader remembers the first such fault.
class MetadataRecord {
public:
  /// A null \p MD has no fields. \p What names it in a message.
  MetadataRecord(MetadataReader &Reader, llvm::Metadata *MD, const char *What);

  llvm::MDNode *node() const { return Node; }
  unsigned size() const { return Node ? Node->getNumOperands() : 0; }

  llvm::Metadata *field(unsigned I) const;
  uint64_t wideInteger(unsigned I) const;
  uint32_t integer(unsigned I) const { return wideInteger(I); }
  uint32_t integer(unsigned I, uint32_t Max) const;
  template <typename Enum> Enum choice(unsigned I, Enum Last) const {
    return Enum(integer(I, uint32_t(Last)));
  }
  /// The same, but a lenient reader takes a number past \p Last for \p Unknown.
  template <typename Enum>
  Enum choice(unsigned I, Enum Last, Enum Unknown) const {
    return isLenient() && wideInteger(I) > uint64_t(Last) ? Unknown
                                                          : choice(I, Last);
  }
  bool isLenient() const;
  llvm::StringRef string(unsigned I) const;
  /// The content of an array of integers.
  llvm::StringRef rawArray(unsigned I, unsigned ElementBits) const;
  /// Null is allowed: it is what remains of an erased function.
  llvm::Function *function(unsigned I) const;
  MetadataRecord record(unsigned I, const char *What) const {
    return {*Reader, field(I), What};
  }

  /// In a list of tags and values, the index of the value of \p Tag.
  std::optional<unsigned> findTag(uint32_t Tag) const;
  uint32_t taggedInteger(uint32_t Tag, uint32_t Default = 0) const;
  MetadataRecord taggedRecord(uint32_t Tag, const char *What) const;

  void fail(unsigned I, const llvm::Twine &Expected) const;

private:
  void failTooShort() const;

  MetadataReader *Reader;
  llvm::MDNode *Node;
  const char *What;
};

/// A lenient reader lets pass the numbers whose range is a rule of the
/// validator's. Other code may index tables with them.
enum class Leniency : bool { Strict, Lenient };

/// Reads one named list.
class MetadataReader {
public:
  MetadataReader(const llvm::Module &M, llvm::StringRef Name,
                 Leniency Mode = Leniency::Strict)
      : List(M.getNamedMetadata(Name)), Name(Name), Mode(Mode) {}

  bool isLenient() const { return Mode == Leniency::Lenient; }

  unsigned size() const { return List ? List->getNumOperands() : 0; }
  /// Has no fields if the list is too short.
  MetadataRecord record(unsigned I, const char *What) {
    return {*this, I < size() ? List->getOperand(I) : nullptr, What};
  }

  void fail(const llvm::Twine &Message);
  bool failed() const { return !Fault.empty(); }

  /// \p Result, or the first fault.
  template <typename T> llvm::Expected<T> finish(T Result) const {
    if (failed())
      return takeError();
    return Result;
  }
  llvm::Error takeError() const;

private:
  const llvm::NamedMDNode *List;
  llvm::StringRef Name;
  Leniency Mode;
  std::string Fault;
};

llvm::Metadata *makeInteger(llvm::LLVMContext &Context, uint64_t Value,
                            unsigned Bits = 32);
/// !{[N x i8] BYTES}
llvm::MDNode *makeBytesNode(llvm::LLVMContext &Context, llvm::StringRef Bytes);

/// The tuple of \p Fields. That is often \p Old, which may be null, and then it
/// need not be looked up.
llvm::MDNode *remakeNode(llvm::LLVMContext &Context, const llvm::MDNode *Old,
                         llvm::ArrayRef<llvm::Metadata *> Fields);

/// \p Node with another field \p I.
llvm::MDNode *withField(llvm::MDNode *Node, unsigned I, llvm::Metadata *Value);

/// Edits a list of tags and values that has been read without a fault, and
/// keeps the tags that we do not know.
class TagList {
public:
  TagList(llvm::LLVMContext &Context, const llvm::MDNode *Node);

  llvm::Metadata *get(uint32_t Tag) const;
  /// Null erases. A new tag goes before the first of \p Later, or else last.
  TagList &set(uint32_t Tag, llvm::Metadata *Value,
               llvm::ArrayRef<uint32_t> Later = {});
  /// Zero erases.
  TagList &setInteger(uint32_t Tag, uint64_t Value, unsigned Bits = 32,
                      llvm::ArrayRef<uint32_t> Later = {});
  TagList &moveToFront(uint32_t Tag);

  llvm::MDNode *node() const;
  llvm::MDNode *nodeOrNull() const { return Fields.empty() ? nullptr : node(); }

private:
  size_t find(llvm::ArrayRef<uint32_t> Tags) const;

  llvm::LLVMContext &Context;
  const llvm::MDNode *Original;
  llvm::SmallVector<llvm::Metadata *, 16> Fields;
};

using MetadataList = llvm::SmallVector<llvm::MDNode *, 4>;

/// Replaces a named list; none erases it. True if that changed anything.
bool setNamedMetadata(llvm::Module &M, llvm::StringRef Name,
                      llvm::ArrayRef<llvm::MDNode *> Nodes);
/// The same for a list of one node; null erases it.
inline bool setNamedNode(llvm::Module &M, llvm::StringRef Name,
                         llvm::MDNode *Node) {
  return setNamedMetadata(M, Name, llvm::ArrayRef(&Node, Node ? 1 : 0));
}

} // namespace dxc

#endif
