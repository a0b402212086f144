// Vector loads and stores whose lanes are checked and moved together.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory/Span.h"
#include "Memory/Transfers.h"

using namespace llvm;
using namespace hsaco::emulator;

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

  // Inactive lanes have an active lane's offset, so all can be loaded.
  Row *dst = &wave.vgprs[inst.dst.index];
  alignas(64) Row buffer[words];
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
/// Where each strip of `Width` lanes of a full wave starts in LDS or global
/// memory, if every strip has one address or else consecutive ones. Tiles and
/// rows of arrays are accessed this way, and finding it out takes far less than
/// a `Span`.
template <unsigned Lanes, unsigned Width, unsigned Bytes, bool IsLds>
struct StripStarts {
  using Strip = typename VectorOf<uint32_t, Width>::Type;
  static constexpr unsigned count = Lanes / Width;

  /// Returns false unless the access is of this kind and in bounds.
  HSACO_INLINE bool locate(Wave &wave, const Instruction &inst, Access access) {
    if (!wave.isFull())
      return false;
    const uint32_t *row = inst.rows[slot::address].in(wave.vgprs);
    isUniform = access == Access::Read && row[0] == row[1];
    Strip steps, differences = {};
    for (unsigned lane = 0; lane < Width; ++lane)
      steps[lane] = lane * Bytes;
    steps &= isUniform ? 0 : ~0u;
    const Operand &base = inst.src[slot::base];
    uint32_t least = row[0], most = row[0];
    for (unsigned i = 0; i < count; ++i) {
      offsets[i] = row[Width * i];
      least = std::min(least, offsets[i]);
      most = std::max(most, offsets[i]);
      differences |=
          (*reinterpret_cast<const Strip *>(row + Width * i) - steps) ^
          offsets[i];
    }
    if (!IsLds && !base)
      for (unsigned i = 0; i < count; ++i)
        differences |=
            *reinterpret_cast<const Strip *>(row + maxLanes + Width * i) ^
            row[maxLanes];
    if (!isZero<Width>(differences))
      return false;

    end = uint64_t(most) + (isUniform ? Bytes : Width * Bytes);
    uint64_t start = inst.immediate;
    Group &group = *wave.group;
    if constexpr (IsLds) {
      origin = uintptr_t(group.lds) + start;
      return start + end <= group.ldsBytes;
    }
    start += base ? wave.scalar<uint64_t>(base) : uint64_t(row[maxLanes]) << 32;
    return !(end >> 32) && findOrigin(group, start, least, end, access, origin);
  }

  uint8_t *operator[](unsigned strip) const {
    return reinterpret_cast<uint8_t *>(origin + offsets[strip]);
  }

  uintptr_t origin;
  uint64_t end;
  uint32_t offsets[count];
  bool isUniform;
};
} // namespace

template <bool IsStore, unsigned Lanes, unsigned Width, unsigned Bytes,
          bool IsLds>
static HSACO_INLINE void
moveStrips(Wave &wave, const Instruction &inst,
           const StripStarts<Lanes, Width, Bytes, IsLds> &starts) {
  using Strip = typename VectorOf<uint32_t, Width>::Type;
  constexpr unsigned words = Bytes / 4;
  Row *rows = &wave.vgprs[inst.dstRow];
  if (starts.isUniform) {
    for (unsigned i = 0; i < starts.count; ++i)
      for (unsigned word = 0; word < words; ++word)
        *reinterpret_cast<Strip *>(rows[word] + Width * i) =
            Strip{} + loadElement<4>(starts[i] + 4 * word);
    return;
  }
  // A loop, or the next workgroup, usually takes the same step again.
  uintptr_t ahead = 0;
  if constexpr (!IsLds) {
    uintptr_t first = uintptr_t(starts[0]),
              &last = wave.lastAccess[inst.pc / 4 % wave.lastAccess.size()];
    ahead = first - std::exchange(last, first);
  }
  for (unsigned i = 0; i < starts.count; ++i) {
    if (!IsLds)
      __builtin_prefetch(reinterpret_cast<void *>(uintptr_t(starts[i]) + ahead +
                                                  Width * Bytes - 1));
    uint32_t values[Width * words];
    if (!IsStore)
      std::memcpy(values, starts[i], sizeof(values));
    for (unsigned word = 0; word < words; ++word) {
      Strip &inRegister = *reinterpret_cast<Strip *>(rows[word] + Width * i),
            strip = inRegister;
      for (unsigned lane = 0; lane < Width; ++lane) {
        if constexpr (IsStore)
          values[lane * words + word] = strip[lane];
        else
          strip[lane] = values[lane * words + word];
      }
      if (!IsStore)
        inRegister = strip;
    }
    if (IsStore)
      std::memcpy(starts[i], values, sizeof(values));
  }
}

/// Returns null if the access is not in strips. With `Fuses`, it also runs the
/// second step of a two-address instruction, which differs only in its offset.
template <unsigned Lanes, unsigned Width, unsigned Bytes, bool IsLds,
          bool IsStore, bool Fuses>
static HSACO_INLINE const Instruction *tryStrips(Wave &wave,
                                                 const Instruction &inst) {
  StripStarts<Lanes, Width, Bytes, IsLds> starts;
  if (!starts.locate(wave, inst, IsStore ? Access::Write : Access::Read))
    return nullptr;
  moveStrips<IsStore>(wave, inst, starts);
  const Instruction &second = *inst.next();
  if (!Fuses || second.immediate + starts.end > wave.group->ldsBytes)
    return &second;
  starts.origin += second.immediate - inst.immediate;
  moveStrips<IsStore>(wave, second, starts);
  return second.next();
}

template <unsigned Lanes, unsigned Bytes, bool IsLds, bool IsStore, bool Fuses>
HSACO_AVX2 LLVM_ATTRIBUTE_NOINLINE static const Instruction *
runInStripsOf8(Wave &wave, const Instruction &inst) {
  if (const Instruction *next =
          tryStrips<Lanes, 8, Bytes, IsLds, IsStore, Fuses>(wave, inst))
    return next;
  return inst.kernel(wave, inst);
}

template <unsigned Lanes, unsigned Bytes, bool IsLds, bool IsStore, bool Fuses>
HSACO_AVX512 static const Instruction *
runInStripsOf16(Wave &wave, const Instruction &inst) {
  if (const Instruction *next =
          tryStrips<Lanes, 16, Bytes, IsLds, IsStore, Fuses>(wave, inst))
    return next;
  return runInStripsOf8<Lanes, Bytes, IsLds, IsStore, Fuses>(wave, inst);
}

template <unsigned Lanes, unsigned Bytes, bool IsLds, bool IsStore,
          bool Fuses = false>
static Handler stripHandler(HostIsa host) {
  return host == HostIsa::Avx512
             ? runInStripsOf16<Lanes, Bytes, IsLds, IsStore, Fuses>
             : runInStripsOf8<Lanes, Bytes, IsLds, IsStore, Fuses>;
}

template <unsigned Lanes, unsigned Bytes, bool IsStore>
static void chooseHandler(const Decoding &d, Instruction &inst, bool fuses) {
  if constexpr (IsStore)
    inst.run = inst.kernel = HostVariants<runStore<Lanes, Bytes>>::pick(d.host);
  else
    inst.run = inst.kernel = HostVariants<runLoad<Lanes, Bytes>>::pick(d.host);
  if constexpr (Bytes >= 4) {
    Addressing addressing = inst.detail<MemoryDetails>().addressing;
    if (d.host == HostIsa::Portable)
      return;
    if (addressing == Addressing::Global)
      inst.run = stripHandler<Lanes, Bytes, false, IsStore>(d.host);
    else if (addressing == Addressing::Lds)
      inst.run =
          fuses ? stripHandler<Lanes, Bytes, true, IsStore, Bytes <= 8>(d.host)
                : stripHandler<Lanes, Bytes, true, IsStore>(d.host);
  }
}

template <unsigned Lanes, unsigned Bytes, unsigned... Larger>
static void chooseBySize(const Decoding &d, Instruction &inst, bool fuses) {
  if constexpr (sizeof...(Larger) > 0)
    if (inst.bytes > Bytes)
      return chooseBySize<Lanes, Larger...>(d, inst, fuses);
  if (inst.detail<MemoryDetails>().access == Access::Write)
    chooseHandler<Lanes, Bytes, true>(d, inst, fuses);
  else
    chooseHandler<Lanes, Bytes, false>(d, inst, fuses);
}

void hsaco::emulator::chooseTransferHandler(const Decoding &d,
                                            Instruction &inst,
                                            bool startsPair) {
  // Observers must see each step on its own.
  bool fuses = startsPair && !d.context.variant.isObserved;
  inst.rows[slot::address] = SourceRows::ofVgpr(inst.src[slot::address].index);
  inst.dstRow = (inst.dst ? inst.dst : inst.src[slot::data]).index;
  if (d.lanes == 32)
    chooseBySize<32, 1, 2, 4, 8, 12, 16>(d, inst, fuses);
  else
    chooseBySize<64, 1, 2, 4, 8, 12, 16>(d, inst, fuses);
}
