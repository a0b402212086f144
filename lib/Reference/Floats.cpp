// Float formats, and how an error in an operand carries over to a result.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Floats.h"

#include "llvm/ADT/SmallString.h"

#include <charconv>
#include <cmath>
#include <mutex>

using namespace llvm;

namespace hsaco::reference {

static double toDouble(APFloat value) {
  bool losesInfo = false;
  value.convert(APFloat::IEEEdouble(), RoundingMode::NearestTiesToEven,
                &losesInfo);
  return value.convertToDouble();
}

FloatFormat::FloatFormat(const fltSemantics &semantics, unsigned id)
    : semantics(semantics), id(id), bits(APFloat::getSizeInBits(semantics)),
      epsilon(std::ldexp(1.0, 1 - int(APFloat::semanticsPrecision(semantics)))),
      largest(toDouble(APFloat::getLargest(semantics))),
      smallestNormal(toDouble(APFloat::getSmallestNormalized(semantics))),
      smallest(toDouble(APFloat::getSmallest(semantics))) {
  if (bits <= 16)
    for (uint64_t value = 0; value >> bits == 0; ++value)
      values.push_back(toDouble(toAPFloat(value)));
}

const FloatFormat &FloatFormat::withId(unsigned id) {
  constexpr unsigned count = APFloat::S_MaxSemantics + 2;
  static_assert(count <= 32, "a Doubt has five bits for the id");
  static std::once_flag once[count];
  static const FloatFormat *formats[count];
  std::call_once(once[id], [&] {
    formats[id] = new FloatFormat(
        APFloat::EnumToSemantics(APFloat::Semantics(id - 1)), id);
  });
  return *formats[id];
}

const FloatFormat &FloatFormat::get(const fltSemantics &semantics) {
  return withId(APFloat::SemanticsToEnum(semantics) + 1);
}

Scalar FloatFormat::encode(APFloat value, RoundingMode mode) const {
  Scalar unrepresentable{0, Doubt::uncertain()};
  bool isScale = !APFloat::semanticsHasZero(semantics);
  if (value.isNaN())
    return APFloat::semanticsHasNaN(semantics)
               ? within({APFloat::getNaN(semantics)
                             .bitcastToAPInt()
                             .getZExtValue()},
                        0)
               : unrepresentable;
  if (isScale && (value.isZero() || value.isNegative()))
    return unrepresentable;
  bool wasInfinite = value.isInfinity(), losesInfo = false;
  APFloat::opStatus status = value.convert(semantics, mode, &losesInfo);
  Scalar result{value.bitcastToAPInt().getZExtValue()};
  // MLIR does not say whether these saturate, nor how a scale is rounded.
  if ((!APFloat::semanticsHasInf(semantics) &&
       (wasInfinite || (status & APFloat::opOverflow))) ||
      (isScale && losesInfo))
    result.doubt = Doubt::uncertain();
  return result;
}

Scalar FloatFormat::encode(Real value) const {
  if (bits < 32 || std::isnan(value))
    return encode(APFloat(double(value)), RoundingMode::NearestTiesToEven);
  return {bits == 32 ? bit_cast<uint32_t>(float(value))
                     : bit_cast<uint64_t>(double(value))};
}

Real FloatFormat::ulp(Real value) const {
  return std::max<Real>(std::abs(value) * epsilon, smallest);
}

Scalar FloatFormat::within(Scalar value, Real error) const {
  bool fits = error == 0 || std::abs(decode(value.bits)) + error <= largest;
  if (error > 0)
    error = std::max<Real>(error * (1 + 0x1p-50), smallest);
  value.doubt |= fits ? Doubt::bounded(error, id) : Doubt::uncertain();
  return value;
}

std::pair<Real, Real> FloatFormat::rangeOf(Scalar value) const {
  Real middle = decode(value.bits);
  if (!value.doubt.isBounded())
    return {middle, middle};
  Real error = value.doubt.error();
  if (middle == 0)
    return {-error, error};
  return {middle - error, middle + error};
}

bool FloatFormat::allows(Scalar expected, uint64_t actual) const {
  Real value = decode(actual);
  auto [least, greatest] = rangeOf(expected);
  if (std::isnan(value) || std::isnan(least))
    return std::isnan(value) && std::isnan(least);
  return expected.doubt.isBounded() ? least <= value && value <= greatest
                                    : expected.bits == actual;
}

std::string FloatFormat::print(uint64_t value) const {
  char text[32];
  double number = decode(value);
  return {text, bits == 64
                    ? std::to_chars(text, std::end(text), number).ptr
                    : std::to_chars(text, std::end(text), float(number)).ptr};
}

Doubt FastMath::doubtOf(Real value, SiteId site) const {
  if (std::isfinite(value))
    return {};
  if (std::isnan(value) ? noNaNs : noInfinities)
    return Doubt::undefined(Cause::NotFinite, site);
  return assumesFinite ? Doubt::uncertain() : Doubt();
}

Scalar FloatFunction::operator()(ArrayRef<Scalar> operands) const {
  Real values[3] = {};
  for (auto [i, operand] : enumerate(operands))
    values[i] = operandFormats[i]->decode(operand.bits);
  Real unrounded = evaluate(values);
  return bound(operands, format->encode(unrounded), unrounded);
}

Scalar FloatFunction::operator()(ArrayRef<Scalar> operands,
                                 Scalar rounded) const {
  return bound(operands, rounded, format->decode(rounded.bits));
}

static Doubt spreadAll(ArrayRef<Scalar> operands) {
  Doubt doubt;
  for (Scalar operand : operands)
    doubt |= operand.doubt.spread();
  return doubt;
}

Scalar FloatFunction::bound(ArrayRef<Scalar> operands, Scalar rounded,
                            Real unrounded) const {
  Real result = format->decode(rounded.bits);
  Doubt unknown = rounded.doubt.isUnknown() ? rounded.doubt : Doubt();
  unknown |= fastMath.doubtOf(result, site);
  std::pair<Real, Real> ranges[3] = {};
  unsigned boundedOperands = 0;
  Real widest = 0;
  for (auto [i, operand] : enumerate(operands)) {
    ranges[i] = operandFormats[i]->rangeOf(operand);
    if (operand.doubt.isUnknown())
      return {rounded.bits, spreadAll(operands)};
    unknown |= fastMath.doubtOf(ranges[i].first, site);
    if (operand.doubt.isBounded()) {
      boundedOperands |= 1 << i;
      widest = std::max<Real>(widest, operand.doubt.error());
    }
  }
  if (!unknown.isExact())
    return {rounded.bits, unknown};
  Scalar uncertain{rounded.bits, Doubt::uncertain()};

  // Rounding keeps the order of values, so the corners' results bound it too.
  Real least = unrounded, greatest = unrounded;
  bool signVaries = false;
  for (unsigned corner = 0; boundedOperands && corner <= boundedOperands;
       ++corner) {
    if (corner & ~boundedOperands)
      continue;
    Real values[3];
    for (unsigned i = 0; i < 3; ++i)
      values[i] = corner >> i & 1 ? ranges[i].second : ranges[i].first;
    Real value = evaluate(values);
    if (!ulps) {
      Scalar encoded = format->encode(value);
      if (encoded.doubt.isUnknown())
        return uncertain;
      value = format->decode(encoded.bits);
    }
    if (std::isnan(value) != std::isnan(result))
      return uncertain;
    signVaries |= std::signbit(value) != std::signbit(result);
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  if (std::isnan(result))
    return format->within({rounded.bits}, 0);

  auto [lastLeast, lastGreatest] = ranges[operands.size() - 1];
  if ((shape == Shape::Quotient && lastLeast < 0 && lastGreatest > 0) ||
      (shape == Shape::Poles && widest > 0 && (signVaries || widest > 0.5)) ||
      (shape == Shape::Turning && widest > 0.125))
    return uncertain;
  if (std::isinf(result)) {
    // A library may round the other way at the edge of the range.
    Real nearest = result > 0 ? least : -greatest;
    return nearest > format->largest * (1 + Real(2 * ulps) * format->epsilon)
               ? Scalar{rounded.bits}
               : uncertain;
  }

  Real error = std::max(greatest - result, result - least);
  Real reach = std::abs(result) + error;
  if (shape == Shape::Turning)
    error += widest * widest;
  if (ulps)
    error += ulps * format->ulp(reach);
  else if (widest > 0 && format->bits == 64)
    error += format->ulp(reach); // The corners were rounded twice.
  if (ulps && fastMath.approximatesFunctions)
    error += (reach + 1) / 1024;
  if (shape == Shape::Sum || shape == Shape::MultiplyAdd)
    reach += 2 * std::abs(lastLeast);
  if (fastMath.isRelaxed)
    error += 3 * format->ulp(reach) + format->smallestNormal;
  return error > 0 || signVaries ? format->within({rounded.bits}, error)
                                 : Scalar{rounded.bits};
}

FloatSum::Term::Term(Scalar scalar, const FloatFormat &format) {
  double number = format.decode(scalar.bits);
  value = number;
  if (scalar.doubt.isBounded())
    error = scalar.doubt.error();
  else
    unknown = scalar.doubt.spread();
  double size = std::abs(number);
  hasSubnormal = size != 0 && size < format.smallestNormal;
  // Clearing the lowest bit of the fraction takes that power of two away.
  uint64_t bits = bit_cast<uint64_t>(size);
  quantum = size == 0             ? HUGE_VAL
            : bits & maxUIntN(52) ? size - bit_cast<double>(bits & (bits - 1))
                                  : size;
}

FloatSum::Term FloatSum::Term::operator*(const Term &other) const {
  Term product = *this;
  product.value *= other.value;
  product.quantum *= other.quantum;
  product.unknown |= other.unknown;
  product.hasSubnormal |= other.hasSubnormal;
  if (error || other.error)
    product.error = error * (std::abs(other.value) + other.error) +
                    other.error * std::abs(value) + 0x1p-1074;
  return product;
}

void FloatSum::add(const Term &term) {
  sum += term.value;
  if (std::isfinite(term.value))
    magnitude += std::abs(term.value);
  else if (term.error || term.hasSubnormal)
    unknown |= Doubt::uncertain();
  error += term.error;
  if (mayFlush && term.hasSubnormal)
    error += std::abs(term.value);
  quantum = std::min(quantum, term.quantum);
  if (!term.unknown.isExact())
    unknown |= term.unknown;
  ++count;
}

Scalar FloatSum::result() const {
  Scalar rounded = format->encode(sum);
  if (!unknown.isExact())
    return {rounded.bits, unknown};
  Real reach = magnitude + error;
  double least = mayFlush ? format->smallestNormal : format->smallest;
  Real rounding = (count + 1) * (reach * format->epsilon + least);
  if (quantum >= least && magnitude * format->epsilon <= 2 * Real(quantum) &&
      error == 0)
    rounding = 0;
  if (!(reach + rounding <= format->largest))
    return {rounded.bits, Doubt::uncertain()};
  if (!std::isfinite(sum) || (sum != 0 && error + rounding == 0))
    return rounded;
  return format->within(rounded, error + rounding);
}

} // namespace hsaco::reference
