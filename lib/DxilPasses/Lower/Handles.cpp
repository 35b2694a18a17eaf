// A handle is a resource and an index. The resource must be known at link time;
// the index is what phis, selects and local arrays of handles then choose.
#include "DxilAnalysis/Handles.h"
#include "DXIL/HandleForms.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/Names.h"
#include "DxilPasses/Lower/HandleIndices.h"
#include "DxilPasses/Lower/Steps.h"
#include "DxilPasses/Optimize/DeadCode.h"
#include "Support/Error.h"

#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::lower;

namespace {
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
  Error addUse(Use &Handle, const OpInfo &Op);
  GlobalVariable *getStructVariable(const Resource &R);
  Value *getHandle(Value *Old, const Origin &From, Function &F);

  Module &M;
  MutableArrayRef<Resource> Resources;
  HandleTracer Tracer;
  HandleForm Form;
  bool FollowsChoices;
  IRBuilder<> Builder;
  SetVector<const Value *> NonUniform;
  HandleIndices Indices;
  /// The new handles, by function, by resource or heap properties, and by fixed
  /// index or old handle.
  DenseMap<std::tuple<Function *, const void *, Value *>, Value *> Handles;
  /// Where each function makes the handles whose index is fixed.
  DenseMap<Function *, Instruction *> EntryEnds;
  DenseMap<Value *, std::optional<Origin>> Origins;
  SmallVector<std::pair<Use *, Origin>, 32> Uses;

public:
  /// For HandleForm::OldLibrary, the variable that replaces each resource's.
  MapVector<const Resource *, GlobalVariable *> StructVariables;
};
} // namespace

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
      NonUniform(findNonUniformIndices(M)), Indices(M, Tracer) {}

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

GlobalVariable *HandleRewriter::getStructVariable(const Resource &R) {
  GlobalVariable *&Structs = StructVariables[&R];
  if (Structs)
    return Structs;
  GlobalVariable *Old = R.getVariable();
  Type *T = stripArrays(R.HlslType);
  if (auto *Array = dyn_cast<ArrayType>(Old->getValueType()))
    T = ArrayType::get(T, Array->getNumElements());
  Structs = new GlobalVariable(M, T, /*isConstant=*/true,
                               GlobalValue::ExternalLinkage, nullptr, "", Old);
  Structs->takeName(Old);
  Structs->setAlignment(Old->getAlign());
  return Structs;
}

/// The new handle in place of \p Old. It is made once for all that use it.
Value *HandleRewriter::getHandle(Value *Old, const Origin &From, Function &F) {
  assert(bool(From.Declared) != From.HeapProperties.has_value());
  Value *Source = stripForwarding(Old);
  const Resource *R = From.Declared;
  Value *Index = R && R->Count == 1 ? Builder.getInt32(0) : Indices.get(Source);
  bool IsFixed = R && isa<Constant>(Index);
  const void *Kind = R;
  if (!R)
    Kind = encodeProperties(M, *From.HeapProperties);
  Value *&Handle = Handles[{&F, Kind, IsFixed ? Index : Source}];
  if (Handle)
    return Handle;

  if (IsFixed) {
    Builder.SetInsertPoint(EntryEnds[&F]);
    Builder.SetCurrentDebugLocation({});
  } else {
    moveAfter(Builder, Source);
  }
  bool IsNonUniform = From.IsNonUniform && !IsFixed;
  if (R) {
    Resource Loaded = *R;
    if (Form == HandleForm::OldLibrary)
      Loaded.Symbol = getStructVariable(*R);
    return Handle = createHandle(Builder, Form, Loaded, Index, IsNonUniform);
  }
  if (!isOp(Source, OpCode::CreateHandleFromHeap))
    Source = createOp(
        Builder, OpCode::CreateHandleFromHeap, {},
        {Index,
         Builder.getInt1(From.HeapProperties->Kind == ResourceKind::Sampler),
         Builder.getInt1(From.IsNonUniform)});
  return Handle = annotateHandle(Builder, Source, *From.HeapProperties);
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

Error HandleRewriter::addUse(Use &Handle, const OpInfo &Op) {
  Function &F = *cast<Instruction>(Handle.getUser())->getFunction();
  auto Fail = [&](const Twine &Problem) {
    return makeError("in '{0}': the resource that {1} uses {2}\n"
                     "note: it must be one resource, or an element of one "
                     "array, once the code is inlined",
                     demangle(F.getName()), Op.Name, Problem.str());
  };
  auto [Known, IsNew] = Origins.try_emplace(Handle);
  std::optional<Origin> &From = Known->second;
  if (IsNew)
    if (Error E = findOrigin(Handle).moveInto(From))
      return Fail(toString(std::move(E)));
  if (From) {
    learnFromUse(*From, Handle);
    Uses.emplace_back(&Handle, *From);
    EntryEnds.try_emplace(&F, &*F.front().getFirstNonPHIOrDbgOrAlloca());
    return Error::success();
  }
  bool MayBeUnset = Form == HandleForm::Library;
  if (!FollowsChoices || (MayBeUnset && isUnsetHandle(stripForwarding(Handle))))
    return Error::success();
  return Fail("is a parameter, or is never set");
}

Error HandleRewriter::findUses() {
  Type *HandleType = getHandleType(M.getContext());
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      // An op that gives a handle only passes one on.
      if (!isa<CallInst>(I) || I.getType() == HandleType)
        continue;
      for (Use &U : I.operands())
        if (const OpInfo *Op =
                U->getType() == HandleType ? getOpInfo(&I) : nullptr)
          if (Error E = addUse(U, *Op))
            return E;
    }
  return Error::success();
}

void HandleRewriter::rewrite() {
  for (auto &[U, From] : Uses)
    *U = getHandle(*U, From, *cast<Instruction>(U->getUser())->getFunction());
  Indices.finish();
}

void lower::unifyHandles(Module &M, ShaderInfo &Info) {
  HandleRewriter Rewriter(M, Info, HandleForm::Library,
                          /*FollowsChoices=*/false);
  cantFail(Rewriter.findUses());
  Rewriter.rewrite();
  if (!Info.Model.isOffline())
    lowerTBuffers(M, Info);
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
  HandleRewriter Rewriter(M, Info, getHandleForm(Target),
                          /*FollowsChoices=*/true);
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
