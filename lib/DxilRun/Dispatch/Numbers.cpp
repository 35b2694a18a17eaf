#include "DxilRun/Dispatch/Numbers.h"
#include "Support/Error.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <charconv>

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

std::optional<NumberType> NumberType::parse(StringRef Name) {
  unsigned Bits = 0;
  if (Name.empty() || !StringRef("fiux").contains(Name[0]) ||
      Name.drop_front().getAsInteger(10, Bits) ||
      !is_contained({8U, 16U, 32U, 64U}, Bits) || (Name[0] == 'f' && Bits == 8))
    return std::nullopt;
  return NumberType{Name[0], Bits / 8};
}

static const fltSemantics &semanticsOf(unsigned Bytes) {
  return Bytes == 2   ? APFloat::IEEEhalf()
         : Bytes == 4 ? APFloat::IEEEsingle()
                      : APFloat::IEEEdouble();
}

void run::printFloat(raw_ostream &OS, const APInt &Bits) {
  APFloat Number(semanticsOf(Bits.getBitWidth() / 8), Bits);
  char Text[32];
  char *End =
      Bits.getBitWidth() == 64
          ? std::to_chars(Text, std::end(Text), Number.convertToDouble()).ptr
          : std::to_chars(Text, std::end(Text), Number.convertToFloat()).ptr;
  OS << StringRef(Text, End - Text);
}

void NumberType::print(raw_ostream &OS, StringRef Buffer,
                       unsigned Columns) const {
  size_t Count = Buffer.size() / Bytes;
  for (size_t I = 0; I != Count; ++I) {
    APInt Bits(Bytes * 8, 0);
    LoadIntFromMemory(Bits, Buffer.bytes_begin() + I * Bytes, Bytes);
    if (Kind == 'f')
      printFloat(OS, Bits);
    else if (Kind == 'x')
      OS << format_hex_no_prefix(Bits.getZExtValue(), Bytes * 2);
    else
      Bits.print(OS, Kind == 'i');
    OS << ((I + 1) % Columns && I + 1 != Count ? ' ' : '\n');
  }
}

static std::optional<APInt> parseNumber(NumberType Type, StringRef Text) {
  unsigned Width = Type.Bytes * 8;
  if (Type.Kind == 'f') {
    APFloat Number(semanticsOf(Type.Bytes));
    std::optional<APFloat::opStatus> Status = expectedToOptional(
        Number.convertFromString(Text, APFloat::rmNearestTiesToEven));
    if (!Status || (*Status & APFloat::opOverflow))
      return std::nullopt;
    return Number.bitcastToAPInt();
  }
  int64_t Signed = 0;
  uint64_t Unsigned = 0;
  if (Type.Kind == 'i' && !Text.getAsInteger(10, Signed) &&
      isIntN(Width, Signed))
    return APInt(Width, Signed, true);
  if (Type.Kind != 'i' &&
      !Text.getAsInteger(Type.Kind == 'x' ? 16 : 10, Unsigned) &&
      isUIntN(Width, Unsigned))
    return APInt(Width, Unsigned);
  return std::nullopt;
}

Expected<std::string> NumberType::encode(StringRef List) const {
  std::string Buffer;
  for (StringRef Text : split(List, ',')) {
    std::optional<APInt> Bits = parseNumber(*this, Text.trim());
    if (!Bits)
      return makeError("'{0}' is not a number of type {1}{2}", Text, Kind,
                       Bytes * 8);
    uint8_t Stored[8];
    StoreIntToMemory(*Bits, Stored, Bytes);
    Buffer.append(Stored, Stored + Bytes);
  }
  return Buffer;
}
