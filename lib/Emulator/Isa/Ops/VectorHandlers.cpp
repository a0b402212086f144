// Runs a lane kernel: fetches its sources and delivers its results.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/Floats.h"
#include "Ops/VectorOperation.h"

#include <cfenv>

using namespace llvm;
using namespace hsaco::emulator;

template <unsigned Lanes, typename Function>
static HSACO_INLINE void mapRow(uint32_t *to, const uint32_t *from,
                                Function function) {
  alignas(64) uint32_t results[Lanes];
  HSACO_VECTOR_LANES
  for (unsigned lane = 0; lane < Lanes; ++lane)
    results[lane] = function(from[lane]);
  std::memcpy(to, results, sizeof(results));
}

/// The rows of an operand. A scalar or constant is spread over `buffer`.
template <unsigned Lanes>
static HSACO_INLINE const uint32_t *
spread(const Wave &wave, const Operand &operand, uint32_t *buffer) {
  if (operand.isVector())
    return wave.vgprs[operand.index];
  fillRow<Lanes>(buffer, wave.scalar<uint32_t>(operand));
  if (is64Bit(operand.type))
    fillRow<Lanes>(buffer + maxLanes, wave.laneValue(operand, 0, 1));
  return buffer;
}

template <unsigned Lanes>
static HSACO_INLINE const uint32_t *
applySigns(const Operand &operand, const uint32_t *row, uint32_t *buffer) {
  if (!(operand.absolute | operand.negate | operand.negateHigh))
    return row;
  uint32_t sign =
      is16Bit(operand.type) || isPair(operand.type) ? 0x8000 : 0x80000000;
  uint32_t keep = operand.absolute ? ~sign : ~0u;
  uint32_t flip = (operand.negate ? sign : 0) | uint32_t(operand.negateHigh)
                                                    << 31;
  unsigned top = is64Bit(operand.type) ? maxLanes / chunkLanes : 0;
  for (unsigned i = 0; i < Lanes / chunkLanes; ++i) {
    chunks(buffer)[i] = chunks(row)[i];
    chunks(buffer)[top + i] = (chunks(row)[top + i] & keep) ^ flip;
  }
  return buffer;
}

template <unsigned Lanes>
static HSACO_INLINE const uint32_t *
selectPart(const Operand &operand, const uint32_t *row, uint32_t *buffer) {
  Part part = operand.part;
  if (part == Part::Whole)
    return row;
  unsigned right = 32 - widthOf(part), left = right - shiftOf(part);
  if (part >= Part::LowTwice) {
    unsigned low = part == Part::LowTwice ? 0 : 16,
             high = part == Part::HighTwice ? 16 : 0;
    mapRow<Lanes>(buffer, row, [=](uint32_t x) {
      return (x >> low & 0xffff) | x >> high << 16;
    });
  } else if (operand.rest == Operand::Rest::Sign) {
    mapRow<Lanes>(buffer, row,
                  [=](uint32_t x) { return int32_t(x << left) >> right; });
  } else {
    mapRow<Lanes>(buffer, row, [=](uint32_t x) { return x << left >> right; });
  }
  return buffer;
}

template <unsigned Lanes>
static HSACO_INLINE const uint32_t *widen(Type type, const uint32_t *row,
                                          uint32_t *buffer) {
  switch (type) {
  case Type::U16:
    mapRow<Lanes>(buffer, row, [](uint32_t x) { return x & 0xffff; });
    return buffer;
  case Type::I16:
    mapRow<Lanes>(buffer, row, [](uint32_t x) { return int16_t(x); });
    return buffer;
  case Type::F16:
    mapRow<Lanes>(buffer, row,
                  [](uint32_t x) { return bitsOf(halfToFloat(x)); });
    return buffer;
  case Type::BF16:
    mapRow<Lanes>(buffer, row, [](uint32_t x) { return x << 16; });
    return buffer;
  default:
    return row;
  }
}

/// `type` is a floating-point one. An f16 is in its own format.
template <unsigned Lanes>
static HSACO_INLINE void flushDenormals(Type type, const uint32_t *row,
                                        uint32_t *buffer) {
  if (type == Type::F16) {
    mapRow<Lanes>(buffer, row, [](uint32_t x) { return flushedHalf(x); });
  } else if (type == Type::F32) {
    mapRow<Lanes>(buffer, row, [](uint32_t x) {
      return x & 0x7f800000 ? x : x & 0x80000000;
    });
  } else {
    for (unsigned lane = 0; lane < Lanes; ++lane)
      lanewise::store(buffer, lane, flushed(lanewise::load<double>(row, lane)));
  }
}

/// Applies DPP to the first source, and returns the lanes that are written.
static uint64_t shuffleLanes(const Wave &wave, const Instruction &inst,
                             uint32_t *buffer) {
  const LaneShuffle &shuffle = *inst.detail<VectorDetails>().shuffle;
  const Operand &source = inst.src[0];
  uint64_t exec = wave.exec(), written = exec & shuffle.enabledLanes;
  uint64_t readable = shuffle.readsInactiveLanes ? ~uint64_t(0) : exec;
  for (unsigned lane = 0; lane < wave.lanes; ++lane) {
    unsigned from = shuffle.from[lane];
    bool isValid = from != LaneShuffle::noLane && (readable >> from & 1);
    for (unsigned word = 0; word < source.count; ++word)
      buffer[word * maxLanes + lane] =
          isValid ? wave.vgprs[source.index + word][from] : 0;
    if (!isValid && !shuffle.readsZero)
      written &= ~(uint64_t(1) << lane);
  }
  return written;
}

/// `mayBeInfinite` is false if FP16_OVFL applies.
static HSACO_INLINE uint32_t roundToHalf(float value, Rounding rounding,
                                         bool mayBeInfinite) {
  uint32_t half = floatToHalf(value, rounding);
  return half - ((half & 0x7fff) == 0x7c00 && !mayBeInfinite);
}

static Rounding roundingOf(const Wave &wave, const Instruction &inst) {
  return inst.detail<VectorDetails>().rules.followsRounding
             ? wave.mode.rounding(inst.dst.type)
             : Rounding::NearestEven;
}

/// Source `i` as the kernel saw it, if that was as an f32.
static float stagedFloat(const Wave &wave, unsigned i, unsigned lane) {
  return asFloat(wave.vgprs[vgpr::staged + 2 * i][lane]);
}

/// FP16_OVFL spares an infinity that comes from an infinite source.
static bool mayBeInfinite(const Wave &wave, const Instruction &inst,
                          unsigned lane) {
  for (unsigned i = 0; i < 3; ++i)
    if (isFloat(inst.src[i].type) && std::isinf(stagedFloat(wave, i, lane)))
      return true;
  return !wave.mode.saturatesOverflow();
}

static bool appliesOutputModifier(const Wave &wave, const Instruction &inst) {
  const auto &details = inst.detail<VectorDetails>();
  Type type = inst.dst.type;
  bool flushes = wave.mode.flushesResults(type) ||
                 (details.rules.isTranscendental && type == Type::F32);
  return details.scale != 1 &&
         (!wave.group->traits->hasIeeeMode || (!wave.isIeee && flushes));
}

/// Scales the result after it has been rounded to its own format. No denormal
/// goes in or comes out.
template <typename T>
static void applyOutputModifier(const Wave &wave, const Instruction &inst,
                                uint32_t *row) {
  T scale = inst.detail<VectorDetails>().scale;
  bool isHalf = inst.dst.type == Type::F16;
  T least = isHalf ? T(0x1p-14) : std::numeric_limits<T>::min();
  Rounding rounding = roundingOf(wave, inst);
  for (unsigned lane = 0; lane < wave.lanes; ++lane) {
    T value = lanewise::load<T>(row, lane);
    if (isHalf)
      value = halfToFloat(
          roundToHalf(value, rounding, mayBeInfinite(wave, inst, lane)));
    T scaled = value * scale;
    if (std::fabs(value) < least)
      scaled = 0;
    else if (std::fabs(value) < least / scale)
      scaled = std::copysign(T(0), value);
    else if (std::isinf(scaled) && !std::isinf(value))
      scaled = overflowed(value, rounding);
    lanewise::store(row, lane, scaled);
  }
}

template <typename T>
static void clampToUnit(const Wave &wave, uint32_t *row) {
  for (unsigned lane = 0; lane < wave.lanes; ++lane) {
    T value = lanewise::load<T>(row, lane);
    if (wave.clampsNanToZero || !std::isnan(value))
      lanewise::store(row, lane, value > 0 ? std::min(value, T(1)) : 0);
  }
}

/// f16 results in a mode other than the usual one.
static void narrowToHalfInAnyMode(const Wave &wave, const Instruction &inst,
                                  uint32_t *row) {
  Rounding rounding = roundingOf(wave, inst);
  bool flushes = inst.detail<VectorDetails>().rules.flushesResult &&
                 wave.mode.flushesResults(Type::F16);
  for (unsigned lane = 0; lane < wave.lanes; ++lane) {
    float value = asFloat(row[lane]);
    if (flushes)
      value = flushIfTiny(value, halfToFloat(floatToHalf(2 * value, rounding)),
                          0x1p-14f);
    row[lane] = roundToHalf(value, rounding, mayBeInfinite(wave, inst, lane));
  }
}

/// With IEEE mode off, a NaN result is the first NaN source as it was. The host
/// will have quieted it.
static void restoreSignalingNans(const Wave &wave, const Instruction &inst,
                                 uint32_t *row) {
  Type type = inst.dst.type;
  for (unsigned lane = 0; lane < wave.lanes; ++lane) {
    if (type == Type::F64
            ? !std::isnan(lanewise::load<double>(row, lane))
            : !std::isnan(type == Type::F16 ? halfToFloat(row[lane])
                                            : asFloat(row[lane])))
      continue;
    for (unsigned i = 0; i < 3 && inst.src[i].type == type; ++i) {
      const uint32_t *source = wave.vgprs[vgpr::staged + 2 * i];
      if (type == Type::F64 ? !std::isnan(lanewise::load<double>(source, lane))
                            : !std::isnan(asFloat(source[lane])))
        continue;
      row[lane] = type == Type::F16 ? (source[lane] >> 16 & 0xfc00) |
                                          (source[lane] >> 13 & 0x3ff)
                                    : source[lane];
      row[lane + maxLanes] = source[lane + maxLanes];
      break;
    }
  }
}

/// Turns what the kernel computed into the destination's type, in place.
template <unsigned Lanes>
static HSACO_INLINE void narrowResult(const Wave &wave, const Instruction &inst,
                                      uint32_t *row) {
  const auto &details = inst.detail<VectorDetails>();
  Type type = inst.dst.type;
  if (appliesOutputModifier(wave, inst))
    (type == Type::F64 ? applyOutputModifier<double>
                       : applyOutputModifier<float>)(wave, inst, row);
  if (isFloat(type) && details.clamp)
    (type == Type::F64 ? clampToUnit<double> : clampToUnit<float>)(wave, row);
  if (type == Type::F16) {
    if (roundingOf(wave, inst) != Rounding::NearestEven ||
        wave.mode.flushesResults(type) || wave.mode.saturatesOverflow())
      narrowToHalfInAnyMode(wave, inst, row);
    else
      mapRow<Lanes>(row, row,
                    [](uint32_t x) { return floatToHalf(asFloat(x)); });
  } else if (type == Type::BF16) {
    mapRow<Lanes>(row, row,
                  [](uint32_t x) { return floatToBfloat(asFloat(x)); });
  } else if (is16Bit(type)) {
    int32_t least = !details.clamp      ? INT32_MIN
                    : type == Type::I16 ? INT16_MIN
                                        : 0;
    int32_t most = !details.clamp      ? INT32_MAX
                   : type == Type::I16 ? INT16_MAX
                                       : UINT16_MAX;
    mapRow<Lanes>(row, row, [=](uint32_t x) {
      return std::min(std::max(int32_t(x), least), most) & 0xffff;
    });
  }
  if (isFloat(type) && details.rules.flushesResult &&
      wave.mode.flushesResults(type))
    flushDenormals<Lanes>(type, row, row);
  if (isFloat(type) && !wave.quietsNans)
    restoreSignalingNans(wave, inst, row);
}

/// Moves the result to its part of the destination register, in place.
template <unsigned Lanes>
static HSACO_INLINE void placePart(const Wave &wave, const Operand &dst,
                                   uint32_t *row) {
  if (dst.part == Part::Whole)
    return;
  unsigned shift = shiftOf(dst.part), unused = 32 - widthOf(dst.part);
  uint32_t field = ~0u >> unused << shift;
  if (dst.rest == Operand::Rest::Sign)
    return mapRow<Lanes>(row, row, [=](uint32_t x) {
      return uint32_t(int32_t(x << unused) >> unused) << shift;
    });
  uint32_t kept = dst.rest == Operand::Rest::Preserve ? ~field : 0;
  for (unsigned i = 0; i < Lanes / chunkLanes; ++i)
    chunks(row)[i] = (chunks(row)[i] << shift & field) |
                     (chunks(wave.vgprs[dst.index])[i] & kept);
}

template <unsigned Lanes>
static HSACO_INLINE void writeLanes(Wave &wave, const Operand &dst,
                                    const uint32_t *row, uint64_t mask) {
  blendRow<Lanes>(wave.vgprs[dst.index], row, mask);
  if (is64Bit(dst.type))
    blendRow<Lanes>(wave.vgprs[dst.index + 1], row + maxLanes, mask);
}

/// Runs the kernel on the staged rows of every lane, rounding by the mode.
static void runStagedKernel(Wave &wave, const Instruction &inst) {
  static constexpr int hostModes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD,
                                      FE_TOWARDZERO};
  const auto &details = inst.detail<VectorDetails>();
  Rounding rounding = wave.mode.rounding(
      inst.src[0].type == Type::F64 ? Type::F64 : inst.dst.type);
  bool isDirected = rounding != Rounding::NearestEven &&
                    isFloat(inst.dst.type) && details.rules.followsRounding;
  bool flushes =
      details.flushingKernel && wave.mode.flushesResults(inst.dst.type);
  uint32_t *exec = &wave.sgprs[sgpr::exec];
  uint64_t active = wave.pair(sgpr::exec);
  // A scalar operation needs only one lane.
  exec[0] = ~0u;
  exec[1] = inst.dst.kind == Operand::Kind::Scalar ? 0 : ~0u;
  if (isDirected)
    std::fesetround(hostModes[unsigned(rounding)]);
  (flushes ? details.flushingKernel : inst.kernel)(wave, *details.staged);
  if (isDirected)
    std::fesetround(FE_TONEAREST);
  wave.setScalar(sgpr::exec, active);
}

/// Handles every modifier and floating-point mode.
template <unsigned Lanes>
static HSACO_INLINE void runInAnyMode(Wave &wave, const Instruction &inst) {
  const auto &details = inst.detail<VectorDetails>();
  uint64_t written = wave.exec<Lanes>();
  for (unsigned i = 0; i < 4 && inst.src[i]; ++i) {
    const Operand &source = inst.src[i];
    if (source.type == Type::Mask) {
      wave.setScalar(sgpr::stagedMask, wave.scalar<uint64_t>(source));
      continue;
    }
    uint32_t *buffer = wave.vgprs[vgpr::staged + 2 * i];
    const uint32_t *row = buffer;
    if (i == 0 && details.shuffle)
      written = shuffleLanes(wave, inst, buffer);
    else
      row = spread<Lanes>(wave, source, buffer);
    row = applySigns<Lanes>(source, selectPart<Lanes>(source, row, buffer),
                            buffer);
    if (isFloat(source.type) && (details.rules.flushedSources >> i & 1) &&
        wave.mode.flushesInputs(source.type)) {
      flushDenormals<Lanes>(source.type, row, buffer);
      row = buffer;
    }
    row = widen<Lanes>(source.type, row, buffer);
    for (unsigned word = 0; row != buffer && word <= is64Bit(source.type);
         ++word)
      std::memcpy(buffer + word * maxLanes, row + word * maxLanes, 4 * Lanes);
  }
  runStagedKernel(wave, inst);

  uint32_t *result = wave.vgprs[vgpr::stagedResult];
  if (inst.dst)
    narrowResult<Lanes>(wave, inst, result);
  if (inst.dst.isVector()) {
    placePart<Lanes>(wave, inst.dst, result);
    writeLanes<Lanes>(wave, inst.dst, result, written);
  } else if (inst.dst) {
    wave.sgprs[inst.dst.index] = result[0];
  }
  if (inst.flags.index == sgpr::scc)
    wave.sgprs[sgpr::scc] = wave.sgprs[sgpr::stagedMask] & 1;
  else if (inst.flags)
    for (unsigned half = 0; half < Lanes / 32; ++half)
      wave.sgprs[inst.flags.index + half] =
          wave.sgprs[sgpr::stagedMask + half] & uint32_t(written >> 32 * half);
}

/// Applies `s_set_gpr_idx_on`.
static void indexRegisters(const Wave &wave, Instruction &inst) {
  uint32_t m0 = wave.sgprs[sgpr::m0];
  Operand *operands[] = {&inst.src[0], &inst.src[1], &inst.src[2], &inst.dst};
  // A step that was reversed when it was decoded has its sources exchanged.
  if (inst.immediate)
    std::swap(operands[0], operands[1]);
  for (unsigned i = 0; i < 4; ++i) {
    Operand &operand = *operands[i];
    if (!operand.isVector() || operand.index == vgpr::temporary ||
        !(m0 >> (12 + i) & 1))
      continue;
    // An index out of range is undefined in the source language, not a fault.
    operand.index = std::min(operand.index + (m0 & 0xff), vgpr::temporary - 1);
  }
}

template <unsigned Lanes>
static HSACO_INLINE const Instruction *runGeneral(Wave &wave,
                                                  const Instruction &inst) {
  std::optional<Instruction> indexed;
  if (wave.unusual & Wave::indexesVgprs)
    indexRegisters(wave, indexed.emplace(inst));
  runInAnyMode<Lanes>(wave, indexed ? *indexed : inst);
  return inst.proceed(wave);
}

/// Stages the sources that are scalar or have a sign modifier, then goes on to
/// the kernel.
template <unsigned Lanes>
static HSACO_INLINE const Instruction *runWithStaging(Wave &wave,
                                                      const Instruction &inst) {
  for (unsigned left = inst.sourcesToStage; left; left &= left - 1) {
    unsigned i = countr_zero(left);
    const Operand &source = inst.src[i];
    uint32_t *buffer = wave.vgprs[vgpr::staged + 2 * i];
    applySigns<Lanes>(source, spread<Lanes>(wave, source, buffer), buffer);
  }
  return inst.kernel(wave, inst);
}

/// The same, if there is only source `I`, a 32-bit scalar without modifiers.
template <unsigned Lanes, unsigned I>
static HSACO_INLINE const Instruction *runWithScalar(Wave &wave,
                                                     const Instruction &inst) {
  fillRow<Lanes>(wave.vgprs[vgpr::staged + 2 * I],
                 wave.sgprs[inst.src[I].index]);
  return inst.kernel(wave, inst);
}

/// What the general handler gives the kernel.
static Instruction stagedForm(bool isReversed) {
  Instruction staged;
  for (unsigned i = 0; i < 4; ++i) {
    staged.rows[i] = SourceRows::ofVgpr(vgpr::staged +
                                        2 * (isReversed && i < 2 ? 1 - i : i));
    staged.src[i].index = sgpr::stagedMask;
  }
  staged.dstRow = vgpr::stagedResult;
  staged.flags.index = sgpr::stagedMask;
  return staged;
}

static uint8_t sensitivityOf(Type type) {
  return type == Type::F32 ? Wave::unusualF32
         : isFloat(type)   ? Wave::unusualF64
                           : 0;
}

template <unsigned Lanes>
static void chooseHandler(Decoding &d, Instruction &inst,
                          VectorDetails details) {
  auto isPlain = [](const Operand &operand) {
    return operand.part == Part::Whole && !is16Bit(operand.type);
  };
  bool isGeneral = details.shuffle || details.clamp || details.scale != 1 ||
                   !isPlain(inst.dst) ||
                   inst.dst.kind == Operand::Kind::Scalar ||
                   inst.flags.index == sgpr::scc;
  // DPP belongs to the first printed source, so it is exchanged later.
  if (details.isReversed && !details.shuffle) {
    std::swap(inst.src[0], inst.src[1]);
    details.isReversed = false;
    inst.immediate = 1;
  }
  inst.sensitivity = Wave::indexesVgprs | sensitivityOf(inst.dst.type);
  for (unsigned i = 0; i < 4 && inst.src[i]; ++i) {
    const Operand &source = inst.src[i];
    inst.sensitivity |= sensitivityOf(source.type);
    isGeneral |= !isPlain(source);
    if (source.type == Type::Mask)
      continue;
    bool isStaged =
        source.kind == Operand::Kind::Scalar || source.hasModifiers();
    inst.sourcesToStage |= isStaged << i;
    inst.rows[i] =
        isStaged ? SourceRows::ofVgpr(vgpr::staged + 2 * i)
        : source.isVector()
            ? SourceRows::ofVgpr(source.index)
            : SourceRows::ofConstant(d.constantRows(source.constant));
  }

  static const Instruction stagedForms[] = {stagedForm(false),
                                            stagedForm(true)};
  details.staged = &stagedForms[details.isReversed];
  details.generalHandler = HostVariants<runGeneral<Lanes>>::pick(d.host);
  inst.details = d.keep(details);
  inst.dstRow = inst.dst.index;
  inst.mayChain = true;
  auto stagesOnly = [&](unsigned i) {
    return inst.sourcesToStage == 1 << i && !inst.src[i].hasModifiers() &&
           !is64Bit(inst.src[i].type);
  };
  if (isGeneral)
    inst.run = details.generalHandler;
  else if (!inst.sourcesToStage)
    inst.run = inst.kernel;
  else if (stagesOnly(0))
    inst.run = HostVariants<runWithScalar<Lanes, 0>>::pick(d.host);
  else if (stagesOnly(2))
    inst.run = HostVariants<runWithScalar<Lanes, 2>>::pick(d.host);
  else if (stagesOnly(1))
    inst.run = HostVariants<runWithScalar<Lanes, 1>>::pick(d.host);
  else
    inst.run = HostVariants<runWithStaging<Lanes>>::pick(d.host);
}

void hsaco::emulator::chooseVectorHandler(Decoding &d, Instruction &inst,
                                          const VectorDetails &details) {
  (d.lanes == 32 ? chooseHandler<32> : chooseHandler<64>)(d, inst, details);
}
