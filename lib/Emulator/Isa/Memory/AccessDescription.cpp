// Describes the accesses of a memory instruction to observers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory/Addressing.h"

using namespace llvm;
using namespace hsaco::emulator;

/// Gives the other lanes an address, and finds the range and shape.
template <unsigned Lanes>
static HSACO_INLINE void summarize(MemoryAccess &access) {
  unsigned first = countr_zero(access.lanes);
  uint32_t low = access.low[first], high = access.high[first],
           size = access.size;
  if (access.lanes != allLanes(Lanes)) {
    alignas(64) Row filler;
    fillRow<Lanes>(filler, low);
    blendRow<Lanes>(access.low, filler, ~access.lanes);
    fillRow<Lanes>(filler, high);
    blendRow<Lanes>(access.high, filler, ~access.lanes);
  }
  uint32_t least = low, most = low, otherHighs = 0, gaps = 0;
  HSACO_VECTOR_LANES
  for (unsigned lane = 0; lane < Lanes; ++lane) {
    least = std::min(least, access.low[lane]);
    most = std::max(most, access.low[lane]);
    otherHighs |= access.high[lane] ^ high;
    gaps |= access.low[lane] ^ (low + lane * size);
  }
  access.least = least;
  access.most = most;
  access.hasOneHigh = !otherHighs;
  access.isContiguous = !gaps && !otherHighs && least == low;
}

/// Computes all addresses at once, if they are a register plus a scalar.
template <unsigned Lanes>
static HSACO_INLINE bool describeTogether(const Wave &wave,
                                          const Instruction &inst,
                                          MemoryAccess &access) {
  static constexpr Row zeros = {};
  const auto &details = inst.detail<MemoryDetails>();
  const Operand &vector = inst.src[slot::address], &base = inst.src[slot::base];
  if (!vector || details.addsLane)
    return false;
  const uint32_t *lows = wave.vgprs[vector.index], *highs = zeros;
  uint64_t start = inst.immediate;
  uint32_t highMask = ~0u;
  access.space = Space::Global;
  access.size = inst.bytes;
  if (details.addressing == Addressing::Lds) {
    access.space = Space::Lds;
    highMask = 0;
  } else if (details.addressing == Addressing::Global) {
    start += wave.scalar<uint64_t>(base);
    highs = base ? zeros : lows + maxLanes;
  } else if (details.addressing == Addressing::Buffer && !details.hasIndex) {
    BufferDescriptor buffer(wave, base);
    uint32_t most = 0;
    for (unsigned lane = 0; lane < Lanes; ++lane)
      most = std::max(most, lows[lane]);
    if (!buffer.isRaw(wave) || most + start + inst.bytes > buffer.records)
      return false;
    start += buffer.base + wave.scalar<uint32_t>(inst.src[slot::scalarOffset]);
  } else {
    return false;
  }
  HSACO_INDEPENDENT_LANES
  for (unsigned lane = 0; lane < Lanes; ++lane) {
    uint32_t low = lows[lane] + Lo_32(start);
    access.low[lane] = low;
    access.high[lane] =
        (highs[lane] + Hi_32(start) + (low < Lo_32(start))) & highMask;
  }
  summarize<Lanes>(access);
  return true;
}

/// Makes one access of the lanes that agree in space and size.
template <typename AddressOf>
static bool describeByLane(const Wave &wave, MemoryAccess &access,
                           uint64_t lanes, AddressOf addressOf,
                           function_ref<bool(const MemoryAccess &)> visit) {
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
    bool useAvx2 = wave.group->useAvx2;
    (wave.lanes == 32 ? HostVariants<summarize<32>>::pick(useAvx2)
                      : HostVariants<summarize<64>>::pick(useAvx2))(access);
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
  bool useAvx2 = wave.group->useAvx2;
  auto together = wave.lanes == 32
                      ? HostVariants<describeTogether<32>>::pick(useAvx2)
                      : HostVariants<describeTogether<64>>::pick(useAvx2);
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
