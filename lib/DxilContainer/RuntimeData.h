// The frame of RDAT: tables of records that refer to shared strings, index
// arrays and bytes.
#ifndef DXC_LIB_DXILCONTAINER_RUNTIMEDATA_H
#define DXC_LIB_DXILCONTAINER_RUNTIMEDATA_H

#include "DxilContainer/ByteWriter.h"
#include "DxilContainer/Container.h"

#include "llvm/ADT/StringMap.h"

namespace dxc {

enum class RuntimeSection : uint8_t {
  Strings = 1,
  IndexArrays,
  Resources,
  Functions,
  RawBytes,
  Subobjects,
  NodeIds,
  NodePortAttributes,
  NodeAttributes,
  NodePorts,
  Nodes,
  SignatureElements = 13,
  VertexShaders,
  PixelShaders,
  HullShaders,
  DomainShaders,
  GeometryShaders,
  ComputeShaders,
  MeshShaders,
  AmplificationShaders,
};
constexpr size_t RuntimeSectionCount =
    size_t(RuntimeSection::AmplificationShaders) + 1;

/// Each add returns the reference to what it added. The validator compares
/// bytes, so the order of the calls is part of the format.
class RuntimeDataWriter {
public:
  static constexpr uint32_t Null = UINT32_MAX;

  /// \p ShareRecords stores equal records of a table once.
  explicit RuntimeDataWriter(bool ShareRecords);

  uint32_t addString(llvm::StringRef Text);
  uint32_t addArray(llvm::ArrayRef<uint32_t> Values);
  uint32_t addBytes(llvm::StringRef Bytes);
  /// The records of one table have one size.
  uint32_t addRecord(RuntimeSection Table, const ByteWriter &Record);

  std::string write() const;

private:
  /// Returns the byte offset of \p Bytes in their section.
  uint32_t add(RuntimeSection To, llvm::StringRef Bytes, bool Share);

  struct Section {
    std::string Bytes;
    llvm::StringMap<uint32_t> Offsets;
    uint32_t RecordSize = 0;
  };
  std::array<Section, RuntimeSectionCount> Sections;
  bool ShareRecords;
};

/// A reference that leads nowhere reads as empty, and takeError reports it.
class RuntimeDataReader {
public:
  explicit RuntimeDataReader(const Part &P);

  /// Each record, as exactly \p Words words.
  std::vector<llvm::SmallVector<uint32_t, 6>> getRecords(RuntimeSection Table,
                                                         unsigned Words);
  llvm::StringRef getString(uint32_t Reference);
  llvm::SmallVector<uint32_t, 8> getArray(uint32_t Reference);
  llvm::StringRef getBytes(uint32_t Offset, uint32_t Size);

  llvm::Error takeError() const;

private:
  llvm::StringRef slice(llvm::StringRef Bytes, uint64_t Offset, uint64_t Size);
  uint32_t getWord(llvm::StringRef Bytes, uint64_t Index);
  llvm::StringRef getSection(RuntimeSection S) const {
    return Sections[size_t(S)];
  }

  Part Source;
  std::array<llvm::StringRef, RuntimeSectionCount> Sections;
  /// Where the section starts that the first bad reference was for.
  std::optional<uint64_t> Failure;
};

} // namespace dxc

#endif
