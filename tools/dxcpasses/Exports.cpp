#include "Host.h"

using namespace dxc;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" LLVM_ALWAYS_EXPORT com::Status DXC_CALL
DxcCreateInstance2(com::Unknown *Allocator, const com::Guid &Class,
                   const com::Guid &Interface, void **Out) {
  plugin::Settings Wanted = plugin::Settings::fromEnvironment();
  bool RunsPasses = Class == com::CompilerClass ||
                    (Class == com::LinkerClass && !Wanted.IsDefault);
  if (RunsPasses && Wanted.needsExtraPasses())
    return createWithExtraPasses(Wanted, Allocator, Class, Interface, Out);
  return createInstance(Wanted, Allocator, Class, Interface, Out);
}

extern "C" LLVM_ALWAYS_EXPORT com::Status DXC_CALL DxcCreateInstance(
    const com::Guid &Class, const com::Guid &Interface, void **Out) {
  return DxcCreateInstance2(nullptr, Class, Interface, Out);
}
// NOLINTEND(readability-identifier-naming)
