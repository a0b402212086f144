// Vector floating-point arithmetic. f16 runs on the f32 kernels.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/Floats.h"
#include "Ops/VectorOperation.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

using Op = VectorOperation;

/// Adds `names` with the ending _f64, or with _f32 and _f16. Those that start
/// with v_pk_ are packed.
static void addFloat(OperationTable &table, StringRef names, const Op &op) {
  for (StringRef name : split(names, ' ')) {
    auto add = name.starts_with("v_pk_") ? addPacked : addVector;
    if (op.result == Type::F64) {
      add(table, name + "_f64", op);
      continue;
    }
    if (op.result == Type::F32)
      add(table, name + "_f32", op);
    add(table, name + "_f16", op.narrowed());
  }
}

/// In IEEE mode a signaling NaN is not ignored.
template <bool IsMax, typename T>
static HSACO_INLINE T extreme(T a, T b, Lane lane) {
  T signaling = isSignaling(a) ? a : b;
  return lane.isIeee && isSignaling(signaling) ? quieted(signaling)
                                               : extremeNumber<IsMax>(a, b);
}

/// IEEE 754's minimum and maximum, where any NaN wins.
template <bool IsMax, typename T>
static HSACO_INLINE T strictExtreme(T a, T b) {
  T nan = std::isnan(a) ? a : b;
  return std::isnan(nan) ? quieted(nan) : extremeNumber<IsMax>(a, b);
}

/// What picks one of its sources obeys only the flushing of inputs.
static Op selecting(const Op &op) {
  return op.flushingOnly(7, /*flushesResult=*/false);
}

template <bool IsMax>
static void addExtremes(OperationTable &table) {
  std::string name = IsMax ? "max" : "min", other = IsMax ? "min" : "max";
  auto spell = [](const std::string &core) {
    return "v_" + core + " s_" + core + " v_pk_" + core;
  };
  auto add = [&](const std::string &names, const Op &op) {
    addFloat(table, names, selecting(op));
  };
  auto spellNumber = [&](const std::string &core) {
    return spell(core) + " " + spell(core + "_num");
  };
  add(spellNumber(name),
      [](float a, float b, Lane lane) { return extreme<IsMax>(a, b, lane); });
  add(spellNumber(name),
      [](double a, double b, Lane lane) { return extreme<IsMax>(a, b, lane); });
  add(spellNumber(name + "3"), [](float a, float b, float c, Lane lane) {
    return extreme<IsMax>(extreme<IsMax>(a, b, lane), c, lane);
  });
  add(spellNumber(name + other), [](float a, float b, float c, Lane lane) {
    return extreme<!IsMax>(extreme<IsMax>(a, b, lane), c, lane);
  });
  name += "imum";
  add(spell(name), [](float a, float b) { return strictExtreme<IsMax>(a, b); });
  add(spell(name),
      [](double a, double b) { return strictExtreme<IsMax>(a, b); });
  add(spell(name + "3"), [](float a, float b, float c) {
    return strictExtreme<IsMax>(strictExtreme<IsMax>(a, b), c);
  });
  add("v_" + name + other + "imum", [](float a, float b, float c) {
    return strictExtreme<!IsMax>(strictExtreme<IsMax>(a, b), c);
  });
}

static HSACO_INLINE float median(float a, float b, float c, Lane lane) {
  float low = extreme<false>(a, b, lane), high = extreme<true>(a, b, lane);
  bool hasNan = std::isnan(a) || std::isnan(b) || std::isnan(c);
  return hasNan ? extreme<false>(low, c, lane)
                : extremeNumber<true>(low, extremeNumber<false>(high, c));
}

/// Adds the forms of a multiply-add: `name` is "fma" or "mad".
static void addMultiplyAdd(OperationTable &table, StringRef name,
                           StringRef ending, const Op &op) {
  for (StringRef unit : {"v_", "s_"}) {
    std::string start = (unit + name).str();
    addVector(table,
              start + ending + " " + start + "ak" + ending + " " + start +
                  "mk" + ending,
              op);
    addVector(table, unit + (name == "fma" ? "fmac" : "mac") + ending,
              op.accumulating());
  }
}

/// v_fma_mix reads each source as f32, or as the half that op_sel names.
static void decodeMix(Decoding &d, Op op) {
  unsigned isHalf = d.bits("op_sel_hi"), isHigh = d.bits("op_sel");
  for (unsigned i = 0; i < 3; ++i)
    op.sources[i] = isHalf >> i & 1 ? Type::F16 : Type::F32;
  op.result = d.mnemonic.ends_with("f16") ? Type::F16 : Type::F32;
  takeVectorOperands(d, op);
  for (unsigned i = 0; i < 3; ++i)
    if ((isHalf & isHigh) >> i & 1)
      d.inst.src[i].part = Part::High;
  if (op.result == Type::F16) {
    d.inst.dst.part = d.mnemonic.contains("mixhi") ? Part::High : Part::Low;
    d.inst.dst.rest = Operand::Rest::Preserve;
  }
  finishVector(d, d.inst, op, takeVectorDetails(d));
}

/// Zero times anything is zero.
static HSACO_INLINE float legacyProduct(float a, float b) {
  return a == 0 || b == 0 ? 0.0f : a * b;
}

template <typename T>
static Op fusedMultiplyAdd() {
  return Op([](T a, T b, T c) { return std::fma(a, b, c); })
      .whenFlushing([](T a, T b, T c) {
        return flushIfTiny(std::fma(a, b, c), std::fma(2 * a, b, 2 * c));
      });
}

static void addMultiplyAdds(OperationTable &table) {
  Op fma = fusedMultiplyAdd<float>();
  Op fmaHalf = Op([](float a, float b, float c) {
                 return roundToOdd(double(a) * b + c);
               }).narrowed();
  addMultiplyAdd(table, "fma", "_f64", fusedMultiplyAdd<double>());
  addMultiplyAdd(table, "fma", "_f32", fma);
  addMultiplyAdd(table, "fma", "_f16", fmaHalf);
  addVector(table, "v_fma_legacy_f16", fmaHalf);
  addPacked(table, "v_pk_fma_f32", fma);
  addPacked(table, "v_pk_fma_f16", fmaHalf);
  addPacked(table, "v_pk_fmac_f16", fmaHalf.accumulating());
  Op mix = [](float a, float b, float c) {
    // Zero times infinity wins over a NaN addend.
    bool isInvalid = std::isnan(a * b) && !std::isunordered(a, b);
    return isInvalid ? defaultNan<float>() : std::fma(a, b, c);
  };
  table.add("v_fma_mix_f32 v_fma_mixlo_f16 v_fma_mixhi_f16",
            [mix](Decoding &d) { decodeMix(d, mix); });

  // These round twice and never keep denormals.
  addMultiplyAdd(table, "mad", "_f32", [](float a, float b, float c) {
    return flushed(flushed(flushed(a) * flushed(b)) + flushed(c));
  });
  Op madHalf = Op([](float a, float b, float c) {
                 auto round = [](float x) {
                   return halfToFloat(flushedHalf(floatToHalf(x)));
                 };
                 return round(round(round(a) * round(b)) + round(c));
               }).narrowed();
  addMultiplyAdd(table, "mad", "_f16", madHalf);
  addVector(table, "v_mad_legacy_f16", madHalf);

  // This one rounds once, and never keeps denormals either.
  Op fmaLegacy = [](float a, float b, float c) {
    a = flushed(a), b = flushed(b), c = flushed(c);
    return a == 0 || b == 0 ? c + 0.0f : flushed(std::fma(a, b, c));
  };
  addVector(table, "v_mul_legacy_f32 v_mul_dx9_zero_f32",
            [](float a, float b) { return legacyProduct(a, b); });
  addVector(table, "v_fma_legacy_f32 v_fma_dx9_zero_f32", fmaLegacy);
  addVector(table, "v_fmac_legacy_f32 v_fmac_dx9_zero_f32",
            fmaLegacy.accumulating());
  addVector(table, "v_mad_legacy_f32", [](float a, float b, float c) {
    return flushed(flushed(legacyProduct(flushed(a), flushed(b))) + flushed(c));
  });
}

template <typename T>
static HSACO_INLINE T fraction(T value, T belowOne) {
  T difference = value - std::floor(value);
  return difference > belowOne ? belowOne : difference;
}

static HSACO_INLINE float scaleByPowerOfTwo(float value, int32_t exponent) {
  uint64_t biased = std::clamp(exponent, -400, 400) + exponentBias<double>;
  return float(value * bit_cast<double>(biased << mantissaBits<double>));
}
static double scaleByPowerOfTwo(double value, int32_t exponent) {
  return std::ldexp(value, exponent);
}

template <typename T>
static HSACO_INLINE std::pair<T, int32_t> splitExponent(T value) {
  constexpr int boost = 64;
  bool isDenormal = exponentOf(value) == 0;
  T normal = isDenormal ? value * T(0x1p64) : value;
  int exponent = exponentOf(normal) - exponentBias<T> + 1;
  T mantissa =
      bit_cast<T>(bitsOf(normal) - (BitsOf<T>(exponent) << mantissaBits<T>));
  bool isSpecial = value == 0 || !std::isfinite(value);
  return {isSpecial ? quieted(value) : mantissa,
          isSpecial ? 0 : exponent - (isDenormal ? boost : 0)};
}

template <typename T>
static void addForBothWidths(OperationTable &table) {
  constexpr bool isSingle = sizeof(T) == 4;
  StringRef ending = isSingle ? "_f32" : "_f64";
  addFloat(table, "v_add s_add v_pk_add", [](T a, T b) { return a + b; });
  Op multiply = [](T a, T b) { return a * b; };
  addFloat(table, "v_mul s_mul v_pk_mul", multiply.whenFlushing([](T a, T b) {
    return flushIfTiny(a * b, 2 * a * b);
  }));
  addFloat(table, "v_floor s_floor", [](T a) { return std::floor(a); });
  addFloat(table, "v_ceil s_ceil", [](T a) { return std::ceil(a); });
  addFloat(table, "v_trunc s_trunc", [](T a) { return std::trunc(a); });
  addFloat(table, "v_rndne s_rndne",
           Op([](T a) { return std::nearbyint(a); }).ignoringRounding());
  addVector(table, "v_fract" + ending, [](T a) {
    return fraction(a, 1 - std::numeric_limits<T>::epsilon() / 2);
  });
  addFloat(table, "v_ldexp", [](T a, int32_t exponent) {
    return scaleByPowerOfTwo(a, exponent);
  });
  addFloat(table, "v_frexp_mant", [](T a) { return splitExponent(a).first; });
  Op exponent = [](T a) { return splitExponent(a).second; };
  addVector(table, "v_frexp_exp_i32" + ending, exponent);
  if (isSingle)
    addVector(table, "v_frexp_exp_i16_f16", exponent.narrowed());
}

/// The sine of `turns` plus `quarters` right angles.
static float sineOfTurns(float turns, int quarters) {
  double reduced = std::remainder(double(turns), 1.0);
  if (!std::isfinite(reduced) || (turns == 0 && !quarters))
    return turns == 0 ? turns : float(reduced);
  double nearest = std::round(4 * reduced);
  double angle = (reduced - nearest / 4) * 2 * numbers::pi;
  int quadrant = int(nearest) + quarters;
  double value = quadrant & 1 ? std::cos(angle) : std::sin(angle);
  return float(quadrant & 2 ? 0 - value : value);
}

/// The bits of 2/pi after the binary point, from Machin's formula.
static APInt computeTwoOverPi(unsigned bits) {
  unsigned precision = bits + 64, width = 2 * precision + 8;
  auto arctanOfInverse = [&](uint64_t x) {
    APInt sum(width, 0), power = APInt::getOneBitSet(width, precision).udiv(x);
    for (uint64_t n = 1; !power.isZero(); n += 2, power = power.udiv(x * x))
      sum += n & 2 ? -power.udiv(n) : power.udiv(n);
    return sum;
  };
  APInt pi = arctanOfInverse(5) * 16 - arctanOfInverse(239) * 4;
  return APInt::getOneBitSet(width, precision + bits + 1).udiv(pi).trunc(bits);
}

/// One 53-bit segment of 2/pi, for reducing the argument `value`.
static double segmentOfTwoOverPi(double value, uint32_t segment) {
  constexpr int known = 1201, digits = 53;
  static const APInt &twoOverPi = *new APInt(computeTwoOverPi(known));
  int shift =
      int(segment & 31) * digits + std::max(exponentOf(value) - 1077, 0);
  int available = std::min(known - shift, digits);
  if (available <= 0)
    return 0;
  uint64_t bits =
      twoOverPi.extractBitsAsZExtValue(available, known - shift - available);
  return std::ldexp(double(bits),
                    -available - shift + (exponentOf(value) >= 1968 ? 128 : 0));
}

/// The hardware's approximations are within about one unit of these. In f32
/// they never keep denormals.
static void addTranscendentals(OperationTable &table) {
  auto add = [&](StringRef names, const Op &op) {
    addFloat(table, names, op.transcendental());
  };
  add("v_rcp v_rcp_iflag v_s_rcp",
      [](float a) { return flushed(1 / flushed(a)); });
  add("v_sqrt v_s_sqrt", [](float a) { return std::sqrt(flushed(a)); });
  add("v_rsq v_s_rsq",
      [](float a) { return float(1 / std::sqrt(double(flushed(a)))); });
  add("v_exp v_s_exp", [](float a) { return flushed(std::exp2(a)); });
  add("v_log v_s_log", [](float a) { return std::log2(flushed(a)); });
  add("v_sin", [](float a) { return sineOfTurns(a, 0); });
  add("v_cos", [](float a) { return sineOfTurns(a, 1); });
  add("v_rcp", [](double a) { return 1 / a; });
  add("v_sqrt", [](double a) { return std::sqrt(a); });
  add("v_rsq", [](double a) { return 1 / std::sqrt(a); });
  add("v_trig_preop", [](double a, uint32_t segment) {
    return segmentOfTwoOverPi(a, segment);
  });
}

namespace {
/// Where a direction meets a cube map.
struct CubePoint {
  float face, s, t, majorAxis;
};
} // namespace

static CubePoint cubePoint(float x, float y, float z) {
  if (std::fabs(z) >= std::fabs(x) && std::fabs(z) >= std::fabs(y))
    return {z < 0 ? 5.0f : 4.0f, z < 0 ? -x : x, -y, z};
  if (std::fabs(y) >= std::fabs(x))
    return {y < 0 ? 3.0f : 2.0f, x, y < 0 ? -z : z, y};
  return {x < 0 ? 1.0f : 0.0f, x < 0 ? z : -z, -y, x};
}

void hsaco::emulator::addFloatOps(OperationTable &table) {
  addForBothWidths<float>(table);
  addForBothWidths<double>(table);
  Op subtract = [](float a, float b) { return a - b; };
  addFloat(table, "v_sub s_sub", subtract);
  addFloat(table, "v_subrev", subtract.reversed());
  addVector(table, "v_fract_f16",
            Op([](float a) { return fraction(a, 1 - 0x1p-11f); }).narrowed());
  addMultiplyAdds(table);
  addExtremes<false>(table);
  addExtremes<true>(table);
  addFloat(table, "v_med3 v_med3_num",
           selecting([](float a, float b, float c, Lane lane) {
             return median(a, b, c, lane);
           }));
  addTranscendentals(table);
  addVector(table, "v_mullit_f32", [](float a, float b, float c) {
    constexpr float lowest = std::numeric_limits<float>::lowest();
    return b > lowest && c > 0 ? legacyProduct(a, b) : lowest;
  });
  addVector(table, "v_cubeid_f32",
            [](float x, float y, float z) { return cubePoint(x, y, z).face; });
  addVector(table, "v_cubesc_f32",
            [](float x, float y, float z) { return cubePoint(x, y, z).s; });
  addVector(table, "v_cubetc_f32",
            [](float x, float y, float z) { return cubePoint(x, y, z).t; });
  addVector(table, "v_cubema_f32", [](float x, float y, float z) {
    return 2 * cubePoint(x, y, z).majorAxis;
  });
}
