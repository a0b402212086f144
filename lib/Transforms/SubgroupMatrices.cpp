// What gpu.subgroup_mma_* needs ahead of its lowering.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SubgroupMatrices.h"
#include "Expansions.h"

#include "hsaco/Analysis/Launches.h"
#include "hsaco/Analysis/Uniformity.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hsaco {

constexpr int64_t longestSide = 256;

static gpu::MMAMatrixType typeOf(Value matrix) {
  return cast<gpu::MMAMatrixType>(matrix.getType());
}

static std::string problemOf(gpu::SubgroupMmaComputeOp op, const Chip &chip) {
  Type left = typeOf(op.getOpA()).getElementType(),
       right = typeOf(op.getOpB()).getElementType(),
       sum = typeOf(op.getOpC()).getElementType();
  bool hasF64 = chip.isCdna() && chip.name != "gfx908";
  bool exists = left.isInteger(8) ? right.isInteger(8) && sum.isInteger(32)
                : left != right   ? false
                : left.isF16()    ? sum.isF16() || sum.isF32()
                : left.isF32()    ? sum.isF32() && chip.isCdna()
                                  : left.isF64() && sum.isF64() && hasF64;
  if (exists)
    return "";
  return llvm::formatv(
      "multiplies {0} by {1} into {2}, which the matrix cores "
      "of {3} cannot; they take f16 into f16 or f32{4}{5}, and "
      "8-bit integers into i32",
      left, right, sum, chip.name, chip.isCdna() ? ", f32" : "",
      hasF64 ? ", f64" : "");
}

static std::string problemOf(gpu::SubgroupMmaElementwiseOp op) {
  using Kind = gpu::MMAElementwiseOp;
  Kind kind = op.getOpType();
  size_t count =
      llvm::is_contained({Kind::NEGATEF, Kind::NEGATES, Kind::EXTF}, kind) ? 1
                                                                           : 2;
  if (op.getArgs().size() != count)
    return llvm::formatv("takes {0} for {1}",
                         count == 1 ? "one matrix" : "two matrices",
                         stringifyEnum(kind));
  gpu::MMAMatrixType from = typeOf(op.getArgs().front()), to = typeOf(op);
  Type element = from.getElementType();
  // A lane holds other elements of an f64 result than of a narrower one.
  bool fits = kind != Kind::EXTF
                  ? from == to
                  : from.getShape() == to.getShape() &&
                        from.getOperand() == to.getOperand() &&
                        element.isF16() && to.getElementType().isF32();
  if (fits && stringifyEnum(kind).ends_with("f") == isa<FloatType>(element))
    return "";
  return llvm::formatv("cannot make {0} of {1} with {2}", Type(to), Type(from),
                       stringifyEnum(kind));
}

static std::string problemOfAccess(Value memref, Value matrix) {
  Type stored = getElementTypeOrSelf(getElementTypeOrSelf(memref));
  if (stored.getIntOrFloatBitWidth() ==
      typeOf(matrix).getElementType().getIntOrFloatBitWidth())
    return "";
  return llvm::formatv("has elements of {0} in memory and of {1} in the matrix",
                       stored, typeOf(matrix).getElementType());
}

static bool isMatrixOp(Operation *op) {
  return isa<gpu::SubgroupMmaComputeOp, gpu::SubgroupMmaConstantMatrixOp,
             gpu::SubgroupMmaElementwiseOp,
             gpu::SubgroupMmaExtractThreadLocalOp,
             gpu::SubgroupMmaInsertThreadLocalOp, gpu::SubgroupMmaLoadMatrixOp,
             gpu::SubgroupMmaStoreMatrixOp>(op);
}

std::string findMatrixProblem(Operation *op, const Target &target) {
  if (!isMatrixOp(op))
    return "";
  const Chip &chip = target.chip();
  if (!chip.hasSubgroupMatrices())
    return llvm::formatv(
        "needs the matrix cores of gfx908 to gfx950, gfx11 or gfx120x, which "
        "{0} does not have",
        chip.name);
  if (auto block = knownBlockSize(op->getParentOfType<FunctionOpInterface>());
      block && volume(*block) % target.waveSize())
    return llvm::formatv(
        "needs whole waves, of {0} threads on {1}, but a block "
        "has {2}",
        target.waveSize(), chip.name, volume(*block));
  for (Type type : op->getResultTypes())
    if (auto matrix = dyn_cast<gpu::MMAMatrixType>(type);
        matrix && llvm::any_of(matrix.getShape(), [](int64_t side) {
          return side < 1 || side > longestSide;
        }))
      return llvm::formatv("makes {0}, but a side has 1 to {1} elements", type,
                           longestSide);
  return TypeSwitch<Operation *, std::string>(op)
      .Case([&](gpu::SubgroupMmaComputeOp op) { return problemOf(op, chip); })
      .Case([](gpu::SubgroupMmaElementwiseOp op) { return problemOf(op); })
      .Case([](gpu::SubgroupMmaLoadMatrixOp op) {
        return problemOfAccess(op.getSrcMemref(), op);
      })
      .Case([](gpu::SubgroupMmaStoreMatrixOp op) {
        return problemOfAccess(op.getDstMemref(), op.getSrc());
      })
      .Case<gpu::SubgroupMmaExtractThreadLocalOp,
            gpu::SubgroupMmaInsertThreadLocalOp>([](auto op) {
        return op.getIndices().size() == 1
                   ? ""
                   : "takes one index, into the elements that its lane holds";
      })
      .Default(std::string());
}

/// Code for waves of 64 has two waves of 32 do the same work. One could then
/// load its addend after the other has stored the sum.
static void storeOnce(gpu::SubgroupMmaStoreMatrixOp op, const Target &target,
                      Operation *function) {
  if (!isReachedByAllThreads(op) || !isUniformInBlock(op.getDstMemref()) ||
      !llvm::all_of(op.getIndices(), isUniformInBlock))
    return;
  ExpansionState state;
  Emitter b(op, state);
  gpu::BarrierOp::create(b);
  Value isFirst = b.equal(ThreadIds(b, target, function).wave(), b.i32(0));
  auto branch = scf::IfOp::create(b, isFirst, /*withElseRegion=*/false);
  gpu::BarrierOp::create(b);
  op->moveBefore(branch.thenYield());
}

static void requireWholeWaves(Operation *first, const Target &target,
                              FunctionOpInterface function) {
  ExpansionState state;
  Emitter b(first, state);
  b.setInsertionPointToStart(&function.front());
  Value spare = b.bitAnd(ThreadIds(b, target, function).threadCount(),
                         b.i32(target.waveSize() - 1));
  cf::AssertOp::create(
      b, b.equal(spare, b.i32(0)),
      llvm::formatv("a matrix operation needs a block of whole waves, of {0} "
                    "threads each",
                    target.waveSize())
          .str());
}

void guardSubgroupMatrices(Operation *module, const Target &target) {
  for (auto function : module->getRegion(0).getOps<FunctionOpInterface>()) {
    SmallVector<Operation *> ops;
    function.walk([&](Operation *op) {
      if (isMatrixOp(op))
        ops.push_back(op);
    });
    if (ops.empty())
      continue;
    std::optional<Extent> block = knownBlockSize(function);
    if (!block)
      requireWholeWaves(ops.front(), target, function);
    if (!block || volume(*block) > target.waveSize())
      for (Operation *op : ops)
        if (auto store = dyn_cast<gpu::SubgroupMmaStoreMatrixOp>(op))
          storeOnce(store, target, function);
  }
}

} // namespace hsaco
