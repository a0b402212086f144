// Which code all threads of a workgroup run together.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_ANALYSIS_UNIFORMITY_H
#define HSACO_ANALYSIS_UNIFORMITY_H

namespace mlir {
class Operation;
class Value;
} // namespace mlir

namespace hsaco {

/// Whether every thread of a workgroup provably reaches `op` together.
bool isReachedByAllThreads(mlir::Operation *op);

/// Whether all threads of a workgroup provably have the same value, at an
/// operation that they reach together.
bool isUniformInBlock(mlir::Value value);

} // namespace hsaco

#endif // HSACO_ANALYSIS_UNIFORMITY_H
