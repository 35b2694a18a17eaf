#include "SpirvBridge/FromDxil/Inline.h"
#include "Support/Error.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace dxc::vulkan {

/// SPIR-V has about four million ids.
constexpr uint64_t MaxInstructions = 2'000'000;

static bool callsDefinition(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledFunction() &&
         !Call->getCalledFunction()->isDeclaration();
}

/// Inlining must end, and soon.
static Error checkCalls(Function &Entry) {
  CallGraph Graph(*Entry.getParent());
  DenseMap<const CallGraphNode *, uint64_t> Sizes;
  for (auto Group = scc_begin(Graph[&Entry]); !Group.isAtEnd(); ++Group) {
    const CallGraphNode *Node = Group->front();
    const Function *F = Node->getFunction();
    if (!F || F->isDeclaration())
      continue;
    if (Group.hasCycle())
      return makeError("function '{0}' is recursive, which DXIL forbids",
                       F->getName());
    uint64_t Size = F->getInstructionCount();
    for (const CallGraphNode::CallRecord &Call : *Node)
      Size += Sizes.lookup(Call.second);
    if (Size > MaxInstructions)
      return makeError("with its calls inlined, '{0}' has more than {1} "
                       "instructions\nnote: turn repeated calls into loops",
                       F->getName(), MaxInstructions);
    Sizes[Node] = Size;
  }
  return Error::success();
}

Error inlineEverything(Function &Entry) {
  if (Error E = checkCalls(Entry))
    return E;
  // The last call first, so that splitting a block moves little.
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Entry))
    if (callsDefinition(I))
      Calls.push_back(cast<CallBase>(&I));
  while (!Calls.empty()) {
    CallBase *Call = Calls.pop_back_val();
    StringRef Name = Call->getCalledFunction()->getName();
    InlineFunctionInfo Info;
    InlineResult Result = InlineFunction(*Call, Info, false, nullptr,
                                         /*InsertLifetime=*/false);
    if (!Result.isSuccess())
      return makeError("cannot inline '{0}': {1}", Name,
                       Result.getFailureReason());
    copy_if(Info.InlinedCallSites, std::back_inserter(Calls),
            [](const CallBase *Inner) { return callsDefinition(*Inner); });
  }
  EliminateUnreachableBlocks(Entry);
  for (Function &F : *Entry.getParent())
    if (&F != &Entry && !F.isDeclaration())
      F.deleteBody();
  return Error::success();
}

} // namespace dxc::vulkan
