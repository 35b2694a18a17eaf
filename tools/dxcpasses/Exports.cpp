#include "Host.h"

using namespace dxc;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" LLVM_ALWAYS_EXPORT com::Status
DxcCreateInstance2(com::Unknown *Allocator, const com::Guid &Class,
                   const com::Guid &Interface, void **Out) {
  plugin::Settings Wanted = plugin::Settings::fromEnvironment();
  if (Class == com::CompilerClass && Wanted.needsExtraPasses())
    return createWithExtraPasses(Wanted, Allocator, Class, Interface, Out);
  return createInstance(Wanted, Allocator, Class, Interface, Out);
}

extern "C" LLVM_ALWAYS_EXPORT com::Status
DxcCreateInstance(const com::Guid &Class, const com::Guid &Interface,
                  void **Out) {
  return DxcCreateInstance2(nullptr, Class, Interface, Out);
}
// NOLINTEND(readability-identifier-naming)
