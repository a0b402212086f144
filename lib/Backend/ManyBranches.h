// Keeps compile time in step with size for long rows of branches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_MANYBRANCHES_H
#define HSACO_LIB_BACKEND_MANYBRANCHES_H

#include "llvm/IR/Function.h"
#include "llvm/Pass.h"

namespace hsaco {

/// Whether passes that take quadratic time in blocks should spare `function`.
bool hasManyBlocks(const llvm::Function &function);

/// The optimiser makes one switch of branches that compare a value with
/// constants. Its cases join far from where they part, and the uniformity
/// analysis then takes cubic time. This fences such conditions, if they are
/// many.
void hideManyComparisons(llvm::Function &function);

/// LLVM's structuriser walks the whole function for each region. This wraps it,
/// and owns it, so that in a function of many blocks it passes over each plain
/// `if`, which already has the form that it makes.
llvm::Pass *skipPlainIfs(llvm::Pass *structurizer);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_MANYBRANCHES_H
