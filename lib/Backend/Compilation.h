// The steps that take one module to one output.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_COMPILATION_H
#define HSACO_LIB_BACKEND_COMPILATION_H

#include "DeviceLibLinker.h"
#include "Recovery.h"
#include "TargetMachines.h"
#include "UserLibrary.h"
#include "Workarounds/Workarounds.h"

#include "hsaco/Backend/Backend.h"

namespace hsaco {

struct Backend::Impl {
  explicit Impl(BackendOptions options)
      : options(std::move(options)),
        machines(workaround::codeGenLevel(this->options)) {}

  BackendOptions options;
  TargetMachinePool machines;
  UserLibrary userLibrary;
  /// Null in test mode.
  std::unique_ptr<DeviceLibLinker> deviceLibs;
  std::string linker;
};

BackendResult compileJob(Backend::Impl &shared, const BackendJob &job,
                         const Target &target,
                         std::optional<llvm::MemoryBufferRef> assembly);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_COMPILATION_H
