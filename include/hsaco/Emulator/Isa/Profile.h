// Counts of what each instruction of a kernel did.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_EMULATOR_ISA_PROFILE_H
#define HSACO_EMULATOR_ISA_PROFILE_H

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <map>
#include <memory>

namespace hsaco::emulator {

/// Counts of instructions are for whole waves.
enum class Metric : uint8_t {
  Instructions,
  // By class. These add up to `Instructions`.
  VectorAlu,
  ScalarAlu,
  Matrix,
  VectorMemory,
  ScalarMemory,
  Lds,
  Branch,
  Other,
  /// Over vector ALU, vector memory and LDS instructions: the lanes that EXEC
  /// enabled, and those that the waves had.
  ActiveLanes,
  Lanes,
  /// Floating-point operations outside the matrix instructions.
  Flops,
  /// Twice the multiply-adds of the matrix instructions.
  MatrixOperations,
  LdsBytes,
  /// The extra passes that accesses took since lanes shared a bank.
  LdsConflicts,
  /// For each vector access: its distinct bytes, and its whole cache lines.
  GlobalBytesUsed,
  GlobalBytesFetched,
  ScratchBytes,
};
constexpr unsigned metricCount = unsigned(Metric::ScratchBytes) + 1;

/// As in reports: "lds_conflicts".
llvm::StringRef metricName(Metric metric);

struct Cost {
  uint64_t &operator[](Metric metric) { return counts[unsigned(metric)]; }
  uint64_t operator[](Metric metric) const { return counts[unsigned(metric)]; }
  Cost &operator+=(const Cost &other) {
    for (unsigned i = 0; i < metricCount; ++i)
      counts[i] += other.counts[i];
    return *this;
  }

  std::array<uint64_t, metricCount> counts{};
};

/// Sums over any number of dispatches of one `Program`. Thread-safe.
class Profile {
public:
  Profile();
  ~Profile();

  /// Returns the costs so far by device address, and starts again from zero.
  /// The `Program` must still exist.
  std::map<uint64_t, Cost> take();

  struct Impl;
  Impl &impl() const { return *state; }

private:
  std::unique_ptr<Impl> state;
};

} // namespace hsaco::emulator

#endif // HSACO_EMULATOR_ISA_PROFILE_H
