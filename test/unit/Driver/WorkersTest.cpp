#include "Driver/Workers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Threading.h"

#include <gtest/gtest.h>

#include <condition_variable>
#include <mutex>

using namespace llvm;
using namespace dxc;

static uint64_t laterIsDearer(size_t Index) { return Index; }

// More jobs than may wait for their conclusion, and the first is the cheapest.
TEST(Workers, ConcludeInOrderWhateverTheyCost) {
  constexpr size_t Count = 10000;
  std::vector<size_t> Concluded;
  auto Work = [&](size_t Index) -> Conclusion {
    return [&, Index] {
      Concluded.push_back(Index);
      return "";
    };
  };
  runJobs(Count, 4, "", Work, laterIsDearer);
  EXPECT_TRUE(equal(Concluded, seq(Count)));
}

TEST(Workers, StartWithTheDearest) {
  if (hardware_concurrency().compute_thread_count() < 2)
    GTEST_SKIP() << "one core runs the jobs in order";
  std::mutex Lock;
  std::condition_variable Changed;
  std::vector<size_t> Started;
  auto Work = [&](size_t Index) -> Conclusion {
    std::unique_lock Guard(Lock);
    Started.push_back(Index);
    Changed.notify_all();
    // No thread takes a second job before each has one.
    Changed.wait(Guard, [&] { return Started.size() >= 2; });
    return [] { return ""; };
  };
  runJobs(10, 2, "", Work, laterIsDearer);
  ASSERT_EQ(Started.size(), 10U);
  EXPECT_EQ(std::min(Started[0], Started[1]), 8U);
}
