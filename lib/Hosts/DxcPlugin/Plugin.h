// A stand-in for libdxcompiler that runs our passes, linker and validator, and
// forwards everything else. See docs/compiling.md.
#ifndef DXC_LIB_HOSTS_DXCPLUGIN_PLUGIN_H
#define DXC_LIB_HOSTS_DXCPLUGIN_PLUGIN_H

#include "Driver/DxcApi.h"
#include "Driver/DxcValidator.h"
#include "Hosts/DxcPlugin/Settings.h"

namespace dxc::plugin {

/// DxcCreateInstance2; \p Allocator may be null.
com::Status createInstance(const Settings &Wanted, com::Unknown *Allocator,
                           const com::Guid &Class, const com::Guid &Interface,
                           void **Out);

com::Ref<com::Unknown> wrapCompiler(com::Ref<com::Unknown> Real,
                                    const Settings &Wanted,
                                    DxcValidator Validator);
com::Ref<com::Unknown> makeLinker(const Settings &Wanted,
                                  DxcValidator Validator);
com::Ref<com::Unknown> makeValidator();

} // namespace dxc::plugin

#endif
