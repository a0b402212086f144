// Finds out whether a wave does anything with a value that it has loaded.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/UseTracker.h"
#include "Memory/Addressing.h"

using namespace llvm;
using namespace hsaco::emulator;

static unsigned slotOf(const Operand &operand, unsigned word) {
  return operand.index + word + (operand.isVector() ? sgpr::count : 0);
}

static bool isExec(const Operand &operand) {
  return operand.kind == Operand::Kind::Scalar &&
         operand.index / 2 == sgpr::exec / 2;
}

/// Takes a suspect value through one step. The functions return whether the
/// step uses it.
class UseTracker::Propagation {
public:
  Propagation(Followed &value, const Instruction &inst, uint64_t exec)
      : taint(value.taint), inst(inst), exec(exec) {}

  bool lanewise(uint64_t condition) {
    uint64_t lanes = lanesOf(inst.src[2]) | lanesOf(inst.src[3]);
    bool selects = inst.dataflow == Dataflow::Select;
    lanes |= lanesOf(inst.src[0]) & (selects ? ~condition : exec);
    lanes |= lanesOf(inst.src[1]) & (selects ? condition : exec);
    lanes &= exec;
    setLanes(inst.dst, lanes);
    setBits(inst.flags, lanes);
    return lanes && isExec(inst.flags);
  }

  /// A bit that is known to decide the result hides the other source's.
  bool bitwise(uint64_t x, uint64_t y) {
    uint64_t inX = bitsOf(inst.src[0]), inY = bitsOf(inst.src[1]),
             bits = inX | inY;
    Dataflow flow = inst.dataflow;
    if (flow == Dataflow::AndNot || flow == Dataflow::OrNot)
      y = ~y;
    if (flow == Dataflow::And || flow == Dataflow::AndNot)
      bits &= (x | inX) & (y | inY);
    else if (flow == Dataflow::Or || flow == Dataflow::OrNot)
      bits &= (~x | inX) & (~y | inY);
    else if (flow == Dataflow::ScalarSelect)
      bits = x ? inX : inY;
    setBits(inst.dst, bits);
    // A mask that meets EXEC is about to decide a branch.
    return bits &&
           (isExec(inst.dst) || isExec(inst.src[0]) || isExec(inst.src[1]));
  }

  bool other() {
    bool isByLane = inst.bytes && inst.counter != Counter::ScalarMemory;
    if (isByLane && inst.detail<MemoryDetails>().access == Access::Swap &&
        (lanesOf(inst.src[slot::data]) & exec) &&
        (inst.src[slot::data].count > inst.bytes / 4 ||
         inst.src[slot::base].isVector())) {
      // A compare-and-swap makes sure that the value was still right.
      taint.clear();
      return false;
    }
    if (any_of(inst.src, [&](const Operand &source) {
          return lanesOf(source) & (isByLane ? exec : ~uint64_t(0));
        }))
      return true;
    if (inst.dst.isVector())
      setLanes(inst.dst, 0);
    else
      setBits(inst.dst, 0);
    setBits(inst.flags, 0);
    return false;
  }

private:
  uint64_t bitsOf(const Operand &operand) const {
    if (operand.kind != Operand::Kind::Scalar)
      return 0;
    return taint.lookup(slotOf(operand, 0)) |
           (operand.count > 1 ? taint.lookup(slotOf(operand, 1)) << 32 : 0);
  }

  uint64_t lanesOf(const Operand &operand) const {
    if (operand.type == Type::Mask)
      return bitsOf(operand);
    uint64_t lanes = 0;
    for (unsigned word = 0; operand.isRegister() && word < operand.count;
         ++word)
      lanes |= taint.lookup(slotOf(operand, word));
    return operand.isVector() || !lanes ? lanes : ~uint64_t(0);
  }

  void set(unsigned slot, uint64_t value) {
    if (value)
      taint[slot] = value;
    else
      taint.erase(slot);
  }

  void setLanes(const Operand &dst, uint64_t lanes) {
    bool keepsPart =
        dst.part != Part::Whole && dst.rest == Operand::Rest::Preserve;
    for (unsigned word = 0; word < dst.count; ++word) {
      unsigned slot = slotOf(dst, word);
      set(slot,
          lanes | (taint.lookup(slot) & (keepsPart ? ~uint64_t(0) : ~exec)));
    }
  }

  void setBits(const Operand &dst, uint64_t bits) {
    for (unsigned word = 0; word < dst.count; ++word)
      set(slotOf(dst, word), word == 0   ? Lo_32(bits)
                             : word == 1 ? Hi_32(bits)
                                         : 0);
  }

  decltype(Followed::taint) &taint;
  const Instruction &inst;
  const uint64_t exec;
};

bool UseTracker::replay(Followed &value, uint64_t from) const {
  while (from < position && !value.taint.empty()) {
    Entry step = history[from++ % capacity];
    const auto &inst = *reinterpret_cast<const Instruction *>(step.first);
    Entry values = inst.dataflow > Dataflow::Lanewise
                       ? history[from++ % capacity]
                       : Entry{};
    Propagation propagation(value, inst, step.second);
    if (inst.dataflow == Dataflow::Unknown ? propagation.other()
        : inst.dataflow <= Dataflow::Select
            ? propagation.lanewise(values.first)
            : propagation.bitwise(values.first, values.second))
      return true;
  }
  return false;
}

bool UseTracker::follow(Wave &wave, uint64_t from) {
  for (Followed &value : followed) {
    if (!replay(value, from))
      continue;
    SuspectLoad &load = value.load;
    wave.fail(*load.inst, load.fault.kind, "", load.lane);
    wave.group->fault = std::move(load.fault);
    return false;
  }
  erase_if(followed, [](const Followed &value) { return value.taint.empty(); });
  return true;
}

bool UseTracker::suspect(SuspectLoad load, uint64_t when) {
  const Operand &dst = load.inst->dst;
  // A load into LDS has no register to follow.
  if (position - when > capacity || !dst)
    return true;
  Followed value;
  value.load = std::move(load);
  for (unsigned word = 0; word < dst.count; ++word)
    if (value.load.words >> word & 1)
      value.taint[slotOf(dst, word)] = dst.isVector() ? value.load.lanes : ~0u;
  if (replay(value, when))
    return true;
  if (value.taint.empty())
    return false;
  if (followed.size() == mostFollowed)
    followed.pop_back();
  followed.push_back(std::move(value));
  return false;
}
