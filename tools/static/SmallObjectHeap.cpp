// operator new for the static programs. A job makes and frees small pieces of
// IR by the hundred thousand; a free list for each size keeps them close.
#include "llvm/Support/MemAlloc.h"

#include <atomic>
#include <cstdint>
#include <new>
#include <sys/mman.h>
#include <utility>

namespace {
constexpr size_t Grain = 16, LargestSize = 4096, PageBytes = 4096;
/// Pages are never given back, so a larger job goes on with malloc.
constexpr size_t PageCount = 4096;
constexpr size_t HugePageBytes = 2 << 20;

struct Pool {
  /// Each freed object holds the address of the next.
  void *Freed;
  char *Unused;
  size_t UnusedCount;
};

alignas(HugePageBytes) char Pages[PageCount][PageBytes];
uint16_t GrainsOfPage[PageCount];
std::atomic<size_t> TakenPages;
thread_local Pool Pools[LargestSize / Grain + 1];
} // namespace

static bool addPage(size_t Grains) {
  // Once the pages are gone, threads must not contend for the counter.
  size_t Page = TakenPages < PageCount ? TakenPages++ : PageCount;
  if (Page >= PageCount)
    return false;
  // One fault for a huge page costs less than the hundreds that it replaces.
  if (Page == 0)
    madvise(Pages, sizeof(Pages), MADV_HUGEPAGE);
  GrainsOfPage[Page] = Grains;
  Pools[Grains] = {nullptr, Pages[Page], PageBytes / (Grains * Grain)};
  return true;
}

void *operator new(size_t Size) {
  if (Size == 0 || Size > LargestSize)
    return llvm::safe_malloc(Size);
  size_t Grains = (Size + Grain - 1) / Grain;
  Pool &Own = Pools[Grains];
  if (Own.Freed)
    return std::exchange(Own.Freed, *static_cast<void **>(Own.Freed));
  if (!Own.UnusedCount && !addPage(Grains))
    return llvm::safe_malloc(Size);
  --Own.UnusedCount;
  return std::exchange(Own.Unused, Own.Unused + Grains * Grain);
}

void operator delete(void *Object) noexcept {
  size_t Page = (uintptr_t(Object) - uintptr_t(Pages)) / PageBytes;
  if (Page >= PageCount)
    return std::free(Object);
  *static_cast<void **>(Object) =
      std::exchange(Pools[GrainsOfPage[Page]].Freed, Object);
}

void operator delete(void *Object, size_t) noexcept { operator delete(Object); }

// LLVM's tables ask for an alignment, though seldom more than the usual one.
void *operator new(size_t Size, std::align_val_t Alignment) {
  void *Object = size_t(Alignment) <= Grain
                     ? operator new(Size)
                     : std::aligned_alloc(size_t(Alignment), Size);
  if (!Object)
    llvm::report_bad_alloc_error("out of memory");
  return Object;
}

void operator delete(void *Object, std::align_val_t) noexcept {
  operator delete(Object);
}
