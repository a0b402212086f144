// Loads, stores and atomics, and their bounds.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestKernel.h"

#include "gmock/gmock.h"

#include <thread>

using namespace llvm;
using namespace hsaco::emulator;
using testing::Each;
using testing::HasSubstr;

static uint64_t pair(uint32_t low, uint32_t high) { return Make_64(high, low); }

/// The code finds four times the thread's number in v1, and zeros in v[2:3].
static std::string prepared(StringRef code) {
  return "v_lshlrev_b32 v1, 2, v0; v_mov_b32 v2, 0; v_mov_b32 v3, 0;" +
         code.str();
}

static void expectThreads(Machine machine, StringRef code,
                          function_ref<uint64_t(unsigned)> expected) {
  SCOPED_TRACE(machine.chip.str() + ": " + code.str());
  for (unsigned threads : {machine.lanes, machine.lanes - 5}) {

    std::vector<uint64_t> wanted;
    for (unsigned i = 0; i < threads; ++i)
      wanted.push_back(expected(i));
    forEachHostIsa([&] {
      TestKernel kernel(machine, prepared(code));
      kernel.setThreads(threads);
      EXPECT_EQ(kernel.results(), wanted);
    });
  }
}

TEST(Memory, GlobalLoads) {
  for (Machine machine : allMachines) {
    expectThreads(machine, "global_load_dword v2, v1, s[4:5] offset:8",
                  [](unsigned i) { return 102 + i; });
    expectThreads(machine, "global_load_dwordx2 v[2:3], v1, s[4:5]",
                  [](unsigned i) { return pair(100 + i, 101 + i); });
    expectThreads(machine, "global_load_sbyte v2, v3, s[4:5] offset:400",
                  [](unsigned) { return uint32_t(200 - 256); });
    // The lanes' addresses differ in their high words.
    expectThreads(machine,
                  "v_add_co_u32 v4, VCC, v31, s4; v_mov_b32 v5, s5; "
                  "v_cndmask_b32 v6, 0, 1, VCC;"
                  "v_add3_u32 v5, v5, v6, 0; flat_load_dword v2, v[4:5]",
                  [](unsigned i) { return 100 + 2 * i; });
  }
}

TEST(Memory, EachEightLanesMayGoElsewhere) {
  for (Machine machine : {gfx942, gfx1100}) {
    expectThreads(
        machine,
        "v_and_b32 v1, 0xe0, v1; global_load_dwordx2 v[2:3], v1, s[4:5]",
        [](unsigned i) { return pair(100 + i / 8 * 8, 101 + i / 8 * 8); });
    expectThreads(machine,
                  "ds_write_b32 v1, v0; v_and_b32 v2, 28, v1; ds_read2_b32 "
                  "v[2:3], v2 offset0:3 offset1:5",
                  [](unsigned i) { return pair(3 + i % 8, 5 + i % 8); });
    expectThreads(
        machine,
        "v_and_b32 v4, 7, v0; v_lshlrev_b32 v4, 4, v4; global_load_dwordx4 "
        "v[2:5], v4, s[4:5]; v_mov_b32 v3, v5",
        [](unsigned i) { return pair(100 + i % 8 * 4, 103 + i % 8 * 4); });
  }
}

TEST(Memory, HalfLoadsClearTheOtherHalfWithEcc) {
  const char *code =
      "v_mov_b32 v2, -1; global_load_short_d16_hi v2, v1, s[4:5]";
  expectThreads(gfx942, code, [](unsigned i) { return (100 + i) << 16; });
  expectThreads(gfx1030, code,
                [](unsigned i) { return (100 + i) << 16 | 0xffff; });
}

TEST(Memory, LdsAndScratch) {
  for (Machine machine : allMachines) {
    expectThreads(
        machine,
        "ds_write_b32 v1, v0; ds_read2_b32 v[2:3], v2 offset0:3 offset1:5",
        [](unsigned) { return pair(3, 5); });
    expectThreads(machine,
                  "ds_write_b32 v1, v0; s_mov_b64 s[10:11], src_shared_base; "
                  "v_mov_b32 v4, v1;"
                  "v_mov_b32 v5, s11; flat_load_dword v2, v[4:5]",
                  [](unsigned i) { return i; });
    expectThreads(machine,
                  "scratch_store_dword v1, v0, off; s_mov_b64 s[10:11], "
                  "src_private_base; v_mov_b32 v4, v1;"
                  "v_mov_b32 v5, s11; flat_load_dword v2, v[4:5]",
                  [](unsigned i) { return i; });
  }
  // The scalar offset of a swizzled buffer counts bytes of the whole wave.
  expectThreads(
      gfx90a,
      "s_mov_b32 s10, 512; buffer_store_dword v0, off, s[0:3], s10 offset:4;"
      "v_mov_b32 v4, 12; buffer_load_dword v2, v4, s[0:3], 0 offen",
      [](unsigned i) { return i; });
  expectThreads(
      gfx942,
      "s_mov_b32 m0, 0; global_load_lds_dword v1, s[4:5]; ds_read_b32 v2, v1",
      [](unsigned i) { return 100 + i; });
}

TEST(Memory, TransposedLoadGivesEachLaneAColumn) {
  // Every 16-bit element of LDS holds its own index.
  TestKernel kernel(gfx950,
                    prepared("ds_write_b16 v31, v1; v_add_u32 v1, 1, v1; "
                             "ds_write_b16 v31, v1 offset:2;"
                             "v_add_u32 v1, 1, v1; ds_write_b16 v31, v1 "
                             "offset:4; v_add_u32 v1, 1, v1; ds_write_b16 v31, "
                             "v1 offset:6; ds_read_b64_tr_b16 v[2:3], v31"));
  kernel.dispatch.ldsBytes = 512;
  std::vector<uint64_t> results = kernel.results();
  EXPECT_EQ(results[5], 0x0035'0025'0015'0005u);
  EXPECT_EQ(results[16], 0x0070'0060'0050'0040u);
}

TEST(Memory, FreshStateIsPoison) {
  for (Machine machine : allMachines) {
    for (const char *code :
         {"v_mov_b32 v2, v9; v_mov_b32 v3, s40; v_mov_b32 v9, 0; s_mov_b32 "
          "s40, 0",
          "v_mov_b32 v1, 64; ds_read_b32 v2, v1; scratch_load_dword v3, v1, "
          "off;"
          "ds_write_b32 v1, v1; scratch_store_dword v1, v1, off"}) {
      TestKernel kernel(machine, code);
      for (unsigned run = 0; run < 2; ++run)
        EXPECT_THAT(kernel.results(), Each(pair(poisonWord, poisonWord)))
            << code;
    }
  }
}

TEST(Memory, BuffersCheckTheirRange) {
  std::string descriptor = "s_mov_b64 s[12:13], s[4:5]; s_mov_b32 s14, 22; "
                           "s_mov_b32 s15, 0x31027000; s_mov_b32 s16, 8;";
  for (Machine machine : allMachines) {
    expectThreads(machine,
                  descriptor +
                      "buffer_load_dwordx2 v[2:3], v1, s[12:15], s16 offen",
                  [](unsigned i) {
                    return pair(i < 5 ? 102 + i : 0, i < 4 ? 103 + i : 0);
                  });
    expectThreads(machine,
                  descriptor + "buffer_store_dword v0, v1, s[12:15], s16 offen;"
                               "global_load_dword v2, v1, s[4:5] offset:8",
                  [](unsigned i) { return i < 5 ? i : 102 + i; });
    expectThreads(machine,
                  descriptor + "s_buffer_load_dwordx2 s[10:11], s[12:15], 16; "
                               "v_mov_b32 v2, s10; v_mov_b32 v3, s11",
                  [](unsigned) { return 104; });
  }
}

TEST(Memory, AccessPastAnAllocationNamesItsThread) {
  TestKernel kernel(gfx942,
                    prepared("global_store_dword v1, v0, s[4:5] offset:400"));
  Fault fault = kernel.fault();
  EXPECT_EQ(fault.kind, Fault::Kind::GlobalAccess);
  EXPECT_EQ(fault.address, TestKernel::bufferAddress + 512);
  EXPECT_EQ(fault.size, 4u);
  EXPECT_TRUE(fault.isWrite);
  EXPECT_EQ(kernel.workgroup.position().thread[0], 28u);
  EXPECT_EQ(kernel.workgroup.position().instruction,
            "global_store_dword v1, v0, s[4:5] offset:400");
}

TEST(Memory, ReadOnlyAndPrivateMemoryAreGuarded) {
  EXPECT_TRUE(
      TestKernel(
          gfx942,
          prepared("v_mov_b32 v2, 0x1000; global_store_dword v[2:3], v0, off"))
          .fault()
          .isWrite);
  Fault fault =
      TestKernel(gfx1100, prepared("scratch_load_b32 v2, v1, off offset:200"))
          .fault();
  EXPECT_EQ(fault.kind, Fault::Kind::PrivateAccess);
  EXPECT_THAT(fault.detail, HasSubstr("offset 256"));
}

TEST(Memory, OnlyAnAlignedLoadMayHaveBeenWidened) {
  TestKernel aligned(
      gfx942, prepared("global_load_dwordx2 v[2:3], v2, s[4:5] offset:8"));
  aligned.buffer.resize(3);
  EXPECT_THAT(aligned.results(), Each(pair(102, poisonWord)));

  TestKernel unaligned(
      gfx942, prepared("global_load_dwordx2 v[2:3], v2, s[4:5] offset:4"));
  unaligned.buffer.resize(2);
  EXPECT_EQ(unaligned.fault().kind, Fault::Kind::GlobalAccess);

  TestKernel scalar(gfx942, "s_load_dwordx2 s[10:11], s[4:5], 4; v_mov_b32 v2, "
                            "s10; v_mov_b32 v3, s11");
  scalar.buffer.resize(2);
  EXPECT_THAT(scalar.results(), Each(pair(101, poisonWord)));
}

TEST(Memory, Atomics) {
  expectThreads(gfx942,
                "v_mov_b32 v4, 2; global_atomic_add v2, v3, v4, s[4:5] sc0",
                [](unsigned i) { return 100 + 2 * i; });
  expectThreads(gfx1201,
                "v_mov_b32 v4, 101; global_atomic_inc_u32 v2, v3, v4, s[4:5] "
                "th:TH_ATOMIC_RETURN",
                [](unsigned i) { return (100 + i) % 102; });
  expectThreads(gfx1030,
                "v_mov_b32 v4, 7; v_mov_b32 v5, 100; global_atomic_cmpswap v2, "
                "v3, v[4:5], s[4:5] glc",
                [](unsigned i) { return i ? 7 : 100; });
  TestKernel counter(
      gfx1100, prepared("ds_store_b32 v3, v3; s_mov_b32 m0, 0; ds_append v2; "
                        "ds_append v2; ds_consume v2; ds_consume v3"));
  EXPECT_THAT(counter.results(), Each(pair(64, 32)));
  // gfx11 exchanged the operands.
  std::string start = "ds_write_b32 v3, v3; v_mov_b32 v4, 7;";
  expectThreads(gfx90a, start + "ds_cmpst_rtn_b32 v2, v3, v3, v4",
                [](unsigned i) { return i ? 7 : 0; });
  expectThreads(gfx1100, start + "ds_cmpstore_rtn_b32 v2, v3, v4, v3",
                [](unsigned i) { return i ? 7 : 0; });
  expectThreads(
      gfx942,
      "ds_write_b32 v3, v3; v_mov_b32 v4, 1.0; ds_add_rtn_f32 v2, v3, v4",
      [](unsigned i) { return bit_cast<uint32_t>(float(i)); });
}

TEST(Memory, AnAtomicOnTheLastByteUsesItsWholeWord) {
  TestKernel kernel(gfx942,
                    prepared("ds_write_b8 v3, v3 offset:4; ds_or_b32 v3, v0 "
                             "offset:4; ds_read_u8 v2, v3 offset:4"));
  kernel.dispatch.ldsBytes = 5;
  EXPECT_THAT(kernel.results(), Each(63u));
}

TEST(Memory, AtomicsAreAtomicForTheHost) {
  constexpr unsigned rounds = 4000;
  TestKernel kernel(
      gfx942,
      prepared(
          "v_mov_b32 v4, 1; s_mov_b32 s10, 4000; again: global_atomic_add v3, "
          "v4, s[4:5];"
          "s_sub_u32 s10, s10, 1; s_cmp_lg_u32 s10, 0; s_cbranch_scc1 again"));
  std::atomic<bool> isDone = false;
  uint32_t hostAdded = 0;
  std::thread host([&] {
    for (; !isDone; ++hostAdded)
      __atomic_fetch_add(kernel.buffer.data(), 1, __ATOMIC_RELAXED);
  });
  kernel.results();
  isDone = true;
  host.join();
  EXPECT_EQ(kernel.buffer[0], 100 + 64 * rounds + hostAdded);
}

TEST(Memory, StatisticsCountLanesAndNoOps) {
  TestKernel kernel(
      gfx942,
      "v_lshlrev_b32 v1, 2, v0; s_mov_b32 s10, 3; s_nop 0; again: s_nop 0;"
      "global_load_dword v2, v1, s[4:5]; ds_write_b16 v1, v0; s_sub_u32 s10, "
      "s10, 1; s_cbranch_scc0 again");
  kernel.setThreads(10);
  kernel.dispatch.countsTraffic = true;
  kernel.results();
  const Statistics &statistics = kernel.workgroup.statistics();
  EXPECT_EQ(statistics.waves, 1u);
  // The test kernel adds four of its own.
  EXPECT_EQ(statistics.instructions, 4u + 3 + 4 * 5);
  EXPECT_EQ(statistics.globalBytesRead, 4u * 10 * 4);
  EXPECT_EQ(statistics.globalBytesWritten, 10u * 8);
  EXPECT_EQ(statistics.ldsBytesWritten, 4u * 10 * 2);
}

TEST(Memory, ALoadIntoHalfARegisterFollowsSramEcc) {
  const char *code = "v_mov_b32 v2, -1; global_load_short_d16 v2, v1, s[4:5]";
  expectThreads({"gfx906:sramecc-", 64}, code,
                [](unsigned i) { return 0xffff0000 | (100 + i); });
  expectThreads({"gfx906:sramecc+", 64}, code,
                [](unsigned i) { return 100 + i; });
}

TEST(Memory, ScalarStoresAndAtomics) {
  expectThreads(gfx942,
                "s_mov_b32 s10, 7; s_mov_b32 s11, 8; s_store_dwordx2 s[10:11], "
                "s[4:5], 4; s_dcache_wb;"
                "global_load_dword v2, v1, s[4:5]",
                [](unsigned i) { return i == 1 || i == 2 ? 6 + i : 100 + i; });
  expectThreads(gfx942,
                "s_mov_b32 s10, 5; s_atomic_add s10, s[4:5], 8 glc; s_waitcnt "
                "0; v_mov_b32 v2, s10;"
                "global_load_dword v3, v3, s[4:5] offset:8",
                [](unsigned) { return pair(102, 107); });
  expectThreads(gfx90a,
                "s_mov_b32 s10, 5; s_mov_b32 s11, 100; s_atomic_cmpswap "
                "s[10:11], s[4:5], 0; v_mov_b32 v2, s10;"
                "global_load_dword v3, v3, s[4:5]",
                [](unsigned) { return pair(5, 5); });
}

TEST(Memory, LdsExchanges) {
  // Each lane has two words, which start as 1 and 2.
  std::string start =
      "v_and_b32 v1, 0xf8, v31; v_mov_b32 v2, 1; v_mov_b32 v3, 2; ds_write_b64 "
      "v1, v[2:3]; v_mov_b32 v2, 3; v_mov_b32 v3, 4;";
  std::string exchange = "ds_wrxchg2_rtn_b32 v[2:3], v1, v3, v2 offset1:1;";
  expectThreads(gfx1030, start + exchange, [](unsigned) { return pair(1, 2); });
  expectThreads(gfx1030, start + exchange + "ds_read_b64 v[2:3], v1",
                [](unsigned) { return pair(4, 3); });
  expectThreads(gfx1100,
                start + "ds_storexchg_2addr_rtn_b32 v[2:3], v1, v2, v3",
                [](unsigned) { return pair(1, 1); });
  expectThreads(gfx1100,
                start + "v_mov_b32 v3, 0x80000009; ds_condxchg32_rtn_b64 "
                        "v[4:5], v1, v[2:3]; ds_read_b64 v[2:3], v1",
                [](unsigned) { return pair(1, 9); });
}

TEST(Memory, AddressesFromTheLaneNumber) {
  expectThreads(gfx1100,
                "s_mov_b32 m0, 8; ds_store_addtid_b32 v0 offset:4; ds_load_b32 "
                "v2, v1 offset:12;"
                "global_load_addtid_b32 v3, s[4:5] offset:4",
                [](unsigned i) { return pair(i, 101 + i); });
}

TEST(Memory, TransposedGlobalLoads) {
  auto load = [](Machine machine, StringRef code) {
    TestKernel kernel(machine, code);
    // Lane i reads bytes 8 * i and up, or the 16-bit numbers 8 * i and up.
    auto *bytes = reinterpret_cast<uint8_t *>(kernel.buffer.data());
    for (unsigned i = 0; i < 512; ++i)
      bytes[i] = code.contains("b64") ? i : i % 2 ? 0 : i / 2;
    return kernel.results();
  };
  EXPECT_EQ(load(gfx1201, "global_load_tr_b64 v[2:3], v31, s[4:5]")[9],
            0x79716961'59514941u);
  std::vector<uint64_t> wide =
      load(gfx1201Wide, "v_mov_b32 v3, 0; global_load_tr_b64 v2, v31, s[4:5]");
  EXPECT_EQ(wide[9], 0x59514941u);
  EXPECT_EQ(wide[41], 0x79716961u);
  std::string address = "v_lshlrev_b32 v1, 4, v0;";
  EXPECT_EQ(
      load(gfx1201, address + "global_load_tr_b128 v[0:3], v1, s[4:5]")[9],
      0x0079'0071'0069'0061u);
  EXPECT_EQ(
      load(gfx1201Wide, address + "global_load_tr_b128 v[2:3], v1, s[4:5]")[9],
      0x0059'0051'0049'0041u);
}

TEST(Memory, TransposedLoadOfSixBits) {
  // Only element 5 of each lane is not zero: it straddles two words, and is 63.
  TestKernel kernel(gfx950,
                    "v_lshlrev_b32 v1, 4, v0; v_mov_b32 v4, 0xc0000000; "
                    "v_mov_b32 v5, 15; v_mov_b32 v6, 0;"
                    "ds_write_b96 v1, v[4:6]; ds_read_b96_tr_b6 v[2:4], v1");
  kernel.dispatch.ldsBytes = 1024;
  std::vector<uint64_t> results = kernel.results();
  for (unsigned lane = 0; lane < 64; ++lane)
    EXPECT_EQ(results[lane], lane % 16 == 5 ? ~uint64_t(0) : 0) << lane;
}
