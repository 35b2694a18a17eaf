#include "Spirv/Core/Sample.h"
#include "Spirv/Core/Builder.h"
#include "Spirv/Core/Operands.h"

#include "llvm/ADT/BitVector.h"

#include <set>

using namespace dxc;
using namespace dxc::spirv;

/// Like forEachId, but it knows which operands of OpenCL.std are literals.
static void forEachIdOperand(const Module &M, Instruction Inst,
                             llvm::function_ref<void(size_t)> Visit) {
  const GrammarEntry *Extended =
      Inst.is(Op::OpExtInst) ? enumeration("OpenCL.std").find(Inst.operand(1))
                             : nullptr;
  forEachId(M, Inst, [&](size_t Index, bool Certain) {
    if (Certain || (Extended && (Index >= Extended->Operands.size() + 2 ||
                                 Extended->Operands[Index - 2].isId())))
      Visit(Index);
  });
}

static bool needsContext(Op Opcode) {
  return (Opcode >= Op::OpPhi && Opcode <= Op::OpLifetimeStop) ||
         llvm::is_contained(
             {Op::OpFunctionCall, Op::OpVariable, Op::OpUntypedVariableKHR},
             Opcode);
}

/// Whether \p Inst stays as an operand of \p User, rather than only its type.
static bool isKept(Instruction Inst, Instruction User) {
  if (!Inst.type())
    return true;
  // To arithmetic, one constant is as good as another.
  bool Computes =
      User.opcode() >= Op::OpConvertFToU && User.opcode() <= Op::OpBitCount;
  return !Computes && Inst.opcode() >= Op::OpConstantTrue &&
         Inst.opcode() <= Op::OpSpecConstantOp;
}

static InstructionList findForms(const Module &M) {
  InstructionList Firsts;
  std::set<Words> Seen;
  for (const Function &F : M.Functions)
    for (const Block &B : F.Blocks)
      for (Instruction Inst : B.Body) {
        if (needsContext(Inst.opcode()))
          continue;
        Words Form = {Inst.operands(), Inst.opcode(), Inst.type()};
        forEachIdOperand(M, Inst, [&](size_t Index) {
          if (Instruction Operand = M.definition(Form[Index]);
              !isKept(Operand, Inst))
            Form[Index] = Operand.type();
        });
        if (Seen.insert(std::move(Form)).second)
          Firsts.push_back(Inst);
      }
  return Firsts;
}

/// The globals that \p Users need, directly or not.
static InstructionList findGlobals(const Module &M,
                                   const InstructionList &Users) {
  llvm::BitVector Needed(M.bound());
  auto NeedOperands = [&](Instruction Inst) {
    Needed.set(Inst.type());
    forEachIdOperand(M, Inst, [&](size_t Index) {
      Needed.set(Inst.operand(Index));
      Needed.set(M.typeOf(Inst.operand(Index)));
    });
  };
  llvm::for_each(Users, NeedOperands);
  InstructionList Globals;
  for (Instruction Inst : llvm::reverse(M[Section::Globals]))
    if (Needed[Inst.result()]) {
      NeedOperands(Inst);
      Globals.push_back(Inst);
    }
  std::reverse(Globals.begin(), Globals.end());
  return Globals;
}

Module spirv::sampleInstructions(const Module &M) {
  InstructionList Forms = findForms(M);
  Module Sample(M.bound());
  Sample.Version = M.Version;
  for (Section Part : {Section::Capabilities, Section::Extensions,
                       Section::Imports, Section::MemoryModel})
    Sample[Part] = M[Part];
  Sample[Section::Globals] = findGlobals(M, Forms);
  Sample.forEachList([&](InstructionList &List) {
    for (Instruction Inst : List)
      if (Inst.result())
        Sample.define(Inst);
  });

  Builder B(Sample);
  B.capability(spv::Capability::Linkage);
  B.beginFunction(B.functionType(B.voidType()));
  B.beginBlock();
  for (Instruction Inst : Forms) {
    Words Operands = Inst.operands();
    forEachIdOperand(M, Inst, [&](size_t Index) {
      if (Instruction Operand = M.definition(Operands[Index]);
          !isKept(Operand, Inst))
        Operands[Index] = B.undef(Operand.type());
    });
    if (Inst.result())
      B.emit(Inst.opcode(), Inst.type(), Operands, Inst.result());
    else
      B.emitVoid(Inst.opcode(), Operands);
  }
  B.emitVoid(Op::OpReturn);
  B.endFunction();
  return Sample;
}
