#include "parallel.h"

#include <algorithm>
#include <future>
#include <vector>

namespace gpcv {
namespace {
constexpr std::chrono::milliseconds kPollInterval{100};
constexpr int kRowsToShareThreads = 2500;
}  // namespace

void Monitor::start(std::function<void(int)> poll) {
  poll_ = std::move(poll);
  host_ = std::this_thread::get_id();
  polled_ = Clock::now();
  stopped_ = false;
  steps_ = 0;
}

void Monitor::check() {
  if (!stopped_ && std::this_thread::get_id() == host_ && Clock::now() - polled_ > kPollInterval) {
    try {
      poll_(steps_);
    } catch (...) {
      reason_ = std::current_exception();
      stopped_ = true;
    }
    polled_ = Clock::now();
  }
  if (stopped_) throw Cancelled{};
}

void parallel_for(const Context& context, int count, Callback<int> task) {
  if (count == 1) return task(0);
  std::atomic<int> next{0};
  const auto work = [&] {
    try {
      for (int i = next++; i < count; i = next++) {
        context.monitor->check();
        task(i);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;  // a future joins its thread on every way out
  for (int t = 1; t < std::min(context.threads, count); ++t) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  for (auto& helper : helpers) {
    while (helper.wait_for(kPollInterval) == std::future_status::timeout) context.monitor->check();
    helper.get();
  }
}

void for_each_model(const Context& context, int count, int rows,
                    Callback<int, const Context&> task) {
  const int outer = rows >= kRowsToShareThreads ? 1 : std::clamp(count, 1, context.threads);
  const Context inner = context.with_threads(context.threads / outer);
  parallel_for(context.with_threads(outer), count, [&](int i) { task(i, inner); });
}

}  // namespace gpcv
