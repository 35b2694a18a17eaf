// From a layout to signatures, and to the accesses that go with them.
#include "DxilStages/Layout.h"
#include "DxilStages/Steps.h"

#include <set>

using namespace llvm;
using namespace dxc;
using namespace dxc::stages;

namespace {
/// An element of a new signature.
struct Declaration {
  SignatureKind Kind;
  SignatureElement Element;
  /// Elements stay in the order that they had.
  Place Rank;
  /// What its first row was on this side. Not set if the side did not have it.
  std::optional<Place> From;
  /// The old column of each of its own.
  SmallVector<uint32_t, 4> Columns;
};

class SignatureBuilder {
public:
  SignatureBuilder(const Interface &Between, Side Of)
      : Between(Between), Of(Of), Own(Between.get(Of)) {}

  void addOthers();
  void addPiece(const Block &B, const Piece &P,
                std::optional<uint32_t> NewIndex);
  /// Renumbers the accesses, and gives the signatures of the side.
  Signatures finish();

private:
  const Interface &Between;
  Side Of;
  Shader &Own;
  std::vector<Declaration> Declared;
};
} // namespace

/// The elements without a register, and those of other streams.
void SignatureBuilder::addOthers() {
  for (SignatureKind Kind : {InputSignature, OutputSignature, PatchSignature})
    for (auto [Index, E] : enumerate(Own.Entry.IO[Kind]))
      if (Place At = {Kind, uint32_t(Index), 0};
          Between.owns(Of, Kind) && !Between.find(Of, At))
        Declared.push_back({Kind, E, At, At, to_vector<4>(seq(E.Columns))});
}

void SignatureBuilder::addPiece(const Block &B, const Piece &P,
                                std::optional<uint32_t> NewIndex) {
  // Direct3D wants the same signatures on both sides of the tessellator.
  bool Mirrors = Own.Entry.Kind == Stage::Domain && Of == Consumer;
  const SignatureElement *Last = nullptr;
  uint32_t LastRow = 0;
  for (auto [Row, V] : enumerate(B.Rows)) {
    if (!V->Ends[Of] && !Mirrors) {
      Last = nullptr;
      continue;
    }
    Side Source = V->getSide(Of);
    Place At = *V->Ends[Source];
    const SignatureElement &Old = Between.getElement(*V, Source);
    if (&Old != Last || At.Row != LastRow + 1) {
      bool IsPatch = At.Kind == PatchSignature;
      Declaration &D = Declared.emplace_back(
          Declaration{Mirrors && !IsPatch ? InputSignature : At.Kind, Old,
                      Mirrors ? *V->Ends[Producer] : At, V->Ends[Of]});
      SignatureElement &New = D.Element;
      New.Indices.clear();
      New.StartRow = P.At.Row + Row;
      New.StartColumn = P.At.Column;
      if (!V->IsSystemValue) {
        New.Columns = P.Columns;
        // The modes of patch constants and primitives are fixed.
        New.Mode = IsPatch ? Old.Mode : B.Mode.value_or(Old.Mode);
      }
      D.Columns = to_vector<4>(ArrayRef(B.Columns).slice(P.First, New.Columns));
    }
    SignatureElement &New = Declared.back().Element;
    New.Indices.push_back(NewIndex.value_or(Old.Indices[At.Row]));
    New.Rows = New.Indices.size();
    Last = &Old;
    LastRow = At.Row;
  }
}

Signatures SignatureBuilder::finish() {
  sort(Declared, [](const Declaration &A, const Declaration &B) {
    return std::tie(A.Rank, A.Columns) < std::tie(B.Rank, B.Columns);
  });
  Signatures IO = Own.Entry.IO;
  for (SignatureKind Kind : {InputSignature, OutputSignature, PatchSignature})
    if (Between.owns(Of, Kind))
      IO[Kind].clear();

  std::map<std::pair<Place, uint32_t>, std::pair<Place, uint32_t>> Moves;
  for (const Declaration &D : Declared) {
    uint32_t Id = IO[D.Kind].size();
    IO[D.Kind].emplace_back(D.Element).Node = nullptr;
    for (uint32_t Row = 0; D.From && Row != D.Element.Rows; ++Row)
      for (auto [New, Old] : enumerate(D.Columns))
        Moves[{{D.Kind, D.From->Element, D.From->Row + Row}, Old}] = {
            {D.Kind, Id, Row}, uint32_t(New)};
  }
  for (const Access &A : Between.Accesses)
    if (A.By == Of) {
      auto [To, Column] = Moves.at({A.At, A.Column});
      redirect(A, To, Column);
    }
  return IO;
}

/// An index that no element of either side has with the name \p Name.
static uint32_t findFreeIndex(const Interface &Between, StringRef Name,
                              std::set<uint32_t> &Given) {
  std::set<uint32_t> Taken = Given;
  for (Side Of : {Producer, Consumer})
    for (const Signature &Elements : Between.get(Of).Entry.IO)
      for (const SignatureElement &E : Elements)
        if (E.Name.equals_insensitive(Name))
          Taken.insert(E.Indices.begin(), E.Indices.end());
  uint32_t Index = 0;
  while (Taken.count(Index))
    ++Index;
  Given.insert(Index);
  return Index;
}

Error stages::redeclare(Interface &Between) {
  Expected<Layout> L = layOut(Between);
  if (!L)
    return L.takeError();
  SignatureBuilder Builders[] = {{Between, Producer}, {Between, Consumer}};
  std::map<std::string, std::set<uint32_t>> GivenIndices;
  for (auto [Index, P] : enumerate(L->Pieces[Producer])) {
    const Block &B = L->Blocks[P.Parcel];
    std::optional<uint32_t> NewIndex;
    if (P.First) {
      StringRef Name = Between.getElement(*B.Rows.front(), Producer).Name;
      NewIndex = findFreeIndex(Between, Name, GivenIndices[Name.upper()]);
    }
    for (Side Of : {Producer, Consumer})
      Builders[Of].addPiece(B, L->Pieces[Of][Index], NewIndex);
  }
  for (Side Of : {Producer, Consumer}) {
    Builders[Of].addOthers();
    Between.get(Of).Entry.IO = Builders[Of].finish();
  }
  return Error::success();
}
