// The executables and code object readers that a client has made.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_LOADER_EXECUTABLES_H
#define HSACO_LIB_EMULATOR_HSA_LOADER_EXECUTABLES_H

#include "Loader/LoadedObject.h"

#include <mutex>

namespace hsaco::emulator::hsa {

struct Executable {
  hsa_profile_t profile;
  hsa_default_float_rounding_mode_t rounding;
  bool isFrozen = false;
  std::vector<std::shared_ptr<LoadedObject>> objects;
  /// Each GPU has symbols of its own.
  struct Scope {
    /// A symbol's handle is its address.
    llvm::StringMap<Symbol *> symbols;
    /// Every address that a later code object can refer to by name.
    llvm::StringMap<uint64_t> addresses;
  };
  std::map<unsigned, Scope> scopes;
};

struct CodeObjectReader {
  /// As in ROCr, a reader made from memory does not copy it.
  llvm::StringRef bytes;
  std::string storage;
};

struct LoadedKernel {
  std::shared_ptr<LoadedObject> object;
  Kernel *kernel = nullptr;
};

struct Executables {
  /// Guards all of this. It is recursive for the callbacks of iterations.
  std::recursive_mutex mutex;
  /// By handle. No handle is used twice.
  std::map<uint64_t, Executable> executables;
  std::map<uint64_t, CodeObjectReader> readers;
  uint64_t nextHandle = 1;
  std::map<uint64_t, const Symbol *> symbols;

  /// `kernel` is null if no loaded descriptor is at `kernelObject`.
  LoadedKernel findKernel(uint64_t kernelObject) {
    std::lock_guard guard(kernelsMutex);
    auto found = kernels.find(kernelObject);
    return found == kernels.end() ? LoadedKernel{} : found->second;
  }

  /// Apart from `mutex`, so that a dispatch does not wait for a load.
  std::mutex kernelsMutex;
  std::map<uint64_t, LoadedKernel> kernels;
};

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_LOADER_EXECUTABLES_H
