// Which descriptor each of the user's arguments goes to.
#ifndef DXC_LIB_SPIRV_RUN_ARGUMENTS_H
#define DXC_LIB_SPIRV_RUN_ARGUMENTS_H

#include "Spirv/Run/Reflection.h"

namespace dxc::vulkan {

using run::Argument;
using run::Arguments;

/// A descriptor with an argument for each of its elements.
struct BoundDescriptor {
  Slot Where;
  const Descriptor *Declared;
  llvm::SmallVector<std::pair<Register, Argument *>, 1> Elements;
};

/// Checks the arguments against the shader, and fills in their formats. Adds a
/// zero for each counter that \p Given lacks.
llvm::Expected<std::vector<BoundDescriptor>>
bindArguments(const Reflection &Shader, Arguments &Given);

} // namespace dxc::vulkan

#endif
