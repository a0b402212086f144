// Finds what LLVM would abort on, drop or miscompile.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_CHECKS_H
#define HSACO_LIB_BACKEND_CHECKS_H

#include "Recovery.h"
#include "TargetMachines.h"

namespace hsaco {

/// Reports calls of device-library functions that `chip` cannot run. Call it
/// before they are linked.
void checkLibraryCalls(const llvm::Module &module, const Chip &chip,
                       Session &session);

/// Reports uses of undefined symbols, and calls that contradict the callee's
/// type. Without `deviceLibsLinked`, their symbols may be undefined.
void checkSymbols(const llvm::Module &module, const Chip &chip,
                  bool deviceLibsLinked, Session &session);

/// The intrinsics that `module` uses.
std::vector<std::string> usedIntrinsics(const llvm::Module &module);

/// After code generation failed: compiles each call of one of `intrinsics` by
/// itself, and returns an error for each that fails too. LLVM stops at the
/// first one, often without naming it.
std::vector<BackendDiagnostic>
findUnsupportedCalls(const llvm::Module &module,
                     llvm::ArrayRef<std::string> intrinsics,
                     const Target &target, TargetMachinePool &machines);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_CHECKS_H
