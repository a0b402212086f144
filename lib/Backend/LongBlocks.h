// Keeps compile time in step with size for very long straight-line code.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_LONGBLOCKS_H
#define HSACO_LIB_BACKEND_LONGBLOCKS_H

#include "llvm/IR/PassManager.h"

namespace hsaco {

/// Whether `function` has a block so long that the SLP vectoriser and the
/// machine scheduler, whose times grow with the square of the length, would
/// take minutes.
bool hasLongBlock(const llvm::Function &function);

/// Stands in for the SLP vectoriser on such functions: vectorises their long
/// blocks piece by piece, and has the scheduler take them piece by piece too.
struct LongBlocksPass : llvm::PassInfoMixin<LongBlocksPass> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_LONGBLOCKS_H
