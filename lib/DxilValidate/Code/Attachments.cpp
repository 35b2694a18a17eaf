#include "DXIL/AliasTags.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/ShaderFlags.h"
#include "DxilValidate/Code/CodeRules.h"

using namespace llvm;
using namespace dxc;

static void checkHints(Subject &S, const Instruction &I, const MDNode &Node) {
  enum Hint { Branch = 1, Flatten = 2, ForceCase = 5 };
  if (!S.Found.require(I.isTerminator(), Rule::ControlFlowHintNotOnControlFlow,
                       I))
    return;
  SmallVector<uint64_t, 2> Hints;
  // The node starts with itself and its name.
  for (unsigned Field = 2; Field < Node.getNumOperands(); ++Field) {
    std::optional<uint64_t> Hint = getNumber(Node.getOperand(Field));
    if (!Hint)
      return S.Found.add(Rule::MetadataShape, I, "a hint must be an integer");
    S.Found.require(is_contained({Branch, Flatten, ForceCase}, *Hint),
                    Rule::InvalidControlFlowHint, I);
    Hints.push_back(*Hint);
  }
  S.Found.require(!is_contained(Hints, Branch) || !is_contained(Hints, Flatten),
                  Rule::BranchFlatten, I);
  S.Found.require(!is_contained(Hints, ForceCase) || isa<SwitchInst>(I),
                  Rule::ForceCaseOnSwitch, I);
}

/// A chain of nodes that start with themselves, and then one about unrolling.
static bool isLoopNode(const MDNode *Node) {
  SmallPtrSet<const MDNode *, 2> Seen;
  for (; Node && Node->getNumOperands() && Node->getOperand(0) == Node;
       Node = dyn_cast_or_null<MDNode>(Node->getOperand(1))) {
    if (Node->getNumOperands() == 1)
      return true;
    if (Node->getNumOperands() > 2 || !Seen.insert(Node).second)
      return false;
  }
  if (Seen.empty() || !Node || !Node->getNumOperands() ||
      Node->getNumOperands() > 2)
    return false;
  const auto *Name = dyn_cast_or_null<MDString>(Node->getOperand(0));
  if (Name && Name->getString() == "llvm.loop.unroll.count")
    return Node->getNumOperands() == 2 && getNumber(Node->getOperand(1));
  return Name && (Name->getString() == "llvm.loop.unroll.full" ||
                  Name->getString() == "llvm.loop.unroll.disable");
}

/// The one number in a mark.
static std::optional<uint64_t> readMark(Subject &S, const Instruction &I,
                                        const MDNode &Mark) {
  std::optional<uint64_t> Value;
  if (Mark.getNumOperands() == 1)
    Value = getNumber(Mark.getOperand(0));
  S.Found.require(Value.has_value(), Rule::MetadataShape, I,
                  "a mark holds one integer");
  return Value;
}

static void checkPrecise(Subject &S, const Instruction &I) {
  if (!S.hasMinPrecision() || !(S.Info.Main.Flags & flag::LowPrecision))
    return;
  bool IsPrecise = false;
  if (const MDNode *Mark = I.getMetadata(PreciseAttachment)) {
    std::optional<uint64_t> Value = readMark(S, I, *Mark);
    S.Found.require(Value <= 1U, Rule::MarkValue, I);
    IsPrecise = Value == 1U;
  } else if (const auto *Call = dyn_cast<CallInst>(&I)) {
    IsPrecise = Call->getAttributes().hasFnAttr(PreciseAttribute);
  }
  auto IsShort = [](const Value *V) {
    return V->getType()->isHalfTy() || V->getType()->isIntegerTy(16);
  };
  S.Found.require(!IsPrecise || none_of(I.operand_values(), IsShort),
                  Rule::MinPrecisionNotPrecise, I);
}

static void checkNonUniform(Subject &S, const Instruction &I,
                            const MDNode &Mark) {
  S.Found.require(S.isLibrary(), Rule::UnknownAttachment, I,
                  "only a library can have !dx.nonuniform");
  S.Found.require(isa<GetElementPtrInst>(I), Rule::MetadataShape, I,
                  "only a getelementptr can have !dx.nonuniform");
  S.Found.require(readMark(S, I, Mark) == 1U, Rule::MarkValue, I);
}

void dxc::checkAttachments(Subject &S, const Instruction &I) {
  checkPrecise(S, I);
  if (!I.hasMetadataOtherThanDebugLoc())
    return;
  SmallVector<std::pair<unsigned, MDNode *>, 2> Attachments;
  I.getAllMetadataOtherThanDebugLoc(Attachments);
  for (auto [Kind, Node] : Attachments) {
    StringRef Name = S.getKindName(Kind);
    if (Name == "dx.controlflow.hints")
      checkHints(S, I, *Node);
    else if (Name == NonUniformAttachment)
      checkNonUniform(S, I, *Node);
    else if (Kind == LLVMContext::MD_loop)
      S.Found.require(isLoopNode(Node), Rule::MetadataShape, I,
                      "!llvm.loop may only say how far to unroll");
    else if (Kind == LLVMContext::MD_tbaa)
      S.Found.require(isAliasTag(Node), Rule::MetadataShape, I,
                      "!tbaa is malformed");
    else
      S.Found.require(Name.starts_with(FormPrefix) ||
                          is_contained({PreciseAttachment.data(), "range",
                                        "noalias", "alias.scope"},
                                       Name),
                      Rule::UnknownAttachment, I,
                      "an instruction cannot have !{0}", Name);
  }
}
