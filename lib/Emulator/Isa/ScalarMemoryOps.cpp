// Scalar loads, from an address or from a buffer.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Addressing.h"
#include "Bits.h"
#include "OperationTable.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

/// Loads `inRange` of the instruction's bytes; the rest are zeros. The compiler
/// widens scalar loads freely, so only their start must be allocated.
static const Instruction *finishLoad(Wave &wave, const Instruction &inst,
                                     uint64_t address, unsigned inRange) {
  uint32_t *dst = &wave.sgprs[inst.dst.index];
  unsigned words = divideCeil(inst.bytes, 4);
  std::optional<Location> from;
  if (inRange && !(from = locateGlobal(wave, inst, std::nullopt, address,
                                       Access::Read, /*mayBeWidened=*/true)))
    return nullptr;
  std::fill_n(dst, words, 0);
  if (from) {
    std::fill_n(dst, divideCeil(inRange, 4), poisonWord);
    std::memcpy(dst, from->bytes, std::min(from->valid, inRange));
  }
  if (inst.bytes < 4)
    *dst = inst.detail<MemoryDetails>().isSigned
               ? bitField(int32_t(*dst), 0, 8 * inst.bytes)
               : bitField(*dst, 0, 8 * inst.bytes);
  return inst.next();
}

static uint64_t offsetOf(const Wave &wave, const Instruction &inst) {
  return wave.scalar<uint32_t>(inst.src[slot::scalarOffset]) + inst.immediate;
}

/// The low bits of the address are ignored.
template <unsigned Bytes>
static const Instruction *runLoad(Wave &wave, const Instruction &inst) {
  uint64_t address = alignDown(wave.scalar<uint64_t>(inst.src[slot::base]) +
                                   offsetOf(wave, inst),
                               std::min(Bytes, 4u));
  const MemoryRegion *region = wave.group->regions.find(address);
  if (Bytes < 4 || !region || address + Bytes - region->address > region->size)
    return finishLoad(wave, inst, address, Bytes);
  std::memcpy(&wave.sgprs[inst.dst.index],
              region->bytes + (address - region->address), Bytes);
  wave.group->statistics.globalBytesRead += Bytes;
  return inst.next();
}

static const Instruction *runBufferLoad(Wave &wave, const Instruction &inst) {
  BufferDescriptor buffer(wave, inst.src[slot::base]);
  unsigned unit = std::min<unsigned>(inst.bytes, 4);
  uint64_t size = uint64_t(std::max(buffer.stride, 1u)) * buffer.records;
  uint64_t offset = alignDown(offsetOf(wave, inst), unit);
  unsigned inRange =
      offset < size
          ? alignDown(std::min<uint64_t>(size - offset, inst.bytes), unit)
          : 0;
  return finishLoad(wave, inst, alignDown(buffer.base, unit) + offset, inRange);
}

template <unsigned Bytes>
static void addLoad(OperationTable &table, StringRef sizes) {
  for (StringRef size : split(sizes, ' '))
    table.add("s_load_" + size + " s_buffer_load_" + size,
              [isSigned = size.starts_with("i")](Decoding &d) {
                Instruction &inst = d.inst;
                inst.dst = d.destination(Type::U32);
                inst.src[slot::base] = d.source(Type::U64);
                Operand offset = d.source(Type::U64);
                inst.immediate =
                    d.number("offset").value_or(0) + offset.constant;
                if (offset.isRegister())
                  inst.src[slot::scalarOffset] = offset;
                MemoryDetails details{Addressing::Global};
                details.isSigned = isSigned;
                takeCachePolicy(d, details);
                inst.details = d.keep(details);
                inst.bytes = Bytes;
                inst.counter = Counter::ScalarMemory;
                inst.run = d.mnemonic.starts_with("s_buffer") ? runBufferLoad
                                                              : runLoad<Bytes>;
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
}
