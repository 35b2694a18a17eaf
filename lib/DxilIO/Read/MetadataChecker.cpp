#include "DxilIO/Read/MetadataChecker.h"
#include "DxilIO/Legacy/DebugSchema.h"
#include "DxilIO/Read/Limits.h"
#include "Support/Error.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

static bool fits(FieldKind Kind, const Metadata *MD) {
  if (!MD)
    return Kind != FieldKind::LocalScope;
  switch (Kind) {
  case FieldKind::File:
    return isa<DIFile>(MD);
  case FieldKind::Scope:
    return isa<DIScope>(MD);
  case FieldKind::LocalScope:
    return isa<DILocalScope>(MD);
  case FieldKind::Type:
    return isa<DIType>(MD);
  case FieldKind::Signature:
    return isa<DISubroutineType>(MD);
  case FieldKind::Location:
    return isa<DILocation>(MD);
  case FieldKind::List:
    return isa<MDTuple>(MD) &&
           all_of(cast<MDTuple>(MD)->operands(), [](const Metadata *Member) {
             return !Member || isa<DINode, DIGlobalVariableExpression>(Member);
           });
  default:
    return true;
  }
}

/// The link that LLVM follows in a loop, without watching for cycles.
static const Metadata *getNextInChain(const Metadata *MD) {
  if (const auto *Block = dyn_cast<DILexicalBlockBase>(MD))
    return Block->getRawScope();
  if (const auto *Location = dyn_cast<DILocation>(MD))
    return Location->getRawInlinedAt();
  if (const auto *Derived = dyn_cast<DIDerivedType>(MD))
    return Derived->getRawBaseType();
  return nullptr;
}

void MetadataChecker::checkNode(const MDNode &Node) {
  std::optional<FlatNode> Flat = flattenDebugNode(Node);
  if (!Flat)
    return;
  for (const FieldSchema &Layout : Flat->Schema->Fields)
    if (!fits(Layout.Kind, Flat->Fields[Layout.Position].Reference))
      Problem = formatv("the '{0}' of a !{1} is the wrong kind of node",
                        Layout.Name, Flat->Schema->Name);
  unsigned Length = 0;
  for (const Metadata *Link = &Node; Link && Problem.empty();
       Link = getNextInChain(Link))
    if (++Length > MaxMetadataDepth)
      Problem = formatv("a chain of !{0} is circular, or longer than {1}",
                        Flat->Schema->Name, MaxMetadataDepth);
}

void MetadataChecker::check(const Metadata *Root) {
  SmallVector<ArrayRef<MDOperand>, 16> Stack;
  auto Enter = [&](const Metadata *MD) {
    if (const auto *Leaf = dyn_cast_or_null<ConstantAsMetadata>(MD);
        Leaf && Leaf->getType()->isAggregateType())
      Problem += toString(Sizes.checkType(Leaf->getType()));
    const auto *Node = dyn_cast_or_null<MDNode>(MD);
    if (!Node || !Seen.insert(Node).second)
      return;
    if (!isa<MDTuple>(Node))
      checkNode(*Node);
    Stack.push_back(Node->operands());
    if (Stack.size() > MaxMetadataDepth)
      Problem = formatv("it is nested more than {0} deep", MaxMetadataDepth);
  };
  Enter(Root);
  while (!Stack.empty() && Problem.empty()) {
    if (Stack.back().empty())
      Stack.pop_back();
    else
      Enter(Stack.back().consume_front());
  }
}

static bool isLoopProperty(const Metadata *MD) {
  const auto *Property = dyn_cast_or_null<MDTuple>(MD);
  if (!Property)
    return isa_and_nonnull<DILocation>(MD);
  const auto *Name = Property->getNumOperands()
                         ? dyn_cast_or_null<MDString>(Property->getOperand(0))
                         : nullptr;
  if (!Name)
    return false;
  if (Property->getNumOperands() == 1)
    return !Name->getString().ends_with(".count");
  return Property->getNumOperands() == 2 &&
         mdconst::dyn_extract_or_null<ConstantInt>(Property->getOperand(1));
}

static bool isLoop(const MDNode &Node) {
  return Node.getNumOperands() && Node.getOperand(0) == &Node &&
         all_of(drop_begin(Node.operands()), isLoopProperty);
}

/// The kinds of attachment that LLVM gives a meaning.
constexpr StringLiteral FixedKinds[] = {
#define LLVM_FIXED_MD_KIND(Enumerator, Name, Number) Name,
#include "llvm/IR/FixedMetadataKinds.def"
#undef LLVM_FIXED_MD_KIND
};

/// Whether the tuples that \p Root leads to have no null among them.
bool MetadataChecker::isFilled(const MDNode &Root) {
  for (SmallVector<const Metadata *, 8> Pending = {&Root}; !Pending.empty();) {
    const Metadata *MD = Pending.pop_back_val();
    if (!MD)
      return false;
    if (const auto *Tuple = dyn_cast<MDTuple>(MD);
        Tuple && Filled.insert(Tuple).second)
      append_range(Pending, Tuple->operands());
  }
  return true;
}

template <typename Owner>
void MetadataChecker::checkAttachments(const Owner &Value) {
  SmallVector<std::pair<unsigned, MDNode *>, 4> Attachments;
  Value.getAllMetadata(Attachments);
  for (auto [Kind, Node] : Attachments) {
    check(Node);
    if (Kind == LLVMContext::MD_dbg &&
        !isa<DILocation, DISubprogram, DIGlobalVariableExpression>(Node))
      Problem = "a !dbg attachment is not a debug node";
    if (Kind == LLVMContext::MD_memprof)
      Problem = "DXIL has no !memprof";
    if (Kind == LLVMContext::MD_loop && !isLoop(*Node))
      Problem = "an !llvm.loop must hold itself and then properties, each a "
                "name and perhaps a number";
    else if (Kind < std::size(FixedKinds) && !isFilled(*Node))
      Problem = formatv("a !{0} attachment has a null in it", FixedKinds[Kind]);
  }
}

Error MetadataChecker::takeError() {
  if (Problem.empty())
    return Error::success();
  return makeError("the metadata is invalid: {0}", Problem);
}

static bool isModuleFlag(const MDNode &Node) {
  return Node.getNumOperands() == 3 &&
         mdconst::dyn_extract_or_null<ConstantInt>(Node.getOperand(0)) &&
         isa_and_nonnull<MDString>(Node.getOperand(1)) &&
         mdconst::dyn_extract_or_null<ConstantInt>(Node.getOperand(2));
}

void MetadataChecker::checkList(const NamedMDNode &List) {
  StringRef Name = List.getName();
  for (const MDNode *Node : List.operands()) {
    check(Node);
    if (Name == "llvm.module.flags" && !isModuleFlag(*Node))
      Problem =
          "each of !llvm.module.flags must be a number, a name and a number";
    else if (Name.starts_with("llvm.") && !isFilled(*Node))
      Problem = formatv("!{0} has a null in it", Name);
  }
}

Error MetadataChecker::checkGlobals(const Module &M) {
  for (const NamedMDNode &List : M.named_metadata())
    checkList(List);
  for (const GlobalObject &Global : M.global_objects())
    checkAttachments(Global);
  return takeError();
}

Error MetadataChecker::checkBody(const Function &F) {
  checkAttachments(F);
  for (const Instruction &I : instructions(F)) {
    if (I.hasMetadata())
      checkAttachments(I);
    for (const Value *Operand : I.operand_values())
      if (const auto *Wrapper = dyn_cast<MetadataAsValue>(Operand))
        check(Wrapper->getMetadata());
    for (const DbgVariableRecord &Record :
         filterDbgVars(I.getDbgRecordRange())) {
      check(Record.getRawVariable());
      check(Record.getDebugLoc().getAsMDNode());
    }
  }
  return takeError();
}
