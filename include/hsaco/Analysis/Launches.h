// The kernels of a program, and what is known of their launches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_ANALYSIS_LAUNCHES_H
#define HSACO_ANALYSIS_LAUNCHES_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

#include <array>
#include <optional>
#include <vector>

namespace hsaco {

/// Sizes in x, y and z.
using Extent = std::array<int64_t, 3>;

/// The product of the sizes, saturated. Zero if one is not positive.
int64_t volume(const Extent &extent);
/// "16x16x1".
std::string toString(const Extent &extent);
std::optional<Extent> constantExtent(mlir::gpu::KernelDim3 sizes);

bool isKernel(mlir::Operation *op);
/// The sizes that a function's attributes state.
std::optional<Extent> knownBlockSize(mlir::Operation *function);
std::optional<Extent> knownGridSize(mlir::Operation *function);

struct SourceKernel {
  mlir::FunctionOpInterface function;
  std::vector<mlir::gpu::LaunchFuncOp> launches;
  /// The most threads in a block that it is compiled for.
  int64_t maxThreads = 0;

  llvm::StringRef name() const {
    return mlir::SymbolTable::getSymbolName(function).getValue();
  }
};

struct DeviceModule {
  mlir::gpu::GPUModuleOp op;
  std::vector<SourceKernel> kernels;
};

/// The modules of `program` that are not meant for another vendor, in order.
std::vector<DeviceModule> findDeviceModules(mlir::ModuleOp program,
                                            unsigned defaultMaxThreads);
/// A changed copy of a module, whose kernels get their namesakes' launches.
DeviceModule describeCopy(mlir::gpu::GPUModuleOp copy,
                          const DeviceModule &original,
                          unsigned defaultMaxThreads);

/// An error that starts with "the launch of 'KERNEL' ".
mlir::InFlightDiagnostic launchError(mlir::gpu::LaunchFuncOp launch);

} // namespace hsaco

#endif // HSACO_ANALYSIS_LAUNCHES_H
