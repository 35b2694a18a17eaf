#include "DxilContainer/Pdb.h"
#include "DxilContainer/ByteWriter.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/MSF/MSFCommon.h"

using namespace llvm;
using namespace dxc;

/// After the old directory, the header, and three streams that stay empty.
static constexpr unsigned ContainerStream = 5;
static constexpr StringRef Magic(msf::Magic, sizeof(msf::Magic));

static ArrayRef<support::ulittle32_t> asWords(StringRef Bytes) {
  return {reinterpret_cast<const support::ulittle32_t *>(Bytes.data()),
          Bytes.size() / 4};
}

Expected<std::string> dxc::readPdb(StringRef Pdb) {
  if (!Pdb.starts_with(Magic) || Pdb.size() < sizeof(msf::SuperBlock))
    return makeError("this is not a PDB\nnote: give what dxc -Zi -Fd wrote");
  const auto &Super = *reinterpret_cast<const msf::SuperBlock *>(Pdb.data());
  uint64_t BlockSize = Super.BlockSize;
  auto Corrupt = [] { return makeError("the PDB is cut off or corrupt"); };
  if (!msf::isValidBlockSize(BlockSize))
    return Corrupt();
  auto Gather = [&](ArrayRef<support::ulittle32_t> Blocks, uint64_t Size,
                    std::string &Bytes) {
    for (uint32_t Block : Blocks)
      if (Bytes.size() < std::min<uint64_t>(Size, Pdb.size()))
        Bytes += Pdb.substr(Block * BlockSize,
                            std::min(BlockSize, Size - Bytes.size()));
    return Bytes.size() == Size;
  };

  // The directory has the number of streams, their sizes, then their blocks.
  std::string Directory, Stream;
  if (!Gather(asWords(Pdb.substr(Super.BlockMapAddr * BlockSize, BlockSize)),
              Super.NumDirectoryBytes, Directory))
    return Corrupt();
  ArrayRef<support::ulittle32_t> Words = asWords(Directory);
  if (Words.empty() || Words[0] <= ContainerStream || Words[0] >= Words.size())
    return Corrupt();
  uint64_t First = 1 + Words[0];
  for (uint32_t Size : Words.slice(1, ContainerStream))
    First += Size == UINT32_MAX ? 0 : divideCeil(Size, BlockSize);
  if (First > Words.size() ||
      !Gather(Words.drop_front(First), Words[1 + ContainerStream], Stream))
    return Corrupt();
  return Stream;
}

static std::string writeStreams(ArrayRef<std::string> Streams) {
  constexpr size_t BlockSize = 4096;
  std::string File(BlockSize, '\0');
  auto Scatter = [&](StringRef Bytes, ByteWriter &Blocks) {
    for (; !Bytes.empty(); Bytes = Bytes.substr(BlockSize)) {
      // Two blocks in each interval map the free ones, of which there are none.
      if (File.size() / BlockSize % BlockSize == 1)
        File.append(2 * BlockSize, '\0');
      Blocks.u32(File.size() / BlockSize);
      File += Bytes.take_front(BlockSize);
      File.resize(alignTo(File.size(), BlockSize));
    }
  };
  ByteWriter Directory, DirectoryBlocks, MapBlock;
  Directory.u32(Streams.size());
  for (const std::string &Stream : Streams)
    Directory.u32(Stream.size());
  for (const std::string &Stream : Streams)
    Scatter(Stream, Directory);
  std::string DirectoryBytes = Directory.take();
  Scatter(DirectoryBytes, DirectoryBlocks);
  Scatter(DirectoryBlocks.take(), MapBlock);

  std::string Super = ByteWriter()
                          .bytes(Magic)
                          .u32(BlockSize)
                          .u32(/*FreeMap=*/1)
                          .u32(File.size() / BlockSize)
                          .u32(DirectoryBytes.size())
                          .u32(0)
                          .bytes(MapBlock.take())
                          .take();
  return File.replace(0, Super.size(), Super);
}

Expected<ShaderHash> dxc::getShaderHash(const Container &C) {
  if (const Part *Stored = C.find(HashPart))
    return ShaderHash::parse(*Stored);
  Expected<Program> Main = getProgram(C);
  if (!Main)
    return Main.takeError();
  return ShaderHash::compute(Main->Bitcode, /*IncludesSource=*/false);
}

std::string dxc::writePdb(const Container &Full, const Container *Old) {
  SmallVector<Part, 6> Wanted = {
      {DebugNamePart}, {HashPart}, {CompilerVersionPart}, {DebugProgramPart}};
  if (Old)
    Wanted.assign(Old->Parts.begin(), Old->Parts.end());
  Container Debug;
  for (const Part &P : Wanted)
    if (const Part *New = Full.find(P.Name); New || Old)
      Debug.Parts.push_back(New ? *New : P);

  // The header: a version, no time stamp, age 1, the hash as the identity, and
  // an empty table of named streams.
  constexpr uint32_t Version = 20000404;
  ByteWriter Header;
  Header.u32(Version).u32(0).u32(1).bytes(
      toStringRef(cantFail(getShaderHash(Full)).Value));
  for (uint32_t Word : {0, 0, 1, 0, 0, 0, 0})
    Header.u32(Word);
  return writeStreams({"", Header.take(), "", "", "", Debug.write()});
}
