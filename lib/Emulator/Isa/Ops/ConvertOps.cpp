// Conversions between integers, f16, bf16, f32 and f64.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/Bits.h"
#include "Ops/Floats.h"
#include "Ops/VectorOperation.h"

using namespace llvm;
using namespace hsaco::emulator;

using Op = VectorOperation;

static HSACO_INLINE uint32_t pack(uint32_t low, uint32_t high) {
  return (low & 0xffff) | high << 16;
}

/// A compiler's own sequences may give -0 when rounding down.
static HSACO_INLINE double fromUnsigned(uint32_t value) {
  return int32_t(value) + (value >> 31 ? 0x1p32 : 0.0);
}

/// Maps [-1, 1] or [0, 1] to the range of `T`.
template <typename T>
static HSACO_INLINE uint32_t normalized(float value) {
  constexpr double most = std::numeric_limits<T>::max();
  return toInteger<T>(std::nearbyint(std::max(value * most, -most)));
}

static void addFloatToFloat(OperationTable &table) {
  Op same = [](float a) { return quieted(a); };
  Op fromHalf = same.typed(Type::F32, {Type::F16});
  addVector(table, "v_cvt_f16_f32 s_cvt_f16_f32",
            same.typed(Type::F16, {Type::F32}));
  addVector(table, "v_cvt_f32_f16 s_cvt_f32_f16", fromHalf);
  table.add("s_cvt_hi_f32_f16", [fromHalf](Decoding &d) {
    takeVectorOperands(d, fromHalf);
    d.inst.src[0].part = Part::High;
    finishVector(d, d.inst, fromHalf, {});
  });
  addVector(table, "v_cvt_f32_bf16",
            Op([](float a) { return a; }).typed(Type::F32, {Type::BF16}));
  addVector(table, "v_cvt_f32_f64",
            Op([](double a) { return float(a); }).whenFlushing([](double a) {
              return flushIfTiny(float(a), float(2 * a));
            }));
  addVector(table, "v_cvt_f64_f32", [](float a) { return double(a); });

  addVector(
      table, "v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32 s_cvt_pk_rtz_f16_f32",
      [](float a, float b, Lane lane) {
        auto narrow = [&](float value) {
          uint32_t half = floatToHalf(value, Rounding::TowardZero);
          return lane.mode.flushesResults(Type::F16) ? flushedHalf(half) : half;
        };
        return pack(narrow(a), narrow(b));
      });
  addVector(table, "v_cvt_pk_bf16_f32", [](float a, float b) {
    return pack(floatToBfloat(a), floatToBfloat(b));
  });
  // Two conversions to the halves of one register, each by the mode.
  table.add("v_cvt_pk_f16_f32",
            [op = same.typed(Type::F16, {Type::F32})](Decoding &d) {
              Operand dst = d.vector(Type::F16);
              dst.rest = Operand::Rest::Preserve;
              VectorDetails details = takeVectorDetails(d);
              Instruction halves[2];
              for (unsigned i = 0; i < 2; ++i) {
                halves[i].dst = dst;
                halves[i].dst.part = i ? Part::High : Part::Low;
                halves[i].src[0] = d.source(Type::F32);
                finishVector(d, halves[i], op, details);
              }
              d.emitTogether(halves[0], halves[1]);
            });
  addVector(table, "v_pack_b32_f16",
            Op([](float a, float b) {
              return pack(floatToHalf(a), floatToHalf(b));
            }).typed(Type::U32, {Type::F16, Type::F16}));
}

static void addIntegerToFloat(OperationTable &table) {
  Op fromSigned = [](int32_t a) { return float(a); };
  addVector(table, "v_cvt_f32_i32 s_cvt_f32_i32", fromSigned);
  addVector(table, "v_cvt_f32_u32 s_cvt_f32_u32", [](uint32_t a) {
    // The lowest bit is kept so that halving does not change the rounding.
    float halved = float(int32_t(a >> 1 | (a & 1)));
    return int32_t(a) < 0 ? 2 * halved : float(int32_t(a));
  });
  addVector(table, "v_cvt_f64_i32", [](int32_t a) { return double(a); });
  addVector(table, "v_cvt_f64_u32", [](uint32_t a) { return fromUnsigned(a); });
  addVector(table, "v_cvt_f16_i16", fromSigned.narrowed());
  addVector(table, "v_cvt_f16_u16", fromSigned.typed(Type::F16, {Type::U16}));
  addVector(table, "v_cvt_off_f32_i4",
            [](uint32_t a) { return float(SignExtend32<4>(a)) / 16; });
  Op fromByte = [](uint32_t a, uint32_t shift) {
    return float(int32_t(a >> (shift & 31) & 0xff));
  };
  for (unsigned byte = 0; byte < 4; ++byte)
    table.add("v_cvt_f32_ubyte" + Twine(byte), [=](Decoding &d) {
      d.inst.src[1] = d.constant(8 * byte);
      decodeVector(d, fromByte);
    });
}

/// `T` is int16_t or uint16_t, and `name` its spelling.
template <typename T>
static void addTo16Bits(OperationTable &table, StringRef name) {
  using Wide = std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>;
  addVector(table, "v_cvt_" + name + "_f16",
            Op([](float a) { return Wide(toInteger<T>(a)); }).narrowed());
  addVector(table, "v_cvt_norm_" + name + "_f16",
            Op([](float a) { return normalized<T>(a); }).narrowed());
  addVector(table, "v_cvt_pk_" + name + "_f32", [](float a, float b) {
    return pack(toInteger<T>(a), toInteger<T>(b));
  });
  addVector(
      table, "v_cvt_pk_" + name + "_" + name.take_front() + "32",
      [](Wide a, Wide b) { return pack(saturate<T>(a), saturate<T>(b)); });
  Op packNormalized = [](float a, float b) {
    return pack(normalized<T>(a), normalized<T>(b));
  };
  for (StringRef start : {"v_cvt_pknorm_", "v_cvt_pk_norm_"}) {
    addVector(table, start + name + "_f32", packNormalized);
    addVector(table, start + name + "_f16",
              packNormalized.typed(Type::U32, {Type::F16, Type::F16}));
  }
}

template <typename T>
static HSACO_INLINE uint32_t packBytes(int32_t low, int32_t high) {
  return uint8_t(saturate<T>(low)) | uint8_t(saturate<T>(high)) << 8;
}

/// A NaN goes to the limit on the side of its sign.
static HSACO_INLINE int32_t saturateWithNan(float value) {
  return toInteger<int32_t>(std::isnan(value) ? std::copysign(HUGE_VALF, value)
                                              : value);
}

static void addToInteger(OperationTable &table) {
  addVector(table, "v_cvt_i32_f32 s_cvt_i32_f32",
            [](float a) { return toInteger<int32_t>(a); });
  addVector(table, "v_cvt_u32_f32 s_cvt_u32_f32",
            [](float a) { return toInteger<uint32_t>(a); });
  addVector(table, "v_cvt_i32_f64",
            [](double a) { return toInteger<int32_t>(a); });
  addVector(table, "v_cvt_u32_f64",
            [](double a) { return toInteger<uint32_t>(a); });
  addVector(table, "v_cvt_flr_i32_f32 v_cvt_floor_i32_f32",
            [](float a) { return saturateWithNan(std::floor(a)); });
  addVector(table, "v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", [](float a) {
    float below = std::floor(a);
    return saturateWithNan(a >= below + 0.5f && a != below ? below + 1 : below);
  });
  addTo16Bits<int16_t>(table, "i16");
  addTo16Bits<uint16_t>(table, "u16");

  Op intoByte = [](float a, uint32_t byte, uint32_t into, Lane lane) {
    Rounding rounding = lane.mode.rounding(Type::F32);
    float whole = rounding == Rounding::NearestEven ? std::nearbyint(a)
                  : rounding == Rounding::Up        ? std::ceil(a)
                                                    : a;
    uint32_t shift = 8 * (byte & 3);
    return (into & ~(0xffu << shift)) | uint32_t(toInteger<uint8_t>(whole))
                                            << shift;
  };
  addVector(table, "v_cvt_pk_u8_f32", intoByte);
  addVector(table, "v_cvt_pkaccum_u8_f32", intoByte.accumulating());
  addVector(table, "v_sat_pk_u8_i16", Op([](int32_t a) {
                                        return packBytes<uint8_t>(int16_t(a),
                                                                  a >> 16);
                                      }).typed(Type::U16, {}));
  addVector(table, "v_ashr_pk_i8_i32",
            Op([](int32_t a, int32_t b, uint32_t by) {
              return packBytes<int8_t>(a >> (by & 31), b >> (by & 31));
            }).typed(Type::U16, {}));
  addVector(table, "v_ashr_pk_u8_i32",
            Op([](int32_t a, int32_t b, uint32_t by) {
              return packBytes<uint8_t>(a >> (by & 31), b >> (by & 31));
            }).typed(Type::U16, {}));
}

void hsaco::emulator::addConvertOps(OperationTable &table) {
  addFloatToFloat(table);
  addIntegerToFloat(table);
  addToInteger(table);
}
