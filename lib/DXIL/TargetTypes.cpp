#include "DXIL/TargetTypes.h"
#include "Support/Error.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace dxc;

static std::array<uint32_t, 5> getNumbers(const TargetType &Record) {
  return {Record.Component, Record.Rows, Record.Columns, Record.Use,
          Record.Scope};
}

static std::optional<TargetType> readRecord(const MDNode &Node) {
  std::array<uint32_t, 5> Numbers;
  if (Node.getNumOperands() != Numbers.size() + 1)
    return std::nullopt;
  auto *Sample = mdconst::dyn_extract_or_null<Constant>(Node.getOperand(0));
  if (!Sample || !isObjectType(Sample->getType()))
    return std::nullopt;
  for (auto [Number, Operand] : zip(Numbers, drop_begin(Node.operands()))) {
    auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
    if (!Value)
      return std::nullopt;
    Number = Value->getLimitedValue(UINT32_MAX);
  }
  auto [Component, Rows, Columns, Use, Scope] = Numbers;
  return TargetType{Sample->getType(), Component, Rows, Columns, Use, Scope};
}

Expected<SmallVector<TargetType, 8>> dxc::getTargetTypes(const Module &M) {
  SmallVector<TargetType, 8> Records;
  const NamedMDNode *List = M.getNamedMetadata(TargetTypesMetadata);
  if (!List)
    return Records;
  DenseMap<Type *, size_t> Positions;
  for (unsigned Index = 0; Index < List->getNumOperands(); ++Index) {
    std::optional<TargetType> Record = readRecord(*List->getOperand(Index));
    if (!Record)
      return makeError("record {0} of !dx.targetTypes is malformed\n"
                       "note: a record is an undef of a matrix type, then its "
                       "component type, rows, columns, use and scope",
                       Index);
    auto [Known, IsNew] = Positions.try_emplace(Record->Type, Records.size());
    if (IsNew)
      Records.push_back(*Record);
    else if (getNumbers(Records[Known->second]) != getNumbers(*Record))
      return makeError("!dx.targetTypes has two records for %{0} that disagree"
                       "\nnote: remove the wrong one",
                       getObjectName(Record->Type));
  }
  return Records;
}

static MDNode *makeRecord(const TargetType &Record) {
  LLVMContext &Context = Record.Type->getContext();
  SmallVector<Metadata *, 6> Operands = {
      ConstantAsMetadata::get(UndefValue::get(Record.Type))};
  for (uint32_t Number : getNumbers(Record))
    Operands.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Context), Number)));
  return MDNode::get(Context, Operands);
}

bool dxc::setTargetTypes(Module &M, ArrayRef<TargetType> Records) {
  NamedMDNode *List = M.getNamedMetadata(TargetTypesMetadata);
  if (Records.empty()) {
    if (List)
      List->eraseFromParent();
    return List != nullptr;
  }
  auto Nodes = to_vector<8>(map_range(Records, makeRecord));
  if (List && equal(Nodes, List->operands()))
    return false;
  List = M.getOrInsertNamedMetadata(TargetTypesMetadata);
  List->clearOperands();
  for (MDNode *Node : Nodes)
    List->addOperand(Node);
  return true;
}
