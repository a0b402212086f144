// The interpreter's copy of a piece of memory, and who accessed each part.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_BUFFER_H
#define HSACO_LIB_REFERENCE_BUFFER_H

#include "Reduction.h"

#include "hsaco/Reference/Interpreter.h"

#include <atomic>
#include <map>

namespace hsaco::reference {

enum class Space { Global, Workgroup, Private };

/// One thread's access to one cell.
struct Access {
  /// Zero if there was none.
  uint32_t site : siteBits;
  uint32_t thread : 10;
  /// Whether the cell holds only one byte of the value.
  uint32_t isFragment : 1;
  /// The block's linear id, and the time on its clock.
  uint32_t block, time;
};

/// For each cell of a page, the latest access of one kind, and an earlier one
/// that nothing orders with it. An access that races with any earlier one races
/// with one of those two. Each vector stays empty until it is needed.
struct History {
  std::vector<Access> latest, other;
};

/// Divided into cells as large as the smallest value that was accessed in it.
struct Page {
  static constexpr uint64_t maxBytes = 16 << 10;

  void lock();
  void unlock() { isLocked.store(false, std::memory_order_release); }
  size_t cellCount() const { return bytes.size() >> cellShift; }
  /// Makes cells of at most `1 << shift` bytes.
  void split(unsigned shift);
  /// Gives bytes `begin` to `end` this doubt.
  void setDoubt(size_t begin, size_t end, Doubt doubt);
  /// Marks it as written, keeping what it held.
  void prepareWrite() {
    if (original.empty())
      original = bytes;
  }

  /// Padded to a multiple of eight.
  std::vector<char> bytes, original;
  unsigned cellShift = 3;
  /// By cell. Empty means that all are exact.
  std::vector<Doubt> doubts;
  History reads, writes, atomics;
  /// By offset, what float atomics have added since the last other store.
  std::map<uint32_t, Reduction> atomicSums;

private:
  std::atomic<bool> isLocked = false;
};

/// Its pages come into being when they are first touched.
class Buffer {
public:
  /// Fills a new page, whose bytes are zero, for this offset in the buffer.
  using Filler = std::function<void(Page &, uint64_t offset, uint64_t size)>;

  Buffer(Space space, uint64_t size, Filler fill);
  /// Memory that has never been written.
  Buffer(Space space, uint64_t size);
  ~Buffer();

  Page &pageAt(uint64_t offset) {
    Page *page = pages[offset / Page::maxBytes].load(std::memory_order_acquire);
    return page ? *page : createPage(offset / Page::maxBytes);
  }
  void forEachPage(llvm::function_ref<void(Page &, uint64_t offset)> visit);
  /// Makes these bytes of a workgroup or private buffer never written.
  void forget(uint64_t begin, uint64_t end);

  const Space space;
  const uint64_t size;
  /// Of the device's memory that it copies, or zero.
  uint64_t address = 0;
  /// Nothing can race on such a buffer, so no history is kept.
  bool isReadOnly = false;
  /// Set once the device may have written it elsewhere than the interpreter.
  std::atomic<bool> isUncertain = false;

private:
  Page &createPage(size_t index);

  Filler fill;
  std::vector<std::atomic<Page *>> pages;
};

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_BUFFER_H
