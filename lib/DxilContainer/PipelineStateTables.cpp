#include "DxilContainer/PipelineStateTables.h"

#include "DxilContainer/ByteReader.h"
#include "Support/Error.h"

using namespace llvm;
using namespace dxc;

// Places in the header.
constexpr size_t ElementCountsAt = 28;
constexpr size_t FirstSizeWithSignatures = 36;
constexpr size_t EntryNameAt = 48;

constexpr size_t SmallestRecord = 16;

/// A table that is not empty starts with the size of its records.
static Error readRecords(ByteReader &In, uint32_t Count,
                         SmallVectorImpl<StringRef> &Records) {
  if (Count == 0)
    return Error::success();
  uint32_t Size = In.u32();
  if (Size < SmallestRecord && !In.overran())
    return makeError("a table has records of only {0} bytes", Size);
  while (Records.size() != Count && !In.overran())
    Records.push_back(In.bytes(Size));
  return Error::success();
}

static Error readSignatures(ByteReader &In, PipelineStateTables &T) {
  T.Strings = In.bytes(In.u32());
  if (T.Strings.size() % 4 || (!T.Strings.empty() && T.Strings.back()))
    return makeError("its strings are not padded with zeros to whole words");
  uint32_t IndexCount = In.u32();
  while (T.SemanticIndices.size() != IndexCount && !In.overran())
    T.SemanticIndices.push_back(In.u32());

  uint32_t Count = 0;
  for (uint8_t InSignature : StringRef(T.Header).substr(ElementCountsAt, 3))
    Count += InSignature;
  SmallVector<StringRef, 8> Records;
  if (Error E = readRecords(In, Count, Records); E || In.overran())
    return E;
  for (StringRef Record : Records) {
    ByteReader Fields(Record);
    PipelineStateTables::Element E{Fields.u32(), Fields.u32()};
    E.Properties = Fields.rest();
    E.Rows = uint8_t(E.Properties.front());
    if (E.NameOffset >= T.Strings.size() ||
        uint64_t(E.FirstIndex) + E.Rows > IndexCount)
      return makeError("the semantic of element {0} lies outside its table",
                       T.Elements.size());
    T.Elements.push_back(E);
  }
  return Error::success();
}

Expected<PipelineStateTables> PipelineStateTables::parse(StringRef Bytes) {
  ByteReader In(Bytes);
  PipelineStateTables T;
  T.Header = In.bytes(In.u32());
  if (Error E = readRecords(In, In.u32(), T.Bindings))
    return E;
  if (T.Header.size() >= FirstSizeWithSignatures)
    if (Error E = readSignatures(In, T))
      return E;
  if (In.overran())
    return makeError("a table ends after the part does");
  T.Dependencies = In.rest();

  if (T.Header.size() >= EntryNameAt + 4) {
    T.EntryNameOffset = support::endian::read32le(&T.Header[EntryNameAt]);
    support::endian::write32le(&T.Header[EntryNameAt], 0);
    if (*T.EntryNameOffset >= T.Strings.size())
      return makeError("the name of the entry point lies outside its table");
  }
  return T;
}
