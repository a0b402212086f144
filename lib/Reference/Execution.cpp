// The global memory of an interpreted launch, and its comparison with the
// device's.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workgroup.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;

namespace hsaco::reference {

Execution::State::State(const Program &program, const Launch &launch,
                        DeviceMemory &memory)
    : program(program), launch(launch), memory(memory),
      blockCount(SaturatingMultiply<uint64_t>(
          uint64_t(launch.grid[0]) * launch.grid[1], launch.grid[2])),
      start(std::chrono::steady_clock::now()), firstStoppedBlock(blockCount) {}

Buffer &Execution::State::addBuffer(AddressRange range, unsigned elementBytes,
                                    bool isReadOnly) {
  auto fill = [this, range, elementBytes](Page &page, uint64_t offset,
                                          uint64_t size) {
    MutableArrayRef<char> contents(page.bytes.data(), size);
    memory.read(range.begin + offset, contents);
    BitVector isUnwritten =
        memory.findUnwritten(range.begin + offset, contents, elementBytes);
    for (int begin = isUnwritten.find_first(), end = 0; begin >= 0;
         begin = isUnwritten.find_first_in(end, size)) {
      end = isUnwritten.find_first_unset_in(begin, size);
      end = end < 0 ? size : end;
      page.setDoubt(begin, end, Doubt::undefined(Cause::UnwrittenGlobal, 0));
    }
  };
  std::unique_ptr<Buffer> &buffer = buffers[range.begin];
  buffer = std::make_unique<Buffer>(Space::Global, range.size(), fill);
  buffer->address = range.begin;
  buffer->isReadOnly = isReadOnly;
  buffer->isUncertain = isAllUncertain && !isReadOnly;
  return *buffer;
}

Buffer *Execution::State::findBuffer(uint64_t address, unsigned elementBytes) {
  std::lock_guard lock(mutex);
  hasFollowedPointers = true;
  auto after = buffers.upper_bound(address);
  Buffer *before =
      after == buffers.begin() ? nullptr : std::prev(after)->second.get();
  if (before && address - before->address < std::max<uint64_t>(before->size, 1))
    return before;
  std::optional<AddressRange> range = memory.allocationAt(address);
  if (!range ||
      (before &&
       range->begin < before->address + std::max<uint64_t>(before->size, 1)) ||
      (after != buffers.end() && after->first < range->end))
    return nullptr;
  return &addBuffer(*range, elementBytes, !program.writesAnywhere);
}

void Execution::State::markAllUncertain() {
  std::lock_guard lock(mutex);
  if (std::exchange(isAllUncertain, true))
    return;
  for (auto &[address, buffer] : buffers)
    buffer->isUncertain = !buffer->isReadOnly;
  for (auto &[op, buffer] : *program.globals)
    if (buffer)
      buffer->isUncertain = !buffer->isReadOnly;
}

namespace {
/// A value as one store left it, or a cell's worth of what remains of one.
struct StoredValue {
  /// In the page.
  size_t byte;
  ScalarType type;
  Doubt doubt;
  Access store;
};
} // namespace

template <typename Fn>
static void forEachValue(const Program &program, const Page &page, Fn visit) {
  auto storeAt = [&](size_t cell) {
    if (!page.atomics.latest.empty() && page.atomics.latest[cell].site)
      return page.atomics.latest[cell];
    return page.writes.latest.empty() ? Access{} : page.writes.latest[cell];
  };
  auto doubtAt = [&](size_t cell) {
    return page.doubts.empty() ? Doubt() : page.doubts[cell];
  };
  size_t cellCount = page.original.empty() ? 0 : page.cellCount();
  for (size_t cell = 0, count = 1; cell < cellCount;
       cell += std::exchange(count, 1)) {
    Access store = storeAt(cell);
    if (!store.site)
      continue;
    StoredValue value{cell << page.cellShift, program.sites[store.site].type,
                      doubtAt(cell), store};
    count = value.type.bytes() >> page.cellShift;
    bool isWhole = !store.isFragment && (cell & (count - 1)) == 0;
    for (size_t next = cell + 1; isWhole && next < cell + count; ++next)
      isWhole =
          storeAt(next).site == store.site && doubtAt(next) == value.doubt;
    if (!isWhole) {
      count = 1;
      value.type = {8u << page.cellShift};
      value.doubt = value.doubt.reinterpreted();
    }
    visit(value);
  }
}

static Finding describeOutput(const Execution::State &state,
                              const StoredValue &value) {
  return state.describeUndefined(value.store.site, "the output stored here",
                                 value.doubt, value.store.block,
                                 value.store.thread);
}

void Execution::State::checkOutputs() {
  for (auto &[address, buffer] : buffers)
    buffer->forEachPage([&](Page &page, uint64_t) {
      if (page.doubts.empty())
        return;
      forEachValue(program, page, [&](const StoredValue &value) {
        if (!finding && value.doubt.isUndefined() && !value.doubt.isUnwritten())
          finding = describeOutput(*this, value);
      });
    });
}

Execution::Execution(std::unique_ptr<State> state) : state(std::move(state)) {}
Execution::Execution(Execution &&) = default;
Execution::~Execution() = default;

const std::optional<Finding> &Execution::finding() const {
  return state->finding;
}

/// The position of a memref's element that starts `distance` elements in.
static std::optional<SmallVector<int64_t>>
positionOf(int64_t distance, ArrayRef<Scalar> sizes, ArrayRef<Scalar> strides) {
  SmallVector<int64_t> position(sizes.size());
  auto axes = to_vector(seq(sizes.size()));
  sort(axes,
       [&](size_t a, size_t b) { return strides[a].bits > strides[b].bits; });
  for (size_t axis : axes) {
    if (int64_t stride = strides[axis].bits;
        stride > 0 && sizes[axis].bits > 1) {
      position[axis] = distance / stride;
      distance %= stride;
    }
    if (uint64_t(position[axis]) >= sizes[axis].bits)
      return std::nullopt;
  }
  return distance ? std::nullopt : std::optional(position);
}

/// Names the element at `offset`, by the first argument that has it.
static std::string describeElement(const Execution::State &state,
                                   const Buffer &buffer, uint64_t offset,
                                   std::vector<Finding::Note> &notes) {
  ArrayRef<Scalar> slots = state.arguments;
  std::string fallback =
      formatv("byte {0} of the buffer at {1:x}", offset, buffer.address);
  for (auto [index, parameter] : enumerate(state.program.parameters)) {
    ArrayRef<Scalar> own =
        slots.take_front(parameter.isMemRef ? SizesField + 2 * parameter.rank
                                            : parameter.scalarCount);
    slots = slots.drop_front(own.size());
    if (!parameter.isMemRef ||
        own[BufferField].bits != reinterpret_cast<uintptr_t>(&buffer) ||
        offset < own[BaseField].bits)
      continue;
    std::string name = parameter.definition
                           ? "a memref"
                           : formatv("argument {0}", index).str();
    int64_t distance = (offset - own[BaseField].bits) / parameter.elementBytes -
                       own[OffsetField].bits;
    auto position = positionOf(distance, own.slice(SizesField, parameter.rank),
                               own.take_back(parameter.rank));
    if (!position) {
      fallback = formatv("the element at offset {0} from {1}", distance, name);
      continue;
    }
    if (parameter.definition)
      notes.push_back({parameter.definition, "the memref is made here"});
    return formatv("element [{0}] of {1}", iterator_range(*position), name);
  }
  return fallback;
}

static uint64_t bitsAt(ArrayRef<char> bytes, const StoredValue &value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[value.byte], value.type.bytes());
  return value.type.wrap(bits);
}

static Finding describeDifference(const Execution::State &state,
                                  const Buffer &buffer, uint64_t offset,
                                  const StoredValue &value, uint64_t expected,
                                  uint64_t actual) {
  auto show = [&](uint64_t bits) {
    return formatv("{0} ({1:x})", print(bits, value.type), bits).str();
  };
  Finding finding{Finding::Kind::Difference,
                  state.program.sites[value.store.site].op};
  finding.message = formatv(
      "the device left {0} in {1}, but this stores {2}", show(actual),
      describeElement(state, buffer, offset, finding.notes), show(expected));
  if (value.doubt.isBounded() && value.doubt.error())
    finding.message += formatv(" to within {0:e}", value.doubt.error());
  finding.message +=
      ", in " + state.describeThread(value.store.block, value.store.thread);
  return finding;
}

std::optional<Finding> Execution::compare(ValueCounts &counts,
                                          bool isOnlyWriter) const {
  std::optional<Finding> first;
  uint64_t differences = 0;
  std::vector<char> actual;
  auto comparePage = [&](const Buffer &buffer, const Page &page,
                         uint64_t offset) {
    actual = page.bytes;
    state->memory.read(
        buffer.address + offset,
        {actual.data(), std::min<size_t>(buffer.size - offset, actual.size())});
    bool isUncertain = buffer.isUncertain;
    forEachValue(state->program, page, [&](const StoredValue &value) {
      uint64_t expected = bitsAt(page.bytes, value),
               got = bitsAt(actual, value);
      bool isLeftOut = isUncertain || value.doubt.isUnknown();
      ++(isLeftOut                                        ? counts.leftOut
         : value.doubt.isBounded() && value.doubt.error() ? counts.bounded
                                                          : counts.exact);
      if (!isLeftOut && got != expected &&
          !(value.type.format &&
            value.type.format->allows({expected, value.doubt}, got)) &&
          !differences++)
        first = describeDifference(*state, buffer, offset + value.byte, value,
                                   expected, got);
      // What then still differs is where nothing was stored.
      std::memcpy(&actual[value.byte], &page.bytes[value.byte],
                  value.type.bytes());
    });
    if (first || isUncertain || !isOnlyWriter || actual == page.bytes)
      return;
    size_t byte = mismatch(actual, page.bytes).first - actual.begin();
    first = {Finding::Kind::Difference, state->program.sites[1].op};
    first->message = formatv(
        "the device changed {0}, where this kernel stores nothing: a byte went "
        "from "
        "{1:x2} to {2:x2}",
        describeElement(*state, buffer, offset + byte, first->notes),
        unsigned(uint8_t(page.bytes[byte])), unsigned(uint8_t(actual[byte])));
  };
  for (auto &entry : state->buffers)
    if (Buffer &buffer = *entry.second; !buffer.isReadOnly)
      buffer.forEachPage([&](Page &page, uint64_t offset) {
        comparePage(buffer, page, offset);
      });
  if (differences > 1)
    first->message += formatv("; {0} values differ in all", differences);
  return first;
}

void Execution::forEachStored(function_ref<void(const Stored &)> visit) const {
  for (auto &entry : state->buffers) {
    Buffer &buffer = *entry.second;
    if (buffer.isUncertain)
      visit({{buffer.address, buffer.address + buffer.size}});
    std::optional<Stored> run;
    StoredValue firstOfRun;
    auto describe = [&] { return describeOutput(*state, firstOfRun); };
    buffer.forEachPage([&](Page &page, uint64_t offset) {
      forEachValue(state->program, page, [&](const StoredValue &value) {
        uint64_t address = buffer.address + offset + value.byte;
        bool isUnwritten = value.doubt.isUnwritten();
        bool isCopy = isUnwritten &&
                      value.doubt.cause() == Cause::UnwrittenGlobal &&
                      !value.doubt.isComputed();
        if (!run || run->range.end != address ||
            run->isUnwritten != isUnwritten || run->isCopy != isCopy) {
          if (run)
            visit(*run);
          run = {{address, address}, isUnwritten, isCopy, describe};
          firstOfRun = value;
        }
        run->range.end += value.type.bytes();
      });
    });
    if (run)
      visit(*run);
  }
}

std::optional<std::vector<AddressRange>> Execution::buffers() const {
  if (state->hasFollowedPointers)
    return std::nullopt;
  std::vector<AddressRange> ranges;
  for (auto &[address, buffer] : state->buffers)
    ranges.push_back({address, address + buffer->size});
  return ranges;
}

void Execution::forEachInput(
    function_ref<void(uint64_t, ArrayRef<char>)> visit) const {
  for (auto &entry : state->buffers) {
    Buffer &buffer = *entry.second;
    buffer.forEachPage([&](Page &page, uint64_t offset) {
      visit(buffer.address + offset,
            ArrayRef(page.original.empty() ? page.bytes : page.original)
                .take_front(buffer.size - offset));
    });
  }
}

} // namespace hsaco::reference
