// Which elements of a signature may share a row.
#include "DxilValidate/Metadata/Elements.h"

using namespace llvm;
using namespace dxc;

namespace {
/// An element that is indexed ties each of its rows to its neighbours.
enum Ties : uint8_t { Above = 1, Below = 2 };

/// One row of an element.
struct Slice {
  ElementUse Use;
  Interpolation Mode;
  /// Zero for 64 bits, which go with any width.
  unsigned Bits;
  unsigned Begin, End;
  uint8_t Tied;

  bool cannotBeIndexed() const {
    return Use == ElementUse::SystemValue || Use == ElementUse::Generated;
  }
  /// Others may not tie its row to more rows than it does itself.
  bool fixesTies() const {
    return cannotBeIndexed() || Use == ElementUse::TessFactor;
  }
  /// Ranks rise from the left of a row to its right.
  unsigned getRank() const {
    return (Use != ElementUse::Arbitrary) + (Use == ElementUse::Generated);
  }
};
} // namespace

static bool restricts(const Slice &Fixed, const Slice &Other) {
  return Fixed.fixesTies() && Other.Tied & ~Fixed.Tied;
}

static std::optional<Rule> findConflict(const Slice &Old, const Slice &New) {
  if (restricts(Old, New) || restricts(New, Old))
    return Rule::SignatureIndexConflict;
  if (Old.Mode != Interpolation::Undefined && Old.Mode != New.Mode)
    return Rule::InterpModeInOneRow;
  if (Old.Bits && Old.Bits != New.Bits)
    return Rule::SignatureDataWidth;
  if (Old.Begin < New.End && New.Begin < Old.End)
    return Rule::SignatureOverlap;
  auto [Left, Right] =
      Old.Begin < New.Begin ? std::tie(Old, New) : std::tie(New, Old);
  if (Left.getRank() > Right.getRank())
    return Rule::SignatureIllegalComponentOrder;
  return std::nullopt;
}

static Slice getSlice(const SignatureElement &E, unsigned Row, ElementUse Use,
                      bool HasMinPrecision) {
  unsigned Bits = getComponentInfo(E.Type).Bits;
  if (Bits > 32)
    Bits = 0;
  else if (Bits != 16 || HasMinPrecision)
    Bits = 32;
  uint8_t Tied = (Row ? Above : 0) | (Row + 1 != E.Rows ? Below : 0);
  unsigned Begin = E.StartColumn;
  return {Use, E.Mode, Bits, Begin, Begin + E.Columns, Tied};
}

void dxc::checkPacking(Subject &S, const EntryPoint &Entry, SignatureKind In) {
  // By stream and row. Nothing is placed that conflicts, so rows stay short.
  SmallDenseMap<std::pair<unsigned, unsigned>, SmallVector<Slice, 4>, 16> Rows;
  for (const SignatureElement &E : Entry.IO[In]) {
    ElementRules Rules{S.Found, Entry, In, E};
    uint64_t Column = E.isAllocated() ? E.StartColumn : 0;
    uint64_t Row = E.isAllocated() ? E.StartRow : 0;
    if (!Rules.require(Column + E.Columns <= 4 &&
                           Row + E.Rows <= MaxSignatureRows,
                       Rule::SignatureOutOfRange))
      continue;
    ElementUse Use = getElementUse(E.Kind, Entry.Kind, In);
    if (!E.isAllocated() || !E.Columns || Use == ElementUse::Forbidden ||
        Use == ElementUse::Unpacked || Use == ElementUse::Target)
      continue;

    for (unsigned I = 0; I != E.Rows; ++I) {
      Slice New = getSlice(E, I, Use, S.hasMinPrecision());
      auto &Placed = Rows[{E.Stream % MaxStreams, Row + I}];
      bool Fits = all_of(Placed, [&](const Slice &Old) {
        std::optional<Rule> Broken = findConflict(Old, New);
        return !Broken || Rules.require(false, *Broken);
      });
      if (!Fits)
        break;
      Placed.push_back(New);
    }
  }
}
