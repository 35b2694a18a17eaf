#include "DxilIO/Read/RecordStream.h"
#include "DxilIO/Read/RecordDecoder.h"
#include "Support/Error.h"

#include "llvm/Bitcode/LLVMBitCodes.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

Failure RecordStream::fail(const Twine &What) {
  if (!hasFailed())
    Problem = formatv("the bitcode is cut off or corrupt at byte {0}: {1}\n"
                      "note: compile or copy the file again",
                      tell() / 8, What.str());
  return {};
}

Failure RecordStream::failUnsupported(const Twine &What) {
  return fail(What + ", which DXIL does not have");
}

Error RecordStream::getError() const {
  return hasFailed() ? createStringError(Problem) : Error::success();
}

bool RecordStream::findModule() {
  if (!Cursor.getBitcodeBytes().take_front(4).equals({'B', 'C', 0xC0, 0xDE}))
    return fail("it does not start with BC C0 DE");
  BitstreamEntry Entry{};
  if (!seek(32) || !check(Cursor.advance().moveInto(Entry)))
    return false;
  if (Entry.Kind != BitstreamEntry::SubBlock ||
      Entry.ID != bitc::MODULE_BLOCK_ID)
    return fail("there is no LLVM 3.7 module");
  return true;
}

bool RecordStream::readBlockInfo() {
  std::optional<BitstreamBlockInfo> Info;
  if (!check(Cursor.ReadBlockInfoBlock().moveInto(Info)))
    return false;
  if (!Info)
    return fail("the abbreviations are malformed");
  BlockInfo = std::move(*Info);
  Cursor.setBlockInfo(&BlockInfo);
  return true;
}

/// Sets \p R too, if the entry is a record.
bool RecordStream::readEntry(BitstreamEntry &Entry, Record &R) {
  R.Fields.clear();
  R.Next = 0;
  uint64_t Bit = tell();
  if (std::optional<unsigned> Code = decodeRecord(Cursor, Bit, R.Fields)) {
    Entry.Kind = BitstreamEntry::Record;
    R.Code = *Code;
    Decoded = Bit;
    return true;
  }
  if (!seek(Bit) || !check(Cursor.advance().moveInto(Entry)))
    return false;
  return Entry.Kind != BitstreamEntry::Record ||
         check(Cursor.readRecord(Entry.ID, R.Fields).moveInto(R.Code));
}

bool RecordStream::readBlock(unsigned Id, function_ref<bool(Record &)> OnRecord,
                             function_ref<bool(unsigned)> OnBlock) {
  if (!check(Cursor.EnterSubBlock(Id)))
    return false;
  Record Current;
  for (BitstreamEntry Entry{}; readEntry(Entry, Current);) {
    bool Succeeded = false;
    switch (Entry.Kind) {
    case BitstreamEntry::EndBlock:
      return !hasFailed();
    case BitstreamEntry::Error:
      return fail("a block has no end");
    case BitstreamEntry::SubBlock:
      if (Entry.ID == bitc::BLOCKINFO_BLOCK_ID)
        Succeeded = readBlockInfo();
      else
        Succeeded = OnBlock ? OnBlock(Entry.ID) : skipBlock();
      break;
    case BitstreamEntry::Record:
      Succeeded = OnRecord(Current) && !Current.WasTooShort;
      break;
    }
    if (!Succeeded || hasFailed())
      return fail(
          formatv("record {0} of block {1} is malformed", Current.Code, Id));
  }
  return false;
}
