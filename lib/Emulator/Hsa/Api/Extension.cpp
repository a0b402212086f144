// The functions that only the emulator has.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/ProfileReport.h"
#include "Reports/Report.h"
#include "System.h"

using namespace hsaco::emulator::hsa;

hsa_status_t hsaco_emulator_init(const char *const *settings) {
  Settings overrides;
  for (; settings && *settings; ++settings) {
    auto [name, value] = llvm::StringRef(*settings).split('=');
    overrides[name] = value;
  }
  return startSystem(overrides);
}

hsa_status_t hsaco_emulator_redirect_reports(
    hsa_queue_t *handle, hsaco_emulator_report_handler handler, void *data) {
  if (!handle) {
    redirectThreadReports({handler, data});
    return HSA_STATUS_SUCCESS;
  }
  return withQueue(handle, [&](System &, Queue &queue) {
    std::lock_guard guard(queue.callbackMutex);
    queue.reports = {handler, data};
  });
}

hsa_status_t hsaco_emulator_begin_profile() {
  HSACO_REQUIRE_SYSTEM();
  if (system->options.profile || system->isProfiledForClient.exchange(true))
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsaco_emulator_end_profile(hsaco_emulator_report_handler handler,
                                        void *data) {
  HSACO_REQUIRE_SYSTEM();
  if (!handler || !system->isProfiledForClient.exchange(false))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  handler(takeProfileJson().c_str(), data);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsaco_emulator_watch_accesses(
    hsa_queue_t *handle, hsaco_emulator_access_handler handler, void *data) {
  return withQueue(handle, [&](System &, Queue &queue) {
    queue.accessHandler = handler;
    queue.accessData = data;
  });
}
