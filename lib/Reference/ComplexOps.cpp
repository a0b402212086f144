// The complex dialect. A number takes two slots, the real part first.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decoder.h"

#include <complex>

using namespace mlir;

namespace hsaco::reference {

using Complex = std::complex<Real>;
using Parts = std::array<Scalar, 2>;

/// Emits `fn` of the parts of the operands. A lone operand is also the second.
static void emitComplex(Decoder &d, std::function<Parts(Parts, Parts)> fn) {
  Value last = d.op->getOperands().back(), result = d.op->getResult(0);
  d.emit([fn, a = d.slot(d.op->getOperand(0)), b = d.slot(last),
          lastPart = d.width(last) - 1, to = d.slot(result),
          count = d.width(result)](Workgroup &group) {
    for (unsigned t : group.active) {
      Parts parts = fn({group[a][t], group[a + 1][t]},
                       {group[b][t], group[b + lastPart][t]});
      for (unsigned i = 0; i < count; ++i)
        group[to + i][t] = parts[i];
    }
  });
}

static const FloatFormat *formatOf(Decoder &d) {
  return d.scalarType(d.op->getOperand(0)).format;
}

static void decodeProduct(Decoder &d, Operation *) {
  emitComplex(d, [format = formatOf(d)](Parts x, Parts y) {
    using Term = FloatSum::Term;
    Term a(x[0], *format), b(x[1], *format), c(y[0], *format), e(y[1], *format);
    Term subtracted = b * e;
    subtracted.value = -subtracted.value;
    auto sum = [&](Term first, Term second) {
      FloatSum terms(*format);
      terms.add(first);
      terms.add(second);
      Scalar result = terms.result();
      // C recovers some infinities from NaNs, and other languages do not.
      if (!std::isfinite(first.value + second.value))
        result.doubt |= Doubt::uncertain();
      return result;
    };
    return Parts{sum(a * c, subtracted), sum(a * e, b * c)};
  });
}

/// The dialect defines no accuracy, so this allows each part of an operand to
/// be off by some units in the last place, and the result by some more,
/// relative to its modulus. Zeros and what is not finite are left open.
static Parts approximate(Complex (*evaluate)(Complex, Complex), Real floor,
                         const FloatFormat &format, FastMath flags, Parts x,
                         Parts y) {
  Real ulps = flags.approximatesFunctions ? 1.0 / 1024 + 16 * format.epsilon
                                          : 16 * format.epsilon;
  Scalar operands[] = {x[0], x[1], y[0], y[1]};
  Real v[4];
  Doubt doubt;
  for (auto [value, operand] : llvm::zip(v, operands)) {
    value = format.decode(operand.bits);
    if (operand.doubt.isUnknown() || !std::isfinite(value))
      doubt |= operand.doubt.spread() | Doubt::uncertain();
  }
  auto apply = [&] { return evaluate({v[0], v[1]}, {v[2], v[3]}); };
  Complex middle = apply();
  Real error = ulps * (std::abs(middle) + floor) + format.smallestNormal;
  for (auto [value, operand] : llvm::zip(v, operands)) {
    Real own = value, worst = 0;
    Real radius = ulps * std::abs(own) +
                  (operand.doubt.isBounded() ? operand.doubt.error() : 0);
    for (Real moved : {own == 0 ? -radius : own - radius, own + radius}) {
      value = moved;
      Real distance = std::abs(apply() - middle);
      worst = distance <= worst ? worst : distance;
    }
    value = own;
    error += worst;
  }
  if (!std::isfinite(error) || (v[0] == 0 && v[1] == 0))
    doubt |= Doubt::uncertain();
  Parts result{format.encode(middle.real()), format.encode(middle.imag())};
  for (Scalar &part : result)
    part =
        doubt.isExact() ? format.within(part, error) : Scalar{part.bits, doubt};
  return result;
}

/// `floor` is 1 for a function that is computed through terms of about that
/// size, however small its result.
static OperationTable::Handler function(Complex (*evaluate)(Complex, Complex),
                                        Real floor = 0) {
  return [=](Decoder &d, Operation *op) {
    ScalarType last = d.scalarType(op->getOperands().back());
    emitComplex(d, [=, format = formatOf(d), flags = d.fastMath()](Parts x,
                                                                   Parts y) {
      if (!last.format)
        y = {Scalar{format->encode(last.toSigned(y[0].bits)).bits, y[0].doubt}};
      return approximate(evaluate, floor, *format, flags, x, y);
    });
  };
}

static OperationTable::Handler equality(bool ifEqual) {
  return [=](Decoder &d, Operation *) {
    emitComplex(d, [=, format = formatOf(d)](Parts x, Parts y) {
      bool isEqual = format->decode(x[0].bits) == format->decode(y[0].bits) &&
                     format->decode(x[1].bits) == format->decode(y[1].bits);
      return Parts{Scalar{isEqual == ifEqual, spread(x[0], x[1], y[0], y[1])}};
    });
  };
}

void addComplexOps(OperationTable &table) {
  table.add({"complex.create"}, [](Decoder &d, Operation *op) {
    d.gather(d.slot(op->getResult(0)), d.slots(op->getOperands()));
  });
  for (Slot part : {0, 1})
    table.add(
        {part ? "complex.im" : "complex.re"}, [=](Decoder &d, Operation *op) {
          d.copy(d.slot(op->getResult(0)), d.slot(op->getOperand(0)) + part);
        });
  for (StringRef name : {"add", "sub", "neg"})
    table.add({("complex." + name).str()}, [=](Decoder &d, Operation *) {
      d.decodeAs(("arith." + name + "f").str());
    });
  table.add({"complex.conj"}, [](Decoder &d, Operation *op) {
    d.decodeAs("arith.negf");
    d.copy(d.slot(op->getResult(0)), d.slot(op->getOperand(0)));
  });
  table.add({"complex.mul"}, decodeProduct);
  table.add({"complex.eq"}, equality(true));
  table.add({"complex.neq"}, equality(false));

  using C = Complex;
  table.add({"complex.abs"}, function([](C a, C) { return C(std::abs(a)); }));
  table.add({"complex.angle"}, function([](C a, C) { return C(std::arg(a)); }));
  table.add({"complex.sign"}, function([](C a, C) { return a / std::abs(a); }));
  table.add({"complex.div"}, function([](C a, C b) { return a / b; }));
  table.add({"complex.sqrt"}, function([](C a, C) { return std::sqrt(a); }));
  table.add({"complex.rsqrt"},
            function([](C a, C) { return C(1) / std::sqrt(a); }));
  table.add({"complex.exp"}, function([](C a, C) { return std::exp(a); }));
  table.add({"complex.expm1"},
            function([](C a, C) { return std::exp(a) - C(1); }, 1));
  table.add({"complex.log"}, function([](C a, C) { return std::log(a); }, 1));
  table.add({"complex.log1p"},
            function([](C a, C) { return std::log(a + Real(1)); }, 1));
  table.add({"complex.sin"}, function([](C a, C) { return std::sin(a); }, 1));
  table.add({"complex.cos"}, function([](C a, C) { return std::cos(a); }, 1));
  table.add({"complex.tan"}, function([](C a, C) { return std::tan(a); }, 1));
  table.add({"complex.tanh"}, function([](C a, C) { return std::tanh(a); }, 1));
  table.add({"complex.pow", "complex.powi"},
            function([](C a, C b) { return std::pow(a, b); }));
  table.add({"complex.atan2"},
            function(
                [](C y, C x) {
                  C i(0, 1);
                  return -i * std::log((x + i * y) / std::sqrt(x * x + y * y));
                },
                1));
}

} // namespace hsaco::reference
