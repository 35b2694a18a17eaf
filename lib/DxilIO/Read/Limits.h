// Limits on input, far above what real shaders need. They bound the stack, time
// and memory that LLVM spends on one construct.
#ifndef DXC_LIB_DXILIO_READ_LIMITS_H
#define DXC_LIB_DXILIO_READ_LIMITS_H

namespace dxc {

/// Of types, constants and brackets in text.
constexpr unsigned MaxNesting = 256;
/// Along a chain of metadata nodes.
constexpr unsigned MaxMetadataDepth = 4096;
/// Metadata nodes that are used before their definition, at one time.
constexpr unsigned MaxForwardNodes = 1 << 16;
constexpr unsigned MaxVectorLength = 65536;
/// In the tree of one type, where a named struct counts as one.
constexpr unsigned MaxTypeNodes = 1 << 20;

} // namespace dxc

#endif
