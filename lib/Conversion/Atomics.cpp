// The scope and order of memref's atomics.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Atomics.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace hsaco {

std::optional<AtomicScope> parseAtomicScope(StringRef text) {
  return llvm::StringSwitch<std::optional<AtomicScope>>(text)
      .Case("system", AtomicScope::System)
      .Case("device", AtomicScope::Device)
      .Case("relaxed", AtomicScope::Relaxed)
      .Default(std::nullopt);
}

static void narrow(LLVM::AtomicRMWOp op, AtomicScope scope) {
  op.setSyncscope("agent");
  if (scope != AtomicScope::Relaxed)
    return;
  op.setOrdering(LLVM::AtomicOrdering::monotonic);
  // HIP promises these too. Without them LLVM keeps a compare-and-swap loop.
  for (StringRef promise :
       {"rocdl.no_fine_grained_memory", "rocdl.no_remote_memory"})
    op->setAttr(promise, UnitAttr::get(op.getContext()));
}

static void narrow(LLVM::AtomicCmpXchgOp op, AtomicScope scope) {
  op.setSyncscope("agent");
  if (scope == AtomicScope::Relaxed)
    op.setSuccessOrdering(LLVM::AtomicOrdering::monotonic);
}

LogicalResult withAtomicScope(Operation *root, AtomicScope scope,
                              function_ref<LogicalResult()> convert) {
  if (scope == AtomicScope::System)
    return convert();
  DenseSet<Operation *> written;
  root->walk([&](Operation *op) {
    if (isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(op))
      written.insert(op);
  });
  if (failed(convert()))
    return failure();
  root->walk([&](Operation *op) {
    if (written.contains(op))
      return;
    if (auto update = dyn_cast<LLVM::AtomicRMWOp>(op))
      narrow(update, scope);
    else if (auto exchange = dyn_cast<LLVM::AtomicCmpXchgOp>(op))
      narrow(exchange, scope);
  });
  return success();
}

} // namespace hsaco
