// The ways in which reductions and atomics combine values.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reduction.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace llvm;

namespace hsaco::reference {

Combining parseCombining(StringRef name) {
  return StringSwitch<Combining>(name)
      .Cases({"add", "addi", "addf"}, Combining::Add)
      .Cases({"mul", "muli", "mulf"}, Combining::Mul)
      .Cases({"minui", "minu"}, Combining::MinUnsigned)
      .Cases({"minsi", "mins"}, Combining::MinSigned)
      .Cases({"maxui", "maxu"}, Combining::MaxUnsigned)
      .Cases({"maxsi", "maxs"}, Combining::MaxSigned)
      .Cases({"and", "andi"}, Combining::And)
      .Cases({"or", "ori"}, Combining::Or)
      .Cases({"xor", "xori"}, Combining::Xor)
      .Case("minnumf", Combining::MinNum)
      .Case("maxnumf", Combining::MaxNum)
      .Case("minimumf", Combining::Minimum)
      .Case("maximumf", Combining::Maximum)
      .Default(Combining::Ordered);
}

static Scalar chooseFloat(Combining kind, const FloatFormat &format, Scalar a,
                          Scalar b) {
  bool wantsGreater = kind == Combining::MaxNum || kind == Combining::Maximum;
  bool skipsNaN = kind == Combining::MinNum || kind == Combining::MaxNum;
  double x = format.decode(a.bits), y = format.decode(b.bits);
  bool hasNaN = std::isnan(x) || std::isnan(y);
  bool isLess = x == y ? std::signbit(x) : x < y;
  bool takesB = hasNaN ? std::isnan(x) == skipsNaN : isLess == wantsGreater;
  Scalar chosen = takesB ? b : a, other = takesB ? a : b;
  if ((a.doubt | b.doubt).isUnknown())
    return {chosen.bits, spread(a, b)};
  if (hasNaN)
    return std::isnan(format.decode(chosen.bits))
               ? format.within({chosen.bits}, 0)
               : chosen;
  if (skipsNaN && x == y && a.bits != b.bits)
    chosen = format.within(chosen, 0);
  if (other.doubt.isBounded() &&
      std::abs(x - y) <= other.doubt.error() + chosen.doubt.error())
    chosen = format.within(chosen, other.doubt.error());
  return chosen;
}

static uint64_t combineIntegers(Combining kind, ScalarType type, uint64_t a,
                                uint64_t b) {
  switch (kind) {
  case Combining::Add:
    return a + b;
  case Combining::Mul:
    return a * b;
  case Combining::MinUnsigned:
    return std::min(a, b);
  case Combining::MaxUnsigned:
    return std::max(a, b);
  case Combining::MinSigned:
    return std::min(type.toSigned(a), type.toSigned(b));
  case Combining::MaxSigned:
    return std::max(type.toSigned(a), type.toSigned(b));
  case Combining::And:
    return a & b;
  case Combining::Or:
    return a | b;
  default:
    return a ^ b;
  }
}

Scalar combine(Combining kind, ScalarType type, Scalar a, Scalar b) {
  if (type.format)
    return chooseFloat(kind, *type.format, a, b);
  return {type.wrap(combineIntegers(kind, type, a.bits, b.bits)), spread(a, b)};
}

static Scalar multiply(Scalar a, ScalarType aType, Scalar b, ScalarType bType,
                       ScalarType type, bool mayReassociate) {
  if (!type.format)
    return {
        type.wrap(uint64_t(aType.toSigned(a.bits)) * bType.toSigned(b.bits)),
        spread(a, b)};
  FloatFunction product{[](const Real *x) { return x[0] * x[1]; }};
  product.operandFormats = {aType.format, bType.format};
  product.format = type.format;
  product.fastMath.isRelaxed = mayReassociate;
  if (type.bits < 64)
    return product({a, b});
  return product({a, b}, type.format->encode(aType.format->decode(a.bits) *
                                             bType.format->decode(b.bits)));
}

Reduction::Reduction(Combining kind, ScalarType type, FastMath fastMath,
                     bool mayFlush)
    : kind(kind), type(type), fastMath(fastMath) {
  if (type.format && kind == Combining::Add)
    sum.emplace(*type.format, mayFlush || fastMath.isRelaxed);
}

void Reduction::add(Scalar next) {
  if (type.format && !std::isfinite(type.format->decode(next.bits)) &&
      fastMath.any())
    unknown = Doubt::uncertain();
  if (sum) {
    isNegativeZero = isNegativeZero.value_or(!fastMath.isRelaxed) &&
                     next.doubt.isExact() &&
                     next.bits == type.format->encode(-0.0).bits;
    return sum->add({next, *type.format});
  }
  if (!value)
    value = next;
  else if (type.format && kind == Combining::Mul)
    value = multiply(*value, type, next, type, type, /*mayReassociate=*/true);
  else
    value = combine(kind, type, *value, next);

  // In another order a product may leave the range on the way.
  if (type.format && kind == Combining::Mul) {
    double size = std::abs(type.format->decode(value->bits));
    if (size < type.format->smallestNormal || !std::isfinite(size))
      unknown = Doubt::uncertain();
  }
}

void Reduction::addProduct(Scalar a, ScalarType aType, Scalar b,
                           ScalarType bType) {
  isNegativeZero = false;
  if (sum)
    sum->add(FloatSum::Term(a, *aType.format) *
             FloatSum::Term(b, *bType.format));
  else
    add(multiply(a, aType, b, bType, type, fastMath.isRelaxed));
}

Scalar Reduction::result() const {
  Scalar result;
  if (sum)
    result = isNegativeZero == true ? type.format->encode(-0.0) : sum->result();
  else if (value)
    result = *value;
  else if (kind == Combining::Mul)
    result = type.format ? type.format->encode(1) : Scalar{1};
  else if (type.format)
    result.doubt = Doubt::uncertain(); // Either a NaN or an infinity.
  else if (kind == Combining::And || kind == Combining::MinUnsigned)
    result.bits = maxUIntN(type.bits);
  else if (kind == Combining::MinSigned)
    result.bits = maxIntN(type.bits);
  else if (kind == Combining::MaxSigned)
    result.bits = type.wrap(minIntN(type.bits));
  result.doubt |= unknown;
  return result;
}

} // namespace hsaco::reference
