// A small HSA client that can make every mistake.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TEST_UNIT_EMULATOR_HSA_CLIENT_H
#define HSACO_TEST_UNIT_EMULATOR_HSA_CLIENT_H

#include "hsaco/Emulator/Isa/DeviceMemory.h"

#include <atomic>
#include <chrono>
#include <cstring>
#include <functional>
#include <gmock/gmock.h>
#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <thread>

#define EXPECT_OK(CALL) EXPECT_EQ(CALL, HSA_STATUS_SUCCESS)

namespace hsaco::emulator {

using testing::AllOf;
using testing::HasSubstr;
using Packet = hsa_kernel_dispatch_packet_t;

/// A dispatch with the barrier bit and system fences.
constexpr uint16_t safeHeader = 0x1502, barrierBit = 0x100;

/// Starts the emulator with Kernels.cl loaded, and one queue of 64 packets.
class Client : public testing::Test {
protected:
  void SetUp() override { start(); }
  void TearDown() override;
  virtual bool isStrict() const { return false; }
  /// Starts afresh with one environment variable set.
  void restartWith(const char *name, const char *value);

  static std::string kernelsFile();
  hsa_status_t load(const std::string &file, hsa_executable_t &result);
  hsa_queue_t *createQueue();
  hsa_signal_t createSignal(int64_t value = 1);
  uint64_t symbolAddress(const std::string &name);
  /// The GPU may use it.
  uint32_t *allocate(hsa_amd_memory_pool_t pool, size_t bytes);
  uint32_t *zeros(size_t words);

  /// A correct packet for one workgroup of 64. Arguments are packed in order.
  template <typename... Arguments>
  Packet packetFor(const std::string &kernel, Arguments... arguments) {
    Packet packet = packetWithoutArguments(kernel);
    [[maybe_unused]] char *next = static_cast<char *>(packet.kernarg_address);
    ((std::memcpy(next, &arguments, sizeof(Arguments)),
      next += sizeof(Arguments)),
     ...);
    return packet;
  }
  static Packet
  barrierFor(std::vector<hsa_signal_t> dependencies, hsa_signal_t completion,
             hsa_packet_type_t type = HSA_PACKET_TYPE_BARRIER_AND);
  /// Returns the packet's index, and leaves the doorbell alone.
  uint64_t publish(const Packet &packet);
  void submit(const Packet &packet);
  /// False if the queue fails first.
  bool finishes(hsa_signal_t signal);
  bool run(const Packet &packet);
  /// Waits for the queue to fail, and returns what was written to stderr.
  std::string failure();
  std::string failureOf(const Packet &packet);
  /// What was written to stderr since the last call.
  std::string messages();
  static bool eventually(const std::function<bool()> &condition);
  /// Runs the kernel `await` until `flags[1]` is set.
  Packet startAwait(uint32_t *flags);

  hsa_agent_t cpu, gpu;
  hsa_amd_memory_pool_t finePool, kernargPool, coarsePool, devicePool;
  hsa_executable_t executable;
  hsa_queue_t *queue = nullptr;
  /// From the queue's callback, or MEMORY_FAULT from the system event handler.
  std::atomic<int> status{HSA_STATUS_SUCCESS};
  hsa_amd_gpu_memory_fault_info_t pageFault{};

private:
  void start();
  void findPools(hsa_agent_t agent);
  Packet packetWithoutArguments(const std::string &kernel);
};

} // namespace hsaco::emulator

#endif // HSACO_TEST_UNIT_EMULATOR_HSA_CLIENT_H
