#include "DxilLinker/Merge.h"
#include "DxilPasses/Lower/Inliner.h"

#include "DXIL/Denormals.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/ShaderFlags.h"
#include "DXIL/ViewIdState.h"
#include "DxilLinker/ResourceMerger.h"
#include "Support/Error.h"

#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/TypedPointerType.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace dxc;

constexpr StringLiteral PayloadAnnotationsMetadata = "dx.dxrPayloadAnnotations";

namespace {
class Merger final : ValueMaterializer, CodeSource {
public:
  Merger(const SymbolTable &Symbols, const Plan &P, const LinkOptions &Options)
      : Symbols(Symbols), P(P), Options(Options), Target(Options.Target),
        Out(std::make_unique<Module>("", P.Primary->M->getContext())),
        Context(Out->getContext()), Resources(*Out, Target, Annotations) {
    Info.Model = Target;
    Info.Validator = Target.isOffline()
                         ? VersionTuple(0, 0)
                         : Options.Validator.value_or(P.Validator);
  }

  Expected<std::unique_ptr<Module>> run();

private:
  Value *materialize(Value *V) override;
  Function *findBody(Function &Callee) override;
  Constant *map(Constant *C) override {
    return MapValue(C, Map, RF_None, nullptr, this);
  }
  MDNode *map(MDNode *Node) override {
    return MapMetadata(Node, Map, RF_NullMapMissingGlobalValues);
  }
  Function *declare(const Function &Source, const Twine &Symbol,
                    GlobalValue::LinkageTypes Linkage);
  GlobalVariable *copyVariable(const GlobalVariable &Source);
  Error addVariables();
  void addFunctions();
  void copyBody(Function &Source);
  void callInitializers(const Root &R);
  void addEntry(const EntryPoint &Source, Function *F);
  void addExports();
  void concatenateMetadata();
  void addPayloadAnnotations();
  Error addSubobjects();
  Error addTargetTypes();
  bool hasUAVs(const Library &L) const;
  uint64_t getOptionFlags() const;

  Function *getCopy(Function *Source);

  const SymbolTable &Symbols;
  const Plan &P;
  const LinkOptions &Options;
  ShaderModel Target;
  std::unique_ptr<Module> Out;
  LLVMContext &Context;
  ShaderInfo Info;
  TypeAnnotations Annotations;
  ResourceMerger Resources;
  ValueToValueMapTy Map;
  /// The functions that the result has a body for.
  SmallVector<Function *, 8> Defined;
  DenseMap<std::pair<StringRef, Type *>, Function *> Declarations;
};
} // namespace

Function *Merger::declare(const Function &Source, const Twine &Symbol,
                          GlobalValue::LinkageTypes Linkage) {
  Function *F =
      Function::Create(Source.getFunctionType(), Linkage, Symbol, *Out);
  F->setAttributes(Source.getAttributes());
  if (Type *Typed = getTypedType(Source))
    setTypedType(*F, Typed);
  if (MDNode *Annotation =
          Symbols.getLibrary(&Source).Annotations.Functions.lookup(
              const_cast<Function *>(&Source)))
    Annotations.Functions.insert({F, Annotation});
  return F;
}

Function *Merger::getCopy(Function *Source) {
  if (Value *Known = Map.lookup(Source))
    return cast<Function>(Known);
  Function *F =
      declare(*Source, Source->getName(), GlobalValue::InternalLinkage);
  Map[Source] = F;
  Defined.push_back(Source);
  return F;
}

Function *Merger::findBody(Function &Callee) {
  Function *Body = isUserFunction(Callee) ? Symbols.resolve(&Callee) : nullptr;
  return Body && isInlined(*Body, Target) ? Body : nullptr;
}

Value *Merger::materialize(Value *V) {
  auto *F = dyn_cast<Function>(V);
  if (!F)
    return nullptr;
  if (isUserFunction(*F))
    return getCopy(Symbols.resolve(F));
  Function *&Known = Declarations[{F->getName(), getTypedType(*F)}];
  if (!Known)
    Known = declare(*F, F->getName(), GlobalValue::ExternalLinkage);
  return Known;
}

GlobalVariable *Merger::copyVariable(const GlobalVariable &Source) {
  auto *Copy = new GlobalVariable(
      *Out, Source.getValueType(), Source.isConstant(), Source.getLinkage(),
      nullptr, Source.getName(), nullptr, GlobalValue::NotThreadLocal,
      Source.getAddressSpace());
  Copy->copyAttributesFrom(&Source);
  return Copy;
}

Error Merger::addVariables() {
  StringMap<GlobalVariable *> DxcsOwn;
  SmallVector<GlobalVariable *, 16> Private;
  for (GlobalVariable *Source : P.Linked.Variables) {
    const Library &L = Symbols.getLibrary(Source);
    if (const Resource *R = L.findResource(Source)) {
      Expected<GlobalVariable *> Variable = Resources.add(L, *R);
      if (!Variable)
        return Variable.takeError();
      Map[Source] = *Variable;
      continue;
    }
    StringRef Name = Source->getName();
    if (Name == BreakCondition || Name == HelperVariable) {
      GlobalVariable *&Copy = DxcsOwn[Name];
      if (!Copy)
        Copy = copyVariable(*Source);
      if (Copy->getValueType() != Source->getValueType())
        return makeError("{0}: @{1} does not have the type that DXC gives it",
                         L.Name, Name);
      Map[Source] = Copy;
    } else if (Source->hasLocalLinkage() ||
               P.Shared.Displaced.contains(Source)) {
      Private.push_back(Source);
    } else if (P.Shared.Leaders.lookup(Source) == Source) {
      Map[Source] = copyVariable(*Source);
    }
  }
  // After the external ones, which must get their own names.
  for (GlobalVariable *Source : Private) {
    GlobalVariable *Copy = copyVariable(*Source);
    if (!Source->hasLocalLinkage()) {
      Copy->setLinkage(GlobalValue::InternalLinkage);
      Copy->setInitializer(UndefValue::get(Copy->getValueType()));
    }
    Map[Source] = Copy;
  }
  for (auto [Source, Leader] : P.Shared.Leaders)
    if (!Map.count(Source)) {
      Value *Copy = Map.lookup(Leader);
      if (unsigned Lane = P.Shared.Lanes.lookup(Source))
        Copy = IRBuilder<>(Context).CreateConstInBoundsGEP2_32(
            Leader->getValueType(), Copy, 0, Lane);
      Map[Source] = Copy;
    }
  return Error::success();
}

void Merger::copyBody(Function &Source) {
  Function *F = getCopy(&Source);
  if (P.InlinesWhileMerging) {
    F->setCallingConv(Source.getCallingConv());
    F->setAlignment(Source.getAlign());
    copyInlined(Source, *F, *this);
    return;
  }
  for (auto [Old, New] : zip(Source.args(), F->args()))
    Map[&Old] = &New;
  F->clearMetadata();
  SmallVector<ReturnInst *, 4> Returns;
  CloneFunctionInto(F, &Source, Map, CloneFunctionChangeType::ClonedModule,
                    Returns, "", nullptr, nullptr, this);
}

void Merger::addFunctions() {
  for (const Root &R : P.Roots) {
    Map[R.Source] =
        declare(*R.Source, R.Symbols.front(), GlobalValue::ExternalLinkage);
    Defined.push_back(R.Source);
  }
  for (Function *Source : P.Linked.Undefined) {
    Function *F = Out->getFunction(Source->getName());
    Map[Source] =
        F && F->getFunctionType() == Source->getFunctionType()
            ? F
            : declare(*Source, Source->getName(), GlobalValue::ExternalLinkage);
  }
  auto Define = [&](Function *Source) { getCopy(Source); };
  if (!P.InlinesWhileMerging)
    for_each(P.Linked.Functions, Define);
  for_each(P.Initializers, Define);
  for (const Root &R : P.Roots)
    for_each(R.Initializers, Define);
  // A call that stays adds its callee.
  for (size_t I = 0; I != Defined.size(); ++I)
    copyBody(*Defined[I]);

  for (GlobalVariable *Source : P.Linked.Variables) {
    if (Symbols.getLibrary(Source).findResource(Source) ||
        P.Shared.Lanes.contains(Source))
      continue;
    auto *Copy = cast<GlobalVariable>(Map.lookup(Source));
    if (Source->hasInitializer() &&
        Source->getValueType() == Copy->getValueType())
      Copy->setInitializer(MapValue(Source->getInitializer(), Map));
    SmallVector<std::pair<unsigned, MDNode *>, 2> Attachments;
    Source->getAllMetadata(Attachments);
    for (auto [Kind, Node] : Attachments)
      Copy->setMetadata(Kind, map(Node));
  }
}

void Merger::callInitializers(const Root &R) {
  Function *F = getCopy(R.Source);
  IRBuilder<> Builder(&F->front(), F->front().getFirstNonPHIOrDbgOrAlloca());
  DISubprogram *Scope = F->getSubprogram();
  Builder.SetCurrentDebugLocation(
      Scope ? DILocation::get(Context, Scope->getLine(), 0, Scope) : nullptr);
  for (Function *Initializer : R.Initializers)
    Builder.CreateCall(getCopy(Initializer));
}

void Merger::addEntry(const EntryPoint &Source, Function *F) {
  EntryPoint Entry = Source;
  Entry.Function = F;
  Entry.Name = F->getName();
  if (Entry.PatchConstantFunction)
    Entry.PatchConstantFunction =
        getCopy(Symbols.resolve(Entry.PatchConstantFunction));

  TagList Tags(Context, Entry.Tags);
  const EntryProperties &Properties = Entry.Properties;
  // One size is spelled as a range from shader model 6.8.
  if (Properties.MinWaveSize && !Properties.HasWaveSizeRange) {
    Metadata *Zero = makeInteger(Context, 0);
    Metadata *Range[] = {makeInteger(Context, Properties.MinWaveSize), Zero,
                         Zero};
    bool IsRange = Target.Minor >= 8;
    Tags.set(IsRange ? WaveSizeTag : WaveSizeRangeTag, nullptr)
        .set(IsRange ? WaveSizeRangeTag : WaveSizeTag,
             MDNode::get(Context, ArrayRef(Range, IsRange ? 3 : 1)));
  }
  if (Target.Minor < 10)
    Tags.set(GroupSharedLimitTag, nullptr);
  if (Target.isLibrary()) {
    Entry.Tags = Tags.nodeOrNull();
    Info.Exported.push_back(Entry);
    return;
  }
  for (EntryTag Tag : {StageTag, AutoBindingSpaceTag, RootSignatureTag})
    Tags.set(Tag, nullptr);
  Entry.Tags = Tags.nodeOrNull();
  // A library has this as a bool, which only the oldest validators take.
  for (Signature &Elements : Entry.IO)
    for (SignatureElement &E : Elements)
      if (E.Kind == Semantic::IsFrontFace)
        E.Type = Info.validatorHas(2) ? ComponentType::U32 : ComponentType::I1;
  Info.RootSignature = Properties.RootSignature;
  Info.Main = Entry;
}

void Merger::addExports() {
  for (const Root &R : P.Roots) {
    callInitializers(R);
    Function *First = getCopy(R.Source);
    if (!R.DenormalMode.empty())
      First->addFnAttr(DenormalAttribute, R.DenormalMode);
    for (const std::string &Symbol : R.Symbols) {
      Function *F = First;
      if (&Symbol != &R.Symbols.front()) {
        ValueToValueMapTy Twin;
        F = CloneFunction(First, Twin);
        if (Function *Holder = Out->getFunction(Symbol))
          Holder->setName(Symbol + ".local");
        F->setName(Symbol);
        if (MDNode *Annotation = Annotations.Functions.lookup(First))
          Annotations.Functions.insert({F, Annotation});
      }
      if (const auto *Entry = Symbols.getLibrary(R.Source).findEntry(R.Source))
        addEntry(*Entry, F);
    }
  }
  sort(Info.Exported, [](const EntryPoint &A, const EntryPoint &B) {
    return A.Name < B.Name;
  });
  listInitializers(*Out, to_vector(map_range(P.Initializers, [&](Function *F) {
    return getCopy(F);
  })));
}

void dxc::listInitializers(Module &M, ArrayRef<Function *> Functions) {
  if (Functions.empty())
    return;
  IRBuilder<> Builder(M.getContext());
  SmallVector<Constant *, 2> Records;
  for (Function *F : Functions)
    Records.push_back(
        ConstantStruct::getAnon({Builder.getInt32(UINT16_MAX), F,
                                 Constant::getNullValue(F->getType())}));
  auto *ListType = ArrayType::get(Records[0]->getType(), Records.size());
  auto *List = new GlobalVariable(
      M, ListType, /*isConstant=*/false, GlobalValue::AppendingLinkage,
      ConstantArray::get(ListType, Records), InitializerList);
  Type *Typed =
      StructType::get(Builder.getInt32Ty(),
                      TypedPointerType::get(Functions[0]->getFunctionType(), 0),
                      TypedPointerType::get(Builder.getInt8Ty(), 0));
  setTypedType(*List, ArrayType::get(Typed, Records.size()));
}

/// Debug info, sources, and whatever else DXIL does not define.
void Merger::concatenateMetadata() {
  static constexpr StringLiteral Rebuilt[] = {
      "dx.version",        "dx.valver",
      "dx.shaderModel",    "dx.intermediateOptions",
      ResourcesMetadata,   TypeAnnotationsMetadata,
      EntryPointsMetadata, ViewIdStateMetadata,
      SubobjectsMetadata,  RootSignatureMetadata,
      TargetTypesMetadata, PayloadAnnotationsMetadata,
      FormMetadata,        PartsMetadata};
  DenseSet<std::pair<NamedMDNode *, Metadata *>> Seen;
  for (const Library *L : P.Contributors)
    for (const NamedMDNode &Source : L->M->named_metadata()) {
      StringRef Name = Source.getName();
      if (is_contained(Rebuilt, Name))
        continue;
      NamedMDNode *List = Out->getOrInsertNamedMetadata(Name);
      bool IsFlags = Name == "llvm.module.flags";
      bool IsSet = IsFlags || Name == "llvm.ident" || Name == StructsMetadata;
      for (const MDNode *Node : Source.operands()) {
        MDNode *Copy = MapMetadata(Node, Map, RF_NullMapMissingGlobalValues);
        Metadata *Key = IsFlags && Copy->getNumOperands() == 3
                            ? Copy->getOperand(1).get()
                            : Copy;
        if (!IsSet || Seen.insert({List, Key}).second)
          List->addOperand(Copy);
      }
    }
}

void Merger::addPayloadAnnotations() {
  SmallVector<Metadata *, 8> Fields = {makeInteger(Context, 0)};
  for (const Library *L : P.Contributors)
    if (auto *List = L->M->getNamedMetadata(PayloadAnnotationsMetadata))
      for (const MDNode *Node : List->operands())
        for (unsigned I = 1; I + 1 < Node->getNumOperands(); I += 2)
          if (!is_contained(Fields, Node->getOperand(I).get()))
            Fields.append({Node->getOperand(I), Node->getOperand(I + 1)});
  if (Fields.size() > 1)
    setNamedNode(*Out, PayloadAnnotationsMetadata,
                 MDNode::get(Context, Fields));
}

Error Merger::addSubobjects() {
  std::vector<Subobject> All;
  StringMap<std::pair<const Subobject *, const Library *>> ByName;
  for (const Library *L : Symbols.Libraries)
    for (const Subobject &S : L->Subobjects) {
      auto [Known, IsNew] = ByName.try_emplace(S.Name, &S, L);
      if (IsNew)
        All.push_back(S);
      else if (!(*Known->second.first == S))
        return makeError("subobject '{0}' differs between {1} and {2}\n"
                         "note: rename one of them, or give both the same "
                         "declaration",
                         S.Name, Known->second.second->Name, L->Name);
    }
  writeSubobjects(*Out, All);
  return Error::success();
}

/// Of all libraries, as one may use a type that only another has a record of.
Error Merger::addTargetTypes() {
  SmallVector<TargetType, 8> All;
  for (const Library *L : Symbols.Libraries)
    All.append(L->TargetTypes);
  setTargetTypes(*Out, All);
  if (Error E = getTargetTypes(*Out).moveInto(All))
    return E;
  setTargetTypes(*Out, All);
  return Error::success();
}

/// Whether \p L declares a UAV, or its linked code uses one.
bool Merger::hasUAVs(const Library &L) const {
  if (any_of(L.Info.Resources,
             [](const Resource &R) { return R.Properties.IsUAV; }))
    return true;
  for (Function *F : P.Linked.Functions)
    if (F->getParent() == L.M.get())
      for (const Instruction &I : instructions(F))
        if (isOp(&I, OpCode::AnnotateHandle))
          if (auto Properties =
                  ResourceProperties::decode(OpCall(I).properties());
              Properties && Properties->IsUAV)
            return true;
  return false;
}

uint64_t Merger::getOptionFlags() const {
  // -res-may-alias shows as the lack of a flag, which no library has before
  // 6.7.
  auto AllowsAliasing = [&](const Library *L) {
    return Target.Minor >= 7 &&
           !(L->Info.Main.Flags & flag::ResourcesMayNotAlias) && hasUAVs(*L);
  };
  uint64_t Flags = P.Primary->Info.Main.Flags & flag::NativeLowPrecision;
  // Before 6.2 there is no such mode, which is fine if no code depends on it.
  if (Target.Minor < 2)
    Flags = 0;
  return Options.ResourcesMayAlias || any_of(P.Contributors, AllowsAliasing)
             ? Flags
             : Flags | flag::ResourcesMayNotAlias;
}

Expected<std::unique_ptr<Module>> Merger::run() {
  const Module &Primary = *P.Primary->M;
  Out->setTargetTriple(Primary.getTargetTriple());
  if (Error E = startImportedForm(*Out, getDxilLayout(Primary)))
    return E;
  if (Error E = addVariables())
    return E;
  addFunctions();
  concatenateMetadata();
  addExports();

  setShaderModel(*Out, Target);
  setValidatorVersion(*Out, Info.Validator);
  if (Target.isLibrary()) {
    for (const Library *L : P.Contributors)
      for (const auto &Annotated : L->Annotations.Structs)
        Annotations.Structs.insert(Annotated);
    if (Target.Minor >= 6)
      addPayloadAnnotations();
    if (Error E = addSubobjects())
      return E;
  }
  // --set may name a member of any library's cbuffer, whether used or not.
  if (!Options.Constants.empty())
    for (const Library *L : Symbols.Libraries)
      for (const Resource &R : L->Info.Resources)
        if (R.Class == ResourceClass::CBuffer && R.getVariable() &&
            !Resources.has(R.Name))
          cantFail(Resources.add(*L, R));
  Info.Resources = Resources.takeResources();
  Info.Main.Flags |= getOptionFlags();
  Info.write(*Out);
  Annotations.write(*Out);
  pinResources(*Out);
  if (Error E = addTargetTypes())
    return E;
  Map.clear();
  return std::move(Out);
}

Expected<std::unique_ptr<Module>>
dxc::mergeLibraries(const SymbolTable &Symbols, const Plan &P,
                    const LinkOptions &Options) {
  return Merger(Symbols, P, Options).run();
}
