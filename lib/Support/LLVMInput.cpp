#include "Support/LLVMInput.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace dxc;

namespace {
struct NamedType {
  SMLoc DefinedAt;
  /// Each with the number of brackets around it.
  SmallVector<std::pair<NamedType *, unsigned>, 2> Parts;
  std::optional<unsigned> Depth;

  /// The result stops growing past \p Room.
  unsigned measure(int Room) {
    if (Depth)
      return *Depth;
    // The parser refuses a type that holds itself.
    Depth = 0;
    unsigned Deepest = Room < 0 ? MaxNesting : 0;
    for (auto [Part, Brackets] : Parts)
      if (Room >= 0)
        Deepest = std::max(Deepest, Brackets + Part->measure(Room - Brackets));
    return *(Depth = Deepest);
  }
};
} // namespace

constexpr size_t MaxDigits = 1024;

/// Lexing a number takes time in the square of its length. This cuts long runs
/// of digits with a character that only strings and comments can hold.
static std::string cutLongNumbers(StringRef Text) {
  std::string Result = Text.str();
  size_t Digits = 0;
  for (char &C : Result)
    if (Digits = isHexDigit(C) ? Digits + 1 : 0; Digits == MaxDigits + 1)
      C = '?';
  return Result;
}

Error dxc::checkTextLimits(StringRef Text) {
  std::string Cut = cutLongNumbers(Text);
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Cut), SMLoc());
  SMDiagnostic Ignored;
  LLVMContext Context;
  // The parser's own lexer, so that no spelling hides a name or a bracket.
  LLLexer Lexer(Cut, Sources, Ignored, Context);
  auto Fail = [&](SMLoc At) {
    return makeError("line {0}: nesting is deeper than {1}",
                     Sources.FindLineNumber(At), MaxNesting);
  };

  using namespace lltok;
  StringMap<NamedType> Named, Numbered;
  std::vector<NamedType *> InOrder;
  NamedType *Defined = nullptr;
  unsigned Depth = 0;
  // The parser stops at the same error, and reports it.
  for (Kind Token = Lexer.Lex(); Token != Eof && Token != lltok::Error;) {
    SMLoc At = Lexer.getLoc();
    if ((Token == LocalVar || Token == LocalVarID) && (Defined || !Depth)) {
      NamedType &T = Token == LocalVar ? Named[Lexer.getStrVal()]
                                       : Numbered[utostr(Lexer.getUIntVal())];
      Token = Lexer.Lex();
      if (Token == lltok::equal) {
        (Defined = InOrder.emplace_back(&T))->DefinedAt = At;
        Token = Lexer.Lex();
      } else if (Defined && Token != star && Token != kw_addrspace) {
        Defined->Parts.emplace_back(&T, std::max(Depth, 1U));
      }
      continue;
    }
    if (is_contained({lparen, lsquare, lbrace, less}, Token) &&
        ++Depth > MaxNesting)
      return Fail(At);
    if (Depth && is_contained({rparen, rsquare, rbrace, greater}, Token))
      --Depth;
    if (is_contained({lltok::equal, kw_define, kw_declare}, Token))
      Defined = nullptr;
    Token = Lexer.Lex();
  }
  if (size_t End = Lexer.getLoc().getPointer() - Cut.data();
      End < Text.size() && Cut[End] != Text[End])
    return makeError("line {0}: a number has more than {1} digits",
                     Sources.FindLineNumber(Lexer.getLoc()), MaxDigits);
  for (NamedType *T : InOrder)
    if (T->measure(MaxNesting) > MaxNesting)
      return Fail(T->DefinedAt);
  return llvm::Error::success();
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
