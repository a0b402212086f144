// Describes the accesses whose lanes have no common form.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory/AccessDescription.h"

using namespace llvm;
using namespace hsaco::emulator;

/// Completes an access whose lanes have their halves.
template <unsigned Lanes>
static HSACO_INLINE void summarize(MemoryAccess &access) {
  setLows<Lanes>(access, access.low, 0);
  uint32_t high = access.high[countr_zero(access.lanes)];
  access.hasOneHigh = hasOneValue<Lanes>(access.high, access.lanes, high);
  access.isContiguous &= access.hasOneHigh;
  if (access.hasOneHigh)
    access.high[0] = high;
}

/// Makes one access of the lanes that agree in space and size.
template <typename AddressOf>
static bool describeByLane(const Wave &wave, MemoryAccess &access,
                           uint64_t lanes, AddressOf addressOf,
                           function_ref<bool(const MemoryAccess &)> visit) {
  if (lanes == 1) {
    std::optional<LaneAddress> at = addressOf(0);
    if (!at || !at->size)
      return true;
    access.lanes = 1;
    access.space = at->space;
    access.size = at->size;
    access.low[0] = access.least = access.most = Lo_32(at->address);
    access.high[0] = Hi_32(at->address);
    access.hasOneHigh = true;
    access.isContiguous = false;
    return visit(access);
  }
  while (lanes) {
    access.lanes = 0;
    forEachLane(lanes, [&](unsigned lane) {
      std::optional<LaneAddress> at = addressOf(lane);
      if (at && at->size) {
        if (access.lanes &&
            (at->space != access.space || at->size != access.size))
          return;
        access.space = at->space;
        access.size = at->size;
        access.low[lane] = Lo_32(at->address);
        access.high[lane] = Hi_32(at->address);
        access.lanes |= uint64_t(1) << lane;
      }
      lanes &= ~(uint64_t(1) << lane);
    });
    if (!access.lanes)
      break;
    HostIsa host = wave.group->host;
    (wave.lanes == 32 ? HostVariants<summarize<32>>::pick(host)
                      : HostVariants<summarize<64>>::pick(host))(access);
    if (!visit(access))
      return false;
  }
  return true;
}

bool hsaco::emulator::forEachAccessByLane(
    const Wave &wave, const Instruction &inst,
    function_ref<bool(const MemoryAccess &)> visit) {
  const auto &details = inst.detail<MemoryDetails>();
  uint64_t lanes = accessingLanes(wave, inst);
  MemoryAccess access;
  access.kind = details.access;
  auto source = [&](unsigned lane) { return addressOf(wave, inst, lane); };
  if (!describeByLane(wave, access, lanes, source, visit))
    return false;
  access.kind = Access::Write;
  auto destination = [&](unsigned lane) {
    return ldsDestination(wave, inst, lane);
  };
  return !details.goesToLds ||
         describeByLane(wave, access, lanes, destination, visit);
}
