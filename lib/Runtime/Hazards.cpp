// Tracks which operations are ordered, and compares the others' accesses.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Hazards.h"
#include "DeviceState.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco;

HazardChecker::Clock HazardChecker::current(Clock clock) const {
  clock.unordered = ~(~clock.unordered << (count - clock.count));
  clock.count = count;
  return clock;
}

void HazardChecker::join(Clock &clock, const Clock &other) {
  std::lock_guard guard(mutex);
  clock = current(clock);
  clock.unordered &= current(other).unordered;
}

void HazardChecker::joinHost(const Clock &clock) { join(host, clock); }

bool HazardChecker::isBehindHost(const Clock &clock) {
  std::lock_guard guard(mutex);
  return (current(host).unordered & ~current(clock).unordered).none();
}

HazardChecker::Operation &HazardChecker::add(Clock &clock, DeviceState &device,
                                             StringRef name, StringRef place) {
  clock = current(clock);
  clock.unordered &= current(host).unordered;
  Operation &operation = recent[count % window];
  if (auto old = running.find(operation.packet);
      old != running.end() && old->second == operation.number)
    running.erase(old);
  operation = {count, &device, name.str(), place.str(), {}, clock};
  clock.count = ++count;
  if (clock.unordered.any())
    rivalsEnd = count;
  clock.unordered <<= 1;
  return operation;
}

void HazardChecker::addTransfer(Clock &clock, DeviceState &device,
                                StringRef name, StringRef place,
                                ArrayRef<Access> accesses) {
  std::lock_guard guard(mutex);
  finish(add(clock, device, name, place), accesses);
}

void HazardChecker::addLaunch(Clock &clock, Queue &queue, StringRef kernel,
                              StringRef place) {
  std::lock_guard guard(mutex);
  Operation &operation = add(clock, queue.device, kernel, place);
  operation.packet = {&queue, queue.nextIndex()};
  running[operation.packet] = operation.number;
}

void HazardChecker::watch(Queue &queue) {
  auto onAccesses = [](uint64_t packetIndex, const Access *accesses,
                       size_t count, void *data) {
    auto *queue = static_cast<Queue *>(data);
    HazardChecker &self = *queue->device.hazards;
    std::lock_guard guard(self.mutex);
    auto found = self.running.find({queue, packetIndex});
    if (found == self.running.end())
      return;
    self.finish(self.recent[found->second % window], {accesses, count});
    self.running.erase(found);
  };
  queue.device.agent.hsa.hsaco_emulator_watch_accesses(
      const_cast<hsa_queue_t *>(queue.handle()), onAccesses, &queue);
}

void HazardChecker::finish(Operation &operation, ArrayRef<Access> accesses) {
  std::vector<Access> sorted = accesses;
  sort(sorted,
       [](const Access &a, const Access &b) { return a.address < b.address; });
  for (const Access &access : sorted) {
    std::vector<Range> &ranges = operation.ranges[access.kind];
    uint64_t end = access.address + access.size;
    if (!ranges.empty() && access.address <= ranges.back().end)
      ranges.back().end = std::max(ranges.back().end, end);
    else
      ranges.push_back({access.address, end});
  }
  if (operation.number >= rivalsEnd)
    return;
  for (uint64_t number = count - std::min<uint64_t>(count, window);
       number < count; ++number) {
    auto [first, second] = std::minmax(number, operation.number);
    const Operation &later = recent[second % window];
    if (first != second && later.clock.unordered[second - first - 1])
      compare(recent[first % window], later);
  }
}

/// The first bytes that both hold.
template <typename Range>
static std::optional<Range> findOverlap(const std::vector<Range> &left,
                                        const std::vector<Range> &right) {
  for (auto a = left.begin(), b = right.begin();
       a != left.end() && b != right.end();) {
    Range both{std::max(a->start, b->start), std::min(a->end, b->end)};
    if (both.start < both.end)
      return both;
    ++(a->end < b->end ? a : b);
  }
  return std::nullopt;
}

void HazardChecker::compare(const Operation &earlier, const Operation &later) {
  // Kernels that share an atomic may be ordering themselves with it.
  if (findOverlap(earlier.ranges[HSACO_EMULATOR_ATOMIC],
                  later.ranges[HSACO_EMULATOR_ATOMIC]))
    return;
  auto describe = [](const Operation &operation, size_t kind) -> std::string {
    static constexpr StringLiteral verbs[] = {"reads", "writes", "updates"};
    if (operation.packet.first)
      return formatv("kernel '{0}' {1}", operation.name, verbs[kind]);
    return formatv("a {0} {1}", operation.name,
                   operation.name == "free" ? "releases" : verbs[kind]);
  };
  for (auto [first, firstRanges] : enumerate(earlier.ranges)) {
    for (auto [second, secondRanges] : enumerate(later.ranges)) {
      if (first == HSACO_EMULATOR_READ && second == HSACO_EMULATOR_READ)
        continue;
      std::optional<Range> bytes = findOverlap(firstRanges, secondRanges);
      if (!bytes)
        continue;
      std::string report = formatv(
          "race between streams: {0} {1} bytes at {2:x} that {3}, and no token "
          "or event makes one wait for the other",
          describe(later, second), bytes->end - bytes->start, bytes->start,
          describe(earlier, first));
      for (const Operation *operation : {&later, &earlier})
        if (!operation->place.empty())
          report += formatv("\n  the {0} is at {1}",
                            operation->packet.first
                                ? "launch of '" + operation->name + "'"
                                : operation->name,
                            operation->place);
      return later.device->fail(report);
    }
  }
}
