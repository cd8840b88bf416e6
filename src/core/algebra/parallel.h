// Threads that start and end within a call, and the way to stop them.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>
#include <utility>

#include "callback.h"
#include "simd/ops.h"

namespace gpcv {

// Unwinds a worker after the host has asked to stop.
struct Cancelled {};

// Lets the calling thread, and only that one, talk to the host during a long job.
class Monitor {
 public:
  // `poll` gets the number of finished steps, about ten times a second. It stops the job by
  // throwing.
  void start(std::function<void(int)> poll);

  void check();  // throws Cancelled once the job has been stopped
  void step(int count = 1) { steps_ += count; }
  std::exception_ptr take_reason() { return std::exchange(reason_, nullptr); }

 private:
  using Clock = std::chrono::steady_clock;
  std::function<void(int)> poll_;
  std::thread::id host_;
  Clock::time_point polled_;
  std::atomic<bool> stopped_{false};
  std::atomic<int> steps_{0};
  std::exception_ptr reason_;
};

struct Context {
  const simd::Ops* ops;
  Monitor* monitor;
  int threads;

  Context with_threads(int count) const { return {ops, monitor, count}; }
};

// Runs task(0), ..., task(count - 1), handed out in that order. Rethrows the first exception.
void parallel_for(const Context& context, int count, Callback<int> task);

// The same for tasks that each work on a GP of about `rows` rows. Many small ones get a thread
// each; large ones run in turn and share the threads, which also bounds the memory in use.
void for_each_model(const Context& context, int count, int rows,
                    Callback<int, const Context&> task);

}  // namespace gpcv
