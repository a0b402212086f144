// All that exists between hsa_init and hsa_shut_down.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_SYSTEM_H
#define HSACO_LIB_EMULATOR_HSA_SYSTEM_H

#include "Dispatch/Scheduler.h"
#include "Dispatch/Shuffler.h"
#include "Loader/Executables.h"
#include "Options.h"
#include "Reports/Monitor.h"

#include <cstring>

namespace hsaco::emulator::hsa {

constexpr hsa_agent_t cpuAgent{0xA6E70001};
constexpr hsa_agent_t gpuAgent(unsigned gpu) {
  return {cpuAgent.handle + 1 + gpu};
}
/// The inverse of `gpuAgent`.
constexpr unsigned gpuOf(hsa_agent_t agent) {
  return agent.handle - gpuAgent(0).handle;
}
bool isGpu(hsa_agent_t agent);
inline bool isAgent(hsa_agent_t agent) {
  return isGpu(agent) || agent.handle == cpuAgent.handle;
}

struct System {
  System(Options options, std::unique_ptr<Memory> memory);
  ~System();
  void printStatistics();
  unsigned gpuCount() const { return options.targets.size(); }
  const Chip &chipOf(unsigned gpu) const { return *options.targets[gpu].chip; }

  const Options options;
  /// Between hsaco_emulator_begin_profile and its end.
  std::atomic<bool> isProfiledForClient = false;
  const std::unique_ptr<Memory> memory;
  SignalPool signals{*memory};
  Executables executables;
  Monitor monitor{*this};
  Scheduler scheduler{*this};
  /// Held while a copy runs.
  std::mutex copyMutex;
  Memory::Reader copyReader{*memory};
  SignalWatcher copies{"hsaco-copies"}, handlers{"hsaco-handlers"};
  Shuffler shuffler{[this] { return !scheduler.oldestLaunch(); }};
};

/// Null outside hsa_init and hsa_shut_down.
System *currentSystem();
hsa_status_t startSystem(const Settings &overrides);
/// For the functions that cannot return an error. Ends the process if there is
/// no system, as in the child of a `fork`.
System &requireSystem();

/// Calls `action` if `handle` is a live queue.
hsa_status_t withQueue(const hsa_queue_t *handle,
                       llvm::function_ref<void(System &, Queue &)> action);

/// Opens an API function: declares `system`, or returns for want of one.
#define HSACO_REQUIRE_SYSTEM()                                                 \
  [[maybe_unused]] System *system = currentSystem();                           \
  if (!system)                                                                 \
  return HSA_STATUS_ERROR_NOT_INITIALIZED

/// The suffixes of a read-modify-write function, deprecated spellings included.
#define HSACO_FOR_EACH_MEMORY_ORDER(DEFINE)                                    \
  DEFINE(relaxed)                                                              \
  DEFINE(acquire)                                                              \
  DEFINE(scacquire)                                                            \
  DEFINE(release)                                                              \
  DEFINE(screlease)                                                            \
  DEFINE(acq_rel)                                                              \
  DEFINE(scacq_screl)

/// Answers a query. `T` is the type that the HSA headers give the attribute.
template <typename T>
hsa_status_t answer(void *result, const std::common_type_t<T> &value) {
  std::memcpy(result, &value, sizeof(T));
  return HSA_STATUS_SUCCESS;
}

/// Answers with `text`, padded with zeros to `size` bytes.
inline hsa_status_t answerText(void *result, llvm::StringRef text,
                               size_t size) {
  std::memset(result, 0, size);
  llvm::copy(text.take_front(size), static_cast<char *>(result));
  return HSA_STATUS_SUCCESS;
}

/// Calls back for each handle until one call does not succeed.
template <typename Handle>
hsa_status_t iterate(llvm::ArrayRef<Handle> handles,
                     hsa_status_t (*callback)(Handle, void *), void *data) {
  if (!callback)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  for (Handle handle : handles)
    if (hsa_status_t status = callback(handle, data))
      return status;
  return HSA_STATUS_SUCCESS;
}

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_SYSTEM_H
