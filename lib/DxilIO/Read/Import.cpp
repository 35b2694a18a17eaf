#include "DxilIO/Read/Import.h"
#include "DXIL/AliasTags.h"
#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/VerifyIR.h"
#include "DXIL/WellFormed.h"
#include "DxilIO/Legacy/DebugLinks.h"
#include "DxilIO/Read/Traces.h"
#include "Support/Error.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

Error Importer::importGlobals(StringRef Layout) {
  // In DXIL, only the address space says who shares a variable.
  for (GlobalVariable &Variable : M.globals())
    Variable.setThreadLocal(false);
  if (Error E = startImportedForm(M, Layout))
    return E;
  if (Error E = getModelOrDefault(M).takeError())
    return E;
  if (Error E = Sizes.checkGlobals(M))
    return E;
  linkDebugInfo(M);
  if (Error E = Checker.checkGlobals(M))
    return E;
  protectGlobals(M);
  return Error::success();
}

static Intrinsic::ID getModernIntrinsic(const Function &F) {
  StringRef Name = F.getName();
  if (!Name.consume_front(LegacyIntrinsicPrefix))
    return Intrinsic::not_intrinsic;
  return StringSwitch<Intrinsic::ID>(Name)
      .Case("dbg.value", Intrinsic::dbg_value)
      .Case("dbg.declare", Intrinsic::dbg_declare)
      .Case("lifetime.start", Intrinsic::lifetime_start)
      .Case("lifetime.end", Intrinsic::lifetime_end)
      .Default(Intrinsic::not_intrinsic);
}

static Function *declareModern(Module &M, Intrinsic::ID Id) {
  if (isLifetimeIntrinsic(Id))
    return Intrinsic::getOrInsertDeclaration(
        &M, Id, PointerType::getUnqual(M.getContext()));
  // Records need no declaration; this only keeps the place of the old one.
  return Function::Create(
      FunctionType::get(Type::getVoidTy(M.getContext()), false),
      GlobalValue::ExternalLinkage, "", M);
}

/// Today a marker takes the alloca itself. Any other may simply go.
static void upgradeLifetime(CallInst &Call, Intrinsic::ID Id) {
  Value *Pointer = Call.arg_size() == 2 ? Call.getArgOperand(1) : nullptr;
  if (auto *Slot = dyn_cast_or_null<AllocaInst>(
          Pointer ? Pointer->stripPointerCasts() : nullptr)) {
    CallInst *Marker = IRBuilder<>(&Call).CreateCall(
        declareModern(*Call.getModule(), Id), Slot);
    AttrBuilder Attributes(Call.getContext(),
                           Call.getAttributes().getFnAttrs());
    if (auto *Size = dyn_cast<ConstantInt>(Call.getArgOperand(0)))
      Attributes.addAttribute(LifetimeSizeAttribute,
                              toString(Size->getValue(), 10, /*Signed=*/true));
    Marker->setAttributes(
        AttributeList().addFnAttributes(Call.getContext(), Attributes));
    Marker->copyMetadata(Call);
  }
  Call.eraseFromParent();
}

static bool upgradeDebugCall(CallInst &Call, Intrinsic::ID Id) {
  auto GetArgument = [&](unsigned Index) -> Metadata * {
    auto *Wrapper = dyn_cast<MetadataAsValue>(Call.getArgOperand(Index));
    return Wrapper ? Wrapper->getMetadata() : nullptr;
  };
  unsigned Count = Call.arg_size();
  if (Count < 3)
    return false;
  Metadata *Where = GetArgument(0);
  auto *Variable = dyn_cast_or_null<DILocalVariable>(GetArgument(Count - 2));
  auto *Old = dyn_cast_or_null<DIExpression>(GetArgument(Count - 1));
  DIExpression *Expression =
      Variable && Old ? upgradeExpression(*Old, *Variable) : nullptr;
  if (!Where || !Expression || !Call.getDebugLoc() || !Call.getNextNode())
    return false;
  if (std::optional<TypedPointer> Typed = getTypedPointer(Where))
    Where = ConstantAsMetadata::get(Typed->Pointer);
  if (!isa<ValueAsMetadata>(Where))
    Where = MDNode::get(Call.getContext(), {});

  if (MDNode *Layout = Call.getMetadata(VariableLayout))
    addHomelessField(*Call.getModule(), Variable, Expression, Layout);
  auto Kind = Id == Intrinsic::dbg_value
                  ? DbgVariableRecord::LocationType::Value
                  : DbgVariableRecord::LocationType::Declare;
  // Erasing the call hands its records, in order, to the next instruction.
  Call.getParent()->insertDbgRecordBefore(
      new DbgVariableRecord(Where, Variable, Expression, Call.getDebugLoc(),
                            Kind),
      Call.getIterator());
  Call.eraseFromParent();
  return true;
}

/// DXC inlines static initialisers without saying so in their locations. LLVM
/// allows that only on debug records, so this runs once those are made.
static void adoptStrayLocations(Function &F) {
  DISubprogram *Own = F.getSubprogram();
  if (!Own)
    return;
  DenseMap<const MDNode *, MDNode *> Cache;
  LLVMContext &Context = F.getContext();
  for (Instruction &I : instructions(F))
    if (DILocation *At = I.getDebugLoc();
        At && At->getInlinedAtScope()->getSubprogram() != Own)
      I.setDebugLoc(DILocation::get(
          Context, At->getLine(), At->getColumn(), At->getScope(),
          DebugLoc::appendInlinedAt(At, DILocation::get(Context, 0, 0, Own),
                                    Context, Cache)));
}

/// A scope or a domain starts with its name, or with itself.
static bool isAliasScope(const Metadata *MD, bool IsDomain = false) {
  const auto *Node = dyn_cast_or_null<MDTuple>(MD);
  unsigned Fields = IsDomain ? 1 : 2;
  if (!Node || Node->getNumOperands() < Fields)
    return false;
  ArrayRef<MDOperand> Description = Node->operands().drop_front(Fields);
  return (Node->getOperand(0) == Node ||
          isa_and_nonnull<MDString>(Node->getOperand(0))) &&
         (IsDomain || isAliasScope(Node->getOperand(1), /*IsDomain=*/true)) &&
         (Description.empty() || (Description.size() == 1 &&
                                  isa_and_nonnull<MDString>(Description[0])));
}

/// LLVM 3.7 takes any node for a list of alias scopes, and LLVM 22 does not.
/// They are hints, so a malformed one can go.
static void dropIdleAttachments(Instruction &I) {
  for (unsigned Kind : {LLVMContext::MD_noalias, LLVMContext::MD_alias_scope})
    if (const MDNode *List = I.getMetadata(Kind))
      if (!all_of(List->operands(),
                  [](const MDOperand &Scope) { return isAliasScope(Scope); }))
        I.setMetadata(Kind, nullptr);
  if (isa<BitCastInst>(I) && !I.use_empty())
    I.setMetadata(UnusedCastAttachment, nullptr);
}

/// The same goes for an alias tag that only LLVM 22 finds malformed.
static void dropIdleAliasTag(Instruction &I, TBAAVerifier &Verifier) {
  const MDNode *Tag = I.getMetadata(LLVMContext::MD_tbaa);
  if (Tag && isAliasTag(Tag) && !Verifier.visitTBAAMetadata(&I, Tag))
    I.setMetadata(LLVMContext::MD_tbaa, nullptr);
}

Error Importer::importBody(Function &F) {
  for (Instruction &I : instructions(F))
    if (I.hasMetadataOtherThanDebugLoc())
      dropIdleAttachments(I);
  if (Error E = Sizes.checkBody(F))
    return E;
  if (Error E = Checker.checkBody(F))
    return E;
  SmallVector<std::pair<CallInst *, Intrinsic::ID>, 16> Calls;
  TBAAVerifier Verifier;
  for (Instruction &I : instructions(F)) {
    dropIdleAliasTag(I, Verifier);
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->getCalledFunction())
      if (Intrinsic::ID Id = getModernIntrinsic(*Call->getCalledFunction()))
        Calls.emplace_back(Call, Id);
  }

  // Backwards, so that no run of records is handed on twice.
  for (auto [Call, Id] : reverse(Calls)) {
    bool IsWellFormed = Call->getType()->isVoidTy();
    if (IsWellFormed && isLifetimeIntrinsic(Id) && !Call->arg_empty() &&
        isa<ConstantInt>(Call->getArgOperand(0)))
      upgradeLifetime(*Call, Id);
    else if (!IsWellFormed || isLifetimeIntrinsic(Id) ||
             !upgradeDebugCall(*Call, Id))
      return makeError("in @{0}: a call of @{1} is malformed", F.getName(),
                       getDxilName(*Call->getCalledFunction()));
  }
  adoptStrayLocations(F);
  protectBody(F);
  return Error::success();
}

Error Importer::finish() {
  for_each(M, addGuards);

  // The modern declaration takes the old one's place, and is written there.
  SmallVector<Function *, 4> Replaced;
  for (Function &F : M)
    if (getModernIntrinsic(F) && F.use_empty())
      Replaced.push_back(&F);
  for (Function *Old : Replaced) {
    Function *Modern = declareModern(M, getModernIntrinsic(*Old));
    M.getFunctionList().splice(Old->getIterator(), M.getFunctionList(),
                               Modern->getIterator());
    if (!Modern->hasName())
      Modern->takeName(Old);
    Old->eraseFromParent();
  }
  return verifyIR(M);
}

Error legacy::openStoredForm(Module &M) {
  SizeChecker Sizes;
  MetadataChecker Checker(Sizes);
  if (Error E = Sizes.checkGlobals(M))
    return E;
  if (Error E = getModelOrDefault(M).takeError())
    return E;
  if (Error E = Checker.checkGlobals(M))
    return E;
  for (const Function &F : M)
    if (Error E = joinErrors(Sizes.checkBody(F), Checker.checkBody(F)))
      return E;
  if (Error E = verifyIR(M))
    return E;
  completeImportedForm(M);
  return Error::success();
}
