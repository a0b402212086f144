// Tests the packet processor, the workers and their reports.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Client.h"

#include <numeric>

using namespace std::chrono_literals;

namespace hsaco::emulator {
namespace {

using Dispatching = Client;

TEST_F(Dispatching, RunsEveryWorkgroupOnce) {
  for (const char *threads : {"1", "5"}) {
    restartWith("HSACO_EMULATOR_THREADS", threads);
    std::vector<uint32_t> expected(64 * 5000 + 7), result(expected.size());
    std::iota(expected.begin(), expected.end(), 9);
    uint32_t *out = allocate(devicePool, 4 * result.size());
    Packet packet = packetFor("iota", out, 9);
    packet.grid_size_x = result.size();
    ASSERT_TRUE(run(packet));
    EXPECT_OK(hsa_memory_copy(result.data(), out, 4 * result.size()));
    EXPECT_EQ(result, expected);
  }
}

TEST_F(Dispatching, NumbersWorkgroupsInThreeDimensions) {
  uint32_t *out = zeros(24);
  Packet packet = packetFor("ids", out);
  packet.setup = 3;
  packet.grid_size_x = 128;
  packet.grid_size_y = 3;
  packet.grid_size_z = 4;
  ASSERT_TRUE(run(packet));
  EXPECT_THAT(std::vector(out, out + 24), testing::Each(64u));
}

TEST_F(Dispatching, TakesPacketsFromManyProducers) {
  uint32_t *out = zeros(1);
  Packet packet = packetFor("count", out);
  hsa_signal_store_relaxed(packet.completion_signal, 4 * 500);
  std::vector<std::thread> producers;
  for (int i = 0; i < 4; ++i)
    producers.emplace_back([&, i] {
      Packet own = packet;
      own.header ^= i % 2 * barrierBit;
      for (int launch = 0; launch < 500; ++launch)
        submit(own);
    });
  for (std::thread &producer : producers)
    producer.join();
  ASSERT_TRUE(finishes(packet.completion_signal));
  EXPECT_EQ(*out, 4 * 500 * 64u);
}

TEST_F(Dispatching, BarriersWaitForAllOrAny) {
  for (hsa_packet_type_t type :
       {HSA_PACKET_TYPE_BARRIER_AND, HSA_PACKET_TYPE_BARRIER_OR}) {
    hsa_signal_t first = createSignal(), second = createSignal(),
                 passed = createSignal();
    Packet after = packetFor("empty");
    after.header &= ~barrierBit;
    submit(barrierFor({first, {0}, second}, passed, type));
    submit(after);
    if (type == HSA_PACKET_TYPE_BARRIER_AND)
      hsa_signal_store_screlease(first, 0);
    std::this_thread::sleep_for(10ms);
    EXPECT_EQ(hsa_signal_load_scacquire(after.completion_signal), 1);
    hsa_signal_store_screlease(second, 0);
    EXPECT_TRUE(finishes(passed) && finishes(after.completion_signal));
  }
}

TEST_F(Dispatching, BarriersAndCopiesSeeSilentChanges) {
  hsa_signal_t gate = createSignal(), passed = createSignal(),
               copied = createSignal();
  submit(barrierFor({gate}, passed));
  EXPECT_OK(hsa_amd_memory_async_copy(allocate(devicePool, 4), gpu, zeros(1),
                                      cpu, 4, 1, &gate, copied));
  std::this_thread::sleep_for(10ms);
  hsa_signal_silent_store_screlease(gate, 0);
  EXPECT_TRUE(finishes(passed) && finishes(copied));
}

TEST_F(Dispatching, WaitingWorkgroupsLetOthersStart) {
  for (uint32_t sleeps : {0, 1}) {
    uint32_t groups = sleeps ? 500 : 8;
    Packet packet = packetFor("meet", zeros(1), groups, sleeps);
    packet.workgroup_size_x = 1;
    packet.grid_size_x = groups;
    EXPECT_TRUE(run(packet));
  }
}

TEST_F(Dispatching, AGridThatFillsTheGpuIsResidentAtOnce) {
  restartWith("HSACO_EMULATOR_THREADS", "5");
  constexpr uint32_t threads = 2048 * 64;
  Packet packet = packetFor("meet", zeros(1), threads, /*sleeps=*/1);
  packet.workgroup_size_x = 256;
  packet.grid_size_x = threads;
  EXPECT_TRUE(run(packet));
}

TEST_F(Dispatching, AWaitingKernelLetsOtherQueuesRun) {
  restartWith("HSACO_EMULATOR_THREADS", "1");
  uint32_t *flags = zeros(2);
  Packet waiting = startAwait(flags);
  queue = createQueue();
  EXPECT_TRUE(run(packetFor("count", flags + 1)));
  EXPECT_TRUE(finishes(waiting.completion_signal));
}

TEST_F(Dispatching, DestroyingAQueueEndsItsKernel) {
  Packet waiting = startAwait(zeros(2));
  EXPECT_OK(hsa_queue_destroy(queue));
  queue = createQueue();
  EXPECT_TRUE(run(packetFor("empty")));
  EXPECT_EQ(hsa_signal_load_scacquire(waiting.completion_signal), 1);
}

TEST_F(Dispatching, AnInterruptWakesABlockedThread) {
  hsa_signal_t doorbell = createSignal(0);
  auto start = std::chrono::steady_clock::now();
  std::thread listener([&] {
    EXPECT_EQ(hsa_signal_wait_scacquire(doorbell, HSA_SIGNAL_CONDITION_NE, 0,
                                        60'000'000'000, HSA_WAIT_STATE_BLOCKED),
              1);
  });
  std::this_thread::sleep_for(10ms);
  Packet packet = packetFor("ring", doorbell);
  packet.grid_size_x = 1;
  EXPECT_TRUE(run(packet));
  listener.join();
  EXPECT_LT(std::chrono::steady_clock::now() - start, 60s);
}

TEST_F(Dispatching, GlobalsAreRelocatedAndKeepTheirValues) {
  uint32_t *out = zeros(1), value = 0;
  for (uint32_t expected : {41, 42}) {
    Packet packet = packetFor("bump", out);
    packet.grid_size_x = 1;
    ASSERT_TRUE(run(packet));
    EXPECT_EQ(*out, expected);
  }
  EXPECT_OK(hsa_memory_copy(
      &value, reinterpret_cast<void *>(symbolAddress("counter")), 4));
  EXPECT_EQ(value, 42u);
}

TEST_F(Dispatching, MemoryLockedTwiceStaysUntilBothUnlock) {
  std::vector<uint32_t> host(64);
  void *first = nullptr, *second = nullptr;
  EXPECT_OK(hsa_amd_memory_lock(host.data(), 256, nullptr, 0, &first));
  EXPECT_OK(hsa_amd_memory_lock(host.data(), 256, nullptr, 0, &second));
  EXPECT_OK(hsa_amd_memory_unlock(host.data()));
  for (void *address : {first, second})
    ASSERT_TRUE(run(packetFor("iota", address, 0)));
  EXPECT_OK(hsa_amd_memory_unlock(host.data()));
  EXPECT_THAT(failureOf(packetFor("iota", first, 0)),
              HasSubstr("already unregistered"));
}

TEST_F(Dispatching, AnOverrunNamesBufferThreadAndLines) {
  uint32_t *out = allocate(devicePool, 400);
  Packet packet = packetFor("iota", out, 0);
  packet.grid_size_x = 128;
  EXPECT_THAT(failureOf(packet),
              testing::MatchesRegex(
                  "error: kernel 'iota': a 4-byte write at offset 400 reaches "
                  "4 bytes past a 400-byte buffer in device memory\n"
                  "  in workgroup .1, 0, 0., thread .36, 0, 0.\n"
                  "  instruction: global_store_dword [^\n]*\n"
                  "  at [^\n]*Kernels.cl:8:[0-9]+ in put\n"
                  "  called from [^\n]*Kernels.cl:12:3 in .*"));
  EXPECT_EQ(status, HSA_STATUS_ERROR_MEMORY_FAULT);
  EXPECT_EQ(pageFault.virtual_address, reinterpret_cast<uint64_t>(out));
  EXPECT_EQ(hsa_signal_load_scacquire(packet.completion_signal), 1);
}

TEST_F(Dispatching, BadAddressesAreExplained) {
  auto writeAt = [&](auto address) {
    return failureOf(packetFor("iota", address, 0));
  };
  EXPECT_THAT(writeAt(allocate(devicePool, 800) - 2),
              HasSubstr("starts 8 bytes before an 800-byte buffer"));
  EXPECT_THAT(writeAt(uint64_t(0)), HasSubstr("null pointer"));
  EXPECT_THAT(writeAt(symbolAddress("table")), HasSubstr("read-only"));
  EXPECT_EQ(pageFault.fault_reason_mask, HSA_AMD_MEMORY_FAULT_READ_ONLY);
  EXPECT_THAT(writeAt(uint64_t(1) << 60), HasSubstr("outside every buffer"));
  EXPECT_EQ(status, HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION);

  static const uint32_t constants[64] = {1};
  void *address = nullptr;
  EXPECT_OK(hsa_amd_memory_lock(const_cast<uint32_t *>(constants), 256, nullptr,
                                0, &address));
  EXPECT_THAT(
      writeAt(address),
      HasSubstr(
          "read-only part of a 256-byte buffer of registered host memory"));
}

TEST_F(Dispatching, ATrapStopsTheQueue) {
  Packet after = packetFor("empty");
  publish(packetFor("trap"));
  EXPECT_FALSE(run(after));
  EXPECT_THAT(failure(),
              AllOf(HasSubstr("kernel 'trap'"), HasSubstr("Kernels.cl:41:")));
  EXPECT_EQ(status, HSA_STATUS_ERROR_EXCEPTION);
}

TEST_F(Dispatching, FindsADeadlockAheadOfTheAwaitedPacket) {
  Packet stuck = packetFor("await", zeros(2));
  stuck.completion_signal = {0};
  hsa_signal_t done = createSignal();
  submit(stuck);
  submit(barrierFor({}, done));
  ASSERT_TRUE(eventually([&] {
    hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_EQ, 0, 100'000'000,
                              HSA_WAIT_STATE_BLOCKED);
    return status != HSA_STATUS_SUCCESS;
  }));
  EXPECT_THAT(failure(), HasSubstr("kernel 'await': deadlock"));
}

TEST_F(Dispatching, TimesOut) {
  restartWith("HSACO_EMULATOR_TIMEOUT", "0.05");
  EXPECT_THAT(
      failureOf(packetFor("await", zeros(2))),
      HasSubstr("kernel 'await': timeout: it has not finished after 0.05 s"));
}

TEST_F(Dispatching, CountsPerKernel) {
  restartWith("HSACO_EMULATOR_STATS", "1");
  for (int i = 0; i < 3; ++i)
    ASSERT_TRUE(run(packetFor("iota", zeros(64), 0)));
  EXPECT_OK(hsa_executable_destroy(executable));
  EXPECT_THAT(
      messages(),
      AllOf(HasSubstr("kernel 'iota'\n  launches: 3, waves: 3, instructions: "),
            HasSubstr("768 written"), testing::Not(HasSubstr("'copy'"))));
}

} // namespace
} // namespace hsaco::emulator
