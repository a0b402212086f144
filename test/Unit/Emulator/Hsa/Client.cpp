// A small HSA client that can make every mistake.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Client.h"

#include <fstream>

using namespace std::chrono_literals;

namespace hsaco::emulator {

template <typename Handle>
static hsa_status_t collect(Handle handle, void *list) {
  static_cast<std::vector<Handle> *>(list)->push_back(handle);
  return HSA_STATUS_SUCCESS;
}

void Client::findPools(hsa_agent_t agent) {
  std::vector<hsa_amd_memory_pool_t> pools;
  EXPECT_OK(hsa_amd_agent_iterate_memory_pools(agent, collect, &pools));
  for (hsa_amd_memory_pool_t pool : pools) {
    uint32_t flags = 0;
    EXPECT_OK(hsa_amd_memory_pool_get_info(
        pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags));
    if (agent.handle == gpu.handle &&
        flags != HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)
      continue;
    if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT)
      kernargPool = pool;
    else if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED)
      finePool = pool;
    else if (flags)
      (agent.handle == gpu.handle ? devicePool : coarsePool) = pool;
  }
}

void Client::start() {
  setenv("HSACO_EMULATOR_STRICT", isStrict() ? "1" : "0", /*replace=*/1);
  ASSERT_EQ(hsa_init(), HSA_STATUS_SUCCESS);
  testing::internal::CaptureStderr();
  std::vector<hsa_agent_t> agents;
  EXPECT_OK(hsa_iterate_agents(collect, &agents));
  cpu = agents.at(0);
  gpu = agents.at(1);
  findPools(cpu);
  findPools(gpu);
  EXPECT_OK(load(kernelsFile(), executable));
  queue = createQueue();
  EXPECT_OK(hsa_amd_register_system_event_handler(
      [](const hsa_amd_event_t *event, void *client) {
        static_cast<Client *>(client)->pageFault = event->memory_fault;
        static_cast<Client *>(client)->status = HSA_STATUS_ERROR_MEMORY_FAULT;
        return HSA_STATUS_SUCCESS;
      },
      this));
}

void Client::TearDown() {
  EXPECT_OK(hsa_shut_down());
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

void Client::restartWith(const char *name, const char *value) {
  TearDown();
  setenv(name, value, /*replace=*/1);
  start();
  unsetenv(name);
}

std::string Client::kernelsFile() {
  std::ostringstream bytes;
  bytes << std::ifstream(KERNELS_FILE).rdbuf();
  return bytes.str();
}

hsa_status_t Client::load(const std::string &file, hsa_executable_t &result) {
  hsa_code_object_reader_t reader;
  EXPECT_OK(hsa_code_object_reader_create_from_memory(file.data(), file.size(),
                                                      &reader));
  EXPECT_OK(hsa_executable_create_alt(HSA_PROFILE_FULL,
                                      HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
                                      nullptr, &result));
  hsa_status_t loaded = hsa_executable_load_agent_code_object(
      result, gpu, reader, nullptr, nullptr);
  EXPECT_OK(hsa_code_object_reader_destroy(reader));
  return loaded ? loaded : hsa_executable_freeze(result, nullptr);
}

hsa_queue_t *Client::createQueue() {
  hsa_queue_t *result = nullptr;
  status = HSA_STATUS_SUCCESS;
  EXPECT_OK(hsa_queue_create(
      gpu, 64, HSA_QUEUE_TYPE_MULTI,
      [](hsa_status_t error, hsa_queue_t *, void *client) {
        static_cast<Client *>(client)->status = error;
      },
      this, UINT32_MAX, UINT32_MAX, &result));
  return result;
}

hsa_signal_t Client::createSignal(int64_t value) {
  hsa_signal_t signal;
  EXPECT_OK(hsa_signal_create(value, 0, nullptr, &signal));
  return signal;
}

uint64_t Client::symbolAddress(const std::string &name) {
  hsa_executable_symbol_t symbol;
  uint64_t address = 0;
  EXPECT_OK(hsa_executable_get_symbol_by_name(executable, name.c_str(), &gpu,
                                              &symbol));
  EXPECT_OK(hsa_executable_symbol_get_info(
      symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS, &address));
  return address;
}

uint32_t *Client::allocate(hsa_amd_memory_pool_t pool, size_t bytes) {
  void *memory = nullptr;
  EXPECT_OK(hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory));
  EXPECT_OK(hsa_amd_agents_allow_access(1, &gpu, nullptr, memory));
  return static_cast<uint32_t *>(memory);
}

uint32_t *Client::zeros(size_t words) {
  uint32_t *memory = allocate(finePool, 4 * words);
  EXPECT_OK(hsa_amd_memory_fill(memory, 0, words));
  return memory;
}

Packet Client::packetWithoutArguments(const std::string &kernel) {
  Packet packet{safeHeader, 1, 64, 1, 1, 0, 64, 1, 1};
  hsa_executable_symbol_t symbol;
  EXPECT_OK(hsa_executable_get_symbol_by_name(
      executable, (kernel + ".kd").c_str(), &gpu, &symbol));
  auto get = [&](hsa_executable_symbol_info_t attribute, void *value) {
    EXPECT_OK(hsa_executable_symbol_get_info(symbol, attribute, value));
  };
  get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &packet.kernel_object);
  get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
      &packet.group_segment_size);
  get(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
      &packet.private_segment_size);
  packet.kernarg_address = allocate(kernargPool, 512);
  packet.completion_signal = createSignal();
  return packet;
}

Packet Client::barrierFor(std::vector<hsa_signal_t> dependencies,
                          hsa_signal_t completion, hsa_packet_type_t type) {
  hsa_barrier_and_packet_t barrier{uint16_t((safeHeader & 0xff00) | type)};
  std::copy(dependencies.begin(), dependencies.end(), barrier.dep_signal);
  barrier.completion_signal = completion;
  Packet packet;
  std::memcpy(&packet, &barrier, sizeof(packet));
  return packet;
}

uint64_t Client::publish(const Packet &packet) {
  uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
  while (index - hsa_queue_load_read_index_scacquire(queue) >= queue->size &&
         !status)
    std::this_thread::yield();
  Packet &slot =
      static_cast<Packet *>(queue->base_address)[index % queue->size];
  std::memcpy(&slot.setup, &packet.setup,
              sizeof(Packet) - sizeof(packet.header));
  __atomic_store_n(&slot.header, packet.header, __ATOMIC_RELEASE);
  return index;
}

void Client::submit(const Packet &packet) {
  hsa_signal_store_screlease(queue->doorbell_signal, publish(packet));
}

bool Client::eventually(const std::function<bool()> &condition) {
  auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline)
      return false;
    std::this_thread::sleep_for(200us);
  }
  return true;
}

bool Client::finishes(hsa_signal_t signal) {
  auto isDone = [&] { return hsa_signal_load_scacquire(signal) == 0; };
  return eventually([&] { return isDone() || status; }) && isDone();
}

bool Client::run(const Packet &packet) {
  submit(packet);
  return finishes(packet.completion_signal);
}

Packet Client::startAwait(uint32_t *flags) {
  Packet packet = packetFor("await", flags);
  submit(packet);
  EXPECT_TRUE(eventually(
      [&] { return __atomic_load_n(flags, __ATOMIC_ACQUIRE) != 0; }));
  return packet;
}

std::string Client::messages() {
  std::string text = testing::internal::GetCapturedStderr();
  testing::internal::CaptureStderr();
  return text;
}

std::string Client::failure() {
  EXPECT_TRUE(eventually([&] { return status != HSA_STATUS_SUCCESS; }));
  std::string text = messages();
  EXPECT_THAT(text, testing::StartsWith("error: "));
  return text;
}

std::string Client::failureOf(const Packet &packet) {
  if (status)
    queue = createQueue();
  return run(packet) ? "it ran" : failure();
}

} // namespace hsaco::emulator
