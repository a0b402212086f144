// Makes launches of linalg operations and of loops with a GPU mapping.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Distribute.h"
#include "Transforms/Workarounds/Workarounds.h"

#include "hsaco/Transforms/Passes.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_MAPLOOPSPASS
#include "hsaco/Transforms/Passes.h.inc"

/// Fills the four SIMDs of a compute unit, and leaves each thread its
/// registers.
constexpr int64_t threadsInBlock = 256;

/// The dimensions that threads may share out. The last is the one along which
/// the output's elements are neighbours.
static SmallVector<unsigned> parallelDims(linalg::LinalgOp op) {
  SmallVector<unsigned> dims;
  op.getParallelDims(dims);
  SmallVector<AffineMap> outputs;
  for (OpOperand &output : op.getDpsInitsMutable())
    outputs.push_back(op.getMatchingIndexingMap(&output));
  auto positionIn = [&](AffineMap map, unsigned dim) {
    return map.getResultPosition(getAffineDimExpr(dim, op.getContext()));
  };
  // Otherwise two iterations may write one element, whatever the operation
  // says.
  llvm::erase_if(dims, [&](unsigned dim) {
    return llvm::any_of(outputs,
                        [&](AffineMap map) { return !positionIn(map, dim); });
  });
  if (!outputs.empty())
    llvm::sort(dims, [&](unsigned a, unsigned b) {
      return positionIn(outputs.front(), a) < positionIn(outputs.front(), b);
    });
  return dims;
}

/// Replaces `op` with loops, less those of `dims`, which stay at `position`.
static void replaceWithLoops(linalg::LinalgOp op, ArrayRef<unsigned> dims = {},
                             ValueRange position = {}) {
  IRRewriter rewriter(op);
  FailureOr<linalg::LinalgLoops> loops = linalg::linalgOpToLoops(rewriter, op);
  if (failed(loops))
    return;
  op->erase();
  for (auto [dim, index] : llvm::zip(dims, position)) {
    auto loop = cast<scf::ForOp>((*loops)[dim]);
    loop.getBody()->getTerminator()->erase();
    rewriter.inlineBlockBefore(loop.getBody(), loop, index);
    loop->erase();
  }
}

/// Builds a mapped loop, goes into it, and returns its index.
template <typename Mapping>
static Value enterLoop(Emitter &b, Value count) {
  auto loop = scf::ForallOp::create(
      b, getAsOpFoldResult(ValueRange(count)), ValueRange(),
      b.getArrayAttr(Mapping::get(b.getContext(), gpu::MappingId::DimX)));
  b.setInsertionPointToStart(loop.getBody());
  return loop.getInductionVar(0);
}

/// Gives each element of the output a thread, which also does its reduction.
static void mapToThreads(linalg::LinalgOp op, bool isInBlock) {
  ExpansionState state;
  Emitter b(op, state);
  SmallVector<unsigned> dims = parallelDims(op);
  SmallVector<Range, 4> ranges = op.createLoopRanges(b, b.getLoc());
  auto sizes = llvm::map_to_vector(dims, [&](unsigned dim) {
    return getValueOrCreateConstantIndexOp(b, b.getLoc(), ranges[dim].size);
  });
  Value total = product(b, sizes), linear;
  Value threads = b.index(std::clamp<int64_t>(
      getConstantIntValue(total).value_or(threadsInBlock), 1, threadsInBlock));
  if (isInBlock) {
    linear = enterLoop<gpu::GPUThreadMappingAttr>(b, total);
  } else {
    Value block = enterLoop<gpu::GPUBlockMappingAttr>(
        b, b.createOrFold<arith::CeilDivUIOp>(total, threads));
    Value thread = enterLoop<gpu::GPUThreadMappingAttr>(b, threads);
    linear = b.add(b.mul(block, threads), thread);
    auto branch =
        scf::IfOp::create(b, b.less(linear, total), /*withElseRegion=*/false);
    b.setInsertionPointToStart(branch.thenBlock());
  }
  SmallVector<Value> position = delinearize(b, linear, sizes);
  op->moveBefore(b.getBlock()->getTerminator());
  replaceWithLoops(op, dims, position);
}

namespace {
class Mapper {
public:
  Mapper(ModuleOp program, bool avoidMiscompiles)
      : program(program), avoidMiscompiles(avoidMiscompiles) {}
  /// Says whether it has made a launch.
  bool run();

private:
  Operation *calleeOf(Operation *op);
  /// Visits `root`, and each function that it can call.
  void walkWithCallees(Operation *root, function_ref<void(Operation *)> visit);
  Operation *findHostOnlyOp(Operation *root);
  bool mapOutermost(Operation *op);

  ModuleOp program;
  bool avoidMiscompiles;
  SymbolTableCollection symbols;
};
} // namespace

Operation *Mapper::calleeOf(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  return call ? call.resolveCallableInTable(&symbols) : nullptr;
}

void Mapper::walkWithCallees(Operation *root,
                             function_ref<void(Operation *)> visit) {
  SetVector<Operation *> reached;
  reached.insert(root);
  for (size_t i = 0; i < reached.size(); ++i)
    reached[i]->walk([&](Operation *op) {
      if (Operation *callee = calleeOf(op))
        reached.insert(callee);
      visit(op);
    });
}

Operation *Mapper::findHostOnlyOp(Operation *root) {
  auto isHostOnly = [&](Operation *op) {
    if (isa<CallOpInterface>(op)) {
      auto callee = dyn_cast_or_null<FunctionOpInterface>(calleeOf(op));
      return !callee ||
             (callee.isExternal() && !callee.getName().starts_with("__oc"));
    }
    // A kernel would get a copy of its own.
    if (auto get = dyn_cast<memref::GetGlobalOp>(op))
      return !root->isAncestor(op) &&
             !symbols
                  .lookupNearestSymbolFrom<memref::GlobalOp>(op,
                                                             get.getNameAttr())
                  .getConstant();
    if (auto alloc = dyn_cast<memref::AllocOp>(op))
      return !root->isAncestor(op) || !alloc.getType().hasStaticShape();
    return isa<vector::PrintOp, LLVM::AddressOfOp, gpu::AsyncOpInterface,
               memref::ReallocOp>(op) ||
           llvm::any_of(op->getOperandTypes(), [](Type type) {
             return isa<UnrankedMemRefType, LLVM::LLVMPointerType>(type) ||
                    isa<Float80Type, Float128Type>(getElementTypeOrSelf(type));
           });
  };
  Operation *found = nullptr;
  walkWithCallees(root, [&](Operation *op) {
    if (!found && isHostOnly(op))
      found = op;
  });
  return found;
}

static SmallVector<Operation *>
findOutermost(Operation *root, function_ref<bool(Operation *)> isWanted) {
  SmallVector<Operation *> found;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == root || !isWanted(op))
      return WalkResult::advance();
    found.push_back(op);
    return WalkResult::skip();
  });
  return found;
}

static bool isLinalgOnBuffers(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  return structured && structured.hasPureBufferSemantics();
}

static bool isWork(Operation *op) {
  return isLinalgOnBuffers(op) || isMappedLoop(op);
}

/// Fails, with a warning, if `op` has to stay on the host.
bool Mapper::mapOutermost(Operation *op) {
  if (Operation *obstacle = findHostOnlyOp(op)) {
    (emitWarning(op->getLoc())
     << "this '" << op->getName() << "' runs on the host")
            .attachNote(obstacle->getLoc())
        << "this '" << obstacle->getName() << "' cannot be part of a kernel";
    op->removeAttr("mapping");
    return false;
  }
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    Operation *next = op->getNextNode();
    mapToThreads(structured, /*isInBlock=*/false);
    op = next->getPrevNode();
  }
  for (Operation *inner : findOutermost(op, isLinalgOnBuffers))
    mapToThreads(cast<linalg::LinalgOp>(inner), /*isInBlock=*/true);
  distribute(op);
  return true;
}

bool Mapper::run() {
  if (findOutermost(program, isWork).empty())
    return false;
  if (avoidMiscompiles) {
    // The bounds of a linalg operation's loops are read from its views.
    RewritePatternSet patterns(program.getContext());
    populateViewWorkarounds(patterns);
    populateLinalgWorkarounds(patterns);
    FrozenRewritePatternSet frozen(std::move(patterns));
    applyOnce(program, frozen);
    program.walk([&](gpu::GPUModuleOp module) {
      if (!findOutermost(module, isLinalgOnBuffers).empty())
        applyOnce(module, frozen);
    });
  }
  // What a kernel calls cannot launch another.
  DenseSet<Operation *> onDevice;
  auto isKernelCode = llvm::IsaPred<gpu::LaunchOp, gpu::GPUModuleOp>;
  for (Operation *root : findOutermost(program, [&](Operation *op) {
         return isKernelCode(op) || isWork(op);
       }))
    if (isKernelCode(root) || !findHostOnlyOp(root))
      walkWithCallees(root, [&](Operation *op) {
        if (isKernelCode(root) || !root->isAncestor(op))
          onDevice.insert(op);
      });

  bool hasLaunch = false;
  auto isOnHost = [&](Operation *op) {
    return isWork(op) && !onDevice.contains(op);
  };
  SmallVector<Operation *> pending = findOutermost(program, isOnHost);
  for (size_t i = 0; i < pending.size(); ++i) {
    if (mapOutermost(pending[i]))
      hasLaunch = true;
    else
      pending.append(findOutermost(pending[i], isOnHost));
  }
  program.walk([](Operation *op) {
    if (isLinalgOnBuffers(op))
      replaceWithLoops(cast<linalg::LinalgOp>(op));
  });
  return hasLaunch;
}

namespace {
struct MapLoopsPass : impl::MapLoopsPassBase<MapLoopsPass> {
  using Base::Base;

  void runOnOperation() override {
    if (Mapper(getOperation(), avoidMiscompiles).run())
      getOperation()->setAttr(HsacoDialect::placeBuffersAttr,
                              UnitAttr::get(&getContext()));
  }
};
} // namespace

} // namespace hsaco
