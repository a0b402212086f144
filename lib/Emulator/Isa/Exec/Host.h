// Builds hot code twice, for AVX2 and for any host, and works on rows of lanes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_EXEC_HOST_H
#define HSACO_LIB_EMULATOR_ISA_EXEC_HOST_H

#include "llvm/ADT/bit.h"
#include "llvm/Support/Compiler.h"

#include <cstdint>

#ifdef __x86_64__

#define HSACO_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt"), flatten))
#else
#define HSACO_AVX2
#endif

/// For code that must take on the instruction set of its caller.
#define HSACO_INLINE inline __attribute__((always_inline))

/// Before a loop over lanes that should run as vectors.
#ifdef __clang__
#define HSACO_VECTOR_LANES _Pragma("clang loop vectorize(enable)")
#else
#define HSACO_VECTOR_LANES
#endif

/// Before a loop that only copies between rows and memory. Its lanes would
/// share any temporary that stays on the stack, such as `std::min`'s arguments.
#ifdef __clang__
#define HSACO_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define HSACO_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

/// Before a loop of gathers or scatters, which are faster one by one.
#ifdef __clang__
#define HSACO_SCALAR_LANES                                                     \
  _Pragma("clang loop vectorize(disable) unroll_count(4)")
#else
#define HSACO_SCALAR_LANES _Pragma("GCC unroll 4")
#endif

/// Before a loop whose body is too large to repeat.
#ifdef __clang__
#define HSACO_ONE_COPY _Pragma("clang loop unroll(disable)")
#else
#define HSACO_ONE_COPY
#endif

namespace hsaco::emulator {

/// Whether `HSACO_AVX2` code can run. HSACO_EMULATOR_PORTABLE=1 says no.
bool hostHasAvx2();

/// `HostVariants<f>::pick(avx2)` is the `HSACO_INLINE` function f, compiled for
/// one kind of host.
template <auto Function>
struct HostVariants;
template <typename Result, typename... Arguments,
          Result (*Function)(Arguments...)>
struct HostVariants<Function> {
  static Result portable(Arguments... arguments) {
    return Function(arguments...);
  }
  HSACO_AVX2 static Result avx2(Arguments... arguments) {
    return Function(arguments...);
  }
  static auto pick(bool useAvx2) { return useAvx2 ? avx2 : portable; }
};

constexpr unsigned maxLanes = 64;
/// One 32-bit register of every lane. The high words of 64-bit values lie in
/// the next row.
using Row = uint32_t[maxLanes];

constexpr uint64_t allLanes(unsigned lanes) {
  return ~uint64_t(0) >> (64 - lanes);
}

template <typename Visit>
HSACO_INLINE void forEachLane(uint64_t mask, Visit visit) {
  for (; mask; mask &= mask - 1)
    visit(unsigned(llvm::countr_zero(mask)));
}

/// Eight lanes.
typedef uint32_t Chunk __attribute__((vector_size(32), aligned(4), may_alias));

HSACO_INLINE Chunk *chunks(uint32_t *row) {
  return reinterpret_cast<Chunk *>(row);
}
HSACO_INLINE const Chunk *chunks(const uint32_t *row) {
  return reinterpret_cast<const Chunk *>(row);
}

template <unsigned Lanes>
HSACO_INLINE void fillRow(uint32_t *row, uint32_t value) {
  for (unsigned i = 0; i < Lanes / 8; ++i)
    chunks(row)[i] = Chunk{} + value;
}

/// Calls `visit(i, selected)` for each chunk, with all ones in the lanes of
/// `mask`.
template <unsigned Lanes, typename Visit>
HSACO_INLINE void forEachChunk(uint64_t mask, Visit visit) {
  for (unsigned half = 0; half < Lanes / 32; ++half) {
    Chunk word = Chunk{} + uint32_t(mask >> 32 * half);
    for (unsigned i = 0; i < 4; ++i) {
      Chunk bits = Chunk{1, 2, 4, 8, 16, 32, 64, 128} << 8 * i;
      Chunk selected = Chunk((word & bits) == bits);
      visit(4 * half + i, &selected);
    }
  }
}

/// Copies the lanes of `mask`.
template <unsigned Lanes>
HSACO_INLINE void blendRow(uint32_t *to, const uint32_t *from, uint64_t mask) {
  forEachChunk<Lanes>(mask, [&](unsigned i, const Chunk *selected) {
    chunks(to)[i] =
        (chunks(from)[i] & *selected) | (chunks(to)[i] & ~*selected);
  });
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_EXEC_HOST_H
