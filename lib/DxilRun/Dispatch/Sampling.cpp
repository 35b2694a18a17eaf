#include "DxilRun/Dispatch/Sampling.h"

#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

using Point = std::array<double, 3>;
using Place = std::array<int64_t, 3>;
using Color = std::array<double, 4>;

namespace {
/// A face of a cube: the axis that it faces, and those of its u and v.
struct Face {
  struct SignedAxis {
    unsigned Index;
    double Sign;
    double of(const Point &P) const { return P[Index] * Sign; }
  } Out, U, V;

  Point project(const Point &P) const {
    return {(U.of(P) / Out.of(P) + 1) / 2, (V.of(P) / Out.of(P) + 1) / 2};
  }
  Point getDirection(double AtU, double AtV) const {
    Point P;
    P[Out.Index] = Out.Sign;
    P[U.Index] = U.Sign * (2 * AtU - 1);
    P[V.Index] = V.Sign * (2 * AtV - 1);
    return P;
  }
};

constexpr Face Faces[] = {
    {{0, 1}, {2, -1}, {1, -1}}, {{0, -1}, {2, 1}, {1, -1}},
    {{1, 1}, {0, 1}, {2, 1}},   {{1, -1}, {0, 1}, {2, -1}},
    {{2, 1}, {0, 1}, {1, -1}},  {{2, -1}, {0, -1}, {1, -1}}};

/// One lane's use of a texture.
class Lookup {
public:
  Lookup(const Call &Op, unsigned Lane, Storage &Texture, ResourceKind Kind,
         const Sampler &With);

  void run();

private:
  /// Notes if the operand is undefined.
  double get(OperandRole Role, unsigned I = 0);
  double measureLevel();
  double chooseLevel();
  double clampLevel(double Level);
  /// The texel at or before the point, and how far the point is past it.
  std::pair<Place, Point> locate(uint32_t Level, bool IsLinear) const;
  /// Nothing for the border.
  std::optional<uint64_t> findTexel(Place At, uint32_t Level) const;
  Color fetch(Place At, uint32_t Level);
  Color filter(uint32_t Level, Sampler::Filter How);
  void mix(std::optional<Color> &Sum, Color More, double Weight) const;
  void gather();
  void setResult(unsigned I, double Value) const;

  const Call &Op;
  unsigned Lane;
  Storage &Texture;
  ResourceKind Kind;
  const Sampler &With;
  /// Of one face, for a cube.
  unsigned Dimensions;
  Point Given = {}, At = {};
  Place Offset = {};
  uint32_t Layer = 0, FaceIndex = 0;
  bool IsUndefined = false;
};
} // namespace

static uint32_t chooseFace(const Point &P) {
  unsigned Major = 2;
  for (unsigned I : {1, 0})
    if (std::fabs(P[I]) > std::fabs(P[Major]))
      Major = I;
  return 2 * Major + (P[Major] < 0);
}

/// A NaN counts as zero.
static double limit(double X, double Least, double Most) {
  return std::max(std::min(std::isnan(X) ? 0 : X, Most), Least);
}

Lookup::Lookup(const Call &Op, unsigned Lane, Storage &Texture,
               ResourceKind Kind, const Sampler &With)
    : Op(Op), Lane(Lane), Texture(Texture), Kind(Kind), With(With),
      Dimensions(isCube(Kind) ? 2 : countDimensions(Kind)) {
  unsigned Count = countDimensions(Kind);
  for (unsigned I = 0; I != Count; ++I)
    Given[I] = get(OperandRole::Coordinate, I);
  // An offset that is left out is undef, and has the bits of zero.
  for (unsigned I = 0; I != Op.count(OperandRole::Offset); ++I)
    Offset[I] = int32_t(Op.operand(OperandRole::Offset, I).bits(Lane));
  unsigned PerLayer = isCube(Kind) ? std::size(Faces) : 1;
  if (isArray(Kind) && Op.op().Code != OpCode::CalculateLOD) {
    uint32_t Last = Texture.Extent.Layers / PerLayer - 1;
    Layer = PerLayer *
            uint32_t(
                limit(std::rint(get(OperandRole::Coordinate, Count)), 0, Last));
  }
  At = Given;
  if (isCube(Kind)) {
    FaceIndex = chooseFace(Given);
    At = Faces[FaceIndex].project(Given);
  }
}

double Lookup::get(OperandRole Role, unsigned I) {
  Values Operand = Op.operand(Role, I);
  IsUndefined |= Operand.undefined().has(Lane);
  return Operand.real(Lane);
}

/// The level at which a step to the next pixel is one texel long.
double Lookup::measureLevel() {
  double Longest = 0;
  for (auto [Along, Role] : {std::pair(Axis::X, OperandRole::GradientX),
                             std::pair(Axis::Y, OperandRole::GradientY)}) {
    Point Step = {};
    for (unsigned I = 0; I != countDimensions(Kind); ++I) {
      std::optional<double> Slope =
          Op.count(Role) ? get(Role, I) : Op.derive(I, Lane, Along);
      IsUndefined |= !Slope;
      Step[I] = Slope.value_or(0);
    }
    if (isCube(Kind)) {
      // The derivative of the projection.
      const Face &On = Faces[FaceIndex];
      double Out = On.Out.of(Given), Rise = On.Out.of(Step) / Out;
      Step = {(On.U.of(Step) - On.U.of(Given) * Rise) / Out / 2,
              (On.V.of(Step) - On.V.of(Given) * Rise) / Out / 2};
    }
    const std::array<uint32_t, 3> &Size = Texture.Extent.Size;
    Longest =
        std::fmax(Longest, std::hypot(Step[0] * Size[0], Step[1] * Size[1],
                                      Step[2] * Size[2]));
  }
  return std::log2(Longest);
}

double Lookup::chooseLevel() {
  double Level = With.Bias;
  if (Op.count(OperandRole::Level))
    Level += get(OperandRole::Level);
  else if (Op.op().Code != OpCode::SampleCmpLevelZero)
    Level += measureLevel();
  if (Op.count(OperandRole::Bias))
    Level += get(OperandRole::Bias);
  return Level;
}

double Lookup::clampLevel(double Level) {
  Level = limit(Level, With.MinLevel, With.MaxLevel);
  if (Op.count(OperandRole::Clamp))
    if (Values Least = Op.operand(OperandRole::Clamp);
        !Least.undefined().has(Lane))
      Level = std::fmax(Level, Least.real(Lane));
  return Level;
}

std::pair<Place, Point> Lookup::locate(uint32_t Level, bool IsLinear) const {
  constexpr double StepsPerTexel = 256, Furthest = 0x1p40;
  std::array<uint32_t, 3> Size = Texture.Extent.getSize(Level);
  Place Texel = {};
  Point Past = {};
  for (unsigned I = 0; I != Dimensions; ++I) {
    double X = limit(At[I] * Size[I], -Furthest, Furthest);
    if (IsLinear)
      X = std::rint((X - 0.5) * StepsPerTexel) / StepsPerTexel;
    else if (isCube(Kind))
      X = limit(X, 0, Size[I] - 1);
    Texel[I] = int64_t(std::floor(X)) + Offset[I];
    Past[I] = X - std::floor(X);
  }
  return {Texel, Past};
}

static std::optional<uint32_t> address(int64_t X, int64_t Size,
                                       Sampler::Addressing Mode) {
  switch (Mode) {
  case Sampler::Wrap:
    return mod(X, Size);
  case Sampler::Mirror:
    X = mod(X, 2 * Size);
    return X < Size ? X : 2 * Size - 1 - X;
  case Sampler::MirrorOnce:
    return std::min(X < 0 ? ~X : X, Size - 1);
  case Sampler::Clamp:
    return std::clamp<int64_t>(X, 0, Size - 1);
  case Sampler::Border:
    return X >= 0 && X < Size ? std::optional<uint32_t>(X) : std::nullopt;
  }
  llvm_unreachable("unknown addressing");
}

std::optional<uint64_t> Lookup::findTexel(Place Texel, uint32_t Level) const {
  std::array<uint32_t, 3> Size = Texture.Extent.getSize(Level), Inside = {};
  if (isCube(Kind)) {
    // Past an edge lies the next face.
    Point Direction = Faces[FaceIndex].getDirection(
        (double(Texel[0]) + 0.5) / Size[0], (double(Texel[1]) + 0.5) / Size[1]);
    uint32_t Hit = chooseFace(Direction);
    Point There = Faces[Hit].project(Direction);
    for (unsigned I : {0, 1})
      Inside[I] = uint32_t(limit(There[I] * Size[I], 0, Size[I] - 1));
    return Texture.Extent.locate(Inside, Layer + Hit, Level);
  }
  for (unsigned I = 0; I != Dimensions; ++I) {
    std::optional<uint32_t> X = address(Texel[I], Size[I], With.Address[I]);
    if (!X)
      return std::nullopt;
    Inside[I] = *X;
  }
  return Texture.Extent.locate(Inside, Layer, Level);
}

Color Lookup::fetch(Place Texel, uint32_t Level) {
  const TexelFormat &Format = *Texture.Format;
  std::optional<uint64_t> Index = findTexel(Texel, Level);
  Color Found = {0, 0, 0, 1};
  for (unsigned I = 0; I != Format.getChannels(); ++I) {
    if (!Index) {
      Found[I] = With.BorderColor[I];
      continue;
    }
    TexelFormat::Field Own = Format.getField(I);
    uint64_t Bits = Own.extract(
        Texture.read(*Index * Format.getBytes() + Own.Offset, Own.Bytes, {})
            .Bits);
    Found[I] = Format.Kind == TexelFormat::Signed
                   ? double(SignExtend64(Bits, Format.Bits[I]))
               : Format.isInteger() ? double(Bits)
                                    : Format.decode(I, Bits);
  }
  if (Op.count(OperandRole::Compared)) {
    double Reference = get(OperandRole::Compared);
    if (Format.Kind == TexelFormat::UNorm)
      Reference = limit(Reference, 0, 1);
    double Stored = float(Found[0]);
    uint8_t Passing = With.Comparison.value_or(0);
    constexpr uint8_t Unequal = Sampler::Less | Sampler::Greater;
    Found.fill(Reference < Stored    ? bool(Passing & Sampler::Less)
               : Reference > Stored  ? bool(Passing & Sampler::Greater)
               : Reference == Stored ? bool(Passing & Sampler::Equal)
                                     : (Passing & Unequal) == Unequal);
  }
  return Found;
}

void Lookup::mix(std::optional<Color> &Sum, Color More, double Weight) const {
  for (auto [I, Part] : enumerate(More))
    if (With.Combine == Sampler::Average)
      Part = Sum ? (*Sum)[I] + Part * Weight : Part * Weight;
    else if (Sum)
      Part = With.Combine == Sampler::Minimum ? std::fmin((*Sum)[I], Part)
                                              : std::fmax((*Sum)[I], Part);
  Sum = More;
}

Color Lookup::filter(uint32_t Level, Sampler::Filter How) {
  auto [First, Past] = locate(Level, How == Sampler::Linear);
  if (How == Sampler::Point)
    return fetch(First, Level);
  std::optional<Color> Sum;
  for (unsigned Corner = 0; Corner != 1U << Dimensions; ++Corner) {
    Place Texel = First;
    double Weight = 1;
    for (unsigned I = 0; I != Dimensions; ++I) {
      bool IsNext = Corner >> I & 1;
      Texel[I] += IsNext;
      Weight *= IsNext ? Past[I] : 1 - Past[I];
    }
    if (Weight > 0)
      mix(Sum, fetch(Texel, Level), Weight);
  }
  return *Sum;
}

void Lookup::setResult(unsigned I, double Value) const {
  Values Result = Op.result();
  if (Result.type(I)->isFloatingPointTy())
    Result.setReal(Lane, Value, I);
  else
    Result.set(Lane, {uint64_t(int64_t(limit(Value, INT32_MIN, UINT32_MAX)))},
               I);
}

void Lookup::gather() {
  static constexpr Place Corners[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  Place First = locate(0, /*IsLinear=*/true).first;
  for (auto [I, Corner] : enumerate(Corners)) {
    Place Texel = {First[0] + Corner[0], First[1] + Corner[1]};
    if (Op.count(OperandRole::Component)) {
      uint64_t Channel = Op.operand(OperandRole::Component).bits(Lane);
      setResult(I, fetch(Texel, 0)[Channel % 4]);
    } else {
      // A raw gather gives whole texels.
      std::optional<uint64_t> Index = findTexel(Texel, 0);
      unsigned Bytes = Texture.Format->getBytes();
      Op.result().set(
          Lane,
          Index ? Texture.read(*Index * Bytes, std::min(Bytes, 8U), {})
                : Scalar(),
          I);
    }
  }
}

void Lookup::run() {
  constexpr unsigned Status = 4;
  Values Result = Op.result();
  double Last = Texture.Extent.Levels - 1;
  if (Op.op().Code == OpCode::CalculateLOD) {
    double Level = chooseLevel();
    bool IsClamped = Op.operand(OperandRole::IsClamped).bits(Lane);
    setResult(0, IsClamped ? limit(clampLevel(Level), 0, Last) : Level);
  } else if (is_contained({OpCode::TextureGather, OpCode::TextureGatherCmp,
                           OpCode::TextureGatherRaw},
                          Op.op().Code)) {
    gather();
  } else {
    double Level = clampLevel(chooseLevel());
    Sampler::Filter How = Level > 0 ? With.Minify : With.Magnify;
    Level = limit(Level, 0, Last);
    if (With.BetweenLevels == Sampler::Point)
      Level = std::floor(Level + 0.5);
    double Past = Level - std::floor(Level);
    std::optional<Color> Sum;
    mix(Sum, filter(uint32_t(Level), How), 1 - Past);
    if (Past > 0)
      mix(Sum, filter(uint32_t(Level) + 1, How), Past);
    for (auto [I, Value] : enumerate(*Sum))
      setResult(I, Value);
  }
  if (Result.size() > Status)
    Result.set(Lane, {Texture.MappedSize >= Texture.Size}, Status);
  for (unsigned I = 0; IsUndefined && I != Result.size(); ++I)
    Result.set(Lane, {Result.bits(Lane, I), true}, I);
}

void run::sample(const Call &Op, unsigned Lane, Storage &Texture,
                 ResourceKind Kind, const Sampler &With) {
  Lookup(Op, Lane, Texture, Kind, With).run();
}
