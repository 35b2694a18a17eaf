// Like dxopt, the plugin is two libraries. The one that users name links a few
// of LLVM's passes statically and loads fast. For any other pass, or for a pass
// plugin, it hands over to the one that links the shared LLVM.
#ifndef DXC_TOOLS_DXCPASSES_HOST_H
#define DXC_TOOLS_DXCPASSES_HOST_H

#include "Hosts/DxcPlugin/Plugin.h"

namespace dxc::plugin {

com::Status createWithExtraPasses(Settings Wanted, com::Unknown *Allocator,
                                  const com::Guid &Class,
                                  const com::Guid &Interface, void **Out);

} // namespace dxc::plugin

#endif
