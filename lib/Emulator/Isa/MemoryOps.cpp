// Vector loads and stores: global, flat, scratch, buffer and LDS.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Addressing.h"
#include "Bits.h"
#include "OperationTable.h"
#include "Span.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

constexpr unsigned mostWords = 4;

/// Gives a loaded byte or short its sign and its place in the register.
static HSACO_INLINE uint32_t placeNarrow(const Instruction &inst,
                                         uint32_t value, uint32_t old) {
  unsigned unused = 32 - 8 * inst.bytes;
  value <<= unused;
  value = inst.detail<MemoryDetails>().isSigned
              ? uint32_t(int32_t(value) >> unused)
              : value >> unused;
  if (inst.dst.part == Part::Whole)
    return value;
  unsigned shift = shiftOf(inst.dst.part);
  uint32_t kept =
      inst.dst.rest == Operand::Rest::Preserve ? old & 0xffff0000u >> shift : 0;
  return (value & 0xffff) << shift | kept;
}

/// Copies so that another thread never sees half of an aligned 4 or 8 bytes.
static void copyWhole(void *to, const void *from, unsigned size) {
  auto copyAs = [&](auto word) {
    using Word = decltype(word);
    if (size != sizeof(Word) ||
        (uintptr_t(to) | uintptr_t(from)) % sizeof(Word))
      return false;
    __atomic_store_n(
        static_cast<Word *>(to),
        __atomic_load_n(static_cast<const Word *>(from), __ATOMIC_ACQUIRE),
        __ATOMIC_RELEASE);
    return true;
  };
  if (size && !copyAs(uint32_t()) && !copyAs(uint64_t()))
    std::memcpy(to, from, size);
}

namespace {
/// What one lane loads or stores.
struct alignas(8) LaneData {
  uint32_t words[mostWords];
};
} // namespace

static bool loadLane(Wave &wave, const Instruction &inst, unsigned lane,
                     LaneData &data) {
  std::optional<Location> from = locateLane(wave, inst, lane, Access::Read);
  if (!from || !checkRace(wave, inst, lane, *from, Access::Read))
    return false;
  std::fill_n(data.words, mostWords, from->fill);
  copyWhole(data.words, from->bytes, from->valid);
  return true;
}

static bool storeLane(Wave &wave, const Instruction &inst, unsigned lane,
                      const std::optional<Location> &to, const LaneData &data) {
  if (!to || !checkRace(wave, inst, lane, *to, Access::Write, data.words))
    return false;
  copyWhole(to->bytes, data.words, to->valid);
  return true;
}

static const Instruction *runLoadByLane(Wave &wave, const Instruction &inst) {
  // A sequentially consistent load must not pass an earlier store.
  if (inst.detail<MemoryDetails>().isCoherent)
    std::atomic_thread_fence(std::memory_order_seq_cst);
  for (uint64_t left = wave.exec(); left; left &= left - 1) {
    unsigned lane = countr_zero(left);
    LaneData data;
    if (!loadLane(wave, inst, lane, data))
      return nullptr;
    if (inst.bytes < 4)
      data.words[0] =
          placeNarrow(inst, data.words[0], wave.vgprs[inst.dst.index][lane]);
    for (unsigned word = 0; word < divideCeil(inst.bytes, 4); ++word)
      wave.vgprs[inst.dst.index + word][lane] = data.words[word];
  }
  return inst.next();
}

static const Instruction *runStoreByLane(Wave &wave, const Instruction &inst) {
  const Operand &source = inst.src[slot::data];
  for (uint64_t left = wave.exec(); left; left &= left - 1) {
    unsigned lane = countr_zero(left);
    LaneData data;
    for (unsigned word = 0; word < divideCeil(inst.bytes, 4); ++word)
      data.words[word] =
          wave.vgprs[source.index + word][lane] >> shiftOf(source.part);
    if (!storeLane(wave, inst, lane,
                   locateLane(wave, inst, lane, Access::Write), data))
      return nullptr;
  }
  return inst.next();
}

/// Loads into LDS at m0 plus the offset, with a slot for each lane.
static const Instruction *runLoadToLds(Wave &wave, const Instruction &inst) {
  unsigned size = std::max<unsigned>(inst.bytes, 4),
           slotSize = PowerOf2Ceil(size);
  uint32_t start = (wave.sgprs[sgpr::m0] & 0x3ffff) + inst.immediate;
  for (uint64_t left = wave.exec(); left; left &= left - 1) {
    unsigned lane = countr_zero(left);
    LaneData data;
    if (!loadLane(wave, inst, lane, data))
      return nullptr;
    if (inst.bytes < 4)
      data.words[0] = placeNarrow(inst, data.words[0], 0);
    if (!storeLane(wave, inst, lane,
                   locateLds(wave, inst, lane, start + lane * slotSize, size,
                             Access::Write),
                   data))
      return nullptr;
  }
  return inst.next();
}

/// Each 16 lanes load a matrix of 16 columns, 64 bits to a lane and row after
/// row, and then each takes one column.
template <unsigned Width>
static const Instruction *runTransposedLoad(Wave &wave,
                                            const Instruction &inst) {
  constexpr unsigned elements = 64 / Width;
  if (!wave.exec())
    return inst.next();
  if (wave.exec() != allLanes(wave.lanes))
    return wave.fail(
        inst, Fault::Kind::IllegalInstruction,
        "a transposed load needs every lane of the wave to be active");
  LaneData loaded[maxLanes];
  for (unsigned lane = 0; lane < wave.lanes; ++lane)
    if (!loadLane(wave, inst, lane, loaded[lane]))
      return nullptr;
  for (unsigned lane = 0; lane < wave.lanes; ++lane) {
    uint64_t column = 0;
    for (unsigned row = 0; row < elements; ++row) {
      unsigned position = 16 * row + lane % 16,
               bit = position % elements * Width;
      const LaneData &from = loaded[lane / 16 * 16 + position / elements];
      column |= uint64_t(bitField(from.words[bit / 32], bit % 32, Width))
                << row * Width;
    }
    wave.vgprs[inst.dst.index][lane] = Lo_32(column);
    wave.vgprs[inst.dst.index + 1][lane] = Hi_32(column);
  }
  return inst.next();
}

/// The unit in which `Bytes` are moved.
template <unsigned Bytes>
using Element =
    std::conditional_t<Bytes == 1, uint8_t,
                       std::conditional_t<Bytes == 2, uint16_t, uint32_t>>;

template <unsigned Bytes>
static HSACO_INLINE uint32_t loadElement(const uint8_t *from) {
  Element<Bytes> element;
  std::memcpy(&element, from, sizeof(element));
  return element;
}

template <unsigned Lanes, unsigned Bytes>
static HSACO_INLINE const Instruction *runLoad(Wave &wave,
                                               const Instruction &inst) {
  constexpr unsigned words = (Bytes + 3) / 4;
  uint64_t exec = wave.exec<Lanes>();
  if (!exec)
    return inst.next();
  Span span;
  if (!span.locate<Lanes>(wave, inst, exec, Bytes, Access::Read))
    return runLoadByLane(wave, inst);
  if (span.needsRaceCheck && !wave.group->races->checkSpan(
                                 wave, inst, exec, span.offsets, Access::Read))
    return nullptr;

  // Inactive lanes have an active lane's offset, so all can be loaded.
  Row *dst = &wave.vgprs[inst.dst.index];
  alignas(32) Row buffer[words];
  bool isDirect = Bytes >= 4 && exec == allLanes(Lanes);
  Row *__restrict loaded = isDirect ? dst : buffer;
  const uint8_t *first = span.at(0);
  if (span.shape == Span::Uniform) {
    for (unsigned word = 0; word < words; ++word)
      fillRow<Lanes>(loaded[word], loadElement<Bytes>(first + 4 * word));
  } else if (span.shape == Span::Contiguous) {
    HSACO_INDEPENDENT_LANES
    for (size_t lane = 0; lane < Lanes; ++lane)
      for (unsigned word = 0; word < words; ++word)
        loaded[word][lane] =
            loadElement<Bytes>(first + lane * Bytes + 4 * word);
  } else {
    HSACO_SCALAR_LANES
    for (unsigned lane = 0; lane < Lanes; ++lane) {
      const uint8_t *from = span.at(lane);
      for (unsigned word = 0; word < words; ++word)
        loaded[word][lane] = loadElement<Bytes>(from + 4 * word);
    }
  }
  if constexpr (Bytes < 4)
    for (unsigned lane = 0; lane < Lanes; ++lane)
      buffer[0][lane] = placeNarrow(inst, buffer[0][lane], dst[0][lane]);
  if (!isDirect)
    for (unsigned word = 0; word < words; ++word)
      blendRow<Lanes>(dst[word], buffer[word], exec);
  return inst.next();
}

template <unsigned Lanes, unsigned Bytes>
static HSACO_INLINE const Instruction *runStore(Wave &wave,
                                                const Instruction &inst) {
  constexpr unsigned words = (Bytes + 3) / 4;
  uint64_t exec = wave.exec<Lanes>();
  if (!exec)
    return inst.next();
  Span span;
  if (!span.locate<Lanes>(wave, inst, exec, Bytes, Access::Write))
    return runStoreByLane(wave, inst);
  if (span.needsRaceCheck && !wave.group->races->checkSpan(
                                 wave, inst, exec, span.offsets, Access::Write))
    return nullptr;

  const Row *data = &wave.vgprs[inst.src[slot::data].index];
  unsigned shift = Bytes < 4 ? shiftOf(inst.src[slot::data].part) : 0;
  auto store = [&](uint8_t *to, size_t lane) {
    if constexpr (Bytes == 8) {
      uint64_t whole = Make_64(data[1][lane], data[0][lane]);
      std::memcpy(to, &whole, Bytes);
    } else {
      for (unsigned word = 0; word < words; ++word) {
        auto element = Element<Bytes>(data[word][lane] >> shift);
        std::memcpy(to + 4 * word, &element, sizeof(element));
      }
    }
  };
  if (span.shape == Span::Contiguous) {
    uint8_t *first = span.at(0);
    HSACO_INDEPENDENT_LANES
    for (size_t lane = 0; lane < Lanes; ++lane)
      store(first + lane * Bytes, lane);
  } else {
    forEachLane(exec, [&](unsigned lane) { store(span.at(lane), lane); });
  }
  return inst.next();
}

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

template <unsigned Lanes, unsigned Bytes, unsigned... Larger>
static Handler handlerFor(unsigned bytes, bool isStore, bool useAvx2) {
  if constexpr (sizeof...(Larger) > 0)
    if (bytes > Bytes)
      return handlerFor<Lanes, Larger...>(bytes, isStore, useAvx2);
  return isStore ? HostVariants<runStore<Lanes, Bytes>>::pick(useAvx2)
                 : HostVariants<runLoad<Lanes, Bytes>>::pick(useAvx2);
}

static Handler handlerFor(const Decoding &d, unsigned bytes, bool isStore) {
  return d.lanes == 32
             ? handlerFor<32, 1, 2, 4, 8, 12, 16>(bytes, isStore, d.useAvx2)
             : handlerFor<64, 1, 2, 4, 8, 12, 16>(bytes, isStore, d.useAvx2);
}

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
  inst.run = goesToLds            ? runLoadToLds
             : details.isCoherent ? runLoadByLane
                                  : handlerFor(d, inst.bytes, false);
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
  inst.run = handlerFor(d, inst.bytes, true);
}

/// Two accesses to LDS from one address register, as two steps.
static void decodeLdsPair(Decoding &d, bool isStore) {
  unsigned bytes = d.mnemonic.ends_with("b64") ? 8 : 4, words = bytes / 4;
  unsigned unit = d.mnemonic.contains("64_b") ? 64 * bytes : bytes;
  Operand dst = isStore ? Operand() : d.vector();
  d.inst.details = d.keep(takeAddress(d, Addressing::Lds, [] {}));
  d.inst.bytes = bytes;
  d.inst.run = handlerFor(d, bytes, isStore);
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
                std::atomic_thread_fence(std::memory_order_seq_cst);
                return inst.next();
              };
            });
}
