#include "Support/LLVMInput.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"

using namespace llvm;
using namespace dxc;

/// The name that \p Text starts with, quoted or not.
static StringRef nameAt(StringRef Text) {
  if (Text.starts_with("\""))
    return Text.slice(0, Text.find('"', 1));
  return Text.take_while(
      [](char C) { return isAlnum(C) || StringRef("-$._").contains(C); });
}

namespace {
struct NamedType {
  size_t DefinedAt = 0;
  /// Each with the number of brackets around it.
  SmallVector<std::pair<NamedType *, unsigned>, 2> Parts;
  std::optional<unsigned> Depth;

  /// The result stops growing past \p Room.
  unsigned measure(int Room) {
    if (Depth)
      return *Depth;
    // A type may point at itself.
    Depth = 0;
    unsigned Deepest = Room < 0 ? MaxNesting : 0;
    for (auto [Part, Brackets] : Parts)
      if (Room >= 0)
        Deepest = std::max(Deepest, Brackets + Part->measure(Room - Brackets));
    return *(Depth = Deepest);
  }
};
} // namespace

Error dxc::checkTextNesting(StringRef Text) {
  auto Fail = [&](size_t At) {
    return makeError("line {0}: nesting is deeper than {1}",
                     Text.take_front(At).count('\n') + 1, MaxNesting);
  };
  StringMap<NamedType> Types;
  std::vector<NamedType *> InOrder;
  NamedType *Defined = nullptr;
  unsigned Depth = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    if (C == '"' || C == ';') {
      At = std::min(Text.find(C == ';' ? '\n' : C, At + 1), Text.size());
    } else if (C == '(' || C == '[' || C == '{' || C == '<') {
      if (++Depth > MaxNesting)
        return Fail(At);
    } else if (Depth && (C == ')' || C == ']' || C == '}' || C == '>')) {
      if (!--Depth)
        Defined = nullptr;
    } else if (C == '%' && !Depth) {
      StringRef Name = nameAt(Text.substr(At + 1));
      if (Text.substr(At + 1 + Name.size()).ltrim("\" \t").starts_with("="))
        (Defined = InOrder.emplace_back(&Types[Name]))->DefinedAt = At;
    } else if (C == '%' && Defined) {
      Defined->Parts.emplace_back(&Types[nameAt(Text.substr(At + 1))], Depth);
    } else if (C == '@' && !Depth) {
      Defined = nullptr;
    }
  }
  for (NamedType *T : InOrder)
    if (T->measure(MaxNesting) > MaxNesting)
      return Fail(T->DefinedAt);
  return Error::success();
}

/// The field of a record that says how many things to allocate, if it has one.
static std::optional<uint64_t> getCount(unsigned Block, unsigned Code,
                                        ArrayRef<uint64_t> Fields) {
  using namespace bitc;
  if (Block == METADATA_BLOCK_ID && Code == METADATA_NODE && !Fields.empty())
    return *max_element(Fields);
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
