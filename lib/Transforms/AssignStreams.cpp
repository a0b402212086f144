// Puts each asynchronous gpu operation on exactly one live stream.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Stock lowering takes a token to be a stream: `gpu.wait async` makes one, any
// other operation passes on that of its only dependency, and a blocking
// `gpu.wait` destroys it. Programs whose tokens do not fit that picture would
// use a destroyed stream, so their operations are run one at a time instead.

#include "Emitter.h"
#include "Streams.h"

#include "hsaco/Transforms/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_ASSIGNSTREAMSPASS
#include "hsaco/Transforms/Passes.h.inc"

static Value newStream(OpBuilder &b, Location loc, ValueRange dependencies) {
  return gpu::WaitOp::create(b, loc, b.getType<gpu::AsyncTokenType>(),
                             dependencies)
      .getAsyncToken();
}

/// Replaces `op` with a copy that has these dependencies, and a token if it is
/// to be asynchronous. Its old token must be unused, unless it gets a new one.
static gpu::AsyncOpInterface rebuild(gpu::AsyncOpInterface op,
                                     ValueRange dependencies, bool isAsync) {
  OpBuilder b(op);
  SmallVector<Type> types(op->getResultTypes());
  if (op.getAsyncToken())
    types.pop_back();
  if (isAsync)
    types.push_back(b.getType<gpu::AsyncTokenType>());
  size_t oldCount = op.getAsyncDependencies().size();
  SmallVector<Value> operands(dependencies);
  llvm::append_range(operands, op->getOperands().drop_front(oldCount));

  OperationState state(op.getLoc(), op->getName(), operands, types,
                       op->getAttrs());
  if (auto segments =
          op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes")) {
    SmallVector<int32_t> sizes(segments.asArrayRef());
    sizes.front() = dependencies.size();
    state.attributes.set("operandSegmentSizes", b.getDenseI32ArrayAttr(sizes));
  }
  Operation *copy = b.create(state);
  for (auto [from, to] : llvm::zip(op->getResults(), copy->getResults()))
    from.replaceAllUsesWith(to);
  op->erase();
  return cast<gpu::AsyncOpInterface>(copy);
}

/// Whether stock lowering wants `op` without a token.
static bool mustBlock(Operation *op) {
  auto alloc = dyn_cast<gpu::AllocOp>(op);
  return alloc && alloc.getHostShared();
}

/// Makes `op` finish before the host goes on. Its dependencies are dropped.
static void makeBlocking(gpu::AsyncOpInterface op) {
  OpBuilder b(op);
  Location loc = op.getLoc();
  if (Value token = op.getAsyncToken(); token && !token.use_empty()) {
    // It may still be passed around, but nothing waits on it.
    Value null = LLVM::ZeroOp::create(
        b, loc, LLVM::LLVMPointerType::get(b.getContext()));
    token.replaceAllUsesWith(
        UnrealizedConversionCastOp::create(b, loc, token.getType(), null)
            .getResult(0));
  }
  if (isa<gpu::WaitOp>(op))
    return op->erase();
  if (mustBlock(op) || isa<gpu::LaunchFuncOp>(op)) {
    rebuild(op, {}, /*isAsync=*/false);
    return;
  }
  op = rebuild(op, newStream(b, loc, {}), /*isAsync=*/true);
  b.setInsertionPointAfter(op);
  gpu::WaitOp::create(b, loc, Type(), op.getAsyncToken());
}

/// Whether the stream that `start` makes is destroyed at most once, and after
/// its last use.
static bool outlivesItsUses(gpu::WaitOp start) {
  Block *block = start->getBlock();
  SmallVector<Value> tokens{start.getAsyncToken()};
  SmallVector<Operation *> users;
  Operation *destroyer = nullptr;
  while (!tokens.empty()) {
    for (Operation *user : tokens.pop_back_val().getUsers()) {
      auto async = dyn_cast<gpu::AsyncOpInterface>(user);
      Operation *inBlock = block->findAncestorOpInBlock(*user);
      // A wait also destroys the event that it waits for, so it cannot repeat.
      if (!async || !inBlock || (isa<gpu::WaitOp>(user) && inBlock != user))
        return false;
      users.push_back(inBlock);
      if (!async.getAsyncToken() && std::exchange(destroyer, user))
        return false;
      if (async.getAsyncToken() && !isa<gpu::WaitOp>(user))
        tokens.push_back(async.getAsyncToken());
    }
  }
  return !destroyer || llvm::none_of(users, [&](Operation *user) {
    return destroyer->isBeforeInBlock(user);
  });
}

static SmallVector<gpu::AsyncOpInterface> asyncOps(Operation *function) {
  SmallVector<gpu::AsyncOpInterface> ops;
  function->walk([&](gpu::AsyncOpInterface op) { ops.push_back(op); });
  return ops;
}

/// Gives each asynchronous operation one dependency, and each blocking one
/// none.
static void separateWaits(Operation *function) {
  for (gpu::AsyncOpInterface op : asyncOps(function)) {
    if (isa<gpu::WaitOp>(op))
      continue;
    OpBuilder b(op);
    SmallVector<Value> dependencies(op.getAsyncDependencies());
    if (op.getAsyncToken() && !mustBlock(op)) {
      if (dependencies.size() != 1)
        rebuild(op, newStream(b, op.getLoc(), dependencies), /*isAsync=*/true);
      continue;
    }
    if (Value token = op.getAsyncToken())
      token.replaceAllUsesWith(newStream(b, op.getLoc(), dependencies));
    else if (!dependencies.empty())
      gpu::WaitOp::create(b, op.getLoc(), Type(), dependencies);
    if (!isa<gpu::LaunchFuncOp>(op) || !dependencies.empty())
      makeBlocking(op);
  }
}

static void assignStreams(Operation *program) {
  program->walk([](FunctionOpInterface function) {
    if (function->getParentOfType<gpu::GPUModuleOp>())
      return;
    separateWaits(function);
    SmallVector<gpu::AsyncOpInterface> ops = asyncOps(function);
    bool fits = llvm::all_of(ops, [](gpu::AsyncOpInterface op) {
      auto wait = dyn_cast<gpu::WaitOp>(*op);
      if (wait && wait.getAsyncToken() && !outlivesItsUses(wait))
        return false;
      return llvm::all_of(op.getAsyncDependencies(), [](Value token) {
        return !!token.getDefiningOp<gpu::AsyncOpInterface>();
      });
    });
    if (!fits)
      llvm::for_each(ops, makeBlocking);
  });
}

namespace {
struct AssignStreamsPass : impl::AssignStreamsPassBase<AssignStreamsPass> {
  void runOnOperation() override { assignStreams(getOperation()); }
};
} // namespace

static bool isDense(Value memref) {
  return cast<MemRefType>(memref.getType()).getLayout().isIdentity();
}

/// A dense buffer of the host's with the shape of `like`.
static Value allocateLike(Value like, Emitter &b) {
  auto type = cast<MemRefType>(like.getType());
  return memref::AllocOp::create(b, memref::getMixedSizes(b, b.getLoc(), like),
                                 type.getElementType());
}

/// The runtime fills only words of 16 and 32 bits, so others are copied.
static void expandMemset(gpu::MemsetOp op, Emitter &b) {
  Type type = op.getValue().getType();
  if (type.isIntOrFloat() &&
      llvm::is_contained({16u, 32u}, type.getIntOrFloatBitWidth()))
    return;
  Value staging = allocateLike(op.getDst(), b);
  b.forEachElement(staging, [&](ValueRange indices) {
    memref::StoreOp::create(b, op.getValue(), staging, indices);
  });
  Type token = b.getType<gpu::AsyncTokenType>();
  Value stream =
      gpu::WaitOp::create(b, token, op.getAsyncDependencies()).getAsyncToken();
  gpu::WaitOp::create(
      b, Type(),
      gpu::MemcpyOp::create(b, token, stream, op.getDst(), staging)
          .getAsyncToken());
  memref::DeallocOp::create(b, staging);
  b.replaceWith(
      gpu::WaitOp::create(b, op.getAsyncToken() ? token : Type(), ValueRange())
          ->getResults());
}

void populateTransferExpansions(RewritePatternSet &patterns,
                                ExpansionState &state) {
  auto expand = [](Operation *op, Emitter &b) {
    for (Value operand : op->getOperands()) {
      if (isa<MemRefType>(operand.getType()) && !isDense(operand)) {
        b.error() << "'" << op->getName() << "' needs the identity layout, not "
                  << operand.getType();
        return false;
      }
    }
    if (auto memset = dyn_cast<gpu::MemsetOp>(op))
      expandMemset(memset, b);
    return true;
  };
  addExpansion<gpu::MemcpyOp, gpu::MemsetOp>(patterns, expand, &state);
}

} // namespace hsaco
