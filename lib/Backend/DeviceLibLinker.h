// Links the device-library functions that a module calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_DEVICELIBLINKER_H
#define HSACO_LIB_BACKEND_DEVICELIBLINKER_H

#include "Recovery.h"
#include "TargetMachines.h"

#include "hsaco/Backend/FloatModes.h"

#include "llvm/Support/MemoryBuffer.h"

namespace hsaco {
struct BackendOptions;

/// Reading and specialising a library costs more than most kernels do. So each
/// function is cut out once per target, with all that it needs, and modules
/// link those slices.
class DeviceLibLinker {
public:
  /// Uses the built-in libraries unless `options` names others.
  static llvm::Expected<std::unique_ptr<DeviceLibLinker>>
  create(const BackendOptions &options);

  /// Leaves undefined what the libraries do not have. Thread-safe.
  llvm::Error link(llvm::Module &module, const Target &target,
                   llvm::TargetMachine &machine);

  llvm::ArrayRef<std::unique_ptr<llvm::MemoryBuffer>> files() const {
    return libraries;
  }

private:
  /// The libraries as modules, of which functions are read as they are needed.
  struct OpenLibraries {
    Session session;
    std::array<llvm::Module *, 2> modules{};
  };

  /// The bitcode, which is empty if the libraries have no such function.
  llvm::Expected<llvm::StringRef> findSlice(llvm::StringRef name,
                                            const Target &target,
                                            llvm::TargetMachine &machine);
  llvm::Expected<std::string> cutSlice(llvm::StringRef name,
                                       const Target &target,
                                       llvm::TargetMachine &machine);
  llvm::Error copyInto(llvm::Module &slice, llvm::StringRef name);
  void defineControlConstants(llvm::Module &module, const Target &target) const;

  /// ocml, then ockl.
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> libraries;
  bool fastMath = false;
  FloatModes floatModes;
  bool avoidMiscompiles = true;
  std::mutex mutex;
  llvm::StringMap<std::string> slices;

  /// Slices are cut one at a time. A failure closes the libraries, so that it
  /// does not affect the next slice.
  std::mutex cuttingMutex;
  std::optional<OpenLibraries> open;
};

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_DEVICELIBLINKER_H
