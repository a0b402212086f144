// The kernels of a program, and what is known of their launches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Analysis/Launches.h"
#include "hsaco/Target/Chip.h"

#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hsaco {

int64_t volume(const Extent &extent) {
  int64_t product = 1;
  for (int64_t size : extent)
    if (llvm::MulOverflow(product, std::max<int64_t>(size, 0), product))
      product = std::numeric_limits<int64_t>::max();
  return product;
}

std::string toString(const Extent &extent) {
  return llvm::formatv("{0}x{1}x{2}", extent[0], extent[1], extent[2]);
}

std::optional<Extent> constantExtent(gpu::KernelDim3 sizes) {
  auto x = getConstantIntValue(sizes.x), y = getConstantIntValue(sizes.y),
       z = getConstantIntValue(sizes.z);
  if (!x || !y || !z)
    return std::nullopt;
  return Extent{*x, *y, *z};
}

bool isKernel(Operation *op) {
  if (!isa<FunctionOpInterface>(op))
    return false;
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
    if (function.getCConv() == LLVM::CConv::AMDGPU_KERNEL)
      return true;
  return op->hasAttr("gpu.kernel") || op->hasAttr("rocdl.kernel");
}

static std::optional<Extent> statedExtent(Operation *function,
                                          ArrayRef<StringRef> names) {
  for (StringRef name : names)
    if (auto sizes = function->getAttrOfType<DenseI32ArrayAttr>(name))
      if (sizes.size() == 3)
        return Extent{sizes[0], sizes[1], sizes[2]};
  return std::nullopt;
}

std::optional<Extent> knownBlockSize(Operation *function) {
  return statedExtent(function, {"known_block_size", "gpu.known_block_size",
                                 "rocdl.reqd_work_group_size"});
}

std::optional<Extent> knownGridSize(Operation *function) {
  return statedExtent(function, {"known_grid_size", "gpu.known_grid_size"});
}

static int64_t findMaxThreads(const SourceKernel &kernel, unsigned fallback) {
  Operation *function = kernel.function;
  if (std::optional<Extent> known = knownBlockSize(function))
    return volume(*known);
  if (auto limit = function->getAttrOfType<IntegerAttr>(
          "rocdl.max_flat_work_group_size"))
    return limit.getValue().getLimitedValue(
        std::numeric_limits<int64_t>::max());
  if (auto range =
          function->getAttrOfType<StringAttr>("rocdl.flat_work_group_size")) {
    auto [low, high] = range.getValue().split(',');
    int64_t least = 0, limit = 0;
    bool isRange = !low.trim().getAsInteger(10, least) &&
                   !high.trim().getAsInteger(10, limit);
    return isRange && least >= 1 && least <= limit ? limit : 0;
  }
  if (kernel.launches.empty())
    return fallback;

  // A launch outside these bounds gets an error of its own.
  int64_t most = 1;
  for (gpu::LaunchFuncOp launch : kernel.launches) {
    auto block = constantExtent(launch.getBlockSizeOperandValues());
    most = std::max<int64_t>(most, block ? volume(*block) : maxBlockSize);
  }
  return std::min<int64_t>(most, maxBlockSize);
}

static bool isForAnotherVendor(gpu::GPUModuleOp module) {
  ArrayAttr targets = module.getTargetsAttr();
  return targets && !targets.empty() &&
         llvm::none_of(targets, llvm::IsaPred<ROCDL::ROCDLTargetAttr>);
}

static DeviceModule
describe(gpu::GPUModuleOp op, unsigned defaultMaxThreads,
         function_ref<std::vector<gpu::LaunchFuncOp>(Operation *)> launchesOf) {
  DeviceModule module{op, {}};
  for (Operation &symbol : *op.getBody()) {
    if (!isKernel(&symbol))
      continue;
    SourceKernel kernel{cast<FunctionOpInterface>(symbol), launchesOf(&symbol)};
    kernel.maxThreads = findMaxThreads(kernel, defaultMaxThreads);
    module.kernels.push_back(std::move(kernel));
  }
  return module;
}

std::vector<DeviceModule> findDeviceModules(ModuleOp program,
                                            unsigned defaultMaxThreads) {
  std::vector<DeviceModule> modules;
  DenseMap<Operation *, std::vector<gpu::LaunchFuncOp>> launches;
  SymbolTableCollection symbols;
  program.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
      launches[symbols.lookupNearestSymbolFrom(op, launch.getKernel())]
          .push_back(launch);
    auto module = dyn_cast<gpu::GPUModuleOp>(op);
    if (module && !isForAnotherVendor(module))
      modules.push_back({module, {}});
    return module ? WalkResult::skip() : WalkResult::advance();
  });

  for (DeviceModule &module : modules)
    module = describe(module.op, defaultMaxThreads, [&](Operation *kernel) {
      return launches.lookup(kernel);
    });
  return modules;
}

DeviceModule describeCopy(gpu::GPUModuleOp copy, const DeviceModule &original,
                          unsigned defaultMaxThreads) {
  llvm::StringMap<std::vector<gpu::LaunchFuncOp>> launches;
  for (const SourceKernel &kernel : original.kernels)
    launches[kernel.name()] = kernel.launches;
  return describe(copy, defaultMaxThreads, [&](Operation *kernel) {
    return launches.lookup(SymbolTable::getSymbolName(kernel));
  });
}

InFlightDiagnostic launchError(gpu::LaunchFuncOp launch) {
  return emitError(launch.getLoc())
         << "the launch of '" << launch.getKernelName().getValue() << "' ";
}

} // namespace hsaco
