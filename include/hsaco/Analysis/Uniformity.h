// Which code all threads of a workgroup run together.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_ANALYSIS_UNIFORMITY_H
#define HSACO_ANALYSIS_UNIFORMITY_H

namespace mlir {
class Operation;
} // namespace mlir

namespace hsaco {

/// Whether every thread of a workgroup provably reaches `op` together.
bool isReachedByAllThreads(mlir::Operation *op);

} // namespace hsaco

#endif // HSACO_ANALYSIS_UNIFORMITY_H
