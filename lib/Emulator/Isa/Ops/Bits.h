// Integer helpers that scalar and vector operations share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OPS_BITS_H
#define HSACO_LIB_EMULATOR_ISA_OPS_BITS_H

#include "Exec/Host.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <limits>

namespace hsaco::emulator {

template <typename T>
constexpr unsigned bitsIn = 8 * sizeof(T);

template <typename T, typename Wide>
HSACO_INLINE T saturate(Wide value) {
  using Limits = std::numeric_limits<T>;
  return T(std::min(std::max(value, Wide(Limits::min())), Wide(Limits::max())));
}

/// `width` bits from bit `at`, extended as `T` is.
template <typename T>
HSACO_INLINE T bitField(T value, uint32_t at, uint32_t width) {
  uint32_t unused = (bitsIn<T> - std::min(width, bitsIn<T>)) % bitsIn<T>;
  return width ? T(std::make_unsigned_t<T>(value >> at) << unused) >> unused
               : 0;
}

template <typename T>
HSACO_INLINE T bitMask(uint32_t width, uint32_t at) {
  return ((T(1) << width % bitsIn<T>)-1) << at % bitsIn<T>;
}

/// One step of the generator behind `v_prng_b32`.
HSACO_INLINE uint32_t nextRandom(uint32_t state) {
  return state << 1 ^ (state >> 31 ? 197u : 0u);
}

// These three give -1 if there is no such bit.
template <typename T>
HSACO_INLINE int32_t leadingZeros(T value) {
  return value ? llvm::countl_zero(value) : -1;
}
template <typename T>
HSACO_INLINE int32_t trailingZeros(T value) {
  return value ? llvm::countr_zero(value) : -1;
}
template <typename T>
HSACO_INLINE int32_t leadingSigns(T value) {
  return leadingZeros(std::make_unsigned_t<T>(value < 0 ? ~value : value));
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OPS_BITS_H
