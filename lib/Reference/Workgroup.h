// The threads of one block, which run each step together.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_WORKGROUP_H
#define HSACO_LIB_REFERENCE_WORKGROUP_H

#include "Program.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"

#include <chrono>
#include <mutex>

namespace hsaco::reference {

/// Linear ids in the block, in rising order.
using Threads = llvm::ArrayRef<uint16_t>;
using ThreadList = llvm::SmallVector<uint16_t, 256>;

/// What the blocks of a launch share.
struct Execution::State {
  State(const Program &program, const Launch &launch, DeviceMemory &memory);

  /// Makes a buffer that copies this part of the device's memory.
  Buffer &addBuffer(AddressRange range, unsigned elementBytes, bool isReadOnly);
  /// For a pointer that the kernel has loaded. Null if it is in no allocation.
  Buffer *findBuffer(uint64_t address, unsigned elementBytes);
  void markAllUncertain();
  /// Finds poison that the launch has left in global memory.
  void checkOutputs();
  /// Such as "block (1, 0, 0), thread (7, 0, 0)".
  std::string describeThread(uint32_t block, unsigned thread) const;
  /// Reports that `what` is undefined, and where that began.
  Finding describeUndefined(SiteId site, const llvm::Twine &what, Doubt doubt,
                            uint32_t block, unsigned thread) const;

  const Program &program;
  const Launch launch;
  DeviceMemory &memory;
  const uint64_t blockCount;
  const std::chrono::steady_clock::time_point start;
  /// The kernel's first slots.
  std::vector<Scalar> arguments;
  /// For each block, the time of its latest atomic. Empty unless the program
  /// uses their results.
  std::vector<std::atomic<uint32_t>> releases;

  /// Blocks from this one on need not run. Those before it do, so that the
  /// report is the same on any number of cores.
  std::atomic<uint64_t> firstStoppedBlock;
  /// Guards the rest.
  std::mutex mutex;
  std::optional<Finding> finding;
  /// By address.
  std::map<uint64_t, std::unique_ptr<Buffer>> buffers;
  bool hasFollowedPointers = false, isAllUncertain = false;
};

/// Decides which accesses to memory come before which. It counts barriers and
/// atomics, and runs on from one block to the next.
struct Clock {
  uint32_t now = 0, blockStart = 0;
  /// The latest barrier that orders global memory, and workgroup memory.
  std::array<uint32_t, 2> barrier = {};
  /// By thread: its latest atomic, and the latest whose result is used.
  std::vector<uint32_t> release, acquire;
  /// The block's first atomic whose result is used, or zero.
  uint32_t firstAcquire = 0;
};

/// Runs one block after another, on one thread of the host.
class Workgroup {
public:
  Workgroup(const Program &program, unsigned threadCount);
  ~Workgroup();

  /// `onPoll` is called now and then. It may be empty.
  void beginLaunch(Execution::State &execution, std::function<void()> onPoll);
  void runBlock(uint32_t id);

  /// The slot's value in each thread.
  Scalar *operator[](Slot slot) const { return slots + size_t(slot) * pitch; }
  void run(const Steps &steps, Threads threads);
  void copy(Slot to, Slot from, unsigned count = 1);
  void call(const Function &callee, llvm::ArrayRef<Slot> arguments,
            llvm::ArrayRef<Slot> results, SiteId site);
  /// Calls `visit` with the active threads of each wave that has any.
  void forEachWave(llvm::function_ref<void(unsigned first, Threads)> visit);

  /// The block's one buffer for this key.
  Buffer &sharedBuffer(const void *key, uint64_t size);
  /// The running function's buffer for this key, which has `size` bytes for
  /// each thread.
  Buffer &privateBuffer(const void *key, uint64_t size);
  /// For when the device may have written anywhere.
  void markAllUncertain();

  /// Call it in each turn of a loop, to learn whether to go on.
  bool mayContinue(SiteId loop) {
    if (++turns % 1024 == 0)
      poll(loop);
    return !isStopped;
  }
  /// Call it in each turn of a loop that may be waiting for another thread.
  void noteWait(SiteId loop, uint64_t turn);

  /// Each of these stops the block.
  void stop(Finding finding);
  void fail(SiteId site, unsigned thread, const llvm::Twine &message,
            std::vector<Finding::Note> notes = {});
  void failUndefined(SiteId site, unsigned thread, const llvm::Twine &what,
                     Doubt doubt);
  void giveUp(SiteId site, const llvm::Twine &reason);
  /// Fails unless the `count` threads from `first` on have all `arrived`.
  bool requireConverged(SiteId site, const llvm::Twine &what,
                        llvm::StringRef group, Threads arrived, unsigned first,
                        unsigned count);

  const Program &program;
  const unsigned threadCount, waveSize;
  Execution::State *execution = nullptr;
  uint32_t blockId = 0;
  /// The x, y and z of the block, and of each thread.
  std::array<uint32_t, 3> blockIds = {};
  std::vector<std::array<uint32_t, 3>> threadIds;
  Threads active;
  bool isStopped = false;
  Clock clock;

private:
  using Buffers = llvm::SmallDenseMap<const void *, std::unique_ptr<Buffer>>;
  struct Frame {
    std::vector<Scalar> slots;
    Buffers privates;
  };

  /// Null, after giving up, if it would take too much memory.
  Frame *frameFor(const Function &function, SiteId site);
  void poll(SiteId site);

  const size_t pitch;
  Scalar *slots = nullptr;
  Frame *frame = nullptr;
  /// By function, then by how many calls of it are under way.
  std::vector<std::deque<Frame>> frames;
  std::vector<unsigned> callsUnderWay;
  unsigned callDepth = 0;
  size_t frameBytes = 0;
  Buffers shared;
  bool isAllUncertain = false;
  ThreadList allThreads;
  uint64_t turns = 0;
  std::function<void()> onPoll;
};

/// The x, y and z of a linear id.
inline std::array<uint32_t, 3> delinearize(uint32_t id,
                                           std::array<uint32_t, 3> sizes) {
  return {id % sizes[0], id / sizes[0] % sizes[1], id / sizes[0] / sizes[1]};
}

/// An integer as signed, and a float in the fewest digits that identify it.
std::string print(uint64_t bits, ScalarType type);

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_WORKGROUP_H
