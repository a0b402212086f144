// Defines a vector operation by what it does in one lane.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OPS_VECTOROPERATION_H
#define HSACO_LIB_EMULATOR_ISA_OPS_VECTOROPERATION_H

#include "Decode/OperationTable.h"
#include "Exec/Wave.h"

#include <utility>

namespace hsaco::emulator {

/// As an operation's last parameter: where and how it runs.
struct Lane {
  uint32_t index;
  bool isIeee;
  Mode mode;
};

/// As an operation's result: a value and a carry.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

/// A 64-bit integer as two words, with which the host's vectors are faster.
struct Words {
  uint32_t low, high;
};

/// Where each lane finds the first source of a DPP instruction.
struct LaneShuffle {
  static constexpr uint8_t noLane = 0xff;
  std::array<uint8_t, maxLanes> from;
  uint64_t enabledLanes;
  /// Whether a lane without a source reads 0, or else is not written.
  bool readsZero;
  bool readsInactiveLanes;
};

/// Which parts of the floating-point mode an operation obeys.
struct ModeRules {
  /// Bit i is set if a denormal in source i is flushed when inputs are.
  uint8_t flushedSources = 15;
  bool flushesResult = true, followsRounding = true;
  /// In f32 these never keep denormals, so an output modifier works in any
  /// denormal mode.
  bool isTranscendental = false;
};

/// The `Instruction::details` of a vector operation.
struct VectorDetails {
  /// Applies any modifier and mode around `staged`, which runs the kernel on
  /// staged rows.
  Handler generalHandler = nullptr;
  const Instruction *staged = nullptr;
  const LaneShuffle *shuffle = nullptr;
  /// The output modifier's factor.
  float scale = 1;
  bool clamp = false, isReversed = false;
  ModeRules rules;
  /// If not null, replaces the kernel when results are flushed.
  Handler flushingKernel = nullptr;
};

/// Makes a lane kernel from a function of one lane. A kernel sees only whole
/// 32- and 64-bit values. Modifiers are applied around it and 16-bit values
/// widened, so one kernel serves every encoding and both widths.
namespace lanewise {

template <typename T>
inline constexpr Type typeOf = Type::None;
template <>
inline constexpr Type typeOf<uint32_t> = Type::U32;
template <>
inline constexpr Type typeOf<int32_t> = Type::I32;
template <>
inline constexpr Type typeOf<float> = Type::F32;
template <>
inline constexpr Type typeOf<uint64_t> = Type::U64;
template <>
inline constexpr Type typeOf<int64_t> = Type::I64;
template <>
inline constexpr Type typeOf<Words> = Type::U64;
template <>
inline constexpr Type typeOf<double> = Type::F64;
template <>
inline constexpr Type typeOf<bool> = Type::Mask;
template <typename T>
inline constexpr Type typeOf<Flagged<T>> = typeOf<T>;

template <typename T>
inline constexpr bool hasFlag = std::is_same_v<T, bool>;
template <typename T>
inline constexpr bool hasFlag<Flagged<T>> = true;

/// The values of `T` that lie in `row`, and for 64 bits in the next one.
template <typename T>
HSACO_INLINE T load(const uint32_t *row, size_t lane) {
  if constexpr (std::is_same_v<T, Words>)
    return {row[lane], row[lane + maxLanes]};
  else if constexpr (sizeof(T) == 8)
    return llvm::bit_cast<T>(row[lane] | uint64_t(row[lane + maxLanes]) << 32);
  else
    return llvm::bit_cast<T>(row[lane]);
}

template <typename T>
HSACO_INLINE void store(uint32_t *row, size_t lane, T value) {
  if constexpr (std::is_same_v<T, Words>) {
    row[lane] = value.low;
    row[lane + maxLanes] = value.high;
  } else if constexpr (sizeof(T) == 8) {
    uint64_t bits = llvm::bit_cast<uint64_t>(value);
    store(row, lane, Words{uint32_t(bits), uint32_t(bits >> 32)});
  } else {
    row[lane] = llvm::bit_cast<uint32_t>(value);
  }
}

alignas(64) inline constexpr std::array<uint32_t, 32> laneBits = [] {
  std::array<uint32_t, 32> bits{};
  for (unsigned lane = 0; lane < 32; ++lane)
    bits[lane] = 1u << lane;
  return bits;
}();

/// One source, in one half of the wave after the other.
template <typename T>
class Source {
public:
  HSACO_INLINE Source(const Wave &wave, const Instruction &inst, unsigned i) {
    if constexpr (std::is_same_v<T, Lane>)
      start = {0, wave.isIeee, wave.mode};
    else if constexpr (std::is_same_v<T, bool>)
      mask = wave.maskOf(inst.src[i]);
    else
      row = inst.rows[i].in(wave.vgprs);
  }

  HSACO_INLINE T operator[](size_t lane) const {
    if constexpr (std::is_same_v<T, Lane>)
      return {start.index + uint32_t(lane), start.isIeee, start.mode};
    else if constexpr (std::is_same_v<T, bool>)
      return uint32_t(mask) & laneBits[lane];
    else
      return load<T>(row, lane);
  }

  HSACO_INLINE void advance() {
    if constexpr (std::is_same_v<T, Lane>)
      start.index += 32;
    else if constexpr (std::is_same_v<T, bool>)
      mask >>= 32;
    else
      row += 32;
  }

private:
  const uint32_t *row = nullptr;
  uint64_t mask = 0;
  Lane start{};
};

/// Computes 32 lanes. Those where `keep` is all ones are not written.
template <bool IsFull, typename Function, typename... Sources>
HSACO_INLINE void applyToHalf(const Function &function, Wave &wave,
                              const Instruction &inst, size_t half,
                              uint32_t *dst, const uint32_t *keep,
                              Sources... sources) {
  using Result = decltype(function(sources[0]...));

  // The destination may be a source, which would keep the loop scalar.
  alignas(64) uint32_t results[maxLanes + 32];
  uint32_t flags = 0;
  HSACO_VECTOR_LANES
  for (size_t lane = 0; lane < 32; ++lane) {
    Result result = function(sources[lane]...);
    if constexpr (std::is_same_v<Result, bool>) {
      flags |= -uint32_t(result) & laneBits[lane];
    } else if constexpr (hasFlag<Result>) {
      flags |= -uint32_t(result.flag) & laneBits[lane];
      store(results, lane, result.value);
    } else {
      store(results, lane, result);
    }
  }
  constexpr unsigned words = std::is_same_v<Result, bool> ? 0
                             : is64Bit(typeOf<Result>)    ? 2
                                                          : 1;
  for (unsigned word = 0; word != words; ++word) {
    Chunk *to = chunks(dst + word * maxLanes);
    const Chunk *from = chunks(results + word * maxLanes);
    for (unsigned i = 0; i < 32 / chunkLanes; ++i)
      to[i] = IsFull ? from[i]
                     : (from[i] & ~chunks(keep)[i]) | (to[i] & chunks(keep)[i]);
  }
  if constexpr (hasFlag<Result>)
    wave.sgprs[inst.flags.index + half] = flags & wave.sgprs[sgpr::exec + half];
}

/// Runs in the active lanes, or with `IsFull` in all.
template <bool IsFull, typename Function, typename... Sources>
HSACO_INLINE void applyToWave(const Function &function, Wave &wave,
                              const Instruction &inst, Sources... sources) {
  uint32_t *dst = wave.vgprs[inst.dstRow];
  size_t half = 0, halves = wave.halves;
  HSACO_ONE_COPY
  do {
    alignas(64) uint32_t keep[32];
    if constexpr (!IsFull) {
      forEachChunk<32>(
          ~wave.sgprs[sgpr::exec + half],
          [&](unsigned i, const Chunk *selected)
              HSACO_INLINE_LAMBDA { chunks(keep)[i] = *selected; });
      // Or this becomes a masked store, which is slow on many processors.
      asm("" : "+m"(keep));
    }
    applyToHalf<IsFull>(function, wave, inst, half, dst + 32 * half, keep,
                        sources...);
    (sources.advance(), ...);
  } while (++half != halves);
}

template <bool IsFull, typename... Sources, typename Function, size_t... I>
HSACO_INLINE const Instruction *run(const Function &function, Wave &wave,
                                    const Instruction &inst,
                                    std::index_sequence<I...>) {
  if (LLVM_UNLIKELY(wave.unusual & inst.sensitivity))
    return inst.detail<VectorDetails>().generalHandler(wave, inst);
  applyToWave<IsFull>(function, wave, inst, Source<Sources>(wave, inst, I)...);
  return inst.proceed(wave);
}

} // namespace lanewise

/// A lane kernel with the types of its operands. The methods return variants.
struct VectorOperation {
  /// `function` is a lambda without captures. Its parameters and result are 32-
  /// or 64-bit numbers, or `bool` for a bit of a lane mask.
  template <typename Function>
  VectorOperation(Function function)
      : VectorOperation(function, &Function::operator()) {}

  /// With other types than the kernel's own, which are widened to those.
  VectorOperation typed(Type newResult,
                        std::initializer_list<Type> newSources) const;
  /// With f16, i16 and u16 in place of f32, i32 and u32.
  VectorOperation narrowed() const;
  /// With the kernel that serves an integer operation's `clamp` modifier.
  VectorOperation saturating(const VectorOperation &clamped) const;
  /// With the destination as the last source.
  VectorOperation accumulating() const;
  /// With the first two sources exchanged.
  VectorOperation reversed() const;
  /// Rounding to nearest, whatever the mode.
  VectorOperation ignoringRounding() const;
  /// With the mode flushing only the sources in this mask, and perhaps the
  /// result.
  VectorOperation flushingOnly(unsigned sourceMask, bool flushesResult) const;
  /// Seeing denormals, whatever the mode.
  VectorOperation keepingDenormals() const { return flushingOnly(0, false); }
  /// With the kernel for modes that flush results; see `flushIfTiny`.
  VectorOperation whenFlushing(const VectorOperation &flushing) const;
  VectorOperation transcendental() const;

  unsigned sourceCount() const;

  ByHostIsa<Handler> kernels{}, saturatingKernels{}, flushingKernels{};
  Type result = Type::None;
  std::array<Type, 4> sources{};
  bool hasFlags = false, accumulates = false, isReversed = false;
  ModeRules rules;

private:
  template <typename Function, typename Result, typename... Sources>
  VectorOperation(Function function, Result (Function::*)(Sources...) const)
      : result(std::is_same_v<Result, bool> ? Type::None
                                            : lanewise::typeOf<Result>),
        sources{lanewise::typeOf<Sources>...},
        hasFlags(lanewise::hasFlag<Result>) {
    // C++17 cannot make a lambda from its type alone.
    static const Function instance = function;
    using Indices = std::index_sequence_for<Sources...>;
    struct Kernels {
      static const Instruction *portable(Wave &wave, const Instruction &inst) {
        return lanewise::run<false, Sources...>(instance, wave, inst,
                                                Indices());
      }
      HSACO_AVX2 LLVM_ATTRIBUTE_NOINLINE static const Instruction *
      partial(Wave &wave, const Instruction &inst) {
        return lanewise::run<false, Sources...>(instance, wave, inst,
                                                Indices());
      }
      HSACO_AVX2 static const Instruction *avx2(Wave &wave,
                                                const Instruction &inst) {
        // A comparison writes no lanes that it would have to spare.
        if (!std::is_same_v<Result, bool> && !wave.isFull())
          return partial(wave, inst);
        return lanewise::run<true, Sources...>(instance, wave, inst, Indices());
      }
      HSACO_AVX512 static const Instruction *avx512(Wave &wave,
                                                    const Instruction &inst) {
        if (!std::is_same_v<Result, bool> && !wave.isFull())
          return partial(wave, inst);
        return lanewise::run<true, Sources...>(instance, wave, inst, Indices());
      }
    };
    kernels = {Kernels::portable, Kernels::avx2, Kernels::avx512};
  }
};

/// Takes the DPP modifiers.
const LaneShuffle *decodeLaneShuffle(Decoding &decoding);

/// Takes a modifier such as `src0_sel`.
Part takeSdwaPart(Decoding &decoding, llvm::StringRef name);

/// Takes the destinations and sources into `decoding.inst`.
void takeVectorOperands(Decoding &decoding, const VectorOperation &operation);
/// Takes DPP, `clamp` and the output modifier.
VectorDetails takeVectorDetails(Decoding &decoding);
/// Gives an instruction whose operands are final its kernel and handler.
void finishVector(Decoding &decoding, Instruction &inst,
                  const VectorOperation &operation, VectorDetails details);
/// Decodes an instruction in any of the VOP encodings but VOP3P.
void decodeVector(Decoding &decoding, const VectorOperation &operation);

/// Adds an operation in the VOP encodings, or in gfx12's scalar ones.
void addVector(OperationTable &table, const llvm::Twine &spellings,
               const VectorOperation &operation);
/// Adds a VOP3P operation that applies `operation` to both halves.
void addPacked(OperationTable &table, const llvm::Twine &spellings,
               const VectorOperation &operation);

/// Sets `run` and what it needs, from the operands and `details`.
void chooseVectorHandler(Decoding &decoding, Instruction &inst,
                         const VectorDetails &details);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OPS_VECTOROPERATION_H
