// Dot products and sums of differences of the elements within a register.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/Bits.h"
#include "Ops/Floats.h"
#include "Ops/VectorOperation.h"

using namespace llvm;
using namespace hsaco::emulator;

using Op = VectorOperation;

/// Bit 0 of `signs` says that a's elements are signed, and bit 1 b's.
template <unsigned Width>
static HSACO_INLINE int64_t integerDot(uint32_t a, uint32_t b, uint32_t signs) {
  auto element = [](uint32_t word, unsigned at, bool isSigned) {
    return isSigned ? bitField(int32_t(word), at, Width)
                    : int32_t(bitField(word, at, Width));
  };
  std::conditional_t<Width == 16, int64_t, int32_t> sum = 0;
  for (unsigned at = 0; at < 32; at += Width)
    sum += decltype(sum)(element(a, at, signs & 1)) * element(b, at, signs & 2);
  return sum;
}

/// Takes the VOP3P modifiers of a dot product, which arrange and negate pairs.
static void decodeDot(Decoding &d, const Op &op) {
  takeVectorOperands(d, op);
  unsigned low = d.bits("op_sel"), high = d.bits("op_sel_hi", 7);
  unsigned negateLow = d.bits("neg_lo"), negateHigh = d.bits("neg_hi");
  for (unsigned i = 0; i < 2; ++i) {
    static constexpr Part parts[] = {Part::LowTwice, Part::Swapped, Part::Whole,
                                     Part::HighTwice};
    Operand &source = d.inst.src[i];
    source.part = parts[(low >> i & 1) | (high >> i & 1) << 1];
    source.negate |= negateLow >> i & 1;
    source.negateHigh = negateHigh >> i & 1;
    if (source.hasModifiers() && (!isPair(source.type) || source.absolute))
      d.reject("is not implemented with modifiers on its factors");
  }
  d.inst.src[2].negate |= negateLow >> 2 & 1;
  if ((negateLow | negateHigh) && !isFloat(op.result))
    d.reject("is not implemented with negated integers");
  finishVector(d, d.inst, op, takeVectorDetails(d));
}

/// The destination is the addend, and `variant` the kernel's fourth source.
static void decodeAccumulatingDot(Decoding &d, const Op &op, uint32_t variant) {
  d.inst.src[2] = d.inst.src[3] = d.constant(variant);
  takeVectorOperands(d, op);
  d.inst.src[2] = d.inst.dst;
  if (d.inst.src[0].absolute || d.inst.src[1].absolute ||
      d.inst.src[0].negate || d.inst.src[1].negate)
    d.reject("is not implemented with modifiers on its factors");
  finishVector(d, d.inst, op, takeVectorDetails(d));
}

template <unsigned Width>
static void addIntegerDots(OperationTable &table) {
  constexpr uint32_t bothSigned = 3, signedSum = 4;
  constexpr Type factor = Width == 16 ? Type::PairI16 : Type::U32;
  Op op =
      Op([](uint32_t a, uint32_t b, uint32_t c, uint32_t signs) {
        return uint32_t(integerDot<Width>(a, b, signs)) + c;
      })
          .saturating([](uint32_t a, uint32_t b, uint32_t c, uint32_t signs) {
            int64_t dot = integerDot<Width>(a, b, signs);
            return signs & signedSum
                       ? uint32_t(saturate<int32_t>(dot + int32_t(c)))
                       : saturate<uint32_t>(dot + c);
          })
          .typed(Type::U32, {factor, factor});
  std::string start = "v_dot" + std::to_string(32 / Width),
              width = std::to_string(Width);
  table.add(start + "_u32_u" + width + " " + start + "_i32_i" + width + " " +
                start + "_i32_iu" + width,
            [op](Decoding &d) {
              uint32_t signs = d.mnemonic.contains("_iu")
                                   ? signedSum | (d.bits("neg_lo") & bothSigned)
                               : d.mnemonic.contains("_i32")
                                   ? signedSum | bothSigned
                                   : 0;
              d.inst.src[3] = d.constant(signs);
              decodeDot(d, op);
            });
  table.add(start + "c_i32_i" + width, [op](Decoding &d) {
    decodeAccumulatingDot(d, op, signedSum | bothSigned);
  });
}

template <float (*Widen)(uint32_t)>
static HSACO_INLINE double pairDot(uint32_t a, uint32_t b, float c) {
  return double(Widen(a)) * Widen(b) + double(Widen(a >> 16)) * Widen(b >> 16) +
         c;
}

static HSACO_INLINE uint32_t flushedBfloats(uint32_t pair) {
  return pair & ((pair & 0x7f80 ? 0xffff : 0x8000) |
                 (pair & 0x7f800000 ? 0xffff0000 : 0x80000000));
}

/// These round once. Hardware truncates the terms before it adds them.
template <float (*Widen)(uint32_t)>
static void addPairDots(OperationTable &table, StringRef name, Type pair,
                        Type element) {
  constexpr uint32_t fixesNan = 1, flushes = 2, fixedNan = 0xffc00a3d;
  Op wide = Op([](uint32_t a, uint32_t b, float c, uint32_t rules) {
              if (rules & flushes)
                a = flushedBfloats(a), b = flushedBfloats(b), c = flushed(c);
              bool hasNanFactor =
                  std::isunordered(Widen(a), Widen(b)) ||
                  std::isunordered(Widen(a >> 16), Widen(b >> 16));
              return (rules & fixesNan) && hasNanFactor
                         ? asFloat(fixedNan)
                         : float(pairDot<Widen>(a, b, c));
            })
                .typed(Type::F32, {pair, pair})
                .ignoringRounding();
  uint32_t rules =
      (table.traits.hasFixedDotNan ? fixesNan : 0) |
      (table.traits.flushesBf16Dots && element == Type::BF16 ? flushes : 0);
  table.add("v_dot2_f32_" + name, [=](Decoding &d) {
    d.inst.src[3] = d.constant(rules);
    decodeDot(d, wide);
  });
  table.add("v_dot2c_f32_" + name + " v_dot2acc_f32_" + name,
            [=](Decoding &d) { decodeAccumulatingDot(d, wide, rules); });
  addVector(table, "v_dot2_" + name + "_" + name,
            Op([](uint32_t a, uint32_t b, float c) {
              return roundToOdd(pairDot<Widen>(a, b, c));
            })
                .typed(element, {pair, pair, element})
                .ignoringRounding());
}

static void addByteFloatDots(OperationTable &table) {
  // gfx12 alone has these, so the formats are OCP's.
  static constexpr SmallFloat formats[] = {
      {8, 3, 7, SmallFloat::Specials::NanOnly},
      {8, 2, 15, SmallFloat::Specials::Ieee}};
  Op op = [](uint32_t a, uint32_t b, float c, uint32_t kinds) {
    double sum = c;
    for (unsigned at = 0; at < 32; at += 8)
      sum += double(formats[kinds & 1].decode(a >> at)) *
             formats[kinds >> 1 & 1].decode(b >> at);
    return float(sum);
  };
  table.add("v_dot4_f32_fp8_fp8 v_dot4_f32_fp8_bf8 v_dot4_f32_bf8_fp8 "
            "v_dot4_f32_bf8_bf8",
            [op](Decoding &d) {
              d.inst.src[3] = d.constant(d.mnemonic.contains("f32_bf8") |
                                         d.mnemonic.ends_with("bf8") << 1);
              decodeDot(d, op.ignoringRounding());
            });
}

/// With `IsMasked`, elements where `b` is 0 do not count.
template <unsigned Width, bool IsMasked = false>
static HSACO_INLINE uint32_t sumOfDifferences(uint32_t a, uint32_t b) {
  uint32_t sum = 0;
  for (unsigned at = 0; at < 32; at += Width) {
    uint32_t x = bitField(a, at, Width), y = bitField(b, at, Width);
    sum += IsMasked && !y ? 0 : std::max(x, y) - std::min(x, y);
  }
  return sum;
}

template <unsigned Width, bool IsMasked = false, unsigned Shift = 0>
static Op sumOfDifferencesOp() {
  return Op([](uint32_t a, uint32_t b, uint32_t c) {
           return (sumOfDifferences<Width, IsMasked>(a, b) << Shift) + c;
         })
      .saturating([](uint32_t a, uint32_t b, uint32_t c) {
        return SaturatingAdd(sumOfDifferences<Width, IsMasked>(a, b) << Shift,
                             c);
      });
}

/// Four sums, with `b` against each window of four bytes in `a`.
template <bool IsMasked>
static uint64_t slidingDifferences(uint64_t a, uint32_t b, uint64_t c) {
  uint64_t sums = 0;
  for (unsigned i = 0; i < 4; ++i)
    sums |= uint64_t(uint16_t(
                sumOfDifferences<8, IsMasked>(uint32_t(a >> 8 * i), b) +
                (c >> 16 * i)))
            << 16 * i;
  return sums;
}

static const Instruction *runWideSlidingDifferences(Wave &wave,
                                                    const Instruction &inst) {
  forEachLane(wave.exec(), [&](unsigned lane) {
    uint64_t a = Make_64(wave.laneValue(inst.src[0], lane, 1),
                         wave.laneValue(inst.src[0], lane));
    uint64_t sums =
        slidingDifferences<true>(a, wave.laneValue(inst.src[1], lane), 0);
    for (unsigned i = 0; i < 4; ++i)
      wave.vgprs[inst.dst.index + i][lane] =
          wave.laneValue(inst.src[2], lane, i) + uint16_t(sums >> 16 * i);
  });
  return inst.next();
}

void hsaco::emulator::addDotOps(OperationTable &table) {
  addIntegerDots<16>(table);
  addIntegerDots<8>(table);
  addIntegerDots<4>(table);
  addPairDots<halfToFloat>(table, "f16", Type::PairF16, Type::F16);
  addPairDots<bfloatToFloat>(table, "bf16", Type::PairBF16, Type::BF16);
  addByteFloatDots(table);

  addVector(table, "v_sad_u8", sumOfDifferencesOp<8>());
  addVector(table, "v_sad_hi_u8", sumOfDifferencesOp<8, false, 16>());
  addVector(table, "v_msad_u8", sumOfDifferencesOp<8, true>());
  addVector(table, "v_sad_u16", sumOfDifferencesOp<16>());
  addVector(table, "v_sad_u32", sumOfDifferencesOp<32>());
  addVector(table, "v_qsad_pk_u16_u8", [](uint64_t a, uint32_t b, uint64_t c) {
    return slidingDifferences<false>(a, b, c);
  });
  addVector(table, "v_mqsad_pk_u16_u8", [](uint64_t a, uint32_t b, uint64_t c) {
    return slidingDifferences<true>(a, b, c);
  });
  table.add("v_mqsad_u32_u8", [](Decoding &d) {
    d.inst.dst = d.vector();
    d.inst.src[0] = d.source(Type::U64);
    d.inst.src[1] = d.source(Type::U32);
    d.inst.src[2] = d.vector();
    d.inst.run = runWideSlidingDifferences;
  });
  addVector(table, "v_lerp_u8", [](uint32_t a, uint32_t b, uint32_t c) {
    uint32_t means = 0;
    for (unsigned at = 0; at < 32; at += 8)
      means |=
          (bitField(a, at, 8) + bitField(b, at, 8) + (c >> at & 1)) >> 1 << at;
    return means;
  });
}
