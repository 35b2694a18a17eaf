#include "DxilLinker/Specializer.h"

#include "DxilPasses/Lower/Inliner.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace dxc;

class Specializer::Copier final : ValueMaterializer, CodeSource {
public:
  Copier(Specializer &Owner, const FixedBuffers &Fixed)
      : Owner(Owner), Original(Owner.M), Fixed(Fixed),
        Copy(std::make_unique<Module>("", Original.getContext())) {}

  std::unique_ptr<Module> run();

private:
  Value *materialize(Value *V) override;
  Function *findBody(Function &) override { return nullptr; }
  Constant *findValue(const Instruction &I) override {
    auto Read = Owner.Reads.find(&I);
    return Read == Owner.Reads.end() ? nullptr
                                     : getFixedValue(I, Read->second, Fixed);
  }
  Constant *map(Constant *C) override;
  using CodeSource::map;
  Metadata *mapGlobalsIn(Metadata *MD);
  GlobalObject *declare(GlobalObject &Old);

  Specializer &Owner;
  Module &Original;
  const FixedBuffers &Fixed;
  std::unique_ptr<Module> Copy;
  SmallDenseMap<const GlobalObject *, GlobalObject *, 64> Globals;
  ValueToValueMapTy Expressions;
  DenseMap<const MDTuple *, Metadata *> Tuples;
};

GlobalObject *Specializer::Copier::declare(GlobalObject &Old) {
  GlobalObject *&New = Globals[&Old];
  if (New)
    return New;
  if (auto *F = dyn_cast<Function>(&Old)) {
    Function *Twin = Function::Create(F->getFunctionType(), F->getLinkage(),
                                      F->getName(), *Copy);
    Twin->copyAttributesFrom(F);
    New = Twin;
  } else {
    auto &Variable = cast<GlobalVariable>(Old);
    auto *Twin = new GlobalVariable(
        *Copy, Variable.getValueType(), Variable.isConstant(),
        Variable.getLinkage(), nullptr, Variable.getName(), nullptr,
        GlobalValue::NotThreadLocal, Variable.getAddressSpace());
    Twin->copyAttributesFrom(&Variable);
    New = Twin;
  }
  if (Old.hasMetadata())
    New->copyMetadata(&Old, 0);
  return New;
}

Value *Specializer::Copier::materialize(Value *V) {
  auto *Global = dyn_cast<GlobalObject>(V);
  return Global ? declare(*Global) : nullptr;
}

Constant *Specializer::Copier::map(Constant *C) {
  if (auto *Global = dyn_cast<GlobalObject>(C))
    return declare(*Global);
  return MapValue(C, Expressions, RF_None, nullptr, this);
}

Metadata *Specializer::Copier::mapGlobalsIn(Metadata *MD) {
  if (auto *Leaf = dyn_cast_or_null<ConstantAsMetadata>(MD))
    return isa<ConstantData>(Leaf->getValue())
               ? Leaf
               : ConstantAsMetadata::get(map(Leaf->getValue()));
  auto *Tuple = dyn_cast_or_null<MDTuple>(MD);
  if (!Tuple || Owner.Shared.contains(Tuple))
    return MD;
  if (auto [Known, IsNew] = Tuples.try_emplace(Tuple, Tuple); !IsNew)
    return Known->second;
  SmallVector<Metadata *, 16> Operands;
  for (Metadata *Operand : Tuple->operands())
    Operands.push_back(mapGlobalsIn(Operand));
  if (equal(Operands, Tuple->operands())) {
    Owner.Shared.insert(Tuple);
    return Tuple;
  }
  return Tuples[Tuple] = MDTuple::get(Copy->getContext(), Operands);
}

std::unique_ptr<Module> Specializer::Copier::run() {
  Copy->setTargetTriple(Original.getTargetTriple());
  Copy->setDataLayout(Original.getDataLayout());
  for (GlobalVariable &Variable : Original.globals())
    declare(Variable);
  // Ops are declared when code that is copied needs them.
  for (Function &F : Original)
    if (!F.isDeclaration())
      declare(F);
  for (GlobalVariable &Variable : Original.globals())
    if (Variable.hasInitializer())
      cast<GlobalVariable>(declare(Variable))
          ->setInitializer(map(Variable.getInitializer()));
  for (Function &F : Original)
    if (!F.isDeclaration()) {
      size_t &LastCount = Owner.ValuesOfLastCopy[&F];
      LastCount = copyInlined(F, *cast<Function>(declare(F)), *this, LastCount);
    }
  for (NamedMDNode &List : Original.named_metadata()) {
    NamedMDNode *Twin = Copy->getOrInsertNamedMetadata(List.getName());
    for (MDNode *Node : List.operands())
      Twin->addOperand(cast<MDNode>(mapGlobalsIn(Node)));
  }
  return std::move(Copy);
}

Specializer::Specializer(Module &M, const ShaderInfo &Info) : M(M) {
  HandleTracer Handles(Info.Resources);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (std::optional<BufferRead> Read = BufferRead::match(I, Handles))
        Reads[&I] = *Read;
}

std::unique_ptr<Module> Specializer::copy(const FixedBuffers &Fixed) {
  // Passes change debug info, so two modules cannot share it.
  bool HasDebugInfo = M.getNamedMetadata("llvm.dbg.cu");
  std::unique_ptr<Module> Copy =
      HasDebugInfo ? CloneModule(M) : Copier(*this, Fixed).run();
  if (HasDebugInfo || hasIndexableRows(Fixed))
    specialize(*Copy, cantFail(ShaderInfo::read(*Copy)).Resources, Fixed);
  return Copy;
}
