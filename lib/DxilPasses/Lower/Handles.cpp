// A handle is a resource and an index. The resource must be known at link time;
// the index is what phis, selects and local arrays of handles then choose.
#include "DxilAnalysis/Handles.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/Names.h"
#include "DxilPasses/Lower/Steps.h"
#include "DxilPasses/Optimize/DeadCode.h"
#include "Support/Error.h"

#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;

namespace {
enum class HandleForm {
  /// createHandleForLib of a loaded handle, annotated.
  Library,
  /// createHandleForLib of a loaded struct: libraries up to 6.5.
  OldLibrary,
  /// createHandleFromBinding, annotated.
  Binding,
  /// createHandle: shaders up to 6.5.
  RangeId,
};

/// What all the values that can reach a use have in common.
struct Origin {
  /// Null for a descriptor heap.
  Resource *Declared = nullptr;
  std::optional<ResourceProperties> HeapProperties;
  bool IsNonUniform = false;

  std::string describe() const {
    return Declared ? "'" + Declared->Name.str() + "'"
                    : "a " + HeapProperties->describe() + " from the heap";
  }
};

class HandleRewriter {
public:
  HandleRewriter(Module &M, ShaderInfo &Info, HandleForm Form,
                 bool FollowsChoices);

  /// Changes no code.
  Error findUses();
  void rewrite();

private:
  Expected<std::optional<Origin>> findOrigin(Value *Handle);
  Value *getIndex(Value *V);
  Value *getElementIndex(GEPOperator &Address);
  Value *getShadowAddress(Value *Access);
  Value *getShadow(Value *Storage);
  void finishIndices();
  void moveAfter(Value *V);
  Value *createDeclared(const Resource &R, Value *Index, bool IsNonUniform);
  Value *annotate(Value *Handle, const ResourceProperties &Properties);
  Value *getHandle(Value *Old, const Origin &From, Function &F);

  Module &M;
  MutableArrayRef<Resource> Resources;
  HandleTracer Tracer;
  HandleForm Form;
  bool FollowsChoices;
  IRBuilder<> Builder;
  SetVector<const Value *> NonUniform;
  DenseMap<Value *, Value *> Indices, Shadows;
  /// Old instructions whose indices still need their operands.
  SmallVector<Instruction *, 8> Unfinished;
  DenseMap<std::tuple<Function *, const void *, Value *>, Value *> Handles;
  DenseMap<Function *, Instruction *> EntryEnds;
  SmallVector<std::pair<Use *, Origin>, 32> Uses;

public:
  /// For HandleForm::OldLibrary, the variable that replaces each resource's.
  MapVector<const Resource *, GlobalVariable *> StructVariables;
};
} // namespace

static uint64_t countElements(Type *T) {
  uint64_t Count = 1;
  for (; T->isArrayTy(); T = T->getArrayElementType())
    Count *= T->getArrayNumElements();
  return Count;
}

/// The indices that have the non-uniform mark, or a term that does.
static SetVector<const Value *> findNonUniformIndices(Module &M) {
  SetVector<const Value *> Found;
  if (Function *Marker = M.getFunction(NonUniformMarker))
    Found.insert_range(Marker->users());
  for (size_t Next = 0; Next != Found.size(); ++Next)
    for (const User *U : Found[Next]->users())
      if (U->getType()->isIntegerTy() && !isa<LoadInst>(U) && !getOpInfo(U))
        Found.insert(U);
  return Found;
}

HandleRewriter::HandleRewriter(Module &M, ShaderInfo &Info, HandleForm Form,
                               bool FollowsChoices)
    : M(M), Resources(Info.Resources), Tracer(Info.Resources), Form(Form),
      FollowsChoices(FollowsChoices), Builder(M.getContext()),
      NonUniform(findNonUniformIndices(M)) {}

/// Not set if something other than a resource can reach \p Handle, or nothing.
Expected<std::optional<Origin>> HandleRewriter::findOrigin(Value *Handle) {
  HandleChoices Choices = Tracer.traceChoices(Handle, FollowsChoices);
  bool IsNonUniform = any_of(Choices.Indices, [&](const Value *Index) {
    return NonUniform.contains(Index);
  });
  std::optional<Origin> Found;
  for (const HandleSource &Source : Choices.Sources) {
    Origin Next;
    if (!Source.Creation) {
      // The same record, but one that learnFromUse may change.
      Next.Declared = &Resources[Source.Declared - Resources.data()];
    } else if (isOp(Source.Creation, OpCode::CreateHandleFromHeap) &&
               Source.Properties) {
      Next.HeapProperties = Source.Properties;
      auto *Flag = dyn_cast<Constant>(OpCall(*Source.Creation).nonUniform());
      IsNonUniform |= !Flag || !Flag->isNullValue();
    } else {
      return std::nullopt;
    }
    if (Found && Found->describe() != Next.describe())
      return makeError("may be either {0} or {1}", Found->describe(),
                       Next.describe());
    Found = Next;
  }
  if (!Found || !Choices.IsComplete)
    return std::nullopt;
  Found->IsNonUniform = IsNonUniform;
  return Found;
}

void HandleRewriter::moveAfter(Value *V) {
  if (auto *I = dyn_cast<Instruction>(V)) {
    Builder.SetInsertPoint(*I->getInsertionPointAfterDef());
    Builder.SetCurrentDebugLocation(I->getDebugLoc());
  }
}

Value *HandleRewriter::getElementIndex(GEPOperator &Address) {
  Value *Index = getIndex(Address.getPointerOperand());
  moveAfter(&Address);
  Value *Zero = Builder.getInt32(0);
  Type *T = Address.getSourceElementType();
  for (Value *Term : Address.indices()) {
    if (Value *Marked = getNonUniformIndex(Term))
      Term = Marked;
    Term = Builder.CreateSExtOrTrunc(Term, Zero->getType());
    // LLVM folds a constant address to a count of bytes.
    if (T->isIntegerTy(8))
      Term = Builder.CreateUDiv(
          Term, Builder.getInt32(M.getDataLayout().getTypeAllocSize(
                    getHandleType(M.getContext()))));
    else if (countElements(T) != 1)
      Term = Builder.CreateMul(Term, Builder.getInt32(countElements(T)));
    Index = Index == Zero ? Term : Builder.CreateAdd(Index, Term);
    if (T->isArrayTy())
      T = T->getArrayElementType();
  }
  return Index;
}

/// An array of indices in place of one of handles.
Value *HandleRewriter::getShadow(Value *Storage) {
  Value *&Shadow = Shadows[Storage];
  if (Shadow)
    return Shadow;
  append_range(Unfinished, *findStores(*Storage));
  auto *Local = dyn_cast<AllocaInst>(Storage);
  Type *T = ArrayType::get(
      Builder.getInt32Ty(),
      countElements(Local ? Local->getAllocatedType()
                          : cast<GlobalVariable>(Storage)->getValueType()));
  if (Local)
    return Shadow = new AllocaInst(T, 0, "", Local->getIterator());
  return Shadow = new GlobalVariable(
             M, T, /*isConstant=*/false, GlobalValue::InternalLinkage,
             UndefValue::get(T), Storage->getName() + ".index");
}

/// Leaves the builder at \p Access.
Value *HandleRewriter::getShadowAddress(Value *Access) {
  Value *Pointer = getLoadStorePointerOperand(Access);
  Value *Shadow = getShadow(getUnderlyingObject(Pointer));
  Value *Index = getIndex(Pointer);
  auto *Local = dyn_cast<AllocaInst>(Shadow);
  Builder.SetInsertPoint(cast<Instruction>(Access));
  return Builder.CreateGEP(Local ? Local->getAllocatedType()
                                 : cast<GlobalVariable>(Shadow)->getValueType(),
                           Shadow, {Builder.getInt32(0), Index});
}

/// The index in its array that \p V, a handle or a pointer to one, stands for.
Value *HandleRewriter::getIndex(Value *V) {
  V = stripForwarding(V);
  if (Value *Known = Indices.lookup(V))
    return Known;
  Value *Zero = Builder.getInt32(0), *Index = Zero;
  if (auto *Address = dyn_cast<GEPOperator>(V)) {
    Index = getElementIndex(*Address);
  } else if (isOp(V, OpCode::CreateHandleFromHeap)) {
    Index = OpCall(*V).index();
  } else if (Tracer.getHoldingVariable(V)) {
    Value *Shadow = getShadowAddress(V);
    Index = Builder.CreateLoad(Zero->getType(), Shadow);
  } else if (isa<LoadInst>(V)) {
    Index = getIndex(getPointerOperand(V));
  } else if (isa<PHINode, SelectInst>(V)) {
    Instruction *Choice = cast<Instruction>(V)->clone();
    Choice->mutateType(Zero->getType());
    Choice->insertBefore(cast<Instruction>(V)->getIterator());
    Unfinished.push_back(Choice);
    Index = Choice;
  }
  return Indices[V] = Index;
}

void HandleRewriter::finishIndices() {
  while (!Unfinished.empty()) {
    Instruction *I = Unfinished.pop_back_val();
    if (isa<StoreInst>(I)) {
      Value *Index = getIndex(I->getOperand(0));
      Builder.CreateStore(Index, getShadowAddress(I));
      continue;
    }
    for (Use &Choice : drop_begin(I->operands(), isa<SelectInst>(I)))
      Choice = getIndex(Choice);
  }
}

static StructType *getOperandType(Module &M, OpCode Op, OperandRole Role) {
  ArrayRef<OpOperand> Operands = getOpInfo(Op).operands();
  const OpOperand *Found =
      find_if(Operands, [&](const OpOperand &O) { return O.Role == Role; });
  // The opcode comes first.
  return cast<StructType>(
      declareOp(M, Op)->getArg(1 + (Found - Operands.begin()))->getType());
}

Value *HandleRewriter::annotate(Value *Handle,
                                const ResourceProperties &Properties) {
  return createOp(
      Builder, OpCode::AnnotateHandle, {},
      {Handle, Properties.encode(getOperandType(M, OpCode::AnnotateHandle,
                                                OperandRole::Properties))});
}

Value *HandleRewriter::createDeclared(const Resource &R, Value *Index,
                                      bool IsNonUniform) {
  if (Form == HandleForm::Binding || Form == HandleForm::RangeId) {
    Value *Register =
        R.LowerBound ? Builder.CreateAdd(Index, Builder.getInt32(R.LowerBound))
                     : Index;
    Constant *Class = Builder.getInt8(uint8_t(R.Class));
    Value *Flag = Builder.getInt1(IsNonUniform);
    if (Form == HandleForm::RangeId)
      return createOp(Builder, OpCode::CreateHandle, {},
                      {Class, Builder.getInt32(R.Id), Register, Flag});
    Constant *Binding = ConstantStruct::get(
        getOperandType(M, OpCode::CreateHandleFromBinding,
                       OperandRole::Binding),
        {Builder.getInt32(R.LowerBound), Builder.getInt32(R.getUpperBound()),
         Builder.getInt32(R.Space), Class});
    return annotate(createOp(Builder, OpCode::CreateHandleFromBinding, {},
                             {Binding, Register, Flag}),
                    R.Properties);
  }

  GlobalVariable *Variable = R.getVariable();
  if (Form == HandleForm::OldLibrary) {
    GlobalVariable *&Structs = StructVariables[&R];
    if (!Structs) {
      Type *T = stripArrays(R.HlslType), *Old = Variable->getValueType();
      if (Old->isArrayTy())
        T = ArrayType::get(T, Old->getArrayNumElements());
      Structs = new GlobalVariable(M, T, /*isConstant=*/true,
                                   GlobalValue::ExternalLinkage, nullptr, "",
                                   Variable);
      Structs->takeName(Variable);
      Structs->setAlignment(Variable->getAlign());
    }
    Variable = Structs;
  }
  Type *T = Variable->getValueType();
  Value *Pointer = Variable;
  if (T->isArrayTy())
    Pointer = Builder.CreateGEP(T, Variable, {Builder.getInt32(0), Index});
  if (auto *Address = dyn_cast<GetElementPtrInst>(Pointer);
      Address && IsNonUniform)
    markNonUniform(Address->getOperandUse(2));
  Value *Handle =
      createOp(Builder, OpCode::CreateHandleForLib, stripArrays(T),
               Builder.CreateAlignedLoad(stripArrays(T), Pointer, Align(4)));
  return Form == HandleForm::Library ? annotate(Handle, R.Properties) : Handle;
}

Value *HandleRewriter::getHandle(Value *Old, const Origin &From, Function &F) {
  Value *Source = stripForwarding(Old);
  const Resource *R = From.Declared;
  Value *Index = R && R->Count == 1 ? Builder.getInt32(0) : getIndex(Source);
  bool IsFixed = R && isa<Constant>(Index);
  const void *Kind = R;
  if (!R)
    Kind = From.HeapProperties->encode(
        getOperandType(M, OpCode::AnnotateHandle, OperandRole::Properties));
  Value *&Handle = Handles[{&F, Kind, IsFixed ? Index : Source}];
  if (Handle)
    return Handle;

  if (IsFixed) {
    Builder.SetInsertPoint(EntryEnds[&F]);
    Builder.SetCurrentDebugLocation({});
  } else {
    moveAfter(Source);
  }
  if (R)
    return Handle = createDeclared(*R, Index, From.IsNonUniform && !IsFixed);
  if (!isOp(Source, OpCode::CreateHandleFromHeap))
    Source = createOp(
        Builder, OpCode::CreateHandleFromHeap, {},
        {Index,
         Builder.getInt1(From.HeapProperties->Kind == ResourceKind::Sampler),
         Builder.getInt1(From.IsNonUniform)});
  return Handle = annotate(Source, *From.HeapProperties);
}

/// Some properties show only where a resource is used.
static void learnFromUse(Origin &From, const Use &U) {
  ResourceProperties &P =
      From.Declared ? From.Declared->Properties : *From.HeapProperties;
  P.HasCounter |= isOp(U.getUser(), OpCode::BufferUpdateCounter);
  if (!isOp(U, OpCode::AnnotateHandle))
    return;
  if (auto Stated = ResourceProperties::decode(OpCall(*U).properties()))
    P.AlignmentLog2 = std::max(P.AlignmentLog2, Stated->AlignmentLog2);
}

Error HandleRewriter::findUses() {
  Type *HandleType = getHandleType(M.getContext());
  DenseMap<Value *, std::optional<Origin>> Origins;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (!isa<CallInst>(I) || I.getType() == HandleType)
        continue;
      for (Use &U : I.operands()) {
        const OpInfo *Op = U->getType() == HandleType ? getOpInfo(&I) : nullptr;
        if (!Op)
          continue;
        auto Fail = [&](const Twine &Problem) {
          return makeError(
              "in '{0}': the resource that {1} uses {2}\n"
              "note: it must be one resource, or an element of one "
              "array, once the code is inlined",
              demangle(F.getName()), Op->Name, Problem.str());
        };
        auto [Known, IsNew] = Origins.try_emplace(U);
        if (IsNew)
          if (Error E = findOrigin(U).moveInto(Known->second))
            return Fail(toString(std::move(E)));
        if (Known->second) {
          learnFromUse(*Known->second, U);
          Uses.emplace_back(&U, *Known->second);
          EntryEnds.try_emplace(&F, &*F.front().getFirstNonPHIOrDbgOrAlloca());
        } else if (FollowsChoices && !(Form == HandleForm::Library &&
                                       isUnsetHandle(stripForwarding(U)))) {
          return Fail("is a parameter, or is never set");
        }
      }
    }
  return Error::success();
}

void HandleRewriter::rewrite() {
  for (auto &[U, From] : Uses)
    *U = getHandle(*U, From, *cast<Instruction>(U->getUser())->getFunction());
  finishIndices();
}

/// A tbuffer is read like a buffer of uint4.
static void lowerTBufferLoad(CallInst &Load) {
  IRBuilder<> Builder(&Load);
  Type *Word = Builder.getInt32Ty();
  Value *Row = createOp(Builder, OpCode::BufferLoad, Word,
                        {OpCall(Load).resource(), OpCall(Load).coordinate(),
                         UndefValue::get(Word)});
  unsigned Count = Load.getType()->getStructNumElements();
  for (User *U : make_early_inc_range(Load.users())) {
    auto *Member = dyn_cast<ExtractValueInst>(U);
    if (!Member)
      continue;
    unsigned I = Member->getIndices().front();
    Type *T = Member->getType();
    Value *V = Builder.CreateExtractValue(Row, I * 4 / Count);
    if (Count == 2) {
      V = lower::joinWords(Builder, V,
                           Builder.CreateExtractValue(Row, 2 * I + 1), T);
    } else if (Count == 8) {
      V = Builder.CreateTrunc(I % 2 ? Builder.CreateLShr(V, 16) : V,
                              Builder.getInt16Ty());
      V = Builder.CreateBitCast(V, T);
    } else if (T->isFloatingPointTy()) {
      V = Builder.CreateFPTrunc(Builder.CreateBitCast(V, Builder.getFloatTy()),
                                T);
    } else {
      V = Builder.CreateTrunc(V, T);
    }
    Member->replaceAllUsesWith(V);
    Member->eraseFromParent();
  }
}

void lower::unifyHandles(Module &M, ShaderInfo &Info) {
  HandleRewriter Rewriter(M, Info, HandleForm::Library,
                          /*FollowsChoices=*/false);
  cantFail(Rewriter.findUses());
  Rewriter.rewrite();
  if (!Info.Model.isOffline() && any_of(Info.Resources, [](const Resource &R) {
        return R.Properties.Kind == ResourceKind::TBuffer;
      })) {
    HandleTracer Tracer(Info.Resources);
    for (CallInst *Load : findCalls(M, OpCode::CBufferLoadLegacy))
      if (auto P = Tracer.trace(OpCall(*Load).resource()).Properties;
          P && P->Kind == ResourceKind::TBuffer)
        lowerTBufferLoad(*Load);
  }
}

bool lower::canFinishHandles(Module &M, ShaderInfo &Info) {
  return Info.Model.isOffline() ||
         !errorToBool(HandleRewriter(M, Info, HandleForm::Library,
                                     /*FollowsChoices=*/true)
                          .findUses());
}

Error lower::finishHandles(Module &M, ShaderInfo &Info) {
  ShaderModel Target = Info.Model;
  if (Target.isOffline())
    return Error::success();
  bool IsOld = Target.Minor < 6;
  HandleForm Form = Target.isLibrary()
                        ? IsOld ? HandleForm::OldLibrary : HandleForm::Library
                    : IsOld ? HandleForm::RangeId
                            : HandleForm::Binding;
  HandleRewriter Rewriter(M, Info, Form, /*FollowsChoices=*/true);
  if (Error E = Rewriter.findUses())
    return E;
  Rewriter.rewrite();

  // No op reads a handle back from memory any longer.
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isa<StoreInst>(I) &&
          I.getOperand(0)->getType() == getHandleType(M.getContext()) &&
          !isa<Argument>(getUnderlyingObject(I.getOperand(1))))
        I.eraseFromParent();
  for (Function &F : M)
    eraseDeadCode(F);

  for (Resource &R : Info.Resources) {
    if (!Target.isLibrary()) {
      R.Symbol = UndefValue::get(R.Symbol->getType());
    } else if (GlobalVariable *Structs = Rewriter.StructVariables.lookup(&R)) {
      R.Symbol = Structs;
      R.HlslType = Structs->getValueType();
    }
  }
  return Error::success();
}
