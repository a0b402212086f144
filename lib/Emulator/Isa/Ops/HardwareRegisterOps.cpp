// Reads and writes hardware registers, the mode among them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/CodeCache.h"
#include "Decode/OperationTable.h"
#include "Exec/Wave.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

namespace {
/// The bits of a hardware register that `s_getreg` or `s_setreg` names.
struct HardwareField {
  enum class Register {
    Mode,
    Exceptions,
    Place,
    Apertures,
    Cycles,
    CyclesHigh,
    FlatScratchLow,
    FlatScratchHigh
  };
  Register which;
  unsigned shift;
  uint32_t mask;

  uint32_t insert(uint32_t into, uint32_t value) const {
    return (into & ~mask) | (value << shift & mask);
  }
};
using Register = HardwareField::Register;
} // namespace

static HardwareField takeHardwareField(Decoding &d, bool isWrite) {
  unsigned id = d.encoding & 63, shift = d.encoding >> 6 & 31,
           width = (d.encoding >> 11 & 31) + 1;
  const auto &ids = d.traits.hardwareRegisters;
  auto isEitherWordOf = [&](unsigned low) { return low && id - low < 2; };
  std::optional<Register> which;
  if (id == 1)
    which = Register::Mode;
  else if (id == ids.exceptions)
    which = Register::Exceptions;
  else if (isEitherWordOf(ids.flatScratch))
    which = id == ids.flatScratch ? Register::FlatScratchLow
                                  : Register::FlatScratchHigh;
  else if (!isWrite && is_contained(ids.placement, id))
    which = Register::Place;
  else if (!isWrite && id && id == ids.apertures)
    which = Register::Apertures;
  else if (!isWrite && isEitherWordOf(ids.cycles))
    which = id == ids.cycles ? Register::Cycles : Register::CyclesHigh;
  else
    d.reject("is not implemented for hardware register " + Twine(id));
  return {which.value_or(Register::Place), shift,
          maskTrailingOnes<uint32_t>(width) << shift};
}

static uint32_t readHardwareRegister(Wave &wave, Register which) {
  switch (which) {
  case Register::Mode:
    return wave.mode.bits;
  case Register::Exceptions:
    return wave.exceptionFlags;
  case Register::Place:
    // Every wave is in the first slot of the first compute unit.
    return 0;
  case Register::Apertures:
    return sharedApertureHigh | privateApertureHigh >> 16;
  case Register::Cycles:
    return Lo_32(wave.group->readClock());
  case Register::CyclesHigh:
    return Hi_32(wave.group->readClock());
  case Register::FlatScratchLow:
  case Register::FlatScratchHigh:
    return wave.sgprs[sgpr::flatScratch + (which == Register::FlatScratchHigh)];
  }
  llvm_unreachable("unknown hardware register");
}

/// Sets the mode, and goes on in the variant of the code for it.
/// `inst.immediate` is the address of the next instruction.
static const Instruction *changeMode(Wave &wave, const Instruction &inst,
                                     uint32_t bits) {
  wave.setMode(bits);
  CodeVariant variant = wave.code->variant();
  if (variant.skipsVectors == wave.skipsVectors())
    return inst.next();
  variant.skipsVectors = wave.skipsVectors();
  wave.code = &wave.group->dispatch->program->impl().cache(variant);
  return jumpTo(wave, inst, inst.immediate);
}

static const Instruction *runSetRegister(Wave &wave, const Instruction &inst) {
  const auto &field = inst.detail<HardwareField>();
  uint32_t value = field.insert(readHardwareRegister(wave, field.which),
                                wave.scalar<uint32_t>(inst.src[0]));
  if (field.which == Register::Exceptions)
    wave.exceptionFlags = value;
  else if (field.which != Register::Mode)
    wave.sgprs[sgpr::flatScratch + (field.which == Register::FlatScratchHigh)] =
        value;
  else
    return changeMode(wave, inst, value);
  return inst.next();
}

static void setModeField(Decoding &d, unsigned shift, uint32_t mask,
                         uint32_t value) {
  d.ignoreRest();
  d.inst.src[0] = d.constant(value);
  d.inst.details = d.keep(HardwareField{Register::Mode, shift, mask << shift});
  d.inst.immediate = d.nextPc;
  d.inst.run = runSetRegister;
}

void hsaco::emulator::addHardwareRegisterOps(OperationTable &table) {
  table.add("s_getreg_b32", [](Decoding &d) {
    d.inst.dst = d.destination(Type::U32);
    d.inst.details = d.keep(takeHardwareField(d, /*isWrite=*/false));
    d.ignoreRest();
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      const auto &field = inst.detail<HardwareField>();
      wave.sgprs[inst.dst.index] =
          (readHardwareRegister(wave, field.which) & field.mask) >> field.shift;
      return inst.next();
    };
  });
  table.add("s_setreg_b32 s_setreg_imm32_b32", [](Decoding &d) {
    d.inst.details = d.keep(takeHardwareField(d, /*isWrite=*/true));
    d.skipOperand();
    d.inst.src[0] = d.source(Type::U32);
    d.inst.immediate = d.nextPc;
    d.inst.run = runSetRegister;
  });
  table.add("s_setvskip", [](Decoding &d) {
    d.inst.src[0] = d.source(Type::U32);
    d.inst.src[1] = d.source(Type::U32);
    d.inst.immediate = d.nextPc;
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      bool skips = wave.scalar<uint32_t>(inst.src[0]) >>
                       (wave.scalar<uint32_t>(inst.src[1]) & 31) &
                   1;
      return changeMode(wave, inst,
                        (wave.mode.bits & ~Mode::skipBit) |
                            (skips ? Mode::skipBit : 0));
    };
  });
  table.add("s_round_mode",
            [](Decoding &d) { setModeField(d, 0, 15, d.encoding); });
  table.add("s_denorm_mode",
            [](Decoding &d) { setModeField(d, 4, 15, d.encoding); });

  // m0 holds the index in bits 7:0, and the operands it applies to in 15:12.
  table.add("s_set_gpr_idx_off",
            [](Decoding &d) { setModeField(d, 0, Mode::indexingBit, 0); });
  table.add("s_set_gpr_idx_on s_set_gpr_idx_idx", [](Decoding &d) {
    d.inst.src[0] = d.source(Type::U32);
    d.inst.immediate =
        d.mnemonic.ends_with("_on") ? int(d.encoding >> 8 & 15) : -1;
    d.ignoreRest();
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      uint32_t &m0 = wave.sgprs[sgpr::m0];
      m0 = (m0 & ~0xffu) | (wave.scalar<uint32_t>(inst.src[0]) & 0xff);
      if (inst.immediate >= 0) {
        m0 = (m0 & ~0xf000u) | inst.immediate << 12;
        wave.setMode(wave.mode.bits | Mode::indexingBit);
      }
      return inst.next();
    };
  });
  table.add("s_set_gpr_idx_mode", [](Decoding &d) {
    d.ignoreRest();
    d.inst.immediate = d.encoding & 15;
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      uint32_t &m0 = wave.sgprs[sgpr::m0];
      m0 = (m0 & ~0xf000u) | inst.immediate << 12;
      return inst.next();
    };
  });
}
