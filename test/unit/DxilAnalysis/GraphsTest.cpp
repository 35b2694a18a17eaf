// The loops and frontiers of seeded graphs, which have irreducible and
// unreachable parts, beside those that LLVM finds.
#include "DxilAnalysis/Frontiers.h"
#include "DxilAnalysis/LoopForest.h"

#include "llvm/Analysis/IteratedDominanceFrontier.h"
#include "llvm/IR/IRBuilder.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

using namespace llvm;
using namespace dxc;

namespace {
/// Only the last of its blocks has a terminator yet.
struct Graph {
  explicit Graph(size_t NumBlocks) : Blocks(NumBlocks) {
    for (BasicBlock *&Block : Blocks)
      Block = BasicBlock::Create(Context, "", F);
    ReturnInst::Create(Context, Blocks.back());
  }

  LLVMContext Context;
  Module M{"", Context};
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       GlobalValue::ExternalLinkage, "f", M);
  std::vector<BasicBlock *> Blocks;
};

struct RandomGraph : Graph {
  explicit RandomGraph(unsigned Seed);
};
} // namespace

RandomGraph::RandomGraph(unsigned Seed) : Graph(3 + Seed % 24) {
  std::mt19937 Random(Seed);
  IRBuilder<> Builder(Context);
  auto PickAny = [&] { return Blocks[1 + Random() % (Blocks.size() - 1)]; };
  for (auto [Block, Next] : zip(Blocks, drop_begin(Blocks))) {
    Builder.SetInsertPoint(Block);
    BasicBlock *Taken = Random() % 8 ? Next : PickAny();
    Builder.CreateCondBr(Builder.getTrue(), Taken,
                         Random() % 2 ? Taken : PickAny());
  }
}

static unsigned getHeight(const Loop *L) {
  unsigned Inside = 0;
  for (const Loop *Child : *L)
    Inside = std::max(Inside, getHeight(Child));
  return Inside + 1;
}

constexpr unsigned NumGraphs = 2000;

TEST(LoopForest, HasTheLoopsOfLLVM) {
  unsigned Highest = 0;
  for (unsigned Seed : seq(NumGraphs)) {
    SCOPED_TRACE(Seed);
    RandomGraph Made(Seed);
    DominatorTree Tree(*Made.F);
    LoopInfo Theirs(Tree);
    LoopForest Ours(Tree);
    unsigned Deepest = 0;
    for (const BasicBlock &Block : *Made.F) {
      Deepest = std::max(Deepest, Theirs.getLoopDepth(&Block));
      const LoopForest::Node *Own = Ours.getLoopFor(&Block);
      for (const Loop *L = Theirs.getLoopFor(&Block); L;
           L = L->getParentLoop(), Own = Own->Parent) {
        ASSERT_TRUE(Own);
        ASSERT_EQ(Own->Header, L->getHeader());
        ASSERT_EQ(Own->Outermost->Header, L->getOutermostLoop()->getHeader());
        ASSERT_EQ(Own->Height, getHeight(L));
      }
      ASSERT_FALSE(Own);
    }
    ASSERT_EQ(Ours.getHeight(), Deepest);
    Highest = std::max(Highest, Deepest);
  }
  EXPECT_GE(Highest, 5U);
}

/// The blocks of each loop that is no higher than \p MostHeight.
static std::vector<std::vector<BasicBlock *>> listLoops(const LoopInfo &Loops,
                                                        unsigned MostHeight) {
  std::vector<std::vector<BasicBlock *>> Lists;
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (getHeight(L) <= MostHeight)
      Lists.push_back(L->getBlocks().vec());
  return Lists;
}

TEST(LoopForest, GivesInnerLoopsAsLLVMHasThem) {
  constexpr unsigned Any = UINT_MAX;
  for (unsigned Seed : seq(NumGraphs)) {
    SCOPED_TRACE(Seed);
    RandomGraph Made(Seed);
    DominatorTree Tree(*Made.F);
    LoopInfo Theirs(Tree);
    LoopForest Ours(Tree);
    ASSERT_EQ(listLoops(Ours.getInnerLoops(Any), Any), listLoops(Theirs, Any));
    auto Inner = listLoops(Ours.getInnerLoops(2), Any);
    auto Wanted = listLoops(Theirs, 2);
    ASSERT_TRUE(std::is_permutation(Inner.begin(), Inner.end(), Wanted.begin(),
                                    Wanted.end()));
  }
}

using BlockSet = std::set<BasicBlock *>;

template <bool IsPostDominance> static void compareFrontiers(Function &F) {
  DominatorTreeBase<BasicBlock, IsPostDominance> Tree;
  Tree.recalculate(F);
  FrontiersOf<IsPostDominance> Ours(F, Tree);
  for (BasicBlock &Writer : F) {
    if (!Tree[&Writer])
      continue;
    IDFCalculator<IsPostDominance> Theirs(Tree);
    SmallPtrSet<BasicBlock *, 1> Writers = {&Writer};
    Theirs.setDefiningBlocks(Writers);
    SmallVector<BasicBlock *, 8> All;
    Theirs.calculate(All);
    auto Found = Ours.findJoins({&Writer}, nullptr);
    ASSERT_EQ(BlockSet(Found.begin(), Found.end()),
              BlockSet(All.begin(), All.end()));

    for (const DomTreeNode *Scope = Tree[&Writer]; Scope && Scope->getBlock();
         Scope = Scope->getIDom()) {
      BlockSet Inside;
      for (BasicBlock *Join : All)
        if (Tree.properlyDominates(Scope->getBlock(), Join))
          Inside.insert(Join);
      Found = Ours.findJoins({&Writer}, Scope->getBlock());
      ASSERT_EQ(BlockSet(Found.begin(), Found.end()), Inside);
    }
  }
}

TEST(Frontiers, HaveTheJoinsOfLLVM) {
  for (unsigned Seed = 0; Seed != NumGraphs && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    RandomGraph Made(Seed);
    compareFrontiers<false>(*Made.F);
    compareFrontiers<true>(*Made.F);
  }
}

TEST(Frontiers, StayShortInNestedLoops) {
  constexpr size_t Depth = 50;
  Graph Nest(2 * Depth + 2);
  IRBuilder<> Builder(Nest.Context);
  for (size_t I : seq(2 * Depth + 1)) {
    Builder.SetInsertPoint(Nest.Blocks[I]);
    if (I <= Depth)
      Builder.CreateBr(Nest.Blocks[I + 1]);
    else
      Builder.CreateCondBr(Builder.getTrue(), Nest.Blocks[2 * Depth + 1 - I],
                           Nest.Blocks[I + 1]);
  }
  DominatorTree Tree(*Nest.F);
  Frontiers Ours(*Nest.F, Tree);
  for (BasicBlock *Block : Nest.Blocks)
    EXPECT_LE(Ours.get(Block).size(), 2U);
  EXPECT_EQ(Ours.findJoins({Nest.Blocks[Depth]}, nullptr).size(), Depth);
}
