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

bool RecordStream::readRecord(unsigned Abbreviation, Record &R) {
  R.Fields.clear();
  R.Next = 0;
  std::optional<unsigned> Code = decodeRecord(Cursor, Abbreviation, R.Fields);
  R.Code = Code.value_or(0);
  return Code ||
         check(Cursor.readRecord(Abbreviation, R.Fields).moveInto(R.Code));
}

bool RecordStream::readBlock(unsigned Id, function_ref<bool(Record &)> OnRecord,
                             function_ref<bool(unsigned)> OnBlock) {
  if (!check(Cursor.EnterSubBlock(Id)))
    return false;
  Record Current;
  for (BitstreamEntry Entry{}; check(Cursor.advance().moveInto(Entry));) {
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
      Succeeded = readRecord(Entry.ID, Current) && OnRecord(Current) &&
                  !Current.WasTooShort;
      break;
    }
    if (!Succeeded || hasFailed())
      return fail(
          formatv("record {0} of block {1} is malformed", Current.Code, Id));
  }
  return false;
}
