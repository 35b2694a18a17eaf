#include "DxilIO/Write/BitWriter.h"

#include "llvm/Bitstream/BitCodes.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::bitc;
using dxc::legacy::BitWriter;

constexpr unsigned WordBytes = 4;

/// Writes one entry of the open block. It keeps its place in registers, and
/// makes room once.
class BitWriter::Cursor {
public:
  /// The entry has at most \p NumValues numbers or characters, beside the few
  /// that lead any entry.
  Cursor(BitWriter &Owner, unsigned Abbreviation, size_t NumValues)
      : Owner(Owner) {
    constexpr size_t MostLeading = 8, MostBytesEach = 11;
    size_t Offset = Owner.NumBits / 8;
    size_t Needed = Offset + (MostLeading + NumValues) * MostBytesEach;
    if (Needed > Owner.Bytes.size())
      Owner.Bytes.resize_for_overwrite(
          std::max(Needed, Owner.Bytes.capacity()));
    Next = &Owner.Bytes[Offset];
    Count = Owner.NumBits % 8;
    Bits = uint8_t(*Next);
    addFixed(Abbreviation, Owner.Open.back().AbbreviationWidth);
  }
  Cursor(const Cursor &) = delete;
  ~Cursor() { Owner.NumBits = 8 * getOffset() + Count; }

  /// \p Width is at most 32.
  void addFixed(uint64_t Value, unsigned Width) {
    Bits |= Value << Count;
    support::endian::write64le(Next, Bits);
    Count += Width;
    Next += Count / 8;
    Bits >>= Count & ~7U;
    Count %= 8;
  }
  template <unsigned Width> void addVariable(uint64_t Value) {
    constexpr uint64_t More = 1 << (Width - 1);
    for (; Value >= More; Value >>= Width - 1)
      addFixed(Value % More + More, Width);
    addFixed(Value, Width);
  }
  void fillWord() { addFixed(0, -(8 * getOffset() + Count) % (8 * WordBytes)); }
  size_t getOffset() const { return Next - Owner.Bytes.data(); }

private:
  BitWriter &Owner;
  /// The byte that is not full yet. Its Count bits are also in Bits, and the
  /// rest of it is zero.
  char *Next;
  uint64_t Bits;
  unsigned Count;
};

BitWriter::BitWriter()
    : Bytes{'B', 'C', '\xC0', '\xDE', 0}, NumBits(8 * WordBytes),
      Open{{0, /*AbbreviationWidth=*/2, FIRST_APPLICATION_ABBREV}} {}

void BitWriter::enterBlock(unsigned Id, unsigned AbbreviationWidth) {
  Cursor Out(*this, ENTER_SUBBLOCK, 0);
  Out.addVariable<BlockIDWidth>(Id);
  Out.addVariable<CodeLenWidth>(AbbreviationWidth);
  Out.fillWord();
  Out.addFixed(0, BlockSizeWidth);
  Open.push_back(
      {Out.getOffset(), AbbreviationWidth, FIRST_APPLICATION_ABBREV});
}

void BitWriter::exitBlock() {
  Cursor Out(*this, END_BLOCK, 0);
  Out.fillWord();
  size_t Start = Open.pop_back_val().Start;
  support::endian::write32le(&Bytes[Start - WordBytes],
                             (Out.getOffset() - Start) / WordBytes);
}

void BitWriter::writeRecord(unsigned Code, ArrayRef<uint64_t> Fields) {
  Cursor Out(*this, UNABBREV_RECORD, Fields.size());
  Out.addVariable<6>(Code);
  Out.addVariable<6>(Fields.size());
  for (uint64_t Field : Fields)
    Out.addVariable<6>(Field);
}

unsigned BitWriter::abbreviateText(unsigned Code, unsigned NumNumbers) {
  constexpr unsigned IsEncoded = 0, IsLiteral = 1, FieldWidth = 8;
  Cursor Out(*this, DEFINE_ABBREV, NumNumbers);
  auto AddKind = [&](BitCodeAbbrevOp::Encoding Kind) {
    Out.addFixed(IsEncoded, 1);
    Out.addFixed(Kind, 3);
    if (BitCodeAbbrevOp::hasEncodingData(Kind))
      Out.addVariable<5>(FieldWidth);
  };
  // The code, the numbers, the array and its element.
  Out.addVariable<5>(NumNumbers + 3);
  Out.addFixed(IsLiteral, 1);
  Out.addVariable<8>(Code);
  for (unsigned I = 0; I != NumNumbers; ++I)
    AddKind(BitCodeAbbrevOp::VBR);
  AddKind(BitCodeAbbrevOp::Array);
  AddKind(BitCodeAbbrevOp::Fixed);
  return Open.back().NextAbbreviation++;
}

void BitWriter::writeText(unsigned Abbreviation, ArrayRef<uint64_t> Numbers,
                          StringRef Text) {
  Cursor Out(*this, Abbreviation, Numbers.size() + Text.size());
  for (uint64_t Number : Numbers)
    Out.addVariable<8>(Number);
  Out.addVariable<6>(Text.size());
  for (; Text.size() >= WordBytes; Text = Text.drop_front(WordBytes))
    Out.addFixed(support::endian::read32le(Text.data()), 8 * WordBytes);
  for (uint8_t Byte : Text.bytes())
    Out.addFixed(Byte, 8);
}
