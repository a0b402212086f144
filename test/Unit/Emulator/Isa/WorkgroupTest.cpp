// Starting waves, control flow, and the bugs that a workgroup can show.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestKernel.h"

#include "gmock/gmock.h"

using namespace llvm;
using namespace llvm::amdhsa;
using namespace hsaco::emulator;
using testing::Each;
using testing::HasSubstr;

using Status = Workgroup::Status;

TEST(Workgroup, PreloadsArgumentsAndSkipsTheStub) {
  TestKernel kernel(gfx942, "s_trap 2; .p2align 8; v_lshlrev_b32 v31, 3, v0; "
                            "v_mov_b32 v2, s8; v_mov_b32 v3, s9");
  kernel.descriptor.kernarg_preload =
      2 | 3 << KERNARG_PRELOAD_SPEC_OFFSET_SHIFT;
  EXPECT_THAT(kernel.results(), Each(Make_64(104, 103)));
}

TEST(Workgroup, RefusesADescriptorThatDoesNotFit) {
  TestKernel kernel(gfx942, "");
  kernel.descriptor.kernel_code_properties |=
      KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
  EXPECT_THAT(kernel.fault().detail, HasSubstr("wave32"));
  TestKernel elsewhere(gfx942, "");
  elsewhere.descriptor.kernel_code_entry_byte_offset = 0;
  EXPECT_EQ(elsewhere.fault().kind, Fault::Kind::BadDescriptor);
}

TEST(Workgroup, NamesWhatItCannotRun) {
  auto why = [](Machine machine, StringRef code) {
    Fault fault = TestKernel(machine, code).fault();
    EXPECT_EQ(fault.kind, Fault::Kind::IllegalInstruction);
    return fault.detail;
  };
  EXPECT_THAT(why(gfx90a, "image_load v2, v0, s[8:15] dmask:1"),
              HasSubstr("image_load is out of the emulator's scope"));
  EXPECT_THAT(
      why(gfx942, "v_smfmac_f32_16x16x32_f16 v[4:7], v[8:9], v[12:15], v1"),
      HasSubstr("sparse"));
  EXPECT_THAT(why(gfx1030, "ds_add_u32 v0, v1 gds"),
              HasSubstr("ds_add_u32 is not implemented with 'gds'"));
  EXPECT_THAT(why(gfx942, "s_setreg_imm32_b32 hwreg(1, 23, 1), 1"),
              HasSubstr("FP16_OVFL"));
  EXPECT_THAT(why(gfx942, ".long 0xffffffff"),
              HasSubstr("0xffffffff is not an instruction of gfx942"));
  EXPECT_THAT(why(gfx942, ".long 0x7e0002f9, 0x00070601"),
              HasSubstr("is not an instruction"));
  EXPECT_THAT(why(gfx942, "s_setpc_b64 s[4:5]"),
              HasSubstr("outside the program"));
  EXPECT_EQ(TestKernel(gfx942, "s_branch past; .long 0xffffffff; past:").run(),
            Status::Finished);
}

TEST(Workgroup, ATrapKnowsItsCallers) {
  TestKernel kernel(gfx942,
                    "s_call_b64 s[10:11], returns; s_call_b64 s[10:11], outer;"
                    "returns: s_setpc_b64 s[10:11]; outer: s_call_b64 "
                    "s[12:13], inner; inner: s_trap 3; s_trap 2");
  EXPECT_EQ(kernel.fault().kind, Fault::Kind::Trap);
  Position position = kernel.workgroup.position();
  EXPECT_EQ(position.instruction, "s_trap 2");
  EXPECT_THAT(position.callers,
              testing::ElementsAre(TestKernel::codeAddress + 20,
                                   TestKernel::codeAddress + 12));
}

TEST(Workgroup, PassesInterruptsOn) {
  TestKernel kernel(gfx1100,
                    "s_mov_b32 m0, 42; s_sendmsg sendmsg(MSG_INTERRUPT)");
  uint32_t received = 0;
  kernel.dispatch.onInterrupt = [&](uint32_t value) { received = value; };
  kernel.results();
  EXPECT_EQ(received, 42u);
}

/// Runs two waves with checks on. `first` is only for the first, `second` for
/// the other.
static std::unique_ptr<TestKernel> twoWaves(StringRef first, StringRef second,
                                            Machine machine = gfx942) {
  auto kernel = std::make_unique<TestKernel>(
      machine, "v_mov_b32 v1, 0; v_readfirstlane_b32 s10, v0; s_cmp_eq_u32 "
               "s10, 0; s_cbranch_scc0 other;" +
                   first.str() + "; s_branch done; other:" + second.str() +
                   "; done:");
  kernel->setThreads(2 * machine.lanes);
  kernel->dispatch.check = true;
  return kernel;
}

/// Waits until the first word of LDS is 1.
static const std::string awaitFlag =
    "poll: ds_read_b32 v2, v1; s_waitcnt 0; v_cmp_ne_u32 vcc, 1, v2; "
    "s_cbranch_vccnz poll;";

TEST(Workgroup, WavesWaitForEachOther) {
  EXPECT_THAT(twoWaves("s_barrier; ds_read_b64 v[2:3], v1",
                       "v_mov_b32 v2, 5; v_mov_b32 v3, 0; ds_write_b64 v1, "
                       "v[2:3]; s_barrier")
                  ->results(),
              Each(5u));
  EXPECT_EQ(twoWaves("s_barrier", "s_nop 0")->run(), Status::Finished);
  EXPECT_EQ(
      twoWaves("s_barrier_signal -1; s_barrier_wait -1; ds_load_b32 v2, v1",
               "ds_store_b32 v1, v0; s_barrier_signal -1; s_barrier_wait -1",
               gfx1201)
          ->run(),
      Status::Finished);
}

TEST(Workgroup, FindsDeadlock) {
  std::string raise = "v_mov_b32 v4, 1; ds_write_b32 v1, v4";
  EXPECT_EQ(twoWaves(awaitFlag, raise)->run(), Status::Finished);
  EXPECT_THAT(
      twoWaves(awaitFlag + "s_barrier", "s_barrier;" + raise)->fault().detail,
      HasSubstr("waits for it at a barrier"));
  EXPECT_EQ(twoWaves("nap: s_sleep 1; s_branch nap", "")->fault().kind,
            Fault::Kind::Deadlock);
  EXPECT_EQ(twoWaves("s_barrier_wait -1", "", gfx1201)->fault().kind,
            Fault::Kind::Deadlock);
  // Neither a loop that makes progress nor one that watches global memory is
  // stuck.
  EXPECT_EQ(
      TestKernel(gfx942, "count: s_add_u32 s10, s10, 1; s_branch count").run(),
      Status::Paused);
  EXPECT_EQ(
      TestKernel(gfx942,
                 "poll: s_load_dword s10, s[4:5]; s_sleep 1; s_branch poll")
          .run(),
      Status::Waiting);
}

TEST(Workgroup, CountsRepeatsWhileItWatchesGlobalMemory) {
  TestKernel stuck(gfx942, "poll: s_load_dword s10, s[4:5]; s_branch poll");
  EXPECT_EQ(stuck.run(), Status::Paused);
  EXPECT_GT(stuck.workgroup.repeats(), 10u);
  TestKernel counting(
      gfx942,
      "poll: s_load_dword s10, s[4:5]; s_add_u32 s11, s11, 1; s_branch poll");
  EXPECT_EQ(counting.run(), Status::Paused);
  EXPECT_EQ(counting.workgroup.repeats(), 0u);
}

TEST(Check, FindsLdsRaces) {
  const char *write = "ds_write_b32 v1, v0", *read = "ds_read_b32 v2, v1",
             *add = "ds_add_u32 v1, v0";
  for (auto [first, second] : {std::pair(write, read),
                               {read, write},
                               {write, write},
                               {write, add},
                               {add, read}}) {
    Fault fault = twoWaves(first, second)->fault();
    EXPECT_EQ(fault.kind, Fault::Kind::LdsRace) << first << ", " << second;
    EXPECT_EQ(fault.otherPc, TestKernel::codeAddress + 20);
  }
  EXPECT_THAT(twoWaves(write, read)->fault().detail,
              HasSubstr("wave 1 reads offset 0, which wave 0 wrote"));
}

TEST(Check, AcceptsSharingThatIsSafe) {
  auto expectClean = [](StringRef first, StringRef second) {
    twoWaves(first, second)->results();
  };
  expectClean("ds_read_b32 v2, v1", "ds_read_b32 v2, v1");
  expectClean("ds_write_b8 v1, v0", "ds_write_b8 v1, v0 offset:1");
  expectClean("ds_add_u32 v1, v0", "ds_add_u32 v1, v0");
  expectClean("ds_write_b32 v1, v1", "ds_write_b32 v1, v1; ds_read_b32 v2, v1");
  const char *swap =
      "ds_read_b32 v2, v1; s_waitcnt 0; ds_cmpst_rtn_b32 v2, v1, v2, v0";
  expectClean(swap, swap);
  expectClean(
      awaitFlag + "ds_read_b32 v2, v1 offset:4",
      "ds_write_b32 v1, v0 offset:4; v_mov_b32 v4, 1; ds_write_b32 v1, v4");
}

static std::optional<Fault> checked(Machine machine, StringRef code) {
  TestKernel kernel(machine, "v_mov_b32 v1, 0;" + code.str());
  EXPECT_EQ(kernel.run(), Status::Finished) << code.str();
  kernel.dispatch.check = true;
  return kernel.run() == Status::Faulted
             ? std::optional(kernel.workgroup.fault())
             : std::nullopt;
}

TEST(Check, FindsLdsAccessOutOfRange) {
  EXPECT_FALSE(checked(gfx942, "ds_write_b32 v1, v0 offset:252"));
  EXPECT_THAT(checked(gfx942, "ds_write_b32 v1, v0 offset:256").value().detail,
              HasSubstr("offset 256 is out of range"));
}

TEST(Check, FindsRegistersThatWereNotAllocated) {
  EXPECT_THAT(checked(gfx942, "v_mov_b32 v32, 0").value().detail,
              HasSubstr("v32"));
}

TEST(Check, VccHiIsNoPartOfTheCarryInWave32) {
  const char *code =
      "s_load_dword vcc_hi, s[4:5], 0; v_div_fmas_f32 v2, v1, v1, v1";
  EXPECT_FALSE(checked(gfx1030, code));
  EXPECT_TRUE(checked(gfx1030Wide, code));
}

TEST(Check, RemembersALoadBehindManyOthers) {
  std::string code = "global_load_dword v4, v1, s[4:5];";
  for (unsigned i = 0; i < 70; ++i)
    code += "global_load_dword v5, v1, s[4:5];";
  EXPECT_THAT(checked(gfx942, code + "s_waitcnt lgkmcnt(0); v_mov_b32 v2, v4")
                  .value()
                  .detail,
              HasSubstr("v4 is used"));
  EXPECT_FALSE(checked(gfx942, code + "s_waitcnt vmcnt(62); v_mov_b32 v2, v4"));
}

TEST(Check, FindsMissingWaits) {
  std::string loads =
      "global_load_dword v4, v1, s[4:5]; global_load_dword v5, v1, s[4:5];";
  EXPECT_FALSE(checked(gfx942, loads + "s_waitcnt vmcnt(1); v_mov_b32 v2, v4"));
  EXPECT_THAT(checked(gfx942, loads + "s_waitcnt vmcnt(1); v_mov_b32 v2, v5")
                  .value()
                  .detail,
              HasSubstr("v5 is used"));
  EXPECT_THAT(checked(gfx942, loads + "s_waitcnt lgkmcnt(0); v_mov_b32 v4, 0")
                  .value()
                  .detail,
              HasSubstr("v4 is overwritten"));
  EXPECT_FALSE(
      checked(gfx1201, loads + "s_wait_loadcnt_dscnt 0x100; v_mov_b32 v2, v4"));
  EXPECT_THAT(checked(gfx1201, loads + "s_wait_dscnt 0; v_mov_b32 v2, v4")
                  .value()
                  .detail,
              HasSubstr("s_wait_loadcnt"));

  // Stores count along with loads only on gfx9.
  std::string store =
      loads +
      "global_store_dword v1, v0, s[4:5]; s_waitcnt vmcnt(1); v_mov_b32 v2, v5";
  EXPECT_FALSE(checked(gfx942, store));
  EXPECT_TRUE(checked(gfx1030, store));
  // Scalar loads may return in any order.
  EXPECT_TRUE(checked(gfx942,
                      "s_load_dword s10, s[4:5]; s_load_dword s11, s[4:5]; "
                      "s_waitcnt lgkmcnt(1); v_mov_b32 v2, s10"));
}
