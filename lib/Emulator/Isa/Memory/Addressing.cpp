// Finds the host memory behind the addresses of a memory instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory/Addressing.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco::emulator;

bool hsaco::emulator::takeCachePolicy(Decoding &d, MemoryDetails &details) {
  bool first = d.flag("glc") || d.flag("sc0");
  details.isCoherent = first;
  for (StringRef name : {"sc1", "scc", "scope"})
    details.isCoherent |= d.flag(name);
  for (StringRef hint : {"slc", "dlc", "nt"})
    d.flag(hint);
  StringRef temporalHint = d.modifier("th").value_or("");
  return first || temporalHint.ends_with("_RETURN");
}

MemoryDetails hsaco::emulator::takeAddress(Decoding &d, Addressing addressing,
                                           function_ref<void()> takeData) {
  MemoryDetails details{addressing};
  Operand *src = d.inst.src;
  if (addressing == Addressing::Buffer)
    takeData();
  src[slot::address] = d.source(Type::U32);
  if (addressing != Addressing::Buffer)
    takeData();
  if (addressing != Addressing::Flat && addressing != Addressing::Lds)
    src[slot::base] = d.source(Type::U64);
  d.inst.immediate = d.number("offset").value_or(0);
  d.inst.counter = addressing == Addressing::Lds    ? Counter::Lds
                   : addressing == Addressing::Flat ? Counter::Flat
                                                    : Counter::VectorMemory;

  unsigned addressWords = src[slot::address] ? 1 : 0;
  if (addressing == Addressing::Buffer) {
    src[slot::scalarOffset] = d.source(Type::U32);
    details.hasIndex = d.flag("idxen");
    details.hasOffset = d.flag("offen");
    addressWords = details.hasIndex + details.hasOffset;
  } else if (addressing == Addressing::Global ||
             addressing == Addressing::Flat) {
    addressWords = src[slot::base] ? 1 : 2;
  }
  if (src[slot::address].count != addressWords ||
      (addressWords && !src[slot::address].isVector()) ||
      (addressing != Addressing::Lds && src[slot::base].isVector()) ||
      src[slot::scalarOffset].isVector())
    d.reject("is not implemented with this address");
  return details;
}

MemoryDetails hsaco::emulator::takeScalarAddress(Decoding &d) {
  Instruction &inst = d.inst;
  inst.src[slot::base] = d.source(Type::U64);
  Operand offset = d.source(Type::U64);
  inst.immediate = d.number("offset").value_or(0) + offset.constant;
  if (offset.isRegister())
    inst.src[slot::scalarOffset] = offset;
  inst.counter = Counter::ScalarMemory;
  return {d.mnemonic.starts_with("s_buffer") ? Addressing::ScalarBuffer
                                             : Addressing::Scalar};
}

BufferDescriptor::BufferDescriptor(const Wave &wave, const Operand &operand) {
  const uint32_t *words = &wave.sgprs[operand.index];
  base = Make_64(words[1] & 0xffff, words[0]);
  stride = words[1] >> 16 & 0x3fff;
  isSwizzled = words[1] >> wave.group->traits->bufferSwizzleBit;
  records = words[2];
  addsLane = words[3] >> 23 & 1;
  rangeCheck = words[3] >> 28 & 3;
}

StringRef hsaco::emulator::nameOf(Access access) {
  return access == Access::Read    ? "read"
         : access == Access::Write ? "write"
                                   : "atomic access";
}

/// The compiler widens a load only as far as its alignment reaches, and makes
/// an atomic on a byte or a short into one on its word.
static bool mayBeWidened(Access access, uint64_t address, unsigned size) {
  return (access == Access::Read || (access != Access::Write && size == 4)) &&
         address % PowerOf2Ceil(size) == 0;
}

/// How many of `size` bytes at `offset` may be touched in `limit` bytes.
static unsigned bytesWithin(uint64_t offset, unsigned size, uint64_t limit,
                            bool isWidened) {
  if (offset >= limit)
    return 0;
  return size <= limit - offset ? size : isWidened ? limit - offset : 0;
}

unsigned hsaco::emulator::validBytes(uint32_t offset, unsigned size,
                                     uint32_t limit, Access access) {
  return bytesWithin(offset, size, limit, mayBeWidened(access, offset, size));
}

void hsaco::emulator::recordFaultingAccess(Wave &wave, uint64_t address,
                                           unsigned size, Access access) {
  Fault &fault = wave.group->fault;
  fault.address = address;
  fault.size = size;
  fault.isWrite = access != Access::Read;
}

static std::optional<Location> locateGlobal(Wave &wave, const Instruction &inst,
                                            unsigned lane,
                                            const LaneAddress &at,
                                            Access access) {
  Group &group = *wave.group;
  group.globalReads += access != Access::Write;
  const MemoryRegion *region = group.regions.find(at.address);
  if (region && (access == Access::Read || region->writable)) {
    uint64_t offset = at.address - region->address;
    if (unsigned valid =
            bytesWithin(offset, at.size, region->size, at.mayBeWidened))
      return Location{region->bytes + offset, valid,
                      valid < at.size ? poisonWord : 0};
  }
  wave.fail(inst, Fault::Kind::GlobalAccess, "",
            inst.counter == Counter::ScalarMemory ? std::nullopt
                                                  : std::optional(lane));
  recordFaultingAccess(wave, at.address, at.size, access);
  return std::nullopt;
}

void hsaco::emulator::reachScratch(Wave &wave, uint32_t end) {
  if (end <= wave.scratchPoisoned)
    return;
  uint32_t from = wave.scratchPoisoned;
  wave.scratchPoisoned = alignTo(end, Wave::scratchGranule);
  for (size_t lane = 0; lane < wave.lanes; ++lane)
    std::fill_n(reinterpret_cast<uint32_t *>(wave.scratch +
                                             lane * wave.scratchStride + from),
                (wave.scratchPoisoned - from) / 4, poisonWord);
}

static std::optional<Location> locatePrivate(Wave &wave,
                                             const Instruction &inst,
                                             unsigned lane, uint32_t address,
                                             Access access) {
  unsigned size = inst.bytes;
  if (unsigned valid = validBytes(address, size, wave.scratchBytes, access)) {
    reachScratch(wave, address + valid);
    return Location{wave.scratch + size_t(lane) * wave.scratchStride + address,
                    valid};
  }
  wave.fail(
      inst, Fault::Kind::PrivateAccess,
      formatv("{0} of {1} bytes at offset {2} is outside the thread's {3} "
              "bytes of private "
              "memory: an index is out of range, or the stack has overflowed",
              nameOf(access), size, int32_t(address), wave.scratchBytes),
      lane);
  recordFaultingAccess(wave, address, size, access);
  return std::nullopt;
}

/// How many bytes pass the buffer's range check, which takes each word alone
/// and leaves out the scalar offset.
static unsigned bytesInRange(const Wave &wave, const Instruction &inst,
                             const BufferDescriptor &buffer, uint32_t index,
                             uint32_t offset) {
  enum { IndexAndOffset, IndexOnly, NotEmpty, Raw };
  unsigned check = buffer.rangeCheck, size = inst.bytes;
  if (!wave.group->traits->selectsRangeCheck)
    check = buffer.stride && inst.detail<MemoryDetails>().hasIndex ? IndexOnly
                                                                   : Raw;
  if (check != Raw && (check == NotEmpty ? 0 : index) >= buffer.records)
    return 0;
  if (check == IndexOnly || check == NotEmpty)
    return size;
  uint32_t limit = check == Raw ? buffer.records : buffer.stride;
  return alignDown(bytesWithin(offset, size, limit, /*isWidened=*/true),
                   std::min(size, 4u));
}

static std::optional<LaneAddress>
addressInBuffer(const Wave &wave, const Instruction &inst, unsigned lane) {
  const auto &details = inst.detail<MemoryDetails>();
  BufferDescriptor buffer(wave, inst.src[slot::base]);
  const Operand &address = inst.src[slot::address];
  uint32_t index = details.hasIndex ? wave.laneValue(address, lane) : 0;
  uint32_t offset =
      (details.hasOffset ? wave.laneValue(address, lane, details.hasIndex)
                         : 0) +
      inst.immediate;
  uint64_t base =
      buffer.base + wave.scalar<uint32_t>(inst.src[slot::scalarOffset]);
  if (buffer.isScratch() && !details.hasIndex)
    return LaneAddress{Space::Private, Lo_32(base) / wave.lanes + offset,
                       inst.bytes};
  if (buffer.isSwizzled || buffer.addsLane)
    return std::nullopt;

  unsigned inRange = bytesInRange(wave, inst, buffer, index, offset);
  if (details.access >= Access::Atomic && inRange < inst.bytes)
    inRange = 0;
  return LaneAddress{Space::Global,
                     base + uint64_t(index) * buffer.stride + offset, inRange,
                     /*mayBeWidened=*/false};
}

/// The low bits of the address are ignored. The compiler widens scalar loads
/// freely.
static LaneAddress scalarAddress(const Wave &wave, const Instruction &inst) {
  const auto &details = inst.detail<MemoryDetails>();
  unsigned unit = std::min<unsigned>(inst.bytes, 4);
  uint64_t offset =
      wave.scalar<uint32_t>(inst.src[slot::scalarOffset]) + inst.immediate;
  bool isLoad = details.access == Access::Read;
  if (details.addressing == Addressing::Scalar)
    return {
        Space::Global,
        alignDown(wave.scalar<uint64_t>(inst.src[slot::base]) + offset, unit),
        inst.bytes, isLoad};

  BufferDescriptor buffer(wave, inst.src[slot::base]);
  uint64_t size = uint64_t(std::max(buffer.stride, 1u)) * buffer.records;
  offset = alignDown(offset, unit);
  unsigned inRange =
      offset < size
          ? alignDown(std::min<uint64_t>(size - offset, inst.bytes),
                      details.access >= Access::Atomic ? inst.bytes : unit)
          : 0;
  return {Space::Global, alignDown(buffer.base, unit) + offset, inRange,
          isLoad};
}

std::optional<LaneAddress> hsaco::emulator::addressOf(const Wave &wave,
                                                      const Instruction &inst,
                                                      unsigned lane) {
  const auto &details = inst.detail<MemoryDetails>();
  const Operand &vector = inst.src[slot::address], &base = inst.src[slot::base];
  uint32_t low =
      wave.laneValue(vector, lane) + (details.addsLane ? 4 * lane : 0);
  switch (details.addressing) {
  case Addressing::Buffer:
    return addressInBuffer(wave, inst, lane);
  case Addressing::Scalar:
  case Addressing::ScalarBuffer:
    return scalarAddress(wave, inst);
  case Addressing::Lds:
    low += wave.scalar<uint32_t>(inst.src[slot::scalarOffset]) & 0xffff;
    return LaneAddress{Space::Lds, Lo_32(low + inst.immediate), inst.bytes};
  case Addressing::Scratch:
    low += wave.scalar<uint32_t>(base);
    return LaneAddress{Space::Private, Lo_32(low + inst.immediate), inst.bytes};
  case Addressing::Global:
  case Addressing::Flat:
    break;
  }

  uint64_t address = base ? wave.scalar<uint64_t>(base) + low
                          : Make_64(wave.laneValue(vector, lane, 1), low);
  // The aperture is chosen before the offset is added.
  uint32_t aperture =
      details.addressing == Addressing::Flat ? Hi_32(address) : 0;
  address += inst.immediate;
  if (aperture == sharedApertureHigh)
    return LaneAddress{Space::Lds, Lo_32(address), inst.bytes};
  if (aperture == privateApertureHigh)
    return LaneAddress{Space::Private, Lo_32(address), inst.bytes};
  return LaneAddress{Space::Global, address, inst.bytes,
                     mayBeWidened(details.access, address, inst.bytes)};
}

LaneAddress hsaco::emulator::ldsDestination(const Wave &wave,
                                            const Instruction &inst,
                                            unsigned lane) {
  unsigned size = std::max<unsigned>(inst.bytes, 4);
  uint32_t start = (wave.sgprs[sgpr::m0] & 0x3ffff) + inst.immediate;
  return {Space::Lds, Lo_32(start + lane * PowerOf2Ceil(size)), size};
}

std::optional<Location>
hsaco::emulator::locate(Wave &wave, const Instruction &inst, unsigned lane,
                        const LaneAddress &at, Access access) {
  if (!at.size)
    return Location{nullptr, 0, 0};
  if (at.space == Space::Global)
    return locateGlobal(wave, inst, lane, at, access);
  if (at.space == Space::Private)
    return locatePrivate(wave, inst, lane, at.address, access);
  Group &group = *wave.group;
  // The hardware ignores an access beyond the LDS.
  unsigned valid = validBytes(at.address, at.size, group.ldsBytes, access);
  return valid ? Location{group.lds + at.address, valid, poisonWord,
                          /*isLds=*/true}
               : Location();
}

std::optional<Location> hsaco::emulator::locateLane(Wave &wave,
                                                    const Instruction &inst,
                                                    unsigned lane) {
  if (std::optional<LaneAddress> at = addressOf(wave, inst, lane))
    return locate(wave, inst, lane, *at, inst.detail<MemoryDetails>().access);
  wave.fail(inst, Fault::Kind::IllegalInstruction,
            "swizzled buffers are only implemented for private memory");
  return std::nullopt;
}
