// Defines a vector operation by what it does in one lane.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_VECTOROPERATION_H
#define HSACO_LIB_EMULATOR_ISA_VECTOROPERATION_H

#include "OperationTable.h"
#include "Wave.h"

#include <utility>

namespace hsaco::emulator {

/// As an operation's last parameter: where and how it runs.
struct Lane {
  uint32_t index;
  bool isIeee;
};

/// As an operation's result: a value and a carry.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

/// The rows that a lane kernel works on. Modifiers have been applied, and
/// 16-bit values widened to 32 bits, so that one kernel serves every encoding
/// and both widths.
struct LaneIo {
  const uint32_t *src[4];
  uint32_t *dst, *flags;
  unsigned lanes;
  bool isIeee;
};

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
inline constexpr Type typeOf<double> = Type::F64;
template <>
inline constexpr Type typeOf<bool> = Type::Mask;
template <typename T>
inline constexpr Type typeOf<Flagged<T>> = typeOf<T>;

template <typename T>
inline constexpr bool hasFlag = std::is_same_v<T, bool>;
template <typename T>
inline constexpr bool hasFlag<Flagged<T>> = true;

template <typename T>
HSACO_INLINE T read(const uint32_t *row, size_t lane, bool isIeee) {
  if constexpr (std::is_same_v<T, Lane>)
    return {uint32_t(lane), isIeee};
  else if constexpr (std::is_same_v<T, bool>)
    return row[lane] != 0;
  else if constexpr (sizeof(T) == 8)
    return llvm::bit_cast<T>(row[lane] | uint64_t(row[lane + maxLanes]) << 32);
  else
    return llvm::bit_cast<T>(row[lane]);
}

template <typename T>
HSACO_INLINE void write(uint32_t *row, uint32_t *flags, size_t lane, T result) {
  if constexpr (std::is_same_v<T, bool>) {
    flags[lane] = -uint32_t(result);
  } else if constexpr (hasFlag<T>) {
    write(row, flags, lane, result.value);
    write(row, flags, lane, result.flag);
  } else if constexpr (sizeof(T) == 8) {
    row[lane] = uint32_t(llvm::bit_cast<uint64_t>(result));
    row[lane + maxLanes] = uint32_t(llvm::bit_cast<uint64_t>(result) >> 32);
  } else {
    row[lane] = llvm::bit_cast<uint32_t>(result);
  }
}

template <typename... Sources, typename Function, size_t... I>
HSACO_INLINE void apply(const Function &function, const LaneIo &io,
                        std::index_sequence<I...>) {
  const uint32_t *const rows[] = {io.src[I]...};
  uint32_t *dst = io.dst, *flags = io.flags;
  bool isIeee = io.isIeee;
  // The mask tells the compiler that no lanes are left over.
  size_t lanes = io.lanes & (32 | 64);
  HSACO_INDEPENDENT_LANES
  for (size_t lane = 0; lane < lanes; ++lane)
    write(dst, flags, lane, function(read<Sources>(rows[I], lane, isIeee)...));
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
  /// Seeing denormals, whatever the mode.
  VectorOperation keepingDenormals() const;

  unsigned sourceCount() const;

  /// The portable kernel, then the one for AVX2.
  std::array<LaneKernel, 2> kernels{}, saturatingKernels{};
  Type result = Type::None;
  std::array<Type, 4> sources{};
  bool hasFlags = false, accumulates = false, isReversed = false,
       followsRounding = true, followsDenormalMode = true;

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
      static void portable(const LaneIo &io) {
        lanewise::apply<Sources...>(instance, io, Indices());
      }
      HSACO_AVX2 static void avx2(const LaneIo &io) {
        lanewise::apply<Sources...>(instance, io, Indices());
      }
    };
    kernels = {Kernels::portable, Kernels::avx2};
  }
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

/// The `Instruction::details` of a vector operation.
struct VectorDetails {
  /// Serves when the wave is in an unusual mode.
  Handler generalHandler = nullptr;
  const LaneShuffle *shuffle = nullptr;
  /// The output modifier's factor.
  float scale = 1;
  bool clamp = false, isReversed = false;
  bool followsRounding = true, followsDenormalMode = true;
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

#endif // HSACO_LIB_EMULATOR_ISA_VECTOROPERATION_H
