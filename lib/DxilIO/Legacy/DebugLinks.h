// The parts of LLVM 3.7's debug info that LLVM 22 keeps elsewhere or not at
// all.
//
// In 3.7 a unit lists its subprograms, which name their functions, and a
// variable names its global; today each of these points the other way. Readers
// put all such homeless fields in !dxil.debug, and linkDebugInfo moves on those
// that have a new place.
#ifndef DXC_LIB_DXILIO_LEGACY_DEBUGLINKS_H
#define DXC_LIB_DXILIO_LEGACY_DEBUGLINKS_H

#include "DxilIO/Legacy/DebugSchema.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace dxc::legacy {

/// DXC's attachment on a dbg.declare, which says how an array was rearranged.
constexpr llvm::StringLiteral VariableLayout = "dx.dbg.varlayout";

/// Adds !{Node, Key, Value} to !dxil.debug. \p Key is a field's name, or the
/// expression of the dbg.declare that has \p Value as its layout.
void addHomelessField(llvm::Module &M, llvm::Metadata *Node,
                      llvm::Metadata *Key, llvm::Metadata *Value);

void linkDebugInfo(llvm::Module &M);

/// 3.7's expression in LLVM 22's terms; null if it is not valid in either.
llvm::DIExpression *upgradeExpression(const llvm::DIExpression &Old,
                                      const llvm::DILocalVariable &Variable);

/// Null if 3.7 cannot say it. The result is only for writing.
llvm::DIExpression *downgradeExpression(const llvm::DIExpression &Modern);

/// Finds the homeless fields again, for writing.
class HomelessFields {
public:
  explicit HomelessFields(const llvm::Module &M);

  /// \p Node as 3.7 has it; nothing if it has no such node.
  std::optional<FlatNode> flatten(const llvm::MDNode &Node) const;
  llvm::MDNode *getLayout(const llvm::DILocalVariable *Variable,
                          const llvm::DIExpression *Expression) const;

private:
  llvm::DenseMap<std::pair<const llvm::Metadata *, const llvm::Metadata *>,
                 llvm::Metadata *>
      Values;
};

} // namespace dxc::legacy

#endif
