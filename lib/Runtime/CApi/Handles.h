// What the handles of the C API are.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_CAPI_HANDLES_H
#define HSACO_LIB_RUNTIME_CAPI_HANDLES_H

#include "hsaco/Runtime/Stream.h"
#include "hsaco/Target/Error.h"
#include "hsaco/hsaco_runtime.h"

struct hsaco_stream {
  /// Calls `submit`, in order with the HIP stream if there is one.
  llvm::Error run(llvm::function_ref<llvm::Error(hsaco::Stream &)> submit);

  std::unique_ptr<hsaco::Stream> stream;
  /// `hipStreamSynchronize` and its argument, for a stream that wraps HIP's.
  int (*waitForHip)(void *) = nullptr;
  void *hipStream = nullptr;
};

struct hsaco_device {
  hsaco::Device &get() const { return defaultStream.stream->device(); }

  hsaco_stream defaultStream;
  std::string target;
};

namespace hsaco {

/// Null for success.
hsaco_error *toHandle(llvm::Error error);

/// Runs `body` unless one of the `required` pointers is null.
template <typename Body>
hsaco_error *guarded(const char *function,
                     std::initializer_list<const void *> required, Body body) {
  if (llvm::is_contained(required, nullptr))
    return toHandle(makeError("{0} was given a null pointer", function));
  return toHandle(body());
}

/// Answers a query from a table of names and values.
llvm::Error lookUp(llvm::StringRef name,
                   llvm::ArrayRef<std::pair<llvm::StringRef, uint64_t>> table,
                   uint64_t &value);

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_CAPI_HANDLES_H
