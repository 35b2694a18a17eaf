#include "Support/Error.h"
#include "Support/LLVMInput.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"

using namespace llvm;
using namespace dxc;

/// The field of a record that says how many things to allocate, if it has one.
static std::optional<uint64_t> getCount(unsigned Block, unsigned Code,
                                        ArrayRef<uint64_t> Fields) {
  using namespace bitc;
  if (Block == METADATA_BLOCK_ID && Code == METADATA_NODE && !Fields.empty())
    return *max_element(Fields);
  // Field 1 is the parameter that the attributes are for. The function itself
  // is 2^32 - 1, which wraps round to a count of 0.
  if (Block == PARAMATTR_GROUP_BLOCK_ID && Fields.size() > 1)
    return uint32_t(Fields[1] + 1);
  if (!Fields.empty() && is_contained<std::pair<unsigned, unsigned>>(
                             {{TYPE_BLOCK_ID_NEW, TYPE_CODE_NUMENTRY},
                              {FUNCTION_BLOCK_ID, FUNC_CODE_DECLAREBLOCKS},
                              {METADATA_BLOCK_ID, METADATA_STRINGS}},
                             std::pair(Block, Code)))
    return Fields[0];
  return std::nullopt;
}

static Error walk(BitstreamCursor &Cursor, uint64_t Bits) {
  struct Block {
    unsigned Id;
    uint64_t End;
  };
  SmallVector<Block, 8> Open;
  std::optional<BitstreamBlockInfo> Info;
  SmallVector<uint64_t, 64> Fields;
  // What follows the last block is padding.
  while (!Open.empty() || Cursor.GetCurrentBitNo() + 64 < Bits) {
    BitstreamEntry Entry{};
    if (Error E = Cursor.advance().moveInto(Entry))
      return E;
    if (Entry.Kind == BitstreamEntry::SubBlock &&
        Entry.ID == bitc::BLOCKINFO_BLOCK_ID) {
      if (Error E = Cursor.ReadBlockInfoBlock().moveInto(Info))
        return E;
      if (!Info)
        return makeError("the abbreviations are malformed");
      Cursor.setBlockInfo(&*Info);
    } else if (Entry.Kind == BitstreamEntry::SubBlock) {
      unsigned Words = 0;
      if (Error E = Cursor.EnterSubBlock(Entry.ID, &Words))
        return E;
      Open.push_back({Entry.ID, Cursor.GetCurrentBitNo() + 32ULL * Words});
    } else if (Entry.Kind == BitstreamEntry::Error || Open.empty()) {
      return makeError("a block has no start or no end");
    } else if (Entry.Kind == BitstreamEntry::EndBlock) {
      if (Open.pop_back_val().End != Cursor.GetCurrentBitNo())
        return makeError("a block does not have the length that it states");
    } else {
      StringRef Blob;
      unsigned Code = 0;
      Fields.clear();
      if (Error E = Cursor.readRecord(Entry.ID, Fields, &Blob).moveInto(Code))
        return E;
      if (getCount(Open.back().Id, Code, Fields) > Bits)
        return makeError("a record counts more things than the file holds");
      if (Open.back().Id == bitc::TYPE_BLOCK_ID_NEW &&
          Code == bitc::TYPE_CODE_VECTOR && Fields.size() > 2 && Fields[2])
        return makeError("no shader has scalable vectors");
    }
  }
  return Error::success();
}

Error dxc::checkBitstream(StringRef Bytes) {
  const uint8_t *Begin = Bytes.bytes_begin(), *End = Bytes.bytes_end();
  if (Bytes.size() < 8 ||
      (isBitcodeWrapper(Begin, End) &&
       SkipBitcodeWrapperHeader(Begin, End, /*VerifyBufferSize=*/true)) ||
      End - Begin < 8)
    return makeError("the bitcode is cut off");
  BitstreamCursor Cursor(ArrayRef(Begin, End));
  cantFail(Cursor.JumpToBit(32));
  Error E = walk(Cursor, 8 * uint64_t(End - Begin));
  return addContext("the bitcode is cut off or corrupt at byte " +
                        Twine(Cursor.GetCurrentBitNo() / 8),
                    std::move(E));
}
