// Moves the bodies of gpu.launch operations into modules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Outline.h"

#include "hsaco/Conversion/Compile.h"

#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace hsaco {

/// Outlining gives each kernel a copy of the globals that it uses.
static void warnOfSharedGlobals(ArrayRef<memref::GetGlobalOp> uses) {
  SymbolTableCollection symbols;
  llvm::MapVector<Operation *, SmallVector<Operation *>> usesOfGlobal;
  for (memref::GetGlobalOp use : uses) {
    auto global = symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
        use, use.getNameAttr());
    if (global && !global.getConstant() &&
        !gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(global.getType()))
      usesOfGlobal[global].push_back(use);
  }

  auto launchOf = [](Operation *op) {
    return op->getParentOfType<gpu::LaunchOp>();
  };
  for (auto &[global, ofGlobal] : usesOfGlobal)
    if (!llvm::all_equal(llvm::map_range(ofGlobal, launchOf)))
      emitWarning((*llvm::find_if(ofGlobal, launchOf))->getLoc())
          << "this kernel gets its own copy of global '"
          << SymbolTable::getSymbolName(global).getValue()
          << "', and shares no writes with its other users; pass it a buffer "
             "instead";
}

void prepareOutlining(ModuleOp program, OpPassManager &pm) {
  bool hasLaunch = false;
  SmallVector<memref::GetGlobalOp> uses;
  program->walk<WalkOrder::PreOrder>([&](Operation *op) {
    hasLaunch |= isa<gpu::LaunchOp>(op);
    if (auto use = dyn_cast<memref::GetGlobalOp>(op))
      uses.push_back(use);
    return isa<gpu::GPUModuleOp>(op) ? WalkResult::skip()
                                     : WalkResult::advance();
  });
  if (!hasLaunch)
    return;
  warnOfSharedGlobals(uses);
  pm.addPass(createGpuLaunchSinkIndexComputationsPass());
  pm.addPass(createGpuKernelOutliningPass());
}

LogicalResult outlineKernels(ModuleOp program) {
  PassManager pm(program.getContext());
  prepareOutlining(program, pm);
  return pm.empty() ? success() : pm.run(program);
}

} // namespace hsaco
