// Atomic read-modify-write instructions, as atomics of the host.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/OperationTable.h"
#include "Memory/Addressing.h"
#include "Ops/Floats.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

using Update = decltype(MemoryDetails::update);

template <typename Word>
static Word applyUpdate(const Location &at, Update update, Word data,
                        Word other) {
  // The word may reach past the allocation; see `MemoryRegion::bytes`.
  auto *target = reinterpret_cast<Word *>(at.bytes);
  Word old = __atomic_load_n(target, __ATOMIC_RELAXED);
  // One thread runs all the waves that share an LDS.
  if (at.isLds)
    *target = Word(update(old, data, other));
  else
    while (!__atomic_compare_exchange_n(
        target, &old, Word(update(old, data, other)), /*weak=*/true,
        __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
    }
  return old;
}

template <typename Word>
static const Instruction *runAtomic(Wave &wave, const Instruction &inst) {
  constexpr unsigned words = sizeof(Word) / 4;
  const auto &details = inst.detail<MemoryDetails>();
  const Operand &data = inst.src[slot::data];
  // The second value follows the first, except in LDS instructions.
  Operand other = details.addressing == Addressing::Lds ? inst.src[slot::base]
                  : data.count > words ? data.slice(words, words)
                                       : Operand();
  for (uint64_t left = accessingLanes(wave, inst); left; left &= left - 1) {
    unsigned lane = countr_zero(left);
    auto read = [&](const Operand &operand) {
      return Word(Make_64(words == 2 ? wave.laneValue(operand, lane, 1) : 0,
                          wave.laneValue(operand, lane)));
    };
    std::optional<Location> at = locateLane(wave, inst, lane);
    if (!at)
      return nullptr;
    if (uintptr_t(at->bytes) % sizeof(Word))
      return wave.fail(
          inst, Fault::Kind::IllegalInstruction,
          "the address of an atomic access is not a multiple of its " +
              std::to_string(sizeof(Word)) + " bytes",
          lane);
    uint64_t old =
        at->valid ? applyUpdate(*at, details.update, read(data), read(other))
                  : Make_64(at->fill, at->fill);
    for (unsigned word = 0; inst.dst && word < words; ++word)
      (inst.dst.isVector() ? wave.vgprs[inst.dst.index + word][lane]
                           : wave.sgprs[inst.dst.index + word]) =
          uint32_t(old >> 32 * word);
  }
  return inst.next();
}

/// Adds `Sign` times the number of active lanes to the LDS word at m0.
template <int Sign>
static const Instruction *runCounter(Wave &wave, const Instruction &inst) {
  uint64_t exec = wave.exec();
  if (!exec)
    return inst.next();
  uint32_t address = (wave.sgprs[sgpr::m0] + inst.immediate) & ~3u,
           old = poisonWord;
  std::optional<Location> at =
      locate(wave, inst, 0, {Space::Lds, address, 4}, Access::Atomic);
  if (at->valid)
    old = applyUpdate<uint32_t>(*at, inst.detail<MemoryDetails>().update,
                                Sign * popcount(exec), 0);
  forEachLane(exec,
              [&](unsigned lane) { wave.vgprs[inst.dst.index][lane] = old; });
  return inst.next();
}

static void decodeCounter(Decoding &d) {
  MemoryDetails details{Addressing::Lds, Access::Atomic};
  details.update = [](uint64_t old, uint64_t data, uint64_t) {
    return old + data;
  };
  d.inst.details = d.keep(details);
  d.inst.dst = d.vector();
  d.inst.src[slot::scalarOffset] = d.implicit("m0", Type::U32);
  d.inst.immediate = d.number("offset").value_or(0);
  d.inst.bytes = 4;
  d.inst.counter = Counter::Lds;
  d.inst.run = d.mnemonic == "ds_append" ? runCounter<1> : runCounter<-1>;
}

static void finishAtomic(Decoding &d, MemoryDetails details, unsigned bytes,
                         Update update) {
  StringRef name = d.mnemonic;
  details.update = update;
  details.access =
      name.contains("cmp") || name.contains("swap") || name.contains("xchg")
          ? Access::Swap
          : Access::Atomic;
  if (name.contains("_and"))
    details.neutralByte = 0xff;
  else if (name.contains("_or") || name.contains("_xor"))
    details.neutralByte = 0;
  d.inst.details = d.keep(details);
  d.inst.bytes = bytes;
  d.inst.run = bytes == 4 ? runAtomic<uint32_t> : runAtomic<uint64_t>;
}

static void decodeScalarAtomic(Decoding &d, unsigned bytes, Update update) {
  Operand data = d.inst.src[slot::data] = d.destination(Type::U32);
  MemoryDetails details = takeScalarAddress(d);
  if (takeCachePolicy(d, details))
    d.inst.dst = data.slice(0, bytes / 4);
  finishAtomic(d, details, bytes, update);
}

/// Exchanges at two LDS addresses. If they are the same, both get the old
/// value.
static void decodeExchangePair(Decoding &d) {
  unsigned bytes = d.mnemonic.ends_with("b64") ? 8 : 4, words = bytes / 4;
  unsigned unit = d.mnemonic.contains("64_rtn") ? 64 * bytes : bytes;
  Operand dst = d.vector();
  finishAtomic(d, takeAddress(d, Addressing::Lds, [] {}), bytes,
               [](uint64_t, uint64_t data, uint64_t) { return data; });
  // The results wait in temporaries, since they may replace the sources.
  Operand held = d.implicit("tmp", Type::U32);
  for (unsigned i = 0; i < 2; ++i) {
    Instruction &step = d.steps.emplace_back(d.inst);
    step.immediate = d.number(i ? "offset1" : "offset0").value_or(0) * unit;
    step.src[slot::data] = d.vector();
    step.dst = held.slice(i * words, words);
    step.counts = i == 0;
  }
  Instruction &move = d.steps.emplace_back();
  move.dst = dst;
  move.counter = Counter::Lds;
  move.counts = false;
  move.immediate =
      d.steps[0].immediate == d.steps[1].immediate ? words : 2 * words;
  move.run = [](Wave &wave, const Instruction &inst) {
    for (unsigned word = 0; word < inst.dst.count; ++word)
      blendRow<maxLanes>(wave.vgprs[inst.dst.index + word],
                         wave.vgprs[vgpr::temporary + word % inst.immediate],
                         wave.exec());
    return inst.next();
  };
}

static void decodeAtomic(Decoding &d, Addressing addressing, unsigned bytes,
                         Update update) {
  Instruction &inst = d.inst;
  MemoryDetails policy{addressing};
  bool returns = addressing == Addressing::Lds ? d.mnemonic.contains("_rtn")
                                               : takeCachePolicy(d, policy);
  if (returns && addressing != Addressing::Buffer)
    inst.dst = d.vector();
  MemoryDetails details =
      takeAddress(d, addressing, [&] { inst.src[slot::data] = d.vector(); });
  if (returns && addressing == Addressing::Buffer)
    inst.dst = inst.src[slot::data].slice(0, bytes / 4);
  if (addressing == Addressing::Lds && d.operandsLeft())
    inst.src[slot::base] = d.vector();
  // Before gfx11 the value to compare comes first.
  if (d.mnemonic.starts_with("ds_cmpst_"))
    std::swap(inst.src[slot::data], inst.src[slot::base]);
  finishAtomic(d, details, bytes, update);
}

/// `names` and `type` make the spellings of gfx11 and of LDS, such as
/// global_atomic_max_i32 and ds_max_rtn_i32. `oldName` is as in
/// global_atomic_smax.
static void addSpellings(OperationTable &table, StringRef names,
                         const Twine &type, StringRef oldName, unsigned bytes,
                         Update update) {
  for (auto [prefix, addressing] : addressingPrefixes) {
    bool isLds = addressing == Addressing::Lds;
    std::string start = (prefix + (isLds ? "" : "atomic_")).str(), spellings;
    for (StringRef name : split(names, ' ')) {
      spellings += (start + name + "_" + type + " ").str();
      if (isLds)
        spellings += (start + name + "_rtn_" + type + " ").str();
    }
    if (!isLds && !oldName.empty())
      spellings += (start + oldName + (bytes == 8 ? "_x2" : "")).str();
    table.add(spellings, [=, kind = addressing](Decoding &d) {
      decodeAtomic(d, kind, bytes, update);
    });
  }
  if (oldName.empty())
    return;
  std::string ending = ("atomic_" + oldName + (bytes == 8 ? "_x2" : "")).str();
  table.add("s_" + ending + " s_buffer_" + ending,
            [=](Decoding &d) { decodeScalarAtomic(d, bytes, update); });
}

/// `function` gives the new `T` from the old one and two data operands.
template <typename T, typename Function>
static void add(OperationTable &table, StringRef names, StringRef letters,
                StringRef oldName, Function function) {
  using Word = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  static const Function instance = function;
  Update update = [](uint64_t old, uint64_t data, uint64_t other) -> uint64_t {
    return bit_cast<Word>(
        T(instance(bit_cast<T>(Word(old)), bit_cast<T>(Word(data)),
                   bit_cast<T>(Word(other)))));
  };
  addSpellings(table, names,
               letters.size() > 1
                   ? letters.str()
                   : letters.str() + std::to_string(8 * sizeof(T)),
               oldName, sizeof(T), update);
}

template <typename T, typename Float>
static void addAtomics(OperationTable &table) {
  using Signed = std::make_signed_t<T>;
  add<T>(table, "swap wrxchg storexchg", "b", "swap",
         [](T, T data, T) { return data; });
  add<T>(
      table, "cmpswap cmpst cmpstore", "b", "cmpswap",
      [](T old, T data, T expected) { return old == expected ? data : old; });
  add<T>(table, "add", "u", "add", [](T old, T data, T) { return old + data; });
  add<T>(table, "sub", "u", "sub", [](T old, T data, T) { return old - data; });
  add<T>(table, "rsub", "u", "", [](T old, T data, T) { return data - old; });
  add<T>(table, "csub sub_clamp", "u", "csub",
         [](T old, T data, T) { return old - std::min(old, data); });
  add<T>(table, "cond_sub", "u", "",
         [](T old, T data, T) { return old >= data ? old - data : old; });
  add<T>(table, "wrap", "b", "", [](T old, T data, T other) {
    return old >= data ? old - data : old + other;
  });
  add<T>(table, "inc", "u", "inc",
         [](T old, T limit, T) { return old >= limit ? 0 : old + 1; });
  add<T>(table, "dec", "u", "dec", [](T old, T limit, T) {
    return old == 0 || old > limit ? limit : old - 1;
  });
  add<T>(table, "and", "b", "and", [](T old, T data, T) { return old & data; });
  add<T>(table, "or", "b", "or", [](T old, T data, T) { return old | data; });
  add<T>(table, "xor", "b", "xor", [](T old, T data, T) { return old ^ data; });
  add<T>(table, "mskor", "b", "",
         [](T old, T mask, T bits) { return (old & ~mask) | bits; });
  add<T>(table, "min", "u", "umin",
         [](T old, T data, T) { return std::min(old, data); });
  add<T>(table, "max", "u", "umax",
         [](T old, T data, T) { return std::max(old, data); });
  add<Signed>(table, "min", "i", "smin", [](Signed old, Signed data, Signed) {
    return std::min(old, data);
  });
  add<Signed>(table, "max", "i", "smax", [](Signed old, Signed data, Signed) {
    return std::max(old, data);
  });

  add<Float>(table, "add", "f", "",
             [](Float old, Float data, Float) { return old + data; });
  add<Float>(table, "min min_num", "f", "fmin",
             [](Float old, Float data, Float) {
               return extremeNumber<false>(old, data);
             });
  add<Float>(table, "max max_num", "f", "fmax",
             [](Float old, Float data, Float) {
               return extremeNumber<true>(old, data);
             });
  add<Float>(table, "cmpswap cmpst cmpstore", "f", "fcmpswap",
             [](Float old, Float data, Float expected) {
               return old == expected ? data : old;
             });
}

void hsaco::emulator::addAtomicOps(OperationTable &table) {
  addAtomics<uint32_t, float>(table);
  addAtomics<uint64_t, double>(table);
  table.add("ds_append ds_consume", decodeCounter);
  for (StringRef name : {"ds_wrxchg2", "ds_wrxchg2st64", "ds_storexchg_2addr",
                         "ds_storexchg_2addr_stride64"})
    table.add(name + "_rtn_b32 " + name + "_rtn_b64", decodeExchangePair);
  // Each word is stored, less its top bit, if that bit is set.
  add<uint64_t>(
      table, "condxchg32", "b", "", [](uint64_t old, uint64_t data, uint64_t) {
        auto choose = [](uint32_t kept, uint32_t offered) {
          return offered >> 31 ? offered & 0x7fffffff : kept;
        };
        return Make_64(choose(Hi_32(old), Hi_32(data)), choose(old, data));
      });
  add<uint32_t>(
      table, "pk_add", "f16", "", [](uint32_t old, uint32_t data, uint32_t) {
        auto sum = [&](unsigned at) {
          return floatToHalf(halfToFloat(old >> at) + halfToFloat(data >> at))
                 << at;
        };
        return sum(0) | sum(16);
      });
  add<uint32_t>(table, "pk_add", "bf16", "",
                [](uint32_t old, uint32_t data, uint32_t) {
                  auto sum = [&](unsigned at) {
                    return floatToBfloat(bfloatToFloat(old >> at) +
                                         bfloatToFloat(data >> at))
                           << at;
                  };
                  return sum(0) | sum(16);
                });
}
