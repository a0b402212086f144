// Instructions that move values between lanes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestKernel.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace hsaco::emulator;

/// The code finds 100 plus the lane's number in v1, and -1 in v2.
static void expectLanes(Machine machine, StringRef code,
                        function_ref<int(int)> expected) {
  SCOPED_TRACE(machine.chip.str() + ": " + code.str());
  TestKernel kernel(
      machine,
      "v_xad_u32 v1, v0, 0, 50; v_xad_u32 v1, v1, 0, 50; v_mov_b32 v2, -1;" +
          code.str());
  std::vector<int> actual, wanted;
  for (uint64_t result : kernel.results()) {
    wanted.push_back(expected(int(actual.size())));
    actual.push_back(int(result));
  }
  EXPECT_EQ(actual, wanted);
}

TEST(CrossLane, Dpp) {
  for (Machine machine : allMachines) {
    expectLanes(machine, "v_mov_b32_dpp v2, v1 quad_perm:[1,0,3,2]",
                [](int i) { return 100 + (i ^ 1); });
    expectLanes(machine, "v_mov_b32_dpp v2, v1 row_shr:3",
                [](int i) { return i % 16 < 3 ? -1 : 97 + i; });
    expectLanes(machine, "v_mov_b32_dpp v2, v1 row_shl:1 bound_ctrl:1",
                [](int i) { return i % 16 == 15 ? 0 : 101 + i; });
    expectLanes(machine,
                "v_mov_b32_dpp v2, v1 row_mirror row_mask:2 bank_mask:1",
                [](int i) { return i >= 16 && i < 20 ? 147 - i : -1; });
  }
  expectLanes(gfx942, "v_subrev_u32_dpp v2, v0, v1 wave_ror:1",
              [](int i) { return i ? 101 : 37; });
  expectLanes(gfx942, "v_mov_b32_dpp v2, v1 row_bcast:31 row_mask:12",
              [](int i) { return i < 32 ? -1 : 131; });
  expectLanes(gfx942, "v_mov_b32_dpp v2, v1 row_bcast:15 row_mask:10",
              [](int i) { return i & 16 ? 99 + i / 16 * 16 : -1; });
  expectLanes(gfx1100, "v_mov_b32_dpp v2, v1 dpp8:[7,7,7,7,0,0,0,0]",
              [](int i) { return 100 + i / 8 * 8 + (i & 4 ? 0 : 7); });
}

TEST(CrossLane, InactiveSources) {
  auto inLaneZero = [](StringRef code, int expected) {
    expectLanes(gfx1100,
                "s_mov_b32 exec_lo, 1;" + code.str() +
                    "; s_mov_b32 exec_lo, -1",
                [&](int i) { return i ? -1 : expected; });
  };
  inLaneZero("v_mov_b32_dpp v2, v1 row_xmask:1", -1);
  inLaneZero("v_mov_b32_dpp v2, v1 row_xmask:1 bound_ctrl:1", 0);
  inLaneZero("v_mov_b32_dpp v2, v1 row_xmask:1 fi:1", 101);
  inLaneZero("v_mov_b32 v3, 4; ds_bpermute_b32 v2, v3, v1", 0);
  inLaneZero("v_permlanex16_b32 v2, v1, 2, 0 op_sel:[1,0]", 118);
  inLaneZero("v_readlane_b32 s10, v1, 9; v_mov_b32 v2, s10", 109);
}

TEST(CrossLane, PermutesStayInTheirHalfOnGfx10AndGfx11) {
  const char *reverse = "v_xor_b32 v3, 63, v0; v_lshlrev_b32 v3, 2, v3; "
                        "ds_bpermute_b32 v2, v3, v1";
  for (Machine machine : {gfx942, gfx1201Wide})
    expectLanes(machine, reverse, [](int i) { return 163 - i; });
  for (Machine machine : {gfx1030Wide, gfx1100Wide, gfx1201})
    expectLanes(machine, reverse, [](int i) { return 100 + (i ^ 31); });
  expectLanes(gfx1100Wide, "v_permlane64_b32 v2, v1",
              [](int i) { return 100 + (i ^ 32); });
}

TEST(CrossLane, OtherPermutes) {
  expectLanes(gfx942,
              "v_lshlrev_b32 v3, 2, v0; ds_permute_b32 v2, v3, v1 offset:4",
              [](int i) { return i ? 99 + i : 163; });
  expectLanes(gfx942, "ds_swizzle_b32 v2, v1 offset:swizzle(SWAP,16)",
              [](int i) { return 100 + (i ^ 16); });
  expectLanes(gfx942, "ds_swizzle_b32 v2, v1 offset:swizzle(BROADCAST,8,3)",
              [](int i) { return 103 + i / 8 * 8; });
  expectLanes(gfx950, "v_permlane32_swap_b32 v2, v1",
              [](int i) { return i < 32 ? -1 : 68 + i; });
  expectLanes(gfx950, "v_permlane16_swap_b32 v1, v2",
              [](int i) { return i & 16 ? -1 : 116 + i; });
  expectLanes(gfx1030, "v_permlane16_b32 v2, v1, 0, -1",
              [](int i) { return 100 + i / 16 * 16 + (i & 8 ? 15 : 0); });
  expectLanes(gfx1201, "v_permlanex16_var_b32 v2, v1, v0",
              [](int i) { return 100 + (i ^ 16); });
}

TEST(CrossLane, LaneMasks) {
  for (Machine machine : allMachines) {
    expectLanes(machine,
                "v_mbcnt_lo_u32_b32 v2, -1, 0; v_mbcnt_hi_u32_b32 v2, -1, v2",
                [](int i) { return i; });
    expectLanes(machine, "v_writelane_b32 v2, 7, 30",
                [](int i) { return i == 30 ? 7 : -1; });
    expectLanes(machine,
                "s_mov_b64 s[10:11], exec; v_cmpx_le_u32 20, v0; "
                "v_readfirstlane_b32 s12, v1;"
                "v_mov_b32 v2, s12; s_mov_b64 exec, s[10:11]",
                [](int i) { return i < 20 ? -1 : 120; });
  }
}
