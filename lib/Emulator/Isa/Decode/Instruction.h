// The decoded form of an instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_DECODE_INSTRUCTION_H
#define HSACO_LIB_EMULATOR_ISA_DECODE_INSTRUCTION_H

#include "Exec/Host.h"

#include <atomic>
#include <cstdint>

namespace hsaco::emulator {

struct Instruction;
struct Wave;

/// Runs one instruction and returns the next, or null when the wave stops.
using Handler = const Instruction *(*)(Wave &, const Instruction &);

/// The layout of `Wave::sgprs`. s0 to s105 come first.
namespace sgpr {
constexpr unsigned vcc = 106, ttmp = 108, m0 = 124, exec = 126,
                   flatScratch = 128, xnackMask = 130, scc = 132,
                   sharedBase = 134, sharedLimit = 136, privateBase = 138,
                   privateLimit = 140;
/// What `null` reads.
constexpr unsigned zero = 142;
/// What `null` writes: as wide as the widest load.
constexpr unsigned discard = 144;
/// A lane mask on its way to or from a lane kernel.
constexpr unsigned stagedMask = 160;
constexpr unsigned count = 162;
} // namespace sgpr

/// The layout of `Wave::vgprs`. v0 to v255 come first.
namespace vgpr {
constexpr unsigned firstAgpr = 256;
/// Spelled `tmp`; serves instructions that run in parts.
constexpr unsigned temporary = 512, temporaries = 4;
/// Two rows for each source that a lane kernel cannot read where it lies, and
/// for a result.
constexpr unsigned staged = temporary + temporaries, stagedResult = staged + 8;
constexpr unsigned count = stagedResult + 2;
} // namespace vgpr

/// How an operand's bits are read, which also decides what an inline constant
/// means. A `Pair` holds two 16-bit values, and a `Mask` one bit per lane.
enum class Type : uint8_t {
  None,
  U16,
  I16,
  F16,
  BF16,
  U32,
  I32,
  F32,
  PairI16,
  PairF16,
  PairBF16,
  U64,
  I64,
  F64,
  Mask,
};

constexpr bool is16Bit(Type type) {
  return type >= Type::U16 && type <= Type::BF16;
}
constexpr bool is64Bit(Type type) {
  return type >= Type::U64 && type <= Type::F64;
}
constexpr bool isPair(Type type) {
  return type >= Type::PairI16 && type <= Type::PairBF16;
}
constexpr bool isFloat(Type type) {
  return type == Type::F16 || type == Type::F32 || type == Type::F64;
}

/// The bits of a register that an operand stands for. The last three arrange
/// the halves of a `Pair`.
enum class Part : uint8_t {
  Whole,
  Byte0,
  Byte1,
  Byte2,
  Byte3,
  Low,
  High,
  LowTwice,
  HighTwice,
  Swapped,
};

constexpr Part bytePart(unsigned byte) {
  return Part(unsigned(Part::Byte0) + byte);
}
constexpr unsigned widthOf(Part part) {
  return part == Part::Whole ? 32 : part <= Part::Byte3 ? 8 : 16;
}
constexpr unsigned shiftOf(Part part) {
  return widthOf(part) == 8   ? 8 * (unsigned(part) - unsigned(Part::Byte0))
         : part == Part::High ? 16
                              : 0;
}

struct Operand {
  enum class Kind : uint8_t { None, Constant, Scalar, Vector };
  /// What fills a register around a `Part`. A source has zeros or the sign.
  enum class Rest : uint8_t { Zero, Sign, Preserve };

  /// Zero unless `Constant`, whose `index` is `sgpr::zero`. So the sum of this
  /// and the scalar register is the value of any operand but a `Vector`.
  uint64_t constant = 0;
  /// The first register and their number.
  uint16_t index = sgpr::zero;
  uint8_t count = 0;
  Kind kind = Kind::None;
  Type type = Type::None;
  Part part = Part::Whole;
  Rest rest = Rest::Zero;
  bool absolute = false, negate = false;
  /// For the high half of a `Pair`.
  bool negateHigh = false;

  explicit operator bool() const { return kind != Kind::None; }
  bool isVector() const { return kind == Kind::Vector; }
  bool isRegister() const { return kind >= Kind::Scalar; }
  bool hasModifiers() const {
    return absolute || negate || negateHigh || part != Part::Whole;
  }
  bool overlaps(const Operand &other) const {
    return isRegister() && kind == other.kind &&
           index < other.index + other.count && other.index < index + count;
  }
  /// `size` of the registers, from the one at `first`.
  Operand slice(unsigned first, unsigned size) const {
    Operand result = *this;
    if (isRegister()) {
      result.index += first;
      result.count = size;
    }
    return result;
  }
};

/// What `s_waitcnt` waits for. `Flat` is `VectorMemory` or `Lds`, by address.
enum class Counter : uint8_t { VectorMemory, Lds, ScalarMemory, Flat, None };

/// Where a lane kernel finds a source, in a form that needs no branch: rows of
/// the wave, or shared ones that hold a constant.
struct SourceRows {
  static SourceRows ofVgpr(unsigned index) {
    return {sizeof(Row) * index, ~uintptr_t(0)};
  }
  static SourceRows ofConstant(const uint32_t *rows) {
    return {uintptr_t(rows), 0};
  }
  const uint32_t *in(const void *vgprs) const {
    return reinterpret_cast<const uint32_t *>(offset +
                                              (uintptr_t(vgprs) & waveMask));
  }

  uintptr_t offset = 0, waveMask = 0;
};

/// The part of a compute unit that executes an instruction. Waits, barriers and
/// no-ops are `Other`.
enum class Unit : uint8_t {
  VectorAlu,
  ScalarAlu,
  Matrix,
  VectorMemory,
  ScalarMemory,
  Lds,
  Branch,
  Other,
};

constexpr bool isVectorUnit(Unit unit) {
  return unit == Unit::VectorAlu || unit == Unit::Matrix ||
         unit == Unit::VectorMemory || unit == Unit::Lds;
}

/// How a step's results depend on its sources.
enum class Dataflow : uint8_t {
  Unknown,
  /// Each lane's results depend on that lane's sources.
  Lanewise,
  /// Each lane takes source 1 where the mask in source 2 is set, else source 0.
  Select,
  /// The same for scalars: source 0 if SCC is set, else source 1.
  ScalarSelect,
  /// Each bit depends on the same bit of the scalar sources.
  Copy,
  And,
  AndNot,
  Or,
  OrNot,
  Xor,
};

/// What any thread may work out about an instruction when it is first needed.
template <typename T>
struct Lazy {
  Lazy() = default;
  Lazy(const Lazy &) {}
  Lazy &operator=(const Lazy &) { return *this; }
  mutable std::atomic<T> value{};
};

/// One step of a wave. A machine instruction becomes one of these or a few.
/// Those that follow each other in the code are adjacent in memory.
struct alignas(64) Instruction {
  // A lane kernel needs little but this first cache line.
  Handler run = nullptr;
  /// How many machine instructions this stands for, with those that it chains
  /// to. No-ops are left out and counted here, and the later steps of one
  /// instruction count as none.
  uint16_t weight = 1;
  /// Whether the handler ends with `proceed`, and whether that runs the next
  /// step at once.
  bool mayChain = false, chains = false;
  /// Bit i is set if a lane kernel cannot read source i where it lies.
  uint8_t sourcesToStage = 0;
  /// The `Wave::unusual` bits that matter to this.
  uint8_t sensitivity = 0;
  /// `dst.index` again, or a store's data register.
  uint16_t dstRow = 0;
  SourceRows rows[4];

  /// What `run` goes on to: a vector operation's lane kernel, or a more general
  /// load or store.
  Handler kernel = nullptr;
  /// An address offset, a branch target or the like.
  int64_t immediate = 0;
  /// The size of one lane's memory access.
  uint8_t bytes = 0;
  /// The counter that guards `dst`, and whether this adds one to it.
  Counter counter = Counter::None;
  bool counts = true;
  /// A branch to `immediate`, and a barrier.
  bool isBranch = false, isBarrier = false;
  /// Whether the next step in memory cannot follow this one.
  bool endsTrace = false;
  Unit unit = Unit::Other;
  Dataflow dataflow = Dataflow::Unknown;
  Operand dst;
  Operand src[4];
  /// Takes one bit per lane: a comparison's result, or a carry.
  Operand flags;

  Lazy<const Instruction *> target;
  /// Whatever else the handler needs, from `Decoding::keep`.
  const void *details = nullptr;
  uint64_t pc = 0;
  /// For the wait checker: a hash of the registers in the operands.
  uint64_t registerBits = 0;
  /// For the profiler: the arithmetic operations of one lane, or of the whole
  /// wave for `Unit::Matrix`.
  uint32_t operations = 0;
  /// Counts the steps of one `Program` from 0.
  uint32_t number = 0;
  /// For the race checker: see `isPollingLoad`.
  enum class Polling : uint8_t { Unknown, No, Yes };
  Lazy<Polling> polling;

  const Instruction *next() const { return this + 1; }
  /// For the end of a handler that cannot fault. Jumping straight to the next
  /// one is much faster than returning to the loop.
  const Instruction *proceed(Wave &wave) const {
    return chains ? next()->run(wave, *next()) : next();
  }
  template <typename T>
  const T &detail() const {
    return *static_cast<const T *>(details);
  }
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_DECODE_INSTRUCTION_H
