#include "DxilStages/Layout.h"

#include "Support/Error.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::stages;

namespace {
/// Which varying must be in the row after which.
class Chains {
public:
  explicit Chains(const Interface &Between) : Between(Between) {}

  Expected<std::vector<Block>> makeBlocks();

private:
  Error tieRows(Side Of, Place At);
  Error reportTangle(const Varying &V) const;

  const Interface &Between;
  DenseMap<const Varying *, const Varying *> Next, Previous;
};
} // namespace

Error Chains::reportTangle(const Varying &V) const {
  return makeError("{0} and {1} have {2} in arrays whose rows are in different "
                   "orders\nnote: declare the array in the same way in both",
                   Between.get(Producer).Unit.Name,
                   Between.get(Consumer).Unit.Name, Between.describe(V));
}

/// Ties all rows of the element of \p At.
Error Chains::tieRows(Side Of, Place At) {
  At.Row = 0;
  const Varying *Above = Between.find(Of, At);
  for (++At.Row; const Varying *Below = Between.find(Of, At); ++At.Row) {
    if (Next.try_emplace(Above, Below).first->second != Below ||
        Previous.try_emplace(Below, Above).first->second != Above)
      return reportTangle(*Below);
    Above = Below;
  }
  return Error::success();
}

Expected<std::vector<Block>> Chains::makeBlocks() {
  for (const Access &A : Between.Accesses)
    if (Error E = A.IsIndexed ? tieRows(A.By, A.At) : Error::success())
      return E;
  for (const Varying &V : Between.Varyings)
    for (Side Of : {Producer, Consumer})
      if (V.IsSystemValue && V.Ends[Of])
        if (Error E = tieRows(Of, *V.Ends[Of]))
          return E;

  std::vector<Block> Blocks;
  SmallPtrSet<const Varying *, 32> Seen;
  for (const Varying &First : Between.Varyings) {
    if (Previous.contains(&First))
      continue;
    Block B;
    for (const Varying *V = &First; V; V = Next.lookup(V))
      B.Rows.push_back(V);
    Seen.insert_range(B.Rows);
    for (uint32_t Column : seq<uint32_t>(First.Components.size()))
      if (any_of(B.Rows, [&](const Varying *V) {
            return V->Components[Column].isLive();
          }))
        B.Columns.push_back(Column);
    if (!B.Columns.empty())
      Blocks.push_back(std::move(B));
  }
  // A ring has no first row.
  for (const Varying &V : Between.Varyings)
    if (!Seen.contains(&V))
      return reportTangle(V);
  return Blocks;
}

/// Not set if the consumer's rows differ, or the sides of a system value do.
static std::optional<Interpolation> findCommonMode(const Interface &Between,
                                                   const Block &B) {
  SmallVector<Interpolation, 4> Modes;
  for (const Varying *V : B.Rows)
    if (V->Ends[Consumer])
      Modes.push_back(Between.getElement(*V, Consumer).Mode);
  const Varying &First = *B.Rows.front();
  if (First.Ends[Producer] && (Modes.empty() || First.IsSystemValue))
    Modes.push_back(Between.getElement(First, Producer).Mode);
  return all_equal(Modes) ? std::optional(Modes.front()) : std::nullopt;
}

/// Where \p V is in the signature of a side that has it.
static Register getOldRegister(const Interface &Between, const Varying &V,
                               Side Of) {
  const SignatureElement &E = Between.getElement(V, Of);
  return {E.StartRow + V.Ends[Of]->Row, unsigned(E.StartColumn)};
}

static Parcel makeParcel(const Interface &Between, const Block &B) {
  const Varying &First = *B.Rows.front();
  Side Of = First.getSide(Consumer);
  const SignatureElement &E = Between.getElement(First, Of);
  ElementUse Use =
      getElementUse(E.Kind, Between.get(Of).Entry.Kind, First.Ends[Of]->Kind);
  if (!is_contained({ElementUse::Arbitrary, ElementUse::ClipOrCull,
                     ElementUse::TessFactor, ElementUse::Generated},
                    Use))
    Use = ElementUse::SystemValue;
  // Nothing can share a row that has no one mode.
  bool FillsRows = !B.Mode && Use != ElementUse::ClipOrCull;
  // A piece needs an index of its own, and stream output names whole outputs.
  bool MaySplit = B.Rows.size() == 1 && !First.Components.front().IsPinned &&
                  !E.Name.starts_with_insensitive("SV_");
  return {unsigned(B.Rows.size()),
          FillsRows ? 4U : unsigned(B.Columns.size()),
          Use,
          B.Mode.value_or(E.Mode),
          Between.getWidth(First, Of),
          MaySplit,
          getOldRegister(Between, First, First.getSide(Producer))};
}

/// How many rows a side's signatures have in all, and the largest of them.
static std::pair<unsigned, unsigned> countRows(const Layout &L, Side Of) {
  std::array<unsigned, 3> Rows = {};
  for (const Piece &P : L.Pieces[Of])
    for (auto [Row, V] : enumerate(L.Blocks[P.Parcel].Rows))
      if (V->Ends[Of]) {
        unsigned &Count = Rows[V->Ends[Of]->Kind];
        Count = std::max<unsigned>(Count, P.At.Row + Row + 1);
      }
  return {Rows[0] + Rows[1] + Rows[2], *max_element(Rows)};
}

static Layout packAgain(const Interface &Between, std::vector<Block> Blocks) {
  Layout L{std::move(Blocks)};
  unsigned EarlierRows = 0;
  for (SignatureKind Group : {OutputSignature, PatchSignature}) {
    SmallVector<size_t, 32> Members;
    SmallVector<Parcel, 32> Parcels;
    for (auto [Index, B] : enumerate(L.Blocks))
      if (Between.getGroup(*B.Rows.front()) == Group) {
        B.Mode = findCommonMode(Between, B);
        Members.push_back(Index);
        Parcels.push_back(makeParcel(Between, B));
      }
    // A pixel shader has a mesh's primitives after its vertices.
    unsigned Offset =
        Between.get(Producer).Entry.Kind == Stage::Mesh ? EarlierRows : 0;
    for (Piece P : pack(Parcels)) {
      EarlierRows = std::max(EarlierRows, P.At.Row + Parcels[P.Parcel].Rows);
      P.Parcel = Members[P.Parcel];
      P.Columns =
          std::min<unsigned>(P.Columns, L.Blocks[P.Parcel].Columns.size());
      L.Pieces[Producer].push_back(P);
      P.At.Row += Offset;
      L.Pieces[Consumer].push_back(P);
    }
  }
  return L;
}

/// Where the first row of \p B was, if all that a side has of it were in step,
/// and had room for its columns.
static std::optional<Register> findOldPlace(const Interface &Between,
                                            const Block &B, Side Of) {
  std::optional<Register> Start;
  for (auto [Row, V] : enumerate(B.Rows)) {
    if (!V->Ends[Of])
      continue;
    Register At = getOldRegister(Between, *V, Of);
    if (At.Row < Row || (!V->IsSystemValue &&
                         Between.getElement(*V, Of).Columns < B.Columns.size()))
      return std::nullopt;
    At.Row -= Row;
    if (Start && *Start != At)
      return std::nullopt;
    Start = At;
  }
  return Start;
}

/// Not set if the sides did not fit together.
static std::optional<Layout> keepPlaces(const Interface &Between,
                                        std::vector<Block> Blocks) {
  Layout L{std::move(Blocks)};
  // A mesh shader's outputs are matched by semantic alone.
  bool NeedsSamePlaces = Between.get(Producer).Entry.Kind != Stage::Mesh;
  for (auto [Index, B] : enumerate(L.Blocks)) {
    for (Side Of : {Producer, Consumer}) {
      bool HasAny =
          any_of(B.Rows, [&](const Varying *V) { return V->Ends[Of]; });
      std::optional<Register> At =
          findOldPlace(Between, B, HasAny ? Of : Side(!Of));
      if (!At)
        return std::nullopt;
      L.Pieces[Of].push_back({Index, 0, unsigned(B.Columns.size()), *At});
    }
    if (NeedsSamePlaces &&
        L.Pieces[Producer].back().At != L.Pieces[Consumer].back().At)
      return std::nullopt;
  }
  return L;
}

Expected<Layout> stages::layOut(const Interface &Between) {
  Expected<std::vector<Block>> Blocks = Chains(Between).makeBlocks();
  if (!Blocks)
    return Blocks.takeError();
  std::optional<Layout> Old = keepPlaces(Between, *Blocks);
  Layout New = packAgain(Between, std::move(*Blocks));

  bool Fits = true, Grows = false, Shrinks = false;
  for (Side Of : {Producer, Consumer}) {
    auto [Rows, Largest] = countRows(New, Of);
    unsigned OldRows = Old ? countRows(*Old, Of).first : Rows;
    Fits &= Largest <= MaxSignatureRows;
    Grows |= Rows > OldRows;
    Shrinks |= Rows < OldRows;
  }
  if (Old && (!Fits || Grows || !Shrinks))
    return std::move(*Old);
  if (Fits)
    return New;
  return makeError("what {0} hands to {1} does not fit in {2} rows\nnote: "
                   "declare the inputs in the order of the outputs",
                   Between.get(Producer).Unit.Name,
                   Between.get(Consumer).Unit.Name, MaxSignatureRows);
}
