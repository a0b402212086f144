// Complex functions whose upstream formulas cancel or overflow.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace hsaco {

static Value numberLike(Value part, double value, Emitter &b) {
  return arith::ConstantOp::create(b, b.getFloatAttr(part.getType(), value));
}

/// Whether the modulus of `z` may be beyond the largest float.
static Value isHuge(Value z, Emitter &b) {
  Value x = complex::ReOp::create(b, z), y = complex::ImOp::create(b, z);
  auto type = cast<FloatType>(x.getType());
  APFloat half = scalbn(APFloat::getLargest(type.getFloatSemantics()), -1,
                        APFloat::rmNearestTiesToEven);
  Value limit = arith::ConstantOp::create(b, b.getFloatAttr(type, half));
  auto isAbove = [&](Value part) -> Value {
    return arith::CmpFOp::create(b, arith::CmpFPredicate::OGT,
                                 math::AbsFOp::create(b, part), limit);
  };
  Value isWide = isAbove(x);
  return arith::OrIOp::create(b, isWide, isAbove(y));
}

static Value halveIf(Value condition, Value z, Emitter &b) {
  auto halve = [&](Value part) {
    return b.select(condition,
                    arith::MulFOp::create(b, part, numberLike(part, 0.5, b)),
                    part);
  };
  Value x = halve(complex::ReOp::create(b, z));
  Value y = halve(complex::ImOp::create(b, z));
  return complex::CreateOp::create(b, z.getType(), x, y);
}

/// log z is log (z / 2) + log 2.
static Value logarithm(Value z, arith::FastMathFlagsAttr flags, Emitter &b) {
  Value isHalved = isHuge(z, b);
  Value result = complex::LogOp::create(b, halveIf(isHalved, z, b), flags);
  Value real = complex::ReOp::create(b, result);
  Value raised =
      arith::AddFOp::create(b, real, numberLike(real, llvm::numbers::ln2, b));
  real = b.select(isHalved, raised, real);
  return complex::CreateOp::create(b, z.getType(), real,
                                   complex::ImOp::create(b, result));
}

static bool halveBeforeLogarithm(complex::LogOp op, Emitter &b) {
  b.replaceWith(logarithm(op.getComplex(), op.getFastmathAttr(), b));
  return true;
}

static bool halveBeforeSign(complex::SignOp op, Emitter &b) {
  Value z = halveIf(isHuge(op.getComplex(), b), op.getComplex(), b);
  b.replaceWith(
      complex::SignOp::create(b, z, op.getFastmathAttr()).getResult());
  return true;
}

/// Upstream's formula loses all digits near -1, and overflows for a huge z. In
/// both places `1 + z` loses nothing.
static bool addOneBeforeLogarithm(complex::Log1pOp op, Emitter &b) {
  Value z = op.getComplex();
  Value x = complex::ReOp::create(b, z), y = complex::ImOp::create(b, z);
  Value sum = complex::CreateOp::create(
      b, z.getType(), arith::AddFOp::create(b, x, numberLike(x, 1, b)), y);
  Value direct = logarithm(sum, op.getFastmathAttr(), b);
  Value isLow = arith::CmpFOp::create(b, arith::CmpFPredicate::OLT, x,
                                      numberLike(x, -0.5, b));
  Value isDirect = arith::OrIOp::create(b, isLow, isHuge(z, b));
  b.replaceWith(b.select(isDirect, direct, b.clone(*op)->getResult(0)));
  return true;
}

/// Upstream takes sinh y for a difference of exponentials, which cancels for a
/// small y, and overflows early. The functions of y / 2 do neither.
static bool useHyperbolicFunctions(Operation *op, Emitter &b) {
  Value z = op->getOperand(0);
  Value x = complex::ReOp::create(b, z), y = complex::ImOp::create(b, z);
  auto times = [&](Value left, Value right) -> Value {
    return arith::MulFOp::create(b, left, right);
  };
  Value half = times(y, numberLike(y, 0.5, b));
  Value sinh = math::SinhOp::create(b, half);
  Value cosh = math::CoshOp::create(b, half);
  // The result is f(x) cosh y + i f'(x) sinh y.
  Value value = math::SinOp::create(b, x), slope = math::CosOp::create(b, x);
  if (isa<complex::CosOp>(op))
    value = std::exchange(slope, arith::NegFOp::create(b, value));
  Value real = arith::AddFOp::create(b, times(times(value, cosh), cosh),
                                     times(times(value, sinh), sinh));
  Value imaginary =
      times(times(arith::AddFOp::create(b, slope, slope), sinh), cosh);
  b.replaceWith(
      complex::CreateOp::create(b, z.getType(), real, imaginary).getResult());
  return true;
}

void populateComplexWorkarounds(RewritePatternSet &patterns) {
  addExpansion<complex::LogOp>(patterns, halveBeforeLogarithm);
  addExpansion<complex::SignOp>(patterns, halveBeforeSign);
  addExpansion<complex::Log1pOp>(patterns, addOneBeforeLogarithm);
  addExpansion<complex::SinOp, complex::CosOp>(patterns,
                                               useHyperbolicFunctions);
}

} // namespace hsaco
