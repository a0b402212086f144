// One number of one thread, and how far the device is bound to agree with it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_SCALAR_H
#define HSACO_LIB_REFERENCE_SCALAR_H

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <optional>

namespace hsaco::reference {

class FloatFormat;

/// An index into `Program::sites`. Zero is none.
using SiteId = uint32_t;
constexpr unsigned siteBits = 20;

/// Why a value is undefined.
enum class Cause : uint8_t {
  UnwrittenGlobal,
  UnwrittenLocal,
  InactiveLane,
  OutOfBounds,
  Poison,
  Overflow,
  Shift,
  Inexact,
  FloatRange,
  NotFinite,
};

/// A value is one of these, in rising order:
/// - exact;
/// - bounded: a float that the device may get wrong by `error()`. With no
///   error, only the sign of a zero or the payload of a NaN is open;
/// - uncertain: well defined, but the device may have any other, as when it
///   depends on the order of atomics;
/// - undefined: poison, or from memory that was never written.
/// It is one word, so that exact operands cost one test.
class Doubt {
public:
  constexpr Doubt() = default;

  static Doubt bounded(double error, unsigned formatId) {
    uint64_t roundedUp = llvm::bit_cast<uint64_t>(error) + formatMask;
    return Doubt((roundedUp & ~formatMask) | formatId);
  }
  static Doubt uncertain() { return Doubt(unknownBit); }
  /// `detail` is the number to show with the cause, and is kept if it is small.
  static Doubt undefined(Cause cause, SiteId site, int64_t detail = noDetail) {
    if (!llvm::isInt<detailBits>(detail))
      detail = noDetail;
    return Doubt(unknownBit | undefinedBit |
                 (detail & llvm::maxUIntN(detailBits)) << detailShift |
                 uint64_t(site) << siteShift | uint64_t(cause) << causeShift |
                 allBytes);
  }

  bool isExact() const { return !code; }
  bool isBounded() const { return code && !isUnknown(); }
  bool isUncertain() const { return code == unknownBit; }
  bool isUndefined() const { return code >= (unknownBit | undefinedBit); }
  /// Uncertain or undefined.
  bool isUnknown() const { return code >= unknownBit; }

  double error() const { return llvm::bit_cast<double>(code & ~formatMask); }
  unsigned formatId() const { return code & formatMask; }

  Cause cause() const { return Cause(code >> causeShift & 15); }
  SiteId site() const { return code >> siteShift & llvm::maxUIntN(siteBits); }
  std::optional<int64_t> detail() const {
    int64_t detail = llvm::SignExtend64<detailBits>(code >> detailShift);
    return detail == noDetail ? std::nullopt : std::optional(detail);
  }
  bool isUnwritten() const {
    return isUndefined() && cause() <= Cause::UnwrittenLocal;
  }
  /// Such a value has some bits, which can be masked away. Poison has none.
  bool isArbitrary() const {
    return isUndefined() && cause() <= Cause::OutOfBounds;
  }
  bool isComputed() const { return code & computedBit; }

  /// A bit for each byte that is undefined.
  unsigned undefinedBytes() const {
    return isUndefined() ? code & allBytes : 0;
  }
  Doubt inBytes(unsigned bytes) const {
    bytes &= allBytes;
    return bytes ? Doubt((code & ~allBytes) | bytes) : Doubt();
  }

  /// The doubt of a result that may depend on every bit of this value.
  Doubt spread() const {
    return isUndefined() ? Doubt(code | computedBit | allBytes)
           : code        ? uncertain()
                         : Doubt();
  }
  /// The doubt of the same bits under another type.
  Doubt reinterpreted() const { return isBounded() ? uncertain() : *this; }

  /// The greater of the two, undefined in the bytes of both.
  friend Doubt operator|(Doubt a, Doubt b) {
    return Doubt(std::max(a.code, b.code) | a.undefinedBytes() |
                 b.undefinedBytes());
  }
  Doubt &operator|=(Doubt other) { return *this = *this | other; }
  bool operator==(Doubt other) const { return code == other.code; }
  bool operator!=(Doubt other) const { return code != other.code; }
  template <typename... Doubts>
  static bool areExact(Doubts... doubts) {
    return !(doubts.code | ...);
  }

private:
  static constexpr uint64_t unknownBit = 1ull << 63, undefinedBit = 1ull << 62,
                            computedBit = 1 << 9, allBytes = 255,
                            formatMask = 31;
  static constexpr unsigned causeShift = 10, siteShift = 14, detailShift = 34,
                            detailBits = 28;
  static constexpr int64_t noDetail = -(1 << (detailBits - 1));

  explicit Doubt(uint64_t code) : code(code) {}

  uint64_t code = 0;
};

struct Scalar {
  /// Zero above the width of its type.
  uint64_t bits = 0;
  Doubt doubt;
};

/// An integer of up to 64 bits, or a float.
struct ScalarType {
  unsigned bits = 64;
  /// Null for an integer.
  const FloatFormat *format = nullptr;

  /// In memory.
  unsigned bytes() const { return llvm::bit_ceil((bits + 7) / 8); }
  uint64_t wrap(uint64_t value) const { return value & ~0ull >> (64 - bits); }
  int64_t toSigned(uint64_t value) const {
    return int64_t(value << (64 - bits)) >> (64 - bits);
  }
};

/// The doubt of a result that may depend on every bit of each operand.
template <typename... Scalars>
Doubt spread(const Scalars &...operands) {
  if (LLVM_LIKELY(Doubt::areExact(operands.doubt...)))
    return {};
  return (operands.doubt | ...).spread();
}

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_SCALAR_H
