#include "Mutators.h"

#include "DxilContainer/ByteWriter.h"
#include "DxilContainer/Program.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/Bitstream/BitstreamWriter.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::fuzz;

uint64_t Chance::vary(uint64_t Old) {
  static constexpr unsigned Widths[] = {4, 5, 6, 8, 16, 24, 31, 32, 63};
  switch (below(5)) {
  case 0:
    return Old + below(9) - 4;
  case 1:
    return Old ^ uint64_t(1) << below(32);
  case 2:
    return (uint64_t(1) << pick(Widths)) - below(3);
  case 3:
    return below(2 * (Old % 1024) + 2);
  default:
    return below(20) - 1;
  }
}

std::string fuzz::mutateWords(StringRef Input, Chance &Random) {
  std::string Bytes = Input.str();
  size_t Count = Bytes.size() / 4;
  if (!Count)
    return Bytes;
  char *Word = &Bytes[4 * Random.below(Count)];
  uint32_t Old = support::endian::read32le(Word);
  uint32_t Other = support::endian::read32le(&Bytes[4 * Random.below(Count)]);
  uint32_t Choices[] = {Other, uint32_t(Random.vary(Old)),
                        (Old & 0xFFFF0000) | uint16_t(Other)};
  support::endian::write32le(Word, Random.pick(Choices));
  return Bytes;
}

std::string fuzz::mutateBytes(StringRef Input, Chance &Random) {
  if (!Random.below(8)) {
    std::string Bytes = Input.str();
    Bytes.resize(Random.below(Bytes.size() + 16));
    return Bytes;
  }
  size_t Skipped = Random.below(4);
  return Input.take_front(Skipped).str() +
         mutateWords(Input.substr(Skipped), Random);
}

namespace {
struct Entry {
  decltype(BitstreamEntry::Kind) Kind;
  /// Of the block or the record.
  unsigned Code = 0;
  SmallVector<uint64_t, 8> Fields;
};
} // namespace

/// The entries of the first block, as far as they can be read.
static std::vector<Entry> decode(StringRef Bytes) {
  std::vector<Entry> Entries;
  BitstreamCursor Cursor(Bytes);
  std::optional<BitstreamBlockInfo> Info;
  BitstreamEntry Next{};
  unsigned Depth = 0;
  if (Bytes.size() < 8 || errorToBool(Cursor.JumpToBit(32)))
    return {};
  while (!errorToBool(Cursor.advance().moveInto(Next))) {
    Entry E{Next.Kind, Next.ID};
    if (E.Kind == BitstreamEntry::SubBlock &&
        E.Code == bitc::BLOCKINFO_BLOCK_ID) {
      if (errorToBool(Cursor.ReadBlockInfoBlock().moveInto(Info)) || !Info)
        break;
      Cursor.setBlockInfo(&*Info);
      continue;
    }
    Depth += (E.Kind == BitstreamEntry::SubBlock) -
             (E.Kind == BitstreamEntry::EndBlock);
    if (E.Kind == BitstreamEntry::Error ||
        (E.Kind == BitstreamEntry::SubBlock &&
         errorToBool(Cursor.EnterSubBlock(E.Code))) ||
        (E.Kind == BitstreamEntry::Record &&
         errorToBool(Cursor.readRecord(E.Code, E.Fields).moveInto(E.Code))))
      break;
    Entries.push_back(std::move(E));
    if (!Depth)
      return Entries;
  }
  return {};
}

static std::string encode(ArrayRef<Entry> Entries) {
  SmallString<0> Bytes;
  {
    BitstreamWriter Stream(Bytes);
    Stream.Emit(support::endian::read32le("BC\xC0\xDE"), 32);
    for (const Entry &E : Entries)
      if (E.Kind == BitstreamEntry::SubBlock)
        Stream.EnterSubblock(E.Code, /*CodeLen=*/3);
      else if (E.Kind == BitstreamEntry::EndBlock)
        Stream.ExitBlock();
      else
        Stream.EmitRecord(E.Code, E.Fields);
    Stream.FlushToWord();
  }
  return Bytes.str().str();
}

std::string fuzz::mutateBitcode(StringRef Input, Chance &Random) {
  std::vector<Entry> Entries = decode(Input);
  auto At = Entries.begin() + Random.below(Entries.size() + 1);
  if (At == Entries.end() || At->Kind != BitstreamEntry::Record)
    return mutateWords(Input, Random);
  Entry Other = Random.pick(Entries);
  SmallVectorImpl<uint64_t> &Fields = At->Fields;
  switch (Random.below(16)) {
  case 0:
    Entries.erase(At);
    break;
  case 1:
    Entries.insert(At, Entry(*At));
    break;
  case 2:
    At->Code = Random.below(48);
    break;
  case 3:
    Fields.resize(Random.below(Fields.size() + 3));
    break;
  case 4:
    Fields = Other.Fields;
    break;
  default:
    if (!Fields.empty()) {
      uint64_t &Field = Random.pick(Fields);
      Field = Random.vary(Field);
    }
  }
  return encode(Entries);
}

std::string fuzz::mutateContainer(StringRef Input, Chance &Random) {
  auto Whole = expectedToOptional(Container::parse(Input));
  if (!Whole || Whole->Parts.empty() || !Random.below(16))
    return mutateWords(Input, Random);
  Whole->Signing = DigestKind::Unsigned;
  Part &Chosen = Random.pick(Whole->Parts);
  std::string Bytes = mutateWords(Chosen.Bytes, Random);
  if (auto Code = expectedToOptional(Program::parse(Chosen));
      Code && Random.below(8)) {
    std::string Bitcode = mutateBitcode(Code->Bitcode, Random);
    Code->Bitcode = Bitcode;
    Bytes = Code->write();
  } else if (!Random.below(8)) {
    Bytes.resize(Random.below(Bytes.size() + 16));
  }
  Chosen.Bytes = Bytes;
  StringRef Dropped = Random.below(16) ? "" : Random.pick(Whole->Parts).Name;
  erase_if(Whole->Parts, [&](const Part &P) {
    return P.Name == HashPart || P.Name == Dropped;
  });
  return Whole->write();
}

std::string fuzz::mutateReflection(StringRef Input, Chance &Random) {
  constexpr size_t NameBytes = 4, HeaderBytes = 8;
  if (Input.size() < HeaderBytes || !Random.below(4))
    return mutateBytes(Input, Random);
  Part First{Input.take_front(NameBytes),
             Input.substr(HeaderBytes,
                          support::endian::read32le(&Input.data()[NameBytes]))};
  auto Code = expectedToOptional(Program::parse(First));
  if (!Code)
    return mutateBytes(Input, Random);
  std::string Bitcode = mutateBitcode(Code->Bitcode, Random);
  Code->Bitcode = Bitcode;
  std::string Bytes = Code->write();
  return ByteWriter()
      .bytes(First.Name)
      .u32(Bytes.size())
      .bytes(Bytes)
      .bytes(Input.substr(HeaderBytes + First.Bytes.size()))
      .take();
}

static bool isWordCharacter(char C) {
  return isAlnum(C) || StringRef("%@!#._-").contains(C);
}

/// The word at or after \p At.
static StringRef findWord(StringRef Text, size_t At) {
  while (At && isWordCharacter(Text[At - 1]))
    --At;
  return Text.substr(At)
      .drop_until(isWordCharacter)
      .take_while(isWordCharacter);
}

static StringRef findLine(StringRef Text, size_t At) {
  return Text.slice(Text.rfind('\n', At) + 1,
                    std::min(Text.find('\n', At), Text.size()) + 1);
}

std::string fuzz::mutateText(StringRef Input, Chance &Random) {
  if (Input.empty())
    return "";
  auto Anywhere = [&] { return Random.below(Input.size()); };
  StringRef Old = findWord(Input, Anywhere());
  std::string New;
  int64_t Number = 0;
  if (uint64_t Choice = Random.below(8); Choice < 2) {
    Old = findLine(Input, Anywhere());
    New = Choice ? (findLine(Input, Anywhere()) + Old).str() : "";
  } else if (!Old.getAsInteger(10, Number)) {
    New = Choice == 2 ? "undef" : itostr(Random.vary(Number));
  } else if (Choice == 2) {
    New = Old.starts_with("!") ? "null" : "undef";
  } else {
    // One that starts alike is likely to be of the same kind.
    for (int Try = 0; Try != 32 && (New == Old || New[0] != Old.str()[0]);
         ++Try)
      New = findWord(Input, Anywhere());
  }
  return Input.str().replace(Old.data() - Input.data(), Old.size(), New);
}

std::string fuzz::mutatePunctuation(StringRef Input, Chance &Random) {
  static constexpr StringLiteral Marks = "{}[]()=;:,./-+x0%\"\\\xFF";
  static constexpr StringRef Words[] = {
      "",    "..",   "{hash}", "{stage}", "nan",        "inf",
      "e38", "e308", "e-320",  "0x1p",    "4294967295", "18446744073709551615"};
  size_t At = Random.below(Input.size() + 1);
  StringRef New = Random.below(2) ? Marks.substr(Random.below(Marks.size()), 1)
                                  : Random.pick(Words);
  return Input.str().replace(At, Random.below(2), New);
}
