#include "DXIL/Denormals.h"
#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/Names.h"
#include "DXIL/StructNames.h"
#include "DxilAnalysis/TypeSearch.h"
#include "DxilValidate/Code/CodeRules.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;

/// Whether the program has anything that names \p C.
static bool isUsed(const Constant &C) {
  return any_of(C.users(), [](const User *U) {
    if (const auto *Holder = dyn_cast<GlobalValue>(U))
      return Holder->getName() != PinnedList;
    return !isa<Constant>(U) || isUsed(*cast<Constant>(U));
  });
}

static bool needsOtherPointee(Subject &S, const Use &Pointer) {
  Type *Needed = S.Pointees.getNeededType(Pointer);
  return Needed && Needed != S.Pointees.getType(Pointer);
}

void dxc::checkVariable(Subject &S, const GlobalVariable &Variable) {
  if (S.Written.OmittedGlobals.contains(&Variable))
    return;
  unsigned Space = Variable.getAddressSpace();
  bool IsMemory = Space == GroupSharedAddressSpace ||
                  (Space == 0 && Variable.hasInternalLinkage());
  const Resource *R = S.isLibrary() ? S.findResourceOf(Variable) : nullptr;
  bool IsHelperFlag = S.isLibrary() && Variable.getName() == "dx.ishelper" &&
                      Variable.getValueType()->isIntegerTy(32);
  if (!IsMemory && !R && !IsHelperFlag) {
    // DXC's validator does not look into constant addresses, which a use of an
    // element is in DXIL.
    for (const Use &U : Variable.uses())
      if (const auto *I = dyn_cast<Instruction>(U.getUser());
          I && !needsOtherPointee(S, U))
        return S.Found.add(Rule::NotUsedExternal, *I,
                           "'{0}' is not static, groupshared or a resource",
                           getShownName(Variable));
    return;
  }
  // The cast in a resource's record is a use.
  bool IsCast = R && R->HlslType != Variable.getValueType();
  S.Found.require(IsCast || isUsed(Variable), Rule::UsedInternal, {},
                  "'{0}' is not used", getShownName(Variable));
  if (Type *Typed = IsMemory ? S.Pointees.getValueType(Variable) : nullptr)
    checkType(S, Typed, {});
}

/// Whether \p Name is that of one of HLSL's resources, streams or records.
static bool isHlslObject(StringRef Name) {
  static constexpr StringLiteral Templates[] = {"Texture1D",
                                                "Texture1DArray",
                                                "Texture2D",
                                                "Texture2DArray",
                                                "Texture2DMS",
                                                "Texture2DMSArray",
                                                "Texture3D",
                                                "TextureCube",
                                                "TextureCubeArray",
                                                "FeedbackTexture2D",
                                                "FeedbackTexture2DArray",
                                                "Buffer",
                                                "StructuredBuffer",
                                                "AppendStructuredBuffer",
                                                "ConsumeStructuredBuffer",
                                                "ConstantBuffer",
                                                "TextureBuffer",
                                                "PointStream",
                                                "LineStream",
                                                "TriangleStream",
                                                "DispatchNodeInputRecord",
                                                "GroupNodeInputRecords",
                                                "ThreadNodeInputRecord",
                                                "NodeOutput",
                                                "NodeOutputArray",
                                                "GroupNodeOutputRecords",
                                                "ThreadNodeOutputRecords"};
  static constexpr StringLiteral Classes[] = {
      "ByteAddressBuffer",      "SamplerState",
      "SamplerComparisonState", "RaytracingAccelerationStructure",
      "EmptyNodeInput",         "EmptyNodeOutput",
      "EmptyNodeOutputArray"};

  if (Name.starts_with("dx.types."))
    return true;
  if (!Name.consume_front("class."))
    Name.consume_front("struct.");
  if (!Name.consume_front("RW"))
    Name.consume_front("RasterizerOrdered");
  if (Name.contains('<'))
    return Name.ends_with(">") &&
           is_contained(Templates, Name.split('<').first);
  return is_contained(Classes, Name);
}

void dxc::checkPassedObjects(Subject &S, const Function &F) {
  if (F.arg_empty() && F.getReturnType()->isVoidTy())
    return;
  TypeSearch Objects([](Type *T) {
    auto *Struct = dyn_cast<StructType>(T);
    return isObjectType(T) || (Struct && Struct->hasName() &&
                               isHlslObject(getUnmarkedName(*Struct)));
  });
  S.Found.require(!Objects.isIn(F), Rule::ResourceInFnSig, F);
}

static void checkRayParameters(Subject &S, const Function &F, Stage Kind,
                               ArrayRef<Type *> Parameters) {
  unsigned Wanted = countRayParameters(Kind);
  S.Found.require(Parameters.size() <= Wanted, Rule::ExtraArgs, F);
  S.Found.require(Parameters.size() >= Wanted, Rule::ShaderMissingArg, F);
  const Rule Rules[] = {Kind == Stage::Callable ? Rule::ParamStruct
                                                : Rule::PayloadStruct,
                        Rule::AttrStruct};
  for (auto [T, Broken] : zip(Parameters.take_front(Wanted), Rules))
    S.Found.require(getPointeeOrSelf(T)->isStructTy(), Broken, F);
}

static void checkParameters(Subject &S, const Function &F) {
  auto *Typed = cast_or_null<FunctionType>(S.Pointees.getValueType(F));
  ArrayRef<Type *> Parameters = (Typed ? Typed : F.getFunctionType())->params();
  const EntryPoint *Entry = S.findEntry(F);
  if (Entry || !S.findHullShaders(F).empty()) {
    S.Found.require(F.getReturnType()->isVoidTy(), Rule::ShaderReturnVoid, F);
    if (Entry && countRayParameters(Entry->Kind))
      return checkRayParameters(S, F, Entry->Kind, Parameters);
    S.Found.require(Parameters.empty(), Rule::EntryParameters, F);
  }
  auto IsStruct = [](Type *T) {
    return stripArrays(getPointeeOrSelf(T))->isStructTy();
  };
  S.Found.require(S.isLibrary() || none_of(Parameters, IsStruct),
                  Rule::FnFlattenParam, F);
}

static void checkAttributes(Subject &S, const Function &F) {
  for (Attribute A : F.getAttributes().getFnAttrs()) {
    if (!A.isStringAttribute() || isFormAttribute(A))
      continue;
    StringRef Name = A.getKindAsString(), Value = A.getValueAsString();
    bool IsKnown = Name == DenormalAttribute
                       ? is_contained({"any", "ftz", "preserve"}, Value)
                       : Name == "waveops-include-helper-lanes";
    S.Found.require(IsKnown, Rule::FnAttribute, F,
                    R"(DXIL has no attribute "{0}"="{1}")", Name, Value);
  }
}

static bool isLifetimeMarker(const Function &F) {
  return getDxilName(F).starts_with("llvm.lifetime.");
}

/// Whether \p F belongs to the imported form, or to what is not written.
static bool isUnwritten(const Subject &S, const Function &F) {
  StringRef Name = F.getName();
  return Name == NonUniformMarker || isGuardFunction(F) ||
         Name.starts_with("dxil.llvm.dbg.") ||
         ((F.isIntrinsic() || isLifetimeMarker(F)) && F.use_empty()) ||
         S.Written.OmittedGlobals.contains(&F);
}

/// An op and its convergent twin are one declaration in DXIL.
static bool hasUsedTwin(const Function &F) {
  StringRef Name = F.getName();
  const Module &M = *F.getParent();
  const Function *Twin = Name.consume_back(ConvergentSuffix)
                             ? M.getFunction(Name)
                             : M.getFunction((Name + ConvergentSuffix).str());
  return Twin && !Twin->use_empty();
}

static void checkExternal(Subject &S, const Function &F) {
  if (isLifetimeMarker(F) && S.hasModel(6))
    return;
  bool IsOp = isOpFunction(F) && !F.arg_empty();
  if (!S.Found.require(IsOp || S.isLibrary(), Rule::DxilFnExtern, F))
    return;
  S.Found.require(isUsed(F) || (IsOp && hasUsedTwin(F)),
                  Rule::UsedExternalFunction, F);
  S.Found.require(all_of(F.users(), IsaPred<CallInst>), Rule::FnIsCalled, F);
}

void dxc::checkDeclaration(Subject &S, const Function &F) {
  if (F.isDeclaration()) {
    if (isUnwritten(S, F))
      return;
    checkExternal(S, F);
    if (F.isIntrinsic() || isOpFunction(F))
      return;
  } else {
    checkParameters(S, F);
  }
  checkPassedObjects(S, F);
  if (!S.isLibrary())
    checkAttributes(S, F);

  SmallVector<std::pair<unsigned, MDNode *>, 2> Attachments;
  F.getAllMetadata(Attachments);
  for (unsigned Kind : make_first_range(Attachments))
    S.Found.require(Kind == LLVMContext::MD_dbg ||
                        Kind == F.getContext().getMDKindID(TypeAttachment),
                    Rule::UnknownAttachment, F,
                    "a function can have no attachments");
}
