// What the waves of one dispatch have done to global memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OBSERVERS_GLOBALSHADOW_H
#define HSACO_LIB_EMULATOR_ISA_OBSERVERS_GLOBALSHADOW_H

#include "Observers/Shadow.h"

#include "llvm/ADT/DenseMap.h"

#include <mutex>

namespace hsaco::emulator {

/// Shared by the threads that run a dispatch; each workgroup uses it through a
/// `Visitor`.
///
/// A clock ticks at each barrier and at each release, which is an atomic or a
/// store to a flag. An acquire is an atomic that returns a value, or a load of
/// a flag. An access is ordered before another workgroup's if its own workgroup
/// has released since and the other has acquired since, and likewise between
/// waves. That holds for every real chain of synchronisation and for some
/// others, so it can miss a race but does not invent one.
class GlobalShadow {
public:
  GlobalShadow();
  ~GlobalShadow();

  /// The one of `dispatch`, which the first call makes.
  static GlobalShadow &of(const Dispatch &dispatch);

  class Visitor;

private:
  struct Entry;
  struct Page;
  /// Guards some of the pages, and the memory that they stand for.
  struct alignas(64) Stripe {
    std::mutex mutex;
    llvm::DenseMap<uint64_t, std::unique_ptr<Page>> pages;
    Page *recent = nullptr;
  };
  /// ThreadSanitizer follows fewer than 64 locks of one thread.
  static constexpr unsigned stripeCount = 32;

  std::array<Stripe, stripeCount> stripes;
  alignas(64) std::atomic<uint64_t> clock{0};
  /// By a hash of the workgroup.
  std::array<std::atomic<uint64_t>, 1024> lastRelease{};
  /// By a hash of the allocation.
  std::array<std::atomic<bool>, 1024> isWritten{};
  /// How much more to record of loads from allocations that have not been
  /// written. Most never are, and such loads are most of the accesses.
  std::atomic<int64_t> readOnlyBudget{1 << 16};
};

class GlobalShadow::Visitor {
public:
  void start(const Group &group, unsigned waves);
  void passBarrier();

  /// Enters an access, and adds its conflicts. Its memory stays locked until
  /// `unlock`, so that the records agree with the contents.
  void record(Wave &wave, const Instruction &inst, const MemoryAccess &access,
              bool isHandshake, uint64_t when, Waves acquaintances,
              Conflicts &conflicts);
  /// The write that was last recorded repeats the value of the one that it met.
  void excuseReadsOf(const Conflict &conflict);
  void unlock() {
    forEachLane(std::exchange(heldStripes, 0),
                [&](unsigned i) { shadow->stripes[i].mutex.unlock(); });
  }

  const AccessLog &log() const { return loads; }

private:
  struct Request;

  bool needsRecord(Group &group, const MemoryAccess &access, bool isHandshake);
  void lock(const MemoryAccess &access);
  Page &pageAt(uint64_t address);
  bool isOrdered(const Entry &entry, const Request &request) const;
  void release(uint32_t group, unsigned wave, uint64_t time);
  void recordLine(const Request &request, uint64_t address, uint64_t bytes);

  GlobalShadow *shadow = nullptr;
  uint32_t groupId = 0, heldStripes = 0;
  uint64_t lastBarrier = 0, lastAcquire = 0;
  /// Whether a record has been made since the last barrier.
  bool hasRecords = false;
  std::array<uint64_t, 32> waveReleases{}, waveAcquires{};
  AccessLog loads;
};

/// The id in the grid of the workgroup with that `Conflict::otherGroup`.
std::array<uint32_t, 3> workgroupIdOf(const Dispatch &dispatch,
                                      uint32_t linearId);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OBSERVERS_GLOBALSHADOW_H
