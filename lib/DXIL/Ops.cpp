// Looking things up in the op table.
#include "dxc/DXIL/Ops.h"
#include "DXIL/GuessOp.h"
#include "DXIL/OpTable.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

using table::Table;

static constexpr StringLiteral OpPrefix = "dx.op.";

SmallVector<OpOperand, 16> OpInfo::getOperands() const {
  return SmallVector<OpOperand, 16>(operands());
}

ArrayRef<OpInfo> dxc::getAllOps() { return Table; }

const OpInfo *dxc::lookupOp(uint64_t Opcode) {
  // Up to the first gap in the opcodes, an op is at the index of its own.
  if (Opcode < std::size(Table) && uint64_t(Table[Opcode].Code) == Opcode)
    return &Table[Opcode];
  const OpInfo *Found = partition_point(
      Table, [&](const OpInfo &Op) { return uint64_t(Op.Code) < Opcode; });
  return Found != std::end(Table) && uint64_t(Found->Code) == Opcode ? Found
                                                                     : nullptr;
}

const OpInfo &dxc::getOpInfo(OpCode Code) {
  const OpInfo *Op = lookupOp(uint64_t(Code));
  assert(Op && "not an opcode");
  return *Op;
}

bool dxc::isOpFunction(const Function &F) {
  return F.getName().starts_with(OpPrefix);
}

static StringRef getClassName(const Function &F) {
  StringRef Name = F.getName();
  return Name.consume_front(OpPrefix) ? Name.split('.').first : StringRef();
}

const OpInfo *dxc::lookupOpClass(const Function &F) {
  StringRef Class = getClassName(F);
  if (Class.empty())
    return nullptr;
  const OpInfo *Found = find_if(Table, [&](const OpInfo &Op) {
    return Op.Class.size() == Class.size() &&
           Op.Class.front() == Class.front() && Op.Class == Class;
  });
  return Found == std::end(Table) ? nullptr : Found;
}

static bool isOfClass(const Function &F, StringRef Class) {
  StringRef Name = F.getName();
  return Name.consume_front(OpPrefix) && Name.consume_front(Class) &&
         (Name.empty() || Name.front() == '.');
}

const OpInfo *dxc::guessOp(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const auto *Opcode =
      Call ? dyn_cast<ConstantInt>(Call->getOperand(0)) : nullptr;
  if (!Opcode)
    return nullptr;
  return lookupOp(Opcode->getBitWidth() <= 64 ? Opcode->getZExtValue()
                                              : Opcode->getLimitedValue());
}

/// Out of line, so that getOpInfo saves no registers for what is not a call.
LLVM_ATTRIBUTE_NOINLINE static const OpInfo *matchCall(const CallInst &Call) {
  const OpInfo *Op = guessOp(&Call);
  const Function *Callee = Op ? Call.getCalledFunction() : nullptr;
  if (!Callee || Op->NumOperands != Callee->arg_size() ||
      Op->NumOperands + 1U != Call.getNumOperands())
    return nullptr;
  return isOfClass(*Callee, Op->Class) ? Op : nullptr;
}

// Every pass asks this of every instruction.
const OpInfo *dxc::getOpInfo(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  return Call ? matchCall(*Call) : nullptr;
}

std::optional<OpCode> dxc::getOpCode(const Value *V) {
  if (const OpInfo *Op = getOpInfo(V))
    return Op->Code;
  return std::nullopt;
}

bool dxc::isOp(const Value *V, OpCode Code) {
  const OpInfo *Op = guessOp(V);
  return Op && Op->Code == Code && getOpInfo(V);
}
