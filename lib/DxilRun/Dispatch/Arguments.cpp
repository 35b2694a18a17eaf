#include "DxilRun/Dispatch/Arguments.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

static constexpr StringLiteral Filters[] = {"point", "linear"};
static constexpr StringLiteral Addresses[] = {"wrap", "mirror", "clamp",
                                              "border", "mirror-once"};
static constexpr StringLiteral Comparisons[] = {
    "never",   "less",      "equal",         "less-equal",
    "greater", "not-equal", "greater-equal", "always"};

template <typename Choice>
static bool choose(ArrayRef<StringLiteral> Names, StringRef Word,
                   Choice &Into) {
  const auto *Found = find(Names, Word);
  if (Found != Names.end())
    Into = Choice(Found - Names.begin());
  return Found != Names.end();
}

/// Reads a word of the form NAME=VALUE.
static bool setDetail(Sampler &S, StringRef Name, StringRef Value) {
  static constexpr StringLiteral Stages[] = {"min", "mag", "mip"};
  static constexpr StringLiteral Axes[] = {"u", "v", "w"};
  static constexpr StringLiteral Numbers[] = {"bias", "min-lod", "max-lod"};
  unsigned I = 0;
  if (choose(Stages, Name, I))
    return choose(Filters, Value,
                  *std::array{&S.Minify, &S.Magnify, &S.BetweenLevels}[I]);
  if (choose(Axes, Name, I))
    return choose(Addresses, Value, S.Address[I]);
  double Number = 0;
  if (!choose(Numbers, Name, I) || Value.getAsDouble(Number) ||
      std::isnan(Number))
    return false;
  *std::array{&S.Bias, &S.MinLevel, &S.MaxLevel}[I] = float(Number);
  return true;
}

Expected<Sampler> Sampler::parse(StringRef Text) {
  Sampler S;
  for (StringRef Word : split(Text, ',')) {
    if (choose(Filters, Word, S.Minify)) {
      S.Magnify = S.BetweenLevels = S.Minify;
    } else if (choose(Addresses, Word, S.Address[0])) {
      S.Address.fill(S.Address[0]);
      S.IsSimple &= S.Address[0] != MirrorOnce;
    } else if (uint8_t Passing = 0; choose(Comparisons, Word, Passing)) {
      S.Comparison = Passing;
    } else if (setDetail(S, Word.split('=').first, Word.split('=').second)) {
      S.IsSimple = false;
    } else {
      return makeError("'{0}' does not describe a sampler\n"
                       "note: the words are {1}; {2}; and {3}",
                       Word, join(ArrayRef(Filters), ", "),
                       join(ArrayRef(Addresses), ", "),
                       join(ArrayRef(Comparisons), ", "));
    }
  }
  return S;
}

TexelKind run::getTexelKind(const TexelFormat &Format) {
  return Format.Kind == TexelFormat::Signed     ? TexelKind::Signed
         : Format.Kind == TexelFormat::Unsigned ? TexelKind::Unsigned
                                                : TexelKind::Float;
}

Error run::checkTexelKind(const TexelFormat &Format, TexelKind Kind) {
  static constexpr StringLiteral Kinds[] = {"floats", "signed integers",
                                            "unsigned integers"};
  if (getTexelKind(Format) == Kind)
    return Error::success();
  return makeError("the shader reads {0}, but the format {1} gives {2}",
                   Kinds[size_t(Kind)], Format.Name,
                   Kinds[size_t(getTexelKind(Format))]);
}

Error run::reportUnbound(StringRef What, Register Where) {
  return makeError("{0} is not bound\nnote: add --bind {1}={2}", What,
                   Where.str(),
                   Where.isSampler() ? "linear,clamp or the like"
                                     : "FILE, or a number of zero bytes");
}

static std::string getSizeForm(ResourceKind Kind) {
  if (isCube(Kind))
    return isArray(Kind) ? "SIDExSIDExFACES" : "SIDExSIDEx6";
  static constexpr StringLiteral Sides[] = {"WIDTH", "HEIGHT", "DEPTH"};
  return join(ArrayRef(Sides).take_front(countDimensions(Kind)), "x") +
         (isArray(Kind) ? "xLAYERS" : "");
}

static Expected<TextureExtent>
measureTexture(const run::Argument &A, ResourceKind Kind, Register Where) {
  std::string Form = getSizeForm(Kind);
  bool Fits = A.Size.size() == StringRef(Form).count('x') + 1;
  if (Fits && isCube(Kind))
    Fits = A.Size[0] == A.Size[1] && A.Size[2] % 6 == 0 &&
           (A.Size[2] == 6 || isArray(Kind));
  if (!Fits)
    return makeError("the texture needs a size of the form {0}\n"
                     "note: give it with --size {1}={0}",
                     Form, Where.str());

  TextureExtent Extent;
  SmallVector<uint32_t, 3> Sides = A.Size;
  if (isArray(Kind) || isCube(Kind))
    Extent.Layers = Sides.pop_back_val();
  copy(Sides, Extent.Size.begin());
  Extent.Levels = A.Levels;
  Extent.Samples = A.Samples;
  bool HasSamples = ResourceProperties{Kind}.isMultisampled();
  if (uint32_t Most = HasSamples ? 1 : bit_width(*max_element(Sides));
      A.Levels > Most)
    return makeError("the texture can have at most {0} levels", Most);
  if (A.Samples > 1 && !HasSamples)
    return makeError("it is not multisampled, so --samples does not apply");

  uint64_t Bytes =
      SaturatingMultiply<uint64_t>(Extent.countTexels(), A.Format->getBytes());
  if (Bytes != A.Bytes.size())
    return makeError(
        "{0:$[x]} texels of {1}{5} take {2} bytes, but {3} are bound\n"
        "note: --format {4}=FORMAT chooses another format",
        iterator_range(A.Size), A.Format->Name, Bytes, A.Bytes.size(),
        Where.str(),
        A.Levels > 1    ? ", with their levels,"
        : A.Samples > 1 ? ", with their samples,"
                        : "");
  return Extent;
}

Expected<TextureExtent> run::Argument::getExtent(ResourceKind Kind,
                                                 Register Where) const {
  bool IsTyped = ResourceProperties{Kind}.isTyped();
  assert((Format || !IsTyped) && "the caller chooses a format");
  if (IsTyped && Kind != ResourceKind::TypedBuffer)
    return measureTexture(*this, Kind, Where);
  if (!Size.empty() || Levels > 1 || Samples > 1)
    return makeError("it is no texture, so {0} does not apply",
                     !Size.empty() ? "--size"
                     : Levels > 1  ? "--levels"
                                   : "--samples");
  if (!IsTyped && Format)
    return makeError("it has no texels, so --format does not apply");
  if (IsTyped && Bytes.size() % Format->getBytes())
    return makeError("{0} bytes are no whole number of {1} elements",
                     Bytes.size(), Format->Name);
  return TextureExtent();
}
