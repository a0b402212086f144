// Waits for many signals, and runs the tasks that they release.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HostWorker.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace hsaco;

Error HostWorker::add(Task task) {
  std::lock_guard guard(mutex);
  if (!thread.joinable()) {
    if (Error error = hsa.check(hsa.hsa_signal_create(1, 0, nullptr, &doorbell),
                                "create a signal"))
      return error;
    thread = std::thread(&HostWorker::work, this);
    pthread_setname_np(thread.native_handle(), "hsaco-staging");
  }
  added.push_back(std::move(task));
  hsa.hsa_signal_store_screlease(doorbell, 0);
  changed.notify_one();
  return Error::success();
}

void HostWorker::stop() {
  std::unique_lock guard(mutex);
  if (!thread.joinable())
    return;
  isStopping = true;
  changed.notify_one();
  guard.unlock();
  thread.join();
  hsa.hsa_signal_destroy(doorbell);
}

bool HostWorker::tryTask(Task &task) {
  erase_if(task.dependencies, [&](hsa_signal_t signal) {
    return hsa.hsa_signal_load_scacquire(signal) <= 0;
  });
  if (!task.dependencies.empty())
    return false;
  if (std::lock_guard guard(runningMutex); !*task.isCancelled)
    task.run();
  hsa.hsa_signal_store_screlease(task.completion, 0);
  return true;
}

void HostWorker::work() {
  std::list<Task> tasks;
  for (;;) {
    {
      // Idle, it stays out of the HSA library, which the process may unload.
      std::unique_lock guard(mutex);
      changed.wait(guard, [&] {
        return isStopping || !tasks.empty() || !added.empty();
      });
      if (isStopping)
        return;
      tasks.splice(tasks.end(), added);
      hsa.hsa_signal_silent_store_relaxed(doorbell, 1);
    }
    tasks.remove_if([&](Task &task) { return tryTask(task); });
    if (tasks.empty())
      continue;
    std::vector<hsa_signal_t> signals = {doorbell};
    for (const Task &task : tasks)
      signals.push_back(task.dependencies.front());
    std::vector conditions(signals.size(), HSA_SIGNAL_CONDITION_LT);
    std::vector<hsa_signal_value_t> limits(signals.size(), 1);
    hsa_signal_value_t value = 0;
    hsa.hsa_amd_signal_wait_any(signals.size(), signals.data(),
                                conditions.data(), limits.data(), UINT64_MAX,
                                HSA_WAIT_STATE_BLOCKED, &value);
  }
}
