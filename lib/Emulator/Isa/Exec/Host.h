// Builds hot code for each kind of host, and works on rows of lanes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_EXEC_HOST_H
#define HSACO_LIB_EMULATOR_ISA_EXEC_HOST_H

#include "llvm/ADT/bit.h"
#include "llvm/Support/Compiler.h"

#include <array>
#include <cstdint>

#ifdef __x86_64__

#define HSACO_AVX2                                                             \
  __attribute__((target("avx2,fma,f16c,bmi,bmi2,popcnt"), flatten))
#define HSACO_AVX512                                                           \
  __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,avx512cd,fma,"     \
                        "f16c,bmi,bmi2,popcnt"),                               \
                 flatten))
#else
#define HSACO_AVX2
#define HSACO_AVX512
#endif

/// For code that must take on the instruction set of its caller.
#define HSACO_INLINE inline __attribute__((always_inline))
/// The same for a lambda, after its parameters.
#define HSACO_INLINE_LAMBDA __attribute__((always_inline))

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

enum class HostIsa : uint8_t { Portable, Avx2, Avx512 };
template <typename T>
using ByHostIsa = std::array<T, 3>;

/// The best that this host has, and that the environment allows.
HostIsa chooseHostIsa();

/// `HostVariants<f>::pick(host)` is the `HSACO_INLINE` function f, compiled for
/// that kind of host. Each kind may have a function of its own.
template <auto Portable, auto Avx2 = Portable, auto Avx512 = Avx2>
struct HostVariants;
template <typename Result, typename... Arguments,
          Result (*Portable)(Arguments...), auto Avx2, auto Avx512>
struct HostVariants<Portable, Avx2, Avx512> {
  static Result portable(Arguments... arguments) {
    return Portable(arguments...);
  }
  HSACO_AVX2 static Result avx2(Arguments... arguments) {
    return Avx2(arguments...);
  }
  HSACO_AVX512 static Result avx512(Arguments... arguments) {
    return Avx512(arguments...);
  }
  static auto pick(HostIsa host) {
    return host == HostIsa::Avx512 ? avx512
           : host == HostIsa::Avx2 ? avx2
                                   : portable;
  }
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

/// `Size` values, which the compiler splits up if the host's vectors are
/// shorter.
template <typename T, unsigned Size>
struct VectorOf {
  typedef T Type __attribute__((vector_size(sizeof(T) * Size),
                                aligned(sizeof(T)), may_alias));
};

constexpr unsigned chunkLanes = 16;
using Chunk = VectorOf<uint32_t, chunkLanes>::Type;
constexpr Chunk laneNumbers = {0, 1, 2,  3,  4,  5,  6,  7,
                               8, 9, 10, 11, 12, 13, 14, 15};

HSACO_INLINE Chunk *chunks(uint32_t *row) {
  return reinterpret_cast<Chunk *>(row);
}
HSACO_INLINE const Chunk *chunks(const uint32_t *row) {
  return reinterpret_cast<const Chunk *>(row);
}

template <unsigned Size = chunkLanes>
HSACO_INLINE bool
isZero(const typename VectorOf<uint32_t, Size>::Type &vector) {
  using Pairs = typename VectorOf<uint64_t, Size / 2>::Type;
  Pairs pairs = Pairs(vector);
  uint64_t any = 0;
  for (unsigned i = 0; i < Size / 2; ++i)
    any |= pairs[i];
  return !any;
}

template <unsigned Lanes>
HSACO_INLINE void fillRow(uint32_t *row, uint32_t value) {
  for (unsigned i = 0; i < Lanes / chunkLanes; ++i)
    chunks(row)[i] = Chunk{} + value;
}

/// Calls `visit(i, selected)` for each chunk, with all ones in the lanes of
/// `mask`.
template <unsigned Lanes, typename Visit>
HSACO_INLINE void forEachChunk(uint64_t mask, Visit visit) {
  for (unsigned half = 0; half < Lanes / 32; ++half) {
    Chunk word = Chunk{} + uint32_t(mask >> 32 * half);
    for (unsigned i = 0; i < 2; ++i) {
      Chunk bits = (Chunk{} + 1) << (laneNumbers + chunkLanes * i);
      Chunk selected = Chunk((word & bits) == bits);
      visit(2 * half + i, &selected);
    }
  }
}

/// Copies the lanes of `mask`.
template <unsigned Lanes>
HSACO_INLINE void blendRow(uint32_t *to, const uint32_t *from, uint64_t mask) {
  forEachChunk<Lanes>(
      mask, [&](unsigned i, const Chunk *selected) HSACO_INLINE_LAMBDA {
        chunks(to)[i] =
            (chunks(from)[i] & *selected) | (chunks(to)[i] & ~*selected);
      });
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_EXEC_HOST_H
