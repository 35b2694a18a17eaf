// The formats of texels, and their order in a texture.
#ifndef DXC_LIB_DXILRUN_TEXELS_H
#define DXC_LIB_DXILRUN_TEXELS_H

#include "DXIL/Resources.h"

namespace dxc::run {

struct TexelFormat {
  enum Encoding : uint8_t { Float, Signed, Unsigned, UNorm, SNorm, SRGB };

  /// As in GLSL's layout qualifiers.
  llvm::StringLiteral Name;
  Encoding Kind;
  /// Of each channel, from the lowest bits up; zero for one that it lacks.
  std::array<uint8_t, 4> Bits;

  unsigned getChannels() const { return 4 - llvm::count(Bits, 0); }
  unsigned getBytes() const {
    return (Bits[0] + Bits[1] + Bits[2] + Bits[3]) / 8;
  }
  bool isInteger() const { return Kind == Signed || Kind == Unsigned; }
  /// Whether its channels share a word, and do not each fill whole bytes.
  bool isPacked() const { return Bits[0] % 8; }

  /// The bytes of a texel that hold a channel, and its place in them.
  struct Field {
    unsigned Offset, Bytes, Shift;
    uint64_t Mask;

    uint64_t extract(uint64_t From) const { return From >> Shift & Mask; }
  };
  Field getField(unsigned Channel) const;

  /// Between the bits of a channel and its value, unless isInteger().
  double decode(unsigned Channel, uint64_t Stored) const;
  uint64_t encode(unsigned Channel, double Value) const;

  /// The error lists the names.
  static llvm::Expected<const TexelFormat *> find(llvm::StringRef Name);
  /// 32 bits for each component that a typed resource declares, or 64 for a
  /// 64-bit integer. Only a read-only buffer has three; others get four.
  /// Only the HLSL type of \p Declared tells 64-bit components from words.
  static const TexelFormat &getDefault(const ResourceProperties &Properties,
                                       const Resource *Declared = nullptr);
};

/// Texels are packed tightly, and ordered by layer, level, depth, row, column
/// and sample. A cube has a layer for each face.
struct TextureExtent {
  /// Width, height and depth.
  std::array<uint32_t, 3> Size = {1, 1, 1};
  uint32_t Layers = 1, Levels = 1, Samples = 1;

  std::array<uint32_t, 3> getSize(uint32_t Level) const;
  /// Saturates.
  uint64_t countTexels() const;
  /// The index of a texel; nothing if it is outside.
  std::optional<uint64_t> locate(std::array<uint32_t, 3> Position,
                                 uint32_t Layer, uint32_t Level,
                                 uint32_t Sample = 0) const;
};

/// How many coordinates a texture of \p Kind has, without the layer.
unsigned countDimensions(ResourceKind Kind);
bool isArray(ResourceKind Kind);
bool isCube(ResourceKind Kind);

} // namespace dxc::run

#endif
