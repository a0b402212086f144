// An extension of the HSA API, which the emulator offers and ROCr does not.
// Clients find it with dlsym. It has declarations alone, and is of no layer.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_HSA_EXT_HSACO_H
#define HSACO_HSA_EXT_HSACO_H

#include <hsa/hsa.h>

extern "C" {

/// `hsa_init`, with `settings` in place of the environment variables of the
/// same names. Each is "NAME=VALUE", and a null pointer ends them. They have no
/// effect if the emulator is already running.
hsa_status_t hsaco_emulator_init(const char *const *settings);

using hsaco_emulator_report_handler = void (*)(const char *report, void *data);

/// Sends reports to `handler` in place of stderr: that of `queue`'s failure,
/// just before HSA signals it, or with no queue those of the calling thread's
/// HSA calls. A null handler ends that.
hsa_status_t hsaco_emulator_redirect_reports(
    hsa_queue_t *queue, hsaco_emulator_report_handler handler, void *data);

/// Profiles the dispatches that start between these calls, and gives `handler`
/// their JSON. There is one such profile at a time.
hsa_status_t hsaco_emulator_begin_profile();
hsa_status_t hsaco_emulator_end_profile(hsaco_emulator_report_handler handler,
                                        void *data);

enum hsaco_emulator_access_kind : uint32_t {
  HSACO_EMULATOR_READ,
  HSACO_EMULATOR_WRITE,
  HSACO_EMULATOR_ATOMIC,
};

struct hsaco_emulator_access {
  uint64_t address, size;
  hsaco_emulator_access_kind kind;
};

using hsaco_emulator_access_handler =
    void (*)(uint64_t packetIndex, const hsaco_emulator_access *accesses,
             size_t count, void *data);

/// Tells `handler` which bytes of global memory each dispatch of `queue` used,
/// just before it completes. The handler must not call HSA.
hsa_status_t hsaco_emulator_watch_accesses(
    hsa_queue_t *queue, hsaco_emulator_access_handler handler, void *data);

} // extern "C"

#endif // HSACO_HSA_EXT_HSACO_H
