// Thread and block ids and dimensions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "hsaco/Analysis/Launches.h"

#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"

using namespace mlir;

namespace hsaco {

/// From 0 to below `bound`, or null for no promise.
static LLVM::ConstantRangeAttr rangeBelow(Emitter &b, uint64_t bound) {
  if (!bound || !llvm::isUInt<32>(bound))
    return {};
  return LLVM::ConstantRangeAttr::get(b.getContext(), 32, 0, bound);
}

template <typename X, typename Y, typename Z>
static Value readId(Emitter &b, unsigned dim, std::optional<Extent> known,
                    uint64_t bound) {
  if (known)
    bound = (*known)[dim];
  if (bound == 1)
    return b.i32(0);
  LLVM::ConstantRangeAttr range = rangeBelow(b, bound);
  if (dim == 0)
    return X::create(b, b.getI32Type(), range);
  if (dim == 1)
    return Y::create(b, b.getI32Type(), range);
  return Z::create(b, b.getI32Type(), range);
}

Value ThreadIds::thread(unsigned dim, uint64_t bound) {
  return readId<ROCDL::ThreadIdXOp, ROCDL::ThreadIdYOp, ROCDL::ThreadIdZOp>(
      b, dim, knownBlockSize(function), bound);
}

Value ThreadIds::block(unsigned dim, uint64_t bound) {
  // A grid has fewer than 2^32 threads in each dimension.
  if (std::optional<Extent> size = knownBlockSize(function); size && !bound)
    bound = std::numeric_limits<uint32_t>::max() / (*size)[dim];
  return readId<ROCDL::BlockIdXOp, ROCDL::BlockIdYOp, ROCDL::BlockIdZOp>(
      b, dim, knownGridSize(function), bound);
}

/// ockl knows where each code object version keeps the sizes.
static Value readSize(Emitter &b, StringRef function, unsigned dim,
                      std::optional<Extent> known) {
  if (known)
    return b.i32((*known)[dim]);
  return b.resize(b.call(function, b.getI64Type(), b.i32(dim)), b.getI32Type());
}

Value ThreadIds::blockSize(unsigned dim) {
  return readSize(b, "__ockl_get_local_size", dim, knownBlockSize(function));
}

Value ThreadIds::gridSize(unsigned dim) {
  return readSize(b, "__ockl_get_num_groups", dim, knownGridSize(function));
}

Value ThreadIds::global(unsigned dim) {
  Value first = block(dim);
  first = b.mul(first, blockSize(dim));
  return b.add(first, thread(dim));
}

Value ThreadIds::lane() {
  Type i32 = b.getI32Type();
  Value all = b.i32(-1);
  auto below = [&](uint64_t bound) {
    return b.getArrayAttr(b.getDictionaryAttr(b.getNamedAttr(
        LLVM::LLVMDialect::getRangeAttrName(), rangeBelow(b, bound))));
  };
  Value low =
      ROCDL::MbcntLoOp::create(b, i32, all, b.i32(0), ArrayAttr(),
                               below(target.waveSize() == 32 ? 32 : 33));
  if (target.waveSize() == 32)
    return low;
  return ROCDL::MbcntHiOp::create(b, i32, all, low, ArrayAttr(), below(64));
}

Value ThreadIds::flatThread() {
  Value flat = thread(2);
  for (unsigned dim : {1, 0}) {
    flat = b.mul(flat, blockSize(dim));
    flat = b.add(flat, thread(dim));
  }
  return flat;
}

Value ThreadIds::threadCount() {
  Value count = blockSize(0);
  for (unsigned dim : {1, 2})
    count = b.mul(count, blockSize(dim));
  return count;
}

Value ThreadIds::wave() {
  Value flat = flatThread();
  return b.shiftRight(flat, b.i32(llvm::Log2_32(target.waveSize())));
}

Value ThreadIds::waveCount() {
  Value count = threadCount();
  count = b.add(count, b.i32(target.waveSize() - 1));
  return b.shiftRight(count, b.i32(llvm::Log2_32(target.waveSize())));
}

Value ThreadIds::ballot(Value condition) {
  return ROCDL::BallotOp::create(b, b.getIntegerType(target.waveSize()),
                                 condition);
}

template <typename Op>
static unsigned dimOf(Op id) {
  return static_cast<unsigned>(id.getDimension());
}

template <typename Op>
static uint64_t boundOf(Op id) {
  return id.getUpperBound().value_or(APInt()).getZExtValue();
}

static Value read(gpu::ThreadIdOp id, ThreadIds &ids) {
  return ids.thread(dimOf(id), boundOf(id));
}
static Value read(gpu::BlockIdOp id, ThreadIds &ids) {
  return ids.block(dimOf(id), boundOf(id));
}
static Value read(gpu::BlockDimOp id, ThreadIds &ids) {
  return ids.blockSize(dimOf(id));
}
static Value read(gpu::GridDimOp id, ThreadIds &ids) {
  return ids.gridSize(dimOf(id));
}
static Value read(gpu::GlobalIdOp id, ThreadIds &ids) {
  return ids.global(dimOf(id));
}
static Value read(gpu::LaneIdOp, ThreadIds &ids) { return ids.lane(); }
static Value read(gpu::SubgroupIdOp, ThreadIds &ids) { return ids.wave(); }
static Value read(gpu::NumSubgroupsOp, ThreadIds &ids) {
  return ids.waveCount();
}
static Value read(gpu::SubgroupSizeOp, ThreadIds &ids) {
  return ids.waveSize();
}

void populateIdExpansions(RewritePatternSet &patterns, ExpansionState &state,
                          const Target &target) {
  auto expand = [&target](auto id, Emitter &b) {
    ThreadIds ids(b, target,
                  id->template getParentOfType<FunctionOpInterface>());
    b.replaceWith(b.resize(read(id, ids), b.getIndexType()));
    return true;
  };
  addExpansion<gpu::ThreadIdOp, gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp,
               gpu::GlobalIdOp, gpu::LaneIdOp, gpu::SubgroupIdOp,
               gpu::NumSubgroupsOp, gpu::SubgroupSizeOp>(patterns, expand,
                                                         &state);
}

} // namespace hsaco
