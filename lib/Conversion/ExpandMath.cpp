// Math operations as calls of ocml on the device and of libm on the host.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace hsaco {

/// The C name of the function that `op` computes, if it needs a library.
static StringRef libraryName(Operation *op, Side side) {
  StringRef name = op->getName().getStringRef();
  // Modules that are already lowered may hold intrinsics which AMDGPU lacks.
  bool isLowered = side == Side::Device && name.consume_front("llvm.intr.");
  if (!isLowered && !name.consume_front("math."))
    return side == Side::Device && isa<arith::RemFOp>(op) ? "fmod" : "";
  if (name == "powf")
    return "pow";
  if (name == "rsqrt")
    return side == Side::Device ? name : "";
  constexpr StringLiteral functions[] = {
      "acos", "acosh", "asin", "asinh", "atan",  "atan2", "atanh",
      "cbrt", "cos",   "cosh", "erf",   "erfc",  "exp",   "exp10",
      "exp2", "expm1", "log",  "log10", "log1p", "log2",  "pow",
      "sin",  "sinh",  "tan",  "tanh"};
  return llvm::is_contained(functions, name) ? name : "";
}

/// Whether LLVM's own expansion on AMDGPU is as accurate as ocml's.
static bool isNativeOnDevice(StringRef name, Type type) {
  return type.isF32() &&
         llvm::is_contained({"exp", "exp2", "log", "log2", "log10"}, name);
}

static Value callMath(Emitter &b, Side side, StringRef name,
                      ValueRange operands) {
  Type type = operands.front().getType();
  bool exists =
      type.isF64() || type.isF32() || (type.isF16() && side == Side::Device);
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
          : (name + (computed.isF32() ? "f" : "")).str();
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
  Value wide = b.resizeFloat(base, b.getF64Type());
  Value magnitude =
      callMath(b, side, "pow",
               {math::AbsFOp::create(b, wide),
                arith::SIToFPOp::create(b, b.getF64Type(), power)});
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
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  Value result = arith::ConstantOp::create(b, b.getZeroAttr(type));
  for (int64_t i : llvm::seq(type.getNumElements())) {
    SmallVector<int64_t> position = delinearize(i, strides);
    SmallVector<Value> elements;
    for (Value operand : op->getOperands())
      elements.push_back(isa<VectorType>(operand.getType())
                             ? vector::ExtractOp::create(b, operand, position)
                             : operand);
    result = vector::InsertOp::create(b, scalar(elements), result, position);
  }
  return result;
}

static llvm::FPClassTest testedClasses(Operation *op) {
  if (isa<math::IsNaNOp>(op))
    return llvm::fcNan;
  if (isa<math::IsInfOp>(op))
    return llvm::fcInf;
  if (isa<math::IsFiniteOp>(op))
    return llvm::fcFinite;
  return isa<math::IsNormalOp>(op) ? llvm::fcNormal : llvm::fcNone;
}

bool expandMath(Operation *op, Emitter &b, Side side) {
  if (!op->getNumResults() || isa<TensorType>(op->getResult(0).getType()))
    return false;
  auto map = [&](function_ref<Value(ValueRange)> scalar) {
    return mapElements(op, b, scalar);
  };
  auto mapCall = [&](StringRef name) {
    return map([&](ValueRange x) { return callMath(b, side, name, x); });
  };

  if (StringRef name = libraryName(op, side); !name.empty()) {
    if (side == Side::Device &&
        isNativeOnDevice(name, getElementTypeOrSelf(op->getResult(0))))
      return false;
    b.replaceWith(mapCall(name));
  } else if (isa<math::SincosOp>(op)) {
    b.replaceWith({mapCall("sin"), mapCall("cos")});
  } else if (isa<math::FPowIOp>(op) ||
             (side == Side::Device && isa<LLVM::PowIOp>(op))) {
    b.replaceWith(
        map([&](ValueRange x) { return floatPower(b, side, x[0], x[1]); }));
  } else if (isa<math::IPowIOp>(op)) {
    b.replaceWith(
        map([&](ValueRange x) { return integerPower(b, x[0], x[1]); }));
  } else if (auto clamp = dyn_cast<math::ClampFOp>(op)) {
    Value capped = arith::MinimumFOp::create(
        b, clamp.getValue(), clamp.getMax(), clamp.getFastmath());
    b.replaceWith(arith::MaximumFOp::create(b, capped, clamp.getMin(),
                                            clamp.getFastmath())
                      ->getResults());
  } else if (llvm::FPClassTest classes = testedClasses(op)) {
    if (!LLVM::isCompatibleFloatingPointType(
            getElementTypeOrSelf(op->getOperand(0))))
      return false;
    b.replaceWith(map([&](ValueRange x) -> Value {
      return LLVM::IsFPClass::create(b, b.getI1Type(), x[0], classes);
    }));
  } else {
    return false;
  }
  return true;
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

bool expandArithmetic(Operation *op, Emitter &b, unsigned indexBitwidth) {
  if (!op->getNumResults())
    return false;
  Type type = op->getResult(0).getType(), scalar = getElementTypeOrSelf(type);
  auto vector = dyn_cast<VectorType>(type);
  bool isExtended = isa<arith::AddUIExtendedOp, arith::MulSIExtendedOp,
                        arith::MulUIExtendedOp>(op);
  bool lacksNdLowering =
      isExtended ||
      isa<math::AbsIOp, math::CountLeadingZerosOp, math::CountTrailingZerosOp>(
          op);
  if ((lacksNdLowering && vector && vector.getRank() > 1) ||
      (isExtended && scalar.isIndex())) {
    scalarize(op, b, indexBitwidth);
  } else if (isa<arith::FPToSIOp, arith::FPToUIOp>(op) && scalar.isInteger(1)) {
    // AMDGPU cannot select this for bf16. Any value that fits is 0 or not.
    Value x = op->getOperand(0);
    Value zero = arith::ConstantOp::create(b, b.getZeroAttr(x.getType()));
    b.replaceWith(arith::CmpFOp::create(b, arith::CmpFPredicate::ONE,
                                        math::TruncOp::create(b, x), zero)
                      ->getResults());
  } else if (isa<complex::BitcastOp>(op)) {
    b.replaceWith(bitcastComplex(b, op->getOperand(0), type));
  } else {
    return false;
  }
  return true;
}

} // namespace hsaco
