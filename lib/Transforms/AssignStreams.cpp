// Puts each gpu operation of the host on a stream.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A token is a stream. `gpu.wait async` makes one, and any other operation runs
// on that of its only dependency, or without one on the default stream. So a
// token can pass through loops and calls like any pointer. Stock lowering tells
// streams from events by their defining call, and destroys a stream at the
// first wait, so the waits are lowered here.

#include "Emitter.h"

#include "hsaco/Transforms/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_ASSIGNSTREAMSPASS
#include "hsaco/Transforms/Passes.h.inc"

static Value newStream(OpBuilder &b, Location loc, ValueRange dependencies) {
  return gpu::WaitOp::create(b, loc, b.getType<gpu::AsyncTokenType>(),
                             dependencies)
      .getAsyncToken();
}

static Type pointerType(OpBuilder &b) {
  return LLVM::LLVMPointerType::get(b.getContext());
}

static Value viewAs(OpBuilder &b, Location loc, Value value, Type type) {
  return UnrealizedConversionCastOp::create(b, loc, type, value).getResult(0);
}

static Value defaultStream(OpBuilder &b, Location loc) {
  return viewAs(b, loc, LLVM::ZeroOp::create(b, loc, pointerType(b)),
                b.getType<gpu::AsyncTokenType>());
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

/// Gives an operation one dependency and a token, as stock lowering wants.
static void putOnStream(gpu::AsyncOpInterface op) {
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(*op);
      launch && launch.getAsyncObject())
    return;
  OpBuilder b(op);
  Location loc = op.getLoc();
  SmallVector<Value> dependencies(op.getAsyncDependencies());
  if (Value token = op.getAsyncToken()) {
    Value stream = dependencies.empty()       ? defaultStream(b, loc)
                   : dependencies.size() == 1 ? dependencies.front()
                                              : newStream(b, loc, dependencies);
    if (mustBlock(op)) {
      token.replaceAllUsesWith(stream);
      rebuild(op, {}, /*isAsync=*/false);
    } else if (dependencies.size() != 1) {
      rebuild(op, stream, /*isAsync=*/true);
    }
    return;
  }

  if (!dependencies.empty())
    gpu::WaitOp::create(b, loc, Type(), dependencies);
  if (mustBlock(op)) {
    rebuild(op, {}, /*isAsync=*/false);
    return;
  }
  op = rebuild(op, defaultStream(b, loc), /*isAsync=*/true);
  b.setInsertionPointAfter(op);
  // An allocation is done when its call returns.
  if (!isa<gpu::AllocOp>(op))
    gpu::WaitOp::create(b, loc, Type(), op.getAsyncToken());
}

/// The operand of a blocking wait that is the last use of the stream that
/// `start` makes. Null if there is none, or if that cannot be shown.
static OpOperand *findLastUse(gpu::WaitOp start) {
  Block *block = start->getBlock();
  SmallVector<Value> tokens{start.getAsyncToken()};
  SmallVector<Operation *> users;
  OpOperand *last = nullptr;
  while (!tokens.empty()) {
    for (OpOperand &use : tokens.pop_back_val().getUses()) {
      auto user = dyn_cast<gpu::AsyncOpInterface>(use.getOwner());
      Operation *inBlock = block->findAncestorOpInBlock(*use.getOwner());
      if (!user || !inBlock)
        return nullptr;
      users.push_back(inBlock);
      if (!user.getAsyncToken() &&
          (inBlock != user || std::exchange(last, &use)))
        return nullptr;
      if (user.getAsyncToken() && !isa<gpu::WaitOp>(user))
        tokens.push_back(user.getAsyncToken());
    }
  }
  auto comesLater = [&](Operation *user) {
    return last->getOwner()->isBeforeInBlock(user);
  };
  return last && llvm::none_of(users, comesLater) ? last : nullptr;
}

/// An event for what `token` stands for. Its stream may get more work before
/// the wait, so it is recorded as early as one record can serve one wait.
static Value recordEvent(Value token, gpu::WaitOp wait, Emitter &b) {
  OpBuilder::InsertionGuard guard(b);
  if (token.getParentBlock() == wait->getBlock())
    b.setInsertionPointAfterValue(token);
  Value event = b.call("mgpuEventCreate", pointerType(b), {});
  b.call("mgpuEventRecord", {},
         {event, viewAs(b, b.getLoc(), token, pointerType(b))});
  return event;
}

static void lowerWait(gpu::WaitOp wait, const DenseSet<OpOperand *> &lastUses,
                      Emitter &b) {
  if (!wait.getAsyncToken()) {
    for (OpOperand &token : wait->getOpOperands()) {
      Value stream = viewAs(b, b.getLoc(), token.get(), pointerType(b));
      b.call("mgpuStreamSynchronize", {}, stream);
      if (lastUses.contains(&token))
        b.call("mgpuStreamDestroy", {}, stream);
    }
    return b.replaceWith({});
  }
  Value stream = b.call("mgpuStreamCreate", pointerType(b), {});
  for (Value token : wait.getAsyncDependencies()) {
    Value event = recordEvent(token, wait, b);
    b.call("mgpuStreamWaitEvent", {}, {stream, event});
    b.call("mgpuEventDestroy", {}, event);
  }
  b.replaceWith(viewAs(b, b.getLoc(), stream, wait.getAsyncToken().getType()));
}

static constexpr StringLiteral locationHelper = "__hsaco_set_location";

/// Other runtimes lack `mgpuSetLocation`, so it is called only if it is there.
static void defineLocationHelper(Emitter &emitter) {
  OpBuilder b(emitter.getContext());
  Location loc = b.getUnknownLoc();
  auto type = LLVM::LLVMFunctionType::get(
      LLVM::LLVMVoidType::get(b.getContext()), pointerType(b));
  auto callee = LLVM::LLVMFuncOp::create(b, loc, "mgpuSetLocation", type,
                                         LLVM::Linkage::ExternWeak);
  auto helper = LLVM::LLVMFuncOp::create(b, loc, locationHelper, type,
                                         LLVM::Linkage::Internal);
  emitter.symbols().insert(callee);
  emitter.symbols().insert(helper);

  Block *entry = helper.addEntryBlock(b);
  Block *exit = b.createBlock(&helper.getBody(), helper.getBody().end());
  LLVM::ReturnOp::create(b, loc, ValueRange());
  Block *call = b.createBlock(exit);
  LLVM::CallOp::create(b, loc, callee, entry->getArguments());
  LLVM::BrOp::create(b, loc, exit);
  b.setInsertionPointToEnd(entry);
  Value address = LLVM::AddressOfOp::create(b, loc, callee);
  Value null = LLVM::ZeroOp::create(b, loc, pointerType(b));
  LLVM::CondBrOp::create(
      b, loc,
      LLVM::ICmpOp::create(b, loc, LLVM::ICmpPredicate::ne, address, null),
      call, exit);
}

/// For the report of a race between streams. The file has no folder, so that
/// the output does not depend on the checkout.
static void nameLocation(Emitter &b) {
  auto place = b.getLoc()->findInstanceOf<FileLineColLoc>();
  if (!place)
    return;
  if (!b.symbols().lookup(locationHelper))
    defineLocationHelper(b);
  b.call(locationHelper, {},
         b.string(llvm::formatv(
                      "{0}:{1}:{2}",
                      llvm::sys::path::filename(place.getFilename().getValue()),
                      place.getLine(), place.getColumn())
                      .str()));
}

static SmallVector<gpu::AsyncOpInterface> hostOperations(Operation *program) {
  SmallVector<gpu::AsyncOpInterface> ops;
  program->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto async = dyn_cast<gpu::AsyncOpInterface>(op))
      ops.push_back(async);
    return isa<gpu::GPUModuleOp>(op) ? WalkResult::skip()
                                     : WalkResult::advance();
  });
  return ops;
}

static LogicalResult assignStreams(Operation *program) {
  for (gpu::AsyncOpInterface op : hostOperations(program))
    if (!isa<gpu::WaitOp>(op))
      putOnStream(op);

  SmallVector<gpu::AsyncOpInterface> ops = hostOperations(program);
  DenseSet<OpOperand *> lastUses;
  for (Operation *op : ops)
    if (auto wait = dyn_cast<gpu::WaitOp>(op); wait && wait.getAsyncToken())
      lastUses.insert(findLastUse(wait));
  ExpansionState state;
  for (Operation *op : ops) {
    Emitter b(op, state);
    if (auto wait = dyn_cast<gpu::WaitOp>(op))
      lowerWait(wait, lastUses, b);
    else if (isa<gpu::LaunchFuncOp, gpu::MemcpyOp, gpu::MemsetOp,
                 gpu::DeallocOp>(op))
      nameLocation(b);
  }
  return failure(state.failed);
}

namespace {
struct AssignStreamsPass : impl::AssignStreamsPassBase<AssignStreamsPass> {
  void runOnOperation() override {
    if (failed(assignStreams(getOperation())))
      signalPassFailure();
  }
};
} // namespace

} // namespace hsaco
