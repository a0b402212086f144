// The memory behind the device's malloc.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_DEVICEHEAP_H
#define HSACO_LIB_RUNTIME_DEVICEHEAP_H

#include "Agent.h"

#include <map>
#include <mutex>

namespace hsaco {

class DeviceHeap {
public:
  explicit DeviceHeap(const Agent &agent) : agent(agent) {}

  /// What a kernel's `hidden_heap_v1` points to. Null until it is created.
  void *state() const { return allocatorState; }
  llvm::Error createState();
  /// Frees everything. No kernel may be running.
  void clear();

  /// For the hostcall threads. Returns 0 if there is no memory.
  uint64_t allocate(uint64_t size);
  llvm::Error free(uint64_t address);

private:
  const Agent &agent;
  void *allocatorState = nullptr;
  std::mutex mutex;
  /// From the address that the device was given to the HSA allocation.
  std::map<uint64_t, void *> allocations;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_DEVICEHEAP_H
