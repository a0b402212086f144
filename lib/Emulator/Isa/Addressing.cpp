// Finds the host memory behind the addresses of a memory instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Addressing.h"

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

BufferDescriptor::BufferDescriptor(const Wave &wave, const Operand &operand) {
  const uint32_t *words = &wave.sgprs[operand.index];
  base = Make_64(words[1] & 0xffff, words[0]);
  stride = words[1] >> 16 & 0x3fff;
  isSwizzled = words[1] >> (wave.group->chip->major >= 11 ? 30 : 31);
  records = words[2];
  addsLane = words[3] >> 23 & 1;
  rangeCheck = words[3] >> 28 & 3;
}

static StringRef verbFor(Access access) {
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
static unsigned validBytes(uint64_t offset, unsigned size, uint64_t limit,
                           bool isWidened) {
  if (offset >= limit)
    return 0;
  return size <= limit - offset ? size : isWidened ? limit - offset : 0;
}

static void recordAccess(Wave &wave, uint64_t address, unsigned size,
                         Access access) {
  Fault &fault = wave.group->fault;
  fault.address = address;
  fault.size = size;
  fault.isWrite = access != Access::Read;
}

std::optional<Location>
hsaco::emulator::locateGlobal(Wave &wave, const Instruction &inst,
                              std::optional<unsigned> lane, uint64_t address,
                              Access access, bool mayBeWidened) {
  const MemoryRegion *region = wave.group->regions.find(address);
  if (region && (access == Access::Read || region->writable)) {
    uint64_t offset = address - region->address;
    if (unsigned valid =
            validBytes(offset, inst.bytes, region->size, mayBeWidened)) {
      countTraffic(wave.group->statistics, Space::Global, access, inst.bytes);
      return Location{region->bytes + offset, valid};
    }
  }
  wave.fail(inst, Fault::Kind::GlobalAccess, "", lane);
  recordAccess(wave, address, inst.bytes, access);
  return std::nullopt;
}

std::optional<Location>
hsaco::emulator::locateLds(Wave &wave, const Instruction &inst, unsigned lane,
                           uint32_t address, unsigned size, Access access) {
  Group &group = *wave.group;
  wave.lastFlatWasLds = true;
  countTraffic(group.statistics, Space::Lds, access, size);
  unsigned valid = validBytes(address, size, group.ldsBytes,
                              mayBeWidened(access, address, size));
  if (valid)
    return Location{group.lds + address, valid, poisonWord, /*isLds=*/true};
  // The hardware ignores such an access.
  if (!group.races)
    return Location();
  wave.fail(inst, Fault::Kind::LdsAccess,
            formatv("{0} of {1} bytes at offset {2} is out of range of the {3} "
                    "bytes of workgroup memory (LDS)",
                    verbFor(access), size, int32_t(address), group.ldsBytes),
            lane);
  recordAccess(wave, address, size, access);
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
  if (unsigned valid = validBytes(address, size, wave.scratchBytes,
                                  mayBeWidened(access, address, size))) {
    reachScratch(wave, address + valid);
    countTraffic(wave.group->statistics, Space::Private, access, size);
    return Location{wave.scratch + size_t(lane) * wave.scratchStride + address,
                    valid};
  }
  wave.fail(
      inst, Fault::Kind::PrivateAccess,
      formatv("{0} of {1} bytes at offset {2} is outside the thread's {3} "
              "bytes of private "
              "memory: an index is out of range, or the stack has overflowed",
              verbFor(access), size, int32_t(address), wave.scratchBytes),
      lane);
  recordAccess(wave, address, size, access);
  return std::nullopt;
}

/// How many bytes pass the buffer's range check, which takes each word alone
/// and leaves out the scalar offset.
static unsigned bytesInRange(const Wave &wave, const Instruction &inst,
                             const BufferDescriptor &buffer, uint32_t index,
                             uint32_t offset) {
  enum { IndexAndOffset, IndexOnly, NotEmpty, Raw };
  unsigned check = buffer.rangeCheck, size = inst.bytes;
  if (wave.group->chip->major == 9)
    check = buffer.stride && inst.detail<MemoryDetails>().hasIndex ? IndexOnly
                                                                   : Raw;
  if (check != Raw && (check == NotEmpty ? 0 : index) >= buffer.records)
    return 0;
  if (check == IndexOnly || check == NotEmpty)
    return size;
  uint32_t limit = check == Raw ? buffer.records : buffer.stride;
  return alignDown(validBytes(offset, size, limit, /*isWidened=*/true),
                   std::min(size, 4u));
}

static std::optional<Location> locateInBuffer(Wave &wave,
                                              const Instruction &inst,
                                              unsigned lane, Access access) {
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
    return locatePrivate(wave, inst, lane, Lo_32(base) / wave.lanes + offset,
                         access);
  if (buffer.isSwizzled || buffer.addsLane) {
    wave.fail(inst, Fault::Kind::IllegalInstruction,
              "swizzled buffers are only implemented for private memory");
    return std::nullopt;
  }

  unsigned inRange = bytesInRange(wave, inst, buffer, index, offset);
  if (!inRange || (access > Access::Write && inRange < inst.bytes))
    return Location{nullptr, 0, 0};
  uint64_t start = base + uint64_t(index) * buffer.stride + offset;
  Instruction shortened = inst;
  shortened.bytes = inRange;
  std::optional<Location> location = locateGlobal(
      wave, shortened, lane, start, access, /*mayBeWidened=*/false);
  if (location)
    location->fill = 0;
  else
    wave.resume = &inst;
  return location;
}

std::optional<Location> hsaco::emulator::locateLane(Wave &wave,
                                                    const Instruction &inst,
                                                    unsigned lane,
                                                    Access access) {
  Addressing addressing = inst.detail<MemoryDetails>().addressing;
  const Operand &vector = inst.src[slot::address], &base = inst.src[slot::base];
  uint32_t low = wave.laneValue(vector, lane);
  if (addressing == Addressing::Buffer)
    return locateInBuffer(wave, inst, lane, access);
  if (addressing == Addressing::Lds)
    return locateLds(wave, inst, lane, low + inst.immediate, inst.bytes,
                     access);
  if (addressing == Addressing::Scratch)
    return locatePrivate(wave, inst, lane,
                         low + wave.scalar<uint32_t>(base) + inst.immediate,
                         access);

  uint64_t address = base ? wave.scalar<uint64_t>(base) + low
                          : Make_64(wave.laneValue(vector, lane, 1), low);
  // The aperture is chosen before the offset is added.
  uint32_t aperture = addressing == Addressing::Flat ? Hi_32(address) : 0;
  address += inst.immediate;
  if (aperture == sharedApertureHigh)
    return locateLds(wave, inst, lane, Lo_32(address), inst.bytes, access);
  if (aperture == privateApertureHigh)
    return locatePrivate(wave, inst, lane, Lo_32(address), access);
  return locateGlobal(wave, inst, lane, address, access,
                      mayBeWidened(access, address, inst.bytes));
}
