// First fit, the largest first. DXIL wants a user's values to the left of a
// system value, and that to the left of a generated one, so they are placed in
// this order.
#include "DxilStages/Packing.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::stages;

constexpr unsigned RowColumns = 4;

namespace {
struct Row {
  Interpolation Mode = Interpolation::Undefined;
  unsigned Width = 0;
  /// A bit for each column that cannot be given out.
  unsigned Taken = 0;
  bool IsIndexed = false, HasFactor = false;

  bool accepts(const Parcel &P) const {
    if (!Taken)
      return true;
    if (Mode != P.Mode || Width != P.Width)
      return false;
    if (P.Use == ElementUse::Arbitrary)
      return P.Rows == 1 || !HasFactor;
    return !IsIndexed && !HasFactor;
  }
};

class Packer {
public:
  explicit Packer(ArrayRef<Parcel> Parcels) : Parcels(Parcels) {}
  std::vector<Piece> run();

private:
  SmallVector<size_t, 16> select(ElementUse Use) const;
  bool fits(const Parcel &P, Register At) const;
  void put(Piece New);
  void putWhole(size_t Index, Register At) {
    put({Index, 0, Parcels[Index].Columns, At});
  }
  void putFirstFit(size_t Index);
  void putFactor(size_t Index);
  void putDistances();
  void scatter(Piece Whole, ArrayRef<unsigned> Hosts);
  void dissolve(unsigned Number);
  void closeGaps();

  ArrayRef<Parcel> Parcels;
  SmallVector<Row, MaxSignatureRows> Rows;
  std::vector<Piece> Pieces;
};
} // namespace

static unsigned getMask(unsigned Column, unsigned Count) {
  return maskTrailingOnes<unsigned>(Count) << Column;
}

SmallVector<size_t, 16> Packer::select(ElementUse Use) const {
  auto Chosen = to_vector<16>(make_filter_range(
      seq(Parcels.size()), [&](size_t I) { return Parcels[I].Use == Use; }));
  sort(Chosen, [&](size_t A, size_t B) {
    return std::tie(Parcels[A].Rows, Parcels[A].Columns, B) >
           std::tie(Parcels[B].Rows, Parcels[B].Columns, A);
  });
  return Chosen;
}

bool Packer::fits(const Parcel &P, Register At) const {
  // Nothing that is there may be to the right of a system value.
  unsigned Needed = getMask(At.Column, P.Use == ElementUse::Arbitrary
                                           ? P.Columns
                                           : RowColumns - At.Column);
  return all_of(
      ArrayRef(Rows).drop_front(At.Row).take_front(P.Rows),
      [&](const Row &R) { return R.accepts(P) && !(R.Taken & Needed); });
}

void Packer::put(Piece New) {
  const Parcel &P = Parcels[New.Parcel];
  Rows.resize(std::max<size_t>(Rows.size(), New.At.Row + P.Rows));
  for (Row &R : MutableArrayRef(Rows).slice(New.At.Row, P.Rows)) {
    R.Mode = P.Mode;
    R.Width = P.Width;
    R.Taken |= getMask(New.At.Column, New.Columns);
    R.IsIndexed |= P.Rows > 1;
  }
  Pieces.push_back(New);
}

void Packer::putFirstFit(size_t Index) {
  const Parcel &P = Parcels[Index];
  // It fits in a new row at the latest.
  for (unsigned Number = 0;; ++Number)
    for (unsigned Column = 0; Column + P.Columns <= RowColumns; ++Column)
      if (fits(P, {Number, Column}))
        return putWhole(Index, {Number, Column});
}

void Packer::putFactor(size_t Index) {
  Register At = {unsigned(Rows.size()), Parcels[Index].Old.Column};
  putWhole(Index, At);
  for (Row &R : drop_begin(Rows, At.Row)) {
    R.HasFactor = true;
    R.Taken = getMask(At.Column, RowColumns - At.Column);
  }
}

/// They get rows of their own, of which DXIL allows two.
void Packer::putDistances() {
  SmallVector<size_t, 16> Distances = select(ElementUse::ClipOrCull);
  unsigned First = Rows.size();
  // The rows that lay between them close later.
  for (size_t Index : Distances) {
    Register Old = Parcels[Index].Old;
    putWhole(Index, {First + Old.Row, Old.Column});
  }
  for (Row &R : drop_begin(Rows, First))
    if (R.Taken)
      R.Taken = getMask(0, RowColumns);
  closeGaps();
}

void Packer::scatter(Piece Whole, ArrayRef<unsigned> Hosts) {
  for (unsigned Host : Hosts)
    for (unsigned Column = 0; Column != RowColumns && Whole.Columns; ++Column) {
      unsigned Free =
          countr_zero((Rows[Host].Taken | 1U << RowColumns) >> Column);
      if (unsigned Count = std::min(Free, Whole.Columns)) {
        put({Whole.Parcel, Whole.First, Count, {Host, Column}});
        Whole.First += Count;
        Whole.Columns -= Count;
      }
    }
  assert(!Whole.Columns && "the hosts have room");
}

/// Empties a row into the gaps of others, if they have room for all of it.
void Packer::dissolve(unsigned Number) {
  const Row &Own = Rows[Number];
  auto IsHere = [&](const Piece &P) { return P.At.Row == Number; };
  auto Here = to_vector<4>(make_filter_range(Pieces, IsHere));
  if (Own.IsIndexed ||
      !all_of(Here, [&](const Piece &P) { return Parcels[P.Parcel].MaySplit; }))
    return;
  SmallVector<unsigned, 8> Hosts;
  int Room = 0;
  for (auto [Other, R] : enumerate(Rows))
    if (Other != Number && R.Taken && R.Mode == Own.Mode &&
        R.Width == Own.Width) {
      Hosts.push_back(Other);
      Room += RowColumns - popcount(R.Taken);
    }
  if (Room < popcount(Own.Taken))
    return;
  erase_if(Pieces, IsHere);
  Rows[Number] = {};
  for (const Piece &P : Here)
    scatter(P, Hosts);
}

void Packer::closeGaps() {
  auto IsEmpty = [](const Row &R) { return !R.Taken; };
  for (Piece &P : Pieces)
    P.At.Row -= count_if(ArrayRef(Rows).take_front(P.At.Row), IsEmpty);
  erase_if(Rows, IsEmpty);
}

std::vector<Piece> Packer::run() {
  // The position comes first by custom.
  auto FillsRow = [&](size_t I) { return Parcels[I].Columns == RowColumns; };
  SmallVector<size_t, 16> SystemValues = select(ElementUse::SystemValue);
  for (size_t Index : make_filter_range(SystemValues, FillsRow))
    putFirstFit(Index);
  erase_if(SystemValues, FillsRow);

  for (size_t Index : select(ElementUse::TessFactor))
    putFactor(Index);
  for (size_t Index : select(ElementUse::Arbitrary))
    putFirstFit(Index);
  for (unsigned Number = Rows.size(); Number--;)
    dissolve(Number);
  closeGaps();

  for (size_t Index : SystemValues)
    putFirstFit(Index);
  putDistances();
  for (size_t Index : select(ElementUse::Generated))
    putFirstFit(Index);
  sort(Pieces, [](const Piece &A, const Piece &B) {
    return std::tie(A.Parcel, A.First) < std::tie(B.Parcel, B.First);
  });
  return std::move(Pieces);
}

std::vector<Piece> stages::pack(ArrayRef<Parcel> Parcels) {
  return Packer(Parcels).run();
}
