// Float formats, and how an error in an operand carries over to a result.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_FLOATS_H
#define HSACO_LIB_REFERENCE_FLOATS_H

#include "Scalar.h"

#include "llvm/ADT/APFloat.h"

#include <cmath>
#include <vector>

namespace hsaco::reference {

/// Holds every value of every format, with bits to spare for bounds.
using Real = long double;

/// There is one instance for each format of up to 64 bits.
class FloatFormat {
public:
  static const FloatFormat &get(const llvm::fltSemantics &semantics);
  static const FloatFormat &withId(unsigned id);

  const llvm::fltSemantics &semantics;
  const unsigned id, bits;
  /// The distance from 1 to the next value.
  const double epsilon;
  const double largest, smallestNormal, smallest;

  double decode(uint64_t value) const {
    return bits == 64   ? llvm::bit_cast<double>(value)
           : bits == 32 ? llvm::bit_cast<float>(uint32_t(value))
                        : values[value];
  }
  /// Rounds to nearest. Uncertain if the format has nothing for the value.
  Scalar encode(Real value) const;
  Scalar encode(llvm::APFloat value, llvm::RoundingMode mode) const;
  llvm::APFloat toAPFloat(uint64_t value) const {
    return {semantics, llvm::APInt(bits, value)};
  }
  /// At least the distance from `value` to its neighbours.
  Real ulp(Real value) const;

  /// `value`, with this error. Uncertain if that might overflow.
  Scalar within(Scalar value, Real error) const;
  /// The least and the greatest value that the device may have.
  std::pair<Real, Real> rangeOf(Scalar value) const;
  /// Whether the device may have `actual`. Any NaN is as good as another.
  bool allows(Scalar expected, uint64_t actual) const;
  std::string print(uint64_t value) const;

private:
  FloatFormat(const llvm::fltSemantics &semantics, unsigned id);

  /// Of every bit pattern, for a format of up to 16 bits.
  std::vector<float> values;
};

/// What an operation's flags, or the compile's, allow.
struct FastMath {
  /// Contraction, reassociation, reciprocals, or ignoring the sign of zero.
  bool isRelaxed = false;
  bool approximatesFunctions = false;
  /// These make such an operand or result poison.
  bool noNaNs = false, noInfinities = false;
  /// The compile assumes that there are neither, which the source does not say.
  bool assumesFinite = false;

  bool any() const {
    return isRelaxed || approximatesFunctions || noNaNs || noInfinities ||
           assumesFinite;
  }
  Doubt doubtOf(Real value, SiteId site) const;
};

/// A function of up to three floats, as one operation applies it.
struct FloatFunction {
  enum class Shape {
    /// Its extremes over a small box are at the corners.
    Monotonic,
    /// A sum, whose error under reassociation follows its terms, not its value.
    Sum,
    MultiplyAdd,
    /// It has a pole where its last operand is zero.
    Quotient,
    /// It has poles elsewhere.
    Poles,
    /// It may turn around between the corners, with a curvature near 1.
    Turning,
  };

  Real (*evaluate)(const Real *operands);
  Shape shape = Shape::Monotonic;
  /// The error that a math library may make. Zero if correctly rounded.
  unsigned ulps = 0;
  std::array<const FloatFormat *, 3> operandFormats = {};
  const FloatFormat *format = nullptr;
  FastMath fastMath;
  SiteId site = 0;

  Scalar operator()(llvm::ArrayRef<Scalar> operands) const;
  /// The same, given the result for exact operands, which rounding `evaluate`
  /// a second time could get wrong.
  Scalar operator()(llvm::ArrayRef<Scalar> operands, Scalar rounded) const;

private:
  Scalar bound(llvm::ArrayRef<Scalar> operands, Scalar rounded,
               Real unrounded) const;
};

/// A sum whose terms the device may add in any order, fused or not.
class FloatSum {
public:
  struct Term {
    Term(Scalar scalar, const FloatFormat &format);
    Term operator*(const Term &other) const;

    Real value;
    double error = 0;
    /// The greatest power of two that divides `value`.
    double quantum;
    Doubt unknown;
    bool hasSubnormal;
  };

  /// Matrix cores and atomics `mayFlush` subnormal numbers to zero.
  explicit FloatSum(const FloatFormat &format, bool mayFlush = false)
      : format(&format), mayFlush(mayFlush) {}

  void add(const Term &term);
  /// Exact if no order of adding has to round.
  Scalar result() const;

private:
  const FloatFormat *format;
  bool mayFlush;
  Real sum = 0, magnitude = 0, error = 0;
  double quantum = HUGE_VAL;
  uint64_t count = 0;
  Doubt unknown;
};

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_FLOATS_H
