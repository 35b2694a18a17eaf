#include "DxilRun/Compare/Subject.h"

#include "DXIL/StageOrder.h"
#include "Support/Error.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;

Error SideInfo::checkPipeline() const {
  for (auto [Earlier, Later] : zip(Infos, drop_begin(Infos)))
    if (!(Earlier.Model.isLibrary() && Later.Model.isLibrary()) &&
        !mayFollow(Earlier.Model.Kind, Later.Model.Kind))
      return makeError("a {0} shader cannot follow a {1} shader\nnote: give "
                       "the stages of a pipeline in order, or only libraries",
                       getStageName(Later.Model.Kind),
                       getStageName(Earlier.Model.Kind));
  return Error::success();
}

void SideInfo::findResourceTypes(const Module &M, const ShaderInfo &Info) {
  for (const Resource &Record : Info.Resources)
    if (Record.Class != ResourceClass::CBuffer)
      ResourceTypes.insert(Record.getStructType());
  for (const Function &F : M) {
    const OpInfo *Class = lookupOpClass(F);
    if (!Class)
      continue;
    // A function may take a kind of resource that its library does not declare.
    if (Class->Code == OpCode::CreateHandleForLib)
      ResourceTypes.insert(F.getFunctionType()->params().back());
    HasWideAtomics |=
        Class->has(OpProperty::Atomic) && F.getReturnType()->isIntegerTy(64);
  }
}

void SideInfo::addExports(const Module &M, const ShaderInfo &Info) {
  // These run as shaders, with their signatures.
  StringSet<> Taken;
  for (const EntryPoint &Entry : Info.Exported) {
    Routines.push_back({getUnmangledName(Entry.Name), Entry.Name, Entry});
    for (const Function *F : {Entry.Function, Entry.PatchConstantFunction})
      if (F)
        Taken.insert(getUnmangledName(F->getName()));
  }
  for (const Function &F : M) {
    StringRef Name = getUnmangledName(F.getName());
    if (F.isDeclaration() || F.hasLocalLinkage() || Taken.contains(Name))
      continue;
    Routines.push_back({Name, F.getName()});
    Routines.back().Entry.Function = const_cast<Function *>(&F);
  }
}

Expected<SideInfo> SideInfo::read(const Side &Of) {
  assert(!Of.Modules.empty() && "a side has a shader");
  SideInfo Result;
  Result.Source = &Of;
  Result.Renamed.resize(Of.Modules.size());
  for (const Module *M : Of.Modules) {
    Expected<ShaderInfo> Info = ShaderInfo::read(*M);
    if (!Info)
      return addContext(Of.Name, Info.takeError());
    Result.findResourceTypes(*M, *Info);
    if (Info->Model.isLibrary())
      Result.addExports(*M, *Info);
    else
      Result.Routines.push_back({Info->Main.Name, Info->Main.Name, Info->Main});
    Result.Infos.push_back(std::move(*Info));
  }
  if (Error E = Result.checkPipeline())
    return addContext(Of.Name, std::move(E));
  return Result;
}

/// A stripped library still has the names of its variables.
static std::string getOwnName(const Resource &Record) {
  if (!Record.Name.empty())
    return Record.Name.str();
  if (const GlobalVariable *Variable = Record.getVariable())
    return getUnmangledName(Variable->getName()).str();
  return Record.describeRegister();
}

std::string SideInfo::getName(const Resource &Record, size_t OfStage) const {
  std::string Own = getOwnName(Record);
  auto Found = Renamed[OfStage].find(Own);
  return Found == Renamed[OfStage].end() ? Own : Found->second;
}

static StringMap<std::string> matchByRegister(ArrayRef<ShaderInfo> Infos,
                                              ArrayRef<ShaderInfo> Others) {
  StringSet<> Ours, Theirs;
  for (const ShaderInfo &Info : Infos)
    for (const Resource &Record : Info.Resources)
      Ours.insert(getOwnName(Record));
  StringMap<std::string> Unmatched;
  for (const ShaderInfo &Info : Others)
    for (const Resource &Record : Info.Resources) {
      std::string Name = getOwnName(Record);
      Theirs.insert(Name);
      if (!Ours.contains(Name) && Record.LowerBound != Resource::Unassigned)
        Unmatched[Record.describeRegister()] = Name;
    }
  StringMap<std::string> Renamed;
  for (const ShaderInfo &Info : Infos)
    for (const Resource &Record : Info.Resources) {
      std::string Name = getOwnName(Record);
      auto Found = Unmatched.find(Record.describeRegister());
      if (!Theirs.contains(Name) && Found != Unmatched.end())
        Renamed[Name] = Found->second;
    }
  return Renamed;
}

void SideInfo::matchResources(const SideInfo &Other) {
  if (isLibrary() || Other.isLibrary()) {
    Renamed.front() = matchByRegister(Infos, Other.Infos);
    return;
  }
  // Two stages may have different resources in one register.
  for (auto [Names, Own, Theirs] : zip(Renamed, Infos, Other.Infos))
    Names = matchByRegister(Own, Theirs);
}

static Error decodeInto(std::optional<run::Program> &Result, const Function *F,
                        const SideInfo &Info) {
  if (!F)
    return Error::success();
  ArrayRef<const Module *> Libraries;
  if (Info.isLibrary())
    Libraries = Info.Source->Modules;
  return addContext(Info.Source->Name,
                    run::Program::decode(*F, Libraries).moveInto(Result));
}

Expected<Subject> Subject::decode(const SideInfo &Info,
                                  ArrayRef<Routine> Routines) {
  Subject Result{&Info};
  for (const Routine &Each : Routines) {
    StageCode &Code = Result.Stages.emplace_back(StageCode{&Each.Entry});
    if (Error E = decodeInto(Code.Main, Each.Entry.Function, Info))
      return std::move(E);
    if (Error E = decodeInto(Code.PatchConstants,
                             Each.Entry.PatchConstantFunction, Info))
      return std::move(E);
  }
  for (const StageCode &Code : Result.Stages)
    for (const auto *Decoded : {&Code.Main, &Code.PatchConstants})
      if (*Decoded)
        Result.Reached[&**Decoded].resize((*Decoded)->getBlocks().size());
  return std::move(Result);
}

void Subject::forEachInstruction(
    function_ref<void(const Instruction &)> Visit) const {
  for (const StageCode &Code : Stages)
    for (const auto *Decoded : {&Code.Main, &Code.PatchConstants})
      if (*Decoded)
        for (const BasicBlock *Block : (*Decoded)->getBlocks())
          for_each(*Block, Visit);
}

Coverage Subject::getCoverage() const {
  Coverage Sum;
  for (const BitVector &Blocks : make_second_range(Reached)) {
    Sum.Reached += Blocks.count();
    Sum.Blocks += Blocks.size();
  }
  return Sum;
}
