// The MLIR action under which each module is compiled.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CONVERSION_COMPILEACTION_H
#define HSACO_CONVERSION_COMPILEACTION_H

#include "mlir/IR/Action.h"

namespace hsaco {

/// Compiles one module for one target. Its IR unit is the `gpu.module`, and for
/// LLVM IR or assembly there is none. A handler given to
/// `MLIRContext::registerActionHandler` can show progress or keep time with it.
/// Several run at once, each on its own thread.
struct CompileModuleAction : mlir::tracing::ActionImpl<CompileModuleAction> {
  static constexpr llvm::StringLiteral tag = "hsaco-compile-module";

  CompileModuleAction(llvm::ArrayRef<mlir::IRUnit> module, llvm::StringRef name,
                      size_t total)
      : ActionImpl(module), name(name), total(total) {}

  /// The module's name, and its target if it has several.
  llvm::StringRef name;
  /// How many of these actions the whole compile has.
  size_t total;
};

} // namespace hsaco

#endif // HSACO_CONVERSION_COMPILEACTION_H
