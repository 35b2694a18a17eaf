#include "DxilRun/Texels.h"

#include "DXIL/SmallFloats.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

// Formats of one, two and four channels.
#define FAMILY(Suffix, Kind, Bits)                                             \
  {"r" Suffix, TexelFormat::Kind, {Bits}},                                     \
      {"rg" Suffix, TexelFormat::Kind, {Bits, Bits}}, {                        \
    "rgba" Suffix, TexelFormat::Kind, { Bits, Bits, Bits, Bits }               \
  }

static constexpr TexelFormat Formats[] = {
    FAMILY("32f", Float, 32),
    FAMILY("32i", Signed, 32),
    FAMILY("32ui", Unsigned, 32),
    {"rgb32f", TexelFormat::Float, {32, 32, 32}},
    {"rgb32i", TexelFormat::Signed, {32, 32, 32}},
    {"rgb32ui", TexelFormat::Unsigned, {32, 32, 32}},
    FAMILY("16f", Float, 16),
    FAMILY("16i", Signed, 16),
    FAMILY("16ui", Unsigned, 16),
    FAMILY("16", UNorm, 16),
    FAMILY("16_snorm", SNorm, 16),
    FAMILY("8i", Signed, 8),
    FAMILY("8ui", Unsigned, 8),
    FAMILY("8", UNorm, 8),
    FAMILY("8_snorm", SNorm, 8),
    {"r64i", TexelFormat::Signed, {64}},
    {"r64ui", TexelFormat::Unsigned, {64}},
    {"rgb10_a2", TexelFormat::UNorm, {10, 10, 10, 2}},
    {"r11f_g11f_b10f", TexelFormat::Float, {11, 11, 10}},
    {"srgb8_a8", TexelFormat::SRGB, {8, 8, 8, 8}},
    {"d32f", TexelFormat::Float, {32}},
};
#undef FAMILY

constexpr unsigned AlphaChannel = 3;

TexelFormat::Field TexelFormat::getField(unsigned Channel) const {
  unsigned Before = 0;
  for (unsigned Width : ArrayRef(Bits).take_front(Channel))
    Before += Width;
  uint64_t Mask = maxUIntN(Bits[Channel]);
  return isPacked() ? Field{0, getBytes(), Before, Mask}
                    : Field{Before / 8, Bits[Channel] / 8U, 0, Mask};
}

/// The floats of 10 and 11 bits are halves without a sign and some last bits.
static FloatFormat getUnsignedFloat(unsigned Bits) { return {5, Bits - 5}; }

double TexelFormat::decode(unsigned Channel, uint64_t Stored) const {
  assert(!isInteger() && "integers are not converted");
  unsigned Width = Bits[Channel];
  if (Kind == Float)
    return isPacked() ? getUnsignedFloat(Width).decode(Stored)
                      : decodeReal(Stored, Width);
  if (Kind == SNorm)
    return std::max(double(SignExtend64(Stored, Width)) / maxIntN(Width), -1.0);
  double Value = double(Stored) / maxUIntN(Width);
  if (Kind != SRGB || Channel == AlphaChannel)
    return Value;
  return Value <= 0.04045 ? Value / 12.92
                          : std::pow((Value + 0.055) / 1.055, 2.4);
}

uint64_t TexelFormat::encode(unsigned Channel, double Value) const {
  assert(!isInteger() && "integers are not converted");
  unsigned Width = Bits[Channel];
  // Direct3D narrows floats towards zero.
  if (Kind == Float && isPacked())
    return getUnsignedFloat(Width).encode(Value <= 0 ? 0 : Value,
                                          Rounding::TowardZero);
  if (Kind == Float)
    return Width == 16 ? HalfFormat.encode(Value, Rounding::TowardZero)
                       : encodeReal(Value, Width);
  if (std::isnan(Value))
    return 0;
  if (Kind == SNorm)
    return std::llround(std::clamp(Value, -1.0, 1.0) * maxIntN(Width)) &
           maxUIntN(Width);
  Value = std::clamp(Value, 0.0, 1.0);
  if (Kind == SRGB && Channel != AlphaChannel)
    Value = Value <= 0.0031308 ? Value * 12.92
                               : 1.055 * std::pow(Value, 1 / 2.4) - 0.055;
  return std::llround(Value * maxUIntN(Width));
}

Expected<const TexelFormat *> TexelFormat::find(StringRef Name) {
  SmallVector<StringRef, 64> Names;
  for (const TexelFormat &Format : Formats) {
    if (Format.Name.equals_insensitive(Name))
      return &Format;
    Names.push_back(Format.Name);
  }
  return makeError("there is no format '{0}'\nnote: the formats are {1}", Name,
                   join(Names, ", "));
}

/// The T of Texture2D<T>, if it is known.
static const Type *getDeclaredTexel(const Resource *Declared) {
  if (!Declared || !Declared->HlslType)
    return nullptr;
  const StructType *Class = Declared->getStructType();
  return Class && Class->getNumElements() ? Class->getElementType(0) : nullptr;
}

const TexelFormat &TexelFormat::getDefault(const ResourceProperties &Properties,
                                           const Resource *Declared) {
  using Type = ComponentType;
  Type Element = Properties.Element;
  unsigned Channels = std::clamp(Properties.ElementCount, 1U, 4U), Width = 32;
  Encoding Kind = Float;
  if (is_contained({Type::I16, Type::I32, Type::I64}, Element))
    Kind = Signed;
  else if (is_contained({Type::I1, Type::U16, Type::U32, Type::U64}, Element))
    Kind = Unsigned;
  const llvm::Type *Texel = getDeclaredTexel(Declared);
  if (Texel && Texel->getScalarSizeInBits() == 64) {
    if (Texel->isIntegerTy()) {
      Width = 64;
      Channels = 1;
    } else {
      // Other 64-bit components are read as pairs of words.
      Channels = Texel->getPrimitiveSizeInBits() > 64 ? 4 : 2;
    }
    Kind = Kind == Signed ? Signed : Unsigned;
  }
  if (Channels == 3 &&
      (Properties.Kind != ResourceKind::TypedBuffer || Properties.IsUAV))
    Channels = 4;
  return *find_if(Formats, [&](const TexelFormat &Format) {
    return Format.Kind == Kind && Format.Bits[0] == Width &&
           Format.getChannels() == Channels;
  });
}

std::array<uint32_t, 3> TextureExtent::getSize(uint32_t Level) const {
  std::array<uint32_t, 3> Result = Size;
  for (uint32_t &Side : Result)
    Side = Level < 32 ? std::max(Side >> Level, 1U) : 1;
  return Result;
}

/// The texels of one layer in the levels below \p End.
static uint64_t countLevels(const TextureExtent &Extent, uint32_t End) {
  uint64_t Sum = 0;
  for (uint32_t Level = 0; Level != End; ++Level) {
    uint64_t Count = Extent.Samples;
    for (uint64_t Side : Extent.getSize(Level))
      Count = SaturatingMultiply(Count, Side);
    Sum = SaturatingAdd(Sum, Count);
  }
  return Sum;
}

uint64_t TextureExtent::countTexels() const {
  return SaturatingMultiply<uint64_t>(countLevels(*this, Levels), Layers);
}

std::optional<uint64_t> TextureExtent::locate(std::array<uint32_t, 3> Position,
                                              uint32_t Layer, uint32_t Level,
                                              uint32_t Sample) const {
  if (Layer >= Layers || Level >= Levels || Sample >= Samples)
    return std::nullopt;
  std::array<uint32_t, 3> Sides = getSize(Level);
  uint64_t Index = 0;
  for (unsigned I : {2, 1, 0}) {
    if (Position[I] >= Sides[I])
      return std::nullopt;
    Index = Index * Sides[I] + Position[I];
  }
  return Layer * countLevels(*this, Levels) + countLevels(*this, Level) +
         Index * Samples + Sample;
}

unsigned run::countDimensions(ResourceKind Kind) {
  if (Kind == ResourceKind::Texture3D || isCube(Kind))
    return 3;
  return is_contained({ResourceKind::Texture1D, ResourceKind::Texture1DArray,
                       ResourceKind::TypedBuffer},
                      Kind)
             ? 1
             : 2;
}

bool run::isArray(ResourceKind Kind) {
  return (Kind >= ResourceKind::Texture1DArray &&
          Kind <= ResourceKind::TextureCubeArray) ||
         Kind == ResourceKind::FeedbackTexture2DArray;
}

bool run::isCube(ResourceKind Kind) {
  return Kind == ResourceKind::TextureCube ||
         Kind == ResourceKind::TextureCubeArray;
}
