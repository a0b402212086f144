// Loads, stores and atomics on buffers, checked for races.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_ACCESSOR_H
#define HSACO_LIB_REFERENCE_ACCESSOR_H

#include "Workgroup.h"

namespace hsaco::reference {

/// Makes the accesses of one operation, each of one scalar of its site's type.
/// It holds on to the last page, which the next thread will likely want too.
class Accessor {
public:
  Accessor(Workgroup &group, SiteId site);
  ~Accessor() { release(); }

  /// The bytes must be inside the buffer.
  Scalar load(Buffer &buffer, uint64_t offset, unsigned thread);
  void store(Buffer &buffer, uint64_t offset, unsigned thread, Scalar value);

  /// The same for each active thread, with `offsets` in their order and values
  /// by thread. Most accesses need no more than a few tests here.
  void loadEach(Buffer &buffer, const uint64_t *offsets, Scalar *values);
  void storeEach(Buffer &buffer, const uint64_t *offsets, const Scalar *values);

  /// Call it once, before the atomics of the active threads.
  void beginAtomics(bool isResultUsed);
  /// Combines `operand` into memory, and returns the old value. If the site's
  /// kind is `Ordered`, `update` makes the new value from the old.
  Scalar atomic(Buffer &buffer, uint64_t offset, unsigned thread,
                Scalar operand, llvm::function_ref<Scalar(Scalar)> update);

private:
  /// The cells of one aligned access.
  struct Cells {
    size_t byte, first, end;
  };

  struct PlainPage;
  template <typename Word>
  size_t loadPlain(size_t next, const uint64_t *offsets, Scalar *values);
  template <typename Word>
  size_t storePlain(size_t next, const uint64_t *offsets, const Scalar *values);

  void select(Buffer &buffer, uint64_t offset);
  Cells cellsAt(Buffer &buffer, uint64_t offset, unsigned size);
  void release();

  Scalar loadAligned(Buffer &buffer, uint64_t offset, unsigned size,
                     unsigned thread);
  void storeAligned(Buffer &buffer, uint64_t offset, unsigned size,
                    unsigned thread, Scalar value);
  Scalar read(const Cells &cells, unsigned size) const;
  Doubt readDoubts(const Cells &cells) const;
  void write(const Cells &cells, unsigned size, Scalar value);

  bool isBefore(const Access &earlier, unsigned thread) const;
  bool mayBeBefore(const Access &earlier, unsigned thread) const;
  /// Fails on a race with `history`. Says whether only atomics prevent one.
  bool check(const History &history, size_t cell, unsigned thread,
             const char *kind);
  bool checkUnordered(const History &history, const Access &earlier,
                      size_t cell, unsigned thread, const char *kind);
  void record(History &history, size_t cell, unsigned thread,
              bool isFragment = false);

  Workgroup &group;
  const SiteId site;
  const ScalarType type;
  const unsigned bytes;

  Buffer *buffer = nullptr;
  Page *page = nullptr;
  uint64_t pageOffset = 0;
  bool holdsLock = false, keepsHistory = false;
  /// How this block is known in the buffer's history, and its latest barrier.
  uint32_t block = 0, barrier = 0;
};

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_ACCESSOR_H
