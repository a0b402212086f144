// The packet processor: starts and completes the packets of all queues.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_DISPATCH_SCHEDULER_H
#define HSACO_LIB_EMULATOR_HSA_DISPATCH_SCHEDULER_H

#include "Dispatch/Queue.h"
#include "Memory/Signals.h"

#include <condition_variable>

namespace hsaco::emulator::hsa {

/// It has no thread of its own. Whoever rings a doorbell or finishes a kernel
/// starts the packets that have become ready, which saves a hand-over on each
/// launch.
class Scheduler {
public:
  explicit Scheduler(System &system) : system(system) {}
  ~Scheduler();

  /// False if there are too many queues.
  bool addQueue(std::shared_ptr<Queue> queue);
  /// Null if `handle` is no live queue.
  std::shared_ptr<Queue> findQueue(const hsa_queue_t *handle);
  /// Drops the queue's packets, and returns once what it runs has stopped.
  void inactivate(Queue &queue);
  void removeQueue(Queue &queue);
  void ring(const amd_queue_t &abi, uint64_t index);

  // For the workers.

  /// Changes when there is a new launch, or the workers must end.
  uint64_t version() const { return currentVersion.load(); }
  /// Adds the launches that started after `seenVersion`, which it updates. With
  /// `wait`, blocks until there is one. False means that the worker must end.
  bool join(uint64_t &seenVersion, bool wait,
            llvm::SmallVectorImpl<std::shared_ptr<Launch>> &joined);
  /// The last worker to leave a launch completes it. `isIdle` says that this
  /// one will `join` next.
  void leave(Launch &launch, const Statistics &statistics,
             std::optional<Failure> failure, bool isIdle);
  /// Whether all workers of all launches spin, and the host waits for one of
  /// them or for a packet behind it.
  bool isStalled();

  // For the monitor.

  /// Fails each queue that has long had a packet and no doorbell.
  void findForgottenDoorbells();
  /// Null if nothing runs.
  std::shared_ptr<const Launch> oldestLaunch();

private:
  struct Running {
    uint64_t version;
    std::shared_ptr<Launch> launch;
  };

  void advance(const std::shared_ptr<Queue> &queue);
  bool barrierIsOpen(Packet &packet) const;
  void watchBarrier(const std::shared_ptr<Queue> &queue);
  void complete(const std::shared_ptr<Queue> &queue, hsa_signal_t signal,
                std::optional<Clock::time_point> start);
  void fail(const std::shared_ptr<Queue> &queue, Failure failure,
            std::shared_ptr<const Launch> launch = nullptr);
  void stop(Queue &queue);
  void hold(const std::shared_ptr<Queue> &queue);
  bool hostAwaits(const Queue &queue) const;
  void wakeWorkers(std::unique_lock<std::mutex> &guard, unsigned alreadyAwake);

  System &system;
  std::mutex mutex;
  std::map<const hsa_queue_t *, std::shared_ptr<Queue>> queues;
  /// Oldest first.
  std::vector<Running> running;
  /// The workers that the launches since the last `wakeWorkers` could use.
  uint64_t wantedWorkers = 0;
  bool hasSpinningWorker = false, isStopping = false;
  std::condition_variable workAvailable, queueStopped;
  std::vector<std::thread> workers;
  SignalWatcher barriers{"hsaco-barriers"};
  alignas(64) std::atomic<uint64_t> currentVersion{0};
};

/// The body of a thread that runs workgroups. `index` counts them from 0.
void runWorker(System &system, unsigned index);

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_DISPATCH_SCHEDULER_H
