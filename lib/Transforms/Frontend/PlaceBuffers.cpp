// Makes the host buffers that launches use reachable by the device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BufferClasses.h"
#include "Transforms/Emitter.h"

#include "hsaco/Transforms/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_PLACEBUFFERSPASS
#include "hsaco/Transforms/Passes.h.inc"

namespace {

class Placer {
public:
  Placer(ModuleOp program, bool onlyConstants)
      : program(program), classes(program), onlyConstants(onlyConstants) {}
  void run();

private:
  bool needsPlace(Value memref) const {
    return classes.has(memref, UsedByKernel) &&
           !classes.has(memref, Registered);
  }
  bool movesAllocations(Value memref) const {
    return !onlyConstants && needsPlace(memref) &&
           !classes.has(memref, Immovable);
  }
  bool isShared(Value memref) const {
    return hasSeveralDevices || classes.has(memref, AccessedByHost);
  }
  Value allocate(Emitter &b, Value like, ValueRange sizes);
  Value loadUploaded(memref::GetGlobalOp op, Emitter &b);
  void registerAround(Operation *launch, Emitter &b);
  void beginUploads(Emitter &b);

  ModuleOp program;
  BufferClasses classes;
  bool onlyConstants, hasSeveralDevices = false;
  ExpansionState state;
  /// The leaders of the classes that now have memory which the host cannot
  /// reach.
  DenseSet<Value> onDevice;
  /// The end of the constructor that uploads constants.
  Operation *uploadsEnd = nullptr;
  /// By a constant's name and whether its copy is shared: the global with that
  /// copy.
  DenseMap<std::pair<Attribute, unsigned>, memref::GlobalOp> copies;
};

} // namespace

Value Placer::allocate(Emitter &b, Value like, ValueRange sizes) {
  return gpu::AllocOp::create(b, like.getType(), /*asyncToken=*/Type(),
                              /*asyncDependencies=*/ValueRange(), sizes,
                              /*symbolOperands=*/ValueRange(), isShared(like))
      .getMemref();
}

static void copy(Emitter &b, Value from, Value to) {
  gpu::MemcpyOp::create(b, /*asyncToken=*/Type(),
                        /*asyncDependencies=*/ValueRange(), to, from);
}

void Placer::beginUploads(Emitter &b) {
  OpBuilder::InsertionGuard guard(b);
  b.clearInsertionPoint();
  auto constructor = LLVM::LLVMFuncOp::create(
      b, b.freshName("__hsaco_upload_constants"),
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(b.getContext()), {}),
      LLVM::Linkage::Internal);
  b.symbols().insert(constructor);
  b.setInsertionPointAfter(constructor);
  constexpr int32_t priority = 123;
  LLVM::GlobalCtorsOp::create(
      b, b.getArrayAttr(FlatSymbolRefAttr::get(constructor)),
      b.getI32ArrayAttr(priority),
      b.getArrayAttr(LLVM::ZeroAttr::get(b.getContext())));
  b.setInsertionPointToStart(constructor.addEntryBlock(b));
  uploadsEnd = LLVM::ReturnOp::create(b, ValueRange());
}

Value Placer::loadUploaded(memref::GetGlobalOp op, Emitter &b) {
  auto cellType = MemRefType::get({}, op.getType());
  memref::GlobalOp &cell = copies[{op.getNameAttr(), isShared(op)}];
  auto getCell = [&] {
    return memref::GetGlobalOp::create(b, cellType, cell.getSymName());
  };
  if (!cell) {
    if (!uploadsEnd)
      beginUploads(b);
    OpBuilder::InsertionGuard guard(b);
    b.clearInsertionPoint();
    cell = memref::GlobalOp::create(
        b, b.freshName("__hsaco_uploaded"), b.getStringAttr("private"),
        cellType, b.getUnitAttr(), /*constant=*/false, IntegerAttr());
    b.symbols().insert(cell);
    b.setInsertionPoint(uploadsEnd);
    Value uploaded = allocate(b, op, {});
    copy(b, b.clone(*op)->getResult(0), uploaded);
    memref::StoreOp::create(b, uploaded, getCell());
  }
  return memref::LoadOp::create(b, getCell(), ValueRange());
}

/// Registering a buffer that is on the device already does no harm.
void Placer::registerAround(Operation *launch, Emitter &b) {
  for (Value buffer : buffersOfLaunch(launch)) {
    auto type = dyn_cast<MemRefType>(buffer.getType());
    if (!type || type.getMemorySpace() || !needsPlace(buffer) ||
        !classes.has(buffer, Immovable))
      continue;
    b.setInsertionPoint(launch);
    Value unranked = memref::CastOp::create(
        b, UnrankedMemRefType::get(type.getElementType(), nullptr), buffer);
    gpu::HostRegisterOp::create(b, unranked);
    b.setInsertionPointAfter(launch);
    gpu::HostUnregisterOp::create(b, unranked);
  }
}

void Placer::run() {
  SmallVector<Operation *> ops;
  walkOwnCode(program, [&](Operation *op) {
    hasSeveralDevices |= isa<gpu::SetDefaultDeviceOp>(op);
    if (isa<gpu::LaunchOp, gpu::LaunchFuncOp, memref::AllocOp, memref::CopyOp,
            memref::DeallocOp, memref::GetGlobalOp>(op))
      ops.push_back(op);
    return isa<gpu::LaunchOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });

  // The classes are of the values as they were, so those stay to the end.
  SmallVector<std::pair<Operation *, Value>> replaced;
  for (Operation *op : ops) {
    Emitter b(op, state);
    Value placed;
    if (auto alloc = dyn_cast<memref::AllocOp>(op);
        alloc && movesAllocations(alloc))
      placed = allocate(b, alloc, alloc.getDynamicSizes());
    if (auto get = dyn_cast<memref::GetGlobalOp>(op);
        get && needsPlace(get) && get.getType().getLayout().isIdentity() &&
        b.symbols().lookup<memref::GlobalOp>(get.getName()).getConstant())
      placed = loadUploaded(get, b);
    if (!placed)
      continue;
    replaced.emplace_back(op, placed);
    if (!isShared(op->getResult(0)))
      onDevice.insert(classes.leaderOf(op->getResult(0)));
  }
  for (Operation *op : ops) {
    Emitter b(op, state);
    if (auto release = dyn_cast<memref::DeallocOp>(op)) {
      if (!movesAllocations(release.getMemref()))
        continue;
      gpu::DeallocOp::create(b, /*asyncToken=*/Type(),
                             /*asyncDependencies=*/ValueRange(),
                             release.getMemref());
      op->erase();
    } else if (auto onHost = dyn_cast<memref::CopyOp>(op)) {
      if (llvm::none_of(op->getOperands(), [&](Value side) {
            return onDevice.contains(classes.leaderOf(side));
          }))
        continue;
      copy(b, onHost.getSource(), onHost.getTarget());
      op->erase();
    } else if (!onlyConstants && isa<gpu::LaunchOp, gpu::LaunchFuncOp>(op)) {
      registerAround(op, b);
    }
  }
  for (auto [op, placed] : replaced)
    Emitter(op, state).replaceWith(placed);
}

namespace {
struct PlaceBuffersPass : impl::PlaceBuffersPassBase<PlaceBuffersPass> {
  using Base::Base;

  void runOnOperation() override {
    bool isAskedFor =
        !!getOperation()->removeAttr(HsacoDialect::placeBuffersAttr);
    Placer(getOperation(), onlyConstants && !isAskedFor).run();
  }
};
} // namespace

} // namespace hsaco
