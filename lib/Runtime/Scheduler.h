// Puts the work of streams on queues and copy engines, and waits for it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_SCHEDULER_H
#define HSACO_LIB_RUNTIME_SCHEDULER_H

#include "DeviceState.h"
#include "HostWorker.h"
#include "Memory.h"

namespace hsaco {

/// Host addresses, from `start` up to `end`.
struct HostRange {
  const char *start = nullptr, *end = nullptr;
};

/// A stream is only the markers that its next operation must wait for. It takes
/// a queue when it launches, and keeps it until another stream needs one. Work
/// waits only for work that was submitted before it, so streams that share a
/// queue or a copy engine cannot deadlock.
///
/// One lock guards the work of all devices, as streams wait for each other
/// across them. Each function takes it, and gives it up while it blocks.
class Scheduler {
public:
  Scheduler(const HsaLibrary &hsa, Memory &memory,
            std::deque<DeviceState> &devices)
      : hsa(hsa), memory(memory), devices(devices), pool(hsa), worker(hsa) {}

  llvm::Error start(DeviceState &device, const DeviceOptions &options);
  /// Cancels the device's work, and forgets any failure.
  void reset(DeviceState &device);
  /// After every device has been reset.
  void shutDown();

  llvm::Error launch(DeviceState &device, StreamState &stream,
                     const LoadedKernel &kernel, const LaunchShape &shape,
                     const LaunchArguments &arguments, llvm::StringRef place);

  using CopyStarter = llvm::function_ref<llvm::Error(
      llvm::ArrayRef<hsa_signal_t> dependencies, hsa_signal_t completion)>;
  /// Both keep `buffer` until the step is done.
  llvm::Error copyOnDevice(DeviceState &device, StreamState &stream,
                           CopyStarter start, std::shared_ptr<void> buffer);
  llvm::Error copyOnHost(DeviceState &device, StreamState &stream,
                         std::function<void()> copy, HostRange written,
                         std::shared_ptr<void> buffer);
  /// Whether an unfinished `copyOnHost` writes to this range.
  bool willWrite(HostRange range);
  /// Blocks while `isFull` and copies that hold a buffer are unfinished.
  llvm::Error waitForBuffers(DeviceState &device,
                             llvm::function_ref<bool()> isFull);
  /// Tells the hazard checker, which must be on, of a copy, a fill or a free.
  void addAccesses(DeviceState &device, StreamState &stream,
                   llvm::StringRef name, llvm::StringRef place,
                   llvm::ArrayRef<Access> accesses);

  /// Frees `address` once all work that could be using it has finished.
  llvm::Error free(DeviceState &device, StreamState &stream, void *address,
                   llvm::StringRef place, bool blocks);
  /// Completes the frees that can be, and more while over `limit` bytes wait.
  void completeFrees(uint64_t limit);
  /// Calls `action` at a moment when no device has work.
  llvm::Error whenIdle(llvm::function_ref<llvm::Error()> action);
  /// Waits for the work so far of all devices, failed or not.
  void drainAll();

  llvm::Error record(DeviceState &device, StreamState &stream,
                     EventState &event);
  void addDependency(StreamState &stream, const EventState &event);
  void addDependency(StreamState &stream, StreamState &other);
  /// With `blocks` false, these only say whether the work is done.
  llvm::Expected<bool> finish(DeviceState &device, StreamState &stream,
                              bool blocks);
  llvm::Expected<bool> finish(EventState &event, bool blocks);
  /// Waits for all the device's streams.
  llvm::Error finish(DeviceState &device);
  llvm::Error checkHealth(DeviceState &device);
  bool isLikeNew(StreamState &stream);

  /// For the fields of streams, events and devices.
  std::mutex mutex;

private:
  using Lock = std::unique_lock<std::mutex>;
  struct Copy {
    MarkerRef marker;
    llvm::SmallVector<SignalRef, 1> awaited;
    std::shared_ptr<void> buffer;
    HostRange written;
  };
  struct PendingFree {
    Frontier users;
    void *address;
    uint64_t size;
  };

  void add(Frontier &frontier, const MarkerRef &marker);
  void addAllWork(Frontier &frontier, DeviceState &device);
  void orderWithDefaultStream(DeviceState &device, StreamState &stream);
  void orderClockWithDefaultStream(DeviceState &device, StreamState &stream);
  llvm::Error prepare(DeviceState &device, StreamState &stream);
  llvm::SmallVector<SignalRef, 4>
  signalsFor(DeviceState &device, const Frontier &frontier, const Queue *queue);
  llvm::Expected<Queue &> chooseQueue(DeviceState &device,
                                      const Frontier &frontier);
  llvm::Expected<Queue &> enterQueue(Lock &lock, DeviceState &device,
                                     StreamState &stream, const Kernel *kernel);
  llvm::Error prepareCopy(Lock &lock, DeviceState &device, StreamState &stream);
  llvm::Error submitCopy(
      DeviceState &device, StreamState &stream, Copy copy,
      llvm::function_ref<llvm::Error(std::vector<hsa_signal_t>, Marker &)>
          start);

  // Waiting and failure, in Waiting.cpp.
  llvm::Error failureOf(DeviceState &device);
  void stopFailedDevices();
  void enforceTimeouts();
  llvm::Error block(Lock &lock, DeviceState &device, SignalRef signal,
                    int64_t limit, bool stopsAtFailure);
  llvm::Error wait(Lock &lock, DeviceState &device, Frontier frontier);
  void drain(Lock &lock, Frontier frontier);
  void retireCopies();
  void completeFrees(Lock &lock, uint64_t limit);

  const HsaLibrary &hsa;
  Memory &memory;
  std::deque<DeviceState> &devices;
  MarkerPool pool;
  HostWorker worker;
  /// Oldest first.
  std::deque<Copy> copies;
  std::deque<PendingFree> frees;
  uint64_t pendingFreeBytes = 0;
  uint64_t lastDefaultVersion = 0;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_SCHEDULER_H
