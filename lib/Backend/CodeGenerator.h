// Runs LLVM's code generator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_CODEGENERATOR_H
#define HSACO_LIB_BACKEND_CODEGENERATOR_H

#include "llvm/Target/TargetMachine.h"

#include <map>

namespace hsaco {

/// A target machine with its passes. Setting those up takes as long as a third
/// of a small kernel, so they are kept from module to module.
class CodeGenerator {
public:
  explicit CodeGenerator(std::unique_ptr<llvm::TargetMachine> machine);
  ~CodeGenerator();

  llvm::TargetMachine &machine() { return *ownedMachine; }

  /// Empties `module`, unless it has errors.
  std::string emit(llvm::Module &module, llvm::CodeGenFileType type,
                   bool avoidMiscompiles);

private:
  class Pipeline;

  std::unique_ptr<llvm::TargetMachine> ownedMachine;
  /// By whether they avoid miscompiles, and whether they are for ballots.
  std::map<std::pair<bool, bool>, std::unique_ptr<Pipeline>> pipelines;
};

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_CODEGENERATOR_H
