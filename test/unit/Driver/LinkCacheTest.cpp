// Entries that are damaged though their checksums match.
#include "Driver/LinkCache.h"
#include "DxilContainer/ByteWriter.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace dxc;

namespace {
class CacheEntry : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(sys::fs::createUniqueDirectory("cache", Folder));
    Cache = cantFail(LinkCache::open(Folder, "", {}));
    StageResult Stored;
    Stored.Linked.Outputs[ContainerOutput] = "DXBC";
    Stored.Linked.Bindings.push_back({"last", ResourceClass::UAV, 0, 0, 1});
    Cache->store("key", Stored);
    std::error_code Failure;
    Path = sys::fs::directory_iterator(Folder, Failure)->path();
    Entry = cantFail(readFile(Path))->getBuffer().substr(sizeof(uint64_t));
    ClassAt = Entry.find("last") + 4;
  }
  void TearDown() override {
    EXPECT_FALSE(sys::fs::remove_directories(Folder));
  }

  bool isBelieved(StringRef Bytes) {
    ByteWriter File;
    cantFail(writeFile(Path, File.u64(xxh3_64bits(Bytes)).bytes(Bytes).str()));
    return Cache->find("key", /*Stages=*/1).has_value();
  }
  bool isBelievedWith(size_t At, char Byte) {
    return isBelieved(std::string(Entry).replace(At, 1, 1, Byte));
  }

  SmallString<128> Folder;
  std::unique_ptr<LinkCache> Cache;
  /// Entry is what follows the checksum.
  std::string Path, Entry;
  /// Where it has the class of the binding.
  size_t ClassAt = 0;
};
} // namespace

TEST_F(CacheEntry, MustHaveItsOwnLength) {
  EXPECT_TRUE(isBelieved(Entry));
  EXPECT_FALSE(isBelieved(Entry + '\0'));
  for (size_t Size = 0; Size != Entry.size(); ++Size)
    EXPECT_FALSE(isBelieved(Entry.substr(0, Size))) << Size;
}

TEST_F(CacheEntry, MustHaveAContainer) {
  EXPECT_FALSE(isBelievedWith(Entry.find("DXBC"), 'X'));
}

TEST_F(CacheEntry, MustHaveKnownClassesAndStages) {
  size_t StageAt = ClassAt + 4 * sizeof(uint32_t);
  for (size_t At : {ClassAt, StageAt}) {
    EXPECT_TRUE(isBelievedWith(At, 0));
    EXPECT_FALSE(isBelievedWith(At, 99));
    EXPECT_FALSE(isBelievedWith(At + 1, 1));
  }
}
