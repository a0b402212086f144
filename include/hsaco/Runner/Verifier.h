// Runs each launch in the reference interpreter too, and compares the results.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNNER_VERIFIER_H
#define HSACO_RUNNER_VERIFIER_H

#include "hsaco/Conversion/Options.h"
#include "hsaco/Reference/Interpreter.h"
#include "hsaco/Runner/HostProgram.h"
#include "hsaco/Runner/KernelRunner.h"

namespace hsaco {

/// What kernels mean when `program` is compiled so, for the first of the chips.
llvm::Expected<reference::Options> meaningOf(mlir::ModuleOp program,
                                             const CompileOptions &compile);

struct VerifyOptions {
  reference::Options meaning;
  /// The longest that the interpreter may take for a launch. Zero is no limit.
  double timeoutSeconds = 0;
  /// The runner's flags, for the comment at the top of a reproducer.
  std::string flags;
  /// Where a reproducer goes. Empty means the folder for temporary files.
  std::string reproducerFolder;
  /// Told how a long launch is going, and called with no blocks at its end.
  std::function<void(llvm::function_ref<std::string()> kernelName,
                     uint64_t done, uint64_t blocks)>
      onProgress;
  /// Ends the process, after an error in the middle of a host program.
  std::function<void()> onError;
};

/// Errors, and warnings of launches that are not verified, are MLIR
/// diagnostics. A process has one at a time.
class Verifier : public KernelObserver {
public:
  /// Keeps a copy of `program` as it is now, before any lowering.
  Verifier(mlir::ModuleOp program, VerifyOptions options);
  ~Verifier() override;

  /// Adds calls around each launch of the same `program`, and gives `host` the
  /// functions that they need. The kernels stay as they are.
  void instrument(mlir::ModuleOp program, HostOptions &host);

  /// For a kernel of `program` that `runKernel` launches.
  llvm::Error observe(const KernelLaunch &launch,
                      llvm::function_ref<llvm::Error()> run) override;

  /// One line, with the launches and values so far.
  std::string summary() const;

  struct State;

private:
  std::unique_ptr<State> state;
};

} // namespace hsaco

#endif // HSACO_RUNNER_VERIFIER_H
