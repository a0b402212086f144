// Math operations as calls of ocml on the device and of libm on the host.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/FloatingPointMode.h"

using namespace mlir;

namespace hsaco {

/// Whether LLVM's own expansion on AMDGPU is as accurate as ocml's.
static bool isNativeOnDevice(StringRef name, Type type) {
  return type.isF32() &&
         llvm::is_contained({"exp", "exp2", "log", "log2", "log10"}, name);
}

static StringRef suffixInLibm(Type type) {
  return type.isF32() ? "f" : type.isF80() ? "l" : type.isF128() ? "f128" : "";
}

static Value callMath(Emitter &b, Side side, StringRef name,
                      ValueRange operands) {
  Type type = operands.front().getType();
  bool exists = type.getIntOrFloatBitWidth() >= 32 ||
                (type.isF16() && side == Side::Device);
  Type computed = exists ? type : b.getF32Type();
  SmallVector<Value> arguments;
  for (Value operand : operands)
    arguments.push_back(isa<FloatType>(operand.getType())
                            ? b.resizeFloat(operand, computed)
                            : operand);
  std::string function =
      side == Side::Device
          ? ("__ocml_" + name + "_f" + Twine(computed.getIntOrFloatBitWidth()))
                .str()
          : (name + suffixInLibm(computed)).str();
  return b.resizeFloat(b.call(function, computed, arguments), type);
}

static Value isOdd(Emitter &b, Value value) {
  return b.resize(value, b.getI1Type());
}

static Value floatPower(Emitter &b, Side side, Value base, Value power) {
  if (power.getType().isIndex())
    power = arith::IndexCastOp::create(b, b.getI64Type(), power);
  unsigned bits = power.getType().getIntOrFloatBitWidth();
  if (side == Side::Device && bits <= 32) {
    if (bits < 32)
      power = arith::ExtSIOp::create(b, b.getI32Type(), power);
    return callMath(b, side, "pown", {base, power});
  }
  // A double cannot hold the parity of a large power, so the sign goes apart.
  Value wide = base.getType().getIntOrFloatBitWidth() > 64
                   ? base
                   : b.resizeFloat(base, b.getF64Type());
  Value magnitude =
      callMath(b, side, "pow",
               {math::AbsFOp::create(b, wide),
                arith::SIToFPOp::create(b, wide.getType(), power)});
  Value withSign = math::CopySignOp::create(b, magnitude, wide);
  return b.resizeFloat(b.select(isOdd(b, power), withSign, magnitude),
                       base.getType());
}

/// Squares and multiplies. A negative power gives 1 / base^-power, truncated.
static Value integerPower(Emitter &b, Value base, Value power) {
  Type type = base.getType();
  Value zero = b.constant(type, 0), one = b.constant(type, 1);
  if (type.isInteger(1))
    return b.select(power, base, one);

  SmallVector<Type> types(3, type);
  SmallVector<Location> locations(3, b.getLoc());
  auto loop = scf::WhileOp::create(b, types, ValueRange{one, base, power});
  {
    OpBuilder::InsertionGuard guard(b);
    ValueRange state =
        b.createBlock(&loop.getBefore(), {}, types, locations)->getArguments();
    scf::ConditionOp::create(
        b, arith::CmpIOp::create(b, arith::CmpIPredicate::sgt, state[2], zero),
        state);
    state =
        b.createBlock(&loop.getAfter(), {}, types, locations)->getArguments();
    Value product = b.mul(state[0], state[1]);
    scf::YieldOp::create(
        b, ValueRange{b.select(isOdd(b, state[2]), product, state[0]),
                      b.mul(state[1], state[1]), b.shiftRight(state[2], one)});
  }
  Value isOne = b.equal(base, one);
  Value isUnit =
      arith::OrIOp::create(b, isOne, b.equal(base, b.constant(type, -1)));
  Value reciprocal =
      b.select(isUnit, b.select(isOdd(b, power), base, one), zero);
  Value isNegative =
      arith::CmpIOp::create(b, arith::CmpIPredicate::slt, power, zero);
  return b.select(isNegative, reciprocal, loop.getResult(0));
}

/// Applies `scalar` to each element of the operands of `op`, for one result.
static Value mapElements(Operation *op, Emitter &b,
                         function_ref<Value(ValueRange)> scalar,
                         unsigned number = 0) {
  auto type = dyn_cast<VectorType>(op->getResult(number).getType());
  if (!type)
    return scalar(op->getOperands());
  Value result = b.zero(type);
  forEachPosition(type.getShape(), [&](ArrayRef<int64_t> position) {
    SmallVector<Value> elements;
    for (Value operand : op->getOperands())
      elements.push_back(isa<VectorType>(operand.getType())
                             ? vector::ExtractOp::create(b, operand, position)
                             : operand);
    result = vector::InsertOp::create(b, scalar(elements), result, position);
  });
  return result;
}

/// Leaves tensors to be reported.
static bool replaceElementwise(Operation *op, Emitter &b,
                               function_ref<Value(ValueRange)> scalar) {
  if (isa<TensorType>(op->getResult(0).getType()))
    return false;
  b.replaceWith(mapElements(op, b, scalar));
  return true;
}

static bool expandClamp(math::ClampFOp op, Emitter &b) {
  Value capped = arith::MinimumFOp::create(b, op.getValue(), op.getMax(),
                                           op.getFastmath());
  b.replaceWith(
      arith::MaximumFOp::create(b, capped, op.getMin(), op.getFastmath())
          ->getResults());
  return true;
}

template <typename Op>
static void addClassTest(RewritePatternSet &patterns,
                         llvm::FPClassTest classes) {
  addExpansion<Op>(patterns, [classes](Operation *op, Emitter &b) {
    return LLVM::isCompatibleFloatingPointType(
               getElementTypeOrSelf(op->getOperand(0))) &&
           replaceElementwise(op, b, [&](ValueRange x) -> Value {
             return LLVM::IsFPClass::create(b, b.getI1Type(), x[0], classes);
           });
  });
}

namespace {
/// A function of the C library, and the operation that computes it.
struct MathFunction {
  StringLiteral name, operation;
};
} // namespace

template <typename Op>
static constexpr MathFunction computes(StringLiteral name) {
  return {name, Op::getOperationName()};
}

constexpr MathFunction onBothSides[] = {
    computes<math::AcosOp>("acos"),   computes<math::AcoshOp>("acosh"),
    computes<math::AsinOp>("asin"),   computes<math::AsinhOp>("asinh"),
    computes<math::AtanOp>("atan"),   computes<math::Atan2Op>("atan2"),
    computes<math::AtanhOp>("atanh"), computes<math::CbrtOp>("cbrt"),
    computes<math::CosOp>("cos"),     computes<math::CoshOp>("cosh"),
    computes<math::ErfOp>("erf"),     computes<math::ErfcOp>("erfc"),
    computes<math::ExpOp>("exp"),     computes<math::Exp2Op>("exp2"),
    computes<math::ExpM1Op>("expm1"), computes<math::LogOp>("log"),
    computes<math::Log10Op>("log10"), computes<math::Log1pOp>("log1p"),
    computes<math::Log2Op>("log2"),   computes<math::PowFOp>("pow"),
    computes<math::SinOp>("sin"),     computes<math::SinhOp>("sinh"),
    computes<math::TanOp>("tan"),     computes<math::TanhOp>("tanh")};

/// Modules that are already lowered may hold intrinsics which AMDGPU lacks.
constexpr MathFunction onDeviceOnly[] = {
    computes<math::RsqrtOp>("rsqrt"), computes<arith::RemFOp>("fmod"),
    computes<LLVM::ACosOp>("acos"),   computes<LLVM::ASinOp>("asin"),
    computes<LLVM::ATanOp>("atan"),   computes<LLVM::ATan2Op>("atan2"),
    computes<LLVM::CosOp>("cos"),     computes<LLVM::CoshOp>("cosh"),
    computes<LLVM::ExpOp>("exp"),     computes<LLVM::Exp10Op>("exp10"),
    computes<LLVM::Exp2Op>("exp2"),   computes<LLVM::LogOp>("log"),
    computes<LLVM::Log10Op>("log10"), computes<LLVM::Log2Op>("log2"),
    computes<LLVM::PowOp>("pow"),     computes<LLVM::SinOp>("sin"),
    computes<LLVM::SinhOp>("sinh"),   computes<LLVM::TanOp>("tan"),
    computes<LLVM::TanhOp>("tanh"),   computes<LLVM::FRemOp>("fmod")};

void populateMathExpansions(RewritePatternSet &patterns, ExpansionState &state,
                            Side side) {
  auto addCall = [&](MathFunction function) {
    auto expand = [side, name = function.name](Operation *op, Emitter &b) {
      if (side == Side::Device &&
          isNativeOnDevice(name, getElementTypeOrSelf(op->getResult(0))))
        return false;
      return replaceElementwise(
          op, b, [&](ValueRange x) { return callMath(b, side, name, x); });
    };
    addExpansion(patterns, function.operation, expand, &state, /*benefit=*/1);
  };
  auto expandSincos = [side](Operation *op, Emitter &b) {
    if (isa<TensorType>(op->getResult(0).getType()))
      return false;
    auto mapCall = [&](StringRef name) {
      return mapElements(
          op, b, [&](ValueRange x) { return callMath(b, side, name, x); });
    };
    b.replaceWith({mapCall("sin"), mapCall("cos")});
    return true;
  };
  auto expandFloatPower = [side](Operation *op, Emitter &b) {
    return replaceElementwise(
        op, b, [&](ValueRange x) { return floatPower(b, side, x[0], x[1]); });
  };

  llvm::for_each(onBothSides, addCall);
  if (side == Side::Device) {
    llvm::for_each(onDeviceOnly, addCall);
    addExpansion<LLVM::PowIOp>(patterns, expandFloatPower, &state);
  }
  addExpansion<math::SincosOp>(patterns, expandSincos, &state);
  addExpansion<math::FPowIOp>(patterns, expandFloatPower, &state);
  addExpansion<math::IPowIOp>(patterns, [](Operation *op, Emitter &b) {
    return replaceElementwise(
        op, b, [&](ValueRange x) { return integerPower(b, x[0], x[1]); });
  });
  addExpansion<math::ClampFOp>(patterns, expandClamp);
  addClassTest<math::IsNaNOp>(patterns, llvm::fcNan);
  addClassTest<math::IsInfOp>(patterns, llvm::fcInf);
  addClassTest<math::IsFiniteOp>(patterns, llvm::fcFinite);
  addClassTest<math::IsNormalOp>(patterns, llvm::fcNormal);
}

/// Computes `op` one element at a time, with `index` as the integer that it is.
static void scalarize(Operation *op, Emitter &b, unsigned indexBitwidth) {
  auto sized = [&](Type type) {
    type = getElementTypeOrSelf(type);
    return type.isIndex() ? b.getIntegerType(indexBitwidth) : type;
  };
  SmallVector<Type> types = llvm::map_to_vector(op->getResultTypes(), sized);
  SmallVector<Value> results;
  for (OpResult result : op->getResults()) {
    auto scalar = [&](ValueRange x) {
      auto operands = llvm::map_to_vector(x, [&](Value value) {
        return b.viewAs(value, sized(value.getType()));
      });
      Operation *copy =
          b.OpBuilder::create(b.getLoc(), op->getName().getIdentifier(),
                              operands, types, op->getAttrs());
      return b.viewAs(copy->getResult(result.getResultNumber()),
                      getElementTypeOrSelf(result));
    };
    results.push_back(mapElements(op, b, scalar, result.getResultNumber()));
  }
  b.replaceWith(results);
}

/// A `complex.bitcast`, by way of a vector of the two parts.
static Value bitcastComplex(Emitter &b, Value value, Type type) {
  auto asPair = [](Type type) -> Type {
    auto complex = dyn_cast<ComplexType>(type);
    return complex ? VectorType::get(2, complex.getElementType()) : type;
  };
  if (isa<ComplexType>(value.getType()))
    value = vector::FromElementsOp::create(
        b, asPair(value.getType()),
        ValueRange{complex::ReOp::create(b, value),
                   complex::ImOp::create(b, value)});
  value = LLVM::BitcastOp::create(b, asPair(type), value);
  if (!isa<ComplexType>(type))
    return value;
  ValueRange parts = vector::ToElementsOp::create(b, value).getResults();
  return complex::CreateOp::create(b, type, parts[0], parts[1]);
}

/// AMDGPU cannot select this for bf16. Any value that fits is 0 or not.
static bool expandFloatToBit(Operation *op, Emitter &b) {
  if (!getElementTypeOrSelf(op->getResult(0)).isInteger(1))
    return false;
  Value x = op->getOperand(0), zero = b.zero(x.getType());
  b.replaceWith(arith::CmpFOp::create(b, arith::CmpFPredicate::ONE,
                                      math::TruncOp::create(b, x), zero)
                    ->getResults());
  return true;
}

void populateArithmeticExpansions(RewritePatternSet &patterns,
                                  unsigned indexBitwidth) {
  auto scalarizeIfNeeded = [indexBitwidth](Operation *op, Emitter &b) {
    Type type = op->getResult(0).getType();
    auto vector = dyn_cast<VectorType>(type);
    bool isExtendedIndex =
        op->getNumResults() == 2 && getElementTypeOrSelf(type).isIndex();
    if (!isExtendedIndex && (!vector || vector.getRank() == 1))
      return false;
    scalarize(op, b, indexBitwidth);
    return true;
  };
  addExpansion<arith::AddUIExtendedOp, arith::MulSIExtendedOp,
               arith::MulUIExtendedOp, math::AbsIOp, math::CountLeadingZerosOp,
               math::CountTrailingZerosOp>(patterns, scalarizeIfNeeded);
  addExpansion<arith::FPToSIOp, arith::FPToUIOp>(patterns, expandFloatToBit);
  addExpansion<complex::BitcastOp>(
      patterns, [](complex::BitcastOp op, Emitter &b) {
        b.replaceWith(bitcastComplex(b, op.getOperand(), op.getType()));
        return true;
      });
}

} // namespace hsaco
