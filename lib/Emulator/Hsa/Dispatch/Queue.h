// A user-mode queue, and the reading of its packets.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_DISPATCH_QUEUE_H
#define HSACO_LIB_EMULATOR_HSA_DISPATCH_QUEUE_H

#include "Dispatch/Launch.h"
#include "hsaco/Target/ChipTraits.h"

#include <hsa/amd_hsa_queue.h>

namespace hsaco::emulator::hsa {

constexpr uint32_t minQueueSize = 64, maxQueueSize = 131072, maxQueues = 128;

/// Elsewhere the device libs synchronise a grid with the global wave sync
/// instructions, which are not emulated.
inline bool hasCooperativeQueues(const Chip &chip) {
  return ChipTraits::of(chip)->syncsGridInMemory;
}

/// Nanoseconds, for every timestamp and timeout of the API.
constexpr uint64_t timestampFrequency = 1'000'000'000;
inline uint64_t timestampOf(Clock::time_point time) {
  return time.time_since_epoch() / std::chrono::nanoseconds(1);
}

/// Where reports go in place of stderr, if anywhere.
struct ReportHandler {
  hsaco_emulator_report_handler function = nullptr;
  void *data = nullptr;
};

/// A packet as it was when the doorbell rang.
struct Packet {
  bool waitsForEarlier = false;
  hsa_signal_t completion{0};
  /// Raised when the packet's turn comes.
  MaybeRefusal refusal;
  /// Null for a barrier packet.
  std::shared_ptr<Launch> launch;
  llvm::SmallVector<hsa_signal_t, 5> dependencies;
  bool needsAllDependencies = true;
  /// A dependency is met when its bits in `mask` compare so with `operand`.
  hsa_signal_condition_t condition = HSA_SIGNAL_CONDITION_EQ;
  int64_t mask = -1, operand = 0;
};

/// The scheduler's lock guards this, apart from the callback.
struct Queue {
  using Callback = void (*)(hsa_status_t, hsa_queue_t *, void *);

  /// Null if there is no memory for it.
  static std::shared_ptr<Queue> create(System &system, unsigned gpu,
                                       uint32_t size, hsa_queue_type32_t type);
  Queue(System &system, unsigned gpu, amd_queue_t &abi)
      : system(system), gpu(gpu), abi(abi) {}

  /// Reads the published packets up to `index` into `pending`.
  MaybeRefusal ring(uint64_t index);
  /// Drops the first pending packet and hands its slot back to the producer.
  void popPacket();
  /// The index of a published packet for which the doorbell has not rung.
  std::optional<uint64_t> unannouncedPacket() const;

  System &system;
  const unsigned gpu;
  amd_queue_t &abi;
  std::deque<Packet> pending;
  unsigned runningLaunches = 0;
  /// After a failure, or when inactivated or destroyed.
  bool isStopped = false;
  /// The first pending packet is a barrier that a watcher will retry.
  bool isBlocked = false;
  /// The shuffler keeps its packets from starting.
  bool isHeld = false;
  hsaco_emulator_access_handler accessHandler = nullptr;
  void *accessData = nullptr;
  std::optional<uint64_t> suspectedPacket;
  Clock::time_point suspectedSince;

  /// Held while the callback runs, which may destroy the queue.
  std::recursive_mutex callbackMutex;
  Callback callback = nullptr;
  void *callbackData = nullptr;
  ReportHandler reports;
  bool isDestroyed = false;

private:
  hsa_kernel_dispatch_packet_t &slot(uint64_t index) const;
  Packet read(uint64_t index, uint16_t header);
  MaybeRefusal checkFences(uint16_t header, const Packet &packet);

  /// The packets before these indices have been announced, and read.
  uint64_t announced = 0, fetched = 0;
  /// Since the host last heard from this queue: whether its writes have been
  /// made visible to kernels, and whether a kernel's are still hidden from it.
  bool hasAcquired = false, hasUnreleasedWrites = false;
};

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_DISPATCH_QUEUE_H
