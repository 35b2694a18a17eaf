// The blocks and records of a bitcode file that may be corrupt.
#ifndef DXC_LIB_DXILIO_READ_RECORDSTREAM_H
#define DXC_LIB_DXILIO_READ_RECORDSTREAM_H

#include "llvm/Bitstream/BitstreamReader.h"

namespace dxc::legacy {

class Record {
public:
  unsigned Code = 0;
  llvm::SmallVector<uint64_t, 32> Fields;

  size_t remaining() const { return Fields.size() - Next; }
  llvm::ArrayRef<uint64_t> rest() const {
    return llvm::ArrayRef(Fields).drop_front(Next);
  }
  /// Past the end this is zero, and the stream fails after the record.
  uint64_t next() {
    WasTooShort |= remaining() == 0;
    return optional();
  }
  uint64_t optional() { return remaining() ? Fields[Next++] : 0; }
  std::string restAsString() {
    std::string Text(rest().begin(), rest().end());
    Next = Fields.size();
    return Text;
  }

private:
  friend class RecordStream;
  size_t Next = 0;
  bool WasTooShort = false;
};

/// What RecordStream::fail returns: false, or a null pointer.
struct Failure {
  operator bool() const { return false; }
  template <typename T> operator T *() const { return nullptr; }
};

/// Keeps the first problem that anything reports, with its byte offset, so that
/// the readers on top of it only pass on false or null.
class RecordStream {
public:
  explicit RecordStream(llvm::StringRef Bytes) : Cursor(Bytes) {}

  /// Moves to the start of the module's block.
  bool findModule();

  /// Reads the block that starts here. \p OnBlock must read or skip the block
  /// whose id it gets; without it all are skipped.
  bool readBlock(unsigned Id, llvm::function_ref<bool(Record &)> OnRecord,
                 llvm::function_ref<bool(unsigned)> OnBlock = nullptr);
  bool skipBlock() { return check(Cursor.SkipBlock()); }

  uint64_t tell() const { return Decoded ? Decoded : Cursor.GetCurrentBitNo(); }
  bool seek(uint64_t Bit) {
    Decoded = 0;
    return check(Cursor.JumpToBit(Bit));
  }
  /// No valid count of things in the file exceeds this.
  uint64_t getSizeInBits() const { return Cursor.SizeInBytes() * 8; }

  Failure fail(const llvm::Twine &What);
  Failure failUnsupported(const llvm::Twine &What);
  bool hasFailed() const { return !Problem.empty(); }
  llvm::Error getError() const;

private:
  bool check(llvm::Error E) { return !E || fail(llvm::toString(std::move(E))); }
  bool readBlockInfo();
  bool readEntry(llvm::BitstreamEntry &Entry, Record &R);

  llvm::BitstreamCursor Cursor;
  /// The end of the records that were decoded without the cursor; zero if the
  /// cursor is there.
  uint64_t Decoded = 0;
  llvm::BitstreamBlockInfo BlockInfo;
  std::string Problem;
};

} // namespace dxc::legacy

#endif
