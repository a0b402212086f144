// Constants, selects, and the integer operations of arith, index and math.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decoder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexAttrs.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hsaco::reference {

static Scalar poison(Cause cause, SiteId site, int64_t detail) {
  return {0, Doubt::undefined(cause, site, detail)};
}

static ScalarType operandType(Decoder &d) {
  return d.scalarType(d.op->getOperand(0));
}

static ScalarType resultType(Decoder &d) {
  return d.scalarType(d.op->getResult(0));
}

/// For `fn(type, a, b)`, which is defined for all operands.
template <typename Fn>
static OperationTable::Handler total(Fn fn) {
  return [=](Decoder &d, Operation *) {
    d.elementwise<2>([=, type = operandType(d)](Scalar a, Scalar b) {
      return Scalar{type.wrap(fn(type, a.bits, b.bits)), spread(a, b)};
    });
  };
}

template <typename Fn>
static OperationTable::Handler unary(Fn fn) {
  return [=](Decoder &d, Operation *) {
    d.elementwise<1>([=, type = operandType(d)](Scalar a) {
      return Scalar{type.wrap(fn(type, a.bits)), spread(a)};
    });
  };
}

namespace {
struct NoWrap {
  explicit NoWrap(Operation *op) {
    if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op)) {
      whenSigned = flags.hasNoSignedWrap();
      whenUnsigned = flags.hasNoUnsignedWrap();
    }
  }
  bool whenSigned = false, whenUnsigned = false;
};
} // namespace

/// For `fn(a, b)` on any type of integer, which the flags may forbid to wrap.
template <typename Fn>
static OperationTable::Handler wrapping(Fn fn) {
  return [=](Decoder &d, Operation *op) {
    ScalarType type = operandType(d);
    NoWrap noWrap(op);
    if (!noWrap.whenSigned && !noWrap.whenUnsigned)
      return d.elementwise<2>([=](Scalar a, Scalar b) {
        return Scalar{type.wrap(fn(a.bits, b.bits)), spread(a, b)};
      });
    d.elementwise<2>([=, site = d.site()](Scalar a, Scalar b) {
      using Signed = __int128;
      using Unsigned = unsigned __int128;
      Scalar result{type.wrap(fn(a.bits, b.bits)), spread(a, b)};
      bool overflows =
          (noWrap.whenSigned &&
           fn(Signed(type.toSigned(a.bits)), Signed(type.toSigned(b.bits))) !=
               type.toSigned(result.bits)) ||
          (noWrap.whenUnsigned &&
           fn(Unsigned(a.bits), Unsigned(b.bits)) != result.bits);
      return overflows && !result.doubt.isUndefined()
                 ? poison(Cause::Overflow, site, type.toSigned(b.bits))
                 : result;
    });
  };
}

/// The doubt of `a & b`, or of `a | b`, where a byte of `absorbing` in one
/// operand decides the result whatever arbitrary bits the other has.
static Doubt doubtAfterMasking(Scalar a, Scalar b, uint64_t absorbing,
                               ScalarType type) {
  Doubt doubt = a.doubt | b.doubt;
  for (Scalar operand : {a, b})
    if (operand.doubt.isUndefined() && !operand.doubt.isArbitrary())
      return operand.doubt;
  unsigned undecided = llvm::maxUIntN(type.bytes());
  for (Scalar operand : {a, b})
    for (unsigned i = 0; i < type.bytes() && !operand.doubt.isUncertain(); ++i)
      if (!(operand.doubt.undefinedBytes() >> i & 1) &&
          !(type.wrap(operand.bits ^ absorbing) >> 8 * i & 255))
        undecided &= ~(1 << i);
  if (!doubt.isUndefined())
    return undecided ? doubt : Doubt();
  doubt = doubt.inBytes(doubt.undefinedBytes() & undecided);
  return a.doubt.isUncertain() || b.doubt.isUncertain()
             ? doubt | Doubt::uncertain()
             : doubt;
}

template <typename Fn>
static OperationTable::Handler masking(Fn fn, uint64_t absorbing) {
  return [=](Decoder &d, Operation *) {
    d.elementwise<2>([=, type = operandType(d)](Scalar a, Scalar b) {
      return Scalar{fn(a.bits, b.bits),
                    Doubt::areExact(a.doubt, b.doubt)
                        ? Doubt()
                        : doubtAfterMasking(a, b, absorbing, type)};
    });
  };
}

/// The doubt of `move(value.bits)`, which only moves, repeats or drops bits.
template <typename Fn>
static Doubt doubtAfterMoving(Scalar value, Fn move) {
  if (!value.doubt.isArbitrary())
    return value.doubt.isUndefined() ? value.doubt.spread()
                                     : value.doubt.reinterpreted();
  uint64_t undefinedBits = 0;
  for (unsigned i = 0; i < 8; ++i)
    if (value.doubt.undefinedBytes() >> i & 1)
      undefinedBits |= uint64_t(255) << 8 * i;
  undefinedBits = move(undefinedBits);
  unsigned bytes = 0;
  for (unsigned i = 0; i < 8; ++i)
    bytes |= unsigned((undefinedBits >> 8 * i & 255) != 0) << i;
  return value.doubt.inBytes(bytes);
}

enum class Shift { Left, RightUnsigned, RightSigned };

static uint64_t shift(Shift kind, ScalarType type, uint64_t a, unsigned by) {
  return type.wrap(kind == Shift::Left          ? a << by
                   : kind == Shift::RightSigned ? type.toSigned(a) >> by
                                                : type.wrap(a) >> by);
}

template <Shift Kind>
static void decodeShift(Decoder &d, Operation *op) {
  d.elementwise<2>([type = operandType(d), site = d.site(), noWrap = NoWrap(op),
                    isExact = op->hasAttr("isExact")](Scalar a, Scalar by) {
    if (by.doubt.isUndefined())
      return Scalar{0, spread(a, by)};
    if (by.bits >= type.bits)
      return poison(Cause::Shift, site, type.toSigned(by.bits));
    auto move = [&](uint64_t bits) { return shift(Kind, type, bits, by.bits); };
    Scalar result{move(a.bits)};
    if (!Doubt::areExact(a.doubt, by.doubt))
      result.doubt = doubtAfterMoving(a, move) | by.doubt;
    auto loses = [&](Shift back) {
      return !a.doubt.isUndefined() &&
             shift(back, type, result.bits, by.bits) != a.bits;
    };
    if ((noWrap.whenSigned && loses(Shift::RightSigned)) ||
        (noWrap.whenUnsigned && loses(Shift::RightUnsigned)))
      return poison(Cause::Overflow, site, by.bits);
    if (isExact && loses(Shift::Left))
      return poison(Cause::Inexact, site, type.toSigned(a.bits));
    return result;
  });
}

enum class Rounding { TowardZero, Down, Up, Remainder };

template <typename Integer>
static Integer divide(Rounding rounding, Integer a, Integer b) {
  Integer quotient = a / b, remainder = a % b;
  bool isNegative = (remainder > 0) != (b > 0);
  if (rounding == Rounding::Remainder)
    return remainder;
  if (remainder && rounding == (isNegative ? Rounding::Down : Rounding::Up))
    return isNegative ? quotient - 1 : quotient + 1;
  return quotient;
}

static OperationTable::Handler division(bool isSigned, Rounding rounding) {
  return [=](Decoder &d, Operation *op) {
    ScalarType type = operandType(d);
    SiteId site = d.site();
    Slot dividends = d.slot(op->getOperand(0)),
         divisors = d.slot(op->getOperand(1));
    d.emit([=, count = d.width(op->getResult(0))](Workgroup &group) {
      for (unsigned i = 0; i < count; ++i) {
        for (unsigned thread : group.active) {
          Scalar a = group[dividends + i][thread],
                 b = group[divisors + i][thread];
          if (b.doubt.isUndefined())
            return group.failUndefined(site, thread, "the divisor", b.doubt);
          bool overflows = isSigned && rounding != Rounding::Remainder &&
                           type.toSigned(b.bits) == -1 &&
                           !a.doubt.isUndefined() &&
                           type.toSigned(a.bits) == llvm::minIntN(type.bits);
          if (!b.bits || overflows)
            return group.fail(site, thread,
                              llvm::formatv("{0}: '{1}' of {2} by {3}",
                                            overflows ? "the division overflows"
                                                      : "division by zero",
                                            op->getName().getStringRef(),
                                            print(a.bits, type),
                                            print(b.bits, type)));
        }
      }
    });
    d.elementwise<2>([=, isExact = op->hasAttr("isExact")](Scalar a, Scalar b) {
      auto apply = [&](Rounding how) -> uint64_t {
        if (!isSigned)
          return divide(how, a.bits, b.bits);
        if (type.toSigned(b.bits) == -1)
          return how == Rounding::Remainder ? 0 : -a.bits;
        return divide(how, type.toSigned(a.bits), type.toSigned(b.bits));
      };
      if (isExact && !a.doubt.isUndefined() && apply(Rounding::Remainder))
        return poison(Cause::Inexact, site, type.toSigned(a.bits));
      return Scalar{type.wrap(apply(rounding)), spread(a, b)};
    });
  };
}

static void decodeComparison(Decoder &d, StringRef predicate) {
  ScalarType type = operandType(d);
  // With its sign bit flipped, a signed number compares as an unsigned one.
  uint64_t flip =
      predicate.starts_with("s") ? uint64_t(1) << (type.bits - 1) : 0;
  bool isNotEqual = predicate == "ne";
  bool ifLess = isNotEqual || predicate.contains('l'),
       ifGreater = isNotEqual || predicate.contains('g'),
       ifEqual = !isNotEqual && predicate.contains('e');
  d.elementwise<2>([=](Scalar a, Scalar b) {
    uint64_t x = a.bits ^ flip, y = b.bits ^ flip;
    return Scalar{x < y ? ifLess : x > y ? ifGreater : ifEqual, spread(a, b)};
  });
}

static OperationTable::Handler resize(bool isSigned) {
  return [=](Decoder &d, Operation *op) {
    if (isa<MemRefType>(op->getResult(0).getType()))
      return d.refuse("of a memref");
    d.elementwise<1>([=, from = operandType(d), to = resultType(d),
                      noWrap = NoWrap(op), site = d.site()](Scalar a) {
      auto move = [&](uint64_t bits) {
        return to.wrap(isSigned ? from.toSigned(bits) : from.wrap(bits));
      };
      Scalar result{move(a.bits)};
      if (!a.doubt.isExact())
        result.doubt = doubtAfterMoving(a, move);
      else if ((noWrap.whenUnsigned && result.bits != a.bits) ||
               (noWrap.whenSigned &&
                to.toSigned(result.bits) != from.toSigned(a.bits)))
        return poison(Cause::Overflow, site, from.toSigned(a.bits));
      return result;
    });
  };
}

static OperationTable::Handler extendedProduct(bool isSigned) {
  return [=](Decoder &d, Operation *) {
    for (unsigned half : {0, 1})
      d.elementwise<2>(
          [=, type = operandType(d)](Scalar a, Scalar b) {
            auto widen = [&](Scalar x) {
              APInt value(type.bits, x.bits);
              return isSigned ? value.sext(2 * type.bits)
                              : value.zext(2 * type.bits);
            };
            return Scalar{
                (widen(a) * widen(b))
                    .extractBitsAsZExtValue(type.bits, half * type.bits),
                spread(a, b)};
          },
          half);
  };
}

static void decodeAddWithCarry(Decoder &d, arith::AddUIExtendedOp) {
  for (unsigned isCarry : {0, 1})
    d.elementwise<2>(
        [=, type = operandType(d)](Scalar a, Scalar b) {
          uint64_t sum = type.wrap(a.bits + b.bits);
          return Scalar{isCarry ? sum < a.bits : sum, spread(a, b)};
        },
        isCarry);
}

static void decodeIntegerPower(Decoder &d, Operation *op) {
  ScalarType type = operandType(d);
  d.elementwise<2>([=, site = d.site()](Scalar a, Scalar b) {
    int64_t base = type.toSigned(a.bits), exponent = type.toSigned(b.bits);
    Doubt doubt = spread(a, b);
    if (exponent < 0 && base == 0)
      doubt |= Doubt::undefined(Cause::Poison, site);
    if (exponent < 0 && base != 1 && base != -1)
      return Scalar{0, doubt};
    uint64_t result = 1, square = base;
    for (uint64_t rest = b.bits; rest; rest /= 2, square *= square)
      if (rest & 1)
        result *= square;
    return Scalar{type.wrap(result), doubt};
  });
}

static void decodeSelect(Decoder &d, arith::SelectOp op) {
  bool isMemRef = isa<MemRefType>(op.getType());
  d.elementwise<3>([=](Scalar condition, Scalar a, Scalar b) {
    Scalar result = condition.bits ? a : b;
    bool areSame = a.bits == b.bits && a.doubt == b.doubt;
    if (!condition.doubt.isExact() &&
        !(areSame && !isMemRef && condition.doubt.isUncertain()))
      result.doubt |= condition.doubt.spread();
    return result;
  });
  // The device may write through the memref that is not chosen here.
  if (isMemRef)
    d.emit([condition = d.slot(op.getCondition())](Workgroup &group) {
      for (unsigned thread : group.active)
        if (group[condition][thread].doubt.isUncertain())
          group.markAllUncertain();
    });
}

static void decodeConstant(Decoder &d, Operation *op) {
  ScalarType type = resultType(d);
  SmallVector<Scalar> values;
  auto add = [&](Attribute number) {
    if (auto real = dyn_cast<FloatAttr>(number))
      values.push_back({real.getValue().bitcastToAPInt().getZExtValue()});
    else if (auto integer = dyn_cast<IntegerAttr>(number))
      values.push_back({type.wrap(integer.getValue().getZExtValue())});
  };
  Attribute value = op->getAttr("value");
  if (auto elements = dyn_cast<DenseElementsAttr>(value))
    llvm::for_each(elements.getValues<Attribute>(), add);
  else if (auto parts = dyn_cast<ArrayAttr>(value))
    llvm::for_each(parts, add);
  else
    add(value);
  if (values.size() != d.width(op->getResult(0)))
    return d.refuse("with this kind of value");
  d.bind(op->getResult(0), d.constant(values));
}

void addIntegerOps(OperationTable &table) {
  using U = uint64_t;
  table.add({"arith.constant", "index.constant", "index.bool.constant",
             "complex.constant"},
            decodeConstant);
  table.add({"index.sizeof"}, [](Decoder &d, Operation *op) {
    d.bind(op->getResult(0), d.constantIndex(d.indexType().bits));
  });
  table.add({"ub.poison"}, [](Decoder &d, Operation *op) {
    Scalar value{0, Doubt::undefined(Cause::Poison, d.site())};
    d.bind(op->getResult(0),
           d.constant(SmallVector<Scalar>(d.width(op->getResult(0)), value)));
  });
  table.add(decodeSelect);

  table.add({"arith.addi", "index.add"}, wrapping(std::plus()));
  table.add({"arith.subi", "index.sub"}, wrapping(std::minus()));
  table.add({"arith.muli", "index.mul"}, wrapping(std::multiplies()));
  table.add({"arith.andi", "index.and"}, masking(std::bit_and(), 0));
  table.add({"arith.ori", "index.or"}, masking(std::bit_or(), ~U(0)));
  table.add({"arith.xori", "index.xor"},
            total([](ScalarType, U a, U b) { return a ^ b; }));
  table.add({"arith.minui", "index.minu"},
            total([](ScalarType, U a, U b) { return std::min(a, b); }));
  table.add({"arith.maxui", "index.maxu"},
            total([](ScalarType, U a, U b) { return std::max(a, b); }));
  table.add({"arith.minsi", "index.mins"}, total([](ScalarType t, U a, U b) {
              return std::min(t.toSigned(a), t.toSigned(b));
            }));
  table.add({"arith.maxsi", "index.maxs"}, total([](ScalarType t, U a, U b) {
              return std::max(t.toSigned(a), t.toSigned(b));
            }));
  table.add({"arith.shli", "index.shl"}, decodeShift<Shift::Left>);
  table.add({"arith.shrui", "index.shru"}, decodeShift<Shift::RightUnsigned>);
  table.add({"arith.shrsi", "index.shrs"}, decodeShift<Shift::RightSigned>);

  table.add({"arith.divui", "index.divu"},
            division(false, Rounding::TowardZero));
  table.add({"arith.divsi", "index.divs"},
            division(true, Rounding::TowardZero));
  table.add({"arith.remui", "index.remu"},
            division(false, Rounding::Remainder));
  table.add({"arith.remsi", "index.rems"}, division(true, Rounding::Remainder));
  table.add({"arith.ceildivui", "index.ceildivu"},
            division(false, Rounding::Up));
  table.add({"arith.ceildivsi", "index.ceildivs"},
            division(true, Rounding::Up));
  table.add({"arith.floordivsi", "index.floordivs"},
            division(true, Rounding::Down));

  table.add(decodeAddWithCarry);
  table.add({"arith.mulsi_extended"}, extendedProduct(true));
  table.add({"arith.mului_extended"}, extendedProduct(false));
  table.add([](Decoder &d, arith::CmpIOp op) {
    decodeComparison(d, stringifyEnum(op.getPredicate()));
  });
  table.add({"index.cmp"}, [](Decoder &d, Operation *op) {
    decodeComparison(d,
                     index::stringifyEnum(
                         op->getAttrOfType<index::IndexCmpPredicateAttr>("pred")
                             .getValue()));
  });
  table.add({"arith.extsi", "arith.index_cast", "index.casts"}, resize(true));
  table.add(
      {"arith.extui", "arith.trunci", "arith.index_castui", "index.castu"},
      resize(false));

  table.add({"math.absi"}, unary([](ScalarType t, U a) {
              return t.toSigned(a) < 0 ? -a : a;
            }));
  table.add({"math.ctpop"},
            unary([](ScalarType, U a) { return llvm::popcount(a); }));
  table.add({"math.ctlz"}, unary([](ScalarType t, U a) {
              return t.bits - llvm::bit_width(a);
            }));
  table.add({"math.cttz"}, unary([](ScalarType t, U a) {
              return a ? llvm::countr_zero(a) : t.bits;
            }));
  table.add({"math.ipowi"}, decodeIntegerPower);
}

} // namespace hsaco::reference
