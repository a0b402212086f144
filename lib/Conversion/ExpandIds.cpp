// Thread and block ids and dimensions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "Kernels.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hsaco {

static Value readId(Emitter &b, StringRef prefix, unsigned dim,
                    std::optional<Extent> known, uint64_t bound) {
  if (known)
    bound = (*known)[dim];
  if (bound == 1)
    return b.i32(0);
  return b.intrinsic(prefix.str() + "xyz"[dim], b.getI32Type(), {},
                     llvm::isUInt<32>(bound) ? bound : 0);
}

Value ThreadIds::thread(unsigned dim, uint64_t bound) {
  return readId(b, "llvm.amdgcn.workitem.id.", dim, knownBlockSize(function),
                bound);
}

Value ThreadIds::block(unsigned dim, uint64_t bound) {
  // A grid has fewer than 2^32 threads in each dimension.
  if (std::optional<Extent> size = knownBlockSize(function); size && !bound)
    bound = std::numeric_limits<uint32_t>::max() / (*size)[dim];
  return readId(b, "llvm.amdgcn.workgroup.id.", dim, knownGridSize(function),
                bound);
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

Value ThreadIds::lane() {
  Type i32 = b.getI32Type();
  Value all = b.i32(-1);
  Value low = b.intrinsic("llvm.amdgcn.mbcnt.lo", i32, {all, b.i32(0)},
                          target.waveSize() == 32 ? 32 : 33);
  if (target.waveSize() == 32)
    return low;
  return b.intrinsic("llvm.amdgcn.mbcnt.hi", i32, {all, low}, 64);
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
  return b.intrinsic("llvm.amdgcn.ballot", b.getIntegerType(target.waveSize()),
                     condition);
}

bool expandIds(Operation *op, Emitter &b, ThreadIds &ids,
               const Target &target) {
  auto dim = [](auto id) { return static_cast<unsigned>(id.getDimension()); };
  auto bound = [](auto id) {
    return id.getUpperBound().value_or(APInt()).getZExtValue();
  };
  auto toIndex = [&](Value value) { return b.resize(value, b.getIndexType()); };
  Value result =
      TypeSwitch<Operation *, Value>(op)
          .Case([&](gpu::ThreadIdOp id) {
            return ids.thread(dim(id), bound(id));
          })
          .Case(
              [&](gpu::BlockIdOp id) { return ids.block(dim(id), bound(id)); })
          .Case([&](gpu::BlockDimOp id) { return ids.blockSize(dim(id)); })
          .Case([&](gpu::GridDimOp id) { return ids.gridSize(dim(id)); })
          .Case([&](gpu::GlobalIdOp id) {
            Value first = ids.block(dim(id));
            first = b.mul(first, ids.blockSize(dim(id)));
            return b.add(first, ids.thread(dim(id)));
          })
          .Case([&](gpu::LaneIdOp) { return ids.lane(); })
          .Case([&](gpu::SubgroupIdOp) { return ids.wave(); })
          .Case([&](gpu::NumSubgroupsOp) { return ids.waveCount(); })
          .Case([&](gpu::SubgroupSizeOp) { return b.i32(target.waveSize()); })
          .Default(Value());
  if (!result)
    return false;
  b.replaceWith(toIndex(result));
  return true;
}

} // namespace hsaco
