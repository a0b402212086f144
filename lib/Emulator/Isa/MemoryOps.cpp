// Decodes vector loads and stores: global, flat, scratch, buffer and LDS.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OperationTable.h"
#include "Transfers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

namespace {
/// What a load or store moves, under the names that the generations give it.
struct Transfer {
  StringLiteral spellings;
  uint8_t bytes;
  bool isSigned = false;
  Part part = Part::Whole;
};
} // namespace

static constexpr Transfer transfers[] = {
    {"ubyte u8 byte b8", 1},
    {"sbyte i8", 1, true},
    {"ushort u16 short b16", 2},
    {"sshort i16", 2, true},
    {"dword b32", 4},
    {"dwordx2 b64", 8},
    {"dwordx3 b96", 12},
    {"dwordx4 b128", 16},
    {"ubyte_d16 d16_u8 u8_d16", 1, false, Part::Low},
    {"sbyte_d16 d16_i8 i8_d16", 1, true, Part::Low},
    {"short_d16 d16_b16 u16_d16", 2, false, Part::Low},
    {"ubyte_d16_hi d16_hi_u8 u8_d16_hi byte_d16_hi d16_hi_b8 b8_d16_hi", 1,
     false, Part::High},
    {"sbyte_d16_hi d16_hi_i8 i8_d16_hi", 1, true, Part::High},
    {"short_d16_hi d16_hi_b16 u16_d16_hi b16_d16_hi", 2, false, Part::High},
};

static void decodeLoad(Decoding &d, Addressing addressing,
                       const Transfer &transfer) {
  Instruction &inst = d.inst;
  bool goesToLds = d.mnemonic.contains("_lds_") || d.flag("lds");
  if (!goesToLds) {
    inst.dst = d.vector();
    inst.dst.part = transfer.part;
    // With SRAM ECC, which the CDNA chips have, the other half is cleared.
    inst.dst.rest =
        d.chip.hasSramEcc ? Operand::Rest::Zero : Operand::Rest::Preserve;
  }
  MemoryDetails details = takeAddress(d, addressing, [] {});
  takeCachePolicy(d, details);
  details.isSigned = transfer.isSigned;
  inst.details = d.keep(details);
  inst.bytes = transfer.bytes;
  if (goesToLds || details.isCoherent)
    inst.run = goesToLds ? runLoadToLds : runLoadByLane;
  else
    chooseTransferHandler(d, addressing, /*isStore=*/false);
}

static void decodeStore(Decoding &d, Addressing addressing,
                        const Transfer &transfer) {
  Instruction &inst = d.inst;
  MemoryDetails details =
      takeAddress(d, addressing, [&] { inst.src[slot::data] = d.vector(); });
  takeCachePolicy(d, details);
  inst.src[slot::data].part = transfer.part;
  inst.details = d.keep(details);
  inst.bytes = transfer.bytes;
  chooseTransferHandler(d, addressing, /*isStore=*/true);
}

/// Two accesses to LDS from one address register, as two steps.
static void decodeLdsPair(Decoding &d, bool isStore) {
  unsigned bytes = d.mnemonic.ends_with("b64") ? 8 : 4, words = bytes / 4;
  unsigned unit = d.mnemonic.contains("64_b") ? 64 * bytes : bytes;
  Operand dst = isStore ? Operand() : d.vector();
  d.inst.details = d.keep(takeAddress(d, Addressing::Lds, [] {}));
  d.inst.bytes = bytes;
  chooseTransferHandler(d, Addressing::Lds, isStore);
  Instruction steps[] = {d.inst, d.inst};
  for (unsigned i = 0; i < 2; ++i) {
    steps[i].immediate = d.number(i ? "offset1" : "offset0").value_or(0) * unit;
    steps[i].dst = dst.slice(i * words, words);
    if (isStore)
      steps[i].src[slot::data] = d.vector();
  }
  d.emitTogether(steps[0], steps[1]);
}

void hsaco::emulator::addMemoryOps(OperationTable &table) {
  for (const Transfer &transfer : transfers) {
    for (auto [prefix, addressing] : addressingPrefixes) {
      bool isOldLds = addressing == Addressing::Lds && table.chip.major < 11;
      std::string loads, stores;
      for (StringRef size : split(transfer.spellings, ' ')) {
        loads += (prefix + (isOldLds ? "read_" : "load_") + size + " ").str();
        stores +=
            (prefix + (isOldLds ? "write_" : "store_") + size + " ").str();
        if (table.chip.major == 9 && transfer.part == Part::Whole)
          loads += (prefix + "load_lds_" + size + " ").str();
      }
      table.add(loads, [&, kind = addressing](Decoding &d) {
        decodeLoad(d, kind, transfer);
      });
      table.add(stores, [&, kind = addressing](Decoding &d) {
        decodeStore(d, kind, transfer);
      });
    }
  }
  for (StringRef size : {"_b32", "_b64"}) {
    for (StringRef name : {"ds_read2", "ds_read2st64", "ds_load_2addr",
                           "ds_load_2addr_stride64"})
      table.add(name + size,
                [](Decoding &d) { decodeLdsPair(d, /*isStore=*/false); });
    for (StringRef name : {"ds_write2", "ds_write2st64", "ds_store_2addr",
                           "ds_store_2addr_stride64"})
      table.add(name + size,
                [](Decoding &d) { decodeLdsPair(d, /*isStore=*/true); });
  }

  auto addTransposed = [&](StringRef name, Handler run) {
    table.add(name, [run](Decoding &d) {
      decodeLoad(d, Addressing::Lds, {"", 8});
      d.inst.run = run;
    });
  };
  addTransposed("ds_read_b64_tr_b16", runTransposedLoad<16>);
  addTransposed("ds_read_b64_tr_b8", runTransposedLoad<8>);
  addTransposed("ds_read_b64_tr_b4", runTransposedLoad<4>);

  // There are no caches, but these mark the fences between threads.
  table.add("buffer_wbl2 buffer_inv buffer_invl2 buffer_wbinvl1 "
            "buffer_wbinvl1_vol buffer_gl0_inv "
            "buffer_gl1_inv global_inv global_wb global_wbinv",
            [](Decoding &d) {
              d.ignoreRest();
              if (d.chip.major == 9 || d.mnemonic == "global_inv")
                d.inst.counter = Counter::VectorMemory;
              d.inst.run = [](Wave &, const Instruction &inst) {
                std::atomic_thread_fence(std::memory_order_acq_rel);
                return inst.next();
              };
            });
}
