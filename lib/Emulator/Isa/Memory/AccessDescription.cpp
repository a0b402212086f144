// Describes the accesses of a memory instruction to observers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory/Span.h"

using namespace llvm;
using namespace hsaco::emulator;

static HSACO_INLINE uint32_t leastOf(const Chunk &chunk) {
#if __has_builtin(__builtin_reduce_min)
  return __builtin_reduce_min(chunk);
#else
  uint32_t least = chunk[0];
  for (unsigned lane = 1; lane < chunkLanes; ++lane)
    least = std::min(least, chunk[lane]);
  return least;
#endif
}

/// Sets `low` to `lows` plus `addend`, and finds its range and shape.
template <unsigned Lanes>
static HSACO_INLINE void setLows(MemoryAccess &access, const uint32_t *lows,
                                 uint32_t addend) {
  uint32_t first = lows[countr_zero(access.lanes)] + addend;
  Chunk least = Chunk{} + first, most = least, gaps = {},
        expected = laneNumbers * access.size + first;
  auto take = [&](unsigned i, const Chunk &low) HSACO_INLINE_LAMBDA {
    chunks(access.low)[i] = low;
    least = low < least ? low : least;
    most = low > most ? low : most;
    gaps |= low ^ expected;
    expected += chunkLanes * access.size;
  };
  if (access.lanes == allLanes(Lanes))
    for (unsigned i = 0; i < Lanes / chunkLanes; ++i)
      take(i, chunks(lows)[i] + addend);
  else
    forEachChunk<Lanes>(access.lanes,
                        [&](unsigned i, const Chunk *selected)
                            HSACO_INLINE_LAMBDA {
                              take(i, ((chunks(lows)[i] + addend) & *selected) |
                                          (first & ~*selected));
                            });
  uint32_t last = first + (Lanes - 1) * access.size;
  access.isContiguous = isZero(gaps) && last > first;
  access.least = access.isContiguous ? first : leastOf(least);
  access.most = access.isContiguous ? last : ~leastOf(~most);
}

/// Completes an access whose lanes have their halves.
template <unsigned Lanes>
static HSACO_INLINE void summarize(MemoryAccess &access) {
  setLows<Lanes>(access, access.low, 0);
  uint32_t high = access.high[countr_zero(access.lanes)];
  access.hasOneHigh = hasOneValue<Lanes>(access.high, access.lanes, high);
  access.isContiguous &= access.hasOneHigh;
  if (access.hasOneHigh)
    access.high[0] = high;
}

/// Describes all lanes at once, if their addresses are a register plus a scalar
/// and have one high half.
template <unsigned Lanes>
static HSACO_INLINE bool describeTogether(const Wave &wave,
                                          const Instruction &inst,
                                          MemoryAccess &access) {
  const auto &details = inst.detail<MemoryDetails>();
  const Operand &vector = inst.src[slot::address], &base = inst.src[slot::base];
  bool isLds = details.addressing == Addressing::Lds,
       isBuffer = details.addressing == Addressing::Buffer;
  if (!vector || details.hasIndex ||
      !(isLds || isBuffer || details.addressing == Addressing::Global))
    return false;
  const uint32_t *lows = wave.vgprs[vector.index];
  unsigned first = countr_zero(access.lanes);
  uint64_t start = inst.immediate;
  uint32_t records = 0;
  if (isBuffer) {
    BufferDescriptor buffer(wave, base);
    if (!buffer.isRaw(wave))
      return false;
    records = buffer.records;
    start += buffer.base + wave.scalar<uint32_t>(inst.src[slot::scalarOffset]);
  } else if (!isLds && base) {
    start += wave.scalar<uint64_t>(base);
  } else if (!isLds) {
    if (!hasOneValue<Lanes>(lows + maxLanes, access.lanes,
                            lows[maxLanes + first]))
      return false;
    start += Make_64(lows[maxLanes + first], 0);
  }

  access.space = isLds ? Space::Lds : Space::Global;
  access.size = inst.bytes;
  access.hasOneHigh = true;
  setLows<Lanes>(access, lows, start);
  // The registers are in the order of the sums unless only some of these carry.
  uint32_t leastOffset = access.least - Lo_32(start),
           mostOffset = access.most - Lo_32(start);
  access.high[0] = isLds ? 0 : Hi_32(start + leastOffset);
  return isLds ||
         (leastOffset <= mostOffset &&
          (!isBuffer ||
           uint64_t(mostOffset) + inst.immediate + inst.bytes <= records));
}

/// Makes one access of the lanes that agree in space and size.
template <typename AddressOf>
static bool describeByLane(const Wave &wave, MemoryAccess &access,
                           uint64_t lanes, AddressOf addressOf,
                           function_ref<bool(const MemoryAccess &)> visit) {
  if (lanes == 1) {
    std::optional<LaneAddress> at = addressOf(0);
    if (!at || !at->size)
      return true;
    access.lanes = 1;
    access.space = at->space;
    access.size = at->size;
    access.low[0] = access.least = access.most = Lo_32(at->address);
    access.high[0] = Hi_32(at->address);
    access.hasOneHigh = true;
    access.isContiguous = false;
    return visit(access);
  }
  while (lanes) {
    access.lanes = 0;
    forEachLane(lanes, [&](unsigned lane) {
      std::optional<LaneAddress> at = addressOf(lane);
      if (at && at->size) {
        if (access.lanes &&
            (at->space != access.space || at->size != access.size))
          return;
        access.space = at->space;
        access.size = at->size;
        access.low[lane] = Lo_32(at->address);
        access.high[lane] = Hi_32(at->address);
        access.lanes |= uint64_t(1) << lane;
      }
      lanes &= ~(uint64_t(1) << lane);
    });
    if (!access.lanes)
      break;
    HostIsa host = wave.group->host;
    (wave.lanes == 32 ? HostVariants<summarize<32>>::pick(host)
                      : HostVariants<summarize<64>>::pick(host))(access);
    if (!visit(access))
      return false;
  }
  return true;
}

bool hsaco::emulator::forEachAccess(
    const Wave &wave, const Instruction &inst,
    function_ref<bool(const MemoryAccess &)> visit) {
  const auto &details = inst.detail<MemoryDetails>();
  uint64_t lanes = accessingLanes(wave, inst);
  if (!lanes)
    return true;
  MemoryAccess access;
  access.kind = details.access;
  access.lanes = lanes;
  HostIsa host = wave.group->host;
  auto together = wave.lanes == 32
                      ? HostVariants<describeTogether<32>>::pick(host)
                      : HostVariants<describeTogether<64>>::pick(host);
  auto source = [&](unsigned lane) { return addressOf(wave, inst, lane); };
  if (together(wave, inst, access)
          ? !visit(access)
          : !describeByLane(wave, access, lanes, source, visit))
    return false;
  access.kind = Access::Write;
  auto destination = [&](unsigned lane) {
    return ldsDestination(wave, inst, lane);
  };
  return !details.goesToLds ||
         describeByLane(wave, access, lanes, destination, visit);
}
