// The thread that delivers failures and watches the clock.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_REPORTS_MONITOR_H
#define HSACO_LIB_EMULATOR_HSA_REPORTS_MONITOR_H

#include "Dispatch/Queue.h"

#include <condition_variable>
#include <hsa/hsa_ext_amd.h>

namespace hsaco::emulator::hsa {

class Monitor {
public:
  explicit Monitor(System &system) : system(system) {}

  void start();
  /// Delivers what is left, and ends the thread.
  void stop();
  /// Reports `failure`, then signals it as ROCr does. `launch` may be null.
  void raise(std::shared_ptr<Queue> queue, Failure failure,
             std::shared_ptr<const Launch> launch);
  void addEventHandler(hsa_amd_system_event_callback_t handler, void *data);

private:
  struct Raised {
    std::shared_ptr<Queue> queue;
    Failure failure;
    std::shared_ptr<const Launch> launch;
  };

  void run();
  void deliver(const Raised &raised);
  bool deliverPageFault(const Failure &failure, unsigned gpu);
  void updateProgress();

  System &system;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Raised> failures;
  std::vector<std::pair<hsa_amd_system_event_callback_t, void *>> eventHandlers;
  bool isStopping = false;
  std::thread thread;
};

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_REPORTS_MONITOR_H
