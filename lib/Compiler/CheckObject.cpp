// Checks each launch against the kernel that was compiled for it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CheckObject.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace hsaco {

namespace {
/// One value that the host passes.
struct PassedValue {
  unsigned operand;
  /// 0 if it is not known here.
  unsigned bytes;
  bool isIndex = false, isBuffer = false;
};
} // namespace

static unsigned storedBytes(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  Type scalar =
      vector && vector.getRank() == 1 ? vector.getElementType() : type;
  if (scalar.isIntOrFloat() && scalar.getIntOrFloatBitWidth() <= 64)
    return llvm::PowerOf2Ceil(llvm::divideCeil(
        scalar.getIntOrFloatBitWidth() * (vector ? vector.getNumElements() : 1),
        8));
  return 0;
}

/// What stock `gpu-to-llvm` makes of the operands on a 64-bit host.
static SmallVector<PassedValue> passedValues(gpu::LaunchFuncOp launch,
                                             bool barePointers) {
  SmallVector<PassedValue> values;
  for (auto [position, type] :
       llvm::enumerate(launch.getKernelOperands().getTypes())) {
    unsigned operand = position;
    if (auto memref = dyn_cast<MemRefType>(type)) {
      values.append(barePointers ? 1 : 2,
                    {operand, 8, false, /*isBuffer=*/true});
      values.append(barePointers ? 0 : 1 + 2 * memref.getRank(),
                    {operand, 8, /*isIndex=*/true});
    } else if (type.isIndex() || isa<LLVM::LLVMPointerType>(type)) {
      values.push_back({operand, 8, type.isIndex()});
    } else {
      values.push_back({operand, storedBytes(type)});
    }
  }
  return values;
}

static LogicalResult checkArguments(gpu::LaunchFuncOp launch,
                                    ArrayRef<KernelArgument> taken,
                                    const CompileOptions &options) {
  SmallVector<PassedValue> passed = passedValues(launch, options.barePointers);
  if (passed.size() != taken.size()) {
    InFlightDiagnostic error = launchError(launch);
    error << "passes " << passed.size() << " arguments, but the kernel takes "
          << taken.size();
    if (passedValues(launch, !options.barePointers).size() == taken.size())
      error << (options.barePointers ? "; it was lowered with memref "
                                       "descriptors, so leave bare-pointers off"
                                     : "; it was lowered with bare pointers, "
                                       "so set bare-pointers=true");
    else if (passed.size() != launch.getNumKernelOperands())
      error << " (a memref of rank r counts as 3 + 2r)";
    return error;
  }
  for (auto [value, argument] : llvm::zip(passed, taken)) {
    Type type = launch.getKernelOperand(value.operand).getType();
    // The launcher copies the low bytes, which is what index-bitwidth asks for.
    bool isNarrowed =
        value.isIndex && argument.size * 8 == options.indexBitwidth;
    if (value.bytes && value.bytes != argument.size && !isNarrowed)
      return launchError(launch)
             << "passes a size of " << value.bytes << " bytes for argument "
             << value.operand << " of type " << type
             << ", but the kernel takes " << argument.size
             << (value.isIndex ? "; was it lowered with another index-bitwidth?"
                               : "");
    if (value.isBuffer && argument.kind != ArgumentKind::GlobalBuffer)
      return launchError(launch)
             << "passes a pointer for argument " << value.operand << " of type "
             << type << ", but the kernel takes a plain value there";
  }
  return success();
}

static LogicalResult checkWorkgroupMemory(gpu::LaunchFuncOp launch,
                                          Operation *kernel,
                                          const Kernel &compiled,
                                          const Chip &chip) {
  Value size = launch.getDynamicSharedMemorySize();
  int64_t dynamic = size ? getConstantIntValue(size).value_or(0) : 0;
  bool isNone = !size || getConstantIntValue(size) == 0;
  if (isNone && kernel
                    ->walk([](gpu::DynamicSharedMemoryOp op) {
                      return WalkResult(success(op->use_empty()));
                    })
                    .wasInterrupted())
    return launchError(launch) << "has no dynamic_shared_memory_size, but the "
                                  "kernel uses 'gpu.dynamic_shared_memory'";
  if (dynamic >= 0 && dynamic + compiled.ldsBytes <= chip.maxLdsBytes())
    return success();
  return launchError(launch)
         << "needs " << dynamic << " bytes of dynamic and " << compiled.ldsBytes
         << " of static workgroup memory (LDS), over the limit of "
         << chip.maxLdsBytes() << " on " << chip.name;
}

LogicalResult checkCompiledKernel(const SourceKernel &kernel,
                                  const CodeObject &object,
                                  const CompileOptions &options) {
  Location location = kernel.function->getLoc();
  const Kernel *compiled = object.findKernel(kernel.name());
  if (!compiled)
    return emitError(location) << "kernel '" << kernel.name()
                               << "' is missing from the code object";
  if (llvm::Error error = compiled->checkLaunchable())
    return emitError(location) << llvm::toString(std::move(error));

  if (compiled->blockLimit < kernel.maxThreads &&
      (knownBlockSize(kernel.function) || !kernel.launches.empty()))
    return emitError(location)
           << "kernel '" << kernel.name() << "' has a block size of "
           << kernel.maxThreads << " threads, but an attribute limits it to "
           << compiled->blockLimit;

  bool fits = true;
  for (gpu::LaunchFuncOp launch : kernel.launches) {
    fits &= succeeded(
        checkArguments(launch, compiled->kernargs.explicitArguments, options));
    fits &= succeeded(checkWorkgroupMemory(launch, kernel.function, *compiled,
                                           *object.target.chip));
  }
  return success(fits);
}

} // namespace hsaco
