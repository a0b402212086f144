// Vector integer and bit operations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/Bits.h"
#include "Ops/VectorOperation.h"

using namespace llvm;
using namespace hsaco::emulator;

using Op = VectorOperation;

static HSACO_INLINE uint32_t low24(uint32_t value) { return value & 0xffffff; }
static HSACO_INLINE int32_t low24(int32_t value) {
  return SignExtend32<24>(value);
}
template <typename T>
static HSACO_INLINE auto product24(T a, T b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
  return Wide(low24(a)) * low24(b);
}

/// `by` is below 32.
static HSACO_INLINE Words shiftedLeft(Words a, uint32_t by) {
  return {a.low << by, a.high << by | a.low >> 1 >> (31 - by)};
}

static void addMoves(OperationTable &table) {
  Op move = [](uint32_t a) { return a; };
  addVector(
      table,
      "v_mov_b32 v_accvgpr_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32",
      move);
  addVector(table, "v_mov_b16", move.narrowed());
  addVector(table, "v_mov_b64", [](Words a) { return a; });
  addVector(table, "v_cvt_u32_u16", move.typed(Type::U32, {Type::U16}));
  addVector(table, "v_cvt_i32_i16", move.typed(Type::I32, {Type::I16}));
  table.add("v_pk_mov_b32", [move](Decoding &d) {
    Operand dst = d.vector();
    unsigned select = d.bits("op_sel");
    d.bits("op_sel_hi");
    Instruction halves[2];
    for (unsigned i = 0; i < 2; ++i) {
      halves[i].dst = dst.slice(i, 1);
      halves[i].src[0] = d.source(Type::U32).slice(select >> i & 1, 1);
      finishVector(d, halves[i], move, {});
    }
    d.emitTogether(halves[0], halves[1]);
  });
  table.add("v_swap_b32 v_swap_b16", [move](Decoding &d) {
    bool isNarrow = d.mnemonic.ends_with("16");
    Instruction halves[2];
    for (unsigned i = 0; i < 2; ++i) {
      halves[i].dst = halves[1 - i].src[0] =
          d.vector(isNarrow ? Type::U16 : Type::U32);
      halves[i].dst.rest = Operand::Rest::Preserve;
    }
    for (Instruction &half : halves)
      finishVector(d, half, move, {});
    d.emitTogether(halves[0], halves[1]);
  });

  Op select = [](uint32_t a, uint32_t b, bool condition) {
    return condition ? b : a;
  };
  addVector(table, "v_cndmask_b32", select);
  addVector(table, "v_cndmask_b16", select.narrowed());
}

static void addSums(OperationTable &table) {
  Op add = [](uint32_t a, uint32_t b) { return a + b; };
  Op sub = [](uint32_t a, uint32_t b) { return a - b; };
  Op subUnsigned =
      sub.saturating([](uint32_t a, uint32_t b) { return a - std::min(a, b); });
  addVector(table, "v_add_u32 v_add_nc_u32",
            add.saturating(
                [](uint32_t a, uint32_t b) { return a + std::min(~a, b); }));
  addVector(table, "v_sub_u32 v_sub_nc_u32", subUnsigned);
  addVector(table, "v_subrev_u32 v_subrev_nc_u32", subUnsigned.reversed());
  addVector(table, "v_add_i32 v_add_nc_i32",
            add.saturating([](int32_t a, int32_t b) {
              return saturate<int32_t>(int64_t(a) + b);
            }));
  addVector(table, "v_sub_i32 v_sub_nc_i32",
            sub.saturating([](int32_t a, int32_t b) {
              return saturate<int32_t>(int64_t(a) - b);
            }));
  for (auto [name, op] : {std::pair("add", add), std::pair("sub", sub)}) {
    for (auto [ending, type] :
         {std::pair("_u16", Type::U16), std::pair("_i16", Type::I16)}) {
      Op narrow = op.typed(type, {type, type});
      addVector(table,
                Twine("v_") + name + ending + " v_" + name + "_nc" + ending,
                narrow);
      addPacked(table, Twine("v_pk_") + name + ending, narrow);
    }
  }
  addVector(table, "v_subrev_u16", sub.narrowed().reversed());

  using Carried = Flagged<uint32_t>;
  Op addOut = [](uint32_t a, uint32_t b) { return Carried{a + b, a + b < a}; };
  Op subOut = Op([](uint32_t a, uint32_t b) {
                return Carried{a - b, a < b};
              }).saturating([](uint32_t a, uint32_t b) {
    return Carried{a - std::min(a, b), a < b};
  });
  Op subInOut = Op([](uint32_t a, uint32_t b, bool borrow) {
                  return Carried{a - b - borrow, borrow ? a <= b : a < b};
                }).saturating([](uint32_t a, uint32_t b, bool borrow) {
    bool isBelow = borrow ? a <= b : a < b;
    return Carried{isBelow ? 0 : a - b - borrow, isBelow};
  });
  Op addInOut = Op([](uint32_t a, uint32_t b, bool carry) {
                  uint32_t sum = a + b + carry;
                  return Carried{sum, carry ? sum <= a : sum < a};
                }).saturating([](uint32_t a, uint32_t b, bool carry) {
    uint64_t sum = uint64_t(a) + b + carry;
    return Carried{saturate<uint32_t>(sum), sum > UINT32_MAX};
  });
  addVector(table, "v_add_co_u32",
            addOut.saturating([](uint32_t a, uint32_t b) {
              return Carried{a + std::min(~a, b), a + b < a};
            }));
  addVector(table, "v_sub_co_u32", subOut);
  addVector(table, "v_subrev_co_u32", subOut.reversed());
  addVector(table, "v_addc_co_u32 v_add_co_ci_u32", addInOut);
  addVector(table, "v_subb_co_u32 v_sub_co_ci_u32", subInOut);
  addVector(table, "v_subbrev_co_u32 v_subrev_co_ci_u32", subInOut.reversed());

  addVector(table, "v_add3_u32",
            [](uint32_t a, uint32_t b, uint32_t c) { return a + b + c; });
  addVector(table, "v_xad_u32",
            [](uint32_t a, uint32_t b, uint32_t c) { return (a ^ b) + c; });
  addVector(table, "v_add_lshl_u32", [](uint32_t a, uint32_t b, uint32_t c) {
    return (a + b) << (c & 31);
  });
  addVector(table, "v_lshl_add_u32", [](uint32_t a, uint32_t b, uint32_t c) {
    return (a << (b & 31)) + c;
  });
  addVector(table, "v_lshl_add_u64", [](Words a, uint32_t by, Words c) {
    Words shifted = shiftedLeft(a, by & 7);
    uint32_t low = shifted.low + c.low;
    return Words{low, shifted.high + c.high + (low < c.low)};
  });
}

/// The flag is bit 64 of the exact sum.
template <typename T, typename Wide>
static HSACO_INLINE Flagged<uint64_t> multiplyAdd64(T a, T b, Wide c) {
  uint64_t product = Wide(a) * b, sum = product + c;
  bool signs = std::is_signed_v<T> && (product ^ c) >> 63;
  return {sum, (sum < product) != signs};
}

/// `T` is uint32_t or int32_t, and `sign` the letter for it.
template <typename T>
static void addProducts(OperationTable &table, StringRef sign) {
  using Wide = decltype(product24(T(), T()));
  constexpr Type type = lanewise::typeOf<T>,
                 narrow = std::is_signed_v<T> ? Type::I16 : Type::U16;
  std::string of24 = (sign + "32_" + sign + "24").str();
  addVector(table, "v_mul_hi_" + sign + "32",
            [](T a, T b) { return T(Wide(a) * b >> 32); });
  addVector(
      table, "v_mul_" + of24,
      Op([](T a, T b) {
        return uint32_t(low24(a)) * uint32_t(low24(b));
      }).saturating([](T a, T b) { return saturate<T>(product24(a, b)); }));
  addVector(table, "v_mul_hi_" + of24,
            [](T a, T b) { return T(product24(a, b) >> 32); });

  Op mad = [](T a, T b, T c) {
    return uint32_t(low24(a)) * uint32_t(low24(b)) + c;
  };
  Op mad32 = mad.saturating(
      [](T a, T b, T c) { return saturate<T>(product24(a, b) + c); });
  Op mad16 =
      mad.typed(narrow, {narrow, narrow, narrow}).saturating([](T a, T b, T c) {
        using Narrow =
            std::conditional_t<std::is_signed_v<T>, int16_t, uint16_t>;
        return T(saturate<Narrow>(product24(a, b) + c));
      });
  addVector(table, "v_mad_" + of24, mad32);
  addVector(table, "v_mad_" + sign + "32_" + sign + "16",
            mad32.typed(type, {narrow, narrow}));
  addVector(table, "v_mad_" + sign + "16 v_mad_legacy_" + sign + "16", mad16);
  addPacked(table, "v_pk_mad_" + sign + "16", mad16);

  std::string of64 = (sign + "64_" + sign + "32").str();
  Op mad64 = Op([](T a, T b, Wide c) {
               return multiplyAdd64(a, b, c);
             }).saturating([](T a, T b, Wide c) {
    using Limits = std::numeric_limits<Wide>;
    Flagged<uint64_t> result = multiplyAdd64(a, b, c);
    bool isNegative = std::is_signed_v<T> && result.flag;
    if (result.flag != (std::is_signed_v<T> && result.value >> 63))
      result.value = isNegative ? Limits::min() : Limits::max();
    return result;
  });
  addVector(table, "v_mad_" + of64 + " v_mad_co_" + of64, mad64);
}

template <typename T>
static void addExtremes(OperationTable &table, StringRef sign) {
  auto add = [&](StringRef name, const Op &op) {
    addVector(table, "v_" + name + "_" + sign + "32", op);
    addVector(table, "v_" + name + "_" + sign + "16", op.narrowed());
    if (op.sourceCount() == 2)
      addPacked(table, "v_pk_" + name + "_" + sign + "16", op.narrowed());
  };
  add("min", [](T a, T b) { return std::min(a, b); });
  add("max", [](T a, T b) { return std::max(a, b); });
  add("min3", [](T a, T b, T c) { return std::min(std::min(a, b), c); });
  add("max3", [](T a, T b, T c) { return std::max(std::max(a, b), c); });
  add("minmax", [](T a, T b, T c) { return std::max(std::min(a, b), c); });
  add("maxmin", [](T a, T b, T c) { return std::min(std::max(a, b), c); });
  add("med3", [](T a, T b, T c) {
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  });
}

static void addLogic(OperationTable &table) {
  auto add = [&](StringRef name, const Op &op) {
    addVector(table, name + "_b32", op);
    addVector(table, name + "_b16", op.narrowed());
  };
  add("v_not", [](uint32_t a) { return ~a; });
  add("v_and", [](uint32_t a, uint32_t b) { return a & b; });
  add("v_or", [](uint32_t a, uint32_t b) { return a | b; });
  add("v_xor", [](uint32_t a, uint32_t b) { return a ^ b; });
  addVector(table, "v_xnor_b32",
            [](uint32_t a, uint32_t b) { return ~(a ^ b); });
  addVector(table, "v_or3_b32",
            [](uint32_t a, uint32_t b, uint32_t c) { return a | b | c; });
  addVector(table, "v_xor3_b32",
            [](uint32_t a, uint32_t b, uint32_t c) { return a ^ b ^ c; });
  addVector(table, "v_and_or_b32",
            [](uint32_t a, uint32_t b, uint32_t c) { return (a & b) | c; });
  addVector(table, "v_bfi_b32", [](uint32_t a, uint32_t b, uint32_t c) {
    return (a & b) | (~a & c);
  });

  Op byTable = [](uint32_t a, uint32_t b, uint32_t c, uint32_t truth) {
    auto choose = [](uint32_t by, uint32_t set, uint32_t clear) {
      return (by & set) | (~by & clear);
    };
    auto ofC = [&](unsigned i) {
      return choose(c, -(truth >> (i + 1) & 1), -(truth >> i & 1));
    };
    return choose(a, choose(b, ofC(6), ofC(4)), choose(b, ofC(2), ofC(0)));
  };
  table.add("v_bitop3_b32 v_bitop3_b16", [byTable](Decoding &d) {
    d.inst.src[3] = d.constant(d.number("bitop3").value_or(0));
    decodeVector(d, d.mnemonic.ends_with("16") ? byTable.narrowed() : byTable);
  });
}

static void addShifts(OperationTable &table) {
  addVector(table, "v_lshlrev_b32",
            [](uint32_t by, uint32_t a) { return a << (by & 31); });
  addVector(table, "v_lshrrev_b32",
            [](uint32_t by, uint32_t a) { return a >> (by & 31); });
  addVector(table, "v_ashrrev_i32",
            [](uint32_t by, int32_t a) { return a >> (by & 31); });
  addVector(table, "v_lshlrev_b64", [](uint32_t by, Words a) {
    Words shifted = shiftedLeft(a, by & 31);
    return Words{by & 32 ? 0 : shifted.low,
                 by & 32 ? shifted.low : shifted.high};
  });
  addVector(table, "v_lshrrev_b64",
            [](uint32_t by, uint64_t a) { return a >> (by & 63); });
  addVector(table, "v_ashrrev_i64",
            [](uint32_t by, int64_t a) { return a >> (by & 63); });
  auto add16 = [&](StringRef name, const Op &op) {
    addVector(table, "v_" + name, op.narrowed());
    addPacked(table, "v_pk_" + name, op.narrowed());
  };
  add16("lshlrev_b16", [](uint32_t by, uint32_t a) { return a << (by & 15); });
  add16("lshrrev_b16", [](uint32_t by, uint32_t a) { return a >> (by & 15); });
  add16("ashrrev_i16", [](uint32_t by, int32_t a) { return a >> (by & 15); });
  addVector(table, "v_lshl_or_b32", [](uint32_t a, uint32_t b, uint32_t c) {
    return a << (b & 31) | c;
  });
  addVector(table, "v_alignbit_b32",
            [](uint32_t high, uint32_t low, uint32_t by) {
              return high << 1 << (~by & 31) | low >> (by & 31);
            });
  addVector(table, "v_alignbyte_b32",
            [](uint32_t high, uint32_t low, uint32_t by) {
              return uint32_t(Make_64(high, low) >> 8 * (by & 3));
            });
}

static void addBitFields(OperationTable &table) {
  addVector(table, "v_bfe_u32", [](uint32_t a, uint32_t at, uint32_t width) {
    return bitField(a, at & 31, width & 31);
  });
  addVector(table, "v_bfe_i32", [](int32_t a, uint32_t at, uint32_t width) {
    return bitField(a, at & 31, width & 31);
  });
  addVector(table, "v_bfm_b32", [](uint32_t width, uint32_t at) {
    return bitMask<uint32_t>(width, at);
  });
  addVector(table, "v_bfrev_b32", [](uint32_t a) { return reverseBits(a); });
  addVector(table, "v_bcnt_u32_b32",
            [](uint32_t a, uint32_t b) { return popcount(a) + b; });
  addVector(table, "v_ffbh_u32 v_clz_i32_u32",
            [](uint32_t a) { return leadingZeros(a); });
  addVector(table, "v_ffbh_i32 v_cls_i32",
            [](int32_t a) { return leadingSigns(a); });
  addVector(table, "v_ffbl_b32 v_ctz_i32_b32",
            [](uint32_t a) { return trailingZeros(a); });
  addVector(
      table, "v_mbcnt_lo_u32_b32", [](uint32_t mask, uint32_t sum, Lane lane) {
        return sum + popcount(mask & uint32_t((uint64_t(1) << lane.index) - 1));
      });
  addVector(
      table, "v_mbcnt_hi_u32_b32", [](uint32_t mask, uint32_t sum, Lane lane) {
        return sum +
               popcount(mask &
                        uint32_t(((uint64_t(1) << lane.index) - 1) >> 32));
      });
  addVector(
      table, "v_perm_b32", [](uint32_t high, uint32_t low, uint32_t selectors) {
        auto pick = [&](unsigned at) {
          uint32_t selector = selectors >> at & 0xff;
          uint32_t byte = (selector & 4 ? high : low) >> 8 * (selector & 3);
          uint32_t sign =
              -((selector & 2 ? high : low) >> (selector & 1 ? 31 : 15) & 1);
          return ((selector < 8    ? byte
                   : selector < 12 ? sign
                                   : -uint32_t(selector > 12)) &
                  0xff)
                 << at;
        };
        return pick(0) | pick(8) | pick(16) | pick(24);
      });
  addVector(table, "v_prng_b32", [](uint32_t a) { return nextRandom(a); });
}

void hsaco::emulator::addIntegerOps(OperationTable &table) {
  addMoves(table);
  addSums(table);
  Op multiply = [](uint32_t a, uint32_t b) { return a * b; };
  addVector(table, "v_mul_lo_u32", multiply);
  // `clamp` does nothing to these.
  Op wrapping = multiply.saturating(multiply).narrowed();
  addVector(table, "v_mul_lo_u16", wrapping);
  addPacked(table, "v_pk_mul_lo_u16", wrapping);
  addProducts<uint32_t>(table, "u");
  addProducts<int32_t>(table, "i");
  addExtremes<uint32_t>(table, "u");
  addExtremes<int32_t>(table, "i");
  addLogic(table);
  addShifts(table);
  addBitFields(table);
}
