// The steps around the Newton iteration of a floating-point division.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// These follow what has been measured on gfx1100 and gfx1201, where that
// differs from the pseudocode in AMD's manuals.

#include "Ops/Floats.h"
#include "Ops/VectorOperation.h"

#include "llvm/ADT/APFloat.h"

#include <cfenv>

using namespace llvm;
using namespace hsaco::emulator;

using Op = VectorOperation;

template <typename T>
constexpr int scaleExponent = sizeof(T) == 4 ? 64 : 128;
template <typename T>
constexpr T scaleFactor = sizeof(T) == 4 ? 0x1p64 : 0x1p128;

/// The first step scales numerator or denominator so that the Newton steps meet
/// no denormal. The flag says that the quotient is scaled.
template <typename T>
static HSACO_INLINE Flagged<T> scaleForDivision(T value, T denominator,
                                                T numerator) {
  constexpr bool isSingle = sizeof(T) == 4;
  constexpr int wideGap = isSingle ? 96 : 768, tiny = isSingle ? 24 : 53;
  constexpr T up = scaleFactor<T>, down = 1 / up;
  int gap = exponentOf(numerator) - exponentOf(denominator);
  bool isHuge = exponentOf(denominator) >= 2 * exponentBias<T> - 1;
  bool isDenominator = value == denominator;
  T forSmallQuotient =
      isHuge ? (isDenominator ? down : 1) : (isDenominator ? 1 : up);
  T forBoth = isHuge ? down
              : exponentOf(denominator) == 0 || exponentOf(numerator) <= tiny
                  ? up
                  : 1;
  T factor = gap >= wideGap    ? (isDenominator ? up : 1)
             : gap <= -wideGap ? forSmallQuotient
                               : forBoth;
  bool hasZero = numerator == 0 || denominator == 0;
  return {hasZero ? defaultNan<T>() : value * factor, std::abs(gap) >= wideGap};
}

/// A lane kernel runs with the host rounding as the mode says.
static RoundingMode hostRounding() {
  int mode = std::fegetround();
  return mode == FE_UPWARD       ? RoundingMode::TowardPositive
         : mode == FE_DOWNWARD   ? RoundingMode::TowardNegative
         : mode == FE_TOWARDZERO ? RoundingMode::TowardZero
                                 : RoundingMode::NearestTiesToEven;
}

/// (a * b + c) * 2^exponent, rounded once. Quad precision holds the product,
/// and rounding the sum to odd there keeps what the last rounding needs.
template <typename T>
LLVM_ATTRIBUTE_NOINLINE static T scaledFma(T a, T b, T c, int exponent) {
  bool isInexact;
  auto widened = [&](T value) {
    APFloat wide(value);
    wide.convert(APFloat::IEEEquad(), RoundingMode::TowardZero, &isInexact);
    return wide;
  };
  APFloat sum = widened(a) * widened(b);
  if (sum.add(widened(c), RoundingMode::TowardZero) & APFloat::opInexact)
    sum = APFloat(APFloat::IEEEquad(), sum.bitcastToAPInt() | 1);
  if (sum.isZero())
    return std::fma(a, b, c);
  sum = scalbn(sum, exponent, RoundingMode::TowardZero);
  sum.convert(APFloat(a).getSemantics(), hostRounding(), &isInexact);
  return bit_cast<T>(BitsOf<T>(sum.bitcastToAPInt().getZExtValue()));
}

/// The last Newton step undoes the scaling. The size of the quotient `c` shows
/// which way it was scaled.
template <typename T>
static T unscaleQuotient(T a, T b, T c) {
  if (!std::isfinite(a) || !std::isfinite(b) || !std::isfinite(c))
    return std::fma(a, b, c);
  return scaledFma(a, b, c,
                   std::fabs(c) < 2 ? -scaleExponent<T> : scaleExponent<T>);
}

/// `type` is that of the instruction, whose f16 form also computes in `float`.
template <typename T>
static HSACO_INLINE T fixQuotient(T quotient, T denominator, T numerator,
                                  Mode mode, Type type) {
  constexpr int underflowGap = -exponentBias<T> - mantissaBits<T>;
  auto isOrdinary = [](T x) { return x != 0 && std::isfinite(x); };
  T sign = bit_cast<T>(bitsOf(numerator) ^ bitsOf(denominator));
  Rounding rounding = mode.rounding(type);
  T underflowed =
      roundsAwayFromZero(sign, rounding) && !mode.flushesResults(type)
          ? std::numeric_limits<T>::denorm_min()
          : 0;
  T magnitude = exponentOf(numerator) - exponentOf(denominator) < underflowGap
                    ? underflowed
                : std::isfinite(quotient) ? quotient
                                          : overflowed(sign, rounding);
  return isOrdinary(numerator) && isOrdinary(denominator)
             ? std::copysign(magnitude, sign)
             : numerator / denominator;
}

namespace {
struct LastNewtonStep : VectorDetails {
  /// The plain form, then the one for scaled quotients.
  std::array<Instruction, 2> forms;
};
} // namespace

/// Scaled quotients are rare, so a wave without one runs a plain multiply-add.
static const Instruction *runLastNewtonStep(Wave &wave,
                                            const Instruction &inst) {
  bool isScaled = wave.pair(sgpr::vcc) & wave.exec();
  const Instruction &chosen = inst.detail<LastNewtonStep>().forms[isScaled];
  chosen.run(wave, chosen);
  return inst.proceed(wave);
}

template <typename T>
static void addDivision(OperationTable &table, StringRef ending) {
  constexpr Type type = lanewise::typeOf<T>;
  addVector(table, "v_div_scale" + ending,
            [](T a, T b, T c) { return scaleForDivision(a, b, c); });

  Op plain = [](T a, T b, T c) { return std::fma(a, b, c); };
  Op scaled = [](T a, T b, T c, bool isScaled) {
    return isScaled ? unscaleQuotient(a, b, c) : std::fma(a, b, c);
  };
  table.add("v_div_fmas" + ending, [plain, scaled](Decoding &d) {
    d.inst.src[3] = d.implicit(d.lanes == 32 ? "vcc_lo" : "vcc", Type::Mask);
    takeVectorOperands(d, scaled);
    VectorDetails details = takeVectorDetails(d);
    std::array<Instruction, 2> forms{d.inst, d.inst};
    finishVector(d, forms[0], plain.flushingOnly(0, /*flushesResult=*/true),
                 details);
    finishVector(d, forms[1], scaled.flushingOnly(0, /*flushesResult=*/true),
                 details);
    d.inst = forms[0];
    d.inst.details = d.keep(LastNewtonStep{details, forms});
    d.inst.run = runLastNewtonStep;
  });

  // The quotient is never flushed, on its way in or out.
  auto fixing = [](const Op &op) {
    return op.flushingOnly(0b110, /*flushesResult=*/false);
  };
  addVector(table, "v_div_fixup" + ending, fixing([](T a, T b, T c, Lane lane) {
              return fixQuotient(a, b, c, lane.mode, type);
            }));
  if constexpr (type == Type::F32)
    addVector(table, "v_div_fixup_f16 v_div_fixup_legacy_f16",
              fixing([](T a, T b, T c, Lane lane) {
                return fixQuotient(a, b, c, lane.mode, Type::F16);
              }).narrowed());
}

void hsaco::emulator::addDivisionOps(OperationTable &table) {
  addDivision<float>(table, "_f32");
  addDivision<double>(table, "_f64");
}
