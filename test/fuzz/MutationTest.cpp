// A crash or a hang fails these.
#include "Targets.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace dxc::fuzz;

namespace {
struct BadInput : testing::TestWithParam<Target> {};
} // namespace

TEST_P(BadInput, IsRefusedOrHarmless) {
  const Target &T = GetParam();
  // All the rounds take many minutes under the sanitizers; dxfuzz goes deeper.
  unsigned Rounds = LLVM_ADDRESS_SANITIZER_BUILD ? T.Rounds / 10 : T.Rounds;
  std::vector<std::string> Seeds = T.MakeSeeds();
  ASSERT_FALSE(Seeds.empty());
  unsigned Accepted = 0;
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    Chance Random(Round);
    Accepted += T.Run(T.Mutate(Random.pick(Seeds), Random));
  }
  // Both the parser's refusals and what follows it must be reached.
  EXPECT_GT(Accepted, Rounds / 20);
  EXPECT_LT(Accepted, Rounds - Rounds / 20);
}

INSTANTIATE_TEST_SUITE_P(Mutations, BadInput,
                         testing::ValuesIn(getTargets().vec()),
                         [](const auto &Info) {
                           return Info.param.Name.str();
                         });
