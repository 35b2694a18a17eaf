#include "Spirv/Core/Builder.h"
#include "Spirv/Core/Operands.h"
#include "Spirv/Core/Passes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"

using namespace dxc;
using namespace dxc::spirv;
using llvm::BitVector;
using spv::FunctionControlMask;

static bool isKill(Instruction Inst) {
  return Inst.is(Op::OpKill) || Inst.is(Op::OpTerminateInvocation);
}

static bool isLine(Instruction Inst) {
  return Inst.is(Op::OpLine) || Inst.is(Op::OpNoLine);
}

namespace {
/// Finds the functions that continue constructs call, directly or not.
class ContinueCallees {
public:
  explicit ContinueCallees(const Module &M) : M(M) {
    for (const Function &F : M.Functions)
      scan(F);
    if (All.empty())
      return;
    for (const Function &F : M.Functions)
      Functions[F.id()] = &F;
    addIndirectCallees(All);
    addIndirectCallees(FromInnerLoops);
  }

  llvm::DenseSet<Id> All;
  /// Those called in a loop that is itself inside a continue construct.
  llvm::DenseSet<Id> FromInnerLoops;

private:
  struct Loop {
    Id Header, Merge, Continue;
  };

  void scan(const Function &F) {
    llvm::SmallVector<Loop> Loops;
    for (const Block &B : F.Blocks)
      for (Instruction Inst : B.Body)
        if (Inst.is(Op::OpLoopMerge))
          Loops.push_back({B.Label, Inst.operand(0), Inst.operand(1)});
    if (Loops.empty())
      return;

    BlockIndex = llvm::DenseMap<Id, unsigned>(F.Blocks.size());
    for (auto [Index, B] : llvm::enumerate(F.Blocks))
      BlockIndex[B.Label] = Index;
    // Outer headers come first, and the marks are shared, so each block is
    // walked at most twice however deep the loops nest.
    BitVector InContinue(F.Blocks.size()), InInnerLoop(F.Blocks.size());
    for (const Loop &L : Loops)
      if (InContinue[BlockIndex[L.Header]])
        walk(F, L, L.Header, InInnerLoop, FromInnerLoops);
      else
        walk(F, L, L.Continue, InContinue, All);
  }

  /// Walks from \p Start to the back edge or the exit of \p L.
  void walk(const Function &F, const Loop &L, Id Start, BitVector &Seen,
            llvm::DenseSet<Id> &Callees) {
    llvm::SmallVector<Id> Work = {Start};
    while (!Work.empty()) {
      auto Found = BlockIndex.find(Work.pop_back_val());
      if (Found == BlockIndex.end() || Seen[Found->second])
        continue;
      Seen.set(Found->second);
      for (Instruction Inst : F.Blocks[Found->second].Body) {
        if (Inst.is(Op::OpFunctionCall))
          Callees.insert(Inst.operand(0));
        forEachTarget(M, Inst, [&](Id Target) {
          if (Target != L.Header && Target != L.Merge && Target < MaxIdBound)
            Work.push_back(Target);
        });
      }
    }
  }

  void addIndirectCallees(llvm::DenseSet<Id> &Callees) {
    std::vector<Id> Work(Callees.begin(), Callees.end());
    while (!Work.empty()) {
      const Function *F = Functions.lookup(Work.back());
      Work.pop_back();
      if (!F)
        continue;
      for (const Block &B : F->Blocks)
        for (Instruction Inst : B.Body)
          if (Inst.is(Op::OpFunctionCall) &&
              Callees.insert(Inst.operand(0)).second)
            Work.push_back(Inst.operand(0));
    }
  }

  const Module &M;
  llvm::DenseMap<Id, const Function *> Functions;
  llvm::DenseMap<Id, unsigned> BlockIndex;
};

class KillWrapper {
public:
  explicit KillWrapper(Module &M) : M(M), B(M) {
    for (Instruction Inst : M[Section::EntryPoints])
      if (Inst.is(Op::OpEntryPoint))
        EntryPoints.insert(Inst.operand(1));
  }

  void run(WrapScope Scope) {
    ContinueCallees Callees(M);
    std::vector<size_t> ToWrap;
    for (auto [Index, F] : llvm::enumerate(M.Functions)) {
      if (Instruction Kill = wrappedInstruction(F)) {
        Wrappers.try_emplace(Kill.opcode(), Index);
        if (Callees.FromInnerLoops.contains(F.id()))
          forbidInlining(F);
      } else if (Scope == WrapScope::AllFunctions ||
                 Callees.All.contains(F.id())) {
        ToWrap.push_back(Index);
      }
    }
    for (size_t Index : ToWrap) {
      // A new wrapper moves the functions, but not their blocks.
      Id ReturnType = M.Functions[Index].Definition.type();
      for (Block &Each : llvm::MutableArrayRef(M.Functions[Index].Blocks))
        wrap(Each.Body, ReturnType);
    }
  }

private:
  bool isVoid(Id Type) const { return M.definition(Type).is(Op::OpTypeVoid); }

  /// The terminator that \p F is a wrapper of, if any. An entry point cannot
  /// be called, so it is none.
  Instruction wrappedInstruction(const Function &F) const {
    if (F.Blocks.size() != 1 || !isVoid(F.Definition.type()) ||
        !llvm::all_of(F.Parameters, isLine) || EntryPoints.contains(F.id()))
      return {};
    const InstructionList &Body = F.Blocks.front().Body;
    auto First = llvm::find_if_not(Body, isLine);
    return First != Body.end() && isKill(*First) ? *First : Instruction();
  }

  /// spirv-opt's inliner looks only at the nearest loop, and would inline a
  /// wrapper into a loop that is inside a continue construct.
  void forbidInlining(Function &F) {
    Instruction Old = F.Definition;
    auto Control =
        (Old.operandAs<FunctionControlMask>(0) & ~FunctionControlMask::Inline) |
        FunctionControlMask::DontInline;
    if (Control != Old.operandAs<FunctionControlMask>(0))
      F.Definition = M.create(Op::OpFunction, Old.type(), Old.result(),
                              Words(Control, Old.operand(1)));
  }

  Instruction wrapperOf(Op Kill) {
    auto [Entry, IsNew] = Wrappers.try_emplace(Kill, M.Functions.size());
    if (IsNew) {
      B.beginFunction(B.functionType(B.voidType()));
      B.beginBlock();
      B.emitVoid(Kill);
      B.endFunction();
    }
    Function &Wrapper = M.Functions[Entry->second];
    forbidInlining(Wrapper);
    return Wrapper.Definition;
  }

  void wrap(InstructionList &Body, Id ReturnType) {
    auto Kill = llvm::find_if(Body, isKill);
    if (Kill == Body.end())
      return;
    Instruction Wrapper = wrapperOf(Kill->opcode());
    Instruction Call = M.create(Op::OpFunctionCall, Wrapper.type(), M.newId(),
                                Wrapper.result());
    *Kill = isVoid(ReturnType)
                ? M.create(Op::OpReturn, 0, 0, {})
                : M.create(Op::OpReturnValue, 0, 0, B.undef(ReturnType));
    Body.insert(Kill, Call);
  }

  Module &M;
  Builder B;
  llvm::DenseSet<Id> EntryPoints;
  llvm::SmallDenseMap<Op, size_t> Wrappers; ///< Indices in M.Functions.
};
} // namespace

llvm::Error spirv::wrapOpKill(Module &M, WrapScope Scope) {
  KillWrapper(M).run(Scope);
  return M.checkLimits();
}
