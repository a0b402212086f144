// Masked accesses of long vectors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_MASKEDACCESSES_H
#define HSACO_LIB_BACKEND_MASKEDACCESSES_H

namespace llvm {
class Function;
} // namespace llvm

namespace hsaco {

/// LLVM gives each lane a branch that the whole vector goes through, and takes
/// cubic time over it. This makes a loop over a copy in private memory, and one
/// plain access for when no lane is masked.
void expandLongMaskedAccesses(llvm::Function &function);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_MASKEDACCESSES_H
