// One kernel dispatch packet: its checks, and its state while it runs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_DISPATCH_LAUNCH_H
#define HSACO_LIB_EMULATOR_HSA_DISPATCH_LAUNCH_H

#include "Dispatch/Footprint.h"
#include "Loader/Executables.h"
#include "Threads.h"

namespace hsaco::emulator::hsa {

struct System;
struct Queue;

/// Why a queue stops.
struct Failure : Refusal {
  /// A page fault goes to the system event handlers, not to the queue's
  /// callback.
  std::optional<uint64_t> faultAddress;
  bool isReadOnlyFault = false;
};

/// As `DeviceMemory`, it adds its own copy of the packet to the device's: the
/// slot in the ring may be reused while the kernel runs.
class Launch final : public DeviceMemory {
public:
  Launch(System &system, unsigned gpu,
         const hsa_kernel_dispatch_packet_t &packet, uint64_t queueAddress,
         uint64_t packetIndex);

  /// Checks the packet and remembers its arguments. Nothing below is valid
  /// before this has succeeded.
  MaybeRefusal prepare();
  /// Refuses arguments that have changed or were freed since `prepare`.
  MaybeRefusal checkArgumentsKept() const;
  /// Whether a hostcall request waits for the host to take it.
  bool hasPendingHostcall() const;

  std::optional<MemoryRegion> find(uint64_t address) const override;
  std::array<uint32_t, 3> workgroupId(uint64_t index) const;
  /// Puts "kernel 'name': " before `message`.
  Refusal refusal(hsa_status_t status, const llvm::Twine &message) const;

  System &system;
  const unsigned gpu;
  alignas(64) hsa_kernel_dispatch_packet_t packet;
  LoadedKernel code;
  Dispatch dispatch;
  std::array<uint32_t, 3> workgroupsPerDimension{};
  uint64_t workgroups = 0;
  uint32_t wavesPerWorkgroup = 0;
  /// 0 if the kernel has none.
  uint64_t hostcallBuffer = 0;
  hsa_signal_t hostcallDoorbell{0};

  /// Null unless the client asks which bytes the kernel uses.
  std::unique_ptr<Footprint> footprint;
  void recordFootprint();

  Clock::time_point startTime;
  std::atomic<bool> isCancelled{false};
  /// Those whose workgroups all wait in loops, with no room or need for more.
  std::atomic<unsigned> spinningWorkers{0};
  /// The first workgroup that no worker has claimed.
  alignas(64) std::atomic<uint64_t> nextWorkgroup{0};

  // The scheduler's lock guards these.
  std::shared_ptr<Queue> queue;
  unsigned workers = 0;
  /// A worker has left, so nothing remains for another to join.
  bool isDraining = false;
  std::optional<Failure> failure;

private:
  MaybeRefusal checkShape();
  MaybeRefusal checkSegments() const;
  MaybeRefusal checkArguments();
  MaybeRefusal checkHostcallBuffer();

  uint64_t argumentsHash = 0;
};

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_DISPATCH_LAUNCH_H
