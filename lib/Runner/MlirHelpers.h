// The functions that lowered MLIR calls to print, copy and convert.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNNER_MLIRHELPERS_H
#define HSACO_LIB_RUNNER_MLIRHELPERS_H

#include "llvm/ExecutionEngine/Orc/Core.h"

namespace hsaco {

/// Opens a library for the whole process.
llvm::Expected<void *> openLibrary(const std::string &path);

llvm::Error openMlirHelpers();

/// Defines what nothing else has. MLIR's helper libraries load all of MLIR and
/// LLVM, which takes longer than a small program's whole run, so they are
/// opened only for more than `vector.print` needs.
class MlirHelpers : public llvm::orc::DefinitionGenerator {
  llvm::Error tryToGenerate(llvm::orc::LookupState &, llvm::orc::LookupKind,
                            llvm::orc::JITDylib &library,
                            llvm::orc::JITDylibLookupFlags,
                            const llvm::orc::SymbolLookupSet &names) override;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNNER_MLIRHELPERS_H
