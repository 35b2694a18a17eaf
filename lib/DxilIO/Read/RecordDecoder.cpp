#include "DxilIO/Read/RecordDecoder.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace {
/// All of it is inlined, so that its place stays in a register.
class Decoder {
public:
  Decoder(ArrayRef<uint8_t> Bytes, uint64_t Bit) : Bit(Bit), Bytes(Bytes) {}

  unsigned readAbbreviation(unsigned Width) { return fixed(Width); }
  uint64_t readPlain(SmallVectorImpl<uint64_t> &Fields);
  uint64_t read(const BitCodeAbbrev &Shape, SmallVectorImpl<uint64_t> &Fields);

  uint64_t Bit;
  bool GaveUp = false;

private:
  static constexpr unsigned PlainWidth = 6;

  /// The cursor has made sure that no width is zero or above 32.
  uint64_t fixed(unsigned Width) {
    if (Bit / 8 + sizeof(uint64_t) > Bytes.size())
      return giveUp();
    uint64_t Word = support::endian::read64le(&Bytes[Bit / 8]) >> Bit % 8;
    Bit += Width;
    return Word & ((uint64_t(1) << Width) - 1);
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE uint64_t variable(unsigned Width) {
    if (Width == 1)
      return giveUp();
    uint64_t More = uint64_t(1) << (Width - 1), Number = fixed(Width);
    if (!(Number & More))
      return Number;
    Number -= More;
    for (unsigned Shift = Width - 1; Shift < 64; Shift += Width - 1) {
      uint64_t Piece = fixed(Width);
      Number |= (Piece & (More - 1)) << Shift;
      if (!(Piece & More))
        return Number;
    }
    return giveUp();
  }
  uint64_t character() {
    return BitCodeAbbrevOp::DecodeChar6(fixed(PlainWidth));
  }
  uint64_t scalar(const BitCodeAbbrevOp &Kind);
  template <typename Reader>
  void readList(SmallVectorImpl<uint64_t> &Fields, Reader Read);
  uint64_t giveUp() {
    GaveUp = true;
    return 0;
  }

  ArrayRef<uint8_t> Bytes;
};
} // namespace

LLVM_ATTRIBUTE_ALWAYS_INLINE uint64_t
Decoder::scalar(const BitCodeAbbrevOp &Kind) {
  if (Kind.isLiteral())
    return Kind.getLiteralValue();
  switch (Kind.getEncoding()) {
  case BitCodeAbbrevOp::Fixed:
    return fixed(Kind.getEncodingData());
  case BitCodeAbbrevOp::VBR:
    return variable(Kind.getEncodingData());
  case BitCodeAbbrevOp::Char6:
    return character();
  default:
    return giveUp();
  }
}

template <typename Reader>
LLVM_ATTRIBUTE_ALWAYS_INLINE void
Decoder::readList(SmallVectorImpl<uint64_t> &Fields, Reader Read) {
  uint64_t Count = variable(PlainWidth);
  if (Count > 8 * Bytes.size() - Bit)
    Count = giveUp();
  Fields.resize_for_overwrite(Fields.size() + Count);
  for (uint64_t &Field : MutableArrayRef(Fields).take_back(Count))
    Field = Read();
}

uint64_t Decoder::readPlain(SmallVectorImpl<uint64_t> &Fields) {
  uint64_t Code = variable(PlainWidth);
  readList(Fields, [&] { return variable(PlainWidth); });
  return Code;
}

uint64_t Decoder::read(const BitCodeAbbrev &Shape,
                       SmallVectorImpl<uint64_t> &Fields) {
  uint64_t Code = scalar(Shape.getOperandInfo(0));
  for (unsigned I = 1, End = Shape.getNumOperandInfos(); I != End; ++I) {
    const BitCodeAbbrevOp &Kind = Shape.getOperandInfo(I);
    if (I + 2 != End || Kind.isLiteral() ||
        Kind.getEncoding() != BitCodeAbbrevOp::Array) {
      Fields.push_back(scalar(Kind));
      continue;
    }
    BitCodeAbbrevOp Element = Shape.getOperandInfo(++I);
    if (Element.isLiteral())
      return giveUp();
    if (Element.getEncoding() == BitCodeAbbrevOp::Fixed)
      readList(Fields, [&] { return fixed(Element.getEncodingData()); });
    else if (Element.getEncoding() == BitCodeAbbrevOp::Char6)
      readList(Fields, [&] { return character(); });
    else
      readList(Fields, [&] { return scalar(Element); });
  }
  return Code;
}

std::optional<unsigned>
dxc::legacy::decodeRecord(BitstreamCursor &Cursor, uint64_t &Bit,
                          SmallVectorImpl<uint64_t> &Fields) {
  Decoder Bits(Cursor.getBitcodeBytes(), Bit);
  unsigned Abbreviation = Bits.readAbbreviation(Cursor.getAbbrevIDWidth());
  if (Abbreviation < bitc::UNABBREV_RECORD)
    return std::nullopt;
  uint64_t Code = UINT64_MAX;
  if (Abbreviation == bitc::UNABBREV_RECORD)
    Code = Bits.readPlain(Fields);
  else if (auto Shape = expectedToOptional(Cursor.getAbbrev(Abbreviation)))
    Code = Bits.read(**Shape, Fields);
  if (Bits.GaveUp || Code > UINT_MAX) {
    Fields.clear();
    return std::nullopt;
  }
  Bit = Bits.Bit;
  return Code;
}
