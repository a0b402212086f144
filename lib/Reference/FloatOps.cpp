// The floating-point operations of arith and math.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decoder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <cmath>

using namespace mlir;

namespace hsaco::reference {

using Shape = FloatFunction::Shape;
using Evaluate = Real (*)(const Real *);

static const FloatFormat &operandFormat(Decoder &d) {
  return *d.scalarType(d.op->getOperand(0)).format;
}

static FloatFunction describe(Decoder &d, Evaluate evaluate, Shape shape,
                              unsigned ulps = 0) {
  FloatFunction function{evaluate, shape, ulps};
  for (auto [format, operand] :
       llvm::zip(function.operandFormats, d.op->getOperands()))
    format = d.scalarType(operand).format;
  function.format = d.scalarType(d.op->getResult(0)).format;
  function.fastMath = d.fastMath();
  function.site = d.site();
  return function;
}

static void decodeFunction(Decoder &d, FloatFunction function,
                           unsigned resultIndex = 0) {
  auto apply = [=](auto... operands) { return function({operands...}); };
  if (d.op->getNumOperands() == 1)
    d.elementwise<1>(apply, resultIndex);
  else
    d.elementwise<2>(apply, resultIndex);
}

/// For a result that is exact in a `Real`, or that a library computes within
/// `ulps`. Those are OpenCL's limits, which the device libs keep to.
static OperationTable::Handler function(Evaluate evaluate, unsigned ulps = 0,
                                        Shape shape = Shape::Monotonic) {
  return [=](Decoder &d, Operation *) {
    decodeFunction(d, describe(d, evaluate, shape, ulps));
  };
}

/// For one of the chip's own approximations, which flush subnormal results.
static OperationTable::Handler instruction(Evaluate evaluate,
                                           Shape shape = Shape::Monotonic) {
  return [=](Decoder &d, Operation *) {
    FloatFunction function = describe(d, evaluate, shape, 2);
    if (function.format->bits == 64)
      return d.refuse("of f64");
    function.fastMath.isRelaxed = true;
    decodeFunction(d, function);
  };
}

template <typename Float, size_t N, typename Op>
static void decodeNative(Decoder &d, FloatFunction function) {
  using Bits = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;
  d.elementwise<N>([function, isPlain = !function.fastMath.any()](auto... x) {
    Float value = Op()(llvm::bit_cast<Float>(Bits(x.bits))...);
    Scalar result{llvm::bit_cast<Bits>(value)};
    if (LLVM_LIKELY(Doubt::areExact(x.doubt...) && value == value && isPlain))
      return result;
    return function({x...}, result);
  });
}

namespace {
struct SquareRoot {
  template <typename Float>
  Float operator()(Float x) const {
    return std::sqrt(x);
  }
};

struct MultiplyAdd {
  template <typename Float>
  Float operator()(Float a, Float b, Float c) const {
    return std::fma(a, b, c);
  }
};
} // namespace

/// For an operation that IEEE 754 rounds correctly, as the host does too.
template <size_t N, typename Op, Shape Kind = Shape::Monotonic>
static void decodeRounded(Decoder &d, Operation *) {
  FloatFunction function = describe(
      d,
      [](const Real *x) {
        if constexpr (N == 1)
          return Op()(x[0]);
        else if constexpr (N == 2)
          return Op()(x[0], x[1]);
        else
          return x[0] * x[1] + x[2];
      },
      Kind);
  const FloatFormat *format = function.format;
  if (format->bits == 32)
    return decodeNative<float, N, Op>(d, function);
  if (format->bits == 64)
    return decodeNative<double, N, Op>(d, function);
  // With over twice the precision, rounding twice is harmless but for a fused
  // multiply-add.
  if constexpr (N < 3)
    decodeFunction(d, function);
  else
    d.elementwise<3>([=](Scalar a, Scalar b, Scalar c) {
      APFloat result = format->toAPFloat(a.bits);
      result.fusedMultiplyAdd(format->toAPFloat(b.bits),
                              format->toAPFloat(c.bits),
                              llvm::RoundingMode::NearestTiesToEven);
      return function({a, b, c}, {result.bitcastToAPInt().getZExtValue()});
    });
}

static Doubt doubtOfFlags(const FastMath &flags, const FloatFormat &format,
                          SiteId site, std::initializer_list<Scalar> operands) {
  Doubt doubt;
  for (Scalar operand : operands)
    if (!operand.doubt.isUnknown())
      doubt |= flags.doubtOf(format.decode(operand.bits), site);
  return doubt;
}

static OperationTable::Handler choice(Combining kind) {
  return [=](Decoder &d, Operation *op) {
    d.elementwise<2>([=, type = d.scalarType(op->getResult(0)),
                      flags = d.fastMath(),
                      site = d.site()](Scalar a, Scalar b) {
      Scalar result = combine(kind, type, a, b);
      if (flags.isRelaxed)
        result = type.format->within(result, 0);
      result.doubt |= doubtOfFlags(flags, *type.format, site, {a, b});
      return result;
    });
  };
}

static void decodeClamp(Decoder &d, Operation *op) {
  d.elementwise<3>([type = d.scalarType(op->getResult(0))](Scalar x, Scalar low,
                                                           Scalar high) {
    Scalar result = combine(Combining::MaxNum, type,
                            combine(Combining::MinNum, type, x, high), low);
    // The definition leaves NaNs and an empty range open.
    auto value = [&](Scalar s) { return type.format->decode(s.bits); };
    if (std::isnan(value(x)) || !(value(low) <= value(high)))
      result.doubt |= Doubt::uncertain();
    return result;
  });
}

/// Changes only the sign bit, to `signOf(last operand's sign)`.
template <size_t N>
static OperationTable::Handler signChange(bool (*signOf)(bool)) {
  return [=](Decoder &d, Operation *) {
    const FloatFormat *format = &operandFormat(d);
    d.elementwise<N>([=, flags = d.fastMath(), site = d.site()](auto... x) {
      Scalar operands[] = {x...}, result = operands[0], sign = operands[N - 1];
      uint64_t signBit = uint64_t(1) << (format->bits - 1);
      result.bits = (result.bits & ~signBit) |
                    (signOf(sign.bits & signBit) ? signBit : 0);
      if ((x.doubt | ...).isUnknown())
        result.doubt = spread(x...);
      auto [least, greatest] = format->rangeOf(sign);
      if (N == 2 && sign.doubt.isBounded() && !(least > 0 || greatest < 0))
        result.doubt |= Doubt::uncertain();
      if (flags.isRelaxed)
        result = format->within(result, 0);
      result.doubt |= doubtOfFlags(flags, *format, site, {x...});
      return result;
    });
  };
}

namespace {
/// Which relations of two floats make a comparison true.
struct Predicate {
  explicit Predicate(StringRef name) {
    bool isAll = name == "ord" || name == "true";
    ifUnordered = name.starts_with("u") || name == "true";
    StringRef relation = name == "false" ? "" : name.drop_front();
    ifLess = isAll || relation == "ne" || relation.starts_with("l");
    ifGreater = isAll || relation == "ne" || relation.starts_with("g");
    ifEqual = isAll || relation == "eq" || relation == "le" || relation == "ge";
  }
  template <typename Float>
  bool holds(Float a, Float b) const {
    return a < b ? ifLess : a > b ? ifGreater : a == b ? ifEqual : ifUnordered;
  }

  bool ifLess, ifEqual, ifGreater, ifUnordered;
};
} // namespace

static Doubt doubtOfComparison(Predicate predicate, const FloatFormat &format,
                               Scalar a, Scalar b, bool result) {
  if ((a.doubt | b.doubt).isUnknown())
    return spread(a, b);
  auto [aLeast, aGreatest] = format.rangeOf(a);
  auto [bLeast, bGreatest] = format.rangeOf(b);
  bool mayBeEqual = aLeast <= bGreatest && bLeast <= aGreatest;
  bool isDecided = predicate.holds(aLeast, bGreatest) == result &&
                   predicate.holds(aGreatest, bLeast) == result &&
                   (!mayBeEqual || predicate.ifEqual == result);
  return isDecided ? Doubt() : Doubt::uncertain();
}

static void decodeComparison(Decoder &d, arith::CmpFOp op) {
  d.elementwise<2>([predicate = Predicate(stringifyEnum(op.getPredicate())),
                    format = &operandFormat(d), flags = d.fastMath(),
                    site = d.site()](Scalar a, Scalar b) {
    Scalar result{
        predicate.holds(format->decode(a.bits), format->decode(b.bits))};
    if (!Doubt::areExact(a.doubt, b.doubt))
      result.doubt = doubtOfComparison(predicate, *format, a, b, result.bits);
    if (flags.any())
      result.doubt |= doubtOfFlags(flags, *format, site, {a, b});
    return result;
  });
}

static OperationTable::Handler classify(bool (*test)(Real,
                                                     const FloatFormat &)) {
  return [=](Decoder &d, Operation *) {
    d.elementwise<1>([=, format = &operandFormat(d), flags = d.fastMath(),
                      site = d.site()](Scalar x) {
      bool result = test(format->decode(x.bits), *format);
      auto [least, greatest] = format->rangeOf(x);
      bool isDecided =
          !x.doubt.isUnknown() && test(least, *format) == result &&
          test(greatest, *format) == result &&
          (!(least < 0 && greatest > 0) || test(0, *format) == result);
      return Scalar{result, (isDecided ? Doubt() : spread(x)) |
                                doubtOfFlags(flags, *format, site, {x})};
    });
  };
}

static OperationTable::Handler toInteger(bool isSigned) {
  return [=](Decoder &d, Operation *op) {
    ScalarType type = d.scalarType(op->getResult(0));
    Real end = std::ldexp(Real(1), type.bits - isSigned);
    Real before = (isSigned ? -end : 0) - 1;
    d.elementwise<1>([=, format = &operandFormat(d),
                      site = d.site()](Scalar x) {
      double value = format->decode(x.bits);
      if (x.doubt.isUndefined())
        return Scalar{0, spread(x)};
      if (!(value > before && value < end))
        return Scalar{0, Doubt::undefined(Cause::FloatRange, site,
                                          std::abs(value) < 1e9 ? int64_t(value)
                                                                : INT64_MAX)};
      Scalar result{type.wrap(value < 0 ? int64_t(value) : uint64_t(value))};
      if (x.doubt.isExact())
        return result;
      auto [least, greatest] = format->rangeOf(x);
      if (x.doubt.isUncertain() || std::trunc(least) != std::trunc(greatest))
        result.doubt = Doubt::uncertain();
      return result;
    });
  };
}

static OperationTable::Handler fromInteger(bool isSigned) {
  return [=](Decoder &d, Operation *op) {
    d.elementwise<1>(
        [=, type = d.scalarType(op->getOperand(0)),
         format = d.scalarType(op->getResult(0)).format](Scalar x) {
          Scalar result;
          if (format->bits == 32) {
            result.bits = llvm::bit_cast<uint32_t>(
                isSigned ? float(type.toSigned(x.bits)) : float(x.bits));
          } else {
            APFloat exact(APFloat::IEEEquad());
            auto nearest = llvm::RoundingMode::NearestTiesToEven;
            exact.convertFromAPInt(APInt(type.bits, x.bits), isSigned, nearest);
            result = format->encode(exact, nearest);
          }
          result.doubt |= spread(x);
          return result;
        });
  };
}

static llvm::RoundingMode roundingOf(Operation *op) {
  auto mode = op->getAttrOfType<arith::RoundingModeAttr>("roundingmode");
  switch (mode ? mode.getValue() : arith::RoundingMode::to_nearest_even) {
  case arith::RoundingMode::downward:
    return llvm::RoundingMode::TowardNegative;
  case arith::RoundingMode::upward:
    return llvm::RoundingMode::TowardPositive;
  case arith::RoundingMode::toward_zero:
    return llvm::RoundingMode::TowardZero;
  case arith::RoundingMode::to_nearest_away:
    return llvm::RoundingMode::NearestTiesToAway;
  default:
    return llvm::RoundingMode::NearestTiesToEven;
  }
}

static void decodeConversion(Decoder &d, Operation *op) {
  FloatFunction identity =
      describe(d, [](const Real *x) { return x[0]; }, Shape::Monotonic);
  llvm::RoundingMode mode = roundingOf(op);
  if (mode == llvm::RoundingMode::NearestTiesToEven)
    return decodeFunction(d, identity);
  d.elementwise<1>([=](Scalar x) {
    Scalar result = identity.format->encode(
        identity.operandFormats[0]->toAPFloat(x.bits), mode);
    result.doubt |= spread(x);
    return result;
  });
}

/// A scale counts only by its exponent, so any other is left open.
static OperationTable::Handler scaling(Evaluate evaluate) {
  return [=](Decoder &d, Operation *op) {
    if (roundingOf(op) != llvm::RoundingMode::NearestTiesToEven)
      return d.refuse("with a rounding mode");
    FloatFunction function = describe(d, evaluate, Shape::Monotonic);
    d.elementwise<2>([=](Scalar x, Scalar scale) {
      Scalar result = function({x, scale});
      double factor = function.operandFormats[1]->decode(scale.bits);
      const FloatFormat &wide =
          function.format->bits > function.operandFormats[0]->bits
              ? *function.format
              : *function.operandFormats[0];
      int exponent = 0;
      if (!std::isnan(factor) &&
          (std::frexp(factor, &exponent) != 0.5 || factor > wide.largest ||
           factor < wide.smallestNormal))
        result.doubt |= Doubt::uncertain();
      return result;
    });
  };
}

/// Repeated multiplication doubles the error with each squaring.
static void decodeIntegerPower(Decoder &d, Operation *op) {
  FloatFunction power = describe(
      d, [](const Real *x) { return std::pow(x[0], x[1]); }, Shape::Poles);
  const FloatFormat &wide = FloatFormat::get(APFloat::IEEEdouble());
  power.operandFormats[1] = &wide;
  d.elementwise<2>(
      [=, &wide, type = d.scalarType(op->getOperand(1))](Scalar x, Scalar n) {
        double exponent = type.toSigned(n.bits);
        FloatFunction own = power;
        own.ulps = 16 + std::min(std::abs(exponent), 1e9);
        Scalar result = own({x, {wide.encode(exponent).bits, n.doubt}});
        // A negative power may be the reciprocal of one that is out of range.
        double size = std::abs(power.format->decode(result.bits));
        if (exponent < 0 && (size * power.format->largest < 2 ||
                             size * power.format->smallestNormal > 1))
          result.doubt |= Doubt::uncertain();
        return result;
      });
}

static void decodeRemainder(Decoder &d, Operation *) {
  FloatFunction remainder = describe(
      d, [](const Real *x) { return std::fmod(x[0], x[1]); }, Shape::Monotonic);
  d.elementwise<2>([=](Scalar a, Scalar b) {
    Scalar result = remainder({a, b});
    // The least error in an operand may change the quotient.
    result.doubt |= remainder.fastMath.isRelaxed ? Doubt::uncertain() : Doubt();
    result.doubt |= spread(a, b);
    return result;
  });
}

void addFloatOps(OperationTable &table) {
  using X = const Real *;
  table.add({"arith.addf"}, decodeRounded<2, std::plus<>, Shape::Sum>);
  table.add({"arith.subf"}, decodeRounded<2, std::minus<>, Shape::Sum>);
  table.add({"arith.mulf"}, decodeRounded<2, std::multiplies<>>);
  table.add({"arith.divf"}, decodeRounded<2, std::divides<>, Shape::Quotient>);
  table.add({"math.sqrt"}, decodeRounded<1, SquareRoot>);
  table.add({"math.fma", "vector.fma"},
            decodeRounded<3, MultiplyAdd, Shape::MultiplyAdd>);
  table.add({"arith.remf"}, decodeRemainder);

  table.add({"arith.negf"}, signChange<1>([](bool sign) { return !sign; }));
  table.add({"math.absf"}, signChange<1>([](bool) { return false; }));
  table.add({"math.copysign"}, signChange<2>([](bool sign) { return sign; }));
  table.add({"arith.minnumf"}, choice(Combining::MinNum));
  table.add({"arith.maxnumf"}, choice(Combining::MaxNum));
  table.add({"arith.minimumf"}, choice(Combining::Minimum));
  table.add({"arith.maximumf"}, choice(Combining::Maximum));
  table.add({"math.clampf"}, decodeClamp);

  table.add(decodeComparison);
  using Format = const FloatFormat &;
  table.add({"math.isnan"},
            classify([](Real x, Format) { return std::isnan(x); }));
  table.add({"math.isinf"},
            classify([](Real x, Format) { return std::isinf(x); }));
  table.add({"math.isfinite"},
            classify([](Real x, Format) { return std::isfinite(x); }));
  table.add({"math.isnormal"}, classify([](Real x, Format format) {
              return std::isfinite(x) && std::abs(x) >= format.smallestNormal;
            }));

  table.add({"arith.fptosi"}, toInteger(true));
  table.add({"arith.fptoui"}, toInteger(false));
  table.add({"arith.sitofp"}, fromInteger(true));
  table.add({"arith.uitofp"}, fromInteger(false));
  table.add({"arith.extf", "arith.truncf"}, decodeConversion);
  table.add({"arith.scaling_extf"}, scaling([](X x) { return x[0] * x[1]; }));
  table.add({"arith.scaling_truncf"}, scaling([](X x) { return x[0] / x[1]; }));

  table.add({"math.ceil"}, function([](X x) { return std::ceil(*x); }));
  table.add({"math.floor"}, function([](X x) { return std::floor(*x); }));
  table.add({"math.round"}, function([](X x) { return std::round(*x); }));
  table.add({"math.roundeven"},
            function([](X x) { return std::nearbyint(*x); }));
  table.add({"math.trunc"}, function([](X x) { return std::trunc(*x); }));

  Evaluate sine = [](X x) { return std::sin(*x); };
  Evaluate cosine = [](X x) { return std::cos(*x); };
  table.add({"math.sin"}, function(sine, 4, Shape::Turning));
  table.add({"math.cos"}, function(cosine, 4, Shape::Turning));
  table.add({"math.sincos"}, [=](Decoder &d, Operation *) {
    decodeFunction(d, describe(d, sine, Shape::Turning, 4), 0);
    decodeFunction(d, describe(d, cosine, Shape::Turning, 4), 1);
  });
  table.add({"math.tan"},
            function([](X x) { return std::tan(*x); }, 5, Shape::Poles));
  table.add({"math.asin"}, function([](X x) { return std::asin(*x); }, 4));
  table.add({"math.acos"}, function([](X x) { return std::acos(*x); }, 4));
  table.add({"math.atan"}, function([](X x) { return std::atan(*x); }, 5));
  table.add({"math.atan2"}, function([](X x) { return std::atan2(x[0], x[1]); },
                                     6, Shape::Poles));
  table.add({"math.sinh"}, function([](X x) { return std::sinh(*x); }, 4));
  table.add({"math.cosh"},
            function([](X x) { return std::cosh(*x); }, 4, Shape::Turning));
  table.add({"math.tanh"}, function([](X x) { return std::tanh(*x); }, 5));
  table.add({"math.asinh"}, function([](X x) { return std::asinh(*x); }, 4));
  table.add({"math.acosh"}, function([](X x) { return std::acosh(*x); }, 4));
  table.add({"math.atanh"}, function([](X x) { return std::atanh(*x); }, 5));
  table.add({"math.exp"}, function([](X x) { return std::exp(*x); }, 3));
  table.add({"math.exp2"}, function([](X x) { return std::exp2(*x); }, 3));
  table.add({"math.expm1"}, function([](X x) { return std::expm1(*x); }, 3));
  table.add({"math.log"}, function([](X x) { return std::log(*x); }, 3));
  table.add({"math.log2"}, function([](X x) { return std::log2(*x); }, 3));
  table.add({"math.log10"}, function([](X x) { return std::log10(*x); }, 3));
  table.add({"math.log1p"}, function([](X x) { return std::log1p(*x); }, 2));
  table.add({"math.cbrt"}, function([](X x) { return std::cbrt(*x); }, 2));
  table.add({"math.rsqrt"}, function([](X x) { return 1 / std::sqrt(*x); }, 2));
  table.add({"math.erf"}, function([](X x) { return std::erf(*x); }, 16));
  table.add({"math.erfc"}, function([](X x) { return std::erfc(*x); }, 16));
  table.add({"math.powf"}, function([](X x) { return std::pow(x[0], x[1]); },
                                    16, Shape::Poles));
  table.add({"math.fpowi"}, decodeIntegerPower);

  table.add({"rocdl.exp2"}, instruction([](X x) { return std::exp2(*x); }));
  table.add({"rocdl.rcp"},
            instruction([](X x) { return 1 / *x; }, Shape::Quotient));
  table.add({"rocdl.rsq"}, instruction([](X x) { return 1 / std::sqrt(*x); }));
}

} // namespace hsaco::reference
