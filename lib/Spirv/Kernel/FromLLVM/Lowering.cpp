#include "Spirv/Kernel/FromLLVM/Lowering.h"
#include "Spirv/Kernel/Mangling.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Scalar/Scalarizer.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

using namespace llvm;

namespace dxc::bridge {

Value *Rewriter::builtin(const Twine &Name, Type *Result,
                         ArrayRef<Value *> Operands) {
  auto *Signature = FunctionType::get(
      Result, map_to_vector(Operands, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
  std::string Symbol = ("__spirv_" + Name).str();
  Function *&Callee = Declarations[{Symbol, Signature}];
  if (!Callee)
    Callee = Function::Create(Signature, Function::ExternalLinkage, Symbol, M);
  return CreateCall(Callee, Operands);
}

Value *Rewriter::semantics(Value *Order) {
  using spv::MemorySemanticsMask;
  Value *AllMemory = enumerant(MemorySemanticsMask::WorkgroupMemory |
                               MemorySemanticsMask::CrossWorkgroupMemory);
  return CreateSelect(CreateIsNull(Order), Order, CreateOr(Order, AllMemory));
}

std::nullptr_t Rewriter::refuse(const Twine &What) {
  Problem.report(What + " is not supported");
  return nullptr;
}

Type *addressedType(const Value *Pointer) {
  // Bounded, as phis may form cycles.
  for (unsigned Step = 0; Step != 16; ++Step) {
    if (auto *Variable = dyn_cast<AllocaInst>(Pointer))
      return Variable->getAllocatedType();
    if (auto *Global = dyn_cast<GlobalVariable>(Pointer))
      return Global->getValueType();
    if (auto *Parameter = dyn_cast<Argument>(Pointer))
      return Parameter->getPointeeInMemoryValueType();
    if (auto *Element = dyn_cast<GEPOperator>(Pointer))
      return Element->getResultElementType();
    if (!isa<AddrSpaceCastOperator, BitCastOperator, PHINode, SelectInst>(
            Pointer))
      break;
    Pointer = cast<User>(Pointer)->getOperand(isa<SelectInst>(Pointer));
  }
  return nullptr;
}

bool containsType(Type *T, function_ref<bool(Type *)> Test) {
  if (!T->isAggregateType())
    return Test(T);
  SmallSetVector<Type *, 8> Seen;
  Seen.insert(T);
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    Type *Current = Seen[Next];
    if (Test(Current))
      return true;
    if (Current->isAggregateType())
      Seen.insert_range(Current->subtypes());
  }
  return false;
}

static bool isOddVector(Type *T) {
  auto *Vector = dyn_cast<FixedVectorType>(T);
  // Longer ones are not the optimiser's work, and could be of any length.
  return Vector && !isVectorLength(Vector->getNumElements()) &&
         Vector->getNumElements() <= 128;
}

/// The optimiser makes vectors of lengths that SPIR-V lacks, such as 1 and 6.
static void scalarizeIfNeeded(Function &F) {
  if (none_of(instructions(F), [](const Instruction &I) {
        return isOddVector(isa<StoreInst>(I) ? getLoadStoreType(&I)
                                             : I.getType());
      }))
    return;
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  ScalarizerPassOptions Options;
  Options.ScalarizeLoadStore = true;
  ScalarizerPass(Options).run(F, Analyses);
}

/// SPIR-V has no private variables outside functions. One that is constant,
/// or that belongs to a single kernel's invocation, can be a local.
static void localize(GlobalVariable &Global) {
  auto *First = dyn_cast_or_null<Instruction>(
      Global.use_empty() ? nullptr : Global.user_back());
  bool InOneKernel = Global.isThreadLocal();
  for (User *U : Global.users()) {
    auto *I = dyn_cast<Instruction>(U);
    if (!I || !First)
      return;
    InOneKernel &=
        I->getFunction() == First->getFunction() &&
        I->getFunction()->getCallingConv() == CallingConv::SPIR_KERNEL;
  }
  // A constant's address must not outlive the function that gets a copy.
  GlobalStatus Status;
  if (!InOneKernel &&
      (!Global.isConstant() || GlobalStatus::analyzeGlobal(&Global, Status)))
    return;
  DenseMap<Function *, Value *> Locals;
  for (Use &U : make_early_inc_range(Global.uses())) {
    Function *F = cast<Instruction>(U.getUser())->getFunction();
    Value *&Local = Locals[F];
    if (!Local) {
      IRBuilder<> B(&F->getEntryBlock().front());
      AllocaInst *Variable = B.CreateAlloca(Global.getValueType());
      Variable->setAlignment(
          std::max(Variable->getAlign(), Global.getAlign().valueOrOne()));
      B.CreateStore(Global.getInitializer(), Local = Variable);
    }
    U.set(Local);
  }
  Global.eraseFromParent();
}

/// A load from a global "__spirv_BuiltInNAME" becomes a call of that name.
static Value *lowerBuiltInLoad(Rewriter &R, LoadInst &Load) {
  const DataLayout &DL = R.M.getDataLayout();
  Value *Pointer = Load.getPointerOperand()->stripPointerCasts();
  auto *Element = dyn_cast<GEPOperator>(Pointer);
  auto *Global = dyn_cast<GlobalVariable>(
      Element ? Element->getPointerOperand()->stripPointerCasts() : Pointer);
  StringRef Name = Global ? Global->getName() : "";
  if (!Name.starts_with("__spirv_BuiltIn"))
    return nullptr;
  Name.consume_front("__spirv_");
  Type *Whole = Global->getValueType(), *Loaded = Load.getType();
  if (!Element && Loaded == Whole)
    return R.builtin(Name, Whole, {});
  if (!Whole->isVectorTy() || Loaded != Whole->getScalarType())
    return R.refuse("a load of " + typeName(Loaded) + " from '" +
                    Global->getName() + "'");
  Value *Offset = Element ? emitGEPOffset(&R, DL, Element) : R.getInt32(0);
  Value *Index = R.CreateUDiv(
      Offset, ConstantInt::get(Offset->getType(), DL.getTypeAllocSize(Loaded)));
  return R.builtin(Name, Loaded, R.CreateZExtOrTrunc(Index, R.getInt32Ty()));
}

/// SPIR-V has no empty arrays, so an address inside one is counted in bytes.
static Value *lowerEmptyArrayAddress(Rewriter &R, GetElementPtrInst &GEP) {
  if (!containsType(GEP.getSourceElementType(), isEmptyArray))
    return nullptr;
  return R.CreatePtrAdd(GEP.getPointerOperand(),
                        emitGEPOffset(&R, R.M.getDataLayout(), &GEP));
}

/// The __spirv_ functions that LLVM has instructions for.
static Value *lowerMemoryCall(Rewriter &R, CallInst &Call, StringRef Name) {
  if (Call.arg_empty() || !Call.getArgOperand(0)->getType()->isPointerTy())
    return nullptr;
  Value *Pointer = Call.getArgOperand(0);
  if (Name.starts_with("__spirv_GenericCastToPtr_") &&
      Call.getType()->isPointerTy())
    return R.CreateAddrSpaceCast(Pointer, Call.getType());
  if (Name == "__spirv_Store" && Call.arg_size() == 2 &&
      Call.getType()->isVoidTy() && Call.getArgOperand(1)->getType()->isSized())
    return R.CreateStore(Call.getArgOperand(1), Pointer);
  if (Name == "__spirv_Load" && Call.arg_size() == 1 &&
      Call.getType()->isSized())
    return R.CreateLoad(Call.getType(), Pointer);
  // SYCL passes a class that wraps the component, such as half, in memory.
  if (Name == "__spirv_CompositeConstruct" && asMatrix(Call.getType()) &&
      isNumberOrVector(componentType(Call.getType())))
    return R.builtin("CompositeConstruct", Call.getType(),
                     R.CreateLoad(componentType(Call.getType()), Pointer));
  return nullptr;
}

/// SYCL indexes a matrix as if it were a vector; SPIR-V needs a variable.
static Value *lowerElementCall(Rewriter &R, CallInst &Call, StringRef Name) {
  bool Inserts = Name == "__spirv_VectorInsertDynamic";
  if ((!Inserts && Name != "__spirv_VectorExtractDynamic") ||
      Call.arg_size() != 2U + Inserts)
    return nullptr;
  Value *Matrix = Call.getArgOperand(0);
  Type *T = Matrix->getType(), *Component = componentType(T);
  if (!asMatrix(T) || !isNumberOrVector(Component))
    return nullptr;
  Value *Variable =
      IRBuilder<>(&Call.getFunction()->getEntryBlock().front()).CreateAlloca(T);
  R.CreateStore(Matrix, Variable);
  Value *Element = R.builtin("AccessChain", R.getPtrTy(),
                             {Variable, Call.getArgOperand(1 + Inserts)});
  if (!Inserts)
    return R.CreateLoad(Component, Element);
  R.CreateStore(Call.getArgOperand(1), Element);
  return R.CreateLoad(T, Variable);
}

/// C++ has no vectors of bool, so these tests are declared on integers.
static Value *lowerTestCall(Rewriter &R, CallInst &Call, StringRef Name) {
  Name.consume_front("__spirv_");
  Type *T = Call.getType();
  bool Reduces = Name == "Any" || Name == "All";
  bool Tests = Name.starts_with("Is") || Name.starts_with("FOrd") ||
               Name.starts_with("FUnord") ||
               is_contained({"SignBitSet", "Ordered", "Unordered"}, Name);
  if (!T->isIntOrIntVectorTy() || Call.arg_empty() || !(Reduces || Tests))
    return nullptr;
  SmallVector<Value *> Arguments(Call.args());
  if (Reduces && isNumberOrVector(Arguments[0]->getType()) &&
      Arguments[0]->getType()->isIntOrIntVectorTy())
    Arguments[0] = R.CreateIsNotNull(Arguments[0]);
  else if (T->isIntOrIntVectorTy(1))
    return nullptr;
  return R.CreateIntCast(R.builtin(Name, T->getWithNewBitWidth(1), Arguments),
                         T,
                         /*isSigned=*/T->isVectorTy());
}

static Value *lowerOperation(Rewriter &R, Instruction &I) {
  if (Value *New = lowerMatrixMemory(R, I))
    return New;
  // OpCopyObject of OpUndef could still differ at each use.
  if (isa<FreezeInst>(I) && isa<UndefValue>(I.getOperand(0)))
    return Constant::getNullValue(I.getType());
  if (I.isAtomic())
    return lowerAtomic(R, I);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return lowerBuiltInLoad(R, *Load);
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return lowerEmptyArrayAddress(R, *GEP);
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return lowerIntrinsic(R, *Intrinsic);
  auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration())
    return nullptr;
  StringRef Name = baseName(Callee->getName());
  if (!Name.starts_with("__spirv_"))
    return lowerOpenCLCall(R, *Call);
  if (Name == "__spirv_Select" && Call->arg_size() == 3 &&
      !SelectInst::areInvalidOperands(Call->getArgOperand(0),
                                      Call->getArgOperand(1),
                                      Call->getArgOperand(2)))
    return R.CreateSelect(Call->getArgOperand(0), Call->getArgOperand(1),
                          Call->getArgOperand(2));
  for (auto Lower : {lowerMemoryCall, lowerElementCall, lowerTestCall})
    if (Value *New = Lower(R, *Call, Name))
      return New;
  return nullptr;
}

static void rewriteEach(Rewriter &R, Function &F,
                        Value *(*Lower)(Rewriter &, Instruction &)) {
  // A copy, as lowering may split blocks.
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    R.SetInsertPoint(I);
    Value *New = Lower(R, *I);
    if (New && !I->getType()->isVoidTy() && New->getType() != I->getType())
      R.refuse("the result type " + typeName(I->getType()) + " of '" +
               I->getOperand(I->getNumOperands() - 1)->getName() + "'");
    if (R.Problem)
      return;
    if (!New)
      continue;
    if (!I->getType()->isVoidTy()) {
      if (isa<Instruction>(New) && !New->hasName())
        New->takeName(I);
      I->replaceAllUsesWith(New);
    }
    I->eraseFromParent();
  }
}

/// Turns the constant expressions that functions use into instructions.
static void expandConstants(Module &M) {
  SmallSetVector<Constant *, 8> Roots;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      for (Value *Operand : I.operand_values())
        if (isa<ConstantExpr>(Operand))
          Roots.insert(cast<Constant>(Operand));
  convertUsersOfConstantsToInstructions(Roots.getArrayRef(), nullptr,
                                        /*RemoveDeadConstants=*/true,
                                        /*IncludeSelf=*/true);
  convertUsersOfConstantsToInstructions(
      to_vector_of<Constant *>(make_pointer_range(M.globals())));
}

/// Deletes the address computations that were left on built-in variables.
static void deleteIfUnused(Value &Pointer) {
  SmallSetVector<Value *, 8> Derived;
  Derived.insert(&Pointer);
  for (size_t Next = 0; Next != Derived.size(); ++Next)
    for (User *U : Derived[Next]->users())
      if (isa<GetElementPtrInst, CastInst>(U))
        Derived.insert(U);
  for (Value *V : reverse(Derived))
    if (auto *I = dyn_cast<Instruction>(V); I && I->use_empty())
      I->eraseFromParent();
}

/// Each trip would need memory of its own, but a SPIR-V variable exists once.
static void refuseAllocasInLoops(Rewriter &R, Function &F) {
  auto HasAlloca = [](const BasicBlock *Block) {
    return any_of(*Block, IsaPred<AllocaInst>);
  };
  if (F.isDeclaration() ||
      none_of(drop_begin(make_pointer_range(F)), HasAlloca))
    return;
  for (auto Cycle = scc_begin(&F); !Cycle.isAtEnd(); ++Cycle)
    if (Cycle.hasCycle() && any_of(*Cycle, HasAlloca))
      R.Problem.report("an alloca in a loop is not supported\nnote: move it "
                       "to the function's first block");
}

Error lowerModule(Module &M) {
  for (Function &F : M) {
    if (F.hasAvailableExternallyLinkage())
      F.deleteBody();
    if (F.isDeclaration())
      continue;
    EliminateUnreachableBlocks(F);
    scalarizeIfNeeded(F);
  }
  expandConstants(M);
  for (GlobalVariable &Global : make_early_inc_range(M.globals()))
    if (Global.getAddressSpace() == PrivateSpace && Global.hasInitializer() &&
        Global.hasLocalLinkage())
      localize(Global);

  Rewriter R(M);
  for (Function &F : M) {
    refuseAllocasInLoops(R, F);
    for (auto Lower :
         {lowerOperation, lowerMatrixSelect, lowerBooleanMemory, widenIntegers})
      if (!R.Problem)
        rewriteEach(R, F, Lower);
    if (R.Problem)
      return R.Problem.take("function '" + F.getName() + "'");
  }
  for (GlobalVariable &Global : M.globals())
    if (Global.getName().starts_with("__spirv_BuiltIn"))
      deleteIfUnused(Global);
  return Error::success();
}

} // namespace dxc::bridge
