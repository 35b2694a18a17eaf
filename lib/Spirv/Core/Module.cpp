#include "Spirv/Core/Module.h"
#include "Support/Error.h"

using namespace llvm;

namespace dxc::spirv {

void Words::addString(StringRef Text) {
  // A zero byte would end the string early and shift the later operands.
  Text = Text.take_until([](char C) { return C == 0; });
  size_t First = size();
  resize(First + Text.size() / 4 + 1);
  for (size_t I = 0; I != Text.size(); ++I)
    (*this)[First + I / 4] |= uint32_t(uint8_t(Text[I])) << I % 4 * 8;
}

Instruction::Instruction(Op Code, ArrayRef<uint32_t> Body)
    : Data(Body.data()), Size(Body.size()), Opcode(uint16_t(Code)) {
  if (const GrammarEntry *Info = findOpcode(Code)) {
    HasType = Info->HasType;
    HasResult = Info->HasResult;
  }
}

std::string decodeString(ArrayRef<uint32_t> Operands) {
  std::string Text;
  for (uint32_t Word : Operands)
    for (unsigned Shift = 0; Shift != 32; Shift += 8) {
      if (!uint8_t(Word >> Shift))
        return Text;
      Text += char(Word >> Shift);
    }
  return Text;
}

Error Module::checkLimits() const {
  if (NextId > MaxIdBound)
    return makeError("word 3: ran out of ids: the id bound would exceed "
                     "SPIR-V's limit of {0}\nnote: if many ids are unused, "
                     "renumber them with spirv-opt --compact-ids; otherwise "
                     "split the module",
                     MaxIdBound);
  if (Oversized)
    return makeError("an {0} would have {1} words; SPIR-V's limit is {2}",
                     opcodeName(Oversized.opcode()),
                     Oversized.body().size() + 1, MaxInstructionWords);
  return Error::success();
}

MutableArrayRef<uint32_t> Module::allocate(size_t NumWords) {
  return {Arena.Allocate<uint32_t>(NumWords), NumWords};
}

Instruction Module::create(Op Opcode, Id Type, Id Result,
                           ArrayRef<uint32_t> Operands) {
  const GrammarEntry *Info = findOpcode(Opcode);
  assert(Info && "cannot lay out an unknown instruction");
  MutableArrayRef<uint32_t> Body =
      allocate(Info->HasType + Info->HasResult + Operands.size());
  uint32_t *Next = Body.data();
  if (Info->HasType)
    *Next++ = Type;
  if (Info->HasResult)
    *Next++ = Result;
  llvm::copy(Operands, Next);

  Instruction Inst(Opcode, Body);
  if (Body.size() >= MaxInstructionWords)
    Oversized = Inst;
  define(Inst);
  return Inst;
}

void Module::define(Instruction Inst) {
  Id Result = Inst.result();
  if (!Result)
    return;
  if (Result >= Definitions.size())
    Definitions.resize(
        std::max<size_t>(Result + 1, Definitions.size() * 5 / 4));
  Definitions[Result] = Inst;
}

std::optional<uint64_t> Module::constantValue(Id Value) const {
  Instruction Constant = definition(Value);
  if (Constant.is(Op::OpConstantNull))
    return 0;
  if (!Constant.is(Op::OpConstant))
    return std::nullopt;
  ArrayRef<uint32_t> Bits = Constant.operands();
  return Bits[0] | (Bits.size() > 1 ? uint64_t(Bits[1]) << 32 : 0);
}

} // namespace dxc::spirv
