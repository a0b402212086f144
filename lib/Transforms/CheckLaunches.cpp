// Checks each gpu.launch_func against the hardware and against its kernel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Checks.h"
#include "Diagnostics.h"
#include "PassSupport.h"

#include "hsaco/Transforms/Passes.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_CHECKKERNELSPASS
#include "hsaco/Transforms/Passes.h.inc"

/// Whether a constant among `sizes` differs from what the kernel states.
static bool contradicts(gpu::KernelDim3 sizes, std::optional<Extent> known) {
  std::array values{sizes.x, sizes.y, sizes.z};
  return known && llvm::any_of(llvm::seq(3), [&](int dim) {
           return getConstantIntValue(values[dim]).value_or((*known)[dim]) !=
                  (*known)[dim];
         });
}

/// The smallest that `sizes` can be: 1 for each that is not a constant.
static Extent leastExtent(gpu::KernelDim3 sizes) {
  auto least = [](Value size) { return getConstantIntValue(size).value_or(1); };
  return {least(sizes.x), least(sizes.y), least(sizes.z)};
}

static LogicalResult checkSizes(gpu::LaunchFuncOp launch,
                                const SourceKernel &kernel) {
  gpu::KernelDim3 blockSizes = launch.getBlockSizeOperandValues();
  gpu::KernelDim3 gridSizes = launch.getGridSizeOperandValues();
  Extent block = leastExtent(blockSizes), grid = leastExtent(gridSizes);
  if (launch.hasClusterSize())
    return launchError(launch)
           << "has a cluster size, which HSA cannot dispatch";
  if (volume(block) < 1 || volume(block) > maxBlockSize) {
    // An outlined kernel states the same size, and has had this error.
    if (knownBlockSize(kernel.function) == block)
      return failure();
    return launchError(launch)
           << "has a block size of " << toString(block) << " = "
           << volume(block) << " threads; a block has 1 to " << maxBlockSize;
  }
  if (auto known = knownBlockSize(kernel.function);
      contradicts(blockSizes, known))
    return launchError(launch)
           << "has a block size of " << toString(block)
           << " threads, but the kernel's known_block_size is "
           << toString(*known);
  if (auto known = knownGridSize(kernel.function);
      contradicts(gridSizes, known))
    return launchError(launch)
           << "has a grid of " << toString(grid)
           << " blocks, but the kernel's known_grid_size is "
           << toString(*known);
  if (volume(block) > kernel.maxThreads)
    return launchError(launch)
           << "has a block size of " << volume(block)
           << " threads, over the kernel's limit of " << kernel.maxThreads;
  for (int dim : llvm::seq(3))
    if (grid[dim] < 0 || !llvm::isUInt<32>(volume({grid[dim], block[dim], 1})))
      return launchError(launch)
             << "has a grid of " << grid[dim] << " blocks of " << block[dim]
             << " threads in " << StringRef("xyz").substr(dim, 1)
             << "; a grid has fewer than 2^32 threads in each dimension";
  return success();
}

LogicalResult checkLaunchSizes(const DeviceModule &module) {
  bool fits = true;
  for (const SourceKernel &kernel : module.kernels)
    for (gpu::LaunchFuncOp launch : kernel.launches)
      fits &= succeeded(checkSizes(launch, kernel));
  return success(fits);
}

namespace {
struct CheckKernelsPass : impl::CheckKernelsPassBase<CheckKernelsPass> {
  using Base::Base;

  LogicalResult check(ModuleOp program) {
    FailureOr<Target> target = targetOf(chip, waveSize, program.getLoc());
    if (failed(target))
      return failure();
    CheckOptions options{indexBitwidth, barePointers, hasLibraries};
    bool isRight = true;
    for (const DeviceModule &module :
         findDeviceModules(program, maxBlockSize)) {
      isRight &= checkModule(module, *target, options).empty();
      isRight &= succeeded(checkLaunchSizes(module));
    }
    return success(isRight);
  }

  void runOnOperation() override {
    if (failed(withTidyDiagnostics(&getContext(),
                                   [&] { return check(getOperation()); })))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace

} // namespace hsaco
