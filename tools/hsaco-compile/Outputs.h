// Decides which files a compilation makes, and writes them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_HSACO_COMPILE_OUTPUTS_H
#define HSACO_TOOLS_HSACO_COMPILE_OUTPUTS_H

#include "hsaco/Backend/Backend.h"

namespace hsaco {

struct CompiledModule;

struct OutputOptions {
  OutputKind kind;
  /// At most one of these is set. With neither, text goes to standard output.
  std::string file, folder;
  /// A Makefile rule that names what the outputs depend on, or empty for none.
  std::string depfile;
  std::vector<std::string> inputs;
};

llvm::Error writeOutputs(llvm::ArrayRef<CompiledModule> modules,
                         const OutputOptions &options);

} // namespace hsaco

#endif // HSACO_TOOLS_HSACO_COMPILE_OUTPUTS_H
