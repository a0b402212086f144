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

  EXPECT_THAT(why(gfx1030, "ds_add_u32 v0, v1 gds"),
              HasSubstr("ds_add_u32 is not implemented with 'gds'"));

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

TEST(Workgroup, OlderChipsHaveEachWorkItemIdInItsOwnRegister) {
  for (Machine machine : {gfx906, gfx908}) {
    TestKernel kernel(
        machine,
        "v_mov_b32 v2, v0; v_mov_b32 v3, v1; v_lshl_add_u32 v31, v1, 6, v31");
    kernel.descriptor.compute_pgm_rsrc2 |=
        1 << COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID_SHIFT;
    kernel.dispatch.gridSize = kernel.dispatch.workgroupSize = {8, 8, 1};
    kernel.results();
    EXPECT_EQ(kernel.output[43], Make_64(5, 3));
  }
}
