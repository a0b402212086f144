// Rewrites of the operations that stock MLIR lowers wrongly or not at all.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_EXPANSIONS_H
#define HSACO_LIB_CONVERSION_EXPANSIONS_H

#include "Emitter.h"

#include "hsaco/Target/Target.h"

namespace mlir {
class LLVMTypeConverter;
class RewritePatternSet;
namespace vector {
class ContractionOp;
class TransferReadOp;
} // namespace vector
} // namespace mlir

namespace hsaco {

// Each `expand` function replaces `op` if it is of a kind that it knows, and
// then returns true.

enum class Side { Host, Device };

/// Math that LLVM has no right instruction for: calls of ocml or libm.
bool expandMath(mlir::Operation *op, Emitter &b, Side side);

/// Arithmetic on types for which MLIR or LLVM has no lowering.
bool expandArithmetic(mlir::Operation *op, Emitter &b, unsigned indexBitwidth);

/// Vector operations that stock MLIR lowers only in simpler forms.
bool expandVector(mlir::Operation *op, Emitter &b);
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

/// Strided copies, allocas and the rarer atomics.
bool expandMemory(mlir::Operation *op, Emitter &b);
/// Lowers `memref.generic_atomic_rmw` of any type and with any body.
void populateGenericAtomicPattern(const mlir::LLVMTypeConverter &converter,
                                  mlir::RewritePatternSet &patterns);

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
  mlir::Value lane();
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

/// Ids and dimensions.
bool expandIds(mlir::Operation *op, Emitter &b, ThreadIds &ids,
               const Target &target);
/// `gpu.printf` and `cf.assert` on the device.
bool expandPrinting(mlir::Operation *op, Emitter &b, const Target &target);
/// Shuffles and reductions.
bool expandCrossLane(mlir::Operation *op, Emitter &b, ThreadIds &ids,
                     const Target &target,
                     const mlir::LLVMTypeConverter &converter);

/// For each argument that a printf format takes, its conversion letter, or '*'.
std::string printfConversions(llvm::StringRef format);

/// Puts the gpu operations of host code into the few forms that stock MLIR
/// lowers rightly.
void assignStreams(mlir::Operation *program);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_EXPANSIONS_H
