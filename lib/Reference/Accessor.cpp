// Loads, stores and atomics on buffers, checked for races.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Accessor.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;

namespace hsaco::reference {

Accessor::Accessor(Workgroup &group, SiteId site)
    : group(group), site(site), type(group.program.sites[site].type),
      bytes(type.bytes()) {}

void Accessor::release() {
  if (std::exchange(holdsLock, false))
    page->unlock();
}

LLVM_ATTRIBUTE_NOINLINE void Accessor::select(Buffer &next, uint64_t offset) {
  release();
  buffer = &next;
  page = &next.pageAt(offset);
  pageOffset = alignDown(offset, Page::maxBytes);
  bool isGlobal = next.space == Space::Global;
  keepsHistory = !next.isReadOnly && next.space != Space::Private;
  // The start of a block is a barrier, so workgroup memory needs no new
  // history.
  block = isGlobal ? group.blockId : 0;
  barrier = group.clock.barrier[!isGlobal];
  holdsLock = isGlobal && keepsHistory;
  if (holdsLock)
    page->lock();
}

inline Accessor::Cells Accessor::cellsAt(Buffer &next, uint64_t offset,
                                         unsigned size) {
  if (&next != buffer || offset - pageOffset >= Page::maxBytes)
    select(next, offset);
  // Other cores read a read-only page without its lock.
  if (LLVM_UNLIKELY(size >> page->cellShift == 0) && !next.isReadOnly)
    page->split(countr_zero(size));
  size_t byte = offset - pageOffset;
  return {byte, byte >> page->cellShift,
          ((byte + size - 1) >> page->cellShift) + 1};
}

inline bool Accessor::isBefore(const Access &earlier, unsigned thread) const {
  return !earlier.site ||
         (earlier.block == block &&
          (earlier.time < barrier || earlier.thread == thread));
}

/// An atomic releases what its thread did before, and acquires what others have
/// released. Which atomic saw which is not followed, so this errs towards
/// order.
bool Accessor::mayBeBefore(const Access &earlier, unsigned thread) const {
  const Clock &clock = group.clock;
  if (earlier.block == block)
    return clock.release[earlier.thread] > earlier.time &&
           clock.acquire[thread] > earlier.time;
  bool hasAcquired =
      clock.acquire[thread] > clock.blockStart ||
      (clock.firstAcquire && clock.firstAcquire < clock.barrier[1]);
  return hasAcquired && group.execution->releases[earlier.block] > earlier.time;
}

LLVM_ATTRIBUTE_NOINLINE bool
Accessor::checkUnordered(const History &history, const Access &earlier,
                         size_t cell, unsigned thread, const char *kind) {
  if (mayBeBefore(earlier, thread))
    return true;
  if (group.isStopped)
    return false;
  bool isGlobal = buffer->space == Space::Global;
  const char *earlierKind = &history == &page->reads    ? "read"
                            : &history == &page->writes ? "write"
                                                        : "atomic";
  group.fail(
      site, thread,
      formatv("data race: this {0} of {1} memory at byte offset {2} is not "
              "ordered with another thread's {3}",
              kind, isGlobal ? "global" : "workgroup",
              pageOffset + (cell << page->cellShift), earlierKind),
      {{group.program.sites[earlier.site].op,
        formatv("that {0} is here, in {1}{2}", earlierKind,
                group.execution->describeThread(
                    isGlobal ? earlier.block : group.blockId, earlier.thread),
                earlier.block == block
                    ? "; a gpu.barrier between the two would order them"
                    : "; no barrier orders two blocks")}});
  return false;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE bool Accessor::check(const History &history,
                                                  size_t cell, unsigned thread,
                                                  const char *kind) {
  if (history.latest.empty())
    return false;
  bool dependsOnAtomics = false;
  if (!isBefore(history.latest[cell], thread))
    dependsOnAtomics |=
        checkUnordered(history, history.latest[cell], cell, thread, kind);
  if (!history.other.empty() && !isBefore(history.other[cell], thread))
    dependsOnAtomics |=
        checkUnordered(history, history.other[cell], cell, thread, kind);
  return dependsOnAtomics;
}

/// Another block's access stays, since no barrier will order it.
static void keepAsOther(const Access &latest, Access &other, uint32_t block) {
  if (other.block == block || latest.block != block || !other.site)
    other = latest;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE void Accessor::record(History &history,
                                                   size_t cell, unsigned thread,
                                                   bool isFragment) {
  if (LLVM_UNLIKELY(history.latest.empty()))
    history.latest.resize(page->cellCount());
  Access &latest = history.latest[cell];
  if (!isBefore(latest, thread)) {
    if (LLVM_UNLIKELY(history.other.empty()))
      history.other.resize(page->cellCount());
    keepAsOther(latest, history.other[cell], block);
  }
  latest = {site, thread, isFragment, block, group.clock.now};
}

LLVM_ATTRIBUTE_NOINLINE Doubt Accessor::readDoubts(const Cells &cells) const {
  Doubt first = page->doubts[cells.first], doubt;
  unsigned cellBytes = 1 << page->cellShift;
  for (size_t cell = cells.first; cell < cells.end; ++cell) {
    Doubt part = page->doubts[cell];
    if (part.isUndefined())
      part = part.inBytes(maxUIntN(cellBytes)
                          << ((cell - cells.first) * cellBytes));
    else if (part != first || !type.format ||
             (part.isBounded() && part.formatId() != type.format->id))
      part = part.reinterpreted();
    doubt |= part;
    if (first.isBounded() && part.isExact())
      doubt |= Doubt::uncertain();
  }
  if (doubt.isUndefined() && !doubt.site())
    return Doubt::undefined(doubt.cause(), site,
                            buffer->space == Space::Private
                                ? (pageOffset + cells.byte) %
                                      (buffer->size / group.threadCount)
                                : pageOffset + cells.byte)
        .inBytes(doubt.undefinedBytes());
  return doubt;
}

template <typename Word>
static uint64_t readWord(const char *from) {
  Word word;
  std::memcpy(&word, from, sizeof(word));
  return word;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE Scalar Accessor::read(const Cells &cells,
                                                   unsigned size) const {
  const char *from = &page->bytes[cells.byte];
  Scalar value{size == 4   ? readWord<uint32_t>(from)
               : size == 8 ? readWord<uint64_t>(from)
               : size == 2 ? readWord<uint16_t>(from)
                           : readWord<uint8_t>(from)};
  if (!page->doubts.empty() &&
      (cells.end != cells.first + 1 || !page->doubts[cells.first].isExact()))
    value.doubt = readDoubts(cells);
  if (buffer->isUncertain.load(std::memory_order_relaxed))
    value.doubt |= Doubt::uncertain();
  return value;
}

inline void Accessor::write(const Cells &cells, unsigned size, Scalar value) {
  if (buffer->space == Space::Global)
    page->prepareWrite();
  std::memcpy(&page->bytes[cells.byte], &value.bits, size);
  if (!value.doubt.isExact() && page->doubts.empty())
    page->doubts.resize(page->cellCount());
  if (!page->doubts.empty())
    for (size_t cell = cells.first; cell < cells.end; ++cell)
      page->doubts[cell] = value.doubt;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE Scalar Accessor::loadAligned(Buffer &from,
                                                          uint64_t offset,
                                                          unsigned size,
                                                          unsigned thread) {
  Cells cells = cellsAt(from, offset, size);
  Scalar value = read(cells, size);
  for (size_t cell = cells.first; keepsHistory && cell < cells.end; ++cell) {
    if (check(page->writes, cell, thread, "read") ||
        check(page->atomics, cell, thread, "read"))
      value.doubt |= Doubt::uncertain();
    record(page->reads, cell, thread);
  }
  return value;
}

Scalar Accessor::load(Buffer &from, uint64_t offset, unsigned thread) {
  Scalar value;
  if (LLVM_LIKELY((offset & (bytes - 1)) == 0)) {
    value = loadAligned(from, offset, bytes, thread);
  } else {
    for (unsigned i = 0; i < bytes; ++i) {
      Scalar byte = loadAligned(from, offset + i, 1, thread);
      value.bits |= byte.bits << 8 * i;
      value.doubt |= byte.doubt.isUndefined() ? byte.doubt.inBytes(1 << i)
                                              : byte.doubt.reinterpreted();
    }
  }
  value.bits = type.wrap(value.bits);
  return value;
}

void Accessor::storeAligned(Buffer &to, uint64_t offset, unsigned size,
                            unsigned thread, Scalar value) {
  Cells cells = cellsAt(to, offset, size);
  if (!keepsHistory)
    return write(cells, size, value);

  // Threads that store the same value leave the same result in any order.
  Scalar old = read(cells, size);
  bool isSame = old.bits == value.bits &&
                old.doubt.isUndefined() == value.doubt.isUndefined();
  for (size_t cell = cells.first; cell < cells.end; ++cell) {
    bool dependsOnAtomics = check(page->atomics, cell, thread, "write");
    check(page->reads, cell, thread, "write");
    if (!isSame)
      dependsOnAtomics |= check(page->writes, cell, thread, "write");
    else if (!page->writes.latest.empty() &&
             !isBefore(page->writes.latest[cell], thread))
      value.doubt |= old.doubt;
    if (dependsOnAtomics)
      value.doubt |= Doubt::uncertain();
    record(page->writes, cell, thread, /*isFragment=*/size != bytes);
    if (!page->atomics.latest.empty())
      page->atomics.latest[cell] = {};
  }
  if (!page->atomicSums.empty())
    page->atomicSums.erase(
        page->atomicSums.lower_bound(alignDown(cells.byte, 8) +
                                     (size >= 4 ? cells.byte % 8 : 0)),
        page->atomicSums.lower_bound(cells.byte + size));
  write(cells, size, value);
}

void Accessor::store(Buffer &to, uint64_t offset, unsigned thread,
                     Scalar value) {
  if (to.isReadOnly)
    return group.fail(site, thread, "this writes to a constant global");
  unsigned allBytes = maxUIntN(bytes);
  unsigned undefinedBytes = value.doubt.undefinedBytes() & allBytes;
  if ((offset & (bytes - 1)) == 0 &&
      (!value.doubt.isUndefined() || undefinedBytes == allBytes))
    return storeAligned(to, offset, bytes, thread, value);
  for (unsigned i = 0; i < bytes; ++i)
    storeAligned(to, offset + i, 1, thread,
                 {value.bits >> 8 * i & 255,
                  value.doubt.isUndefined()
                      ? value.doubt.inBytes(undefinedBytes >> i & 1)
                      : value.doubt.reinterpreted()});
}

/// The current page's state, in values that a loop can keep in registers.
struct Accessor::PlainPage {
  explicit PlainPage(const Accessor &accessor)
      : start(accessor.pageOffset), shift(accessor.page->cellShift),
        block(accessor.block), barrier(accessor.barrier),
        now(accessor.group.clock.now) {
    Page &page = *accessor.page;
    auto cellsOf = [](auto &cells) {
      return cells.empty() ? nullptr : cells.data();
    };
    bytes = page.bytes.data();
    doubts = cellsOf(page.doubts);
    reads = cellsOf(page.reads.latest);
    otherReads = cellsOf(page.reads.other);
    writes = cellsOf(page.writes.latest);
    isUsable = (1u << shift == accessor.bytes ||
                (accessor.buffer->isReadOnly && !doubts)) &&
               page.atomics.latest.empty() && page.writes.other.empty() &&
               !accessor.buffer->isUncertain && !accessor.group.isStopped;
  }

  bool isBefore(const Access *history, size_t cell, unsigned thread) const {
    if (!history)
      return true;
    const Access &earlier = history[cell];
    return (earlier.block == block &&
            (earlier.time < barrier || earlier.thread == thread)) ||
           !earlier.site;
  }

  uint64_t start;
  unsigned shift;
  uint32_t block, barrier, now;
  char *bytes;
  /// Each is null if the page has none.
  Doubt *doubts;
  Access *reads, *otherReads, *writes;
  bool isUsable;
};

/// These two go on from the `next` active thread, as long as the accesses are
/// aligned, exact, ordered and on the current page. They return where they
/// stop.
template <typename Word>
size_t Accessor::loadPlain(size_t next, const uint64_t *offsets,
                           Scalar *values) {
  const PlainPage plain(*this);
  const Threads threads = group.active;
  const uint64_t mask = type.wrap(~uint64_t(0));
  const SiteId ownSite = site;
  const Access *shared =
      group.program.usesAtomicResults ? nullptr : plain.otherReads;
  if (!plain.isUsable || (keepsHistory && !plain.reads))
    return next;
  for (; next < threads.size(); ++next) {
    uint64_t byte = offsets[next] - plain.start;
    size_t cell = byte / sizeof(Word);
    unsigned thread = threads[next];
    if (byte & ~(Page::maxBytes - sizeof(Word)) ||
        (plain.doubts && !plain.doubts[cell].isExact()))
      break;
    // Once two threads have read it since the barrier, any write races with one
    // of them, and a third has nothing to add.
    bool isShared = shared && shared[cell].time >= plain.barrier &&
                    shared[cell].block == plain.block;
    if (!isShared && plain.reads) {
      if (!plain.isBefore(plain.writes, cell, thread))
        break;
      if (!plain.isBefore(plain.reads, cell, thread)) {
        if (!plain.otherReads)
          break;
        keepAsOther(plain.reads[cell], plain.otherReads[cell], plain.block);
      }
      plain.reads[cell] = {ownSite, thread, false, plain.block, plain.now};
    }
    values[thread] = {readWord<Word>(plain.bytes + byte) & mask};
  }
  return next;
}

template <typename Word>
size_t Accessor::storePlain(size_t next, const uint64_t *offsets,
                            const Scalar *values) {
  const PlainPage plain(*this);
  const Threads threads = group.active;
  const SiteId ownSite = site;
  if (!plain.isUsable || (keepsHistory && !plain.writes))
    return next;
  for (; next < threads.size(); ++next) {
    uint64_t byte = offsets[next] - plain.start;
    size_t cell = byte / sizeof(Word);
    unsigned thread = threads[next];
    if (byte & ~(Page::maxBytes - sizeof(Word)) ||
        !values[thread].doubt.isExact() ||
        !plain.isBefore(plain.writes, cell, thread) ||
        !plain.isBefore(plain.reads, cell, thread) ||
        !plain.isBefore(plain.otherReads, cell, thread))
      break;
    if (plain.writes)
      plain.writes[cell] = {ownSite, thread, false, plain.block, plain.now};
    if (plain.doubts)
      plain.doubts[cell] = {};
    std::memcpy(plain.bytes + byte, &values[thread].bits, sizeof(Word));
  }
  return next;
}

void Accessor::loadEach(Buffer &from, const uint64_t *offsets, Scalar *values) {
  auto goOn = bytes == 4   ? &Accessor::loadPlain<uint32_t>
              : bytes == 8 ? &Accessor::loadPlain<uint64_t>
              : bytes == 2 ? &Accessor::loadPlain<uint16_t>
                           : &Accessor::loadPlain<uint8_t>;
  for (size_t next = 0; next < group.active.size();
       next = (this->*goOn)(next + 1, offsets, values))
    values[group.active[next]] = load(from, offsets[next], group.active[next]);
}

void Accessor::storeEach(Buffer &to, const uint64_t *offsets,
                         const Scalar *values) {
  auto goOn = bytes == 4   ? &Accessor::storePlain<uint32_t>
              : bytes == 8 ? &Accessor::storePlain<uint64_t>
              : bytes == 2 ? &Accessor::storePlain<uint16_t>
                           : &Accessor::storePlain<uint8_t>;
  for (size_t next = 0; next < group.active.size();
       next = (this->*goOn)(next + 1, offsets, values)) {
    store(to, offsets[next], group.active[next], values[group.active[next]]);
    if (group.isStopped)
      return;
  }
}

void Accessor::beginAtomics(bool isResultUsed) {
  Clock &clock = group.clock;
  ++clock.now;
  for (unsigned thread : group.active) {
    clock.release[thread] = clock.now;
    // Otherwise nothing keeps this atomic from being the first.
    if (isResultUsed)
      clock.acquire[thread] = clock.now;
  }
  if (isResultUsed && !clock.firstAcquire)
    clock.firstAcquire = clock.now;
  if (group.program.usesAtomicResults)
    group.execution->releases[group.blockId] = clock.now;
}

Scalar Accessor::atomic(Buffer &target, uint64_t offset, unsigned thread,
                        Scalar operand, function_ref<Scalar(Scalar)> update) {
  if (target.isReadOnly || offset % bytes) {
    group.fail(site, thread,
               target.isReadOnly ? "this writes to a constant global"
                                 : "this atomic is not aligned to its size");
    return {};
  }
  Combining kind = group.program.sites[site].atomic;
  Cells cells = cellsAt(target, offset, bytes);
  Scalar old = read(cells, bytes);
  old.bits = type.wrap(old.bits);

  auto commutesWith = [&](const std::vector<Access> &accesses, size_t cell) {
    if (accesses.empty() || isBefore(accesses[cell], thread))
      return true;
    const Site &other = group.program.sites[accesses[cell].site];
    return kind != Combining::Ordered && other.atomic == kind &&
           other.type.bits == type.bits && other.type.format == type.format;
  };
  bool dependsOnOrder = false;
  for (size_t cell = cells.first; keepsHistory && cell < cells.end; ++cell) {
    dependsOnOrder |= check(page->writes, cell, thread, "atomic") ||
                      !commutesWith(page->atomics.latest, cell) ||
                      !commutesWith(page->atomics.other, cell);
    check(page->reads, cell, thread, "atomic");
    record(page->atomics, cell, thread);
  }

  Scalar next;
  if (type.format && (kind == Combining::Add || kind == Combining::Mul)) {
    Reduction own(kind, type, {}, /*mayFlush=*/true), *terms = &own;
    own.add(old);
    if (kind == Combining::Add && keepsHistory)
      terms = &page->atomicSums.try_emplace(cells.byte, own).first->second;
    terms->add(operand);
    next = terms->result();
    if (old.doubt.isUnknown())
      next.doubt |= old.doubt.spread();
  } else {
    next = kind == Combining::Ordered ? update(old)
                                      : combine(kind, type, old, operand);
  }
  if (kind != Combining::Add || !type.format)
    page->atomicSums.erase(cells.byte);
  if (dependsOnOrder)
    next.doubt |= Doubt::uncertain();
  write(cells, bytes, next);

  // Another atomic may come first, even one of a later block or launch.
  if (keepsHistory)
    old.doubt |= Doubt::uncertain();
  return old;
}

} // namespace hsaco::reference
