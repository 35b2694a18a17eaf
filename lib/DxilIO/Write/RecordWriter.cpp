#include "DxilIO/Write/RecordWriter.h"
#include "DxilIO/Legacy/Encoding.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using legacy::RecordWriter;

RecordWriter::RecordWriter(const Module &M) {
  TypeIds.reserve(M.Types.size());
  for (auto [Id, T] : enumerate(M.Types))
    TypeIds[T] = Id;
}

void RecordWriter::writePlainConstant(const Constant &C) {
  if (isa<UndefValue>(C))
    return emit(CST_CODE_UNDEF);
  // Asked of any constant, a float would be compared with a zero of its type.
  const auto *Real = dyn_cast<ConstantFP>(&C);
  if (Real ? Real->getValueAPF().isPosZero() : C.isNullValue())
    return emit(CST_CODE_NULL);
  if (const auto *Integer = dyn_cast<ConstantInt>(&C)) {
    const APInt &Bits = Integer->getValue();
    if (Bits.isSingleWord())
      return add(encodeSigned(Bits.getSExtValue())).emit(CST_CODE_INTEGER);
    for (uint64_t Word : ArrayRef(Bits.getRawData(), Bits.getActiveWords()))
      add(encodeSigned(Word));
    return emit(CST_CODE_WIDE_INTEGER);
  }
  auto AddBits = [&](const APFloat &Number) {
    add(Number.bitcastToAPInt().getZExtValue());
  };
  if (Real) {
    AddBits(Real->getValueAPF());
    return emit(CST_CODE_FLOAT);
  }
  const auto &Data = cast<ConstantDataSequential>(C);
  for (uint64_t I = 0; I < Data.getNumElements(); ++I)
    if (Data.getElementType()->isIntegerTy())
      add(Data.getElementAsInteger(I));
    else
      AddBits(Data.getElementAsAPFloat(I));
  emit(CST_CODE_DATA);
}

void RecordWriter::writeConstant(const Value &C) {
  if (C.Kind == Value::PlainConstant)
    return writePlainConstant(*cast<Constant>(C.Source));
  if (C.Kind == Value::AggregateConstant) {
    for (const Value *Element : C.Operands)
      add(Element->Id);
    return emit(CST_CODE_AGGREGATE);
  }
  bool IsAddress = C.Opcode == llvm::Instruction::GetElementPtr;
  if (IsAddress)
    addType(C.Operands[0]->getPointee());
  else
    add(*encode(Casts, C.Opcode));
  for (const Value *Operand : C.Operands)
    addType(Operand->Type).add(Operand->Id);
  if (!IsAddress)
    return emit(CST_CODE_CE_CAST);
  emit(C.isInBounds() ? CST_CODE_CE_INBOUNDS_GEP : CST_CODE_CE_GEP_OLD);
}

static void collectConstants(legacy::Value *V,
                             std::vector<legacy::Value *> &Found) {
  if (!V->isConstant() || V->Id != legacy::Unnumbered)
    return;
  for (legacy::Value *Operand : V->Operands)
    collectConstants(Operand, Found);
  V->Id = Found.size();
  Found.push_back(V);
}

std::vector<legacy::Value *>
RecordWriter::numberConstants(ArrayRef<Value *> Roots) {
  std::vector<Value *> Constants;
  Constants.reserve(Roots.size());
  for (Value *Root : Roots)
    collectConstants(Root, Constants);
  // Plain ones first and by type; the others already follow their operands.
  SmallVector<std::pair<uint64_t, Value *>, 128> Ranked;
  for (Value *C : Constants)
    Ranked.emplace_back(Make_64(C->Kind == Value::PlainConstant
                                    ? TypeIds.at(C->Type)
                                    : Unnumbered,
                                C->Id),
                        C);
  std::sort(Ranked.begin(), Ranked.end(), less_first());
  for (auto [C, Next] : zip(Constants, Ranked))
    (C = Next.second)->Id = NextValueId++;
  return Constants;
}

void RecordWriter::writeConstants(ArrayRef<Value *> Constants) {
  if (Constants.empty())
    return;
  Stream.enterBlock(CONSTANTS_BLOCK_ID, 2);
  Type *Current = nullptr;
  for (const Value *C : Constants) {
    if (std::exchange(Current, C->Type) != C->Type)
      addType(Current).emit(CST_CODE_SETTYPE);
    writeConstant(*C);
  }
  Stream.exitBlock();
}

void RecordWriter::writeWrapper(const Node &Wrapper) {
  addType(Wrapper.Wrapped->Type).add(Wrapper.Wrapped->Id).emit(METADATA_VALUE);
}

void RecordWriter::writeNames(ArrayRef<const Value *> Values) {
  auto HasName = [](const Value *V) { return !V->Name.empty(); };
  if (none_of(Values, HasName))
    return;
  Stream.enterBlock(VALUE_SYMTAB_BLOCK_ID, 3);
  unsigned ForValue = Stream.abbreviateText(VST_CODE_ENTRY, 1);
  unsigned ForBlock = Stream.abbreviateText(VST_CODE_BBENTRY, 1);
  for (const Value *V : make_filter_range(Values, HasName))
    add(V->Id).emit(V->Kind == Value::Block ? ForBlock : ForValue, V->Name);
  Stream.exitBlock();
}
