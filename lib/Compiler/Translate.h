// From a lowered gpu.module to LLVM IR, and from kernels to their signatures.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_COMPILER_TRANSLATE_H
#define HSACO_LIB_COMPILER_TRANSLATE_H

#include "hsaco/Analysis/Launches.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace hsaco {

/// Translates the lowered copy of `source`. Null after an error.
std::unique_ptr<llvm::Module> translateToLLVMIR(mlir::gpu::GPUModuleOp op,
                                                const DeviceModule &source,
                                                bool lineTables,
                                                llvm::LLVMContext &context);

/// The contents of the code object's signature section.
std::string describeSignatures(const DeviceModule &module, bool barePointers);
/// The contents of its grid section; empty if no grid size is compiled in.
std::string describeGrids(const DeviceModule &module);

/// Gives allocas and globals their address spaces, and makes rounding modes
/// take effect, for a front end that knows nothing of AMDGPU.
void adaptToAmdgpu(llvm::Module &module);

} // namespace hsaco

#endif // HSACO_LIB_COMPILER_TRANSLATE_H
