// What `Dispatch::check` finds, and what it lets pass.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestKernel.h"

#include "gmock/gmock.h"

using namespace llvm;
using namespace hsaco::emulator;
using testing::HasSubstr;

using Status = Workgroup::Status;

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

/// Code for a wave whose lanes all find VCC false.
static const std::string never = "s_mov_b64 vcc, 0;";
static const std::string readLds = "ds_read_b32 v4, v1; s_waitcnt 0;";

TEST(Check, ALoadRacesOnlyIfItsValueIsUsed) {
  const char *write = "ds_write_b32 v1, v0";
  for (const auto &[use, races] :
       std::initializer_list<std::pair<std::string, bool>>{
           {"v_mov_b32 v4, 0; v_mov_b32 v2, v4", false},
           {never + "v_add_u32 v5, 1, v4; v_cndmask_b32 v2, v0, v5, vcc",
            false},
           {"s_mov_b64 vcc, 4; v_add_u32 v5, 1, v4; v_cndmask_b32 v2, v0, v5, "
            "vcc",
            true},
           {"s_mov_b64 exec, 0; v_mov_b32 v2, v4; s_mov_b64 exec, -1", false},
           {never + "v_cmp_eq_u32 s[20:21], 0, v4; s_and_b64 vcc, vcc, "
                    "s[20:21]; s_cbranch_vccnz done",
            false},
           {"v_cmp_eq_u32 vcc, 0, v4; s_cbranch_vccnz done", true},
           {"v_cmp_eq_u32 vcc, 0, v4; s_and_saveexec_b64 s[20:21], vcc", true},
           {"v_and_b32 v4, 4, v4; global_load_dword v5, v4, s[4:5]", true},
           {"s_barrier; v_mov_b32 v2, v4", true}}) {
    Status expected = races ? Status::Faulted : Status::Finished;
    EXPECT_EQ(twoWaves(write, readLds + use)->run(), expected) << use;
    EXPECT_EQ(twoWaves(readLds + use, write)->run(), expected) << use;
  }
  // Only the second word of a wide load races.
  std::string wide = "ds_read_b64 v[4:5], v1; s_waitcnt 0;";
  twoWaves("ds_write_b32 v1, v0 offset:4", wide + "v_mov_b32 v2, v4")
      ->results();
  twoWaves("ds_write_b32 v1, v0 offset:4", wide + "v_mov_b32 v2, v5")->fault();
}

TEST(Check, AWidenedAtomicTouchesOnlyItsOwnByte) {
  for (auto [store, atomic] :
       {std::pair("ds_write_b8 v1, v0 offset:1", "ds_or_b32 v1, v4"),
        {"global_store_byte v1, v0, s[4:5] offset:1",
         "global_atomic_or v1, v4, s[4:5]"}}) {
    twoWaves(store, std::string("v_mov_b32 v4, 0x40;") + atomic)->results();
    twoWaves(store, std::string("v_mov_b32 v4, 0x4000;") + atomic)->fault();
  }
}

TEST(Check, TheFirstLookAtAFlagMayPrecedeItsLoop) {
  twoWaves("ds_write_b32 v1, v0 offset:4; v_mov_b32 v4, 1; ds_write_b32 v1, v4",
           "ds_read_b32 v2, v1; s_waitcnt 0; v_cmp_eq_u32 vcc, 1, v2; "
           "s_cbranch_vccnz ready;" +
               awaitFlag + "ready: ds_read_b32 v2, v1 offset:4")
      ->results();
}

TEST(Check, APollingLoopMaySpill) {
  twoWaves("v_mov_b32 v4, 1; ds_write_b32 v1, v4",
           "poll: ds_read_b32 v2, v1; s_waitcnt 0; buffer_store_dword v2, off, "
           "s[0:3], 0;"
           "v_cmp_ne_u32 vcc, 1, v2; s_cbranch_vccnz poll",
           gfx90a)
      ->results();
}

TEST(Check, ALoopOverAnArrayIsNoPolling) {
  twoWaves("ds_write_b32 v1, v0 offset:8",
           "s_mov_b32 s20, 0; next: v_mov_b32 v5, s20; ds_read_b32 v4, v5; "
           "s_waitcnt 0; v_add_u32 v2, v2, v4;"
           "s_add_u32 s20, s20, 4; s_cmp_lt_u32 s20, 16; s_cbranch_scc1 next")
      ->fault();
}

/// Runs `first` and then `second`, each as a workgroup of one wave.
static std::unique_ptr<TestKernel> twoWorkgroups(StringRef first,
                                                 StringRef second) {
  auto kernel = std::make_unique<TestKernel>(
      gfx942, "v_mov_b32 v1, 0; v_lshl_add_u32 v31, s12, 9, v31; s_cmp_eq_u32 "
              "s12, 0; s_cbranch_scc0 other;" +
                  first.str() + "; s_branch done; other:" + second.str() +
                  "; done:");
  kernel->dispatch.gridSize[0] *= 2;
  kernel->dispatch.check = true;
  return kernel;
}

static const std::string
    store = "global_store_dword v1, v0, s[4:5];",
    otherStore = "v_mov_b32 v4, -1; global_store_dword v1, v4, s[4:5];",
    load = "global_load_dword v2, v1, s[4:5]; s_waitcnt 0;",
    add = "global_atomic_add v1, v0, s[4:5];";

static std::unique_ptr<TestKernel> twoOf(bool areWorkgroups, StringRef first,
                                         StringRef second) {
  return areWorkgroups ? twoWorkgroups(first, second) : twoWaves(first, second);
}

TEST(Check, FindsRacesInGlobalMemory) {
  std::string scalarLoad =
      "s_load_dword s20, s[4:5]; s_waitcnt 0; v_mov_b32 v2, s20";
  for (bool areWorkgroups : {false, true})
    for (const auto &[first, second] : {std::pair(store, load),
                                        {load, store},
                                        {store, otherStore},
                                        {store, add},
                                        {add, load},
                                        {store, scalarLoad}})
      EXPECT_EQ(twoOf(areWorkgroups, first, second)->fault().kind,
                Fault::Kind::GlobalRace)
          << first << second;
  EXPECT_THAT(twoWaves(store, load)->fault().detail,
              HasSubstr("wave 1 reads offset 0 of a buffer of 512 bytes, which "
                        "wave 0 wrote with no barrier"));
  Fault fault = twoWorkgroups(load, store)->fault();
  EXPECT_THAT(fault.detail, HasSubstr("which workgroup (0, 0, 0) read"));
  EXPECT_EQ(fault.otherPc, TestKernel::codeAddress + 24);
  // A barrier does nothing for two workgroups.
  twoWorkgroups(store + "s_barrier", "s_barrier;" + load)->fault();
}

TEST(Check, AcceptsSafeSharingOfGlobalMemory) {
  twoWaves(store + "s_waitcnt 0; s_barrier", "s_barrier;" + load)->results();
  std::string ticket =
      "global_atomic_add v5, v1, v0, s[4:5] offset:64 sc0; s_waitcnt 0;";
  std::string raise =
      "v_mov_b32 v4, 1; global_store_dword v1, v4, s[4:5] offset:64";
  std::string await =
      "poll: global_load_dword v5, v1, s[4:5] offset:64; s_waitcnt 0; "
      "v_cmp_ne_u32 vcc, 1, v5; s_cbranch_vccnz poll;";
  for (bool areWorkgroups : {false, true}) {
    for (const auto &[first, second] :
         {std::pair(load, load),
          {add, add},
          {otherStore, otherStore + load},
          {"global_store_byte v1, v0, s[4:5]",
           "global_store_byte v1, v0, s[4:5] offset:1"},
          {store + ticket, ticket + load},
          {store + raise, await + load}})
      EXPECT_EQ(twoOf(areWorkgroups, first, second)->run(), Status::Finished)
          << first << second;
    // Synchronising orders only what came before it.
    twoOf(areWorkgroups, ticket + store, ticket + load)->fault();
    twoOf(areWorkgroups, store + ticket, load + ticket)->fault();
  }
  // A flag in LDS covers global memory too.
  twoWaves(store + "v_mov_b32 v4, 1; ds_write_b32 v1, v4", awaitFlag + load)
      ->results();
}

TEST(Check, FindsLdsReadBeforeItsLoadHasLanded) {
  std::string transfer = "s_mov_b32 m0, 0; global_load_lds_dword v1, s[4:5];",
              wait = "s_waitcnt vmcnt(0);",
              read = "ds_read_b32 v2, v1 offset:8";
  EXPECT_THAT(checked(gfx942, transfer + read).value().detail,
              HasSubstr("wave 0 reads offset 8 of workgroup memory (LDS) "
                        "before wave 0 has waited for its load"));
  EXPECT_FALSE(checked(gfx942, transfer + wait + read));
  EXPECT_TRUE(
      checked(gfx942, transfer + transfer + "s_waitcnt vmcnt(1);" + read));
  EXPECT_EQ(twoWaves("s_barrier;" + read, transfer + "s_barrier")->fault().kind,
            Fault::Kind::MissingWait);
  EXPECT_EQ(twoWaves(transfer + "s_barrier;" + wait, "s_barrier;" + read)
                ->fault()
                .kind,
            Fault::Kind::LdsRace);
  twoWaves(transfer + wait + "s_barrier", "s_barrier;" + read)->results();
}

TEST(Check, AWatcherSeesRunsOfGlobalMemory) {
  TestKernel kernel(gfx1100, "v_and_b32 v1, 16, v0; v_lshl_add_u32 v1, v1, 3, "
                             "v31; global_load_b64 v[2:3], v1, s[4:5]");
  std::vector<std::pair<uint64_t, uint64_t>> loads;
  kernel.dispatch.watchGlobal = [&](const GlobalRange &range) {
    if (!range.isWrite)
      loads.emplace_back(range.address - TestKernel::bufferAddress, range.size);
    return range.isWrite ? "no writing" : "";
  };
  EXPECT_EQ(kernel.fault().detail, "no writing");
  EXPECT_THAT(loads,
              testing::ElementsAre(std::pair(0, 128), std::pair(256, 128)));
}
