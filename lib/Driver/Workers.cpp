#include "Driver/Workers.h"
#include "Support/Error.h"
#include "Support/FatalErrors.h"
#include "Support/LLVMInput.h"
#include "Support/System.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"

#include <condition_variable>
#include <map>
#include <mutex>

using namespace llvm;
using namespace dxc;

/// One slow job must not make the others pile up behind it.
constexpr size_t MostWaiting = 4096;
/// Fewer than may wait, or the one that they wait for might never start.
constexpr size_t MostReordered = MostWaiting / 4;

namespace {
class Queue {
public:
  Queue(size_t Count, StringRef Activity, function_ref<Conclusion(size_t)> Work)
      : Count(Count), Activity(Activity), Work(Work) {}

  void endWithCheapest(function_ref<uint64_t(size_t)> GuessCost);
  /// Runs jobs until none is left. Each thread calls this.
  void run();

private:
  std::optional<size_t> take();
  void finish(size_t Index, Conclusion Rest);

  size_t Count;
  StringRef Activity;
  function_ref<Conclusion(size_t)> Work;
  bool IsTerminal = !Activity.empty() && errs().is_displayed();
  std::mutex Lock;
  std::condition_variable Advanced;
  /// The jobs before Concluded have ended, and those in Waiting too.
  size_t Taken = 0, Concluded = 0;
  std::map<size_t, Conclusion> Waiting;
  /// The order in which the last jobs start, if it is not their own.
  std::vector<size_t> Last;
};
} // namespace

void Queue::endWithCheapest(function_ref<uint64_t(size_t)> GuessCost) {
  append_range(Last, seq(Count - std::min(Count, MostReordered), Count));
  // Equal ones stay in a row, as they may share work.
  sort(Last, [&](size_t A, size_t B) {
    return std::pair(GuessCost(B), A) < std::pair(GuessCost(A), B);
  });
}

std::optional<size_t> Queue::take() {
  std::unique_lock Guard(Lock);
  Advanced.wait(Guard, [&] { return Waiting.size() < MostWaiting; });
  if (Taken == Count)
    return std::nullopt;
  size_t Turn = Taken++, FirstReordered = Count - Last.size();
  return Turn < FirstReordered ? Turn : Last[Turn - FirstReordered];
}

void Queue::finish(size_t Index, Conclusion Rest) {
  std::scoped_lock Guard(Lock);
  Waiting.emplace(Index, std::move(Rest));
  std::string Text = IsTerminal ? "\r\33[K" : "";
  while (auto Next = Waiting.extract(Concluded)) {
    Text += Next.mapped()();
    ++Concluded;
  }
  if (IsTerminal && Concluded != Count)
    Text +=
        formatv("[{0}/{1}] {2}", Concluded + Waiting.size(), Count, Activity);
  if (!Text.empty())
    errs() << Text;
  Advanced.notify_all();
}

void Queue::run() {
  while (std::optional<size_t> Index = take())
    finish(*Index, Work(*Index));
}

Expected<unsigned> dxc::parseThreads(StringRef Text) {
  unsigned Threads = 0;
  if (Text.getAsInteger(10, Threads) || !Threads)
    return makeError("-j takes a number of threads, not '{0}'", Text);
  return Threads;
}

void dxc::runJobs(size_t Count, unsigned Threads, StringRef Activity,
                  function_ref<Conclusion(size_t)> Work,
                  function_ref<uint64_t(size_t)> GuessCost) {
  Queue Jobs(Count, Activity, Work);
  ThreadPoolStrategy Strategy = hardware_concurrency(Threads);
  Strategy.Limit = true;
  std::vector<llvm::thread> Helpers;
  auto AddHelper = [&] {
    std::optional<unsigned> StackBytes = NeededStackBytes;
    llvm::thread New(StackBytes, [&] { Jobs.run(); });
    os::startElsewhere(New);
    Helpers.push_back(std::move(New));
    return Error::success();
  };
  size_t Wanted = std::min<size_t>(Strategy.compute_thread_count(), Count);
  if (Wanted > 1 && GuessCost)
    Jobs.endWithCheapest(GuessCost);
  // If the system gives no more threads, those that there are do the work.
  while (Helpers.size() + 1 < Wanted)
    if (errorToBool(catchFatalErrors(AddHelper)))
      break;
  Jobs.run();
  for (llvm::thread &Helper : Helpers)
    Helper.join();
}
