// Branches, calls, barriers, waits and messages.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/CodeCache.h"
#include "Decode/OperationTable.h"
#include "Exec/Wave.h"

using namespace llvm;
using namespace hsaco::emulator;

using State = Wave::State;

/// Adds an instruction whose operands are all in its 16-bit immediate.
static void addImmediate(OperationTable &table, const Twine &spellings,
                         Handler run, bool endsTrace = false) {
  table.add(spellings, [=](Decoding &d) {
    d.ignoreRest();
    d.inst.run = run;
    d.inst.immediate = d.encoding & 0xffff;
    d.endsTrace = endsTrace;
  });
}

static void takeBranchTarget(Decoding &d) {
  d.ignoreRest();
  d.inst.immediate = d.nextPc + 4 * int64_t(int16_t(d.encoding));
  d.inst.isBranch = true;
}

template <typename Word, unsigned Register, bool IfZero>
static const Instruction *runBranchIf(Wave &wave, const Instruction &inst) {
  bool isZero =
      !(sizeof(Word) == 4 ? wave.sgprs[Register] : wave.pair(Register));
  return isZero == IfZero ? runBranch(wave, inst) : inst.next();
}

template <unsigned Register, bool IfZero>
static void addBranchIf(OperationTable &table, StringRef name) {
  table.add(name, [](Decoding &d) {
    takeBranchTarget(d);
    if (Register == sgpr::vcc)
      d.inst.src[0] = d.implicit(d.lanes == 32 ? "vcc_lo" : "vcc", Type::Mask);
    d.inst.run = d.lanes == 32 || Register == sgpr::scc
                     ? runBranchIf<uint32_t, Register, IfZero>
                     : runBranchIf<uint64_t, Register, IfZero>;
  });
}

static void enterFunction(Wave &wave, const Instruction &inst) {
  // Code that never returns from its calls must not use up the host's memory.
  constexpr size_t deepest = 1 << 16;
  uint64_t returnAddress = inst.pc + 4;
  wave.setScalar(inst.dst.index, returnAddress);
  if (wave.returnAddresses.size() < deepest)
    wave.returnAddresses.push_back(returnAddress);
}

static void addBranches(OperationTable &table) {
  table.add("s_branch", [](Decoding &d) {
    takeBranchTarget(d);
    d.inst.run = runBranch;
    d.endsTrace = true;
  });
  addBranchIf<sgpr::scc, true>(table, "s_cbranch_scc0");
  addBranchIf<sgpr::scc, false>(table, "s_cbranch_scc1");
  addBranchIf<sgpr::vcc, true>(table, "s_cbranch_vccz");
  addBranchIf<sgpr::vcc, false>(table, "s_cbranch_vccnz");
  addBranchIf<sgpr::exec, true>(table, "s_cbranch_execz");
  addBranchIf<sgpr::exec, false>(table, "s_cbranch_execnz");

  table.add("s_getpc_b64", [](Decoding &d) {
    d.inst.dst = d.destination(Type::U64);
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      wave.setScalar(inst.dst.index, inst.pc + 4);
      return inst.next();
    };
  });
  table.add("s_setpc_b64", [](Decoding &d) {
    d.inst.src[0] = d.source(Type::U64);
    d.endsTrace = true;
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      uint64_t target = wave.scalar<uint64_t>(inst.src[0]);
      if (!wave.returnAddresses.empty() &&
          wave.returnAddresses.back() == target)
        wave.returnAddresses.pop_back();
      return jumpTo(wave, inst, target);
    };
  });
  table.add("s_swappc_b64", [](Decoding &d) {
    d.inst.dst = d.destination(Type::U64);
    d.inst.src[0] = d.source(Type::U64);
    d.endsTrace = true;
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      const Instruction *callee =
          jumpTo(wave, inst, wave.scalar<uint64_t>(inst.src[0]));
      if (callee)
        enterFunction(wave, inst);
      return callee;
    };
  });
  table.add("s_call_b64", [](Decoding &d) {
    d.inst.dst = d.destination(Type::U64);
    takeBranchTarget(d);
    d.endsTrace = true;
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      enterFunction(wave, inst);
      return runBranch(wave, inst);
    };
  });
}

static const Instruction *runEnd(Wave &wave, const Instruction &inst) {
  Group &group = *wave.group;
  group.wavesAtBarrier -= wave.barrierTicket == group.barriers + 1;
  if (--group.liveWaves)
    group.checkBarrier();
  return wave.stop(State::Ended, &inst);
}

static const Instruction *runBarrierSignal(Wave &wave,
                                           const Instruction &inst) {
  Group &group = *wave.group;
  if (inst.immediate)
    wave.sgprs[sgpr::scc] = group.wavesAtBarrier == 0;
  wave.barrierTicket = group.barriers + 1;
  ++group.wavesAtBarrier;
  group.checkBarrier();
  return inst.next();
}

/// The scheduler resumes after this instruction once the barrier is complete.
static const Instruction *runBarrierWait(Wave &wave, const Instruction &inst) {
  if (!wave.barrierTicket)
    wave.barrierTicket = Wave::neverAnswered;
  return wave.stop(State::AtBarrier, &inst);
}

static void addBarriers(OperationTable &table) {
  addImmediate(table, "s_endpgm", runEnd, /*endsTrace=*/true);
  table.add("s_barrier", [](Decoding &d) {
    d.inst.isBarrier = true;
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      runBarrierSignal(wave, inst);
      return runBarrierWait(wave, inst);
    };
  });
  table.add("s_barrier_signal s_barrier_signal_isfirst s_barrier_wait",
            [](Decoding &d) {
              if (int16_t(d.source(Type::U32).constant) != -1)
                d.reject("is only implemented for the workgroup's barrier");
              d.inst.isBarrier = true;
              d.inst.immediate = d.mnemonic.ends_with("isfirst");
              d.inst.run = d.mnemonic.ends_with("wait") ? runBarrierWait
                                                        : runBarrierSignal;
            });
  addImmediate(table, "s_sleep s_sleep_var",
               [](Wave &wave, const Instruction &inst) {
                 return wave.stop(State::Sleeping, inst.next());
               });
  addImmediate(table, "s_sethalt", [](Wave &wave, const Instruction &inst) {
    return inst.immediate & 1 ? wave.stop(State::Halted, &inst) : inst.next();
  });
}

/// Memory is always up to date here, so a wait only informs observers.
static void decodeWait(Decoding &d) {
  WaitLimits limits;
  unsigned immediate = d.encoding & 0xffff;
  StringRef name = d.mnemonic;
  if (name == "s_waitcnt") {
    limits.vectorMemory = d.number("vmcnt");
    limits.lds = limits.scalarMemory = d.number("lgkmcnt");
  } else if (name == "s_waitcnt_vmcnt" || name == "s_wait_loadcnt") {
    limits.vectorMemory = immediate;
  } else if (name == "s_waitcnt_lgkmcnt") {
    limits.lds = limits.scalarMemory = immediate;
  } else if (name == "s_wait_kmcnt") {
    limits.scalarMemory = immediate;
  } else if (name == "s_wait_idle") {
    limits = {0, 0, 0};
  } else {
    limits.lds = immediate & 0x3f;
    if (name == "s_wait_loadcnt_dscnt")
      limits.vectorMemory = immediate >> 8 & 0x3f;
  }
  d.ignoreRest();
  if (!d.context.variant.isObserved)
    return;
  d.inst.details = d.keep(limits);
  d.inst.run = [](Wave &wave, const Instruction &inst) {
    for (Observer *observer : wave.group->observers)
      observer->wait(wave, inst.detail<WaitLimits>());
    return inst.next();
  };
}

static void decodeClock(Decoding &d) {
  d.inst.dst = d.destination(Type::U64);
  d.inst.counter = Counter::ScalarMemory;
  d.inst.run = [](Wave &wave, const Instruction &inst) {
    uint64_t now = wave.group->readClock();
    std::memcpy(&wave.sgprs[inst.dst.index], &now, inst.dst.count == 1 ? 4 : 8);
    return inst.next();
  };
}

static void addMessages(OperationTable &table) {
  table.add("s_memtime s_memrealtime", decodeClock);
  table.add("s_sendmsg_rtn_b32 s_sendmsg_rtn_b64", [](Decoding &d) {
    std::optional<StringRef> message = d.modifier("sendmsg");
    decodeClock(d);
    if (message == "MSG_RTN_GET_DOORBELL")
      // The trap sequence of gfx11 asks for its queue's number.
      d.inst.run = [](Wave &wave, const Instruction &inst) {
        std::fill_n(&wave.sgprs[inst.dst.index], inst.dst.count, 0);
        return inst.next();
      };
    else if (message != "MSG_RTN_GET_REALTIME")
      d.reject("is only implemented for reading the clock and the doorbell");
  });
  table.add("s_sendmsg", [](Decoding &d) {
    std::optional<StringRef> message = d.modifier("sendmsg");
    if (message == "MSG_DEALLOC_VGPRS")
      return;
    if (message != "MSG_INTERRUPT")
      d.reject("is only implemented for interrupts");
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      if (const auto &onInterrupt = wave.group->dispatch->onInterrupt)
        onInterrupt(wave.sgprs[sgpr::m0]);
      return inst.next();
    };
  });
  table.add("s_trap", [](Decoding &d) {
    constexpr unsigned debugTrap = 3;
    d.ignoreRest();
    if ((d.encoding & 0xff) == debugTrap)
      return;
    d.endsTrace = true;
    d.inst.run = [](Wave &wave, const Instruction &inst) {
      return wave.fail(inst, Fault::Kind::Trap, "the kernel trapped");
    };
  });
}

void hsaco::emulator::addControlOps(OperationTable &table) {
  addBranches(table);
  addBarriers(table);
  addMessages(table);
  table.add("s_waitcnt s_waitcnt_vmcnt s_waitcnt_lgkmcnt s_wait_loadcnt "
            "s_wait_dscnt s_wait_kmcnt "
            "s_wait_loadcnt_dscnt s_wait_storecnt_dscnt s_wait_idle",
            decodeWait);
  // These only concern timing, caches, or a debugger that is not attached.
  addImmediate(table,
               "s_nop v_nop ds_nop s_delay_alu s_clause s_setprio s_wakeup "
               "s_waitcnt_depctr s_wait_alu "
               "s_waitcnt_vscnt s_waitcnt_expcnt s_wait_storecnt s_wait_expcnt "
               "s_wait_samplecnt "
               "s_wait_bvhcnt s_inst_prefetch s_set_inst_prefetch_distance "
               "s_prefetch_inst "
               "s_prefetch_inst_pc_rel s_prefetch_data s_prefetch_data_pc_rel "
               "s_buffer_prefetch_data "
               "s_icache_inv s_dcache_inv s_dcache_inv_vol s_dcache_wb "
               "s_dcache_wb_vol s_dcache_discard s_dcache_discard_x2 s_gl1_inv "
               "s_incperflevel s_decperflevel s_ttracedata s_ttracedata_imm "
               "s_version v_pipeflush "
               "s_cbranch_cdbgsys s_cbranch_cdbguser s_cbranch_cdbgsys_or_user "
               "s_cbranch_cdbgsys_and_user",
               nullptr);
}
