// Compiles the modules of a program for their targets, in parallel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_DRIVER_H
#define HSACO_LIB_CONVERSION_DRIVER_H

#include "Kernels.h"

#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/Conversion/Compile.h"

#include "llvm/ADT/FunctionExtras.h"

namespace hsaco {

/// Starts timing a stage on this thread, and returns what stops it.
using StageTimer =
    std::function<llvm::unique_function<void()>(llvm::StringRef stage)>;

struct ObjectResult {
  CompiledObject compiled;
  /// The `#rocdl.target` that describes it.
  mlir::Attribute targetAttribute;
  /// As read back from the bytes, if they are a code object.
  std::optional<CodeObject> contents;
};

struct ModuleResult {
  DeviceModule source;
  std::vector<ObjectResult> objects;
};

/// `timer` may be empty.
mlir::FailureOr<std::vector<ModuleResult>>
compileProgram(mlir::ModuleOp program, const CompileOptions &options,
               OutputKind output, const StageTimer &timer);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_DRIVER_H
