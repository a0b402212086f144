// Vector comparisons, and gfx12's scalar floating-point ones.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/Floats.h"
#include "Ops/VectorOperation.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

using Op = VectorOperation;

/// v_cmpx writes EXEC; on gfx9 it also has a destination of its own.
static void decodeExecCompare(Decoding &d, const Op &op) {
  if (!d.traits.cmpxHasDestination) {
    d.inst.flags = d.implicit("exec", Type::Mask);
    return decodeVector(d, op);
  }
  decodeVector(d, op);
  Instruction copy = d.decodeOther("s_mov_b64 exec, vcc");
  copy.src[0].index = d.inst.flags.index;
  d.steps = {d.inst, copy};
}

static void addCompare(OperationTable &table, const Twine &name, const Op &op) {
  addVector(table, "v_cmp_" + name, op);
  table.add("v_cmpx_" + name, [op](Decoding &d) { decodeExecCompare(d, op); });
  if (isFloat(op.sources[0]))
    table.add("s_cmp_" + name, [op](Decoding &d) {
      d.inst.flags = d.implicit("src_scc", Type::Mask);
      decodeVector(d, op);
    });
}

template <typename T>
static void addCompares(OperationTable &table, StringRef letter) {
  auto add = [&](StringRef predicate, const Op &op) {
    addCompare(table, predicate + "_" + letter + Twine(8 * sizeof(T)), op);
    if (sizeof(T) == 4)
      addCompare(table, predicate + "_" + letter + "16", op.narrowed());
  };
  constexpr Type type = lanewise::typeOf<T>;
  Op less = [](T a, T b) { return a < b; };
  Op lessOrEqual = [](T a, T b) { return a <= b; };
  add("lt", less);
  add("gt", less.reversed());
  add("le", lessOrEqual);
  add("ge", lessOrEqual.reversed());
  add("eq", [](T a, T b) { return a == b; });
  add(isFloat(type) ? "neq" : "ne", [](T a, T b) { return a != b; });
  Op always = [](T, T) { return true; };
  add("f", [](T, T) { return false; });
  add("t", always);
  if constexpr (isFloat(type)) {
    Op notLess = [](T a, T b) { return !(a < b); };
    Op notLessOrEqual = [](T a, T b) { return !(a <= b); };
    add("tru", always);
    add("nlt", notLess);
    add("ngt", notLess.reversed());
    add("nle", notLessOrEqual);
    add("nge", notLessOrEqual.reversed());
    add("lg", [](T a, T b) { return std::islessgreater(a, b); });
    add("nlg", [](T a, T b) { return !std::islessgreater(a, b); });
    add("o", [](T a, T b) { return !std::isunordered(a, b); });
    add("u", [](T a, T b) { return std::isunordered(a, b); });
  }
}

/// The bits of `classes`: signaling NaN, quiet NaN, then from -inf to +inf.
template <typename T>
static HSACO_INLINE bool isInClass(T value, uint32_t classes, T leastNormal) {
  T magnitude = std::fabs(value);
  uint32_t rank =
      (magnitude > 0) + (magnitude >= leastNormal) + std::isinf(value);
  uint32_t bit = std::isnan(value)     ? !isSignaling(value)
                 : std::signbit(value) ? 5 - rank
                                       : 6 + rank;
  return classes >> bit & 1;
}

void hsaco::emulator::addCompareOps(OperationTable &table) {
  addCompares<uint32_t>(table, "u");
  addCompares<int32_t>(table, "i");
  addCompares<uint64_t>(table, "u");
  addCompares<int64_t>(table, "i");
  addCompares<float>(table, "f");
  addCompares<double>(table, "f");

  Op ofHalf = [](float a, uint32_t classes) {
    return isInClass(a, classes, 0x1p-14f);
  };
  Op ofFloat = [](float a, uint32_t classes) {
    return isInClass(a, classes, 0x1p-126f);
  };
  Op ofDouble = [](double a, uint32_t classes) {
    return isInClass(a, classes, 0x1p-1022);
  };
  addCompare(table, "class_f16", ofHalf.narrowed().keepingDenormals());
  addCompare(table, "class_f32", ofFloat.keepingDenormals());
  addCompare(table, "class_f64", ofDouble.keepingDenormals());
}
