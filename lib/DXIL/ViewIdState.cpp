#include "DXIL/ViewIdState.h"

#include "DXIL/ShaderFlags.h"

using namespace llvm;
using namespace dxc;

SmallVector<uint32_t, 4> dxc::toWords(const ComponentSet &Set, unsigned Count) {
  SmallVector<uint32_t, 4> Words;
  for (unsigned First = 0; First < Count; First += 32)
    Words.push_back((Set >> First & ComponentSet(UINT32_MAX)).to_ulong());
  return Words;
}

static unsigned countComponents(const Signature &Elements, unsigned Stream) {
  unsigned Count = 0;
  for (const SignatureElement &E : Elements)
    if (E.isAllocated() && E.Stream == Stream)
      Count = std::max(Count, 4 * (E.StartRow + E.Rows - 1) + E.StartColumn +
                                  E.Columns);
  return Count;
}

ViewIdState::ViewIdState(const EntryPoint &Entry) {
  unsigned Inputs = countComponents(Entry.IO[InputSignature], 0);
  for (unsigned I : seq(Entry.Kind == Stage::Geometry ? MaxStreams : 1))
    Streams.push_back({Inputs, countComponents(Entry.IO[OutputSignature], I)});
  unsigned Constants = countComponents(Entry.IO[PatchSignature], 0);
  if (Entry.Kind == Stage::Hull || Entry.Kind == Stage::Mesh)
    Patch = {Inputs, Constants};
  else if (Entry.Kind == Stage::Domain)
    Patch = {Constants, Streams[0].Outputs};
}

/// Calls \p Count or \p Set for each field of \p State, in the stored order.
template <typename State, typename CountFn, typename SetFn>
static void forEachField(State &S, const EntryPoint &Entry, CountFn Count,
                         SetFn Set) {
  auto Table = [&](auto &T, unsigned Size, bool HasViewMask) {
    Count(Size);
    if (HasViewMask && Entry.Flags & flag::ViewID)
      Set(T.DependOnViewId, T.Outputs);
    for (unsigned Input = 0; Input != T.Inputs; ++Input)
      Set(T.Affected[Input], T.Outputs);
  };
  Count(S.Streams[0].Inputs);
  for (auto &Stream : S.Streams)
    Table(Stream, Stream.Outputs, true);
  bool IsDomain = Entry.Kind == Stage::Domain;
  if (S.Patch)
    Table(*S.Patch, IsDomain ? S.Patch->Inputs : S.Patch->Outputs, !IsDomain);
}

Expected<ViewIdState> ViewIdState::read(const Module &M,
                                        const ShaderInfo &Info) {
  ViewIdState State(Info.Main);
  MetadataReader Reader(M, ViewIdStateMetadata);
  StringRef Raw =
      Reader.size() ? Reader.record(0, "the state").rawArray(0, 32) : "";
  if (Raw.empty())
    return Reader.finish(std::move(State));

  bool Fits = true;
  auto Next = [&] {
    uint32_t Word = 0;
    Fits &= !Raw.empty();
    if (Fits)
      std::memcpy(&Word, Raw.data(), sizeof(Word));
    Raw = Raw.substr(sizeof(Word));
    return Word;
  };
  forEachField(
      State, Info.Main, [&](unsigned Count) { Fits &= Next() == Count; },
      [&](ComponentSet &Set, unsigned Count) {
        for (unsigned First = 0; First < Count; First += 32)
          Set |= ComponentSet(Next()) << First;
      });
  if (!Fits || !Raw.empty())
    Reader.fail("it does not fit the signatures and flags\n"
                "note: -dxil-update-metadata computes it again");
  return Reader.finish(std::move(State));
}

MDNode *ViewIdState::makeNode(LLVMContext &Context,
                              const ShaderInfo &Info) const {
  SmallVector<uint32_t, 64> Words;
  forEachField(
      *this, Info.Main, [&](unsigned Count) { Words.push_back(Count); },
      [&](const ComponentSet &Set, unsigned Count) {
        Words.append(toWords(Set, Count));
      });
  if (!Info.validatorHas(1) || all_of(Words, std::logical_not<>()))
    return nullptr;
  return MDNode::get(
      Context, ConstantAsMetadata::get(ConstantDataArray::get(Context, Words)));
}
