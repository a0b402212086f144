// What one GPU has while it is open, and how it came to fail.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_DEVICESTATE_H
#define HSACO_LIB_RUNTIME_DEVICESTATE_H

#include "Hazards.h"
#include "Hostcall.h"
#include "Queue.h"
#include "hsaco/Runtime/Device.h"

namespace hsaco {

struct StreamState {
  /// What its next operation must wait for.
  Frontier frontier;
  /// The `DeviceState::defaultVersion` that `frontier` covers.
  uint64_t defaultVersion = 0;
  HazardChecker::Clock clock;
};

struct EventState {
  /// Null if there was nothing to wait for, and then `timestamp` has the time.
  MarkerRef marker;
  std::optional<uint64_t> timestamp;
  HazardChecker::Clock clock;
};

/// The scheduler's lock guards the fields. The functions on failure may be
/// called from any thread without it.
struct DeviceState {
  DeviceState(const Agent &agent, HazardChecker *hazards)
      : agent(agent), hazards(hazards) {}

  /// Makes what `kernel` needs of hostcall and the heap, if it is not there.
  llvm::Error provideServices(const Kernel &kernel);
  void *hostcallBufferFor(const Kernel &kernel) const;
  /// The private memory of one work-item of this launch.
  uint32_t privateBytesFor(const Kernel &kernel, const LaunchShape &shape);

  void addQueue(std::unique_ptr<Queue> queue);
  /// Prints what kernels have sent, and destroys the queues and the services.
  void destroyQueues();

  /// Of several failures, the first is kept.
  void fail(const llvm::Twine &message);
  /// Blames the kernel that `queue` runs, or without one those that any does.
  void failKernel(const Queue *queue, const llvm::Twine &reason);
  /// Keeps the emulator's report for the failure that it is about to signal.
  void keepReport(const Queue &queue, llvm::StringRef text);
  /// Whether a fault that HSA reports for this GPU can be one of ours.
  bool mayHaveFaulted();
  llvm::Error failure();
  void forgetFailure();

  const Agent &agent;
  /// Null unless races between streams are looked for.
  HazardChecker *const hazards;
  DeviceOptions options;
  DeviceCounters counters;
  /// Changed under `failureMutex` too.
  std::vector<std::unique_ptr<Queue>> queues;

  StreamState defaultStream;
  /// Changes when the default stream gets work.
  uint64_t defaultVersion = 0;
  /// Other streams have got work since the default stream last waited for them.
  bool hasOtherWork = false;
  /// After all the device's work.
  HazardChecker::Clock clock;
  bool checksOnlyExplicitOrder = false;
  /// The markers of other devices that work of this one waits for.
  Frontier foreignMarkers;

  std::atomic<bool> hasFailed = false;
  /// Its work has been cancelled after the failure.
  bool isStopped = false;

  DeviceHeap heap{agent};
  /// For waves of 32 and of 64.
  std::unique_ptr<HostcallListener> listeners[2];

private:
  bool hasWarnedOfStack = false;
  std::mutex failureMutex;
  std::string report, summary;
  const Queue *reportedQueue = nullptr;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_DEVICESTATE_H
