// Checks each launch against the kernel that was compiled for it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_COMPILER_CHECKOBJECT_H
#define HSACO_LIB_COMPILER_CHECKOBJECT_H

#include "hsaco/Analysis/Launches.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/Conversion/Options.h"

namespace hsaco {

/// Checks that `object` has the kernel, and that each launch fits the arguments
/// and the workgroup memory that it really got.
mlir::LogicalResult checkCompiledKernel(const SourceKernel &kernel,
                                        const CodeObject &object,
                                        const CompileOptions &options);

} // namespace hsaco

#endif // HSACO_LIB_COMPILER_CHECKOBJECT_H
