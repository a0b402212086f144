// Vector loads and stores, one lane at a time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory/Transfers.h"

using namespace llvm;
using namespace hsaco::emulator;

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

bool hsaco::emulator::loadLane(Wave &wave, const Instruction &inst,
                               unsigned lane, LaneData &data) {
  std::optional<Location> from = locateLane(wave, inst, lane);
  if (!from)
    return false;
  fill(data.words, from->fill);
  copyWhole(data.words, from->bytes, from->valid);
  return true;
}

static bool storeLane(const std::optional<Location> &to, const LaneData &data) {
  if (!to)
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
    if (!storeLane(locateLane(wave, inst, lane), data))
      return nullptr;
  }
  return inst.next();
}

const Instruction *hsaco::emulator::runLoadToLds(Wave &wave,
                                                 const Instruction &inst) {

  for (uint64_t left = wave.exec(); left; left &= left - 1) {
    unsigned lane = countr_zero(left);
    LaneData data;
    if (!loadLane(wave, inst, lane, data))
      return nullptr;
    if (inst.bytes < 4)
      data.words[0] = placeNarrow(inst, data.words[0], 0);
    if (!storeLane(locate(wave, inst, lane, ldsDestination(wave, inst, lane),
                          Access::Write),
                   data))
      return nullptr;
  }
  return inst.next();
}
