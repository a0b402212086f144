// Fits each kernel to its launches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "KernelFunctions.h"

#include "hsaco/Analysis/IndexRange.h"
#include "hsaco/Analysis/Launches.h"
#include "hsaco/Transforms/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace hsaco {
#define GEN_PASS_DEF_SPECIALIZEKERNELSPASS
#include "hsaco/Transforms/Passes.h.inc"

/// The address space of a memref that the host can pass as a plain pointer.
static std::optional<unsigned> pointerSpace(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || !memref.isStrided())
    return std::nullopt;
  Attribute space = memref.getMemorySpace();
  if (!space)
    return FlatSpace;
  if (space == gpu::AddressSpaceAttr::get(type.getContext(),
                                          gpu::AddressSpace::Global) ||
      getConstantIntValue(space) == GlobalSpace)
    return GlobalSpace;
  return std::nullopt;
}

/// Whether the uses of `memref` only address elements, for which its sizes do
/// not matter.
static bool onlyAddressesElements(Value memref) {
  return llvm::all_of(memref.getUses(), [](OpOperand &use) {
    if (auto store = dyn_cast<memref::StoreOp>(use.getOwner()))
      return &use == &store.getMemrefMutable();
    return isa<memref::LoadOp, memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(
        use.getOwner());
  });
}

/// The constant that every launch passes as argument `index`, if there is one.
static Operation *commonConstant(const SourceKernel &kernel, unsigned index) {
  Attribute common;
  Value operand;
  for (gpu::LaunchFuncOp launch : kernel.launches) {
    Attribute constant;
    operand = launch.getKernelOperand(index);
    if (!operand.getType().isIntOrIndexOrFloat() ||
        !matchPattern(operand, m_Constant(&constant)) ||
        (common && common != constant))
      return nullptr;
    common = constant;
  }
  return operand.getDefiningOp();
}

static void trimArguments(const SourceKernel &kernel) {
  FunctionOpInterface function = kernel.function;
  ArgumentRewriter rewriter(function);
  SmallVector<SmallVector<Value>> operands(kernel.launches.size());
  ExpansionState state;

  for (unsigned i : llvm::seq(function.getNumArguments())) {
    // Adds an argument, which each launch computes from its old operand.
    auto pass = [&](Type type, DictionaryAttr attributes,
                    function_ref<Value(Emitter &, Value)> compute) {
      for (size_t n : llvm::seq(operands.size())) {
        gpu::LaunchFuncOp launch = kernel.launches[n];
        Emitter host(launch, state);
        operands[n].push_back(compute(host, launch.getKernelOperand(i)));
      }
      return rewriter.add(type, attributes);
    };

    Value old = function.getArgument(i);
    if (old.use_empty())
      continue;
    if (Operation *constant = commonConstant(kernel, i)) {
      old.replaceAllUsesWith(rewriter.body().clone(*constant)->getResult(0));
      continue;
    }
    std::optional<unsigned> space = pointerSpace(old.getType());
    if (!space) {
      old.replaceAllUsesWith(
          pass(old.getType(), function.getArgAttrDict(i),
               [](Emitter &, Value operand) { return operand; }));
      continue;
    }

    auto type = cast<MemRefType>(old.getType());
    auto pointerType = LLVM::LLVMPointerType::get(type.getContext(), *space);
    Value pointer =
        pass(pointerType, function.getArgAttrDict(i),
             [&](Emitter &host, Value memref) -> Value {
               Value address =
                   memref::ExtractAlignedPointerAsIndexOp::create(host, memref);
               return LLVM::IntToPtrOp::create(
                   host, pointerType, host.resize(address, host.getI64Type()));
             });
    bool readsSizes = !onlyAddressesElements(old);
    auto read = [&](Field field) {
      bool givesStride = field.dim > 0 && type.getLayout().isIdentity();
      if (field.kind == Field::Size && !readsSizes && !givesStride)
        return rewriter.body().index(0);
      return pass(rewriter.body().getIndexType(), {},
                  [&](Emitter &host, Value memref) -> Value {
                    auto fields =
                        memref::ExtractStridedMetadataOp::create(host, memref);
                    if (field.kind == Field::Offset)
                      return fields.getOffset();
                    return (field.kind == Field::Size
                                ? fields.getSizes()
                                : fields.getStrides())[field.dim];
                  });
    };
    old.replaceAllUsesWith(rebuildMemRef(rewriter.body(), type, pointer, read));
  }

  rewriter.finish();
  for (size_t n : llvm::seq(operands.size()))
    gpu::LaunchFuncOp(kernel.launches[n])
        .getKernelOperandsMutable()
        .assign(operands[n]);
}

/// The sizes that all launches agree on, if their product is at most `limit`.
static DenseI32ArrayAttr
commonExtent(const SourceKernel &kernel,
             gpu::KernelDim3 (gpu::LaunchFuncOp::*sizes)(), int64_t limit) {
  std::optional<Extent> common;
  for (gpu::LaunchFuncOp launch : kernel.launches) {
    std::optional<Extent> extent = constantExtent((launch.*sizes)());
    if (!extent || (common && common != extent))
      return {};
    common = extent;
  }
  if (volume(*common) < 1 || volume(*common) > limit)
    return {};
  return DenseI32ArrayAttr::get(
      kernel.function->getContext(),
      SmallVector<int32_t>(common->begin(), common->end()));
}

/// Outlining calls each kernel of a function F_kernel, and numbers only their
/// modules. The module's name tells them apart in reports.
static void nameAfterModule(const SourceKernel &kernel,
                            gpu::GPUModuleOp module) {
  StringRef number = module.getName();
  StringAttr name = module.getNameAttr();
  if (!kernel.name().ends_with("_kernel") ||
      !number.consume_front(kernel.name()) || !number.consume_front("_") ||
      number.empty() || !llvm::all_of(number, llvm::isDigit) ||
      module.lookupSymbol(name))
    return;
  SymbolTable::setSymbolName(kernel.function, name);
  for (gpu::LaunchFuncOp launch : kernel.launches)
    launch.setKernelAttr(
        SymbolRefAttr::get(name, FlatSymbolRefAttr::get(name)));
}

static void specializeKernels(ModuleOp program) {
  for (const DeviceModule &module : findDeviceModules(program, maxBlockSize)) {
    for (const SourceKernel &kernel : module.kernels) {
      auto function = dyn_cast<gpu::GPUFuncOp>(*kernel.function);
      if (!function || kernel.launches.empty())
        continue;
      if (!knownBlockSize(function))
        function.setKnownBlockSizeAttr(
            commonExtent(kernel, &gpu::LaunchFuncOp::getBlockSizeOperandValues,
                         std::min<int64_t>(kernel.maxThreads, maxBlockSize)));
      if (!knownGridSize(function))
        function.setKnownGridSizeAttr(
            commonExtent(kernel, &gpu::LaunchFuncOp::getGridSizeOperandValues,
                         std::numeric_limits<int32_t>::max()));
      keepHeavyLoopsRolled(function);
      trimArguments(kernel);
      nameAfterModule(kernel, module.op);
    }
    if (fitsNarrowIndex(module.op))
      module.op->setAttr(HsacoDialect::narrowIndexAttr,
                         UnitAttr::get(program.getContext()));
  }
}

namespace {
struct SpecializeKernelsPass
    : impl::SpecializeKernelsPassBase<SpecializeKernelsPass> {
  void runOnOperation() override { specializeKernels(getOperation()); }
};
} // namespace

} // namespace hsaco
