// Describes the accesses of a memory instruction to observers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_MEMORY_ACCESSDESCRIPTION_H
#define HSACO_LIB_EMULATOR_ISA_MEMORY_ACCESSDESCRIPTION_H

#include "Memory/Span.h"

namespace hsaco::emulator {

HSACO_INLINE uint32_t leastOf(const Chunk &chunk) {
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
HSACO_INLINE void setLows(MemoryAccess &access, const uint32_t *lows,
                          uint32_t addend) {
  uint32_t first = lows[llvm::countr_zero(access.lanes)] + addend;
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

/// Describes all lanes at once, if their addresses are a register plus a scalar
/// and have one high half.
template <unsigned Lanes>
HSACO_INLINE bool describeTogether(const Wave &wave, const Instruction &inst,
                                   MemoryAccess &access) {
  const auto &details = inst.detail<MemoryDetails>();
  const Operand &vector = inst.src[slot::address], &base = inst.src[slot::base];
  bool isLds = details.addressing == Addressing::Lds,
       isBuffer = details.addressing == Addressing::Buffer;
  if (!vector || details.hasIndex ||
      !(isLds || isBuffer || details.addressing == Addressing::Global))
    return false;
  const uint32_t *lows = wave.vgprs[vector.index];
  unsigned first = llvm::countr_zero(access.lanes);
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
    start += llvm::Make_64(lows[maxLanes + first], 0);
  }

  access.space = isLds ? Space::Lds : Space::Global;
  access.size = inst.bytes;
  access.hasOneHigh = true;
  setLows<Lanes>(access, lows, start);
  // The registers are in the order of the sums unless only some of these carry.
  uint32_t leastOffset = access.least - llvm::Lo_32(start),
           mostOffset = access.most - llvm::Lo_32(start);
  access.high[0] = isLds ? 0 : llvm::Hi_32(start + leastOffset);
  return isLds ||
         (leastOffset <= mostOffset &&
          (!isBuffer ||
           uint64_t(mostOffset) + inst.immediate + inst.bytes <= records));
}

/// `forEachAccess` for any instruction, lane by lane.
bool forEachAccessByLane(const Wave &wave, const Instruction &inst,
                         llvm::function_ref<bool(const MemoryAccess &)> visit);

/// Describes what `inst` is about to do to memory, until `visit` returns false.
template <unsigned Lanes, typename Visit>
HSACO_INLINE bool forEachAccess(const Wave &wave, const Instruction &inst,
                                Visit visit) {
  const auto &details = inst.detail<MemoryDetails>();
  MemoryAccess access;
  access.kind = details.access;
  access.lanes = accessingLanes(wave, inst);
  if (!access.lanes)
    return true;
  if (!details.goesToLds && describeTogether<Lanes>(wave, inst, access))
    return visit(access);
  return forEachAccessByLane(wave, inst, visit);
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_MEMORY_ACCESSDESCRIPTION_H
