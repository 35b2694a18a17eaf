#include "DxilIO/Legacy/DebugLinks.h"
#include "DXIL/ImportedForm.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

void legacy::addHomelessField(Module &M, Metadata *Node, Metadata *Key,
                              Metadata *Value) {
  M.getOrInsertNamedMetadata(DebugFieldsMetadata)
      ->addOperand(MDNode::get(M.getContext(), {Node, Key, Value}));
}

static SmallVector<MDNode *, 0> getEntries(const Module &M) {
  SmallVector<MDNode *, 0> Entries;
  if (const NamedMDNode *List = M.getNamedMetadata(DebugFieldsMetadata))
    for (MDNode *Entry : const_cast<NamedMDNode *>(List)->operands())
      if (Entry->getNumOperands() == 3 && Entry->getOperand(0) &&
          Entry->getOperand(2))
        Entries.push_back(Entry);
  return Entries;
}

static DIGlobalVariableExpression *wrap(DIGlobalVariable *Variable) {
  LLVMContext &Context = Variable->getContext();
  return DIGlobalVariableExpression::get(Context, Variable,
                                         DIExpression::get(Context, {}));
}

/// True if \p Value needs no entry any longer.
static bool rehome(Metadata *Node, Metadata *Value) {
  if (auto *Subprogram = dyn_cast<DISubprogram>(Node)) {
    auto *F = mdconst::dyn_extract<Function>(Value);
    if (!F || F->isDeclaration() || F->getSubprogram() ||
        !Subprogram->isDefinition())
      return false;
    F->setSubprogram(Subprogram);
    return true;
  }
  if (auto *Variable = dyn_cast<DIGlobalVariable>(Node)) {
    auto *Global = mdconst::dyn_extract<GlobalVariable>(Value);
    if (Global)
      Global->addDebugInfo(wrap(Variable));
    return Global != nullptr;
  }
  // The list stays: nothing else keeps a subprogram that left no code.
  if (auto *Unit = dyn_cast<DICompileUnit>(Node); Unit && isa<MDTuple>(Value))
    for (const MDOperand &Member : cast<MDTuple>(Value)->operands())
      if (auto *Subprogram = dyn_cast_or_null<DISubprogram>(Member);
          Subprogram && Subprogram->isDefinition())
        Subprogram->replaceUnit(Unit);
  return false;
}

void legacy::linkDebugInfo(Module &M) {
  if (NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu"))
    for (MDNode *Node : Units->operands()) {
      auto *Unit = dyn_cast<DICompileUnit>(Node);
      auto *Globals = dyn_cast_or_null<MDTuple>(
          Unit ? Unit->getRawGlobalVariables() : nullptr);
      if (!Globals)
        continue;
      SmallVector<Metadata *, 16> Wrapped(Globals->operands());
      for (Metadata *&Member : Wrapped)
        if (auto *Variable = dyn_cast_or_null<DIGlobalVariable>(Member))
          Member = wrap(Variable);
      Unit->replaceGlobalVariables(MDTuple::get(M.getContext(), Wrapped));
    }

  NamedMDNode *List = M.getNamedMetadata(DebugFieldsMetadata);
  if (!List)
    return;
  SmallVector<MDNode *, 0> Entries = getEntries(M);
  List->clearOperands();
  for (MDNode *Entry : Entries)
    if (!rehome(Entry->getOperand(0), Entry->getOperand(2)))
      List->addOperand(Entry);
}

DIExpression *legacy::upgradeExpression(const DIExpression &Old,
                                        const DILocalVariable &Variable) {
  SmallVector<uint64_t, 6> Elements;
  for (ArrayRef<uint64_t> Rest = Old.getElements(); !Rest.empty();) {
    if (Rest[0] == dwarf::DW_OP_deref) {
      Elements.push_back(Rest.consume_front());
    } else if (Rest[0] == dwarf::DW_OP_plus && Rest.size() >= 2) {
      Elements.append({dwarf::DW_OP_plus_uconst, Rest[1]});
      Rest = Rest.drop_front(2);
    } else if (Rest.size() == 3 && (Rest[0] == dwarf::DW_OP_bit_piece ||
                                    Rest[0] == dwarf::DW_OP_LLVM_fragment)) {
      uint64_t Offset = Rest[1], Size = Rest[2];
      uint64_t Whole = Variable.getSizeInBits().value_or(UINT64_MAX);
      bool IsInside = Size && Size < Whole && Offset <= Whole - Size;
      Elements.append({IsInside ? dwarf::DW_OP_LLVM_fragment
                                : dwarf::DW_OP_LLVM_extract_bits_zext,
                       Offset, Size});
      break;
    } else {
      return nullptr;
    }
  }
  return DIExpression::get(Old.getContext(), Elements);
}

DIExpression *legacy::downgradeExpression(const DIExpression &Modern) {
  if (!Modern.isValid())
    return nullptr;
  SmallVector<uint64_t, 6> Elements;
  bool HasPiece = false;
  for (DIExpression::ExprOperand Op : Modern.expr_ops()) {
    if (HasPiece)
      return nullptr;
    HasPiece = Op.getOp() == dwarf::DW_OP_LLVM_fragment ||
               Op.getOp() == dwarf::DW_OP_LLVM_extract_bits_zext;
    if (HasPiece)
      Elements.append({dwarf::DW_OP_bit_piece, Op.getArg(0), Op.getArg(1)});
    else if (Op.getOp() == dwarf::DW_OP_plus_uconst)
      Elements.append({dwarf::DW_OP_plus, Op.getArg(0)});
    else if (Op.getOp() == dwarf::DW_OP_deref)
      Elements.push_back(dwarf::DW_OP_deref);
    else
      return nullptr;
  }
  return DIExpression::get(Modern.getContext(), Elements);
}

HomelessFields::HomelessFields(const Module &M) {
  LLVMContext &Context = M.getContext();
  auto Slot = [&](const Metadata *Node, StringRef Name) -> Metadata *& {
    return Values[{Node, MDString::get(Context, Name)}];
  };
  for (const MDNode *Entry : getEntries(M))
    Values[{Entry->getOperand(0), Entry->getOperand(1)}] = Entry->getOperand(2);

  for (const GlobalVariable &Global : M.globals()) {
    SmallVector<DIGlobalVariableExpression *, 2> Descriptions;
    Global.getDebugInfo(Descriptions);
    for (const DIGlobalVariableExpression *Description : Descriptions)
      Slot(Description->getRawVariable(), "variable") =
          ConstantAsMetadata::get(const_cast<GlobalVariable *>(&Global));
  }

  MapVector<const Metadata *, SetVector<Metadata *>> Subprograms;
  for (const Function &F : M) {
    DISubprogram *Subprogram = F.getSubprogram();
    if (!Subprogram)
      continue;
    Slot(Subprogram, "function") =
        ConstantAsMetadata::get(const_cast<Function *>(&F));
    auto [Members, IsNew] = Subprograms.try_emplace(Subprogram->getRawUnit());
    if (auto *Listed =
            dyn_cast_or_null<MDTuple>(Slot(Members->first, "subprograms"));
        Listed && IsNew)
      Members->second.insert_range(Listed->operands());
    Members->second.insert(Subprogram);
  }
  for (const auto &[Unit, Members] : Subprograms)
    Slot(Unit, "subprograms") = MDTuple::get(Context, Members.getArrayRef());
}

std::optional<FlatNode> HomelessFields::flatten(const MDNode &Node) const {
  std::optional<FlatNode> Flat = flattenDebugNode(Node);
  if (!Flat)
    return Flat;
  for (const FieldSchema &Schema : Flat->Schema->Fields) {
    if (!(Schema.Traits & FieldSchema::Homeless))
      continue;
    Metadata *Value =
        Values.lookup({&Node, MDString::get(Node.getContext(), Schema.Name)});
    if (isReference(Schema.Kind))
      Flat->Fields[Schema.Position] = Value;
    else if (auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Value))
      Flat->Fields[Schema.Position] = Number->getLimitedValue();
  }
  return Flat;
}

MDNode *HomelessFields::getLayout(const DILocalVariable *Variable,
                                  const DIExpression *Expression) const {
  return dyn_cast_or_null<MDNode>(Values.lookup({Variable, Expression}));
}
