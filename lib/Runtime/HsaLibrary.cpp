// Opens an HSA library and finds its functions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HsaLibrary.h"
#include "hsaco/Target/Error.h"

#include <dlfcn.h>

using namespace llvm;
using namespace hsaco;

Expected<HsaLibrary> HsaLibrary::open(const std::string &name) {
  // Local, so that ROCr and the emulator can both be open under one soname.
  void *handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!handle)
    return makeError("{0}", dlerror());

  HsaLibrary library;
  const char *missing = nullptr;
  auto find = [&](auto &function, const char *symbol) {
    function = reinterpret_cast<std::decay_t<decltype(function)>>(
        dlsym(handle, symbol));
    if (!function && !missing)
      missing = symbol;
  };
#define HSACO_FIND(function) find(library.function, #function);
  HSACO_HSA_FUNCTIONS(HSACO_FIND)
#undef HSACO_FIND
  if (missing)
    return makeError("{0} is not a usable HSA library: it lacks {1}", name,
                     missing);

  Dl_info info;
  bool isLocated = dladdr(reinterpret_cast<void *>(library.hsa_init), &info);
  library.path = isLocated ? info.dli_fname : name;
  if (hsa_status_t status = library.hsa_init())
    return makeError("hsa_init of {0} failed with status {1:x}", library.path,
                     unsigned(status));
  return library;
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
