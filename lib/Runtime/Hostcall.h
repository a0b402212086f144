// The host's side of ockl's hostcall protocol.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_HOSTCALL_H
#define HSACO_LIB_RUNTIME_HOSTCALL_H

#include "Agent.h"
#include "Printf.h"

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

namespace hsaco {

class Queue;

/// The hostcall buffer of one queue, and the thread that serves it.
class HostcallListener {
public:
  static llvm::Expected<std::unique_ptr<HostcallListener>>
  start(const Agent &agent, Queue &queue);
  ~HostcallListener() { stop(); }

  /// What a kernel's `hidden_hostcall_buffer` points to.
  void *address() const { return buffer; }
  /// Answers the requests that are waiting, on the caller's thread.
  void serveReadyPackets();
  void stop();

private:
  struct Buffer;
  struct Header;
  using Payloads = PrintfDecoder::Payload[64];

  HostcallListener(const Agent &agent, Queue &queue)
      : agent(agent), queue(queue) {}
  llvm::Error makeBuffer();
  void listen();
  llvm::Error servePacket(const Header &header, Payloads &lanes);
  llvm::Error serveMemoryRequest(PrintfDecoder::Payload &payload);
  uint64_t allocateForDevice(uint64_t size);

  const Agent &agent;
  Queue &queue;
  // Copies of the buffer's fields, which a faulty kernel could overwrite.
  Buffer *buffer = nullptr;
  Header *headers = nullptr;
  Payloads *payloads = nullptr;
  uint64_t packetCount = 0, indexMask = 0;
  hsa_signal_t doorbell{};

  std::mutex servingMutex;
  PrintfDecoder printfDecoder;
  /// From the address that the device was given to the HSA allocation.
  std::map<uint64_t, void *> deviceAllocations;
  std::atomic<bool> isStopping = false;
  std::thread thread;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_HOSTCALL_H
