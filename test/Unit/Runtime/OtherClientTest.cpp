// The runtime beside another client of its HSA library, as HIP would be.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support.h"

#include <atomic>
#include <dlfcn.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <thread>

using testing::Each;

/// A function of the library that the runtime has opened.
#define HSA(name) reinterpret_cast<decltype(&name)>(dlsym(library, #name))

template <typename Handle>
static hsa_status_t collect(Handle handle, void *list) {
  static_cast<std::vector<Handle> *>(list)->push_back(handle);
  return HSA_STATUS_SUCCESS;
}

namespace {
class OtherClient : public testing::Test {
protected:
  void SetUp() override {
    library = dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD);
    ASSERT_NE(library, nullptr);
    std::vector<hsa_agent_t> agents;
    HSA(hsa_iterate_agents)(collect, &agents);
    agent = agents.back();
    HSA(hsa_amd_agent_iterate_memory_pools)(agent, collect, &pools);
  }

  Gpu gpu;
  void *library = nullptr;
  hsa_agent_t agent;
  std::vector<hsa_amd_memory_pool_t> pools;
};
} // namespace

TEST_F(OtherClient, ItsDeviceMemoryIsNotTakenForTheHosts) {
  void *buffer = nullptr;
  ASSERT_EQ(HSA(hsa_amd_memory_pool_allocate)(pools[0], 16, 0, &buffer), 0);
  int five = 5;
  ASSERT_OK(hsaco_stream_fill(gpu.ordered, buffer, &five, 4, 4));
  EXPECT_THAT(gpu.read(static_cast<int *>(buffer), 4), Each(5));
  EXPECT_REFUSED(hsaco_stream_fill(gpu.ordered, buffer, &five, 4, 5),
                 "past the end of a 16-byte buffer");
}

TEST_F(OtherClient, RegisteredMemoryIsFineGrained) {
  int values[4];
  ASSERT_OK(hsaco_memory_register(gpu.device, values, sizeof(values)));
  hsa_amd_pointer_info_t info{sizeof(info)};
  ASSERT_EQ(HSA(hsa_amd_pointer_info)(values, &info, nullptr, nullptr, nullptr),
            0);
  EXPECT_EQ(info.global_flags, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED);
}

TEST_F(OtherClient, ItsFaultIsItsOwn) {
  std::string object = readFile(getenv("OBJECT"));
  hsa_code_object_reader_t reader;
  hsa_executable_t executable;
  hsa_executable_symbol_t symbol;
  hsa_kernel_dispatch_packet_t packet{0x1502, 1, 1, 1, 1, 0, 1, 1, 1};
  HSA(hsa_code_object_reader_create_from_memory)(object.data(), object.size(),
                                                 &reader);
  HSA(hsa_executable_create_alt)(HSA_PROFILE_FULL, {}, nullptr, &executable);
  HSA(hsa_executable_load_agent_code_object)(executable, agent, reader, nullptr,
                                             nullptr);
  HSA(hsa_executable_freeze)(executable, nullptr);
  ASSERT_EQ(HSA(hsa_executable_get_symbol_by_name)(executable, "stray.kd",
                                                   &agent, &symbol),
            0);
  HSA(hsa_executable_symbol_get_info)(
      symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &packet.kernel_object);

  static std::atomic<bool> hasFaulted;
  HSA(hsa_amd_register_system_event_handler)(
      [](const hsa_amd_event_t *, void *) {
        hasFaulted = true;
        return HSA_STATUS_SUCCESS;
      },
      nullptr);
  hsa_queue_t *queue;
  ASSERT_EQ(HSA(hsa_queue_create)(agent, 64, HSA_QUEUE_TYPE_MULTI, nullptr,
                                  nullptr, UINT32_MAX, UINT32_MAX, &queue),
            0);
  HSA(hsa_queue_add_write_index_relaxed)(queue, 1);
  memcpy(queue->base_address, &packet, sizeof(packet));
  HSA(hsa_signal_store_screlease)(queue->doorbell_signal, 0);
  while (!hasFaulted)
    std::this_thread::yield();
  ASSERT_OK(gpu.launch(gpu.ordered, "add", 1, gpu.shared(1), 1));
  ASSERT_OK(gpu.synchronize());
}
