// Bit-level helpers for floating-point formats, written to vectorise.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OPS_FLOATS_H
#define HSACO_LIB_EMULATOR_ISA_OPS_FLOATS_H

#include "Exec/Wave.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hsaco::emulator {

HSACO_INLINE uint32_t bitsOf(float value) {
  return llvm::bit_cast<uint32_t>(value);
}
HSACO_INLINE uint64_t bitsOf(double value) {
  return llvm::bit_cast<uint64_t>(value);
}
HSACO_INLINE float asFloat(uint32_t bits) {
  return llvm::bit_cast<float>(bits);
}

template <typename T>
constexpr int mantissaBits = std::numeric_limits<T>::digits - 1;
template <typename T>
constexpr int exponentBias = std::numeric_limits<T>::max_exponent - 1;
template <typename T>
using BitsOf = decltype(bitsOf(T()));
template <typename T>
constexpr BitsOf<T> quietBit = BitsOf<T>(1) << (mantissaBits<T> - 1);

/// The biased exponent.
template <typename T>
HSACO_INLINE int exponentOf(T value) {
  return int(bitsOf(value) << 1 >> (mantissaBits<T> + 1));
}
template <typename T>
HSACO_INLINE bool isSignaling(T value) {
  return std::isnan(value) && !(bitsOf(value) & quietBit<T>);
}
template <typename T>
HSACO_INLINE T quieted(T value) {
  return std::isnan(value) ? llvm::bit_cast<T>(bitsOf(value) | quietBit<T>)
                           : value;
}
template <typename T>
HSACO_INLINE T flushed(T value) {
  return std::fabs(value) < std::numeric_limits<T>::min()
             ? std::copysign(T(0), value)
             : value;
}

/// Hardware flushes a result that is below the least normal number when rounded
/// to full precision, even if rounding it as a denormal would reach that
/// number. `doubled` is twice the exact result, rounded.
template <typename T>
HSACO_INLINE T flushIfTiny(T result, T doubled,
                           T leastNormal = std::numeric_limits<T>::min()) {
  return std::fabs(doubled) < 2 * leastNormal ? std::copysign(T(0), result)
                                              : result;
}

/// The NaN that an invalid operation gives.
template <typename T>
HSACO_INLINE T defaultNan() {
  return llvm::bit_cast<T>(~(quietBit<T> - 1));
}

template <typename T>
HSACO_INLINE bool roundsAwayFromZero(T sign, Rounding rounding) {
  return rounding == (std::signbit(sign) ? Rounding::Down : Rounding::Up);
}

/// What a result of that sign becomes when it is too large.
template <typename T>
HSACO_INLINE T overflowed(T sign, Rounding rounding) {
  using Limits = std::numeric_limits<T>;
  bool isInfinite =
      rounding == Rounding::NearestEven || roundsAwayFromZero(sign, rounding);
  return std::copysign(isInfinite ? Limits::infinity() : Limits::max(), sign);
}

/// The larger or smaller of two numbers, with -0 below +0. Ignores a lone NaN.
template <bool IsMax, typename T>
HSACO_INLINE T extremeNumber(T a, T b) {
  T ofEquals =
      llvm::bit_cast<T>(IsMax ? bitsOf(a) & bitsOf(b) : bitsOf(a) | bitsOf(b));
  T chosen = (IsMax ? a > b : a < b) || std::isnan(b) ? a : b;
  return a == b ? ofEquals : quieted(chosen);
}

/// Rounds toward zero and saturates. NaN gives 0.
template <typename Integer, typename T>
HSACO_INLINE Integer toInteger(T value) {
  using Limits = std::numeric_limits<Integer>;
  bool isInside = (value > T(Limits::min())) && (value < T(Limits::max()));
  Integer inside = Integer(isInside ? value : T(0));
  return value >= T(Limits::max())   ? Limits::max()
         : value <= T(Limits::min()) ? Limits::min()
                                     : inside;
}

/// The exponent and mantissa fields of |value| in a narrower format. The caller
/// deals with NaN and with results beyond the format's largest.
HSACO_INLINE uint32_t
narrowMagnitude(float value, int mantissa, int bias,
                Rounding rounding = Rounding::NearestEven) {
  uint32_t bits = bitsOf(value) & 0x7fffffff;
  int exponent = std::max(int(bits >> 23), 1), leastNormal = 128 - bias;
  uint32_t aligned =
      bits - (uint32_t(std::min(exponent, leastNormal) - 1) << 23);
  uint32_t shift =
      std::min(23 - mantissa + std::max(leastNormal - exponent, 0), 26);
  uint32_t dropped = (1u << shift) - 1;
  bool isAway = roundsAwayFromZero(value, rounding);
  uint32_t increment = rounding == Rounding::NearestEven
                           ? (dropped >> 1) + (aligned >> shift & 1)
                       : isAway ? dropped
                                : 0;
  return (aligned + increment) >> shift;
}

/// The value of a narrower format's exponent and mantissa fields, if finite.
HSACO_INLINE float widenMagnitude(uint32_t fields, int mantissa, int bias) {
  float normal =
      asFloat((fields << (23 - mantissa)) + (uint32_t(127 - bias) << 23));
  float denormal =
      float(int(fields)) * asFloat(uint32_t(128 - bias - mantissa) << 23);
  return fields >> mantissa ? normal : denormal;
}

/// Reads the low 16 bits. Exact: a signaling NaN stays one.
HSACO_INLINE float halfToFloat(uint32_t half) {
  uint32_t fields = half & 0x7fff;
  uint32_t magnitude = fields >= 0x7c00
                           ? fields << 13 | 0x7f800000
                           : bitsOf(widenMagnitude(fields, 10, 15));
  return asFloat(magnitude | (half & 0x8000) << 16);
}

HSACO_INLINE uint32_t floatToHalf(float value,
                                  Rounding rounding = Rounding::NearestEven) {
  bool reachesInfinity = (rounding == Rounding::NearestEven) ||
                         std::isinf(value) ||
                         roundsAwayFromZero(value, rounding);
  uint32_t fields = std::min(narrowMagnitude(value, 10, 15, rounding),
                             0x7bffu + reachesInfinity);
  uint32_t nan = 0x7e00 | (bitsOf(value) >> 13 & 0x1ff);
  return (std::isnan(value) ? nan : fields) | (bitsOf(value) >> 16 & 0x8000);
}

HSACO_INLINE uint32_t flushedHalf(uint32_t half) {
  return half & 0x7c00 ? half : half & 0x8000;
}

/// Reads the low 16 bits.
HSACO_INLINE float bfloatToFloat(uint32_t bfloat) {
  return asFloat(bfloat << 16);
}

HSACO_INLINE uint32_t floatToBfloat(float value) {
  uint32_t bits = bitsOf(value);
  return (std::isnan(value) ? bits | quietBit<float>
                            : bits + 0x7fff + (bits >> 16 & 1)) >>
         16;
}

/// Narrows so that a second rounding, to 16 bits, gives what one would have.
HSACO_INLINE float roundToOdd(double value) {
  constexpr uint64_t dropped = (uint64_t(1) << 29) - 1;
  uint64_t bits = bitsOf(value);
  return float(
      llvm::bit_cast<double>((bits | ((bits & dropped) + dropped)) & ~dropped));
}

/// A format of at most eight bits.
struct SmallFloat {
  enum class Specials : uint8_t {
    /// Infinities and NaNs as in IEEE 754.
    Ieee,
    /// All ones in exponent and mantissa is NaN.
    NanOnly,
    /// What would be -0 is NaN.
    UnsignedZero,
    None,
  };
  int width, mantissa, bias;
  Specials specials;

  /// E4M3 and E5M2 as the chip has them.
  static SmallFloat fp8(const ChipTraits &traits);
  static SmallFloat bf8(const ChipTraits &traits);
  /// E2M3, E3M2 and E2M1.
  static constexpr SmallFloat fp6() { return {6, 3, 1, Specials::None}; }
  static constexpr SmallFloat bf6() { return {6, 2, 3, Specials::None}; }
  static constexpr SmallFloat fp4() { return {4, 1, 1, Specials::None}; }

  /// Reads the low `width` bits.
  float decode(uint32_t bits) const;
  /// Overflow gives infinity, or else NaN, or else the largest value. With
  /// `saturates`, a finite value always gives a finite one.
  uint32_t encode(float value, bool saturates) const;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OPS_FLOATS_H
