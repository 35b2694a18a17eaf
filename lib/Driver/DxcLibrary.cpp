#include "Driver/DxcLibrary.h"
#include "Support/Error.h"

#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::com;

Expected<DxcLibrary> DxcLibrary::load(StringRef Path) {
  std::string Problem;
  auto Library =
      sys::DynamicLibrary::getPermanentLibrary(Path.str().c_str(), &Problem);
  if (!Library.isValid())
    return createStringError(Problem);
  DxcLibrary Found{reinterpret_cast<CreateInstance *>(
                       Library.getAddressOfSymbol("DxcCreateInstance")),
                   reinterpret_cast<CreateInstance2 *>(
                       Library.getAddressOfSymbol("DxcCreateInstance2"))};
  if (!Found.Create)
    return makeError("it is not DXC's library: it has no DxcCreateInstance");
  return Found;
}

namespace {
/// An IMalloc without memory, which notes where DXC looks for Alloc.
///
/// Outside Windows, IUnknown once ended in a virtual destructor, which takes
/// two slots. Asking such a DXC for its version would destroy the object, so it
/// has to be DXC that calls us.
struct LayoutProbe : Unknown {
  Status DXC_CALL queryInterface(const Guid &, void **Out) override {
    return clear(Out) ? NoInterface : NullPointer;
  }
  unsigned long DXC_CALL addRef() override { return 1; }
  unsigned long DXC_CALL release() override { return 1; }

  virtual void *DXC_CALL allocate(size_t) {
    IsCurrent = true;
    return nullptr;
  }
  virtual void *DXC_CALL reallocate(void *, size_t) { return nullptr; }
  /// In today's layout this is Free, which does not come first.
  virtual void *DXC_CALL allocateInOldLayout(size_t) {
    IsOld = !IsCurrent;
    return nullptr;
  }

  bool IsCurrent = false, IsOld = false;
};
} // namespace

Error DxcLibrary::checkAge() const {
  // Windows has only ever had one layout. And there DXC takes all its memory
  // from the allocator, even that for an exception.
#ifndef _WIN32
  LayoutProbe Probe;
  Ref<Unknown> Unused;
  if (Create2)
    Create2(&Probe, ValidatorClass, Unknown::Id, Unused.putVoid());
  if (Probe.IsOld)
    return makeError("this DXC is too old: its interfaces have another layout\n"
                     "note: use release 1.7.2212 (December 2022) or later");
#endif
  return Error::success();
}
