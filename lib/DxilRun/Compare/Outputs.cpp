#include "DxilRun/Compare/Outputs.h"

#include "DXIL/SmallFloats.h"
#include "DxilAnalysis/Precision.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;
using run::Scalar;

Place &Places::get(const Twine &Name, Place::Nature Kind, const char *Pattern) {
  SmallString<64> Buffer;
  auto [Entry, IsNew] = ByName.try_emplace(Name.toStringRef(Buffer));
  if (IsNew)
    Entry->second = {Entry->first(), Key(Entry->first()), Kind, Pattern};
  return Entry->second;
}

static std::string describeTexel(const run::TextureExtent &Extent,
                                 uint64_t Texel) {
  uint64_t Sample = Texel % Extent.Samples;
  Texel /= Extent.Samples;
  uint64_t Rows = Texel / Extent.Size[0];
  std::string Text = formatv("texel ({0}, {1}, {2})", Texel % Extent.Size[0],
                             Rows % Extent.Size[1], Rows / Extent.Size[1]);
  return Extent.Samples > 1 ? Text + ", sample " + utostr(Sample) : Text;
}

std::string Spot::describe() const {
  std::string Within = utostr(Offset);
  if (Where->Stride) {
    uint64_t Element = Offset / Where->Stride;
    Within = utostr(Offset % Where->Stride) + " of " +
             (Where->Extent ? describeTexel(*Where->Extent, Element)
                            : "element " + utostr(Element));
  }
  return formatv(/*Validate=*/false, Where->Pattern, Where->Name, Instance,
                 Within);
}

Output Output::make(Spot At, Scalar Value, unsigned Width, Type *T,
                    const Instruction *Writer, const llvm::Value *Source) {
  // Raw buffers take floats as integers.
  if (const auto *Cast = dyn_cast_or_null<BitCastInst>(Source)) {
    Source = Cast->getOperand(0);
    T = Source->getType()->getScalarType();
  }
  const auto *Math = dyn_cast_or_null<Instruction>(Source);
  bool IsReal = T && T->isFloatingPointTy() && Width >= 16;
  bool IsPrecise = isa_and_nonnull<BinaryOperator, CallInst>(Math) && IsReal &&
                   hasPrecision(*Math) && isPrecise(*Math);
  return {At, Value, uint8_t(Width), IsReal, IsPrecise, Writer};
}

double Output::decode(uint64_t Bits) const {
  return IsReal ? decodeReal(Bits, Width) : double(SignExtend64(Bits, Width));
}

std::string Output::describe(std::optional<Scalar> Found) const {
  if (!Found)
    return "nothing";
  if (Found->IsUndefined)
    return "undefined";
  if (Width == 1)
    return Found->Bits ? "true" : "false";
  std::string Text;
  raw_string_ostream OS(Text);
  if (IsReal)
    OS << format(Width == 64 ? "%.17g" : "%.9g", decode(Found->Bits));
  else
    OS << SignExtend64(Found->Bits, Width);
  OS << " (" << format_hex(Found->Bits, 2 + Width / 4) << ')';
  return Text;
}

/// Without the top bit, which leaves room for the map's own keys.
static uint64_t getSlot(Key Name) { return Name.bits() >> 1; }

bool Outcome::isFull() {
  if (Given.size() + Written.size() + Objects <= MaxValues)
    return false;
  if (Unfinished.empty())
    Unfinished = formatv("it reads and writes more than {0} values", MaxValues);
  return true;
}

void Outcome::add(const Output &New) {
  if (!isFull())
    Written[getSlot(New.At.getKey())] = New;
}

const Output *Outcome::find(Spot At) const {
  const auto *Found = Written.find(getSlot(At.getKey()));
  return Found == Written.end() ? nullptr : &Found->second;
}

std::optional<Scalar> Outcome::valueAt(const Output &Other) {
  if (Other.At.Where->isMemory()) {
    Usage Wanted = {Other.IsReal ? Usage::Real : Usage::Integer};
    return read(Other.At, Other.Width / 8,
                [&]() -> const Usage & { return Wanted; });
  }
  const Output *Own = find(Other.At);
  if (!Own && Other.At.Where->Kind == Place::Event)
    return std::nullopt;
  if (!Own)
    return Scalar::undefined();
  // One side may have a minimum precision where the other has 32 bits.
  if (Own->Width != Other.Width && Own->IsReal && Other.IsReal)
    return Scalar{encodeReal(Own->decode(Own->Value.Bits), Other.Width),
                  Own->Value.IsUndefined};
  return Own->Value;
}

/// Calls \p Visit with each word that some bytes touch, the mask of their bits
/// in it, and how far those are to the left of their place in the scalar.
static void
forEachWord(uint64_t Offset, unsigned Bytes,
            function_ref<void(uint64_t Word, uint32_t Mask, int Shift)> Visit) {
  for (uint64_t At = Offset, End = Offset + Bytes; At != End;) {
    unsigned Count = std::min(End - At, 4 - At % 4);
    Visit(At / 4, maskTrailingOnes<uint32_t>(Count * 8) << At % 4 * 8,
          (int(At % 4) - int(At - Offset)) * 8);
    At += Count;
  }
}

static uint64_t shiftLeft(uint64_t Bits, int Count) {
  return Count < 0 ? Bits >> -Count : Bits << Count;
}

Scalar Outcome::read(Spot At, unsigned Bytes,
                     function_ref<const Usage &()> Wanted) {
  Key Memory = At.Where->Seed / At.Instance;
  Scalar Result;
  forEachWord(At.Offset, Bytes, [&](uint64_t Index, uint32_t Mask, int Shift) {
    Word Now = Words.lookup(getSlot(Memory / Index));
    if (Mask & ~Now.Changed) {
      Now.Bits |= Given.getWord(Memory, Index, Bytes, Wanted) & ~Now.Changed;
      Result.IsUndefined |= At.Where->Kind == Place::FreshMemory;
    }
    Result.Bits |= shiftLeft(Now.Bits & Mask, -Shift);
    Result.IsUndefined |= bool(Now.Undefined & Mask);
  });
  return Result;
}

void Outcome::write(const Output &New) {
  Key Memory = New.At.Where->Seed / New.At.Instance;
  forEachWord(New.At.Offset, New.Width / 8,
              [&](uint64_t Index, uint32_t Mask, int Shift) {
                Word &Now = Words[getSlot(Memory / Index)];
                Now.Bits &= ~Mask;
                Now.Bits |= shiftLeft(New.Value.Bits, Shift) & Mask;
                Now.Changed |= Mask;
                Now.Undefined &= ~Mask;
                Now.Undefined |= New.Value.IsUndefined ? Mask : 0;
              });
  add(New);
}

void Outcome::note(const run::Finding &Found) {
  if (!findFault(Found.Kind))
    Faults.push_back(Found);
}

const run::Finding *Outcome::findFault(run::Finding::Category Kind) const {
  auto Found =
      find_if(Faults, [&](const run::Finding &F) { return F.Kind == Kind; });
  return Found == Faults.end() ? nullptr : &*Found;
}
