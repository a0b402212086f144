// Decodes vector loads and stores: global, flat, scratch, buffer and LDS.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/OperationTable.h"
#include "Memory/Transfers.h"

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

MemoryDetails hsaco::emulator::takeLoad(Decoding &d, Addressing addressing,
                                        unsigned bytes) {
  bool goesToLds = d.mnemonic.contains("_lds_") || d.flag("lds");
  if (!goesToLds)
    d.inst.dst = d.vector();
  MemoryDetails details = takeAddress(d, addressing, [] {});
  takeCachePolicy(d, details);
  details.goesToLds = goesToLds;
  d.inst.bytes = bytes;
  return details;
}

static void decodeLoad(Decoding &d, Addressing addressing,
                       const Transfer &transfer) {
  Instruction &inst = d.inst;
  MemoryDetails details = takeLoad(d, addressing, transfer.bytes);
  inst.dst.part = transfer.part;
  inst.dst.rest =
      d.context.hasSramEcc ? Operand::Rest::Zero : Operand::Rest::Preserve;
  details.isSigned = transfer.isSigned;
  inst.details = d.keep(details);
  if (details.goesToLds || details.isCoherent)
    inst.run = details.goesToLds ? runLoadToLds : runLoadByLane;
  else
    chooseTransferHandler(d, inst);
}

static void decodeStore(Decoding &d, Addressing addressing,
                        const Transfer &transfer) {
  Instruction &inst = d.inst;
  MemoryDetails details =
      takeAddress(d, addressing, [&] { inst.src[slot::data] = d.vector(); });
  takeCachePolicy(d, details);
  details.access = Access::Write;
  inst.src[slot::data].part = transfer.part;
  inst.details = d.keep(details);
  inst.bytes = transfer.bytes;
  chooseTransferHandler(d, inst);
}

/// Two accesses to LDS from one address register, as two steps.
static void decodeLdsPair(Decoding &d, bool isStore) {
  unsigned bytes = d.mnemonic.ends_with("b64") ? 8 : 4, words = bytes / 4;
  unsigned unit = d.mnemonic.contains("64_b") ? 64 * bytes : bytes;
  Operand dst = isStore ? Operand() : d.vector();
  MemoryDetails details = takeAddress(d, Addressing::Lds, [] {});
  details.access = isStore ? Access::Write : Access::Read;
  d.inst.details = d.keep(details);
  d.inst.bytes = bytes;

  Instruction steps[] = {d.inst, d.inst};
  for (unsigned i = 0; i < 2; ++i) {
    steps[i].immediate = d.number(i ? "offset1" : "offset0").value_or(0) * unit;
    steps[i].dst = dst.slice(i * words, words);
    if (isStore)
      steps[i].src[slot::data] = d.vector();
  }
  d.emitTogether(steps[0], steps[1]);
  for (auto [i, step] : enumerate(d.steps))
    chooseTransferHandler(d, step, /*startsPair=*/i == 0);
}

/// The `addtid` forms have no address register: each lane takes the next word.
static void decodeByLaneNumber(Decoding &d) {
  Instruction &inst = d.inst;
  bool isLds = d.mnemonic.starts_with("ds_");
  bool isLoad = d.mnemonic.contains("_load_") || d.mnemonic.contains("_read_");
  MemoryDetails details{isLds ? Addressing::Lds : Addressing::Global,
                        isLoad ? Access::Read : Access::Write};
  details.addsLane = true;
  (isLoad ? inst.dst : inst.src[slot::data]) = d.vector();
  if (isLds)
    inst.src[slot::scalarOffset] = d.implicit("m0", Type::U32);
  else if (!(inst.src[slot::base] = d.source(Type::U64)))
    d.reject("is not implemented without a scalar address");
  takeCachePolicy(d, details);
  inst.immediate = d.number("offset").value_or(0);
  inst.counter = isLds ? Counter::Lds : Counter::VectorMemory;
  inst.bytes = 4;
  inst.details = d.keep(details);
  inst.run = isLoad ? runLoadByLane : runStoreByLane;
}

void hsaco::emulator::addMemoryOps(OperationTable &table) {
  for (const Transfer &transfer : transfers) {
    for (auto [prefix, addressing] : addressingPrefixes) {
      bool isLds = addressing == Addressing::Lds;
      std::string loads, stores;
      for (StringRef size : split(transfer.spellings, ' ')) {
        loads += (prefix + "load_" + size + " ").str();
        stores += (prefix + "store_" + size + " ").str();
        if (isLds) {
          loads += ("ds_read_" + size + " ").str();
          stores += ("ds_write_" + size + " ").str();
        } else if (addressing != Addressing::Flat &&
                   transfer.part == Part::Whole) {
          loads += (prefix + "load_lds_" + size + " ").str();
        }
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

  table.add("ds_read_addtid_b32 ds_load_addtid_b32 ds_write_addtid_b32 "
            "ds_store_addtid_b32 "
            "global_load_dword_addtid global_load_addtid_b32 "
            "global_store_dword_addtid global_store_addtid_b32",
            decodeByLaneNumber);

  // There are no caches, but these mark the fences between threads.
  table.add("buffer_wbl2 buffer_inv buffer_invl2 buffer_wbinvl1 "
            "buffer_wbinvl1_vol buffer_gl0_inv "
            "buffer_gl1_inv global_inv global_wb global_wbinv",
            [](Decoding &d) {
              d.ignoreRest();
              if (!d.traits.hasStoreCounter || d.mnemonic == "global_inv")
                d.inst.counter = Counter::VectorMemory;
              d.inst.run = [](Wave &, const Instruction &inst) {
                std::atomic_thread_fence(std::memory_order_acq_rel);
                return inst.next();
              };
            });
}
