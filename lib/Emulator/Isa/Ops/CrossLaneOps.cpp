// Moves between lanes, and between registers chosen at run time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/VectorOperation.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

/// The lane that each lane reads, or a negative number for none.
using LaneMap = std::function<int(int)>;

static LaneMap takeDppControl(Decoding &d) {
  auto withinRow = [](auto column) -> LaneMap {
    return [=](int lane) {
      int from = column(lane & 15);
      return from < 0 || from > 15 ? -1 : (lane & ~15) | from;
    };
  };
  if (SmallVector<unsigned, 8> quad = d.list("quad_perm"); quad.size() == 4)
    return [=](int lane) { return (lane & ~3) | quad[lane & 3]; };
  if (auto by = d.number("row_shl"))
    return withinRow([=](int i) { return i + *by; });
  if (auto by = d.number("row_shr"))
    return withinRow([=](int i) { return i - *by; });
  if (auto by = d.number("row_ror"))
    return withinRow([=](int i) { return (i - *by) & 15; });
  if (auto mask = d.number("row_xmask"))
    return withinRow([=](int i) { return i ^ *mask; });
  for (StringRef name : {"row_newbcast", "row_share"})
    if (auto column = d.number(name))
      return withinRow([=](int) { return *column; });
  if (d.flag("row_mirror"))
    return [](int lane) { return lane ^ 15; };
  if (d.flag("row_half_mirror"))
    return [](int lane) { return lane ^ 7; };
  if (d.flag("wave_shl"))
    return [](int lane) { return lane < 63 ? lane + 1 : -1; };
  if (d.flag("wave_shr"))
    return [](int lane) { return lane - 1; };
  if (d.flag("wave_rol"))
    return [](int lane) { return (lane + 1) & 63; };
  if (d.flag("wave_ror"))
    return [](int lane) { return (lane - 1) & 63; };
  if (auto last = d.number("row_bcast"))
    return [=](int lane) { return (lane & ~int(*last)) - 1; };
  d.reject("is not implemented with this DPP control");
  return [](int) { return -1; };
}

const LaneShuffle *hsaco::emulator::decodeLaneShuffle(Decoding &d) {
  SmallVector<unsigned, 8> eight = d.list("dpp8");
  bool isDpp8 = eight.size() == 8;
  LaneMap map = isDpp8 ? [&](int lane) { return (lane & ~7) | eight[lane & 7]; }
                       : takeDppControl(d);
  unsigned rows = d.number("row_mask").value_or(15),
           banks = d.number("bank_mask").value_or(15);
  LaneShuffle shuffle{};
  shuffle.readsZero = d.flag("bound_ctrl") || isDpp8;
  shuffle.readsInactiveLanes = d.flag("fi");
  for (unsigned lane = 0; lane < d.lanes; ++lane) {
    int from = map(int(lane));
    shuffle.from[lane] = from < 0 ? LaneShuffle::noLane : from;
    shuffle.enabledLanes |=
        uint64_t((rows >> lane / 16) & (banks >> lane / 4 % 4) & 1) << lane;
  }
  return d.keep(shuffle);
}

namespace {
/// Bits of a permute's `Instruction::immediate`, above its offset.
constexpr int64_t readsInactive = 1 << 16, keepsWithoutSource = 1 << 17;
} // namespace

/// Each active lane reads `inst.src[0]` from lane `from(lane)`.
template <typename From>
static const Instruction *gather(Wave &wave, const Instruction &inst,
                                 From from) {
  uint64_t exec = wave.exec(),
           readable = inst.immediate & readsInactive ? ~uint64_t(0) : exec;
  const uint32_t *source = wave.vgprs[inst.src[0].index];
  uint32_t *dst = wave.vgprs[inst.dst.index];
  Row result;
  for (unsigned lane = 0; lane < wave.lanes; ++lane) {
    unsigned other = from(lane);
    bool isRead = readable >> other & 1;
    bool isWritten = (exec >> lane & 1) &&
                     (isRead || !(inst.immediate & keepsWithoutSource));
    result[lane] = !isWritten ? dst[lane] : isRead ? source[other] : 0;
  }
  std::memcpy(dst, result, wave.lanes * sizeof(uint32_t));
  return inst.next();
}

/// The lane that an LDS permute's byte address names. On gfx10 and gfx11 each
/// half of a wave64 is on its own.
static unsigned addressedLane(const Wave &wave, const Instruction &inst,
                              unsigned lane) {
  unsigned reach =
      wave.group->traits->permutesWithinHalves ? 31 : wave.lanes - 1;
  uint32_t address =
      wave.vgprs[inst.src[1].index][lane] + uint16_t(inst.immediate);
  return (lane & ~reach) | (address / 4 & reach);
}

static const Instruction *runForwardPermute(Wave &wave,
                                            const Instruction &inst) {
  Row received = {};
  forEachLane(wave.exec(), [&](unsigned lane) {
    received[addressedLane(wave, inst, lane)] =
        wave.vgprs[inst.src[0].index][lane];
  });
  forEachLane(wave.exec(), [&](unsigned lane) {
    wave.vgprs[inst.dst.index][lane] = received[lane];
  });
  return inst.next();
}

static unsigned swizzledLane(unsigned pattern, unsigned lane) {
  unsigned half = lane & 32, mask = pattern & 31, amount = pattern >> 5 & 31;
  if (pattern >= 0xe000)
    return half | (reverseBits(uint8_t(lane & 31)) >> 3 >> popcount(mask)) |
           (lane & mask);
  if (pattern >= 0xc000) {
    unsigned rotated = pattern & 0x400 ? lane - amount : lane + amount;
    return half | (lane & mask) | (rotated & ~mask & 31);
  }
  if (pattern >= 0x8000)
    return (lane & ~3) | (pattern >> 2 * (lane & 3) & 3);
  return half | (((lane & mask) | amount) ^ (pattern >> 10 & 31));
}

static void addLdsPermutes(OperationTable &table) {
  table.add(
      "ds_permute_b32 ds_bpermute_b32 ds_bpermute_fi_b32", [](Decoding &d) {
        d.inst.dst = d.vector();
        d.inst.src[1] = d.vector();
        d.inst.src[0] = d.vector();
        d.inst.immediate = d.number("offset").value_or(0) |
                           (d.mnemonic.contains("_fi_") ? readsInactive : 0);
        d.inst.counter = Counter::Lds;
        Handler backward = [](Wave &wave, const Instruction &inst) {
          return gather(wave, inst, [&](unsigned lane) {
            return addressedLane(wave, inst, lane);
          });
        };
        d.inst.run =
            d.mnemonic == "ds_permute_b32" ? runForwardPermute : backward;
      });
  table.add("ds_swizzle_b32", [](Decoding &d) {
    d.inst.dst = d.vector();
    d.inst.src[0] = d.vector();
    d.modifier("offset");
    d.inst.immediate = d.encoding & 0xffff;
    d.inst.counter = Counter::Lds;
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      return gather(wave, inst, [&](unsigned lane) {
        return swizzledLane(inst.immediate, lane);
      });
    };
  });
}

template <unsigned RowFlip>
static const Instruction *runRowPermute(Wave &wave, const Instruction &inst) {
  return gather(wave, inst, [&](unsigned lane) {
    // Either a selector per lane, or sixteen in two scalars.
    uint32_t column =
        inst.src[2]
            ? wave.laneValue(inst.src[1 + lane / 8 % 2], lane) >> 4 * (lane & 7)
            : wave.laneValue(inst.src[1], lane);
    return ((lane & ~15) ^ RowFlip) | (column & 15);
  });
}

/// Exchanges the odd blocks of `Block` lanes in the first register with the
/// even ones in the second.
template <unsigned Block>
static const Instruction *runBlockSwap(Wave &wave, const Instruction &inst) {
  uint32_t *registers[] = {wave.vgprs[inst.dst.index],
                           wave.vgprs[inst.src[0].index]};
  Row old[2];
  for (unsigned i = 0; i < 2; ++i)
    std::memcpy(old[i], registers[i], sizeof(Row));
  uint64_t exec = wave.exec();
  forEachLane(exec, [&](unsigned lane) {
    unsigned to = !(lane & Block), other = lane ^ Block;
    if ((exec >> other & 1) || (inst.immediate & readsInactive))
      registers[to][lane] = old[!to][other];
    else if (!(inst.immediate & keepsWithoutSource))
      registers[to][lane] = 0;
  });
  return inst.next();
}

static void addRowPermutes(OperationTable &table) {
  table.add("v_permlane16_b32 v_permlanex16_b32 v_permlane16_var_b32 "
            "v_permlanex16_var_b32",
            [](Decoding &d) {
              d.inst.dst = d.vector();
              d.inst.src[0] = d.vector();
              d.inst.src[1] = d.source(Type::U32);
              if (d.operandsLeft())
                d.inst.src[2] = d.source(Type::U32);
              // op_sel holds DPP's fi and bound_ctrl.
              unsigned controls = d.bits("op_sel");
              d.inst.immediate = (controls & 1 ? readsInactive : 0) |
                                 (controls & 2 ? 0 : keepsWithoutSource);
              d.inst.run = d.mnemonic.contains("x16") ? runRowPermute<16>
                                                      : runRowPermute<0>;
            });
  table.add("v_permlane64_b32", [](Decoding &d) {
    d.inst.dst = d.vector();
    d.inst.src[0] = d.vector();
    d.inst.immediate = readsInactive;
    if (d.lanes == 64)
      d.inst.run = [](Wave &wave, const Instruction &inst) {
        return gather(wave, inst, [](unsigned lane) { return lane ^ 32; });
      };
  });
  table.add("v_permlane16_swap_b32 v_permlane32_swap_b32", [](Decoding &d) {
    d.inst.dst = d.vector();
    d.inst.src[0] = d.vector();
    d.inst.immediate = (d.flag("fi") ? readsInactive : 0) |
                       (d.flag("bound_ctrl") ? 0 : keepsWithoutSource);
    d.inst.run =
        d.mnemonic.contains("16") ? runBlockSwap<16> : runBlockSwap<32>;
  });
}

static void addLaneAccess(OperationTable &table) {
  auto add = [&](StringRef name, Handler run) {
    table.add(name, [run](Decoding &d) {
      d.inst.dst = d.destination(Type::U32);
      d.inst.src[0] = d.source(Type::U32);
      if (d.operandsLeft())
        d.inst.src[1] = d.source(Type::U32);
      if (d.inst.dst.isVector() != d.mnemonic.contains("write") ||
          d.inst.src[1].isVector())
        d.reject("is not implemented with registers of these kinds");
      d.inst.run = run;
    });
  };
  add("v_readfirstlane_b32", [](Wave &wave, const Instruction &inst) {
    uint64_t exec = wave.exec();
    wave.sgprs[inst.dst.index] =
        wave.laneValue(inst.src[0], exec ? countr_zero(exec) : 0);
    return inst.next();
  });
  add("v_readlane_b32", [](Wave &wave, const Instruction &inst) {
    unsigned lane = wave.scalar<uint32_t>(inst.src[1]) & (wave.lanes - 1);
    wave.sgprs[inst.dst.index] = wave.laneValue(inst.src[0], lane);
    return inst.next();
  });
  add("v_writelane_b32", [](Wave &wave, const Instruction &inst) {
    unsigned lane = wave.scalar<uint32_t>(inst.src[1]) & (wave.lanes - 1);
    wave.vgprs[inst.dst.index][lane] = wave.laneValue(inst.src[0], lane);
    return inst.next();
  });
}

namespace {
/// The bits of m0 that a relative move adds to its register numbers.
struct RelativeMove {
  uint32_t sourceMask, dstMask;
  unsigned dstShift;
};
} // namespace

/// An index out of range is undefined in the source language, not a fault: as
/// on hardware, it reads the first register and writes none.
static const Instruction *runRelativeMove(Wave &wave, const Instruction &inst) {
  const auto &move = inst.detail<RelativeMove>();
  uint32_t m0 = wave.sgprs[sgpr::m0];
  auto displace = [&](Operand &operand, uint32_t by) {
    uint32_t index = operand.index + by;
    bool exists =
        !by || index < (operand.isVector() ? wave.vgprCount : sgpr::vcc);
    operand.index = exists ? index : 0;
    return exists;
  };
  Operand dst = inst.dst, source = inst.src[0];
  displace(source, m0 & move.sourceMask);
  if (!displace(dst, m0 >> move.dstShift & move.dstMask))
    return inst.next();
  if (dst.isVector())
    forEachLane(wave.exec(), [&](unsigned lane) {
      wave.vgprs[dst.index][lane] = wave.laneValue(source, lane);
    });
  else if (dst.type == Type::U64)
    wave.setScalar(dst.index, wave.scalar<uint64_t>(source));
  else
    wave.setScalar(dst.index, wave.scalar<uint32_t>(source));
  return inst.next();
}

static void addRelativeMoves(OperationTable &table) {
  auto add = [&](StringRef spellings, RelativeMove move) {
    table.add(spellings, [move](Decoding &d) {
      Type type = d.mnemonic.ends_with("64") ? Type::U64 : Type::U32;
      d.inst.dst = d.destination(type);
      d.inst.src[0] = d.source(type);
      if (d.inst.src[0].hasModifiers() ||
          (move.sourceMask && d.inst.src[0].kind != d.inst.dst.kind))
        d.reject("is not implemented with this source");
      d.inst.details = d.keep(move);
      d.inst.run = runRelativeMove;
    });
  };
  add("v_movrels_b32 s_movrels_b32 s_movrels_b64", {~0u, 0, 0});
  add("v_movreld_b32 s_movreld_b32 s_movreld_b64", {0, ~0u, 0});
  add("v_movrelsd_b32", {~0u, ~0u, 0});
  add("v_movrelsd_2_b32 s_movrelsd_2_b32", {0x3ff, 0x3ff, 16});
}

void hsaco::emulator::addCrossLaneOps(OperationTable &table) {
  addLdsPermutes(table);
  addRowPermutes(table);
  addLaneAccess(table);
  addRelativeMoves(table);
}
