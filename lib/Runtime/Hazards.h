// Finds operations on the same bytes that no stream or event orders.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_HAZARDS_H
#define HSACO_LIB_RUNTIME_HAZARDS_H

#include "hsaco/hsa_ext_hsaco.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <array>
#include <bitset>
#include <mutex>
#include <string>
#include <vector>

namespace hsaco {

class Queue;
struct DeviceState;

using Access = hsaco_emulator_access;

/// It judges by the order that the program asked for, not by the one that came
/// about. The emulator says which bytes each kernel used. A race fails the
/// device of the later operation. Safe to call from many threads.
class HazardChecker {
public:
  /// Each operation is compared with this many before it.
  static constexpr size_t window = 1024;

  /// Of the first `count` operations, the recent ones that are not known to be
  /// over. Bit 0 is the last.
  struct Clock {
    uint64_t count = 0;
    std::bitset<window> unordered;
  };

  /// Orders `clock` after `other` too.
  void join(Clock &clock, const Clock &other);
  /// The host has waited, so all that follows is ordered after `clock`.
  void joinHost(const Clock &clock);
  /// Whether `clock` knows no more than the host.
  bool isBehindHost(const Clock &clock);

  /// `name` is a noun, such as "copy".
  void addTransfer(Clock &clock, DeviceState &device, llvm::StringRef name,
                   llvm::StringRef place, llvm::ArrayRef<Access> accesses);
  void addLaunch(Clock &clock, Queue &queue, llvm::StringRef kernel,
                 llvm::StringRef place);
  /// Asks the emulator for the accesses of this queue's kernels.
  void watch(Queue &queue);

private:
  struct Range {
    uint64_t start, end;
  };
  struct Operation {
    uint64_t number = 0;
    DeviceState *device = nullptr;
    /// The kernel's name for a launch.
    std::string name, place;
    std::pair<const Queue *, uint64_t> packet;
    Clock clock;
    /// Sorted and disjoint, by kind of access.
    std::array<std::vector<Range>, 3> ranges;
  };

  Clock current(Clock clock) const;
  Operation &add(Clock &clock, DeviceState &device, llvm::StringRef name,
                 llvm::StringRef place);
  void finish(Operation &operation, llvm::ArrayRef<Access> accesses);
  static void compare(const Operation &earlier, const Operation &later);

  std::mutex mutex;
  uint64_t count = 0;
  /// No operation from this number on is unordered with an earlier one.
  uint64_t rivalsEnd = 0;
  Clock host;
  std::vector<Operation> recent{window};
  /// The numbers of launches whose accesses are still to come.
  llvm::DenseMap<std::pair<const Queue *, uint64_t>, uint64_t> running;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_HAZARDS_H
