// The fast path of vector memory access: all lanes within one allocation.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_MEMORY_SPAN_H
#define HSACO_LIB_EMULATOR_ISA_MEMORY_SPAN_H

#include "Memory/Addressing.h"

namespace hsaco::emulator {

template <unsigned Lanes>
HSACO_INLINE bool hasOneValue(const uint32_t *row, uint64_t exec,
                              uint32_t value) {
  Chunk differences = {};
  forEachChunk<Lanes>(
      exec, [&](unsigned i, const Chunk *selected) HSACO_INLINE_LAMBDA {
        differences |= (chunks(row)[i] ^ value) & *selected;
      });
  return isZero(differences);
}

/// Finds what to add to offsets from the global address `start` to reach the
/// host's bytes. Returns false unless one allocation has those from `least` to
/// `end`.
HSACO_INLINE bool findOrigin(Group &group, uint64_t start, uint32_t least,
                             uint64_t end, Access access, uintptr_t &origin) {
  const MemoryRegion *region = group.regions.find(start + least);
  if (!region || start + end - region->address > region->size ||
      (access != Access::Read && !region->writable))
    return false;
  group.globalReads += access != Access::Write;
  origin = uintptr_t(region->bytes) + (start - region->address);
  return true;
}

/// The addresses of a wave as one host pointer and an offset for each lane.
class Span {
public:
  enum Shape { Uniform, Contiguous, Scattered };

  /// Checks an access of `size` bytes by the lanes of `exec`, which
  /// is not empty. Returns false unless all are plainly
  /// in bounds: `locateLane` then sorts it out.
  template <unsigned Lanes>
  HSACO_INLINE bool locate(Wave &wave, const Instruction &inst, uint64_t exec,
                           unsigned size, Access access) {
    const Operand &vector = inst.src[slot::address],
                  &scalar = inst.src[slot::base];
    Addressing addressing = inst.detail<MemoryDetails>().addressing;
    Space space = addressing == Addressing::Lds ? Space::Lds : Space::Private;
    // A global address is `start` plus the register. The others wrap at 32
    // bits.
    uint64_t start = inst.immediate;
    if (addressing == Addressing::Scratch) {
      start += wave.scalar<uint32_t>(scalar);
    } else if (addressing == Addressing::Global && scalar) {
      space = Space::Global;
      start += wave.scalar<uint64_t>(scalar);
    } else if (addressing == Addressing::Buffer) {
      return locateInBuffer<Lanes>(wave, inst, exec, size, access);
    } else if (addressing != Addressing::Lds) {
      const uint32_t *highs = wave.vgprs[vector.index + 1];
      uint32_t high = highs[llvm::countr_zero(exec)];
      if (!hasOneValue<Lanes>(highs, exec, high))
        return false;
      if (addressing == Addressing::Flat && high == sharedApertureHigh)
        space = Space::Lds;
      else if (addressing == Addressing::Global || high != privateApertureHigh)
        space = Space::Global;
      start += uint64_t(high) << 32;
    }
    measure<Lanes>(wave, vector, exec, size,
                   space == Space::Global ? 0 : uint32_t(start));
    return resolve<Lanes>(wave, space, start, size, access);
  }

  uint8_t *at(unsigned lane) const {
    return reinterpret_cast<uint8_t *>(origin + offsets[lane]);
  }

  /// An inactive lane has the offset of an active one.
  alignas(64) Row offsets;
  Shape shape;

private:
  /// Sets the offsets, their shape and their range.
  template <unsigned Lanes>
  HSACO_INLINE void measure(const Wave &wave, const Operand &vector,
                            uint64_t exec, unsigned size, uint32_t addend) {
    static constexpr Row zeros = {};
    const uint32_t *row = vector ? wave.vgprs[vector.index] : zeros;
    uint32_t first = row[llvm::countr_zero(exec)] + addend;
    Chunk notUniform = {}, notContiguous = {};
    Chunk expected = laneNumbers * size + first;
    auto take = [&](unsigned i, const Chunk &offset) HSACO_INLINE_LAMBDA {
      chunks(offsets)[i] = offset;
      notUniform |= offset ^ first;
      notContiguous |= offset ^ (expected + chunkLanes * size * i);
    };
    if (exec == allLanes(Lanes)) {
      for (unsigned i = 0; i < Lanes / chunkLanes; ++i)
        take(i, chunks(row)[i] + addend);
    } else {
      forEachChunk<Lanes>(exec, [&](unsigned i,
                                    const Chunk *selected) HSACO_INLINE_LAMBDA {
        take(i, ((chunks(row)[i] + addend) & *selected) | (first & ~*selected));
      });
    }

    least = most = first;
    if (isZero(notUniform)) {
      shape = Uniform;
    } else if (isZero(notContiguous) && first + (Lanes - 1) * size > first) {
      shape = Contiguous;
      most += (Lanes - 1) * size;
    } else {
      shape = Scattered;
      uint32_t low = first, high = first;
      HSACO_VECTOR_LANES
      for (unsigned lane = 0; lane < Lanes; ++lane) {
        low = std::min(low, offsets[lane]);
        high = std::max(high, offsets[lane]);
      }
      least = low;
      most = high;
    }
  }

  template <unsigned Lanes>
  HSACO_INLINE bool resolve(Wave &wave, Space space, uint64_t start,
                            unsigned size, Access access) {
    Group &group = *wave.group;
    uint64_t end = uint64_t(most) + size;
    if (space == Space::Global) {
      if (!findOrigin(group, start, least, end, access, origin))
        return false;
    } else if (space == Space::Lds) {
      if (end > group.ldsBytes)
        return false;
      origin = uintptr_t(group.lds);

    } else {
      if (end > wave.scratchBytes)
        return false;
      if (end > wave.scratchPoisoned)
        reachScratch(wave, end);
      origin = uintptr_t(wave.scratch);
      shape = Scattered;
      for (unsigned lane = 0, stride = wave.scratchStride; lane < Lanes; ++lane)
        offsets[lane] += lane * stride;
    }

    return true;
  }

  /// Takes private memory, and raw buffers with every lane in range.
  template <unsigned Lanes>
  HSACO_INLINE bool locateInBuffer(Wave &wave, const Instruction &inst,
                                   uint64_t exec, unsigned size,
                                   Access access) {
    BufferDescriptor buffer(wave, inst.src[slot::base]);
    uint64_t start =
        buffer.base + wave.scalar<uint32_t>(inst.src[slot::scalarOffset]);
    bool isScratch = buffer.isScratch();

    if (inst.detail<MemoryDetails>().hasIndex ||
        !(isScratch || buffer.isRaw(wave)))
      return false;
    measure<Lanes>(wave, inst.src[slot::address], exec, size,
                   inst.immediate + (isScratch ? uint32_t(start) / Lanes : 0));
    return (isScratch || uint64_t(most) + size <= buffer.records) &&
           resolve<Lanes>(wave, isScratch ? Space::Private : Space::Global,
                          start, size, access);
  }

  uintptr_t origin;
  uint32_t least, most;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_MEMORY_SPAN_H
