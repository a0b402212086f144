// Conversions to and from the 8-, 6- and 4-bit floating-point formats.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/Bits.h"
#include "Ops/Floats.h"
#include "Ops/VectorOperation.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace hsaco;
using namespace hsaco::emulator;

using Specials = SmallFloat::Specials;

SmallFloat SmallFloat::fp8(const ChipTraits &traits) {
  return traits.hasFnuzFloats ? SmallFloat{8, 3, 8, Specials::UnsignedZero}
                              : SmallFloat{8, 3, 7, Specials::NanOnly};
}

SmallFloat SmallFloat::bf8(const ChipTraits &traits) {
  return traits.hasFnuzFloats ? SmallFloat{8, 2, 16, Specials::UnsignedZero}
                              : SmallFloat{8, 2, 15, Specials::Ieee};
}

/// The exponent and mantissa fields of the largest finite value.
static uint32_t largestOf(const SmallFloat &format) {
  uint32_t allOnes = maskTrailingOnes<uint32_t>(format.width - 1);
  return allOnes - (format.specials == Specials::Ieee
                        ? 1 << format.mantissa
                        : format.specials == Specials::NanOnly);
}

float SmallFloat::decode(uint32_t bits) const {
  uint32_t fields = bitField(bits, 0, width - 1), largest = largestOf(*this);
  bool isNegative = bits >> (width - 1) & 1;
  float magnitude = widenMagnitude(fields, mantissa, bias);
  if (specials == Specials::Ieee && fields == largest + 1)
    magnitude = HUGE_VALF;
  else if (fields > largest ||
           (specials == Specials::UnsignedZero && isNegative && !fields))
    return defaultNan<float>();
  return isNegative ? -magnitude : magnitude;
}

uint32_t SmallFloat::encode(float value, bool saturates) const {
  uint32_t signBit = 1 << (width - 1), sign = std::signbit(value) ? signBit : 0;
  uint32_t fields = narrowMagnitude(value, mantissa, bias),
           largest = largestOf(*this);
  if (saturates && std::isfinite(value))
    fields = std::min(fields, largest);
  if (specials == Specials::UnsignedZero)
    return fields > largest ? signBit : fields ? sign | fields : 0;
  if (std::isnan(value))
    return specials == Specials::None   ? sign | largest
           : specials == Specials::Ieee ? 0xfe
                                        : 0xff;
  return sign | std::min(fields, largest + (specials != Specials::None));
}

namespace {
/// One side of a conversion: f32, f16, bf16 or a small format.
struct Format {
  Type type = Type::None;
  SmallFloat small{};

  unsigned width() const {
    return type == Type::None ? small.width : is16Bit(type) ? 16 : 32;
  }
  unsigned mantissa() const {
    return type == Type::None ? small.mantissa : type == Type::F16 ? 10 : 7;
  }
  float decode(uint32_t bits) const {
    return type == Type::F32    ? asFloat(bits)
           : type == Type::F16  ? halfToFloat(bits)
           : type == Type::BF16 ? bfloatToFloat(bits)
                                : small.decode(bits);
  }
  uint32_t encode(float value, bool saturates) const {
    if (saturates && type == Type::F16 && std::isfinite(value))
      value = std::clamp(value, -65504.0f, 65504.0f);
    return type == Type::F32    ? bitsOf(value)
           : type == Type::F16  ? floatToHalf(value)
           : type == Type::BF16 ? floatToBfloat(value)
                                : small.encode(value, saturates);
  }
};

struct Conversion {
  Format from, to;
  unsigned elements;
  /// Whether even and odd elements come from two operands.
  bool hasTwoSources;
  /// Where the first element lies, in bits. The rest of the destination is
  /// kept.
  unsigned sourceShift, dstShift;
};

constexpr unsigned randomSlot = 2, scaleSlot = 3;
} // namespace

/// Rounds at random: adds random bits below the last place, then truncates.
static float roundStochastically(float value, const Format &to,
                                 uint32_t random) {
  if (!std::isfinite(value))
    return value;
  int bias = to.type == Type::None  ? to.small.bias
             : to.type == Type::F16 ? 15
                                    : 127;
  int lastPlace = std::max(exponentOf(value) - exponentBias<float>, 1 - bias) -
                  int(to.mantissa());
  unsigned dropped = mantissaBits<float> - to.mantissa();
  double noise = std::ldexp(double(random >> (32 - dropped)), -int(dropped));
  double places =
      std::floor(std::ldexp(double(std::fabs(value)), -lastPlace) + noise);
  return std::copysign(float(std::ldexp(places, lastPlace)), value);
}

static float readElement(const Wave &wave, const Instruction &inst,
                         unsigned lane, unsigned element) {
  const auto &conversion = inst.detail<Conversion>();
  const Operand &source = inst.src[conversion.hasTwoSources ? element % 2 : 0];
  unsigned at = conversion.sourceShift +
                (element >> conversion.hasTwoSources) * conversion.from.width();
  uint64_t window = wave.laneValue(source, lane, at / 32);
  if (at % 32 + conversion.from.width() > 32)
    window |= uint64_t(wave.laneValue(source, lane, at / 32 + 1)) << 32;
  float value = conversion.from.decode(uint32_t(window >> at % 32));
  value = source.absolute ? std::fabs(value) : value;
  return source.negate ? -value : value;
}

static void convertLane(Wave &wave, const Instruction &inst, unsigned lane) {
  const auto &conversion = inst.detail<Conversion>();
  uint32_t random = wave.laneValue(inst.src[randomSlot], lane);
  // Only the exponent of the scale counts. Narrowing divides by it.
  double scale = 1;
  if (inst.src[scaleSlot]) {
    int exponent =
        exponentOf(asFloat(wave.laneValue(inst.src[scaleSlot], lane))) -
        exponentBias<float>;
    scale = exponent > exponentBias<float>
                ? NAN
                : std::ldexp(1.0, conversion.to.type == Type::None ? -exponent
                                                                   : exponent);
  }

  std::array<uint32_t, 33> words{wave.vgprs[inst.dst.index][lane]};
  unsigned width = conversion.to.width();
  for (unsigned element = 0; element < conversion.elements; ++element) {
    float value = float(readElement(wave, inst, lane, element) * scale);
    if (inst.src[randomSlot]) {
      value = roundStochastically(value, conversion.to, random);
      random = nextRandom(random);
    }
    unsigned at = conversion.dstShift + element * width;
    uint64_t window = Make_64(words[at / 32 + 1], words[at / 32]);
    window &= ~(maskTrailingOnes<uint64_t>(width) << at % 32);
    window |=
        uint64_t(conversion.to.encode(value, wave.mode.saturatesOverflow()))
        << at % 32;
    words[at / 32] = Lo_32(window);
    words[at / 32 + 1] = Hi_32(window);
  }
  for (unsigned word = 0; word < inst.dst.count; ++word)
    wave.vgprs[inst.dst.index + word][lane] = words[word];
}

static Format formatNamed(const ChipTraits &traits, StringRef name) {
  return StringSwitch<Format>(name)
      .Case("f32", {Type::F32})
      .Case("f16", {Type::F16})
      .Case("bf16", {Type::BF16})
      .Case("fp8", {Type::None, SmallFloat::fp8(traits)})
      .Case("bf8", {Type::None, SmallFloat::bf8(traits)})
      .Case("fp6", {Type::None, SmallFloat::fp6()})
      .Case("bf6", {Type::None, SmallFloat::bf6()})
      .Default({Type::None, SmallFloat::fp4()});
}

/// Finds which part of a register the narrow side uses. It is named by SDWA,
/// `byte_sel`, a half register, or `op_sel`.
static void takeParts(Decoding &d, Conversion &conversion) {
  unsigned sourceBits = conversion.elements * conversion.from.width();
  unsigned dstBits = conversion.elements * conversion.to.width();
  SmallVector<unsigned, 8> select = d.list("op_sel");
  select.resize(std::max<size_t>(select.size(), 2));
  bool isLastSet = select.size() > 2 && select.back();
  std::optional<int64_t> byte = d.number("byte_sel");

  if (sourceBits == 8 && conversion.from.type == Type::None)
    conversion.sourceShift = 8 * byte.value_or(select[0] + 2 * select[1]);
  else if (sourceBits == 16)
    conversion.sourceShift =
        select[0] || d.inst.src[0].part == Part::High ? 16 : 0;
  if (d.suffix == "_sdwa")
    conversion.sourceShift = shiftOf(takeSdwaPart(d, "src0_sel"));

  if (dstBits == 8)
    conversion.dstShift =
        8 * byte.value_or(select.size() == 4 ? select[2] + 2 * select[3] : 0);
  else if (dstBits == 16)
    conversion.dstShift = isLastSet || d.inst.dst.part == Part::High ? 16 : 0;
}

/// The name says it all: v_cvt[_scalef32][_sr][_pk|_pk32|_2xpk16]_TO_FROM.
static void decodeConversion(Decoding &d) {
  auto [start, from] = d.mnemonic.rsplit('_');
  Conversion conversion{formatNamed(d.traits, from),
                        formatNamed(d.traits, start.rsplit('_').second)};
  bool isStochastic = start.contains("_sr_");
  conversion.elements = start.contains("pk32") || start.contains("2xpk16") ? 32
                        : start.contains("_pk_")                           ? 2
                                                                           : 1;
  conversion.hasTwoSources =
      from == "f32" && conversion.elements > 1 && !isStochastic;

  Instruction &inst = d.inst;
  Type sourceType =
      conversion.from.type == Type::None ? Type::U32 : conversion.from.type;
  inst.dst = d.vector();
  for (unsigned i = 0; i <= conversion.hasTwoSources; ++i)
    inst.src[i] = d.source(sourceType);
  if (isStochastic)
    inst.src[randomSlot] = d.source(Type::U32);
  if (start.contains("scalef32"))
    inst.src[scaleSlot] = d.source(Type::F32);
  takeParts(d, conversion);
  inst.dataflow = Dataflow::Lanewise;
  inst.details = d.keep(conversion);
  inst.run = [](Wave &wave, const Instruction &inst) {
    forEachLane(wave.exec(),
                [&](unsigned lane) { convertLane(wave, inst, lane); });
    return inst.next();
  };
}

void hsaco::emulator::addSmallFloatOps(OperationTable &table) {
  table.add("v_cvt_sr_f16_f32 v_cvt_sr_bf16_f32", decodeConversion);
  for (StringRef small : {"fp8", "bf8"})
    for (StringRef start : {"v_cvt_", "v_cvt_pk_", "v_cvt_sr_"})
      table.add(start + "f32_" + small + " " + start + small + "_f32",
                decodeConversion);
  if (!table.traits.hasScaledConversions)
    return;
  for (StringRef shape :
       {"", "sr_", "pk_", "sr_pk_", "pk32_", "sr_pk32_", "2xpk16_"}) {
    std::string start = ("v_cvt_scalef32_" + shape).str();
    for (StringRef small : {"fp8", "bf8", "fp6", "bf6", "fp4"})
      for (StringRef wide : {"f32", "f16", "bf16"})
        table.add(start + wide + "_" + small + " " + start + small + "_" + wide,
                  decodeConversion);
  }
}
