// What sets dxlink apart from dxlink-dynamic, which can load DXC's validator.
#ifndef DXC_TOOLS_DXLINK_HOST_H
#define DXC_TOOLS_DXLINK_HOST_H

namespace dxc {

bool canLoadLibraries();

} // namespace dxc

#endif
