// An HSA library opened at run time: ROCr, or anything with its interface.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_HSALIBRARY_H
#define HSACO_LIB_RUNTIME_HSALIBRARY_H

#include "hsaco/hsa_ext_hsaco.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <string>

#define HSACO_HSA_FUNCTIONS(X)                                                 \
  X(hsa_agent_get_info)                                                        \
  X(hsa_agent_iterate_isas)                                                    \
  X(hsa_amd_agent_iterate_memory_pools)                                        \
  X(hsa_amd_agent_memory_pool_get_info)                                        \
  X(hsa_amd_agents_allow_access)                                               \
  X(hsa_amd_memory_async_copy)                                                 \
  X(hsa_amd_memory_async_copy_rect)                                            \
  X(hsa_amd_memory_fill)                                                       \
  X(hsa_amd_memory_lock_to_pool)                                               \
  X(hsa_amd_memory_pool_allocate)                                              \
  X(hsa_amd_memory_pool_free)                                                  \
  X(hsa_amd_memory_pool_get_info)                                              \
  X(hsa_amd_memory_unlock)                                                     \
  X(hsa_amd_pointer_info)                                                      \
  X(hsa_amd_profiling_get_dispatch_time)                                       \
  X(hsa_amd_profiling_set_profiler_enabled)                                    \
  X(hsa_amd_register_system_event_handler)                                     \
  X(hsa_amd_signal_create)                                                     \
  X(hsa_amd_signal_wait_any)                                                   \
  X(hsa_code_object_reader_create_from_memory)                                 \
  X(hsa_code_object_reader_destroy)                                            \
  X(hsa_executable_create_alt)                                                 \
  X(hsa_executable_destroy)                                                    \
  X(hsa_executable_freeze)                                                     \
  X(hsa_executable_get_symbol_by_name)                                         \
  X(hsa_executable_load_agent_code_object)                                     \
  X(hsa_executable_symbol_get_info)                                            \
  X(hsa_init)                                                                  \
  X(hsa_isa_get_info_alt)                                                      \
  X(hsa_iterate_agents)                                                        \
  X(hsa_memory_copy)                                                           \
  X(hsa_queue_add_write_index_relaxed)                                         \
  X(hsa_queue_create)                                                          \
  X(hsa_queue_destroy)                                                         \
  X(hsa_queue_inactivate)                                                      \
  X(hsa_queue_load_read_index_scacquire)                                       \
  X(hsa_shut_down)                                                             \
  X(hsa_signal_add_screlease)                                                  \
  X(hsa_signal_create)                                                         \
  X(hsa_signal_destroy)                                                        \
  X(hsa_signal_load_scacquire)                                                 \
  X(hsa_signal_silent_store_relaxed)                                           \
  X(hsa_signal_store_screlease)                                                \
  X(hsa_signal_wait_scacquire)                                                 \
  X(hsa_status_string)                                                         \
  X(hsa_system_get_info)

#define HSACO_EMULATOR_FUNCTIONS(X)                                            \
  X(hsaco_emulator_begin_profile)                                              \
  X(hsaco_emulator_end_profile)                                                \
  X(hsaco_emulator_init)                                                       \
  X(hsaco_emulator_redirect_reports)                                           \
  X(hsaco_emulator_watch_accesses)

namespace hsaco {

constexpr char hsaSoname[] = "libhsa-runtime64.so.1";

/// A table of functions.
struct HsaLibrary {
#define HSACO_DECLARE(name) decltype(&::name) name = nullptr;
  // NOLINTNEXTLINE(readability-identifier-naming)
  HSACO_HSA_FUNCTIONS(HSACO_DECLARE)
  // NOLINTNEXTLINE(readability-identifier-naming)
  HSACO_EMULATOR_FUNCTIONS(HSACO_DECLARE)
#undef HSACO_DECLARE

  /// The file that was opened.
  std::string path;
  /// From `dlopen`.
  void *handle = nullptr;

  /// Opens `name` as `dlopen` does.
  static llvm::Expected<HsaLibrary> load(const std::string &name);
  /// Only for a library that never started, and so has no threads.
  void unload() const;
  /// Calls `hsa_init`. The settings, as "NAME=VALUE", are for the emulator.
  llvm::Error start(llvm::ArrayRef<std::string> emulatorSettings) const;

  /// Only the emulator has the `hsaco_emulator_*` functions.
  bool isEmulator() const { return hsaco_emulator_init; }

  std::string describe(hsa_status_t status) const;
  /// Turns a failure into the error "cannot ACTION: STATUS".
  llvm::Error check(hsa_status_t status, const llvm::Twine &action) const;
  /// The same for a call that the emulator explains when it refuses it. The
  /// explanation goes into the error.
  llvm::Error call(llvm::function_ref<hsa_status_t()> function,
                   const llvm::Twine &action) const;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_HSALIBRARY_H
