#include "DxilContainer/Container.h"

#include "DxilContainer/ByteWriter.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace dxc;
using support::endian::read32le;

constexpr size_t DigestOffset = 4;
constexpr size_t VersionOffset = 20;
constexpr size_t SizeOffset = 24;
constexpr size_t CountOffset = 28;
constexpr size_t HeaderSize = 32;
constexpr size_t PartHeaderSize = 8;

bool dxc::isCompilerPart(StringRef Name) {
  return is_contained<StringRef>(
      {FeaturesPart, InputSignaturePart, OutputSignaturePart,
       PatchSignaturePart, CompilerVersionPart, RuntimeDataPart,
       PipelineStatePart, RootSignaturePart, DebugProgramPart, ReflectionPart,
       DebugNamePart, HashPart, ProgramPart},
      Name);
}

std::string Part::getPrintableName() const {
  std::string Text;
  raw_string_ostream OS(Text);
  printEscapedString(Name, OS);
  return Text;
}

static Error corruptedAt(uint64_t Offset, const Twine &What) {
  return makeError("the container is corrupted at byte {0}: {1}", Offset,
                   What.str());
}

Error Part::corrupted(uint64_t At, const Twine &What) const {
  return makeError("the container is corrupted at byte {0}, in part {1}: {2}",
                   Offset + At, getPrintableName(), What.str());
}

// MD5's rounds, but the last block holds the length at both of its ends.
Digest dxc::computeDigest(StringRef Bytes) {
  constexpr size_t Block = 64;
  StringRef Rest = Bytes.take_back(Bytes.size() % Block);
  ByteWriter Tail;
  if (Rest.size() < Block - 8)
    Tail.u32(Bytes.size() * 8).bytes(Rest).u8(0x80);
  else
    Tail.bytes(Rest).u8(0x80).resize(Block).u32(Bytes.size() * 8);
  Tail.resize(alignTo(Tail.size(), Block) - 4).u32(Bytes.size() * 2 + 1);

  MD5 Hash;
  Hash.update(Bytes.drop_back(Rest.size()));
  Hash.update(Tail.str());
  // MD5::final would add the standard padding. The state before it has no
  // accessor, but is the first four words of the object.
  static_assert(std::is_standard_layout_v<MD5>);
  const auto *State = reinterpret_cast<const uint32_t *>(&Hash);
  Digest Result;
  for (size_t I = 0; I != 4; ++I)
    support::endian::write32le(&Result[4 * I], State[I]);
  return Result;
}

static StringRef getDigest(StringRef Bytes) {
  return Bytes.slice(DigestOffset, VersionOffset);
}

static DigestKind classifyDigest(StringRef Stored) {
  bool IsFiller = all_equal(Stored) &&
                  uint8_t(Stored.front()) < uint8_t(DigestKind::Signed);
  return IsFiller ? DigestKind(Stored.front()) : DigestKind::Signed;
}

static bool matchesDigest(const Container &Parsed, StringRef Bytes) {
  if (toStringRef(computeDigest(Bytes.drop_front(VersionOffset))) ==
      getDigest(Bytes))
    return true;
  // Engines add parts of their own to a signed container.
  Container AsCompiled = Parsed;
  erase_if(AsCompiled.Parts,
           [](const Part &P) { return !isCompilerPart(P.Name); });
  return AsCompiled.Parts.size() != Parsed.Parts.size() &&
         getDigest(AsCompiled.write()) == getDigest(Bytes);
}

Expected<Container> Container::parseFrame(StringRef Bytes) {
  if (!Bytes.starts_with(ContainerMagic))
    return makeError("not a container: it does not start with 'DXBC'");
  if (Bytes.size() < HeaderSize)
    return makeError("the container is cut off: it has {0} bytes, and its "
                     "header alone takes {1}",
                     Bytes.size(), HeaderSize);
  auto WordAt = [&](size_t Offset) { return read32le(Bytes.data() + Offset); };
  if (WordAt(VersionOffset) != 1)
    return corruptedAt(VersionOffset, "its version is not 1.0");
  uint32_t Size = WordAt(SizeOffset);
  if (Size > Bytes.size())
    return makeError("the container is cut off: it has {0} of the {1} bytes "
                     "that its header states",
                     Bytes.size(), Size);
  if (Size < HeaderSize)
    return corruptedAt(SizeOffset, "its size is less than its header's");
  Bytes = Bytes.take_front(Size);

  uint64_t Count = WordAt(CountOffset);
  uint64_t End = HeaderSize + 4 * Count;
  if (End > Size)
    return corruptedAt(CountOffset, Twine(Count) + " parts do not fit in it");

  Container Result;
  for (uint64_t I = 0; I != Count; ++I) {
    uint64_t Slot = HeaderSize + 4 * I, Start = WordAt(Slot);
    if (Start < End || Start + PartHeaderSize > Size)
      return corruptedAt(Slot, "part " + Twine(I) + " cannot start at byte " +
                                   Twine(Start));
    Result.HasGaps |= Start != End;
    Part P{Bytes.substr(Start, 4), {}, uint32_t(Start + PartHeaderSize)};
    End = uint64_t(P.Offset) + WordAt(Start + 4);
    if (End > Size)
      return corruptedAt(Start + 4, "part " + P.getPrintableName() +
                                        " ends after the container does");
    P.Bytes = Bytes.slice(P.Offset, End);
    Result.Parts.push_back(P);
  }
  Result.HasGaps |= End != Size;
  Result.Signing = classifyDigest(getDigest(Bytes));
  return Result;
}

Expected<Container>
Container::parse(StringRef Bytes,
                 function_ref<Error(const Container &)> Check) {
  Expected<Container> Result = parseFrame(Bytes);
  if (!Result)
    return Result;
  for (const Part &P : Result->Parts)
    if (isCompilerPart(P.Name) && Result->find(P.Name) != &P)
      return corruptedAt(P.Offset - PartHeaderSize,
                         "there is a second " + P.Name + " part");
  if (Check)
    if (Error E = Check(*Result))
      return E;
  Bytes = Bytes.take_front(read32le(Bytes.data() + SizeOffset));
  if (Result->Signing == DigestKind::Signed && !matchesDigest(*Result, Bytes))
    return corruptedAt(DigestOffset,
                       "its digest does not match its content\n"
                       "note: if it was edited on purpose, set bytes 4 to 19 "
                       "to zero");
  return Result;
}

const Part *Container::find(StringRef Name) const {
  const Part *Found =
      find_if(Parts, [&](const Part &P) { return P.Name == Name; });
  return Found == Parts.end() ? nullptr : Found;
}

std::string Container::write() const {
  ByteWriter Offsets;
  size_t Size = HeaderSize + 4 * Parts.size();
  for (const Part &P : Parts) {
    Offsets.u32(Size);
    Size += PartHeaderSize + P.Bytes.size();
  }
  ByteWriter Out;
  Out.bytes(ContainerMagic).resize(VersionOffset);
  Out.u16(1, 0).u32(Size, Parts.size()).bytes(Offsets.str());
  for (const Part &P : Parts)
    Out.bytes(P.Name).u32(P.Bytes.size()).bytes(P.Bytes);

  Digest Value;
  if (Signing == DigestKind::Signed)
    Value = computeDigest(Out.str().drop_front(VersionOffset));
  else
    Value.fill(uint8_t(Signing));
  std::string Bytes = Out.take();
  copy(Value, Bytes.begin() + DigestOffset);
  return Bytes;
}
