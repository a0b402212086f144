// Finds a program's launches, and makes the host tell the verifier of each.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNNER_VERIFY_LAUNCHSITES_H
#define HSACO_LIB_RUNNER_VERIFY_LAUNCHSITES_H

#include "hsaco/Reference/Interpreter.h"

#include "mlir/IR/BuiltinOps.h"

namespace hsaco {

/// The functions that an instrumented program calls, each with one i64.
/// Before a launch it passes the grid, the block, the dynamic shared memory and
/// then `Launch::arguments`, a word at a time, and begins with the site's
/// index.
constexpr llvm::StringLiteral passWordFunction = "hsacoVerifyPass",
                              beginLaunchFunction = "hsacoVerifyBegin",
                              endLaunchFunction = "hsacoVerifyEnd";
constexpr unsigned shapeWordCount = 7;

struct LaunchSite {
  /// Null for a kernel that is launched from the command line.
  mlir::Operation *launch = nullptr;
  /// What the interpreter runs, if the launch has a source.
  mlir::Operation *kernel = nullptr;
  /// Why its arguments cannot be passed, if they cannot.
  std::string obstacle;

  /// Such as "kernel 'saxpy'".
  std::string name() const;
  /// The host's value for each of the kernel's parameters.
  std::vector<mlir::Value> arguments() const;
};

/// In the same order for a program and for a copy of it.
std::vector<LaunchSite> findLaunchSites(mlir::ModuleOp program);

void instrumentLaunches(llvm::ArrayRef<LaunchSite> sites);

/// A program that makes only this launch, from the same memory. Null if the
/// kernel followed pointers, which would not be valid there.
mlir::OwningOpRef<mlir::ModuleOp>
makeReproducer(const LaunchSite &site, const reference::Launch &launch,
               const reference::Execution &execution);

} // namespace hsaco

#endif // HSACO_LIB_RUNNER_VERIFY_LAUNCHSITES_H
