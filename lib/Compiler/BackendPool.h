// The backends that a compiler keeps.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_COMPILER_BACKENDPOOL_H
#define HSACO_LIB_COMPILER_BACKENDPOOL_H

#include "hsaco/Backend/Backend.h"
#include "hsaco/Conversion/Options.h"

#include <list>
#include <mutex>

namespace hsaco {

BackendOptions backendOptionsOf(const CompileOptions &options,
                                OutputKind output);

class SharedBackend {
public:
  explicit SharedBackend(std::unique_ptr<Backend> backend)
      : backend(std::move(backend)) {}

  const Backend &get() const { return *backend; }
  /// `Backend::fingerprint`, which hashes whole libraries, computed once.
  const std::string &fingerprint() const;

private:
  std::unique_ptr<Backend> backend;
  mutable std::once_flag isHashed;
  mutable std::string hash;
};

/// Safe to use from many threads.
class BackendPool {
public:
  /// Makes a new backend if a file that `options` names has changed. Failures
  /// are not remembered.
  llvm::Expected<std::shared_ptr<const SharedBackend>>
  get(const BackendOptions &options);

private:
  std::mutex mutex;
  /// By their keys, the most recently used first.
  std::list<std::pair<std::string, std::shared_ptr<const SharedBackend>>> kept;
};

} // namespace hsaco

#endif // HSACO_LIB_COMPILER_BACKENDPOOL_H
