// The operators new and delete of the static programs, and their malloc. IR is
// many small blocks, and here those of one size lie side by side and cost a few
// instructions each. A library must not have this: the heap is its host's to
// choose.
#include "Support/System.h"

#include "llvm/Support/Compiler.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <utility>

using namespace dxc;

// The linker's --wrap gives these names to the C library's functions.
void *libcMalloc(size_t Bytes) asm("__real_malloc");
void *libcCalloc(size_t Count, size_t Bytes) asm("__real_calloc");
void *libcRealloc(void *Block, size_t Bytes) asm("__real_realloc");
void libcFree(void *Block) asm("__real_free");

/// Small sizes are rounded up to this, which is also each block's alignment.
constexpr size_t Grain = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
/// The blocks of one page are all of one class.
constexpr size_t PageBytes = 4096;
/// Larger blocks are whole pages.
constexpr size_t LargestSmall = PageBytes / 2;
/// Larger blocks are the C library's, as are all once the region is used up.
constexpr size_t LargestBlock = 16 * PageBytes;
constexpr size_t LastSmallClass = LargestSmall / Grain;
constexpr size_t NumClasses = LastSmallClass + LargestBlock / PageBytes + 1;
constexpr size_t RegionBytes = size_t(16) << 30;
/// A thread with so many free blocks of a class gives them to all threads. One
/// that frees what another has allocated would otherwise hoard them.
constexpr size_t BlocksInFullList = 512;

/// Zero is for the C library's blocks.
static size_t getClass(size_t Bytes) {
  if (Bytes <= LargestSmall)
    return llvm::divideCeil(Bytes, Grain);
  return Bytes <= LargestBlock
             ? LastSmallClass + llvm::divideCeil(Bytes, PageBytes)
             : 0;
}

static size_t getBlockBytes(size_t Class) {
  return Class <= LastSmallClass ? Class * Grain
                                 : (Class - LastSmallClass) * PageBytes;
}

namespace {
struct FreeBlock {
  FreeBlock *Next;
  /// In the first block of a full list.
  FreeBlock *NextList;
};

struct FreeList {
  FreeBlock *First = nullptr;
  size_t Count = 0;

  void push(void *Block) {
    First = new (Block) FreeBlock{First, nullptr};
    ++Count;
  }
  void *pop() {
    --Count;
    return std::exchange(First, First->Next);
  }
};

/// What the threads share. It needs no constructor, as those of other globals
/// may allocate first.
class Region {
public:
  /// Zero if \p Block is not from here.
  size_t findClass(const void *Block) const {
    size_t Offset = uintptr_t(Block) - uintptr_t(Start.load());
    return Offset < Used.load() ? ClassOfPage[Offset / PageBytes] : 0;
  }
  /// Empty if there is no more room.
  FreeList takeList(size_t Class);
  void addFullList(size_t Class, FreeBlock *First);

  std::mutex Lock;
  /// Saves taking the lock for each of the C library's blocks.
  std::atomic<bool> IsUsedUp = false;

private:
  char *takePages(size_t Class, size_t Bytes);

  std::atomic<char *> Start = nullptr;
  std::atomic<size_t> Used = 0;
  size_t Mapped = 0;
  bool HasAsked = false;
  FreeBlock *FullLists[NumClasses] = {};
  uint8_t ClassOfPage[RegionBytes / PageBytes] = {};
};
} // namespace

static Region Shared;
[[gnu::tls_model(
    "local-exec")]] static thread_local FreeList OwnLists[NumClasses];

/// Not on the first allocation, under the lock: these may allocate.
[[gnu::constructor]] static void setUpProcess() {
  os::keepFreedMemory();
  os::aroundForks([] { Shared.Lock.lock(); }, [] { Shared.Lock.unlock(); });
}

char *Region::takePages(size_t Class, size_t Bytes) {
  // This saves faults if the system gives no huge page.
  constexpr size_t MappedAhead = 2 << 20, MappedAtOnce = 32 * PageBytes;
  if (!std::exchange(HasAsked, true))
    Start = os::reserveMemory(RegionBytes);
  IsUsedUp = !Start || Used + Bytes > RegionBytes;
  if (IsUsedUp)
    return nullptr;
  size_t Offset = Used.fetch_add(Bytes);
  ClassOfPage[Offset / PageBytes] = Class;
  for (; Mapped < std::min(Offset + Bytes, MappedAhead); Mapped += MappedAtOnce)
    os::mapAhead(Start + Mapped, MappedAtOnce);
  return Start + Offset;
}

FreeList Region::takeList(size_t Class) {
  std::scoped_lock Guard(Lock);
  if (FreeBlock *&Full = FullLists[Class])
    return {std::exchange(Full, Full->NextList), BlocksInFullList};
  FreeList List;
  size_t BlockBytes = getBlockBytes(Class);
  size_t Bytes = std::max(BlockBytes, PageBytes);
  if (char *Pages = takePages(Class, Bytes))
    for (size_t Index = Bytes / BlockBytes; Index--;)
      List.push(Pages + Index * BlockBytes);
  return List;
}

LLVM_ATTRIBUTE_NOINLINE void Region::addFullList(size_t Class,
                                                 FreeBlock *First) {
  std::scoped_lock Guard(Lock);
  First->NextList = std::exchange(FullLists[Class], First);
}

/// For the C library's blocks. A fault for each page of the large tables would
/// be a fifth of a large job.
static void *withHugePages(void *Block, size_t Bytes) {
  constexpr size_t SmallestWorthIt = 1 << 20;
  if (Block && Bytes >= SmallestWorthIt)
    os::preferHugePages(Block, Bytes);
  return Block;
}

LLVM_ATTRIBUTE_NOINLINE static void *allocateSlowly(size_t Bytes) {
  size_t Class = getClass(Bytes);
  FreeList &Own = OwnLists[Class];
  if (Class && !Shared.IsUsedUp)
    Own = Shared.takeList(Class);
  return Own.First ? Own.pop() : withHugePages(libcMalloc(Bytes), Bytes);
}

static void *allocate(size_t Bytes) {
  FreeList &Own = OwnLists[getClass(Bytes)];
  return Own.First ? Own.pop() : allocateSlowly(Bytes);
}

static void *allocate(size_t Bytes, std::align_val_t Alignment) {
  return size_t(Alignment) <= Grain
             ? allocate(Bytes)
             : std::aligned_alloc(size_t(Alignment), Bytes);
}

static void deallocate(void *Block) {
  size_t Class = Shared.findClass(Block);
  if (!Class)
    return libcFree(Block);
  FreeList &Own = OwnLists[Class];
  Own.push(Block);
  if (Own.Count == BlocksInFullList)
    Shared.addFullList(Class, std::exchange(Own, {}).First);
}

void *ourMalloc(size_t Bytes) asm("__wrap_malloc");
void *ourCalloc(size_t Count, size_t Bytes) asm("__wrap_calloc");
void *ourRealloc(void *Block, size_t Bytes) asm("__wrap_realloc");
void ourFree(void *Block) asm("__wrap_free");

void *ourMalloc(size_t Bytes) { return allocate(Bytes); }

void *ourCalloc(size_t Count, size_t Bytes) {
  size_t Total = llvm::SaturatingMultiply(Count, Bytes);
  if (!getClass(Total))
    return withHugePages(libcCalloc(Count, Bytes), Total);
  void *Block = allocate(Total);
  return Block ? std::memset(Block, 0, Total) : nullptr;
}

void *ourRealloc(void *Block, size_t Bytes) {
  size_t Class = Shared.findClass(Block);
  if (!Class)
    return withHugePages(libcRealloc(Block, Bytes), Bytes);
  size_t Room = getBlockBytes(Class);
  if (Bytes <= Room)
    return Block;
  void *Larger = allocate(Bytes);
  if (Larger) {
    std::memcpy(Larger, Block, Room);
    deallocate(Block);
  }
  return Larger;
}

void ourFree(void *Block) { deallocate(Block); }

static void *require(void *Block) {
  if (!Block)
    llvm::report_bad_alloc_error("Allocation failed");
  return Block;
}

// The C++ library's other forms of these operators call the ones here.

void *operator new(size_t Bytes) { return require(allocate(Bytes)); }

void *operator new(size_t Bytes, std::align_val_t Alignment) {
  return require(allocate(Bytes, Alignment));
}

void *operator new(size_t Bytes, const std::nothrow_t &) noexcept {
  return allocate(Bytes);
}

void *operator new(size_t Bytes, std::align_val_t Alignment,
                   const std::nothrow_t &) noexcept {
  return allocate(Bytes, Alignment);
}

void operator delete(void *Block) noexcept { deallocate(Block); }

void operator delete(void *Block, size_t) noexcept { deallocate(Block); }

void operator delete(void *Block, std::align_val_t) noexcept {
  deallocate(Block);
}
