// Scalar loads and stores, at an address or in a buffer.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/OperationTable.h"
#include "Memory/Addressing.h"
#include "Ops/Bits.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

static const Instruction *runAnyLoad(Wave &wave, const Instruction &inst) {
  std::optional<Location> from = locateLane(wave, inst, 0);
  if (!from)
    return nullptr;
  uint32_t *dst = &wave.sgprs[inst.dst.index];
  std::fill_n(dst, divideCeil(inst.bytes, 4), from->fill);
  std::copy_n(from->bytes, from->valid, reinterpret_cast<uint8_t *>(dst));
  if (inst.bytes < 4)
    *dst = inst.detail<MemoryDetails>().isSigned
               ? bitField(int32_t(*dst), 0, 8 * inst.bytes)
               : bitField(*dst, 0, 8 * inst.bytes);
  return inst.next();
}

/// The fast path of a load of whole words from an address.
template <unsigned Bytes>
static const Instruction *runLoad(Wave &wave, const Instruction &inst) {
  uint64_t address = alignDown(
      wave.scalar<uint64_t>(inst.src[slot::base]) +
          wave.scalar<uint32_t>(inst.src[slot::scalarOffset]) + inst.immediate,
      4);
  const MemoryRegion *region = wave.group->regions.find(address);
  if (!region || address + Bytes - region->address > region->size)
    return runAnyLoad(wave, inst);
  std::memcpy(&wave.sgprs[inst.dst.index],
              region->bytes + (address - region->address), Bytes);
  ++wave.group->globalReads;
  return inst.next();
}

static const Instruction *runStore(Wave &wave, const Instruction &inst) {
  std::optional<Location> to = locateLane(wave, inst, 0);
  if (!to)
    return nullptr;
  const uint32_t *data = &wave.sgprs[inst.src[slot::data].index];
  std::copy_n(reinterpret_cast<const uint8_t *>(data), to->valid, to->bytes);
  return inst.next();
}

static void decodeStore(Decoding &d) {
  Instruction &inst = d.inst;
  inst.src[slot::data] = d.source(Type::U32);
  MemoryDetails details = takeScalarAddress(d);
  details.access = Access::Write;
  takeCachePolicy(d, details);
  inst.details = d.keep(details);
  inst.bytes = 4 * inst.src[slot::data].count;
  inst.run = runStore;
}

template <unsigned Bytes>
static void addLoad(OperationTable &table, StringRef sizes) {
  for (StringRef size : split(sizes, ' '))
    table.add("s_load_" + size + " s_buffer_load_" + size,
              [isSigned = size.starts_with("i")](Decoding &d) {
                Instruction &inst = d.inst;
                inst.dst = d.destination(Type::U32);
                MemoryDetails details = takeScalarAddress(d);
                details.isSigned = isSigned;
                takeCachePolicy(d, details);
                inst.details = d.keep(details);
                inst.bytes = Bytes;
                inst.run =
                    Bytes >= 4 && details.addressing == Addressing::Scalar
                        ? runLoad<Bytes>
                        : runAnyLoad;
              });
}

void hsaco::emulator::addScalarMemoryOps(OperationTable &table) {
  addLoad<1>(table, "u8 i8");
  addLoad<2>(table, "u16 i16");
  addLoad<4>(table, "dword b32");
  addLoad<8>(table, "dwordx2 b64");
  addLoad<12>(table, "b96");
  addLoad<16>(table, "dwordx4 b128");
  addLoad<32>(table, "dwordx8 b256");
  addLoad<64>(table, "dwordx16 b512");
  for (StringRef size : {"dword", "dwordx2", "dwordx4"})
    table.add("s_store_" + size + " s_buffer_store_" + size, decodeStore);
}
