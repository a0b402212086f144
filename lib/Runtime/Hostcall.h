// The host's side of ockl's hostcall protocol.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_HOSTCALL_H
#define HSACO_LIB_RUNTIME_HOSTCALL_H

#include "DeviceHeap.h"
#include "Printf.h"

#include <atomic>
#include <mutex>
#include <thread>

namespace hsaco {

struct DeviceState;

/// A hostcall buffer, and the thread that serves it. It has a packet for every
/// wave that the device holds, so all queues share it.
class HostcallListener {
public:
  static llvm::Expected<std::unique_ptr<HostcallListener>>
  start(DeviceState &device, unsigned waveSize);
  ~HostcallListener();

  /// What a kernel's `hidden_hostcall_buffer` points to.
  void *address() const { return buffer; }
  /// Answers the requests that are waiting, on the caller's thread.
  void serveReadyPackets();
  void stop();

private:
  struct Buffer;
  struct Header;
  using Payloads = PrintfDecoder::Payload[64];

  HostcallListener(DeviceState &device, unsigned waveSize);
  llvm::Error makeBuffer();
  void listen();
  llvm::Error servePacket(const Header &header, Payloads &lanes);
  llvm::Error serveMemoryRequest(PrintfDecoder::Payload &payload);

  const Agent &agent;
  DeviceState &device;
  const unsigned waveSize;
  // Copies of the buffer's fields, which a faulty kernel could overwrite.
  Buffer *buffer = nullptr;
  Header *headers = nullptr;
  Payloads *payloads = nullptr;
  uint64_t packetCount = 0, indexMask = 0;
  hsa_signal_t doorbell{};

  std::mutex servingMutex;
  PrintfDecoder printfDecoder;
  std::atomic<bool> isStopping = false;
  std::thread thread;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_HOSTCALL_H
