// Serves printf and device memory to running kernels.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Hostcall.h"
#include "DeviceState.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/MathExtras.h"

#include <cerrno>
#include <cstdio>

using namespace llvm;
using namespace hsaco;

// The device's code fixes these two layouts. The stacks hold tagged indices:
// the bits above `indexMask` count reuse, and 0 ends a list.
struct HostcallListener::Buffer {
  Header *headers;
  Payloads *payloads;
  hsa_signal_t doorbell;
  uint64_t freeStack;
  std::atomic<uint64_t> readyStack;
  uint64_t indexMask;
};

struct HostcallListener::Header {
  uint64_t next;
  uint64_t activeLanes;
  uint32_t service;
  /// Bit 0 is set while the wave waits for the host.
  std::atomic<uint32_t> control;
};

namespace {
enum Service : uint32_t { FunctionCall = 1, Printf = 2, DeviceMemory = 3 };
} // namespace

HostcallListener::HostcallListener(DeviceState &device, unsigned waveSize)
    : agent(device.agent), device(device), waveSize(waveSize) {}

HostcallListener::~HostcallListener() {
  stop();
  if (buffer)
    consumeError(agent.free(buffer));
  if (doorbell.handle)
    agent.hsa.hsa_signal_destroy(doorbell);
}

Error HostcallListener::makeBuffer() {
  static_assert(sizeof(Buffer) == 48 && sizeof(Header) == 24 &&
                sizeof(Payloads) == 4096);
  // The device pops without checking for an empty stack, so every wave that
  // can be resident needs a packet.
  packetCount = std::max(agent.maxWaves, 2u);
  indexMask = PowerOf2Ceil(packetCount) - 1;
  uint64_t payloadsOffset =
      alignTo(sizeof(Buffer) + packetCount * sizeof(Header), sizeof(Payloads));
  if (Error error =
          agent.hsa.check(agent.hsa.hsa_signal_create(1, 0, nullptr, &doorbell),
                          "create the hostcall doorbell"))
    return error;
  Expected<void *> memory = agent.allocate(
      Pool::Shared, payloadsOffset + packetCount * sizeof(Payloads));
  if (!memory)
    return memory.takeError();

  char *bytes = static_cast<char *>(*memory);
  headers = reinterpret_cast<Header *>(bytes + sizeof(Buffer));
  payloads = reinterpret_cast<Payloads *>(bytes + payloadsOffset);
  uint64_t top = 0;
  for (uint64_t index = 0; index < packetCount; ++index) {
    new (&headers[index]) Header{top, 0, 0, {0}};
    top = index ? index : indexMask + 1;
  }
  buffer = new (bytes) Buffer{headers, payloads, doorbell, top, {0}, indexMask};
  return Error::success();
}

Expected<std::unique_ptr<HostcallListener>>
HostcallListener::start(DeviceState &device, unsigned waveSize) {
  std::unique_ptr<HostcallListener> listener(
      new HostcallListener(device, waveSize));
  if (Error error = listener->makeBuffer())
    return error;
  listener->thread = std::thread(&HostcallListener::listen, listener.get());
  pthread_setname_np(listener->thread.native_handle(), "hsaco-hostcall");
  return listener;
}

void HostcallListener::stop() {
  if (!thread.joinable() || isStopping.exchange(true))
    return;
  agent.hsa.hsa_signal_add_screlease(doorbell, 1);
  thread.join();
}

void HostcallListener::listen() {
  // An interrupt can be lost, so the stack is also polled.
  uint64_t pollTicks = 10 * agent.ticksPerMillisecond;
  hsa_signal_value_t seen = 1;
  while (!isStopping) {
    seen = agent.hsa.hsa_signal_wait_scacquire(
        doorbell, HSA_SIGNAL_CONDITION_NE, seen, pollTicks,
        HSA_WAIT_STATE_BLOCKED);
    serveReadyPackets();
  }
}

void HostcallListener::serveReadyPackets() {
  std::lock_guard guard(servingMutex);
  // Every link is read before any wave is let go, as it then reuses its own.
  SmallVector<uint64_t, 64> ready;
  uint64_t entry = buffer->readyStack.exchange(0, std::memory_order_acquire);
  for (; entry; entry = headers[ready.back()].next) {
    if ((entry & indexMask) >= packetCount || ready.size() == packetCount)
      return device.failKernel(nullptr, "it overwrote the hostcall buffer");
    ready.push_back(entry & indexMask);
  }
  for (uint64_t index : reverse(ready)) {
    if (Error error = servePacket(headers[index], payloads[index]))
      device.failKernel(nullptr, toString(std::move(error)));
    headers[index].control.fetch_and(~1u, std::memory_order_release);
  }
}

Error HostcallListener::servePacket(const Header &header, Payloads &lanes) {
  uint32_t service = header.service;
  if (service == FunctionCall)
    return makeError("it asked for the hostcall function-call service, which "
                     "is refused: it would run a host address that the kernel "
                     "chose");
  if (service != Printf && service != DeviceMemory)
    return makeError("it asked for hostcall service {0}, which is unknown",
                     service);

  // The host's own stream keeps the program's order, and one write for each
  // message keeps it whole.
  bool hasPrinted = false;
  auto print = [&](const PrintedText &printed) {
    if (printed.isForStderr)
      std::fflush(stdout);
    std::fwrite(printed.text.data(), 1, printed.text.size(),
                printed.isForStderr ? stderr : stdout);
    hasPrinted = true;
  };
  // Old device libs report all 64 bits of EXEC from a wave of 32.
  uint64_t active = header.activeLanes & maxUIntN(waveSize);
  for (; active; active &= active - 1) {
    PrintfDecoder::Payload &payload = lanes[countr_zero(active)];
    if (Error error = service == Printf ? printfDecoder.receive(payload, print)
                                        : serveMemoryRequest(payload))
      return error;
  }
  // With the reader gone, a kernel that prints for ever would never be stopped.
  if (hasPrinted && std::fflush(stdout) != 0 && errno == EPIPE)
    return makeError("cannot print its output: the pipe is closed");
  return Error::success();
}

Error HostcallListener::serveMemoryRequest(PrintfDecoder::Payload &payload) {
  if (payload[0])
    return device.heap.free(payload[0]);
  payload[0] = device.heap.allocate(payload[1]);
  return Error::success();
}
