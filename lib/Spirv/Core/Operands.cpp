#include "Spirv/Core/Operands.h"

using namespace llvm;

namespace dxc::spirv {

/// The words in a literal of type \p Type; 0 if it is no known number type.
static unsigned numberWords(const Module &M, Id Type) {
  Instruction Number = M.definition(Type);
  if (!Number.is(Op::OpTypeInt) && !Number.is(Op::OpTypeFloat))
    return 0;
  return divideCeil(Number.operand(0), 32);
}

static bool hasOnlyIdOperands(Instruction Import) {
  if (!Import.is(Op::OpExtInstImport))
    return false;
  // The first word tells GLSL.std.450 and NonSemantic.* from the other sets.
  static const Words Prefixes("GLSL", "NonS");
  return is_contained(Prefixes, Import.operand(0));
}

/// Passes read the required operands after such an enumerant by position, so
/// those are checked even if its value is unknown.
static bool isOneWord(const OperandInfo &Operand) {
  return (Operand.Kind == OperandKind::Enum ||
          Operand.Kind == OperandKind::Mask) &&
         all_of(enumeration(Operand).Entries,
                [](const GrammarEntry &Each) { return Each.Operands.empty(); });
}

namespace {
class OperandWalker {
public:
  OperandWalker(const Module &M, Instruction Inst,
                function_ref<void(size_t, bool)> Visit)
      : M(M), Inst(Inst), Operands(Inst.operands()), Visit(Visit) {}

  OperandShape run() {
    walk(findOpcode(Inst.opcode()));
    if (Next > Operands.size())
      return OperandShape::TooFewWords;
    return Next < Operands.size() ? OperandShape::TooManyWords
                                  : OperandShape::Right;
  }

private:
  bool atEnd() const { return Next >= Operands.size(); }

  void id() {
    if (!atEnd())
      Visit(Next, true);
    ++Next;
  }

  void giveUp() {
    for (; !atEnd(); ++Next)
      Visit(Next, false);
    Lost = true;
  }

  void walk(const GrammarEntry *Entry) {
    if (!Entry)
      return giveUp();
    size_t Start = Next;
    for (const OperandInfo &Operand : Entry->Operands) {
      if (Lost || (atEnd() && Operand.Count != Quantifier::One))
        break;
      if (&Operand != &Entry->Operands.back() &&
          (&Operand)[1].Count == Quantifier::One && isOneWord(Operand)) {
        ++Next;
        continue;
      }
      do
        step(Operand);
      while (Operand.Count == Quantifier::Many && !atEnd());
    }
    // Whatever else is unknown, each required operand takes a word.
    if (Lost)
      Next = std::max<size_t>(
          Next, Start + count_if(Entry->Operands, [](const OperandInfo &O) {
                  return O.Count == Quantifier::One;
                }));
  }

  void step(const OperandInfo &Operand) {
    if (atEnd()) {
      ++Next;
      return;
    }
    uint32_t Word = Operands[Next];
    switch (Operand.Kind) {
    case OperandKind::Id:
    case OperandKind::ScopeId:
    case OperandKind::SemanticsId:
      return id();
    case OperandKind::Literal:
      ++Next;
      return;
    case OperandKind::String:
      // The last word ends in a zero byte, as terminator or as padding.
      while (!atEnd() && Operands[Next] >> 24)
        ++Next;
      ++Next;
      return;
    case OperandKind::Number: {
      unsigned Count = numberWords(M, Inst.type());
      Next = Count ? Next + Count : Operands.size();
      return;
    }
    case OperandKind::ExtendedOpcode:
      ++Next;
      if (!hasOnlyIdOperands(M.definition(Operands[0])))
        giveUp();
      return;
    case OperandKind::Opcode:
      ++Next;
      return walk(Op(Word) == Inst.opcode() ? nullptr : findOpcode(Op(Word)));
    case OperandKind::Case: {
      unsigned Count = caseWords(M, Inst);
      Next += Count;
      return Count ? id() : giveUp();
    }
    case OperandKind::IdAndLiteral:
      id();
      ++Next;
      return;
    case OperandKind::TwoIds:
      id();
      return id();
    case OperandKind::Enum:
      ++Next;
      return walk(enumeration(Operand).find(Word));
    case OperandKind::Mask:
      ++Next;
      for (; Word; Word &= Word - 1)
        walk(enumeration(Operand).find(Word & -Word));
      return;
    }
  }

  const Module &M;
  Instruction Inst;
  ArrayRef<uint32_t> Operands;
  function_ref<void(size_t, bool)> Visit;
  size_t Next = 0;
  bool Lost = false;
};
} // namespace

OperandShape forEachId(const Module &M, Instruction Inst,
                       function_ref<void(size_t, bool)> Visit) {
  return OperandWalker(M, Inst, Visit).run();
}

unsigned caseWords(const Module &M, Instruction Switch) {
  return numberWords(M, M.typeOf(Switch.operand(0)));
}

void forEachTarget(const Module &M, Instruction Inst,
                   function_ref<void(Id)> Visit) {
  bool HasCondition = Inst.is(Op::OpBranchConditional) || Inst.is(Op::OpSwitch);
  if (HasCondition || Inst.is(Op::OpBranch) || Inst.is(Op::OpLoopMerge) ||
      Inst.is(Op::OpSelectionMerge))
    forEachId(M, Inst, [&](size_t Index, bool) {
      if (Index || !HasCondition)
        Visit(Inst.operand(Index));
    });
}

} // namespace dxc::spirv
