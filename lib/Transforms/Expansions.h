// What several expansions and workarounds have in common.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_EXPANSIONS_H
#define HSACO_LIB_TRANSFORMS_EXPANSIONS_H

#include "Emitter.h"

namespace mlir::vector {
class ContractionOp;
class TransferReadOp;
} // namespace mlir::vector

namespace hsaco {

/// Reads the position of the running thread. Every result is an i32.
class ThreadIds {
public:
  /// `function` may state the block and grid size.
  ThreadIds(Emitter &b, const Target &target, mlir::Operation *function)
      : b(b), target(target), function(function) {}

  /// A nonzero `bound` promises a result below it.
  mlir::Value thread(unsigned dim, uint64_t bound = 0);
  mlir::Value block(unsigned dim, uint64_t bound = 0);
  mlir::Value blockSize(unsigned dim);
  mlir::Value gridSize(unsigned dim);
  /// The thread's position in the grid.
  mlir::Value global(unsigned dim);
  mlir::Value lane();
  mlir::Value waveSize() { return b.i32(target.waveSize()); }
  /// The thread's number within its block, and the count of those.
  mlir::Value flatThread();
  mlir::Value threadCount();
  mlir::Value wave();
  mlir::Value waveCount();
  /// One bit for each lane in which `condition` holds, as wide as a wave.
  mlir::Value ballot(mlir::Value condition);

private:
  Emitter &b;
  const Target &target;
  mlir::Operation *function;
};

/// Conversions of fp8, fp6 and fp4 in software. The chips' own have a benefit
/// of 2, and these outrank them only where they would be inexact.
/// Also the rounding modes that LLVM lacks.
void populateSmallFloatPatterns(mlir::RewritePatternSet &patterns, Side side);

/// Reports the forms of operations that have no right lowering.
void populateRefusals(mlir::RewritePatternSet &patterns, ExpansionState &state,
                      Side side);

/// Rewrites n-D loads and stores as transfers, for which there is a lowering.
void populateNdAccessPatterns(mlir::RewritePatternSet &patterns);
/// Does so for one load or store, masked or not.
bool rewriteAsTransfer(mlir::Operation *op, Emitter &b);
/// Computes `op` one point of its iteration space at a time. `mask` has the
/// shape of that space, or is null.
mlir::Value contractByPoints(mlir::vector::ContractionOp op, mlir::Value mask,
                             Emitter &b);
/// Permutes and broadcasts a vector as `op` does the elements that it reads.
mlir::Value arrangeAsResult(mlir::vector::TransferReadOp op,
                            mlir::Value inMemoryOrder, Emitter &b);
/// False for a scalar such as i1, i4 or i24, which is padded in a memref but
/// not in a vector.
bool fillsItsBytes(mlir::Type type);

/// How many elements a buffer needs for a memref with these static sizes,
/// strides and offset; nothing if one is dynamic, or an element lies before
/// the start.
std::optional<int64_t> elementsSpanned(mlir::MemRefType type);

/// For each argument that a printf format takes, its conversion letter, or '*'.
std::string printfConversions(llvm::StringRef format);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_EXPANSIONS_H
