// Sorts the memrefs of host code into classes that may share memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_FRONTEND_BUFFERCLASSES_H
#define HSACO_LIB_TRANSFORMS_FRONTEND_BUFFERCLASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace hsaco {

/// What is true of some member of a class.
enum BufferFact : unsigned {
  UsedByKernel = 1 << 0,
  AccessedByHost = 1 << 1,
  /// The program itself makes it reachable.
  Registered = 1 << 2,
  /// It is on the stack or a mutable global, or code outside the program may
  /// allocate or free it.
  Immovable = 1 << 3,
};

/// The memrefs that a launch, of either kind, takes from the host.
llvm::SmallVector<mlir::Value> buffersOfLaunch(mlir::Operation *launch);

/// Follows views, branches, loops and calls. Where it cannot tell which operand
/// becomes which result, it joins them all.
class BufferClasses {
public:
  explicit BufferClasses(mlir::ModuleOp program);

  bool has(mlir::Value memref, BufferFact fact) const {
    return factsOfLeader.lookup(leaderOf(memref)) & fact;
  }
  mlir::Value leaderOf(mlir::Value memref) const {
    return classes.contains(memref) ? classes.getLeaderValue(memref) : memref;
  }

private:
  void visit(mlir::Operation *op);
  void visitCall(mlir::Operation *op);
  void visitFunction(mlir::Operation *op);
  void join(mlir::ValueRange memrefs);
  void note(mlir::ValueRange memrefs, unsigned facts);

  mlir::SymbolTableCollection symbols;
  llvm::DenseSet<mlir::Attribute> called, addressTaken;
  llvm::EquivalenceClasses<mlir::Value> classes;
  llvm::SmallVector<std::pair<mlir::Value, unsigned>> noted;
  llvm::DenseMap<mlir::Value, unsigned> factsOfLeader;
};

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_FRONTEND_BUFFERCLASSES_H
