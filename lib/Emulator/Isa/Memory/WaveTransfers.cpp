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
/// Where each chunk of a full wave starts in LDS or global memory, if every
/// chunk has one address or else consecutive ones. Tiles and rows of arrays are
/// accessed this way, and finding it out takes far less than a `Span`.
template <unsigned Lanes, unsigned Bytes, bool IsLds>
struct ChunkStarts {
  /// Returns false unless the access is of this kind and in bounds.
  HSACO_INLINE bool locate(Wave &wave, const Instruction &inst, Access access) {
    if (wave.exec<Lanes>() != allLanes(Lanes))
      return false;
    const uint32_t *row = wave.vgprs[inst.src[slot::address].index];
    isUniform = access == Access::Read && row[0] == row[1];
    Chunk steps = Chunk{0, 1, 2, 3, 4, 5, 6, 7} * Bytes & (isUniform ? 0 : ~0u),
          differences = {};
    uint32_t least = row[0], most = row[0];
    for (unsigned i = 0; i < Lanes / 8; ++i) {
      offsets[i] = row[8 * i];
      least = std::min(least, offsets[i]);
      most = std::max(most, offsets[i]);
      differences |= (chunks(row)[i] - steps) ^ offsets[i];
    }
    if (!isZero(differences))
      return false;
    end = uint64_t(most) + (isUniform ? Bytes : 8 * Bytes);
    uint64_t start = inst.immediate;

    Group &group = *wave.group;
    if constexpr (IsLds) {
      if (start + end > group.ldsBytes)
        return false;
      origin = uintptr_t(group.lds) + start;
    } else {
      const uint32_t *highs = row + maxLanes;
      const Operand &base = inst.src[slot::base];
      if (end >> 32 ||
          (!base && !hasOneValue<Lanes>(highs, allLanes(Lanes), highs[0])))
        return false;
      start += base ? wave.scalar<uint64_t>(base) : uint64_t(highs[0]) << 32;
      if (!findOrigin(group, start, least, end, access, origin))
        return false;
    }

    return true;
  }

  uint8_t *operator[](unsigned chunk) const {
    return reinterpret_cast<uint8_t *>(origin + offsets[chunk]);
  }

  uintptr_t origin;
  uint64_t end;
  uint32_t offsets[Lanes / 8];
  bool isUniform;
};
} // namespace

template <bool IsStore, unsigned Lanes, unsigned Bytes, bool IsLds>
static HSACO_INLINE void
moveChunks(Wave &wave, const Instruction &inst,
           const ChunkStarts<Lanes, Bytes, IsLds> &starts) {
  constexpr unsigned words = Bytes / 4;
  Row *rows =
      &wave.vgprs[IsStore ? inst.src[slot::data].index : inst.dst.index];
  if (starts.isUniform) {
    for (unsigned i = 0; i < Lanes / 8; ++i)
      for (unsigned word = 0; word < words; ++word)
        chunks(rows[word])[i] = Chunk{} + loadElement<4>(starts[i] + 4 * word);
    return;
  }
  // A loop, or the next workgroup, usually takes the same step again.
  uintptr_t ahead = 0;
  if constexpr (!IsLds) {
    uintptr_t first = uintptr_t(starts[0]),
              &last = wave.lastAccess[inst.pc / 4 % wave.lastAccess.size()];
    ahead = first - std::exchange(last, first);
  }
  for (unsigned i = 0; i < Lanes / 8; ++i) {
    if (!IsLds)
      __builtin_prefetch(reinterpret_cast<void *>(uintptr_t(starts[i]) + ahead +
                                                  8 * Bytes - 1));
    uint32_t values[8 * words];
    if (!IsStore)
      std::memcpy(values, starts[i], sizeof(values));
    for (unsigned word = 0; word < words; ++word)
      for (unsigned lane = 0; lane < 8; ++lane) {
        uint32_t &inMemory = values[lane * words + word],
                 &inRegister = rows[word][8 * i + lane];
        (IsStore ? inMemory : inRegister) = IsStore ? inRegister : inMemory;
      }
    if (IsStore)
      std::memcpy(starts[i], values, sizeof(values));
  }
}

template <unsigned Lanes, unsigned Bytes, bool IsLds, bool IsStore,
          bool IsObserved>
HSACO_AVX2 static const Instruction *runInChunks(Wave &wave,
                                                 const Instruction &inst) {
  constexpr Access access = IsStore ? Access::Write : Access::Read;
  ChunkStarts<Lanes, Bytes, IsLds> starts;
  if (!starts.locate(wave, inst, access))
    return inst.kernel(wave, inst);

  moveChunks<IsStore>(wave, inst, starts);

  // The second step of a two-address instruction differs only in its offset.
  // Observers must see it on its own.
  const Instruction &second = *inst.next();
  if (!IsLds || IsObserved || Bytes > 8 || second.counts ||
      second.immediate + starts.end > wave.group->ldsBytes)
    return &second;
  starts.origin += second.immediate - inst.immediate;

  moveChunks<IsStore>(wave, second, starts);
  return second.next();
}

template <unsigned Lanes, unsigned Bytes, bool IsStore>
static Handler chooseHandler(Decoding &d, Addressing addressing) {
  Handler general = IsStore
                        ? HostVariants<runStore<Lanes, Bytes>>::pick(d.useAvx2)
                        : HostVariants<runLoad<Lanes, Bytes>>::pick(d.useAvx2);
  d.inst.kernel = general;
  if constexpr (Bytes >= 4) {
    if (d.useAvx2 && addressing == Addressing::Global)
      return runInChunks<Lanes, Bytes, false, IsStore, false>;
    if (d.useAvx2 && addressing == Addressing::Lds)
      return Bytes <= 8 && d.context.variant.isObserved
                 ? runInChunks<Lanes, Bytes, true, IsStore, Bytes <= 8>
                 : runInChunks<Lanes, Bytes, true, IsStore, false>;
  }
  return general;
}

template <unsigned Lanes, unsigned Bytes, unsigned... Larger>
static Handler chooseBySize(Decoding &d, Addressing addressing, bool isStore) {
  if constexpr (sizeof...(Larger) > 0)
    if (d.inst.bytes > Bytes)
      return chooseBySize<Lanes, Larger...>(d, addressing, isStore);
  return isStore ? chooseHandler<Lanes, Bytes, true>(d, addressing)
                 : chooseHandler<Lanes, Bytes, false>(d, addressing);
}

void hsaco::emulator::chooseTransferHandler(Decoding &d, Addressing addressing,
                                            bool isStore) {
  d.inst.run =
      d.lanes == 32
          ? chooseBySize<32, 1, 2, 4, 8, 12, 16>(d, addressing, isStore)
          : chooseBySize<64, 1, 2, 4, 8, 12, 16>(d, addressing, isStore);
}
