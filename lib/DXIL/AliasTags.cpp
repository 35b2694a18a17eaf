#include "DXIL/AliasTags.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

bool dxc::isAliasTag(const MDNode *Node) {
  SmallPtrSet<const MDNode *, 4> Seen;
  for (; Node && Seen.insert(Node).second;
       Node = dyn_cast_or_null<MDNode>(Node->getOperand(1))) {
    unsigned Fields = Node->getNumOperands();
    if (Fields == 1)
      return isa_and_nonnull<MDString>(Node->getOperand(0));
    if (Fields == 2)
      continue;
    auto *IsConstant =
        Fields == 3
            ? mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(2))
            : nullptr;
    if (!IsConstant || IsConstant->getLimitedValue() > 1)
      return false;
  }
  return false;
}
