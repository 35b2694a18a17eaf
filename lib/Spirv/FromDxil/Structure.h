// Arranges a control flow graph as the nested constructs that SPIR-V wants.
#ifndef DXC_LIB_SPIRV_FROMDXIL_STRUCTURE_H
#define DXC_LIB_SPIRV_FROMDXIL_STRUCTURE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace dxc::vulkan {

struct Step;
using Sequence = std::vector<Step>;

struct Step {
  enum StepKind : uint8_t {
    /// The instructions of Block, without its terminator.
    Code,
    /// Block's terminator, with an arm for each of its distinct successors.
    /// An arm starts with the Edge or Break to its successor.
    Branch,
    /// Lanes go from Block to Target, falling past the steps between.
    Edge,
    /// The same, leaving the innermost loop at once.
    Break,
    Return,
    /// Only the lanes that are on their way to Block enter the one arm.
    Guard,
    /// The one arm, repeated for the lanes that are on their way to Block.
    Loop,
  };

  StepKind Kind;
  const llvm::BasicBlock *Block;
  const llvm::BasicBlock *Target = nullptr;
  std::vector<Sequence> Arms;
};

/// No block is duplicated, and each comes after all that lead to it. So all the
/// lanes that reach a block in one iteration of its loops run it together,
/// which is what DXIL's wave ops expect.
struct Structure {
  Sequence Body;
  /// The blocks for which lanes must note that they are on their way.
  llvm::DenseSet<const llvm::BasicBlock *> Flagged;

  /// Where a block's values can be used: from its own position in Body to the
  /// end of its sequence.
  struct Scope {
    unsigned Begin = 0, End = 0;
  };
  llvm::DenseMap<const llvm::BasicBlock *, Scope> Scopes;

  /// Whether \p Definition still dominates \p Use.
  bool isVisible(const llvm::BasicBlock *Definition,
                 const llvm::BasicBlock *Use) const {
    return Scopes.lookup(Use).Begin < Scopes.lookup(Definition).End;
  }
};

/// \p F must have no unreachable block. Irreducible loops are an error.
llvm::Expected<Structure> structure(llvm::Function &F);

} // namespace dxc::vulkan

#endif
