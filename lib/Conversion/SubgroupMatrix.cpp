// Lowers gpu.subgroup_mma_* to MFMA and WMMA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Every chip multiplies tiles of 16 by 16 results, so a matrix is cut into
// those. Where a tile reaches past the matrix it repeats the last row or
// column. The order of the terms of a sum is free, so each lane takes a run of
// neighbouring k, which it feeds to as many instructions as that needs.

#include "SubgroupMatrix.h"
#include "Transforms/Emitter.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace hsaco {
namespace {

constexpr int64_t tileSize = 16;

struct MatrixCores {
  const Chip *chip;
  unsigned waveSize;

  bool isGfx11() const { return chip->major == 11; }
  /// Of 16 lanes each.
  int64_t laneGroups() const { return waveSize / tileSize; }
  /// How many of those share out a factor. On gfx11 each holds all of it.
  int64_t factorGroups() const { return isGfx11() ? 1 : laneGroups(); }
  /// The elements of a factor that one instruction takes from each lane.
  int64_t factorWidth(Type element) const {
    if (!chip->isCdna())
      return tileSize / factorGroups();
    if (element.isInteger(8))
      return chip->minor >= 4 ? 8 : 4;
    return element.isF16() ? 4 : 1;
  }
};

/// Which elements of a matrix a lane holds: a run for each tile, in row-major
/// order of the tiles.
struct Fragment {
  Fragment(gpu::MMAMatrixType type, MatrixCores cores)
      : cores(cores), role(type.getOperand().front()), rows(type.getShape()[0]),
        columns(type.getShape()[1]), element(type.getElementType()),
        rowTiles(role == 'B' ? 1 : llvm::divideCeil(rows, tileSize)),
        columnTiles(role == 'A' ? 1 : llvm::divideCeil(columns, tileSize)),
        run(role == 'C' ? tileSize / cores.laneGroups()
                        : llvm::divideCeil(depth(), cores.factorGroups())) {
    if (element.isInteger())
      element = IntegerType::get(element.getContext(),
                                 element.getIntOrFloatBitWidth());
  }

  /// A factor's extent in k.
  int64_t depth() const { return role == 'A' ? columns : rows; }
  int64_t size() const { return rowTiles * columnTiles * run; }
  VectorType type() const { return VectorType::get(size(), element); }
  /// The k of a factor's element, or the row of a result's within its tile.
  Value along(Emitter &b, Value lane, int64_t i) const;
  /// The row and column of an element, which may lie past the matrix.
  std::pair<Value, Value> position(Emitter &b, Value lane, int64_t index) const;

  MatrixCores cores;
  /// 'A', 'B' or 'C'.
  char role;
  int64_t rows, columns;
  Type element;
  int64_t rowTiles, columnTiles, run;
};

template <typename Op>
class MatrixPattern : public ConvertOpToLLVMPattern<Op> {
public:
  MatrixPattern(const LLVMTypeConverter &converter, MatrixCores cores)
      : ConvertOpToLLVMPattern<Op>(converter), cores(cores) {}

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Emitter b(op, rewriter);
    return lower(op, adaptor, b, rewriter);
  }

private:
  LogicalResult lower(Op op, typename Op::Adaptor adaptor, Emitter &b,
                      ConversionPatternRewriter &rewriter) const;
  Fragment fragmentOf(Value matrix) const {
    return {cast<gpu::MMAMatrixType>(matrix.getType()), cores};
  }

  MatrixCores cores;
};

} // namespace

static Value laneId(Emitter &b) {
  return b.resize(gpu::LaneIdOp::create(b, /*upper_bound=*/nullptr),
                  b.getI32Type());
}

Value Fragment::along(Emitter &b, Value lane, int64_t i) const {
  Value group = b.shiftRight(lane, b.i32(4));
  if (role != 'C' && cores.isGfx11())
    return b.i32(i);
  if (role == 'C' && (cores.isGfx11() || element.isF64()))
    return b.add(group, b.i32(i * cores.laneGroups()));
  if (role == 'C' && !cores.chip->isCdna() && cores.waveSize == 64)
    // gfx12 gives the upper half of the wave the second half of each run of 8.
    group = b.add(b.mul(b.bitAnd(group, b.i32(1)), b.i32(2)),
                  b.shiftRight(group, b.i32(1)));
  return b.add(b.mul(group, b.i32(run)), b.i32(i));
}

std::pair<Value, Value> Fragment::position(Emitter &b, Value lane,
                                           int64_t index) const {
  int64_t tile = index / run;
  Value row = along(b, lane, index % run),
        column = b.bitAnd(lane, b.i32(tileSize - 1));
  if (role == 'A')
    std::swap(row, column);
  return {b.add(row, b.i32(tile / columnTiles * tileSize)),
          b.add(column, b.i32(tile % columnTiles * tileSize))};
}

template <typename Op>
static Value addressOf(Op op, Emitter &b, const Fragment &fragment, Value first,
                       Value row, Value column) {
  if (op.getTranspose().value_or(false))
    std::swap(row, column);
  Value offset = b.add(b.mul(b.resize(row, b.getI64Type()),
                             b.i64(op.getLeadDimension().getSExtValue())),
                       b.resize(column, b.getI64Type()));
  return LLVM::GEPOp::create(b, first.getType(), fragment.element, first,
                             offset);
}

static Value extract(Emitter &b, Value elements, int64_t index) {
  return vector::ExtractOp::create(b, elements, index);
}

static Value gather(Emitter &b, ValueRange elements) {
  return vector::FromElementsOp::create(
      b, VectorType::get(elements.size(), elements.front().getType()),
      elements);
}

template <>
LogicalResult MatrixPattern<gpu::SubgroupMmaLoadMatrixOp>::lower(
    gpu::SubgroupMmaLoadMatrixOp op,
    gpu::SubgroupMmaLoadMatrixOp::Adaptor adaptor, Emitter &b,
    ConversionPatternRewriter &rewriter) const {
  Fragment fragment = fragmentOf(op);
  Value lane = laneId(b),
        first =
            getStridedElementPtr(rewriter, op.getLoc(),
                                 cast<MemRefType>(op.getSrcMemref().getType()),
                                 adaptor.getSrcMemref(), adaptor.getIndices());
  auto clamp = [&](Value index, int64_t size) -> Value {
    return size % tileSize ? arith::MinUIOp::create(b, index, b.i32(size - 1))
                           : index;
  };
  SmallVector<Value> elements;
  for (int64_t index : llvm::seq(fragment.size())) {
    auto [row, column] = fragment.position(b, lane, index);
    elements.push_back(LLVM::LoadOp::create(
        b, fragment.element,
        addressOf(op, b, fragment, first, clamp(row, fragment.rows),
                  clamp(column, fragment.columns))));
  }
  b.replaceWith(gather(b, elements));
  return success();
}

template <>
LogicalResult MatrixPattern<gpu::SubgroupMmaStoreMatrixOp>::lower(
    gpu::SubgroupMmaStoreMatrixOp op,
    gpu::SubgroupMmaStoreMatrixOp::Adaptor adaptor, Emitter &b,
    ConversionPatternRewriter &rewriter) const {
  Fragment fragment = fragmentOf(op.getSrc());
  Value lane = laneId(b),
        first =
            getStridedElementPtr(rewriter, op.getLoc(),
                                 cast<MemRefType>(op.getDstMemref().getType()),
                                 adaptor.getDstMemref(), adaptor.getIndices());
  bool isRagged = fragment.rows % tileSize || fragment.columns % tileSize;
  for (int64_t index : llvm::seq(fragment.size())) {
    auto [row, column] = fragment.position(b, lane, index);
    Value address = addressOf(op, b, fragment, first, row, column),
          element = extract(b, adaptor.getSrc(), index);
    if (!isRagged) {
      LLVM::StoreOp::create(b, element, address);
      continue;
    }
    Value isInside = b.bitAnd(b.less(row, b.i32(fragment.rows)),
                              b.less(column, b.i32(fragment.columns)));
    LLVM::MaskedStoreOp::create(b, gather(b, element), address,
                                gather(b, isInside),
                                fragment.element.getIntOrFloatBitWidth() / 8);
  }
  b.replaceWith({});
  return success();
}

/// One instruction's share of the run of a factor's tile, with zeros past k.
static Value factorPiece(Emitter &b, const Fragment &fragment, Value elements,
                         int64_t tile, int64_t start, Value lane) {
  Value zero = b.zero(fragment.element);
  SmallVector<Value> piece(fragment.cores.factorWidth(fragment.element), zero);
  for (int64_t i = start; i < fragment.run && size_t(i - start) < piece.size();
       ++i) {
    Value element = extract(b, elements, tile * fragment.run + i);
    if (fragment.depth() % fragment.cores.factorGroups())
      element =
          b.select(b.less(fragment.along(b, lane, i), b.i32(fragment.depth())),
                   element, zero);
    piece[i - start] = element;
  }
  return piece.size() == 1 ? piece.front() : gather(b, piece);
}

namespace {
struct Factor {
  Value piece;
  bool isUnsigned;
};
} // namespace

/// `sum` plus the product of two pieces.
static Value multiplyAdd(Emitter &b, MatrixCores cores, Factor left,
                         Factor right, Value sum) {
  if (!cores.chip->isCdna())
    return amdgpu::WMMAOp::create(b, sum.getType(), tileSize, tileSize,
                                  tileSize, left.piece, right.piece, sum,
                                  /*subwordOffset=*/0, left.isUnsigned,
                                  right.isUnsigned);
  if (left.isUnsigned || right.isUnsigned) {
    // MFMA's bytes are signed, so the top bit counts -128 in place of 128.
    Factor &split = left.isUnsigned ? left : right;
    Value whole = split.piece;
    auto type = cast<VectorType>(whole.getType());
    Value top =
        b.bitAnd(whole, arith::ConstantOp::create(
                            b, DenseElementsAttr::get(type, int8_t(-128))));
    split = {b.bitXor(whole, top), false};
    sum = multiplyAdd(b, cores, left, right, sum);
    split = {top, false};
    return b.sub(sum,
                 multiplyAdd(b, cores, left, right, b.zero(sum.getType())));
  }
  int64_t depth =
      cores.laneGroups() * cores.factorWidth(getElementTypeOrSelf(left.piece));
  return amdgpu::MFMAOp::create(b, sum.getType(), tileSize, tileSize, depth,
                                /*blocks=*/1, left.piece, right.piece, sum);
}

template <>
LogicalResult MatrixPattern<gpu::SubgroupMmaComputeOp>::lower(
    gpu::SubgroupMmaComputeOp op, gpu::SubgroupMmaComputeOp::Adaptor adaptor,
    Emitter &b, ConversionPatternRewriter &) const {
  Fragment left = fragmentOf(op.getOpA()), right = fragmentOf(op.getOpB()),
           result = fragmentOf(op.getOpC());
  Type sumType = result.element.isF16() ? b.getF32Type() : result.element;
  auto isUnsigned = [](gpu::MMAMatrixType type) {
    return type.getElementType().isUnsignedInteger();
  };
  Value lane = laneId(b);
  SmallVector<Value> elements;
  for (int64_t tile : llvm::seq(result.rowTiles * result.columnTiles)) {
    SmallVector<Value> addends;
    for (int64_t i : llvm::seq(result.run))
      addends.push_back(b.resizeFloat(
          extract(b, adaptor.getOpC(), tile * result.run + i), sumType));
    Value sum = gather(b, addends);
    for (int64_t k = 0; k < left.run; k += cores.factorWidth(left.element))
      sum = multiplyAdd(b, cores,
                        {factorPiece(b, left, adaptor.getOpA(),
                                     tile / result.columnTiles, k, lane),
                         isUnsigned(op.getOpA().getType())},
                        {factorPiece(b, right, adaptor.getOpB(),
                                     tile % result.columnTiles, k, lane),
                         isUnsigned(op.getOpB().getType())},
                        sum);
    for (int64_t i : llvm::seq(result.run))
      elements.push_back(b.resizeFloat(extract(b, sum, i), result.element));
  }
  b.replaceWith(gather(b, elements));
  return success();
}

template <>
LogicalResult MatrixPattern<gpu::SubgroupMmaConstantMatrixOp>::lower(
    gpu::SubgroupMmaConstantMatrixOp op,
    gpu::SubgroupMmaConstantMatrixOp::Adaptor adaptor, Emitter &b,
    ConversionPatternRewriter &) const {
  b.replaceWith(
      gather(b, SmallVector<Value>(fragmentOf(op).size(), adaptor.getValue())));
  return success();
}

static StringRef arithNameOf(gpu::MMAElementwiseOp kind) {
  using Kind = gpu::MMAElementwiseOp;
  switch (kind) {
  case Kind::MAXF:
    return "maximumf";
  case Kind::MINF:
    return "minimumf";
  case Kind::DIVS:
    return "divsi";
  case Kind::DIVU:
    return "divui";
  case Kind::NEGATEF:
    return "negf";
  case Kind::NEGATES:
    return "subi";
  default:
    return stringifyEnum(kind);
  }
}

template <>
LogicalResult MatrixPattern<gpu::SubgroupMmaElementwiseOp>::lower(
    gpu::SubgroupMmaElementwiseOp op,
    gpu::SubgroupMmaElementwiseOp::Adaptor adaptor, Emitter &b,
    ConversionPatternRewriter &) const {
  Type type = fragmentOf(op).type();
  SmallVector<Value> operands(adaptor.getArgs());
  if (op.getOpType() == gpu::MMAElementwiseOp::NEGATES)
    operands.insert(operands.begin(), b.zero(type));
  b.replaceWith(b.OpBuilder::create(
                     op.getLoc(),
                     b.getStringAttr("arith." + arithNameOf(op.getOpType())),
                     operands, type)
                    ->getResults());
  return success();
}

template <>
LogicalResult MatrixPattern<gpu::SubgroupMmaExtractThreadLocalOp>::lower(
    gpu::SubgroupMmaExtractThreadLocalOp,
    gpu::SubgroupMmaExtractThreadLocalOp::Adaptor adaptor, Emitter &b,
    ConversionPatternRewriter &) const {
  b.replaceWith(LLVM::ExtractElementOp::create(b, adaptor.getMatrix(),
                                               adaptor.getIndices().front())
                    ->getResults());
  return success();
}

template <>
LogicalResult MatrixPattern<gpu::SubgroupMmaInsertThreadLocalOp>::lower(
    gpu::SubgroupMmaInsertThreadLocalOp,
    gpu::SubgroupMmaInsertThreadLocalOp::Adaptor adaptor, Emitter &b,
    ConversionPatternRewriter &) const {
  b.replaceWith(LLVM::InsertElementOp::create(b, adaptor.getMatrix(),
                                              adaptor.getValue(),
                                              adaptor.getIndices().front())
                    ->getResults());
  return success();
}

void populateSubgroupMatrixPatterns(LLVMTypeConverter &converter,
                                    RewritePatternSet &patterns,
                                    const Chip &chip, unsigned waveSize) {
  if (!chip.hasSubgroupMatrices())
    return;
  MatrixCores cores{&chip, waveSize};
  converter.addConversion([cores](gpu::MMAMatrixType type) -> Type {
    return Fragment(type, cores).type();
  });
  patterns.add<MatrixPattern<gpu::SubgroupMmaComputeOp>,
               MatrixPattern<gpu::SubgroupMmaConstantMatrixOp>,
               MatrixPattern<gpu::SubgroupMmaElementwiseOp>,
               MatrixPattern<gpu::SubgroupMmaExtractThreadLocalOp>,
               MatrixPattern<gpu::SubgroupMmaInsertThreadLocalOp>,
               MatrixPattern<gpu::SubgroupMmaLoadMatrixOp>,
               MatrixPattern<gpu::SubgroupMmaStoreMatrixOp>>(converter, cores);
}

} // namespace hsaco
