// Seeded graphs, with irreducible and unreachable parts, beside LLVM's
// LoopInfo.
#include "DxilAnalysis/LoopForest.h"

#include "llvm/IR/IRBuilder.h"

#include <gtest/gtest.h>

#include <random>

using namespace llvm;
using namespace dxc;

namespace {
class RandomGraph {
public:
  explicit RandomGraph(unsigned Seed);

  LLVMContext Context;
  Module M{"", Context};
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       GlobalValue::ExternalLinkage, "f", M);
};
} // namespace

RandomGraph::RandomGraph(unsigned Seed) {
  std::mt19937 Random(Seed);
  std::vector<BasicBlock *> Blocks(3 + Random() % 24);
  for (BasicBlock *&Block : Blocks)
    Block = BasicBlock::Create(Context, "", F);
  IRBuilder<> Builder(Blocks.back());
  Builder.CreateRetVoid();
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
    RandomGraph Graph(Seed);
    DominatorTree Tree(*Graph.F);
    LoopInfo Theirs(Tree);
    LoopForest Ours(Tree);
    unsigned Deepest = 0;
    for (const BasicBlock &Block : *Graph.F) {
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
    RandomGraph Graph(Seed);
    DominatorTree Tree(*Graph.F);
    LoopInfo Theirs(Tree);
    LoopForest Ours(Tree);
    ASSERT_EQ(listLoops(Ours.getInnerLoops(Any), Any), listLoops(Theirs, Any));
    auto Inner = listLoops(Ours.getInnerLoops(2), Any);
    auto Wanted = listLoops(Theirs, 2);
    ASSERT_TRUE(std::is_permutation(Inner.begin(), Inner.end(), Wanted.begin(),
                                    Wanted.end()));
  }
}
