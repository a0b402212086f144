// Puts a module in the form that the optimiser needs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_PREPARE_H
#define HSACO_LIB_BACKEND_PREPARE_H

#include "hsaco/Backend/FloatModes.h"

#include "llvm/IR/Module.h"

namespace hsaco {

/// Marks what a front end for CPUs leaves out: any call may hold a barrier or
/// read other lanes, and none unwinds.
void markAsDeviceCode(llvm::Module &module, bool fastMath, FloatModes modes);

/// Sets the mode of every function to flush f32 denormals.
void flushDenormals(llvm::Module &module);

/// Hides every function but the kernels, and binds globals within the object. A
/// module without kernels keeps its functions, since they are all it is for.
void restrictLinkage(llvm::Module &module);

/// Hides the symbols of the device libs, which all start with two underscores.
void hideLibraryCode(llvm::Module &module);

/// Adds a section that is not loaded.
void addSection(llvm::Module &module, llvm::StringRef name,
                llvm::StringRef contents);
/// Whether the module-level assembly has more than `addSection` writes.
bool hasAssemblyBesideSections(const llvm::Module &module);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_PREPARE_H
