// Recognises the loads through which waves wait for each other.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/Polling.h"
#include "Decode/CodeCache.h"
#include "Memory/Addressing.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace hsaco::emulator;

/// In an LDS atomic, the slot of the base holds data.
static SmallVector<Operand, 3> addressOperands(const Instruction &inst) {
  if (inst.counter == Counter::Lds)
    return {inst.src[slot::address]};
  return {inst.src[slot::address], inst.src[slot::base],
          inst.src[slot::scalarOffset]};
}

namespace {
/// Follows the paths from one load, for a short way.
class PathSearch {
public:
  PathSearch(const Wave &wave, const Instruction &load, bool mayLeadIntoLoop)
      : wave(wave), load(load), mayLeadIntoLoop(mayLeadIntoLoop) {}

  bool findsPolling() { return goOnFrom(load); }

private:
  static constexpr unsigned reach = 160;

  /// The descriptor of scratch memory stays in its registers throughout.
  bool accessesSharedMemory(const Instruction &inst) const {
    if (!inst.bytes)
      return false;
    Addressing addressing = inst.detail<MemoryDetails>().addressing;
    return addressing == Addressing::Buffer
               ? !BufferDescriptor(wave, inst.src[slot::base]).isScratch()
               : addressing != Addressing::Scratch;
  }

  bool goOnFrom(const Instruction &inst) {
    path.push_back(&inst);
    bool found = (inst.isBranch && visit(wave.code->at(inst.immediate))) ||
                 (!inst.endsTrace && visit(inst.next()));
    path.pop_back();
    return found;
  }

  bool visit(const Instruction *inst) {
    if (!inst || inst->isBarrier || path.size() > reach / 2 ||
        seen.size() > reach || !seen.insert(inst).second)
      return false;
    if (!accessesSharedMemory(*inst))
      return goOnFrom(*inst);
    Access kind = inst->detail<MemoryDetails>().access;
    bool isAtSameAddress = hasSameAddress(*inst);
    if (inst->pc == load.pc && inst->immediate == load.immediate)
      return isAtSameAddress;
    if (kind == Access::Swap)
      return isAtSameAddress || isNextAccess(*inst);
    if (isAtSameAddress && mayLeadIntoLoop && inst->dst &&
        PathSearch(wave, *inst, false).findsPolling())
      return true;
    return kind == Access::Read && goOnFrom(*inst);
  }

  bool isNextAccess(const Instruction &inst) const {
    return (inst.counter == Counter::Lds) == (load.counter == Counter::Lds) &&
           none_of(drop_begin(path), [&](const Instruction *step) {
             return accessesSharedMemory(*step);
           });
  }

  /// Whether the path leaves `operand` alone, or only copies such a value to
  /// it.
  bool keeps(const Operand &operand, bool mayCopy) const {
    return all_of(path, [&](const Instruction *step) {
      return !step->dst.overlaps(operand) ||
             (mayCopy && !step->bytes && !step->src[1] &&
              keeps(step->src[0], false));
    });
  }

  bool hasSameAddress(const Instruction &inst) const {
    return inst.counter == load.counter && inst.immediate == load.immediate &&
           all_of_zip(addressOperands(inst), addressOperands(load),
                      [&](const Operand &a, const Operand &b) {
                        return a.kind == b.kind && a.index == b.index &&
                               a.constant == b.constant &&
                               keeps(a, /*mayCopy=*/true);
                      });
  }

  const Wave &wave;
  const Instruction &load;
  const bool mayLeadIntoLoop;
  SmallVector<const Instruction *, 32> path;
  SmallPtrSet<const Instruction *, 32> seen;
};
} // namespace

bool hsaco::emulator::isPollingLoad(const Wave &wave, const Instruction &load) {
  using Polling = Instruction::Polling;
  Polling known = load.polling.value.load(std::memory_order_relaxed);
  if (known == Polling::Unknown) {
    bool polls =
        load.dst &&
        PathSearch(wave, load, /*mayLeadIntoLoop=*/true).findsPolling();
    known = polls ? Polling::Yes : Polling::No;
    load.polling.value.store(known, std::memory_order_relaxed);
  }
  return known == Polling::Yes;
}
