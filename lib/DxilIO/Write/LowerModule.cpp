// Lowers the globals and the named metadata of a module.
#include "DXIL/Guards.h"
#include "DxilIO/Legacy/Encoding.h"
#include "DxilIO/Write/Lowering.h"

#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace dxc;
using legacy::Global;
using legacy::Lowering;

static Global *declare(Lowering &Shared, const GlobalObject &Object,
                       StringRef Name) {
  Shared.Current = &Object;
  Type *Pointee = Shared.Pointees.getValueType(Object);
  if (!Pointee)
    Pointee = Shared.getType(&Object);
  if (!legacy::encode(legacy::Linkages, Object.getLinkage()) ||
      Object.isThreadLocal())
    Shared.failUnsupported("such linkage");
  Global *Lowered = Shared.addGlobal(Name, Pointee, Object.getAddressSpace());
  Lowered->Source = &Object;
  Lowered->Linkage = Object.getLinkage();
  Lowered->Comdat = Object.getComdat();
  Lowered->Section = Object.getSection();
  Lowered->HasUnnamedAddress = Object.hasGlobalUnnamedAddr();
  return Shared.Globals[&Object] = Lowered;
}

static void declareVariables(Lowering &Shared) {
  for (const GlobalVariable &Variable : Shared.M.globals()) {
    if (Variable.getName() == PinnedList ||
        Shared.Selected.OmittedGlobals.contains(&Variable))
      continue;
    Global *Lowered = declare(Shared, Variable, Variable.getName());
    Shared.useType(Lowered->Type);
    Lowered->Alignment = Variable.getAlign() ? Variable.getAlign()->value() : 0;
    Lowered->IsConstant = Variable.isConstant();
    Lowered->IsExternallyInitialized = Variable.isExternallyInitialized() &&
                                       Variable.getName() != BreakCondition;
    Shared.Result.Variables.push_back(Lowered);
  }
}

static Intrinsic::ID getIntrinsicId(const Function &F) {
  return F.getName().starts_with("dxil.llvm.dbg.")
             ? Intrinsic::lookupIntrinsicID(getDxilName(F))
             : F.getIntrinsicID();
}

static bool isWrittenAsItself(const Lowering &Shared, const Function &F) {
  return !F.isIntrinsic() && !getIntrinsicId(F) &&
         F.getName() != NonUniformMarker && !isGuardFunction(F) &&
         !Shared.Selected.OmittedGlobals.contains(&F);
}

static void declareFunctions(Lowering &Shared) {
  StringMap<Global *> Ops;
  // The declarations of all ops have one of a few sets of attributes.
  SmallDenseMap<unsigned, unsigned, 8> OpAttributes;
  auto GetAttributes = [&](const Function &F) {
    const OpInfo *Op = F.use_empty() ? nullptr : getOpInfo(F.user_back());
    unsigned Other = 0;
    unsigned &Id =
        Op && F.isDeclaration() ? OpAttributes[unsigned(Op->Declared)] : Other;
    return Id ? Id : Id = Shared.useAttributes(legacy::downgradeAttributes(F));
  };
  for (const Function &F : Shared.M) {
    if (!isWrittenAsItself(Shared, F))
      continue;
    // An op and its convergent twin are one declaration.
    Global **Twin = isOpFunction(F) ? &Ops[getDxilName(F)] : nullptr;
    if (Twin && *Twin &&
        (*Twin)->getPointee() == Shared.Pointees.getValueType(F)) {
      Shared.Globals[&F] = *Twin;
      continue;
    }
    Global *Lowered = declare(Shared, F, getDxilName(F));
    if (F.isVarArg())
      Shared.failUnsupported("variadic functions");
    if (Twin)
      *Twin = Lowered;
    Lowered->Alignment = F.getAlign() ? F.getAlign()->value() : 0;
    Lowered->CallingConvention = F.getCallingConv();
    Lowered->Attributes = GetAttributes(F);
    if (!Shared.Selected.FunctionBodies) {
      Lowered->Linkage = GlobalValue::ExternalLinkage;
      Lowered->Comdat = nullptr;
    }
  }
}

static void defineFunctions(Lowering &Shared) {
  for (const Function &F : Shared.M) {
    Global *Lowered = Shared.Globals.lookup(&F);
    if (!Lowered || !Shared.Problem.empty())
      continue;
    Shared.Current = &F;
    Shared.useType(Lowered->Type);
    if (Shared.Selected.FunctionBodies && !F.empty())
      lowerBody(Shared, F, *Lowered);
  }

  // An intrinsic that is called stands where its modern form was declared.
  SetVector<Global *> Ordered;
  for (const Function &F : Shared.M)
    if (Global *Lowered = getIntrinsicId(F)
                              ? Shared.Intrinsics.lookup(getIntrinsicId(F))
                              : Shared.Globals.lookup(&F))
      Ordered.insert(Lowered);
  Ordered.insert_range(make_second_range(Shared.Intrinsics));
  Shared.Result.Functions.assign(Ordered.begin(), Ordered.end());
}

static bool isDebugOnly(StringRef ListName, const MDNode &Member) {
  return ListName == "llvm.dbg.cu" ||
         (ListName == "llvm.module.flags" && Member.getNumOperands() == 3 &&
          Member.getOperand(1) &&
          Member.getOperand(1).equalsStr("Debug Info Version"));
}

static void lowerNamedMetadata(Lowering &Shared) {
  auto Add = [&](StringRef Name, auto &&Members) {
    legacy::NamedNodes List{Name, {}};
    for (const MDNode *Member : Members)
      if (Shared.Selected.DebugInfo || !isDebugOnly(Name, *Member))
        if (legacy::Node *Lowered = Shared.getNode(Member);
            Lowered && Lowered->Kind != legacy::Node::Wrapper)
          List.Nodes.push_back(Lowered);
    if (!List.Nodes.empty())
      Shared.Result.NamedMetadata.push_back(std::move(List));
  };

  Shared.Current = nullptr;
  const auto &Replacements = Shared.Selected.NamedMetadata;
  for (const NamedMDNode &List : Shared.M.named_metadata()) {
    if (auto Found = Replacements.find(List.getName());
        Found != Replacements.end())
      Add(List.getName(), Found->second);
    else if (!List.getName().starts_with(FormPrefix))
      Add(List.getName(), List.operands());
  }
  auto Names = to_vector(Replacements.keys());
  sort(Names);
  for (StringRef Name : Names)
    if (!Shared.M.getNamedMetadata(Name))
      Add(Name, Replacements.at(Name));
}

Error legacy::lowerModule(const llvm::Module &M, const Selection &Selected,
                          Module &Result) {
  Lowering Shared(M, Selected, Result);
  Result.Triple = M.getTargetTriple().str();
  Result.Layout = getDxilLayout(M);
  for (StringRef Added :
       {PreciseAttachment, NonUniformAttachment, VariableLayout})
    M.getContext().getMDKindID(Added);
  M.getContext().getMDKindNames(Result.KindNames);
  if (!M.alias_empty() || !M.ifunc_empty() || !M.getModuleInlineAsm().empty())
    Shared.failUnsupported("aliases or inline assembly");

  declareVariables(Shared);
  declareFunctions(Shared);
  for (Global *Lowered : Result.Variables) {
    const auto *Variable = cast<GlobalVariable>(Lowered->Source);
    Shared.Current = Variable;
    if (Variable->hasInitializer() && Shared.Problem.empty())
      Shared.setOperands(*Lowered,
                         Shared.getConstant(Variable->getInitializer(),
                                            Lowered->getPointee()));
  }
  defineFunctions(Shared);
  if (Shared.Problem.empty())
    lowerNamedMetadata(Shared);
  for (const Global &Lowered : Result.GlobalStorage)
    if (Lowered.Comdat)
      Result.Comdats.insert(Lowered.Comdat);
  return Shared.Problem.empty() ? Error::success()
                                : createStringError(Shared.Problem);
}
