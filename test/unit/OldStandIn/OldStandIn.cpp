// A stand-in for a libdxcompiler from before December 2022, whose IUnknown has
// a virtual destructor. Like DXC, it takes each object from the caller's
// allocator. It ends the process where a client of today would crash.
#include "llvm/Support/Compiler.h"

#include <cstdint>
#include <cstdlib>
#include <new>

namespace old {
struct OldUnknown {
  virtual int32_t queryInterface(const void *, void **) { std::abort(); }
  virtual unsigned long addRef() { std::abort(); }
  virtual unsigned long release() { std::abort(); }
  virtual ~OldUnknown() { std::abort(); }
};

struct OldAllocator : OldUnknown {
  virtual void *allocate(size_t) = 0;
};
} // namespace old

using namespace old;

// To UBSan, it is a fault that the caller's types are not these.
#define ENTRY_POINT                                                            \
  extern "C" LLVM_ALWAYS_EXPORT __attribute__((no_sanitize("undefined")))

// NOLINTBEGIN(readability-identifier-naming)
ENTRY_POINT int32_t DxcCreateInstance2(OldAllocator *Allocator,
                                       const uint32_t &Class, const void *,
                                       void **Out) {
  constexpr uint32_t ValidatorClass = 0x8CA3E215, CompilerClass = 0x73E22D93;
  constexpr auto NoSuchClass = int32_t(0x80040154),
                 OutOfMemory = int32_t(0x8007000E);
  *Out = nullptr;
  if (Class != ValidatorClass && Class != CompilerClass)
    return NoSuchClass;
  void *Memory = Allocator ? Allocator->allocate(sizeof(OldUnknown))
                           : std::malloc(sizeof(OldUnknown));
  if (!Memory)
    return OutOfMemory;
  *Out = new (Memory) OldUnknown;
  return 0;
}

ENTRY_POINT int32_t DxcCreateInstance(const uint32_t &Class,
                                      const void *Interface, void **Out) {
  return DxcCreateInstance2(nullptr, Class, Interface, Out);
}
// NOLINTEND(readability-identifier-naming)
