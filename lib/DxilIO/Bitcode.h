// DXIL's bitcode, which is LLVM 3.7's, to and from the imported form.
#ifndef DXC_LIB_DXILIO_BITCODE_H
#define DXC_LIB_DXILIO_BITCODE_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace dxc {

/// Reads and verifies a module.
///
/// A named struct that \p Context already has, with the same body, is reused,
/// so that modules in one context share their types.
llvm::Expected<std::unique_ptr<llvm::Module>>
readDxilBitcode(llvm::StringRef Bytes, llvm::LLVMContext &Context);

/// The same, but Function::materialize reads and verifies each body. Only
/// Module::materializeAll adds guards, which a link would take off again.
/// \p Bytes must outlive the module.
llvm::Expected<std::unique_ptr<llvm::Module>>
readLazyDxilBitcode(llvm::StringRef Bytes, llvm::LLVMContext &Context);

/// What to write of a module. A container holds up to three selections of one
/// module, and choosing is cheaper than cloning.
struct Selection {
  /// Without bodies, every function is written as an external declaration.
  bool FunctionBodies = true;
  /// Locations, variables, !llvm.dbg.cu and the "Debug Info Version" flag.
  bool DebugInfo = true;
  /// The names of blocks and instructions.
  bool LocalNames = true;
  /// Written in place of the named metadata of that name; empty leaves it out.
  llvm::StringMap<llvm::SmallVector<llvm::MDNode *, 4>> NamedMetadata;
  /// Nothing that is written may refer to these.
  llvm::SmallPtrSet<const llvm::GlobalValue *, 8> OmittedGlobals;
};

/// An error names any construct that DXIL lacks; -dxil-legalize removes those
/// that stock passes make. The size of the result is a multiple of four.
/// \p Instructions gets the number written, with the casts that pointers need.
llvm::Expected<std::string> writeDxilBitcode(const llvm::Module &M,
                                             const Selection &Selected = {},
                                             size_t *Instructions = nullptr);

} // namespace dxc

#endif
