// Vector loads and stores, one lane at a time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bits.h"
#include "Transfers.h"

using namespace llvm;
using namespace hsaco::emulator;

constexpr unsigned mostWords = 4;

/// Copies so that another thread never sees half of an aligned 4 or 8 bytes.
static void copyWhole(void *to, const void *from, unsigned size) {
  auto copyAs = [&](auto word) {
    using Word = decltype(word);
    if (size != sizeof(Word) ||
        (uintptr_t(to) | uintptr_t(from)) % sizeof(Word))
      return false;
    __atomic_store_n(
        static_cast<Word *>(to),
        __atomic_load_n(static_cast<const Word *>(from), __ATOMIC_ACQUIRE),
        __ATOMIC_RELEASE);
    return true;
  };
  if (size && !copyAs(uint32_t()) && !copyAs(uint64_t()))
    std::memcpy(to, from, size);
}

namespace {
/// What one lane loads or stores.
struct alignas(8) LaneData {
  uint32_t words[mostWords];
};
} // namespace

static bool loadLane(Wave &wave, const Instruction &inst, unsigned lane,
                     LaneData &data) {
  std::optional<Location> from = locateLane(wave, inst, lane, Access::Read);
  if (!from || !checkRace(wave, inst, lane, *from, Access::Read))
    return false;
  std::fill_n(data.words, mostWords, from->fill);
  copyWhole(data.words, from->bytes, from->valid);
  return true;
}

static bool storeLane(Wave &wave, const Instruction &inst, unsigned lane,
                      const std::optional<Location> &to, const LaneData &data) {
  if (!to || !checkRace(wave, inst, lane, *to, Access::Write, data.words))
    return false;
  copyWhole(to->bytes, data.words, to->valid);
  return true;
}

const Instruction *hsaco::emulator::runLoadByLane(Wave &wave,
                                                  const Instruction &inst) {
  // A sequentially consistent load must not pass an earlier store.
  if (inst.detail<MemoryDetails>().isCoherent)
    std::atomic_thread_fence(std::memory_order_seq_cst);
  for (uint64_t left = wave.exec(); left; left &= left - 1) {
    unsigned lane = countr_zero(left);
    LaneData data;
    if (!loadLane(wave, inst, lane, data))
      return nullptr;
    if (inst.bytes < 4)
      data.words[0] =
          placeNarrow(inst, data.words[0], wave.vgprs[inst.dst.index][lane]);
    for (unsigned word = 0; word < divideCeil(inst.bytes, 4); ++word)
      wave.vgprs[inst.dst.index + word][lane] = data.words[word];
  }
  return inst.next();
}

const Instruction *hsaco::emulator::runStoreByLane(Wave &wave,
                                                   const Instruction &inst) {
  const Operand &source = inst.src[slot::data];
  for (uint64_t left = wave.exec(); left; left &= left - 1) {
    unsigned lane = countr_zero(left);
    LaneData data;
    for (unsigned word = 0; word < divideCeil(inst.bytes, 4); ++word)
      data.words[word] =
          wave.vgprs[source.index + word][lane] >> shiftOf(source.part);
    if (!storeLane(wave, inst, lane,
                   locateLane(wave, inst, lane, Access::Write), data))
      return nullptr;
  }
  return inst.next();
}

const Instruction *hsaco::emulator::runLoadToLds(Wave &wave,
                                                 const Instruction &inst) {
  unsigned size = std::max<unsigned>(inst.bytes, 4),
           slotSize = PowerOf2Ceil(size);
  uint32_t start = (wave.sgprs[sgpr::m0] & 0x3ffff) + inst.immediate;
  for (uint64_t left = wave.exec(); left; left &= left - 1) {
    unsigned lane = countr_zero(left);
    LaneData data;
    if (!loadLane(wave, inst, lane, data))
      return nullptr;
    if (inst.bytes < 4)
      data.words[0] = placeNarrow(inst, data.words[0], 0);
    if (!storeLane(wave, inst, lane,
                   locateLds(wave, inst, lane, start + lane * slotSize, size,
                             Access::Write),
                   data))
      return nullptr;
  }
  return inst.next();
}

template <unsigned Width>
const Instruction *hsaco::emulator::runTransposedLoad(Wave &wave,
                                                      const Instruction &inst) {
  constexpr unsigned elements = 64 / Width;
  if (!wave.exec())
    return inst.next();
  if (wave.exec() != allLanes(wave.lanes))
    return wave.fail(
        inst, Fault::Kind::IllegalInstruction,
        "a transposed load needs every lane of the wave to be active");
  LaneData loaded[maxLanes];
  for (unsigned lane = 0; lane < wave.lanes; ++lane)
    if (!loadLane(wave, inst, lane, loaded[lane]))
      return nullptr;
  for (unsigned lane = 0; lane < wave.lanes; ++lane) {
    uint64_t column = 0;
    for (unsigned row = 0; row < elements; ++row) {
      unsigned position = 16 * row + lane % 16,
               bit = position % elements * Width;
      const LaneData &from = loaded[lane / 16 * 16 + position / elements];
      column |= uint64_t(bitField(from.words[bit / 32], bit % 32, Width))
                << row * Width;
    }
    wave.vgprs[inst.dst.index][lane] = Lo_32(column);
    wave.vgprs[inst.dst.index + 1][lane] = Hi_32(column);
  }
  return inst.next();
}

template const Instruction *
hsaco::emulator::runTransposedLoad<4>(Wave &, const Instruction &);
template const Instruction *
hsaco::emulator::runTransposedLoad<8>(Wave &, const Instruction &);
template const Instruction *
hsaco::emulator::runTransposedLoad<16>(Wave &, const Instruction &);
