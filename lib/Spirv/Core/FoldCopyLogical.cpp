// A logical copy of a construct or a constant becomes a construct or a constant
// of the other type, made of the same members. Those that have another type too
// are converted in the same way, or else copied. Conversions are remembered, so
// a value that an aggregate holds many times is converted once.
#include "Spirv/Core/Operands.h"
#include "Spirv/Core/Passes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"

using namespace dxc;
using namespace dxc::spirv;
using llvm::ArrayRef;

static bool isCopy(Instruction Inst) {
  return Inst.is(Op::OpCopyLogical) || Inst.is(Op::OpCopyObject);
}

static bool isConstruct(Instruction Inst) {
  return Inst.is(Op::OpCompositeConstruct) ||
         Inst.is(Op::OpCompositeConstructReplicateEXT);
}

static bool isReplicated(Instruction Inst) {
  return Inst.is(Op::OpCompositeConstructReplicateEXT) ||
         Inst.is(Op::OpConstantCompositeReplicateEXT) ||
         Inst.is(Op::OpSpecConstantCompositeReplicateEXT);
}

static bool isSpecComposite(Instruction Inst) {
  return Inst.is(Op::OpSpecConstantComposite) ||
         Inst.is(Op::OpSpecConstantCompositeReplicateEXT);
}

/// Whether \p Inst is a constant whose members can be told.
static bool isConstantAggregate(Instruction Inst) {
  return Inst.is(Op::OpConstantComposite) || isSpecComposite(Inst) ||
         Inst.is(Op::OpConstantCompositeReplicateEXT) ||
         Inst.is(Op::OpConstantNull) || Inst.is(Op::OpUndef);
}

static bool isDecoration(Instruction Inst) {
  return Inst.is(Op::OpDecorate) || Inst.is(Op::OpDecorateId) ||
         Inst.is(Op::OpDecorateString);
}

/// Whether \p Inst only says something about its first operand.
static bool isAnnotation(Instruction Inst) {
  return Inst.is(Op::OpName) || isDecoration(Inst);
}

/// Deletes those of \p Candidates that are unused constructs or copies, then
/// any that only they used, each with its name and decorations.
static void deleteUnused(Module &M, std::vector<Id> Candidates) {
  Id Limit = *llvm::max_element(Candidates) + 1;
  M.forEachList([&](InstructionList &List) {
    for (Instruction Inst : List)
      Limit = std::max(Limit, Inst.result() + 1);
  });
  std::vector<uint32_t> Uses(Limit);
  M.forEachList([&](InstructionList &List) {
    for (Instruction Inst : List)
      forEachId(M, Inst, [&](size_t Index, bool) {
        if (Inst.operand(Index) < Limit && (Index || !isAnnotation(Inst)))
          ++Uses[Inst.operand(Index)];
      });
  });

  llvm::BitVector Deleted(Limit);
  while (!Candidates.empty()) {
    Id Value = Candidates.back();
    Candidates.pop_back();
    Instruction Inst = M.definition(Value);
    if (Uses[Value] || Deleted[Value] || !(isConstruct(Inst) || isCopy(Inst)))
      continue;
    Deleted.set(Value);
    for (Id Operand : Inst.operands())
      if (Operand < Limit && !--Uses[Operand])
        Candidates.push_back(Operand);
  }
  M.forEachList([&](InstructionList &List) {
    llvm::erase_if(List, [&](Instruction Inst) {
      Id Subject = isAnnotation(Inst) ? Inst.operand(0) : Inst.result();
      return Subject < Limit && Deleted[Subject];
    });
  });
}

namespace {
class CopyFolder {
public:
  explicit CopyFolder(Module &M) : M(M) {
    for (Instruction Inst : M[Section::Annotations])
      if (isDecoration(Inst))
        Decorated.insert(Inst.operand(0));
      else if (Inst.is(Op::OpGroupDecorate))
        Decorated.insert_range(Inst.operands());
  }

  /// Blocks follow their dominators, so a copy's operand is folded before it.
  void run() {
    for (Function &F : M.Functions)
      for (Block &B : F.Blocks)
        if (llvm::any_of(B.Body, isCopy))
          foldBlock(B);
    if (!Sources.empty())
      deleteUnused(M, std::move(Sources));
  }

private:
  using Conversion = std::pair<Id, Id>; ///< A value, and the type it needs.

  /// An aggregate on its way to another type.
  struct Frame {
    Instruction Source;
    Instruction Type;
    Id Result;          ///< 0 for a new id.
    size_t FirstMember; ///< In Members.
    bool NeedsCode = false;
  };

  void foldBlock(Block &B) {
    Code.clear();
    Converted.shrink_and_clear();
    BuiltHere.clear();
    for (Instruction Inst : B.Body) {
      if (isConstruct(Inst))
        BuiltHere.insert(Inst.result());
      if (!isCopy(Inst)) {
        Code.push_back(Inst);
        continue;
      }
      Id Origin = originOf(Inst.operand(0));
      if (Inst.is(Op::OpCopyLogical) && canFold(Origin, Inst.type())) {
        Sources.push_back(Inst.operand(0));
        fold(Origin, Inst.type(), Inst.result());
      } else {
        // DXC emits these, though the types of a logical copy must differ.
        if (Inst.is(Op::OpCopyLogical) &&
            M.typeOf(Inst.operand(0)) == Inst.type())
          Inst = M.create(Op::OpCopyObject, Inst.type(), Inst.result(),
                          Inst.operands());
        Origins[Inst.result()] = Origin;
        Code.push_back(Inst);
      }
    }
    B.Body = Code;
  }

  Id originOf(Id Value) const { return Origins.lookup_or(Value, Value); }

  static size_t numMembers(Instruction Source, Instruction Type) {
    return isReplicated(Source) && Type.is(Op::OpTypeStruct)
               ? Type.operands().size()
               : Source.operands().size();
  }

  static Conversion member(Instruction Source, Instruction Type, size_t Index) {
    return {Source.operand(isReplicated(Source) ? 0 : Index),
            Type.operand(Type.is(Op::OpTypeStruct) ? Index : 0)};
  }

  bool haveSameShape(Id FromType, Id ToType) const {
    Instruction From = M.definition(FromType), To = M.definition(ToType);
    if (From.is(Op::OpTypeArray) && To.is(Op::OpTypeArray))
      return From.operand(1) == To.operand(1);
    return From.is(Op::OpTypeStruct) && To.is(Op::OpTypeStruct) &&
           From.operands().size() == To.operands().size();
  }

  /// The constituent's own type counts: in DXC's output it may differ from
  /// the type that \p Source declares. An unknown instruction's is not known.
  Id constituentType(Instruction Source, size_t Index) const {
    auto [Value, Declared] = member(Source, M.definition(Source.type()), Index);
    return M.definition(Value) ? M.typeOf(Value) : Declared;
  }

  bool canFold(Id Value, Id TypeId) const {
    Instruction Source = M.definition(Value), Type = M.definition(TypeId);
    if (!(isConstruct(Source) || isConstantAggregate(Source)) ||
        !haveSameShape(Source.type(), TypeId))
      return false;
    size_t Count = numMembers(Source, Type);
    if (Source.is(Op::OpConstantNull) || Source.is(Op::OpUndef))
      return true;
    if (Type.is(Op::OpTypeStruct) && Count != Type.operands().size())
      return false;
    for (size_t Index = 0; Index != Count; ++Index) {
      Id Has = constituentType(Source, Index);
      Id Wanted = member(Source, Type, Index).second;
      if (Has != Wanted && !haveSameShape(Has, Wanted))
        return false;
    }
    return true;
  }

  /// Types may nest to any depth, so the recursion has its own stack.
  void fold(Id Value, Id Type, Id Result) {
    push({Value, Type}, Result);
    while (!Stack.empty()) {
      Frame &Top = Stack.back();
      size_t Index = Members.size() - Top.FirstMember;
      if (Index == numMembers(Top.Source, Top.Type))
        pop();
      else
        convertMember(Top, Index);
    }
    assert(Members.size() == 1 && "only the whole is left");
    Members.clear();
  }

  void push(Conversion What, Id Result) {
    // Until it is done, it reads as 0: invalid input may hold a cycle.
    if (!Result)
      Converted[What] = 0;
    Stack.push_back({M.definition(What.first), M.definition(What.second),
                     Result, Members.size()});
  }

  void convertMember(Frame &Top, size_t Index) {
    auto [Value, Wanted] = member(Top.Source, Top.Type, Index);
    if (constituentType(Top.Source, Index) == Wanted)
      return Members.push_back(Value);
    Conversion What = {originOf(Value), Wanted};
    if (M.typeOf(What.first) == Wanted)
      return Members.push_back(What.first);
    if (Id Known = Shared.lookup(What))
      return Members.push_back(Known);

    auto Earlier = Converted.find(What);
    bool IsNew = Earlier == Converted.end();
    if (IsNew && canFold(What.first, Wanted))
      return push(What, 0);
    Top.NeedsCode = true;
    if (!IsNew && Earlier->second)
      return Members.push_back(Earlier->second);
    // The end of a chain is skipped to only if it can be copied itself.
    bool FromOrigin = haveSameShape(M.typeOf(What.first), Wanted);
    Id Copy = M.newId();
    Code.push_back(M.create(Op::OpCopyLogical, Wanted, Copy,
                            FromOrigin ? What.first : Value));
    Origins[Copy] = What.first;
    Converted[What] = Copy;
    Members.push_back(Copy);
  }

  void pop() {
    Frame Top = Stack.back();
    Stack.pop_back();
    bool IsConstant = !isConstruct(Top.Source) && !Top.NeedsCode;
    bool Replicates = isReplicated(Top.Source) && Top.Type.is(Op::OpTypeArray);
    Op Opcode = Top.Source.opcode();
    if (!IsConstant)
      Opcode = Replicates ? Op::OpCompositeConstructReplicateEXT
                          : Op::OpCompositeConstruct;
    else if (isReplicated(Top.Source) && !Replicates)
      Opcode = isSpecComposite(Top.Source) ? Op::OpSpecConstantComposite
                                           : Op::OpConstantComposite;

    Id Result = Top.Result ? Top.Result : M.newId();
    assert(Top.FirstMember <= Members.size());
    InstructionList &Place = IsConstant ? M[Section::Globals] : Code;
    Place.push_back(M.create(Opcode, Top.Type.result(), Result,
                             ArrayRef(Members).drop_front(Top.FirstMember)));
    Members.resize(Top.FirstMember);
    Members.push_back(Result);
    if (!IsConstant)
      BuiltHere.insert(Result);
    if (!IsConstant && !Stack.empty())
      Stack.back().NeedsCode = true;
    // A decoration such as RelaxedPrecision must not spread to other copies.
    if (Decorated.contains(Result))
      return;
    Id Source = Top.Source.result();
    auto &Known = IsConstant || BuiltHere.contains(Source) ? Shared : Converted;
    Known[{Source, Top.Type.result()}] = Result;
  }

  Module &M;
  llvm::DenseSet<Id> Decorated;
  /// From each remaining copy to the start of its chain.
  llvm::DenseMap<Id, Id> Origins;
  /// Usable wherever their source is: constants, and what was made in the
  /// block that defines the source.
  llvm::DenseMap<Conversion, Id> Shared;
  std::vector<Id> Sources; ///< What the folded copies used.

  // For the block at hand.
  InstructionList Code;
  llvm::DenseMap<Conversion, Id> Converted;
  llvm::DenseSet<Id> BuiltHere;
  std::vector<Frame> Stack;
  std::vector<Id> Members;
};
} // namespace

llvm::Error spirv::foldCopyLogical(Module &M) {
  CopyFolder(M).run();
  return M.checkLimits();
}
