// LLVM's AMDGPU target machines, kept for reuse.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_TARGETMACHINES_H
#define HSACO_LIB_BACKEND_TARGETMACHINES_H

#include "CodeGenerator.h"

#include "hsaco/Target/Target.h"

#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace hsaco {

/// A machine takes longer to make than a small kernel takes to compile, and
/// serves one thread at a time, so they are lent out.
class TargetMachinePool {
public:
  explicit TargetMachinePool(unsigned optLevel) : optLevel(optLevel) {}

  /// If `use` crashes, its machine is not lent again.
  void with(const Target &target,
            llvm::function_ref<void(llvm::TargetMachine &)> use) {
    withGenerator(target,
                  [&](CodeGenerator &generator) { use(generator.machine()); });
  }
  void withGenerator(const Target &target,
                     llvm::function_ref<void(CodeGenerator &)> use);

private:
  unsigned optLevel;
  std::mutex mutex;
  llvm::StringMap<std::vector<std::unique_ptr<CodeGenerator>>> idle;
};

/// Distinct for targets that give different code.
std::string targetKey(const Target &target);

/// Whether the chip has an LLVM feature, named without a sign.
bool chipHasFeature(const Chip &chip, llvm::StringRef feature);

/// Gives the module, and every function in it, the triple, layout, chip,
/// features and code object version of `target`.
void applyTarget(llvm::Module &module, const Target &target);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_TARGETMACHINES_H
