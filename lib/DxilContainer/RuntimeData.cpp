#include "DxilContainer/RuntimeData.h"

#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace dxc;

constexpr uint32_t FormatVersion = 0x10;

RuntimeDataWriter::RuntimeDataWriter(bool ShareRecords)
    : ShareRecords(ShareRecords) {
  addString("");
}

uint32_t RuntimeDataWriter::add(RuntimeSection To, StringRef Bytes,
                                bool Share) {
  Section &S = Sections[size_t(To)];
  uint32_t Offset = S.Bytes.size();
  if (Share) {
    auto [Known, IsNew] = S.Offsets.try_emplace(Bytes, Offset);
    if (!IsNew)
      return Known->second;
  }
  S.Bytes += Bytes;
  return Offset;
}

uint32_t RuntimeDataWriter::addString(StringRef Text) {
  return add(RuntimeSection::Strings, ByteWriter().cString(Text).str(), true);
}

uint32_t RuntimeDataWriter::addArray(ArrayRef<uint32_t> Values) {
  ByteWriter Array;
  Array.u32(Values.size()).words(Values);
  return add(RuntimeSection::IndexArrays, Array.str(), true) / 4;
}

uint32_t RuntimeDataWriter::addBytes(StringRef Bytes) {
  return add(RuntimeSection::RawBytes, Bytes, true);
}

uint32_t RuntimeDataWriter::addRecord(RuntimeSection Table,
                                      const ByteWriter &Record) {
  uint32_t &Size = Sections[size_t(Table)].RecordSize;
  assert((!Size || Size == Record.size()) && "records differ in size");
  Size = Record.size();
  return add(Table, Record.str(), ShareRecords) / Size;
}

std::string RuntimeDataWriter::write() const {
  using S = RuntimeSection;
  SmallVector<S, RuntimeSectionCount> Order = {
      S::Strings,     S::Resources,      S::Functions,
      S::IndexArrays, S::RawBytes,       S::Subobjects,
      S::NodeIds,     S::NodeAttributes, S::NodePortAttributes};
  for (auto I = size_t(S::NodePorts); I != RuntimeSectionCount; ++I)
    Order.push_back(S(I));
  erase_if(Order, [&](S Kind) { return Sections[size_t(Kind)].Bytes.empty(); });

  ByteWriter Header, Body;
  Header.u32(FormatVersion, Order.size());
  for (S Kind : Order) {
    const Section &Written = Sections[size_t(Kind)];
    size_t Size = Written.Bytes.size();
    Header.u32(8 + 4 * Order.size() + Body.size());
    if (Written.RecordSize)
      Body.u32(Kind, 8 + Size, Size / Written.RecordSize, Written.RecordSize);
    else
      Body.u32(Kind, alignTo(Size, 4));
    Body.bytes(Written.Bytes).alignToWord();
  }
  return Header.bytes(Body.str()).take();
}

RuntimeDataReader::RuntimeDataReader(const Part &P) : Source(P) {
  uint32_t Count = getWord(P.Bytes, 1);
  for (uint64_t I = 0; I != Count && !Failure; ++I) {
    uint64_t Start = getWord(P.Bytes, 2 + I);
    StringRef Header = slice(P.Bytes, Start, 8);
    uint32_t Kind = getWord(Header, 0);
    StringRef Bytes = slice(P.Bytes, Start + 8, getWord(Header, 1));
    if (Kind < RuntimeSectionCount)
      Sections[Kind] = Bytes;
  }
}

StringRef RuntimeDataReader::slice(StringRef Bytes, uint64_t Offset,
                                   uint64_t Size) {
  if (Offset <= Bytes.size() && Size <= Bytes.size() - Offset)
    return Bytes.substr(Offset, Size);
  if (!Failure)
    Failure = Bytes.empty() ? 0 : Bytes.data() - Source.Bytes.data();
  return {};
}

uint32_t RuntimeDataReader::getWord(StringRef Bytes, uint64_t Index) {
  StringRef Word = slice(Bytes, 4 * Index, 4);
  return Word.empty() ? 0 : support::endian::read32le(Word.data());
}

std::vector<SmallVector<uint32_t, 6>>
RuntimeDataReader::getRecords(RuntimeSection Table, unsigned Words) {
  std::vector<SmallVector<uint32_t, 6>> Records;
  StringRef Bytes = getSection(Table);
  if (Bytes.empty())
    return Records;
  uint64_t Count = getWord(Bytes, 0), Size = getWord(Bytes, 1);
  for (uint64_t I = 0; I != Count && !Failure; ++I) {
    StringRef Record = slice(Bytes, 8 + I * Size, Size);
    auto &Fields = Records.emplace_back();
    for (unsigned Word = 0; Word != Words; ++Word)
      Fields.push_back(getWord(Record, Word));
  }
  return Records;
}

StringRef RuntimeDataReader::getString(uint32_t Reference) {
  StringRef Strings = getSection(RuntimeSection::Strings);
  return slice(Strings, Reference, Strings.find('\0', Reference) - Reference);
}

SmallVector<uint32_t, 8> RuntimeDataReader::getArray(uint32_t Reference) {
  SmallVector<uint32_t, 8> Values;
  if (Reference == RuntimeDataWriter::Null)
    return Values;
  StringRef Arrays = getSection(RuntimeSection::IndexArrays);
  uint32_t Count = getWord(Arrays, Reference);
  for (uint64_t I = 0; I != Count && !Failure; ++I)
    Values.push_back(getWord(Arrays, Reference + 1 + I));
  return Values;
}

StringRef RuntimeDataReader::getBytes(uint32_t Offset, uint32_t Size) {
  return slice(getSection(RuntimeSection::RawBytes), Offset, Size);
}

Error RuntimeDataReader::takeError() const {
  if (Failure)
    return Source.corrupted(*Failure, "a reference leads out of its table");
  return Error::success();
}
