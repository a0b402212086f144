// LLVM module in, code object out.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_BACKEND_H
#define HSACO_BACKEND_BACKEND_H

#include "hsaco/Backend/Diagnostic.h"
#include "hsaco/Backend/FloatModes.h"
#include "hsaco/Target/Target.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class MemoryBufferRef;
class Module;
} // namespace llvm

namespace hsaco {

enum class OutputKind { Hsaco, LlvmIr, Assembly, Bitcode };

struct BackendOptions {
  /// 0 to 3.
  unsigned optLevel = 2;
  bool fastMath = false;
  /// Skips the device libs and the linker: the output is a relocatable object.
  bool testMode = false;
  OutputKind output = OutputKind::Hsaco;
  /// Users' bitcode or LLVM IR files.
  std::vector<std::string> linkFiles;
  /// A folder with ocml.bc and ockl.bc, to use in place of the built-in ones.
  std::string deviceLibs;
  /// An lld executable, to use in place of the built-in one.
  std::string linker;
  /// Keeps NAME.ll, .s, .o and .hsaco of each job here.
  std::string dumpDir;
  /// Works around the known faults of LLVM.
  bool avoidMiscompiles = true;
  /// As on LLVM's command line. See `LlvmOptionScope`.
  std::vector<std::string> llvmOptions;
  FloatModes floatModes;

  /// The values that change the code, as text. Files are left out.
  std::string describe() const;
};

/// One module to compile for one target.
struct BackendJob {
  /// Names the files in `dumpDir`. Any text; it is made safe for a file name.
  std::string name;
  /// Makes the module, in a context that the backend owns. Returns null after
  /// reporting its own error. Kernels have the `amdgpu_kernel` convention; the
  /// triple, data layout and target attributes are set by the backend.
  llvm::function_ref<std::unique_ptr<llvm::Module>(llvm::LLVMContext &)>
      makeModule;
  /// The contents of `signatureSection`, or empty for none.
  std::string signatures;
  /// Runs `task(0)` to `task(count - 1)`, in parallel if it can, and waits for
  /// them. May be empty. The output does not depend on it.
  std::function<void(size_t count, llvm::function_ref<void(size_t)> task)>
      parallelFor;
  /// Told when each stage starts, for timing. May be empty.
  std::function<void(llvm::StringRef stage)> onStage;
  /// The contents of `gridSection`, or empty for none.
  std::string requiredGrids;
  /// Whether the caller holds an `LlvmOptionScope` of the backend's options.
  bool isInOptionScope = false;
};

struct BackendResult {
  /// Empty if there was an error.
  std::string bytes;
  std::vector<BackendDiagnostic> diagnostics;

  bool succeeded() const { return !bytes.empty(); }
};

/// Holds what many compilations share: libraries and target machines.
class Backend {
public:
  /// Fails if a file that `options` names is unusable, or if linking is wanted
  /// and there are no device libs.
  static llvm::Expected<std::unique_ptr<Backend>>
  create(BackendOptions options);
  ~Backend();

  /// Links libraries, optimises, emits and links. Safe to call from many
  /// threads. It never aborts: LLVM's fatal errors become diagnostics.
  BackendResult compile(const BackendJob &job, const Target &target) const;
  /// The same for assembly text, in place of `job.makeModule`.
  BackendResult assemble(llvm::MemoryBufferRef text, const BackendJob &job,
                         const Target &target) const;

  /// Changes whenever anything but the module and the target could change the
  /// output: options, libraries, LLVM or this program. For cache keys.
  std::string fingerprint() const;

  struct Impl;

private:
  explicit Backend(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl;
};

/// Refuses features that LLVM does not know or that the chip does not have.
llvm::Error checkFeatures(const Target &target);

/// LLVM's data layout string for AMDGPU.
std::string amdgpuDataLayout();

} // namespace hsaco

#endif // HSACO_BACKEND_BACKEND_H
