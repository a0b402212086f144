// An HSA queue, whose packets run one after another.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_QUEUE_H
#define HSACO_LIB_RUNTIME_QUEUE_H

#include "Marker.h"
#include "hsaco/CodeObject/Kernel.h"

#include <chrono>

namespace hsaco {

/// Kernels and waits count down one signal that raises no interrupt. Whoever
/// needs their results waits for the marker behind them, which stays open, and
/// unwritten, for as long as one stream keeps launching. The scheduler's lock
/// guards all but `runningKernel`.
class Queue {
public:
  static constexpr size_t signalsPerBarrier = 5;

  static llvm::Expected<std::unique_ptr<Queue>> create(DeviceState &device,
                                                       MarkerPool &pool);
  /// Stops what still runs, and cancels its markers.
  ~Queue();
  void inactivate();

  const hsa_queue_t *handle() const { return queue; }
  /// The index that the next packet gets.
  uint64_t nextIndex() const { return submitted; }
  /// Forgets the packets that have finished, and counts the others.
  uint64_t unfinishedPackets();
  /// Whether there is room for `waits` signals to wait for, a launch of
  /// `kernel` unless that is null, and a marker on either side.
  bool hasRoom(size_t waits, const Kernel *kernel);
  bool isEmpty() const { return retired == submitted; }
  /// A signal, and the value that it falls below when half the packets are
  /// done.
  std::pair<SignalRef, int64_t> halfway() const;

  /// The marker that will follow the packets so far, if it is not yet written.
  const MarkerRef &openMarker() const { return open; }
  /// The marker behind all packets so far, open or not. May be null.
  const MarkerRef &lastMarker() const { return open ? open : closed; }
  /// Starts a run of packets that `marker` will end.
  void begin(MarkerRef marker);
  /// Writes the open marker, if there is one.
  void close();

  /// Both need room and an open marker.
  void waitFor(llvm::ArrayRef<SignalRef> signals);
  /// `prepare` fills the zeroed kernarg segment and the packet's body.
  void dispatch(
      const Kernel &kernel,
      llvm::function_ref<void(char *, hsa_kernel_dispatch_packet_t &)> prepare);

  /// Null if it is idle or waits.
  const Kernel *runningKernel() const;
  /// For how long calls of this have seen the same kernel running.
  std::chrono::duration<double> timeInKernel();

  DeviceState &device;

private:
  struct Slot {
    /// Without a marker, the packet is the `ordinal`th to count down.
    MarkerRef marker;
    uint64_t ordinal = 0;
    llvm::SmallVector<SignalRef, signalsPerBarrier> awaited;
    /// The first kernarg byte in use, as a position that never wraps.
    uint64_t kernargPosition = 0;
  };

  Queue(DeviceState &device, SignalRef progress);
  llvm::Error start();
  uint64_t countFinished() const;
  uint64_t kernargStart(const Kernel &kernel) const;
  Slot &nextSlot() { return slots[submitted & (slots.size() - 1)]; }
  hsa_signal_t count(const Kernel *kernel);
  void publish(const void *packet);

  const HsaLibrary &hsa;
  hsa_queue_t *queue = nullptr;
  const SignalRef progress;
  std::vector<Slot> slots;
  uint64_t submitted = 0, retired = 0;
  /// By ordinal; null for a wait.
  std::vector<std::atomic<const Kernel *>> kernels;
  std::atomic<uint64_t> counted = 0;
  MarkerRef open, closed;
  bool hasDispatchedSinceMarker = false;

  char *kernargRing = nullptr;
  uint64_t kernargEnd = 0;
  std::optional<uint64_t> watchedOrdinal;
  std::chrono::steady_clock::time_point watchedSince;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_QUEUE_H
