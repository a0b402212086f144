// The verifier's state, which its hooks in a host program share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNNER_VERIFY_SESSION_H
#define HSACO_LIB_RUNNER_VERIFY_SESSION_H

#include "Allocations.h"
#include "LaunchSites.h"

#include "hsaco/Runner/Verifier.h"

namespace hsaco {

struct Verifier::State {
  State(mlir::ModuleOp program, VerifyOptions options);

  /// Interprets a launch that the device is about to run. `words` start with
  /// its shape.
  mlir::LogicalResult beginLaunch(const LaunchSite &site,
                                  llvm::ArrayRef<uint64_t> words);
  /// Compares, once the device has run it.
  mlir::LogicalResult endLaunch(const LaunchSite &site);
  /// Counts a launch as not verified, and says so the first time.
  void skip(mlir::Location place, const llvm::Twine &name,
            llvm::StringRef reason);
  mlir::LogicalResult report(const std::optional<Allocations::Leak> &leak);

  const VerifyOptions options;
  mlir::OwningOpRef<mlir::ModuleOp> source;
  std::vector<LaunchSite> sites;
  reference::Interpreter interpreter;
  std::optional<Allocations> memory;
  /// Whether no other thread of the host can write memory during a launch.
  bool isOnlyWriter = true;

  /// Held from the start of a launch to its end, and for each transfer.
  std::recursive_mutex mutex;
  /// Set from a launch that may be waiting for a later one, until the host has
  /// waited. To wait for the device then could take for ever.
  bool mayBeBlocked = false;
  reference::Launch launch;
  std::optional<reference::Execution> execution;

  uint64_t verifiedCount = 0, skippedCount = 0;
  reference::ValueCounts values;

private:
  void explainDifference(const LaunchSite &site, reference::Finding finding);

  /// The places that have had a warning.
  llvm::DenseSet<mlir::Location> warnedOf;
};

/// Gives `host` the functions that an instrumented program calls, and wraps
/// those of the runtime that allocate, write or launch.
void addHostHooks(Verifier::State &state, HostOptions &host);

} // namespace hsaco

#endif // HSACO_LIB_RUNNER_VERIFY_SESSION_H
