// Thread and block ids and dimensions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "Kernels.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hsaco {

constexpr StringLiteral hiddenArguments = "llvm.amdgcn.implicitarg.ptr";
constexpr StringLiteral dispatchPacket = "llvm.amdgcn.dispatch.ptr";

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
  return readId(b, "llvm.amdgcn.workgroup.id.", dim, knownGridSize(function),
                bound);
}

Value ThreadIds::loadField(StringRef base, unsigned offset, unsigned bits) {
  auto pointer = LLVM::LLVMPointerType::get(b.getContext(), ConstantSpace);
  Value address = LLVM::GEPOp::create(
      b, pointer, b.getI8Type(), b.intrinsic(base, pointer),
      ArrayRef<LLVM::GEPArg>(offset), LLVM::GEPNoWrapFlags::inbounds);
  auto load =
      LLVM::LoadOp::create(b, b.getIntegerType(bits), address, bits / 8);
  load.setInvariant(true);
  return b.resize(load, b.getI32Type());
}

// Code object version 5 moved the sizes from the packet to hidden arguments.
Value ThreadIds::blockSize(unsigned dim) {
  if (std::optional<Extent> known = knownBlockSize(function))
    return b.i32((*known)[dim]);
  return target.codeObjectVersion() >= 5
             ? loadField(hiddenArguments, 12 + 2 * dim, 16)
             : loadField(dispatchPacket, 4 + 2 * dim, 16);
}

Value ThreadIds::gridSize(unsigned dim) {
  if (std::optional<Extent> known = knownGridSize(function))
    return b.i32((*known)[dim]);
  if (target.codeObjectVersion() >= 5)
    return loadField(hiddenArguments, 4 * dim, 32);
  Value threads = loadField(dispatchPacket, 12 + 4 * dim, 32);
  return arith::DivUIOp::create(b, threads, blockSize(dim));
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
            // A grid has fewer than 2^32 threads in each dimension.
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
