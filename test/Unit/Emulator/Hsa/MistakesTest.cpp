// Tests that a client's mistakes are refused, or exposed by poison.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Client.h"

#include <elf.h>

namespace hsaco::emulator {
namespace {

class Mistake : public Client {
protected:
  bool isStrict() const override { return true; }

  /// A launch of the kernel `hostcall` with a buffer of `packets` in `pool`.
  Packet hostcallPacket(hsa_amd_memory_pool_t pool, hsa_signal_t doorbell,
                        uint64_t packets) {
    auto *buffer = reinterpret_cast<uint64_t *>(allocate(pool, 4096));
    auto inside = reinterpret_cast<uint64_t>(buffer + 8);
    std::array<uint64_t, 6> fields{inside, inside, doorbell.handle,
                                   1,      0,      packets - 1};
    std::copy(fields.begin(), fields.end(), buffer);
    Packet packet = packetFor("hostcall");
    static_cast<uint64_t **>(packet.kernarg_address)[10] = buffer;
    return packet;
  }
};

TEST_F(Mistake, PlainHostMemory) {
  uint32_t onStack[64];
  std::vector<uint32_t> onHeap(64);
  for (uint32_t *out : {+onStack, onHeap.data()})
    EXPECT_THAT(failureOf(packetFor("iota", out, 0)),
                HasSubstr("host memory that was never registered"));
}

TEST_F(Mistake, AccessNotAllowed) {
  void *out = nullptr;
  EXPECT_OK(hsa_amd_memory_pool_allocate(finePool, 256, 0, &out));
  EXPECT_THAT(failureOf(packetFor("iota", out, 0)),
              HasSubstr("hsa_amd_agents_allow_access"));
}

TEST_F(Mistake, HostAddressOfLockedMemory) {
  std::vector<uint32_t> host(64);
  void *address = nullptr;
  EXPECT_OK(hsa_amd_memory_lock(host.data(), 256, &gpu, 1, &address));
  ASSERT_TRUE(run(packetFor("iota", address, 5)));
  EXPECT_EQ(host[63], 68u);
  EXPECT_THAT(failureOf(packetFor("iota", host.data(), 0)),
              HasSubstr("uses the host address"));
  EXPECT_OK(hsa_amd_memory_unlock(host.data()));
  EXPECT_THAT(failureOf(packetFor("iota", address, 0)),
              HasSubstr("already unregistered"));
}

TEST_F(Mistake, HostReadsDeviceMemory) {
  testing::internal::GetCapturedStderr();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  volatile uint32_t *onDevice = allocate(devicePool, 400);
  EXPECT_EXIT(std::exit(onDevice[2] & 0), testing::ExitedWithCode(1),
              "error: an access by the host at offset 8 is in a 400-byte "
              "buffer in device memory");
  testing::internal::CaptureStderr();
}

TEST_F(Mistake, AsyncCopyOfPageableMemory) {
  uint32_t host = 0;
  EXPECT_EQ(hsa_amd_memory_async_copy(allocate(devicePool, 4), gpu, &host, cpu,
                                      4, 0, nullptr, createSignal()),
            HSA_STATUS_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(messages(), HasSubstr("never registered"));
}

TEST_F(Mistake, MisplacedArguments) {
  Packet packet = packetFor("iota", zeros(64), 0);
  packet.kernarg_address = zeros(128);
  EXPECT_THAT(failureOf(packet),
              HasSubstr("not in memory from the kernarg pool"));
  packet.kernarg_address = allocate(kernargPool, 512) + 2;
  EXPECT_THAT(failureOf(packet), HasSubstr("not aligned to 16 bytes"));
  packet.kernarg_address = allocate(kernargPool, 8);
  EXPECT_THAT(failureOf(packet),
              HasSubstr("past an 8-byte buffer of kernel arguments"));
}

TEST_F(Mistake, ArgumentsReusedEarly) {
  hsa_signal_t gate = createSignal();
  Packet packet = packetFor("iota", zeros(64), 0);
  submit(barrierFor({gate}, {0}));
  submit(packet);
  static_cast<uint32_t *>(packet.kernarg_address)[2] = 1;
  hsa_signal_store_screlease(gate, 0);
  EXPECT_THAT(failure(), HasSubstr("arguments were overwritten"));
}

TEST_F(Mistake, ArgumentsFreedEarly) {
  hsa_signal_t gate = createSignal();
  Packet packet = packetFor("iota", zeros(64), 0);
  submit(barrierFor({gate}, {0}));
  submit(packet);
  EXPECT_OK(hsa_amd_memory_pool_free(packet.kernarg_address));
  hsa_signal_store_screlease(gate, 0);
  EXPECT_THAT(failure(), HasSubstr("arguments were freed"));
}

TEST_F(Mistake, ArgumentsNotWritten) {
  uint32_t *out = zeros(64);
  ASSERT_TRUE(run(packetFor("iota", out)));
  EXPECT_EQ(out[0], poisonWord);
  EXPECT_THAT(failureOf(packetFor("iota")), HasSubstr("never initialised"));
}

TEST_F(Mistake, BadHostcallBuffer) {
  EXPECT_THAT(failureOf(hostcallPacket(coarsePool, createSignal(), 2)),
              HasSubstr("not in fine-grained host memory"));
  EXPECT_THAT(failureOf(hostcallPacket(
                  finePool, {reinterpret_cast<uint64_t>(zeros(16))}, 2)),
              HasSubstr("is not a signal"));
  Packet packet = hostcallPacket(finePool, createSignal(), 2);
  packet.grid_size_x = 3 * 64;
  EXPECT_THAT(failureOf(packet), HasSubstr("at most 2 packets, and 3 waves"));
}

TEST_F(Mistake, NoHostcallListener) {
  EXPECT_THAT(failureOf(hostcallPacket(finePool, createSignal(), 2)),
              HasSubstr("no host thread listens"));
}

TEST_F(Mistake, HeaderBeforeBody) {
  static_cast<Packet *>(queue->base_address)->header = safeHeader;
  hsa_signal_store_screlease(queue->doorbell_signal,
                             hsa_queue_add_write_index_relaxed(queue, 1));
  EXPECT_THAT(failure(), HasSubstr("before its body was written"));
}

TEST_F(Mistake, NoDoorbell) {
  publish(packetFor("empty"));
  EXPECT_THAT(failure(), HasSubstr("the doorbell has not been rung"));
}

TEST_F(Mistake, DoorbellWithTheNextIndex) {
  hsa_signal_store_screlease(queue->doorbell_signal,
                             publish(packetFor("empty")) + 1);
  EXPECT_THAT(failure(), HasSubstr("the packet's own index"));
}

TEST_F(Mistake, FullRingOverwritten) {
  for (int i = 0; i < 64; ++i)
    submit(barrierFor({createSignal()}, {0}));
  hsa_signal_store_screlease(queue->doorbell_signal,
                             hsa_queue_add_write_index_relaxed(queue, 1));
  EXPECT_THAT(failure(), HasSubstr("packet 64 was written into a full queue"));
}

TEST_F(Mistake, FenceBelowSystemScope) {
  constexpr uint16_t agentAcquire = 0x1302, agentRelease = 0x0d02;
  Packet first = packetFor("empty"), second = packetFor("empty");
  first.header = agentRelease;
  second.header = agentAcquire;
  Packet unsignalled = first;
  unsignalled.completion_signal = {0};
  submit(unsignalled);
  EXPECT_TRUE(run(second)) << "agent scope is enough between kernels";

  hsa_signal_store_relaxed(second.completion_signal, 1);
  EXPECT_THAT(failureOf(second),
              HasSubstr("acquire fence is below system scope"));
  EXPECT_THAT(failureOf(first), HasSubstr("release fence below system scope"));
}

TEST_F(Mistake, NoBarrierBit) {
  restartWith("HSACO_EMULATOR_THREADS", "1");
  for (bool hasBarrier : {true, false}) {
    uint32_t *between = allocate(devicePool, 256), *out = zeros(64);
    Packet producer = packetFor("iota", between, 7),
           consumer = packetFor("copy", out, between);
    consumer.header ^= hasBarrier ? 0 : barrierBit;
    publish(producer);
    ASSERT_TRUE(run(consumer) && finishes(producer.completion_signal));
    EXPECT_EQ(out[0], hasBarrier ? 7 : poisonWord);
  }
}

TEST_F(Mistake, SegmentsOfTheWrongSize) {
  const Packet right = packetFor("fresh", zeros(2), 0);
  Packet packet = right;
  packet.group_segment_size = 252;
  EXPECT_THAT(
      failureOf(packet),
      HasSubstr("252 bytes of workgroup memory, and the kernel needs 256"));
  packet.group_segment_size = 65537;
  EXPECT_THAT(failureOf(packet), HasSubstr("the chip has 65536"));
  EXPECT_EQ(status, HSA_STATUS_ERROR_INVALID_ALLOCATION);
  packet = right;
  packet.private_segment_size = 0;
  EXPECT_THAT(failureOf(packet), HasSubstr("0 bytes of private memory"));
}

TEST_F(Mistake, DynamicStackIgnored) {
  uint32_t *out = zeros(1);
  Packet packet = packetFor("recurse", out, 20);
  packet.private_segment_size = 4096;
  ASSERT_TRUE(run(packet));
  EXPECT_EQ(*out, 210u);
  EXPECT_THAT(failureOf(packetFor("recurse", out, 20)),
              AllOf(HasSubstr("private memory"), HasSubstr("Kernels.cl:53:")));
}

TEST_F(Mistake, BadShape) {
  auto failureWith = [&](const char *kernel,
                         std::function<void(Packet &)> change) {
    Packet packet = packetFor(kernel);
    change(packet);
    return failureOf(packet);
  };
  EXPECT_THAT(failureWith("empty", [](Packet &p) { p.workgroup_size_x = 257; }),
              HasSubstr("257 threads is above the kernel's limit of 256"));
  EXPECT_THAT(
      failureWith("empty", [](Packet &p) { p.workgroup_size_x = 2048; }),
      HasSubstr("2048 threads"));
  EXPECT_THAT(failureWith("empty", [](Packet &p) { p.grid_size_x = 0; }),
              HasSubstr("no size may be 0"));
  EXPECT_THAT(failureWith("empty", [](Packet &p) { p.grid_size_y = 2; }),
              HasSubstr("unused ones must be 1"));
  EXPECT_THAT(failureWith("empty", [](Packet &p) { p.setup = 0; }),
              HasSubstr("dimension count is 0"));
  EXPECT_THAT(failureWith("fixed", [](Packet &) {}),
              HasSubstr("workgroups of 32x2x1, not 64x1x1"));
}

TEST_F(Mistake, RelyingOnZeros) {
  uint32_t *out = zeros(64);
  ASSERT_TRUE(run(packetFor("fresh", out, 3)));
  EXPECT_EQ(out[0], poisonWord);
  EXPECT_EQ(out[1], poisonWord);
  for (hsa_amd_memory_pool_t pool : {devicePool, finePool, coarsePool}) {
    out = zeros(64);
    ASSERT_TRUE(run(packetFor("copy", out, allocate(pool, 256))));
    EXPECT_EQ(out[63], poisonWord);
  }
}

TEST_F(Mistake, WrongTargetOrFeatures) {
  for (auto [flags, target] :
       {std::pair{0x041u, "gfx1100"}, {0x74cu, "gfx942:xnack+"}}) {
    std::string file = kernelsFile();
    std::memcpy(&file[offsetof(Elf64_Ehdr, e_flags)], &flags, sizeof(flags));
    hsa_executable_t other;
    EXPECT_EQ(load(file, other), HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS);
    EXPECT_THAT(messages(),
                HasSubstr(std::string("it is for ") + target +
                          ", and the device is gfx942:sramecc+:xnack-"));
  }
}

TEST_F(Mistake, MemoryFreedWhileInUse) {
  uint32_t *flags = zeros(2);
  startAwait(flags);
  EXPECT_OK(hsa_amd_memory_pool_free(flags));
  EXPECT_THAT(
      failure(),
      HasSubstr("an 8-byte buffer in host memory that was already freed"));
}

TEST_F(Mistake, CodeFreedWhileInUse) {
  Packet packet = startAwait(zeros(2));
  EXPECT_OK(hsa_executable_destroy(executable));
  EXPECT_THAT(failure(), HasSubstr("its executable was destroyed"));
  EXPECT_THAT(failureOf(packet),
              HasSubstr("not the descriptor of a loaded kernel"));
}

TEST_F(Mistake, SignalDestroyedWhileInUse) {
  hsa_signal_t gate = createSignal();
  submit(barrierFor({gate}, {0}));
  EXPECT_OK(hsa_signal_destroy(gate));
  EXPECT_THAT(failure(), HasSubstr("was destroyed"));
}

TEST_F(Mistake, CompletionSignalDestroyedEarly) {
  uint32_t *flags = zeros(2);
  EXPECT_OK(hsa_signal_destroy(startAwait(flags).completion_signal));
  __atomic_store_n(&flags[1], 1, __ATOMIC_RELEASE);
  EXPECT_THAT(failure(), HasSubstr("completion signal was destroyed"));
}

} // namespace
} // namespace hsaco::emulator
