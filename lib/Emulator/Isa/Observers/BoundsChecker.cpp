// Finds LDS and registers beyond their allocation, which hardware ignores.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Observers/BoundsChecker.h"
#include "Memory/Addressing.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco::emulator;

bool BoundsChecker::failOnRegister(Wave &wave, const Instruction &inst) {
  bool isAgpr = inst.dst.index >= vgpr::firstAgpr;
  wave.fail(inst, Fault::Kind::IllegalInstruction,
            formatv("{0}{1} is written, but the kernel descriptor allocates "
                    "only {2} such registers",
                    isAgpr ? "a" : "v",
                    inst.dst.index % vgpr::firstAgpr + inst.dst.count - 1,
                    isAgpr ? wave.agprCount : wave.vgprCount));
  return false;
}

bool BoundsChecker::checkEachLane(Wave &wave, const Instruction &inst,
                                  const MemoryAccess &access) {
  uint32_t limit = wave.group->ldsBytes;

  for (uint64_t left = access.lanes; left; left &= left - 1) {
    unsigned lane = countr_zero(left);
    uint32_t address = access.low[lane];
    if (validBytes(address, access.size, limit, access.kind))
      continue;
    wave.fail(
        inst, Fault::Kind::LdsAccess,
        formatv("{0} of {1} bytes at offset {2} is out of range of the {3} "
                "bytes of workgroup memory (LDS)",
                nameOf(access.kind), access.size, int32_t(address), limit),
        lane);
    recordFaultingAccess(wave, address, access.size, access.kind);
    return false;
  }
  return true;
}
