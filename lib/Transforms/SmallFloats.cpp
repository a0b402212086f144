// Converts floats of under 16 bits, and rounds others, in integer arithmetic.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using llvm::APFloat;

namespace hsaco {
namespace {

/// How a type encodes its values. Each code is that of the positive value.
struct Encoding {
  explicit Encoding(Type type)
      : semantics(cast<FloatType>(type).getFloatSemantics()),
        width(type.getIntOrFloatBitWidth()),
        fractionBits(APFloat::semanticsPrecision(semantics) - 1),
        minExponent(APFloat::semanticsMinExponent(semantics)),
        isScale(!APFloat::semanticsHasZero(semantics)),
        signBit(isScale ? 0 : int64_t(uint64_t(1) << (width - 1))),
        largest(codeOf(APFloat::getLargest(semantics))) {
    if (APFloat::semanticsHasInf(semantics))
      infinity = codeOf(APFloat::getInf(semantics));
    if (APFloat::semanticsHasNaN(semantics))
      nan = codeOf(APFloat::getNaN(semantics));
  }

  static int64_t codeOf(const APFloat &value) {
    return value.bitcastToAPInt().getZExtValue();
  }
  /// In the FNUZ types, NaN has the code of -0.
  bool hasUnsignedZero() const { return nan == signBit; }

  const llvm::fltSemantics &semantics;
  unsigned width, fractionBits;
  int64_t minExponent;
  /// E8M0, which has only positive powers of two.
  bool isScale;
  int64_t signBit, largest;
  std::optional<int64_t> infinity, nan;
};

/// Arithmetic on integers of one width, as scalars or as vectors of one shape.
class Words {
public:
  Words(Emitter &b, Type like, unsigned width)
      : b(b), like(like), type(shaped(b.getIntegerType(width))) {}

  Type shaped(Type element) const {
    auto vector = dyn_cast<VectorType>(like);
    return vector ? vector.clone(element) : element;
  }
  Value operator()(int64_t value) const {
    Type element = getElementTypeOrSelf(type);
    TypedAttr number = b.getIntegerAttr(
        element, APInt(64, value).trunc(element.getIntOrFloatBitWidth()));
    if (auto vector = dyn_cast<VectorType>(type))
      number = DenseElementsAttr::get(vector, number);
    return arith::ConstantOp::create(b, number);
  }
  Value shiftLeft(Value x, Value amount) const {
    return arith::ShLIOp::create(b, x, amount);
  }
  Value bitOr(Value x, Value y) const { return arith::OrIOp::create(b, x, y); }
  Value max(Value x, Value y) const { return arith::MaxSIOp::create(b, x, y); }
  Value bitsOf(Value value) const {
    return arith::BitcastOp::create(b, type, value);
  }

  Emitter &b;
  Type like, type;
};

} // namespace

static bool isSmall(Type type) {
  auto scalar = dyn_cast<FloatType>(getElementTypeOrSelf(type));
  return scalar && scalar.getWidth() < 16;
}

/// An f32 holds each value of each small type.
static Value decode(Emitter &b, Value small) {
  Encoding from(getElementTypeOrSelf(small));
  Words word(b, small.getType(), 32);
  Type f32 = word.shaped(b.getF32Type());
  Value code = arith::ExtUIOp::create(
      b, word.type, Words(b, small.getType(), from.width).bitsOf(small));
  Value magnitude = b.bitAnd(code, word(~from.signBit));

  Value bits = word.shiftLeft(magnitude, word(23 - from.fractionBits));
  if (from.isScale) {
    bits = word.max(bits, word(1 << 22));
  } else {
    Value step = arith::BitcastOp::create(
        b, f32, word((127 + from.minExponent - from.fractionBits) << 23));
    Value subnormal = arith::MulFOp::create(
        b, arith::UIToFPOp::create(b, f32, magnitude), step);
    bits = b.select(b.less(magnitude, word(1 << from.fractionBits)),
                    word.bitsOf(subnormal),
                    b.add(bits, word((126 + from.minExponent) << 23)));
  }
  if (from.nan)
    bits =
        b.select(from.hasUnsignedZero() ? b.equal(code, word(*from.nan))
                                        : b.less(word(from.largest), magnitude),
                 word(0x7fc00000), bits);
  if (from.infinity)
    bits = b.select(b.equal(magnitude, word(*from.infinity)), word(0x7f800000),
                    bits);
  Value sign =
      word.shiftLeft(b.bitAnd(code, word(from.signBit)), word(32 - from.width));
  return arith::BitcastOp::create(b, f32, word.bitOr(bits, sign));
}

/// Rounds an f32 or an f64 as APFloat does.
static Value encode(Emitter &b, Value wide, Type type,
                    arith::RoundingMode mode) {
  using Mode = arith::RoundingMode;
  Encoding from(getElementTypeOrSelf(wide)), to(getElementTypeOrSelf(type));
  Words word(b, type, from.width);
  Value zero = word(0), one = word(1), bits = word.bitsOf(wide);
  Value magnitude = b.bitAnd(bits, word(~from.signBit)),
        sign = b.shiftRight(bits, word(from.width - 1));

  // Exponents count from the least of `from`, and then from that of `to`.
  Value exponent = word.max(
      b.sub(b.shiftRight(magnitude, word(from.fractionBits)), one), zero);
  Value significand =
      b.sub(magnitude, word.shiftLeft(exponent, word(from.fractionBits)));
  exponent = b.sub(exponent, word(to.minExponent - from.minExponent));
  Value field = word.max(exponent, zero);
  Value shift = arith::MinSIOp::create(
      b,
      b.add(b.sub(field, exponent), word(from.fractionBits - to.fractionBits)),
      word(from.fractionBits + 2));

  Value dropped = b.sub(word.shiftLeft(one, shift), one),
        underHalf = b.shiftRight(dropped, one);
  Value bias = zero;
  if (mode == Mode::to_nearest_even)
    bias = b.add(underHalf, b.bitAnd(b.shiftRight(significand, shift), one));
  else if (mode == Mode::to_nearest_away)
    bias = b.add(underHalf, one);
  else if (mode != Mode::toward_zero)
    bias = b.select(b.equal(sign, word(mode == Mode::downward)), dropped, zero);
  Value code = b.add(word.shiftLeft(field, word(to.fractionBits)),
                     b.shiftRight(b.add(significand, bias), shift));
  if (to.isScale)
    code = word.max(b.sub(code, one), zero);

  Value largest = word(to.largest),
        beyond = word(to.infinity.value_or(to.nan.value_or(to.largest)));
  code = b.select(b.less(largest, code),
                  b.select(b.equal(bias, zero), largest, beyond), code);
  code = b.select(b.equal(magnitude, word(*from.infinity)), beyond, code);
  code = b.select(b.less(word(*from.infinity), magnitude),
                  word(to.nan.value_or(0)), code);
  Value signBit = b.mul(sign, word(to.signBit));
  if (to.hasUnsignedZero())
    signBit = b.select(b.equal(code, zero), zero, signBit);
  return arith::BitcastOp::create(
      b, type,
      arith::TruncIOp::create(b, word.shaped(b.getIntegerType(to.width)),
                              word.bitOr(code, signBit)));
}

static Value resize(Emitter &b, Value value, Type element) {
  unsigned width = getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  Type type = Words(b, value.getType(), width).shaped(element);
  if (type == value.getType())
    return value;
  if (width < element.getIntOrFloatBitWidth())
    return arith::ExtFOp::create(b, type, value);
  return arith::TruncFOp::create(b, type, value);
}

/// For any of arith's conversions that has a small float on either side.
static bool convert(Operation *op, Emitter &b) {
  Value value = op->getOperand(0);
  Type type = op->getResult(0).getType(), element = getElementTypeOrSelf(type);
  if (isa<TensorType>(type) || (!isSmall(value.getType()) && !isSmall(type)))
    return false;
  auto repeat = [&](Value operand, Type result) {
    return b
        .OpBuilder::create(op->getLoc(), op->getName().getIdentifier(), operand,
                           result)
        ->getResult(0);
  };
  if (isSmall(value.getType()))
    value = decode(b, value);
  if (isa<arith::FPToSIOp, arith::FPToUIOp>(op)) {
    b.replaceWith(repeat(value, type));
    return true;
  }
  if (!isSmall(type)) {
    b.replaceWith(resize(b, value, element));
    return true;
  }

  // The smallest scale is a denormal f32, and `encode` needs a normal one.
  bool isScale = Encoding(element).isScale;
  Type wide = isScale || getElementTypeOrSelf(value).isF64() ? b.getF64Type()
                                                             : b.getF32Type();
  value = isa<arith::SIToFPOp, arith::UIToFPOp>(op)
              ? repeat(value, Words(b, type, 32).shaped(wide))
              : resize(b, value, wide);
  auto truncation = dyn_cast<arith::TruncFOp>(op);
  // By default a scale is the exponent, as in the MX formats' definition.
  arith::RoundingMode mode = isScale ? arith::RoundingMode::toward_zero
                                     : arith::RoundingMode::to_nearest_even;
  if (truncation)
    mode = truncation.getRoundingmode().value_or(mode);
  b.replaceWith(encode(b, value, type, mode));
  return true;
}

/// LLVM only assumes a rounding mode on the host (llvm/llvm-project 96815). On
/// AMDGPU it can set one, but not for bf16 nor to round ties away from zero.
static bool roundInSoftware(arith::TruncFOp op, Emitter &b, Side side) {
  using Mode = arith::RoundingMode;
  Mode mode = op.getRoundingmode().value_or(Mode::to_nearest_even);
  Type from = getElementTypeOrSelf(op.getIn()), to = getElementTypeOrSelf(op);
  if (mode == Mode::to_nearest_even || isa<TensorType>(op.getType()) ||
      !isa<Float32Type, Float64Type>(from) || isSmall(to) ||
      (side == Side::Device && !to.isBF16() && mode != Mode::to_nearest_away))
    return false;
  b.replaceWith(encode(b, op.getIn(), op.getType(), mode));
  return true;
}

void populateSmallFloatPatterns(RewritePatternSet &patterns, Side side) {
  addExpansion<arith::TruncFOp>(patterns,
                                [side](arith::TruncFOp op, Emitter &b) {
                                  return roundInSoftware(op, b, side);
                                });
  addExpansion<arith::ExtFOp, arith::TruncFOp, arith::FPToSIOp, arith::FPToUIOp,
               arith::SIToFPOp, arith::UIToFPOp>(patterns, convert);
  // The chips' instructions take an f32, and round to the nearest.
  addExpansion<arith::TruncFOp>(
      patterns,
      [](arith::TruncFOp op, Emitter &b) {
        return (getElementTypeOrSelf(op.getIn()).isF64() ||
                op.getRoundingmode()) &&
               convert(op, b);
      },
      /*state=*/nullptr, /*benefit=*/3);
}

} // namespace hsaco
