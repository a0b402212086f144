// Knows the memory that kernels may use, and which of it was never written.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNNER_VERIFY_ALLOCATIONS_H
#define HSACO_LIB_RUNNER_VERIFY_ALLOCATIONS_H

#include "hsaco/Reference/Interpreter.h"

#include <map>
#include <mutex>

namespace hsaco {

/// The host and its libraries write memory unseen, so a new allocation is
/// filled with a pattern that depends on the address. A byte counts as never
/// written if no write to it was seen and the pattern around it is intact.
class Allocations : public reference::DeviceMemory {
public:
  using Range = reference::AddressRange;
  /// Copies between any two kinds of memory, and waits for that.
  using Copy = std::function<void(void *to, const void *from, uint64_t size)>;
  /// An `Output` is device memory that is always read back.
  enum class Kind { DeviceOnly, HostShared, Registered, Output };

  explicit Allocations(Copy copy) : copy(std::move(copy)) {}

  void add(Range range, Kind kind, bool isNew);
  void remove(uint64_t address, Kind kind);
  void noteWritten(Range range);
  /// For a launch that may have written anywhere.
  void noteAllWritten();
  /// Takes in what a launch has stored. Returns what to report about values
  /// from memory that was never written, if they are now in the host's reach.
  struct Leak {
    reference::Finding finding;
    bool isCopy;
  };
  std::optional<Leak> noteStored(const reference::Execution &execution);
  /// The same for such values that an earlier launch left in `from`.
  std::optional<Leak> noteCopied(uint64_t to, Range from);

  std::optional<Range> allocationAt(uint64_t address) override;
  void read(uint64_t address, llvm::MutableArrayRef<char> to) override;
  llvm::BitVector findUnwritten(uint64_t address, llvm::ArrayRef<char> contents,
                                unsigned elementBytes) override;

private:
  struct Allocation {
    Range range;
    Kind kind;
    /// By byte. Empty means none.
    llvm::BitVector isUnwritten;
    /// By address, the first of some runs of bytes that a launch has filled
    /// from memory that was never written.
    std::map<uint64_t, Leak> leaks;
  };

  Allocation *find(uint64_t address);
  void fill(Range range);

  Copy copy;
  std::recursive_mutex mutex;
  /// By address.
  std::map<uint64_t, Allocation> allocated;
  /// These may overlap.
  std::multimap<uint64_t, uint64_t> registered;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNNER_VERIFY_ALLOCATIONS_H
