// The HSA library that this process uses, and its GPUs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_SYSTEM_H
#define HSACO_RUNTIME_SYSTEM_H

#include "hsaco/Runtime/DeviceOptions.h"

#include "llvm/ADT/ArrayRef.h"

#include <memory>

namespace hsaco {

struct SystemState;

/// Linux gives a process one GPU address space, so all `System`s and `Device`s
/// that are open share one library. It is shut down with the last of them.
class System {
public:
  /// Fails if a library is open that `options` rules out.
  static llvm::Expected<System> open(const DeviceOptions &options);
  System(System &&other) = default;
  ~System() { close(); }
  /// Devices that are open stay so.
  void close();

  llvm::ArrayRef<DeviceInfo> devices() const { return infos; }
  /// Set if a GPU was looked for in vain.
  llvm::StringRef whyNoGpu() const { return reason; }

private:
  friend class Device;
  explicit System(std::shared_ptr<SystemState> state);

  std::shared_ptr<SystemState> state;
  std::vector<DeviceInfo> infos;
  std::string reason;
};

} // namespace hsaco

#endif // HSACO_RUNTIME_SYSTEM_H
