// The flags that dxrun and dxspv run share.
#ifndef DXC_LIB_DXILRUN_DISPATCH_FLAGS_H
#define DXC_LIB_DXILRUN_DISPATCH_FLAGS_H

#include "DXIL/EntryPoints.h"
#include "DxilRun/Dispatch/Arguments.h"

namespace dxc::run {

/// Up to three numbers such as 4,2,1; \p Missing stands for the rest.
llvm::Expected<Dimensions>
parseDimensions(llvm::StringRef Flag, llvm::StringRef Text, uint32_t Missing);

/// The values of each flag that speaks of a register.
struct BindingFlags {
  using List = std::vector<llvm::StringRef>;
  List Bind, Size, Format, Levels, Samples, Mapped, Save, Print;
  /// The other files that the job reads, which --save may not replace.
  List Inputs;

  /// Reads the bound files, and checks all flags.
  llvm::Expected<Arguments> readArguments() const;
  /// Saves and prints.
  llvm::Error writeResults(Arguments &Given) const;
};

/// Prints a warning for each argument that \p Shader did not use.
void warnOfUnused(llvm::StringRef Program, llvm::StringRef Shader,
                  const Arguments &Given);

} // namespace dxc::run

#endif
