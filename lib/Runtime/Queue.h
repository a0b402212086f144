// The device's HSA queue, which runs kernels one after another.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_QUEUE_H
#define HSACO_LIB_RUNTIME_QUEUE_H

#include "Hostcall.h"
#include "Memory.h"
#include "hsaco/Runtime/Launch.h"

namespace hsaco {

/// Kernels are numbered from 1 in the order of their launches, and finish in
/// that order. After one fails every call fails, as the queue is then dead.
/// Safe to call from many threads, and never destroyed.
class Queue {
public:
  Queue(const Agent &agent, const Memory &memory, const DeviceOptions &options)
      : agent(agent), memory(memory), timeoutSeconds(options.timeoutSeconds),
        stackBytes(options.stackBytes) {}
  llvm::Error open();

  /// Allocates nothing, once the queue has what the kernel needs.
  llvm::Error launch(const LoadedKernel &kernel, const LaunchShape &shape,
                     const LaunchArguments &arguments);
  uint64_t launchCount() const { return launched; }
  /// Waits until the first `count` kernels have finished.
  llvm::Error wait(uint64_t count);

  /// Records that the running kernel has failed. The first reason is kept.
  void fail(const llvm::Twine &reason);
  unsigned runningWaveSize() const;
  /// For the end of the process, before the HSA library is destroyed.
  void stopListener();

private:
  struct Slot {
    std::atomic<const Kernel *> kernel = nullptr;
    /// Where its kernargs start, as a position that never wraps.
    uint64_t kernargPosition = 0;
  };

  uint64_t finishedCount() const;
  const Kernel *runningKernel() const;
  llvm::Error checkHealth();
  llvm::Error provideServices(const Kernel &kernel);
  llvm::Expected<char *> reserveSlot(const Kernel &kernel);
  void publish(const hsa_kernel_dispatch_packet_t &packet);

  const Agent &agent;
  const Memory &memory;
  double timeoutSeconds;
  uint32_t stackBytes;
  hsa_queue_t *queue = nullptr;
  /// Shared by all packets, so it counts down once for each.
  hsa_signal_t completion{};

  std::mutex launchMutex;
  std::atomic<uint64_t> launched = 0;
  std::vector<Slot> slots;
  char *kernargRing = nullptr;
  uint64_t kernargEnd = 0;
  /// Both made for the first kernel that needs them.
  std::atomic<HostcallListener *> listener = nullptr;
  void *heap = nullptr;

  std::mutex failureMutex;
  /// Set once.
  std::string failure;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_QUEUE_H
