#include "DxilPasses/Legalize/Legalize.h"
#include "DXIL/Diagnostics.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/WellFormed.h"
#include "DxilAnalysis/Callers.h"
#include "DxilPasses/Legalize/Cycles.h"
#include "DxilPasses/Legalize/Declarations.h"
#include "DxilPasses/Legalize/Steps.h"
#include "DxilPasses/Legalize/Unguard.h"
#include "DxilPasses/Lower/Steps.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legalize;

/// DXIL has unreachable only after an op that does not return.
static bool legalizeUnreachable(UnreachableInst &End) {
  const Instruction *Before = End.getPrevNode();
  const OpInfo *Op = Before ? getOpInfo(Before) : nullptr;
  if (Op && Op->has(OpProperty::EndsInvocation))
    return false;
  Type *Result = End.getFunction()->getReturnType();
  IRBuilder<>(&End).Insert(ReturnInst::Create(
      End.getContext(),
      Result->isVoidTy() ? nullptr : Constant::getNullValue(Result)));
  End.eraseFromParent();
  return true;
}

/// The validator traces handles and shared memory back without following phis.
static bool needsOneOrigin(const Instruction &Merge, ShaderModel Model) {
  if (Model.isOffline())
    return false;
  Type *T = Merge.getType();
  if (T->isPointerTy())
    return T->getPointerAddressSpace() == GroupSharedAddressSpace ||
           isa<GlobalVariable>(getUnderlyingObjectAggressive(&Merge));
  // Before SM 6.6 a library loads a resource as a struct of its HLSL type.
  return getObjectName(T).ends_with("Handle") ||
         (T->isStructTy() && any_of(Merge.users(), [](const User *U) {
            return isOp(U, OpCode::CreateHandleForLib);
          }));
}

static bool hasUndefinedAddress(const Instruction &I) {
  return isa_and_nonnull<UndefValue>(getPointerOperand(&I));
}

static bool replaceInstruction(Instruction &I, ShaderModel Model) {
  if (hasUndefinedAddress(I)) {
    dropAccess(I);
    return true;
  }
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return expandIntrinsic(*Call, Model);
  if (auto *End = dyn_cast<UnreachableInst>(&I))
    return legalizeUnreachable(*End);
  if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return legalizeAddress(*Address);
  if (isa<PHINode, SelectInst>(I))
    return needsOneOrigin(I, Model) &&
           (sinkThroughMerge(I) ||
            (isa<PHINode>(I) && repeatAccess(cast<PHINode>(I))));
  if (I.getOpcode() == Instruction::FNeg) {
    replace(I,
            IRBuilder<>(&I).CreateFSubFMF(
                ConstantFP::getNegativeZero(I.getType()), I.getOperand(0), &I));
    return true;
  }
  return false;
}

/// A loop may have one property, and only about unrolling.
static MDNode *legalizeLoop(MDNode &Loop) {
  auto IsKept = [](const Metadata *Operand) {
    const auto *Property = dyn_cast_or_null<MDTuple>(Operand);
    const auto *Name = dyn_cast_or_null<MDString>(
        Property && Property->getNumOperands() ? Property->getOperand(0).get()
                                               : nullptr);
    return Name &&
           is_contained({"llvm.loop.unroll.full", "llvm.loop.unroll.disable",
                         "llvm.loop.unroll.count"},
                        Name->getString());
  };
  const MDOperand *Kept = find_if(Loop.operands(), IsKept);
  bool HasKept = Kept != Loop.op_end();
  if (Loop.getNumOperands() == 1U + HasKept)
    return &Loop;
  if (!HasKept)
    return nullptr;
  MDNode *New = MDNode::getDistinct(Loop.getContext(), {nullptr, *Kept});
  New->replaceOperandWith(0, New);
  return New;
}

static bool legalizeMetadata(Instruction &I) {
  if (!I.hasMetadataOtherThanDebugLoc())
    return false;
  bool Changed = false;
  for (unsigned Kind :
       {LLVMContext::MD_prof, LLVMContext::MD_fpmath,
        LLVMContext::MD_invariant_load, LLVMContext::MD_nonnull,
        LLVMContext::MD_dereferenceable, LLVMContext::MD_loop}) {
    MDNode *Old = I.getMetadata(Kind);
    MDNode *New =
        Old && Kind == LLVMContext::MD_loop ? legalizeLoop(*Old) : nullptr;
    if (Old != New) {
      I.setMetadata(Kind, New);
      Changed = true;
    }
  }
  return Changed;
}

/// The validator refuses a loop without an exit, even one that never runs.
static void checkLoopsEnd(Function &F) {
  df_iterator_default_set<BasicBlock *, 32> CanReturn;
  for (BasicBlock &Block : F)
    if (succ_empty(&Block))
      for_each(inverse_depth_first_ext(&Block, CanReturn), [](BasicBlock *) {});
  if (CanReturn.size() == F.size())
    return;
  for (BasicBlock *Block : post_order(&F))
    if (!CanReturn.contains(Block))
      return report(*Block->getTerminator(),
                    "this loop never ends, which DXIL does not allow\nnote: "
                    "give it an exit that can be taken");
}

static bool legalizeOperands(Instruction &I, Declarations &Declared) {
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call) {
    bool Changed = defineOperands(I);
    return legalizeDivisor(I) || Changed;
  }
  std::optional<OpCall> Op = OpCall::match(Call);
  if (!Op)
    return false;
  bool Changed = defineOpOperands(*Op, Declared);
  return legalizeConstantOperands(*Op, Declared) || Changed;
}

/// Whether \p Model has \p Cast, which changes the number of lanes.
static bool isLegal(const BitCastInst &Cast, ShaderModel Model) {
  auto HasLegalLanes = [&](const Type *T) {
    unsigned Bits = T->getScalarSizeInBits();
    return Model.isOffline() ? Bits >= 16 : is_contained({16U, 32U, 64U}, Bits);
  };
  return hasVectors(Model) && HasLegalLanes(Cast.getSrcTy()) &&
         HasLegalLanes(Cast.getDestTy());
}

/// Splits the vectors that \p Model lacks, and the loads that a pass widened.
static bool legalizeVectors(Function &F, ShaderModel Model) {
  auto IsVector = [](const Value *V) { return V->getType()->isVectorTy(); };
  bool Changed = false, HasVectors = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!IsVector(&I) && !(I.getNumOperands() && IsVector(I.getOperand(0))))
      continue;
    HasVectors = true;
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && !Model.isOffline())
      Changed |= splitWidenedLoad(*Load);
  }
  if (!HasVectors || hasVectors(Model))
    return Changed;
  lower::scalarize(F, Model);
  return true;
}

/// Most instructions are such, and they are legal as they are.
static bool isLegalFloatMath(const Instruction &I) {
  return I.isBinaryOp() && I.getType()->isFloatTy() &&
         isa<Instruction, ConstantFP>(I.getOperand(0)) &&
         isa<Instruction, ConstantFP>(I.getOperand(1)) && !I.hasMetadata();
}

/// False if legalizeTypes is sure to find nothing to do for \p I.
static bool mayHaveIllegalType(const Instruction &I) {
  auto IsUnusual = [](const Value *V) {
    const Type *T = V->getType();
    return T->isVectorTy() ||
           (T->isIntegerTy() && !T->isIntegerTy(32) && !T->isIntegerTy(1));
  };
  // An op may have narrow operands.
  if (isa<CallInst>(I))
    return IsUnusual(&I) || IsUnusual(I.getOperand(0));
  return isa<LoadInst, StoreInst>(I) || IsUnusual(&I) ||
         any_of(I.operand_values(), IsUnusual);
}

static bool legalizeTypes(Function &F, ShaderModel Model) {
  bool Changed = splitBitCasts(
      F, [&](BitCastInst &Cast) { return !isLegal(Cast, Model); });
  Changed |= !Model.isOffline() && splitWideIntegers(F);
  Changed |= legalizeVectors(F, Model);
  Changed |= widenIntegers(F);
  return Changed;
}

static bool legalizeFunction(Function &F, ShaderModel Model,
                             Declarations &Declared) {
  bool Changed = unguard(F);
  Changed |= !Model.isOffline() && makeReducible(F);
  // A step may erase more than the instruction that it was given.
  SmallVector<WeakVH, 32> Candidates, Merges;
  bool HasUnusualTypes = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isLegalFloatMath(I))
      continue;
    HasUnusualTypes = HasUnusualTypes || mayHaveIllegalType(I);
    if (foldLongInteger(I)) {
      Changed = true;
      continue;
    }
    Changed |= legalizeConstantAddresses(I);
    if (isa<IntrinsicInst, UnreachableInst, GetElementPtrInst, UnaryOperator>(
            I) ||
        hasUndefinedAddress(I))
      Candidates.emplace_back(&I);
    else if (isa<PHINode, SelectInst>(I) && !I.getType()->getScalarSizeInBits())
      Merges.emplace_back(&I);
  }
  for (Value *Candidate : concat<WeakVH>(Candidates, Merges))
    Changed |=
        Candidate && replaceInstruction(*cast<Instruction>(Candidate), Model);
  if (!Model.isOffline())
    checkLoopsEnd(F);
  Changed |= splitAggregates(F);
  if (Changed || HasUnusualTypes)
    Changed |= legalizeTypes(F, Model);
  for (Instruction &I : instructions(F)) {
    if (isLegalFloatMath(I))
      continue;
    Changed |= !Model.isOffline() && legalizeOperands(I, Declared);
    Changed |= legalizeMetadata(I);
  }
  return Changed;
}

/// GlobalOpt runs the initialisers that it can, and lists the rest in a new
/// variable without pointees.
static bool legalizeInitializers(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global_ctors");
  if (!List || !List->getValueType()->isArrayTy() || getTypedType(*List) ||
      !List->use_empty())
    return false;
  uint64_t Count = List->getValueType()->getArrayNumElements();
  if (!Count) {
    List->eraseFromParent();
    return true;
  }
  IRBuilder<> B(M.getContext());
  Type *Record = StructType::get(
      B.getInt32Ty(),
      TypedPointerType::get(FunctionType::get(B.getVoidTy(), false), 0),
      TypedPointerType::get(B.getInt8Ty(), 0));
  if (toOpaqueType(Record) != List->getValueType()->getArrayElementType())
    return false;
  setTypedType(*List, ArrayType::get(Record, Count));
  return true;
}

static bool isNeedlessDeclaration(const Function &F, ShaderModel Model) {
  if (!F.isDeclaration() || !F.use_empty())
    return false;
  if (!isOpFunction(F))
    return isUserFunction(F) && !Model.isOffline();
  // In DXIL, the derivatives that call its twin call this one.
  const Function *Twin =
      F.getParent()->getFunction((F.getName() + ConvergentSuffix).str());
  return !Twin || Twin->use_empty();
}

static bool legalizeGlobals(Module &M, ShaderModel Model) {
  bool Changed = legalizeInitializers(M);
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    Variable.removeDeadConstantUsers();
    // Another library may use what this one only defines.
    bool IsOwn = Variable.hasLocalLinkage() ||
                 (Variable.getAddressSpace() == GroupSharedAddressSpace &&
                  !Model.isOffline());
    if (IsOwn && Variable.use_empty()) {
      Variable.eraseFromParent();
      Changed = true;
    } else if (Variable.hasPrivateLinkage() && !Model.isOffline() &&
               any_of(Variable.users(), IsaPred<Instruction>)) {
      // The validator takes any other variable for an external one.
      Variable.setLinkage(GlobalValue::InternalLinkage);
      Changed = true;
    }
  }
  for (Function &F : make_early_inc_range(M))
    if (isNeedlessDeclaration(F, Model)) {
      Changed = true;
      F.eraseFromParent();
    }
  return Changed;
}

PreservedAnalyses LegalizePass::run(Module &M,
                                    ModuleAnalysisManager &Analyses) {
  ShaderModel Model;
  if (report(M.getContext(), getModelOrDefault(M).moveInto(Model)))
    return PreservedAnalyses::all();
  bool Changed = lower::expandMatrixMarkers(M);
  Changed |= !Model.isOffline() && mergeMeshCalls(M);
  Declarations Declared(M, Analyses);
  for (Function &F : M)
    if (!F.empty())
      Changed |= legalizeFunction(F, Model, Declared);
  Changed |= legalizeGlobals(M, Model);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
