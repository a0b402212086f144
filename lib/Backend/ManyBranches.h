// Keeps compile time in step with size for long rows of branches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_MANYBRANCHES_H
#define HSACO_LIB_BACKEND_MANYBRANCHES_H

#include "llvm/IR/Function.h"

namespace hsaco {

/// The optimiser makes one switch of branches that compare a value with
/// constants. Its cases join far from where they part, and the uniformity
/// analysis then takes cubic time. This fences such conditions, if they are
/// many.
void hideManyComparisons(llvm::Function &function);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_MANYBRANCHES_H
