// The thread that does the host's part of copies, in stream order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_HOSTWORKER_H
#define HSACO_LIB_RUNTIME_HOSTWORKER_H

#include "HsaLibrary.h"

#include <atomic>
#include <condition_variable>
#include <list>
#include <thread>

namespace hsaco {

/// The thread starts with the first task. Safe to call from many threads.
class HostWorker {
public:
  struct Task {
    /// It runs once these are 0, and then sets `completion` to 0. The caller
    /// keeps all of them, and `isCancelled`, until then.
    std::vector<hsa_signal_t> dependencies;
    hsa_signal_t completion;
    const std::atomic<bool> *isCancelled;
    std::function<void()> run;
  };

  explicit HostWorker(const HsaLibrary &hsa) : hsa(hsa) {}

  llvm::Error add(Task task);
  /// After this, a task that was cancelled before touches no memory.
  void awaitRunningTask() { std::lock_guard guard(runningMutex); }
  /// Ends the thread. No task may be left.
  void stop();

private:
  void work();
  bool tryTask(Task &task);

  const HsaLibrary &hsa;
  std::mutex mutex, runningMutex;
  std::condition_variable changed;
  std::list<Task> added;
  bool isStopping = false;
  /// Falls to 0 when there is a new task.
  hsa_signal_t doorbell{};
  std::thread thread;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_HOSTWORKER_H
