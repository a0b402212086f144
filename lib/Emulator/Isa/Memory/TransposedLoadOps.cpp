// Loads that hand each lane a column of what the lanes read as rows.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/OperationTable.h"
#include "Memory/Transfers.h"

using namespace llvm;
using namespace hsaco::emulator;

template <unsigned Width>
static uint32_t elementOf(const LaneData &data, unsigned element) {
  unsigned word = element * Width / 32;
  uint64_t window =
      Make_64(data.words[std::min(word + 1, 3u)], data.words[word]);
  return window >> element * Width % 32 & maskTrailingOnes<uint32_t>(Width);
}

/// Each `Columns` lanes read a matrix of that many columns, row after row, and
/// then each takes one column. An element has `Width` bits. If only half of a
/// wave64 reads, the other half takes the second half of each column.
template <unsigned Width, unsigned Columns>
static const Instruction *runTransposedLoad(Wave &wave,
                                            const Instruction &inst) {
  if (!wave.exec())
    return inst.next();
  if (wave.exec() != allLanes(wave.lanes))
    return wave.fail(
        inst, Fault::Kind::IllegalInstruction,
        "a transposed load needs every lane of the wave to be active");
  unsigned readers = popcount(accessingLanes(wave, inst));
  LaneData loaded[maxLanes];
  for (unsigned lane = 0; lane < readers; ++lane)
    if (!loadLane(wave, inst, lane, loaded[lane]))
      return nullptr;

  unsigned rows = 8 * inst.bytes / Width,
           rowsPerLane = rows * readers / wave.lanes;
  for (unsigned lane = 0; lane < wave.lanes; ++lane) {
    const LaneData *matrix = &loaded[lane % readers / Columns * Columns];
    std::array<uint32_t, 5> column{};
    for (unsigned i = 0; i < rowsPerLane; ++i) {
      unsigned position =
          (lane / readers * rowsPerLane + i) * Columns + lane % Columns;
      uint64_t placed =
          uint64_t(elementOf<Width>(matrix[position / rows], position % rows))
          << i * Width % 32;
      column[i * Width / 32] |= Lo_32(placed);
      column[i * Width / 32 + 1] |= Hi_32(placed);
    }
    for (unsigned word = 0; word < inst.dst.count; ++word)
      wave.vgprs[inst.dst.index + word][lane] = column[word];
  }
  return inst.next();
}

void hsaco::emulator::addTransposedLoadOps(OperationTable &table) {
  auto add = [&](StringRef name, unsigned bytes, Handler run) {
    table.add(name, [=](Decoding &d) {
      bool isLds = d.mnemonic.starts_with("ds_");
      MemoryDetails details =
          takeLoad(d, isLds ? Addressing::Lds : Addressing::Global, bytes);
      details.usesLowLanes = !isLds;
      d.inst.details = d.keep(details);
      d.inst.run = run;
    });
  };
  add("ds_read_b64_tr_b16", 8, runTransposedLoad<16, 16>);
  add("ds_read_b64_tr_b8", 8, runTransposedLoad<8, 16>);
  add("ds_read_b64_tr_b4", 8, runTransposedLoad<4, 16>);
  add("ds_read_b96_tr_b6", 12, runTransposedLoad<6, 16>);
  add("global_load_tr_b64", 8, runTransposedLoad<8, 8>);
  add("global_load_tr_b128", 16, runTransposedLoad<16, 8>);
}
