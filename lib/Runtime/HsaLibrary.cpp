// Opens an HSA library and finds its functions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HsaLibrary.h"
#include "hsaco/Target/Error.h"

#include <dlfcn.h>

using namespace llvm;
using namespace hsaco;

template <typename Function>
static bool find(void *handle, const char *name, Function &function) {
  function = reinterpret_cast<Function>(dlsym(handle, name));
  return function;
}

template <typename Function>
static StringRef fileOf(Function function) {
  Dl_info info;
  return dladdr(reinterpret_cast<void *>(function), &info) ? info.dli_fname
                                                           : "";
}

Expected<HsaLibrary> HsaLibrary::load(const std::string &name) {
  HsaLibrary library;
  // Local, so that ROCr and the emulator can both be open under one soname.
  library.handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library.handle)
    return makeError("{0}", dlerror());

  const char *missing = nullptr;
#define HSACO_FIND(function)                                                   \
  if (!find(library.handle, #function, library.function) && !missing)          \
    missing = #function;
  HSACO_HSA_FUNCTIONS(HSACO_FIND)
  if (missing) {
    library.unload();
    return makeError("{0} is not a usable HSA library: it lacks {1}", name,
                     missing);
  }
  library.path = fileOf(library.hsa_init);
  // A library that only depends on the emulator is not the emulator.
  if (fileOf(dlsym(library.handle, "hsaco_emulator_init")) == library.path) {
    HSACO_EMULATOR_FUNCTIONS(HSACO_FIND)
  }
#undef HSACO_FIND
  return library;
}

void HsaLibrary::unload() const { dlclose(handle); }

/// Calls `function`, and keeps what the emulator reports meanwhile.
static hsa_status_t capture(const HsaLibrary &hsa,
                            function_ref<hsa_status_t()> function,
                            std::string &report) {
  if (!hsa.isEmulator())
    return function();
  hsa.hsaco_emulator_redirect_reports(
      nullptr,
      [](const char *text, void *data) {
        *static_cast<std::string *>(data) = text;
      },
      &report);
  hsa_status_t status = function();
  hsa.hsaco_emulator_redirect_reports(nullptr, nullptr, nullptr);
  return status;
}

Error HsaLibrary::start(ArrayRef<std::string> emulatorSettings) const {
  SmallVector<const char *> settings;
  for (const std::string &setting : emulatorSettings)
    settings.push_back(setting.c_str());
  settings.push_back(nullptr);
  auto init = [&] {
    return isEmulator() ? hsaco_emulator_init(settings.data()) : hsa_init();
  };
  std::string report;
  hsa_status_t status = capture(*this, init, report);
  if (status == HSA_STATUS_SUCCESS)
    return Error::success();
  if (!report.empty())
    return makeError("{0}", report);
  return makeError("hsa_init of {0} failed with status {1:x}", path,
                   unsigned(status));
}

std::string HsaLibrary::describe(hsa_status_t status) const {
  const char *text = nullptr;
  if (hsa_status_string(status, &text) == HSA_STATUS_SUCCESS && text)
    return text;
  return formatv("HSA status {0:x}", unsigned(status));
}

Error HsaLibrary::check(hsa_status_t status, const Twine &action) const {
  if (status == HSA_STATUS_SUCCESS)
    return Error::success();
  return makeError("cannot {0}: {1}", action.str(), describe(status));
}

Error HsaLibrary::call(function_ref<hsa_status_t()> function,
                       const Twine &action) const {
  std::string report;
  hsa_status_t status = capture(*this, function, report);
  if (status == HSA_STATUS_SUCCESS || report.empty())
    return check(status, action);
  return joinErrors(makeError("{0}", report), check(status, action));
}
