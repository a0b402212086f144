// Runs each task of the async dialect where it is started.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Emitter.h"

#include "hsaco/Transforms/Passes.h"

#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_INLINEASYNCPASS
#include "hsaco/Transforms/Passes.h.inc"

// Every task is done, so a token is a constant, a value is its payload, and a
// group is the count of its members. The expansions see those types already.

static Value token(Emitter &b) { return b.constant(b.getI1Type(), 1); }

static void replaceTypes(Operation *program) {
  Builder b(program);
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](async::TokenType) -> Type { return b.getI1Type(); });
  replacer.addReplacement(
      [](async::ValueType type) -> Type { return type.getValueType(); });
  replacer.addReplacement([&](async::GroupType) -> Type {
    return MemRefType::get({}, b.getIndexType());
  });
  replacer.recursivelyReplaceElementsIn(program, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

static void expand(async::ExecuteOp op, Emitter &b) {
  Block *body = op.getBody();
  Operation *yield = body->getTerminator();
  SmallVector<Value> results{token(b)};
  IRRewriter(b).inlineBlockBefore(body, op, op.getBodyOperands());
  llvm::append_range(results, yield->getOperands());
  yield->erase();
  b.replaceWith(results);
}

static void expand(async::AwaitOp op, Emitter &b) {
  b.replaceWith(op->getOperands().take_front(op->getNumResults()));
}

static void expand(async::AwaitAllOp, Emitter &b) { b.replaceWith({}); }

static void expand(async::CreateGroupOp op, Emitter &b) {
  auto type = MemRefType::get({}, b.getIndexType());
  bool escapes = llvm::any_of(op->getUsers(), [](Operation *user) {
    return user->hasTrait<OpTrait::IsTerminator>();
  });
  Value count = escapes ? Value(memref::AllocOp::create(b, type))
                        : Value(memref::AllocaOp::create(b, type));
  memref::StoreOp::create(b, b.index(0), count);
  b.replaceWith(count);
}

static void expand(async::AddToGroupOp op, Emitter &b) {
  Value count = op->getOperand(1), rank = memref::LoadOp::create(b, count);
  memref::StoreOp::create(b, b.add(rank, b.index(1)), count);
  b.replaceWith(rank);
}

static void expand(async::CallOp op, Emitter &b) {
  b.replaceWith(func::CallOp::create(b, op.getCallee(), op->getResultTypes(),
                                     op->getOperands())
                    .getResults());
}

static void expand(async::ReturnOp op, Emitter &b) {
  SmallVector<Value> results(op->getOperands());
  if (op->getParentOfType<async::FuncOp>().getNumResults() > results.size())
    results.insert(results.begin(), token(b));
  func::ReturnOp::create(b, results);
  b.replaceWith({});
}

static void expand(async::FuncOp op, Emitter &b) {
  auto function = func::FuncOp::create(b, op.getName(), op.getFunctionType());
  function.setVisibility(op.getVisibility());
  function.getBody().takeBody(op.getBody());
  b.replaceWith({});
}

namespace {
struct InlineAsyncPass : impl::InlineAsyncPassBase<InlineAsyncPass> {
  void runOnOperation() override {
    if (!getContext().getLoadedDialect<async::AsyncDialect>())
      return markAllAnalysesPreserved();
    replaceTypes(getOperation());
    RewritePatternSet patterns(&getContext());
    addExpansion<async::AddToGroupOp, async::AwaitAllOp, async::AwaitOp,
                 async::CallOp, async::CreateGroupOp, async::ExecuteOp,
                 async::FuncOp, async::ReturnOp>(patterns,
                                                 [](auto op, Emitter &b) {
                                                   expand(op, b);
                                                   return true;
                                                 });
    applyOnce(getOperation(), std::move(patterns));
  }
};
} // namespace

} // namespace hsaco
