// Orders a stream's work with that of a HIP stream.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// HIP keeps its queues and signals to itself, so the host waits on both sides.

#include "Handles.h"

#include "llvm/Support/Path.h"

#include <dlfcn.h>
#include <link.h>

using namespace llvm;
using namespace hsaco;

/// PyTorch loads its own HIP, from a path and with a name of its choice.
static void *findHipFunction(const char *name) {
  std::string path;
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t, void *path) -> int {
        if (!sys::path::filename(library->dlpi_name).starts_with("libamdhip64"))
          return false;
        *static_cast<std::string *>(path) = library->dlpi_name;
        return true;
      },
      &path);
  void *hip =
      path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return hip ? dlsym(hip, name) : nullptr;
}

hsaco_error *hsaco_stream_wrap_hip(hsaco_device *device, void *hipStream,
                                   hsaco_stream **stream) {
  return guarded(__func__, {device, stream}, [&]() -> Error {
    void *wait = findHipFunction("hipStreamSynchronize");
    if (!wait)
      return makeError(
          "cannot use a HIP stream: this process has not loaded HIP");
    *stream =
        new hsaco_stream{std::make_unique<Stream>(device->get()),
                         reinterpret_cast<int (*)(void *)>(wait), hipStream};
    return Error::success();
  });
}

Error hsaco_stream::run(function_ref<Error(Stream &)> submit) {
  if (!waitForHip)
    return submit(*stream);
  if (int status = waitForHip(hipStream))
    return makeError("cannot wait for the HIP stream: hipStreamSynchronize "
                     "gives error {0}",
                     status);
  if (Error error = submit(*stream))
    return error;
  return stream->synchronize();
}
