// Moves the bodies of gpu.launch operations into modules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Emitter.h"

#include "hsaco/Transforms/Passes.h"

#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#include "hsaco/Transforms/Passes.h.inc"

namespace {

/// Outlining copies each symbol that a launch body reaches into its module.
class Outliner {
public:
  explicit Outliner(ModuleOp program) : program(program), symbols(program) {}

  LogicalResult prepare(ArrayRef<gpu::LaunchOp> launches);
  void restoreNotes();

private:
  /// Each symbol that some code reaches, with the first operation that uses it.
  using Reached = llvm::MapVector<Operation *, Operation *>;

  void follow(Operation *root, bool isDevice, Reached &reached);
  void hideNotes(Operation *op);
  void warnOfSharedGlobals(ArrayRef<Reached> ofLaunches);

  ModuleOp program;
  SymbolTable symbols;
  SmallVector<std::pair<Operation *, NamedAttribute>> hiddenNotes;
  bool isValid = true;
};

} // namespace

static bool namesSymbol(NamedAttribute attribute) {
  return attribute.getValue()
      .walk([](SymbolRefAttr) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// A discardable attribute is no use of the symbol that it names. MLIR 22 would
/// copy that symbol too, and crashes if there is none.
void Outliner::hideNotes(Operation *op) {
  for (NamedAttribute note : op->getDiscardableAttrDictionary()) {
    if (!namesSymbol(note) ||
        llvm::is_contained(op->getName().getAttributeNames(), note.getName()))
      continue;
    op->removeDiscardableAttr(note.getName());
    if (!op->getParentOfType<gpu::LaunchOp>() && !isa<gpu::LaunchOp>(op))
      hiddenNotes.emplace_back(op, note);
  }
}

void Outliner::restoreNotes() {
  for (auto [op, note] : hiddenNotes)
    op->setDiscardableAttr(note.getName(), note.getValue());
}

void Outliner::follow(Operation *root, bool isDevice, Reached &reached) {
  SmallVector<Operation *> worklist{root};
  auto visit = [&](Operation *op) {
    if (isa<gpu::GPUModuleOp>(op) || (!isDevice && isa<gpu::LaunchOp>(op)))
      return WalkResult::skip();
    if (isDevice)
      hideNotes(op);
    // These attributes of the launch itself name the kernel that it becomes.
    if (op == root && isa<gpu::LaunchOp>(op))
      return WalkResult::advance();
    op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr name) {
      Operation *symbol = isa<FlatSymbolRefAttr>(name)
                              ? symbols.lookup(name.getRootReference())
                              : nullptr;
      if (symbol && reached.try_emplace(symbol, op).second)
        worklist.push_back(symbol);
      if (!symbol && isDevice) {
        emitError(op->getLoc())
            << "'" << op->getName() << "' cannot become part of a kernel, as "
            << name << " is not a symbol of the top-level module";
        isValid = false;
      }
      return WalkResult::skip();
    });
    return WalkResult::advance();
  };
  while (!worklist.empty())
    worklist.pop_back_val()->walk<WalkOrder::PreOrder>(visit);
}

static bool isMutableGlobal(Operation *symbol) {
  if (auto global = dyn_cast<LLVM::GlobalOp>(symbol))
    return !global.getConstant() && global.getAddrSpace() != WorkgroupSpace;
  auto global = dyn_cast<memref::GlobalOp>(symbol);
  return global && !global.getConstant() &&
         !gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(global.getType());
}

void Outliner::warnOfSharedGlobals(ArrayRef<Reached> ofLaunches) {
  llvm::MapVector<Operation *, SmallVector<Operation *>> usesOfGlobal;
  DenseSet<Operation *> onDevice;
  for (const Reached &reached : ofLaunches) {
    for (auto [symbol, use] : reached) {
      onDevice.insert(symbol);
      if (isMutableGlobal(symbol))
        usesOfGlobal[symbol].push_back(use);
    }
  }
  if (usesOfGlobal.empty())
    return;
  // A function that kernels call runs on the host only if the host calls it.
  Reached onHost;
  for (Operation &op : *program.getBody())
    if (!onDevice.contains(&op))
      follow(&op, /*isDevice=*/false, onHost);
  for (auto &[global, uses] : usesOfGlobal)
    if (uses.size() > 1 || onHost.contains(global))
      emitWarning(uses.front()->getLoc())
          << "this kernel gets its own copy of global '"
          << SymbolTable::getSymbolName(global).getValue()
          << "', and shares no writes with its other users; pass it a buffer "
             "instead";
}

LogicalResult Outliner::prepare(ArrayRef<gpu::LaunchOp> launches) {
  std::vector<Reached> ofLaunches(launches.size());
  for (auto [launch, reached] : llvm::zip(launches, ofLaunches))
    follow(launch, /*isDevice=*/true, reached);
  warnOfSharedGlobals(ofLaunches);
  return success(isValid);
}

namespace {
struct OutlineKernelsPass : impl::OutlineKernelsPassBase<OutlineKernelsPass> {
  void runOnOperation() override {
    SmallVector<gpu::LaunchOp> launches;
    walkOwnCode(getOperation(), [&](Operation *op) {
      auto launch = dyn_cast<gpu::LaunchOp>(op);
      if (launch)
        launches.push_back(launch);
      return launch ? WalkResult::skip() : WalkResult::advance();
    });
    if (launches.empty())
      return markAllAnalysesPreserved();

    OpPassManager upstream(ModuleOp::getOperationName());
    upstream.addPass(createGpuLaunchSinkIndexComputationsPass());
    upstream.addPass(createGpuKernelOutliningPass());
    Outliner outliner(getOperation());
    if (failed(outliner.prepare(launches)) ||
        failed(runPipeline(upstream, getOperation())))
      signalPassFailure();
    outliner.restoreNotes();
  }
};
} // namespace

} // namespace hsaco
