// This program has the operators and the malloc of tools/heap.
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MemAlloc.h"

#include "gtest/gtest.h"

#include <random>
#include <thread>

namespace {
/// Filled with one byte, which shows whether another block overlaps it.
struct Block {
  Block(size_t Size, size_t Alignment, char Mark)
      : Size(Size), Alignment{Alignment}, Mark(Mark),
        Bytes(static_cast<char *>(operator new(Size, this->Alignment))) {
    EXPECT_EQ(uintptr_t(Bytes) % Alignment, 0U);
    std::fill_n(Bytes, Size, Mark);
  }
  Block(const Block &) = delete;
  ~Block() {
    EXPECT_EQ(size_t(std::count(Bytes, Bytes + Size, Mark)), Size);
    operator delete(Bytes, Alignment);
  }

  size_t Size;
  std::align_val_t Alignment;
  char Mark;
  char *Bytes;
};
} // namespace

static void replaceAtRandom(std::vector<std::unique_ptr<Block>> &Blocks,
                            unsigned Seed) {
  std::mt19937 Random(Seed);
  for (unsigned Step = 0; Step != 20000; ++Step) {
    // At and beside the edges of the classes, and past the last.
    size_t Unit = size_t(1) << Random() % 15;
    size_t Size = Unit * (1 + Random() % 8) + Random() % 3 - 1;
    size_t Alignment = size_t(8) << Random() % 3;
    Blocks[Random() % Blocks.size()] =
        std::make_unique<Block>(Size, Alignment, char(Random()));
  }
}

TEST(Heap, KeepsBlocksApartAcrossThreads) {
  std::vector<std::unique_ptr<Block>> A(2000), B(2000);
  for (unsigned Round = 0; Round != 2; ++Round) {
    std::thread Other([&] { replaceAtRandom(A, 2 * Round); });
    replaceAtRandom(B, 2 * Round + 1);
    Other.join();
    A.swap(B);
  }
}

TEST(Heap, ReusesWhatAnotherThreadFrees) {
  constexpr size_t Rounds = 20, BlocksInRound = 10000;
  llvm::DenseSet<void *> Distinct;
  std::vector<void *> Blocks(BlocksInRound);
  for (size_t Round = 0; Round != Rounds; ++Round) {
    std::thread([&] {
      for (void *&Each : Blocks)
        Each = operator new(200);
    }).join();
    Distinct.insert_range(Blocks);
    for (void *Each : Blocks)
      operator delete(Each);
  }
  EXPECT_LT(Distinct.size(), 2 * BlocksInRound);
}

static void resizeAtRandom(unsigned Seed) {
  std::mt19937 Random(Seed);
  std::vector<std::pair<char *, std::string>> Blocks(50);
  for (unsigned Step = 0; Step != 2000; ++Step) {
    auto &[Bytes, Copy] = Blocks[Random() % Blocks.size()];
    size_t Size = (size_t(1) << Random() % 18) + Random() % 3;
    if (Random() % 4 == 0) {
      std::free(Bytes);
      Bytes = static_cast<char *>(llvm::safe_calloc(Size, 1));
      ASSERT_EQ(size_t(std::count(Bytes, Bytes + Size, 0)), Size);
    } else {
      Bytes = static_cast<char *>(llvm::safe_realloc(Bytes, Size));
      ASSERT_TRUE(
          std::equal(Bytes, Bytes + std::min(Size, Copy.size()), Copy.data()));
    }
    Copy.assign(Size, char(Random()));
    Copy.copy(Bytes, Size);
  }
  for (auto &[Bytes, Copy] : Blocks) {
    EXPECT_EQ(std::string(Bytes, Copy.size()), Copy);
    std::free(Bytes);
  }
}

TEST(Heap, ClearsAndKeepsBytesAsMallocDoes) {
  for (unsigned Seed = 0; Seed != 3; ++Seed)
    resizeAtRandom(Seed);
}
