// The packet processor: starts and completes the packets of all queues.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dispatch/Scheduler.h"

#include "Reports/Report.h"
#include "System.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace hsaco::emulator::hsa {

/// How many dispatches of one queue overlap when they have no barrier bit.
constexpr unsigned maxOverlap = 16;
constexpr Clock::duration doorbellPatience = 2s;

Scheduler::~Scheduler() {
  barriers.stop();
  {
    std::lock_guard guard(mutex);
    isStopping = true;
    ++currentVersion;
  }
  workAvailable.notify_all();
  for (std::thread &worker : workers)
    worker.join();
}

bool Scheduler::addQueue(std::shared_ptr<Queue> queue) {
  std::lock_guard guard(mutex);
  if (queues.size() == maxQueues)
    return false;
  queues.emplace(&queue->abi.hsa_queue, queue);
  for (unsigned i = workers.size(); i < system.options.threads; ++i)
    workers.push_back(
        startThread("hsaco-worker", [this, i] { runWorker(system, i); }));
  return true;
}

std::shared_ptr<Queue> Scheduler::findQueue(const hsa_queue_t *handle) {
  std::lock_guard guard(mutex);
  auto found = queues.find(handle);
  return found == queues.end() ? nullptr : found->second;
}

void Scheduler::stop(Queue &queue) {
  queue.isStopped = true;
  queue.pending.clear();
  for (Running &entry : running)
    if (entry.launch->queue.get() == &queue)
      entry.launch->isCancelled = true;
}

void Scheduler::inactivate(Queue &queue) {
  std::unique_lock guard(mutex);
  stop(queue);
  queueStopped.wait(guard, [&] { return queue.runningLaunches == 0; });
}

void Scheduler::removeQueue(Queue &queue) {
  inactivate(queue);
  std::lock_guard guard(mutex);
  queues.erase(&queue.abi.hsa_queue);
}

void Scheduler::fail(const std::shared_ptr<Queue> &queue, Failure failure,
                     std::shared_ptr<const Launch> launch) {
  stop(*queue);
  system.monitor.raise(queue, std::move(failure), std::move(launch));
}

void Scheduler::ring(const amd_queue_t &abi, uint64_t index) {
  std::unique_lock guard(mutex);
  auto found = queues.find(&abi.hsa_queue);
  if (found == queues.end() || found->second->isStopped)
    return;
  const std::shared_ptr<Queue> &queue = found->second;
  bool wasIdle = queue->pending.empty() && !queue->runningLaunches;
  if (MaybeRefusal refusal = queue->ring(index))
    return fail(queue, {*refusal});
  if (system.options.isStrict && wasIdle && !queue->pending.empty())
    return hold(queue);
  advance(queue);
  wakeWorkers(guard, 0);
}

void Scheduler::hold(const std::shared_ptr<Queue> &queue) {
  queue->isHeld = true;
  system.shuffler.hold([this, queue] {
    std::unique_lock guard(mutex);
    queue->isHeld = false;
    advance(queue);
    wakeWorkers(guard, 0);
  });
}

/// Forgets the dependencies that are met, as hardware does.
bool Scheduler::barrierIsOpen(Packet &packet) const {
  for (hsa_signal_t signal : packet.dependencies) {
    if (system.signals.isValid(signal))
      continue;
    packet.refusal = {HSA_STATUS_ERROR_INVALID_SIGNAL,
                      formatv("a barrier packet waits for {0:x}, which is not "
                              "a signal or was destroyed",
                              signal.handle)};
    return true;
  }
  size_t before = packet.dependencies.size();
  erase_if(packet.dependencies, [&](hsa_signal_t signal) {
    return satisfies(loadSignal(signal) & packet.mask, packet.condition,
                     packet.operand);
  });
  if (!packet.needsAllDependencies && packet.dependencies.size() < before)
    packet.dependencies.clear();
  return packet.dependencies.empty();
}

void Scheduler::watchBarrier(const std::shared_ptr<Queue> &queue) {
  queue->isBlocked = true;
  barriers.add([this, queue] {
    std::unique_lock guard(mutex);
    if (queue->isStopped)
      return true;
    if (Packet &barrier = queue->pending.front(); !barrierIsOpen(barrier)) {
      if (hostAwaits(*queue))
        for_each(barrier.dependencies, markAwaited);
      return false;
    }
    queue->isBlocked = false;
    advance(queue);
    wakeWorkers(guard, 0);
    return true;
  });
}

void Scheduler::advance(const std::shared_ptr<Queue> &queue) {
  while (!queue->pending.empty() && !queue->isBlocked && !queue->isHeld) {
    Packet &packet = queue->pending.front();
    if (queue->runningLaunches >= (packet.waitsForEarlier ? 1 : maxOverlap))
      return;
    if (!packet.refusal && !barrierIsOpen(packet))
      return watchBarrier(queue);
    if (packet.refusal)
      return fail(queue, {*packet.refusal});

    std::shared_ptr<Launch> launch = std::move(packet.launch);
    hsa_signal_t completion = packet.completion;
    queue->popPacket();
    if (!launch) {
      complete(queue, completion, std::nullopt);
      continue;
    }
    launch->queue = queue;
    launch->startTime = Clock::now();
    ++queue->runningLaunches;
    wantedWorkers += std::min<uint64_t>(launch->workgroups, workers.size());
    running.push_back({currentVersion + 1, std::move(launch)});
  }
}

void Scheduler::complete(const std::shared_ptr<Queue> &queue,
                         hsa_signal_t signal,
                         std::optional<Clock::time_point> start) {
  if (!signal.handle)
    return;
  if (!system.signals.isValid(signal))
    return fail(queue, {{HSA_STATUS_ERROR_INVALID_SIGNAL,
                         "a packet's completion signal was destroyed before "
                         "the packet completed"}});
  if (queue->abi.queue_properties & AMD_QUEUE_PROPERTIES_ENABLE_PROFILING) {
    Clock::time_point now = Clock::now();
    signalOf(signal).start_ts = timestampOf(start.value_or(now));
    signalOf(signal).end_ts = timestampOf(now);
  }
  completeSignal(signal);
}

void Scheduler::wakeWorkers(std::unique_lock<std::mutex> &guard,
                            unsigned alreadyAwake) {
  uint64_t wanted = std::exchange(wantedWorkers, 0);
  if (wanted == 0)
    return;
  // The spinning worker counts once: it may find only this launch's work.
  alreadyAwake += std::exchange(hasSpinningWorker, false);
  ++currentVersion;
  guard.unlock();
  if (wanted == alreadyAwake + 1)
    workAvailable.notify_one();
  else if (wanted > alreadyAwake)
    workAvailable.notify_all();
}

/// The lock is held only briefly, and sleeping for it would double the cost of
/// a launch.
static void lockSoon(std::unique_lock<std::mutex> &guard) {
  if (!guard.try_lock() && !spinBriefly([&] { return guard.try_lock(); }))
    guard.lock();
}

bool Scheduler::join(uint64_t &seenVersion, bool wait,
                     SmallVectorImpl<std::shared_ptr<Launch>> &joined) {
  std::unique_lock guard(mutex, std::defer_lock);
  lockSoon(guard);
  bool maySpin = true;
  while (!isStopping) {
    for (Running &entry : running) {
      if (entry.version <= seenVersion || entry.launch->isDraining ||
          entry.launch->workers >= entry.launch->workgroups)
        continue;
      ++entry.launch->workers;
      joined.push_back(entry.launch);
    }
    seenVersion = currentVersion;
    if (!wait || !joined.empty())
      return true;
    // The next launch often follows at once. One worker is enough to see it.
    if (std::exchange(maySpin, false) && !hasSpinningWorker) {
      hasSpinningWorker = true;
      guard.unlock();
      spinBriefly([&] { return currentVersion != seenVersion; });
      lockSoon(guard);
      if (currentVersion == seenVersion)
        hasSpinningWorker = false;
    } else {
      workAvailable.wait(guard);
    }
  }
  return false;
}

void Scheduler::leave(Launch &launch, const Statistics &statistics,
                      std::optional<Failure> failure, bool isIdle) {
  std::unique_lock guard(mutex, std::defer_lock);
  lockSoon(guard);
  launch.code.kernel->statistics += statistics;
  launch.isDraining = true;
  if (failure && !launch.failure)
    launch.failure = std::move(failure);
  if (--launch.workers)
    return;

  auto entry = find_if(
      running, [&](Running &entry) { return entry.launch.get() == &launch; });
  std::shared_ptr<Launch> finished = std::move(entry->launch);
  running.erase(entry);
  ++launch.code.kernel->dispatches;
  const std::shared_ptr<Queue> &queue = launch.queue;
  --queue->runningLaunches;
  if (queue->isStopped)
    return queueStopped.notify_all();
  // Changed arguments would be the cause of any other failure.
  if (MaybeRefusal refusal = launch.checkArgumentsKept())
    return fail(queue, {*refusal});
  if (launch.failure)
    return fail(queue, *launch.failure, finished);
  if (launch.footprint && queue->accessHandler) {
    std::vector<hsaco_emulator_access> accesses = launch.footprint->accesses();
    queue->accessHandler(launch.dispatch.dispatchId, accesses.data(),
                         accesses.size(), queue->accessData);
  }
  complete(queue, launch.packet.completion_signal, launch.startTime);
  advance(queue);
  wakeWorkers(guard, isIdle);
}

bool Scheduler::hostAwaits(const Queue &queue) const {
  return any_of(queue.pending, [&](const Packet &packet) {
    return system.signals.isValid(packet.completion) &&
           isAwaited(packet.completion);
  });
}

bool Scheduler::isStalled() {
  std::lock_guard guard(mutex);
  auto spins = [](const Running &entry) {
    return entry.launch->workers &&
           entry.launch->spinningWorkers == entry.launch->workers;
  };
  return all_of(running, spins) && any_of(running, [&](const Running &entry) {
           hsa_signal_t signal = entry.launch->packet.completion_signal;
           return (system.signals.isValid(signal) && isAwaited(signal)) ||
                  hostAwaits(*entry.launch->queue);
         });
}

void Scheduler::findForgottenDoorbells() {
  std::lock_guard guard(mutex);
  Clock::time_point now = Clock::now();
  for (auto &[handle, queue] : queues) {
    std::optional<uint64_t> index =
        queue->isStopped ? std::nullopt : queue->unannouncedPacket();
    if (std::exchange(queue->suspectedPacket, index) != index)
      queue->suspectedSince = now;
    else if (index && now - queue->suspectedSince > doorbellPatience)
      fail(queue, {{HSA_STATUS_ERROR,
                    formatv("packet {0} was published {1} seconds ago, and the "
                            "doorbell has not been rung since",
                            *index, doorbellPatience / 1s)}});
  }
}

std::shared_ptr<const Launch> Scheduler::oldestLaunch() {
  std::lock_guard guard(mutex);
  return running.empty() ? nullptr : running.front().launch;
}

} // namespace hsaco::emulator::hsa
