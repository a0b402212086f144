// The interpreter's copy of a piece of memory, and who accessed each part.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Buffer.h"

#include <thread>

using namespace llvm;

namespace hsaco::reference {

void Page::lock() {
  while (isLocked.exchange(true, std::memory_order_acquire))
    while (isLocked.load(std::memory_order_relaxed))
      std::this_thread::yield();
}

template <typename T>
static void repeatEach(std::vector<T> &cells, unsigned shift) {
  std::vector<T> finer(cells.size() << shift);
  for (auto [index, cell] : enumerate(finer))
    cell = cells[index >> shift];
  cells = std::move(finer);
}

void Page::split(unsigned shift) {
  if (shift >= cellShift)
    return;
  unsigned factor = cellShift - shift;
  repeatEach(doubts, factor);
  for (History *history : {&reads, &writes, &atomics}) {
    repeatEach(history->latest, factor);
    repeatEach(history->other, factor);
  }
  cellShift = shift;
}

void Page::setDoubt(size_t begin, size_t end, Doubt doubt) {
  split(countr_zero(begin | end));
  doubts.resize(cellCount());
  std::fill(doubts.begin() + (begin >> cellShift),
            doubts.begin() + (end >> cellShift), doubt);
}

static Doubt unwritten() { return Doubt::undefined(Cause::UnwrittenLocal, 0); }

Buffer::Buffer(Space space, uint64_t size, Filler fill)
    : space(space), size(size), fill(std::move(fill)),
      pages(divideCeil(size, Page::maxBytes)) {}

Buffer::Buffer(Space space, uint64_t size)
    : Buffer(space, size, [](Page &page, uint64_t, uint64_t) {
        page.setDoubt(0, page.bytes.size(), unwritten());
      }) {}

Buffer::~Buffer() {
  for (Page *page : pages)
    delete page;
}

Page &Buffer::createPage(size_t index) {
  uint64_t offset = index * Page::maxBytes;
  uint64_t length = std::min(size - offset, Page::maxBytes);
  auto page = std::make_unique<Page>();
  page->bytes.resize(alignTo(length, 8));
  fill(*page, offset, length);
  Page *existing = nullptr;
  return pages[index].compare_exchange_strong(existing, page.get())
             ? *page.release()
             : *existing;
}

void Buffer::forEachPage(function_ref<void(Page &, uint64_t)> visit) {
  for (auto [index, page] : enumerate(pages))
    if (page)
      visit(*page, index * Page::maxBytes);
}

void Buffer::forget(uint64_t begin, uint64_t end) {
  for (uint64_t start = alignDown(begin, Page::maxBytes); start < end;
       start += Page::maxBytes) {
    Page *page = pages[start / Page::maxBytes];
    if (!page)
      continue;
    page->setDoubt(std::max(begin, start) - start,
                   std::min(alignTo(end - start, 8), page->bytes.size()),
                   unwritten());
    page->atomicSums.clear();
  }
}

} // namespace hsaco::reference
