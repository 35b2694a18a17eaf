// Copying a function with its calls inlined, in one sweep from the top down.
//
// LLVM's inliner works within one module, so a link would copy each function
// twice, and it spends most of its time on value handles.
#ifndef DXC_LIB_DXILPASSES_LOWER_INLINER_H
#define DXC_LIB_DXILPASSES_LOWER_INLINER_H

#include "dxc/DXIL/ShaderModel.h"

#include "llvm/IR/Function.h"

namespace dxc {

/// On a call, the copies to make wherever the callee ends the shader. Each is
/// three operands: a value of the type, where to load, and where to store.
constexpr llvm::StringLiteral WriteBackBundle = "dxil.write.back";

/// True for IgnoreHit and AcceptHitAndEndSearch.
bool endsShader(const llvm::Instruction &I);

/// Where the code comes from. By default, that is the module that it goes to.
class CodeSource {
public:
  virtual ~CodeSource() = default;
  /// The body that replaces a call of \p Callee; null if the call stays.
  virtual llvm::Function *findBody(llvm::Function &Callee) = 0;
  /// The value of a call, or of a part of its result, if that is known.
  virtual llvm::Constant *findValue(const llvm::Instruction &) {
    return nullptr;
  }
  virtual llvm::Constant *map(llvm::Constant *C) { return C; }
  virtual llvm::MDNode *map(llvm::MDNode *Node) { return Node; }

  /// Whether values and blocks keep their names, for later errors to show.
  bool KeepsNames = false;
};

/// Gives \p Copy, which has no body, that of \p Original. Returns how many of
/// its values were copied; as \p ExpectedValues of the next copy, that saves
/// counting them.
///
/// Requires: no recursion; if \p Copy has a subprogram, the code's locations
///           are in its module.
/// Ensures:  what constant arguments switch off is left out; the math of a
///           precise call is precise.
size_t copyInlined(llvm::Function &Original, llvm::Function &Copy,
                   CodeSource &Source, size_t ExpectedValues = 0);

/// The same within one module: gives \p F a copy of its own body.
void inlineInPlace(llvm::Function &F, CodeSource &Source);

/// False for a [noinline] function that \p Target can have, or a declaration.
bool isInlined(const llvm::Function &Callee, ShaderModel Target);

} // namespace dxc

#endif
