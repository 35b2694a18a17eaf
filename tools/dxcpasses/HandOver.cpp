#include "Host.h"

#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;
using namespace dxc;

com::Status plugin::createWithExtraPasses(Settings Wanted,
                                          com::Unknown *Allocator,
                                          const com::Guid &Class,
                                          const com::Guid &Interface,
                                          void **Out) {
  // Our run path has it looked for beside us.
  std::string Why;
  auto Library = sys::DynamicLibrary::getPermanentLibrary(DXC_LLVM_HOST, &Why);
  if (void *Create = Library.getAddressOfSymbol("DxcCreateInstance2"))
    return reinterpret_cast<com::CreateInstance2 *>(Create)(Allocator, Class,
                                                            Interface, Out);
  Wanted.Problem = "these passes need " DXC_LLVM_HOST ": " + Why +
                   "\nnote: put it beside this library";
  return createInstance(Wanted, Allocator, Class, Interface, Out);
}
