// The profile of access patterns whose counts follow from AMD's documentation.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Emulator/Isa/Profile.h"
#include "TestKernel.h"

#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"

using namespace llvm;
using namespace hsaco::emulator;

/// The cost of `code`, without the test kernel's own instructions.
static Cost costOf(Machine machine, StringRef code) {
  TestKernel kernel(machine, code);
  Profile profile;
  kernel.buffer.resize(1 << 14);
  kernel.dispatch.ldsBytes = 1 << 16;
  kernel.dispatch.profile = &profile;
  kernel.results();
  std::map<uint64_t, Cost> costs = profile.take();
  EXPECT_TRUE(profile.take().empty());
  Cost total;
  for (const auto &[pc, cost] : drop_end(drop_begin(costs), 3))
    total += cost;
  return total;
}

/// Each lane has its number times `stride` in v1.
static Cost strided(Machine machine, unsigned stride, StringRef access) {
  return costOf(
      machine, formatv("v_mul_u32_u24 v1, {0}, v0; {1}", stride, access).str());
}

TEST(Profile, CountsInstructionsByClass) {
  Cost cost = costOf(
      gfx942,
      "s_mov_b32 s20, 1; again: s_nop 0; s_load_dword s21, s[4:5]; s_waitcnt "
      "0; s_mov_b64 exec, 0xffff;"
      "v_pk_fma_f32 v[4:5], v[4:5], v[4:5], v[4:5]; s_mov_b64 exec, -1; "
      "ds_read2_b32 v[6:7], v0 offset1:1; scratch_store_dword off, v0, off;"
      "v_mfma_f32_16x16x16_f16 v[8:11], v[4:5], v[6:7], 0; s_sub_u32 s20, s20, "
      "1; s_cbranch_scc0 again");
  for (auto [metric, count] : {std::pair(Metric::Instructions, 23u),
                               {Metric::ScalarAlu, 7},
                               {Metric::Other, 4},
                               {Metric::ScalarMemory, 2},
                               {Metric::VectorAlu, 2},
                               {Metric::Lds, 2},
                               {Metric::VectorMemory, 2},
                               {Metric::Matrix, 2},
                               {Metric::Branch, 2},
                               {Metric::Lanes, 6 * 64},
                               {Metric::ActiveLanes, 2 * (16 + 64 + 64)},
                               {Metric::Flops, 2 * 16 * 4},
                               {Metric::MatrixOperations, 2 * 2 * 16 * 16 * 16},
                               {Metric::LdsBytes, 2 * 64 * 8},
                               {Metric::ScratchBytes, 2 * 64 * 4},
                               {Metric::GlobalBytesFetched, 0}})
    EXPECT_EQ(cost[metric], count) << metricName(metric).str();
}

TEST(Profile, CountsBankConflicts) {
  struct Pattern {
    Machine machine;
    unsigned stride;
    const char *access;
    unsigned conflicts;
  };
  const char *word = "ds_read_b32 v4, v1", *two = "ds_read_b64 v[4:5], v1",
             *four = "ds_read_b128 v[4:7], v1";
  for (Pattern pattern : std::initializer_list<Pattern>{
           // 32 banks, and each half of the wave on its own.
           {gfx942, 4, word, 0},
           {gfx942, 0, word, 0},
           {gfx942, 8, word, 2},
           {gfx942, 128, word, 2 * 31},
           {gfx942, 132, word, 0},
           {gfx942, 1, "ds_read_u8 v4, v1", 0},
           {gfx942, 128, "ds_read2_b32 v[4:5], v1 offset1:1", 4 * 31},
           {gfx942, 0, "ds_add_u32 v1, v0", 2 * 31},
           // Four phases of 16 lanes, and eight of 8.
           {gfx942, 8, two, 0},
           {gfx942, 128, two, 4 * 15},
           {gfx942, 136, two, 0},
           {gfx942, 16, four, 0},
           {gfx942, 128, four, 8 * 7},
           {gfx942, 32, "ds_write_b128 v1, v[4:7]", 8},
           // 64 banks.
           {gfx950, 8, word, 1},
           {gfx950, 128, word, 31},
           {gfx950, 256, word, 63},
           {gfx950, 256, two, 2 * 31},
           {gfx950, 256, four, 4 * 15},
           {gfx1100, 4, word, 0},
           {gfx1100, 128, word, 31}})
    EXPECT_EQ(strided(pattern.machine, pattern.stride,
                      pattern.access)[Metric::LdsConflicts],
              pattern.conflicts)
        << pattern.machine.chip.str() << ", stride " << pattern.stride << ": "
        << pattern.access;
}

TEST(Profile, WideLdsLoadsPairLanesThatAreNotAdjacent) {
  // Lanes 0 and 20 share a phase of a load, and lanes 0 and 4 one of a store.
  auto conflicts = [](unsigned lanes, StringRef access) {
    return strided(gfx942, 128,
                   formatv("s_mov_b64 exec, {0}; {1}", lanes, access)
                       .str())[Metric::LdsConflicts];
  };
  EXPECT_EQ(conflicts(0x100001, "ds_read_b128 v[4:7], v1"), 1u);
  EXPECT_EQ(conflicts(0x11, "ds_read_b128 v[4:7], v1"), 0u);
  EXPECT_EQ(conflicts(0x100001, "ds_write_b128 v1, v[4:7]"), 0u);
  EXPECT_EQ(conflicts(0x11, "ds_write_b128 v1, v[4:7]"), 1u);
}

TEST(Profile, AnInstructionMayChangeItsPattern) {
  // Strides of 128, 64 and 32 bytes.
  Cost cost = strided(
      gfx1100, 128,
      "s_mov_b32 s20, 2; again: ds_read_b32 v4, v1; global_load_dword v4, v1, "
      "s[4:5];"
      "v_lshrrev_b32 v1, 1, v1; s_sub_u32 s20, s20, 1; s_cbranch_scc0 again");
  EXPECT_EQ(cost[Metric::LdsConflicts], 31u + 15 + 7);
  EXPECT_EQ(cost[Metric::GlobalBytesFetched], 32u * (128 + 64 + 32));
}

TEST(Profile, CountsBytesUsedAndFetched) {
  auto bytes = [](Machine machine, unsigned stride, StringRef before = "") {
    Cost cost = strided(machine, stride,
                        before.str() + "global_load_dword v4, v1, s[4:5]");
    return std::pair<unsigned, unsigned>(cost[Metric::GlobalBytesUsed],
                                         cost[Metric::GlobalBytesFetched]);
  };
  EXPECT_EQ(bytes(gfx942, 4), std::pair(256u, 256u));
  EXPECT_EQ(bytes(gfx942, 4, "v_add_u32 v1, 4, v1;"), std::pair(256u, 384u));
  EXPECT_EQ(bytes(gfx942, 4, "v_xor_b32 v1, 252, v1;"), std::pair(256u, 256u));
  EXPECT_EQ(bytes(gfx942, 0), std::pair(4u, 128u));
  EXPECT_EQ(bytes(gfx942, 8), std::pair(256u, 512u));
  EXPECT_EQ(bytes(gfx942, 256), std::pair(256u, 64u * 128));
  EXPECT_EQ(bytes(gfx90a, 256), std::pair(256u, 64u * 64));
  EXPECT_EQ(bytes(gfx1100, 256), std::pair(128u, 32u * 128));
}
