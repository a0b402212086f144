// The state that the checks of one gpu.module share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_MODULECHECKER_H
#define HSACO_LIB_TRANSFORMS_MODULECHECKER_H

#include "Checks.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace hsaco {

class ModuleChecker {
public:
  using Operation = mlir::Operation;
  using MemRefType = mlir::MemRefType;

  ModuleChecker(const DeviceModule &module, const Target &target,
                const CheckOptions &options)
      : module(module), target(target), options(options) {}

  llvm::SmallVector<Operation *> run();

  /// The address space of a memref or pointer. The amdgpu dialect's are
  /// buffers in global memory.
  static unsigned addressSpace(mlir::Type type);

private:
  mlir::InFlightDiagnostic refuse(Operation *op) {
    refused.insert(op);
    return mlir::emitError(op->getLoc());
  }

  void refuseHostOp(Operation *op, llvm::StringRef hint = "") {
    refuse(op) << "'" << op->getName() << "' works only in host code" << hint;
  }

  // CheckModule.cpp
  bool checkTypes(Operation *op);
  void checkOp(Operation *op);
  void checkWidth(Operation *op, llvm::StringRef what, int64_t lanes);
  void checkPrintf(mlir::gpu::PrintfOp op);
  void checkFp8Format(Operation *op);
  void checkNarrowIndex(Operation *op);

  // CheckKernels.cpp
  void checkSymbol(Operation *op);
  void checkKernel(const SourceKernel &kernel);
  void checkKernelArgument(mlir::FunctionOpInterface kernel, unsigned index);

  // CheckMemory.cpp
  void checkMemory(Operation *op);
  void refuseHeap(Operation *op);
  void checkGlobal(Operation *op, unsigned space, bool hasInitialValue);
  void checkAlloca(Operation *op, MemRefType type);
  void checkAlloc(mlir::memref::AllocOp op);
  void checkSize(Operation *op, MemRefType type, unsigned space);
  void checkAttributions(mlir::gpu::GPUFuncOp function);
  void checkWrite(Operation *op);
  void checkBuffer(Operation *op, MemRefType type);
  void checkWholeBytes(Operation *op, MemRefType type);

  const DeviceModule &module;
  const Target &target;
  const CheckOptions &options;
  mlir::SymbolTableCollection symbols;
  llvm::SetVector<Operation *, llvm::SmallVector<Operation *>> refused;
};

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_MODULECHECKER_H
