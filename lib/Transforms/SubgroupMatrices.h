// What gpu.subgroup_mma_* needs ahead of its lowering.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_SUBGROUPMATRICES_H
#define HSACO_LIB_TRANSFORMS_SUBGROUPMATRICES_H

#include "hsaco/Target/Target.h"

#include "mlir/IR/Operation.h"

namespace hsaco {

/// Why `op` cannot run on the matrix cores, as the rest of a sentence about it.
/// Empty if it can, or is no matrix operation.
std::string findMatrixProblem(mlir::Operation *op, const Target &target);

/// Stops a block whose last wave is not full, and keeps waves from racing to
/// store the same matrix.
void guardSubgroupMatrices(mlir::Operation *module, const Target &target);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_SUBGROUPMATRICES_H
