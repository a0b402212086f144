// Tests the HSA functions that need no dispatch.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Client.h"

#include <elf.h>
#include <random>

using namespace std::chrono_literals;

namespace hsaco::emulator {
namespace {

using Api = Client;

std::string isaNameFor(const char *chip) {
  setenv("HSACO_EMULATOR_CHIP", chip, /*replace=*/1);
  EXPECT_OK(hsa_init());
  unsetenv("HSACO_EMULATOR_CHIP");
  char name[128] = {};
  hsa_iterate_agents(
      [](hsa_agent_t agent, void *text) {
        return hsa_agent_iterate_isas(
            agent,
            [](hsa_isa_t isa, void *text) {
              EXPECT_OK(hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME, text));
              return HSA_STATUS_INFO_BREAK;
            },
            text);
      },
      name);
  EXPECT_OK(hsa_shut_down());
  return name;
}

TEST(Options, FeaturesAreNeverAny) {
  EXPECT_EQ(isaNameFor(""), "amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-");
  EXPECT_EQ(isaNameFor("gfx90a:xnack+"),
            "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack+");
  EXPECT_EQ(isaNameFor("gfx1100"), "amdgcn-amd-amdhsa--gfx1100");
}

TEST(Options, BadValuesAreNamed) {
  for (auto [name, value, hint] :
       {std::tuple{"HSACO_EMULATOR_CHIP", "gfx803", "gfx1201"},
        {"HSACO_EMULATOR_CHIP", "gfx11-generic", "gfx1100"},
        {"HSACO_EMULATOR_CHIP", "{0}%s", "gfx942"},
        {"HSACO_EMULATOR_CHECK", "yes", "0 or 1"},
        {"HSACO_EMULATOR_STATS", "2", "0 or 1"},
        {"HSACO_EMULATOR_TIMEOUT", "-1", "seconds"},
        {"HSACO_EMULATOR_TIMEOUT", "nan", "seconds"},
        {"HSACO_EMULATOR_THREADS", "0", "1 to 64"}}) {
    setenv(name, value, /*replace=*/1);
    testing::internal::CaptureStderr();
    EXPECT_EQ(hsa_init(), HSA_STATUS_ERROR_INVALID_ARGUMENT);
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                AllOf(testing::StartsWith("error: "), HasSubstr(name),
                      HasSubstr(value), HasSubstr(hint)));
    unsetenv(name);
  }
}

TEST(Lifetime, IsCounted) {
  uint64_t frequency = 0;
  EXPECT_OK(hsa_init());
  EXPECT_OK(hsa_init());
  EXPECT_OK(hsa_shut_down());
  EXPECT_OK(
      hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &frequency));
  EXPECT_OK(hsa_shut_down());
  EXPECT_EQ(
      hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &frequency),
      HSA_STATUS_ERROR_NOT_INITIALIZED);
  EXPECT_EQ(hsa_shut_down(), HSA_STATUS_ERROR_NOT_INITIALIZED);
}

TEST_F(Api, BadArgumentsGetRocrsStatus) {
  void *memory = nullptr;
  hsa_queue_t *other = nullptr;
  auto create = [&](uint32_t size) {
    return hsa_queue_create(gpu, size, HSA_QUEUE_TYPE_MULTI, nullptr, nullptr,
                            0, 0, &other);
  };
  EXPECT_EQ(create(100), HSA_STATUS_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(create(32), HSA_STATUS_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(create(1 << 18), HSA_STATUS_ERROR_OUT_OF_RESOURCES);
  EXPECT_EQ(hsa_agent_get_info({7}, HSA_AGENT_INFO_NODE, &memory),
            HSA_STATUS_ERROR_INVALID_AGENT);
  EXPECT_EQ(hsa_amd_memory_pool_allocate(devicePool, 0, 0, &memory),
            HSA_STATUS_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(hsa_amd_memory_pool_allocate(devicePool, SIZE_MAX, 0, &memory),
            HSA_STATUS_ERROR_INVALID_ALLOCATION);
  EXPECT_EQ(hsa_amd_memory_lock(&memory, 0, nullptr, 0, &memory),
            HSA_STATUS_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(hsa_amd_memory_lock(reinterpret_cast<void *>(4096), 4, nullptr, 0,
                                &memory),
            HSA_STATUS_ERROR);
  EXPECT_EQ(hsa_signal_destroy({64}), HSA_STATUS_ERROR_INVALID_SIGNAL);
  EXPECT_EQ(hsa_executable_freeze(executable, nullptr),
            HSA_STATUS_ERROR_FROZEN_EXECUTABLE);
  hsa_executable_symbol_t symbol;
  EXPECT_EQ(
      hsa_executable_get_symbol_by_name(executable, "iota", &gpu, &symbol),
      HSA_STATUS_ERROR_INVALID_SYMBOL_NAME);

  uint32_t *buffer = allocate(devicePool, 16);
  EXPECT_EQ(hsa_amd_memory_pool_free(buffer + 1),
            HSA_STATUS_ERROR_INVALID_ALLOCATION);
  EXPECT_OK(hsa_amd_memory_pool_free(buffer));
  EXPECT_EQ(hsa_amd_memory_pool_free(buffer),
            HSA_STATUS_ERROR_INVALID_ALLOCATION);
}

TEST_F(Api, AddressesLastThroughManyAllocations) {
  uint32_t *kept = zeros(1);
  std::set<void *> live;
  for (int i = 0; i < 40000; ++i) {
    uint32_t *buffer = allocate(devicePool, 8);
    ASSERT_TRUE(buffer && buffer != kept && !live.count(buffer));
    if (i % 8 == 0)
      live.insert(buffer);
    else
      EXPECT_OK(hsa_amd_memory_pool_free(buffer));
  }
}

TEST_F(Api, PointerInfoKnowsBothAddressesOfALock) {
  std::vector<uint32_t> host(100);
  void *address = nullptr;
  EXPECT_OK(hsa_amd_memory_lock(host.data(), 400, nullptr, 0, &address));
  hsa_amd_pointer_info_t info{sizeof(info)};
  for (void *pointer : {static_cast<void *>(&host[7]), address}) {
    EXPECT_OK(hsa_amd_pointer_info(pointer, &info, nullptr, nullptr, nullptr));
    EXPECT_EQ(info.type, HSA_EXT_POINTER_TYPE_LOCKED);
    EXPECT_EQ(info.hostBaseAddress, host.data());
    EXPECT_EQ(info.agentBaseAddress, address);
    EXPECT_EQ(info.sizeInBytes, 400u);
  }
  EXPECT_OK(hsa_amd_memory_unlock(host.data()));
  EXPECT_OK(
      hsa_amd_pointer_info(host.data(), &info, nullptr, nullptr, nullptr));
  EXPECT_EQ(info.type, HSA_EXT_POINTER_TYPE_UNKNOWN);
}

TEST_F(Api, CopiesWaitForTheirDependencies) {
  uint32_t *onDevice = allocate(devicePool, 8), *onHost = zeros(2);
  hsa_signal_t gate = createSignal(), done = createSignal();
  EXPECT_OK(
      hsa_amd_memory_async_copy(onHost, cpu, onDevice, gpu, 8, 1, &gate, done));
  EXPECT_EQ(hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_EQ, 0,
                                      5'000'000, HSA_WAIT_STATE_BLOCKED),
            1);
  EXPECT_OK(hsa_amd_memory_fill(onDevice + 1, 0x01020304, 1));
  hsa_signal_store_screlease(gate, 0);
  ASSERT_TRUE(finishes(done));
  EXPECT_EQ(onHost[0], poisonWord);
  EXPECT_EQ(onHost[1], 0x01020304u);
}

TEST_F(Api, CopiesAndFillsStayInTheirBuffers) {
  uint32_t host[4] = {}, *buffer = allocate(devicePool, 12);
  EXPECT_EQ(hsa_memory_copy(buffer, host, 16),
            HSA_STATUS_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(messages(), HasSubstr("reaches 4 bytes past a 12-byte buffer"));
  EXPECT_EQ(hsa_amd_memory_fill(buffer, 0, 5),
            HSA_STATUS_ERROR_INVALID_ALLOCATION);
  EXPECT_THAT(messages(), HasSubstr("reaches 8 bytes past a 12-byte buffer"));
}

TEST_F(Api, SignalsComputeAndWake) {
  hsa_signal_t signal = createSignal(12);
  EXPECT_EQ(reinterpret_cast<amd_signal_t *>(signal.handle)->value, 12);
  hsa_signal_and_relaxed(signal, 10);
  hsa_signal_or_screlease(signal, 1);
  hsa_signal_xor_scacquire(signal, 3);
  EXPECT_EQ(hsa_signal_cas_relaxed(signal, 0, 5), 10);
  EXPECT_EQ(hsa_signal_exchange_relaxed(signal, 3), 10);

  std::atomic<int> handled{0};
  EXPECT_OK(hsa_amd_signal_async_handler(
      signal, HSA_SIGNAL_CONDITION_LT, 0,
      [](hsa_signal_value_t, void *count) {
        return ++*static_cast<std::atomic<int> *>(count) < 3;
      },
      &handled));
  std::thread other([&] {
    std::this_thread::sleep_for(5ms);
    EXPECT_EQ(handled, 0);
    hsa_signal_subtract_screlease(signal, 4);
  });
  hsa_signal_t both[] = {createSignal(), signal};
  hsa_signal_condition_t conditions[] = {HSA_SIGNAL_CONDITION_LT,
                                         HSA_SIGNAL_CONDITION_LT};
  hsa_signal_value_t operands[] = {0, 0}, value = 0;
  EXPECT_EQ(hsa_amd_signal_wait_any(2, both, conditions, operands, UINT64_MAX,
                                    HSA_WAIT_STATE_BLOCKED, &value),
            1u);
  EXPECT_EQ(value, -1);
  other.join();
  EXPECT_TRUE(eventually([&] { return handled == 3; }));
}

TEST_F(Api, DamagedCodeObjectsDoNotCrashTheLoader) {
  const std::string original = kernelsFile();
  std::mt19937 random(1);
  int refused = 0;
  for (int i = 0; i < 1000; ++i) {
    std::string file = original;
    // A larger segment is no damage, and only costs time.
    size_t first = sizeof(Elf64_Ehdr) + 16 * sizeof(Elf64_Phdr);
    for (int bytes = 0; bytes < 20; ++bytes)
      file[first + random() % (file.size() - first)] = random();
    if (i % 10 == 0)
      file.resize(1 + random() % file.size());
    hsa_executable_t other;
    refused += load(file, other) != HSA_STATUS_SUCCESS;
    EXPECT_OK(hsa_executable_destroy(other));
  }
  EXPECT_GE(refused, 100);
  EXPECT_THAT(messages(), HasSubstr("error: cannot load the code object: "));
}

} // namespace
} // namespace hsaco::emulator
