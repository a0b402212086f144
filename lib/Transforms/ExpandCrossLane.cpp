// Shuffles and reductions, for any wave size and any set of active lanes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "hsaco/Analysis/Launches.h"
#include "hsaco/Analysis/Uniformity.h"

#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace hsaco {
namespace {

class CrossLane {
public:
  CrossLane(Operation *op, Emitter &b, const Target &target,
            unsigned indexBitwidth)
      : b(b), ids(b, target, op->getParentOfType<FunctionOpInterface>()),
        target(target), indexBitwidth(indexBitwidth), lanes(target.waveSize()),
        i32(b.getI32Type()) {
    if (auto known = knownBlockSize(op->getParentOfType<FunctionOpInterface>()))
      threads = volume(*known);
  }

  void expand(gpu::ShuffleOp op);
  void expand(gpu::RotateOp op);
  void expand(gpu::SubgroupBroadcastOp op);
  void expand(gpu::SubgroupReduceOp op);
  void expand(gpu::AllReduceOp op);

private:
  using Combiner = function_ref<Value(Value, Value)>;

  Value mapWords(Value value, function_ref<Value(Value)> move);
  Value readUniformLane(Value value, Value source);
  Value readInHalf(Value value, Value source);
  Value readLane(Value value, Value source);
  Value readXor(Value value, unsigned mask);
  Value readOtherGroup(Value value, unsigned groupSize);
  Value leadingZeros(Value mask);
  Value trailingZeros(Value mask);
  Value combine(gpu::AllReduceOperation kind, Value left, Value right);
  Value combine(Region &body, Value left, Value right);
  Value reduceActiveLanes(Value value, unsigned stride, unsigned span,
                          Combiner combiner);
  Value reduceFullWave(Value value, unsigned stride, unsigned span,
                       Combiner combiner);
  Value reduceIntoFirstLane(Value value, Combiner combiner);

  Emitter &b;
  ThreadIds ids;
  const Target &target;
  unsigned indexBitwidth;
  unsigned lanes;
  Type i32;
  /// The threads in a block, or 0 if that is not known.
  int64_t threads = 0;
};

} // namespace

Value CrossLane::mapWords(Value value, function_ref<Value(Value)> move) {
  return b.mapWords(value, indexBitwidth,
                    [&](ValueRange words) { return move(words.front()); });
}

Value CrossLane::readUniformLane(Value value, Value source) {
  return mapWords(value, [&](Value word) {
    return ROCDL::ReadlaneOp::create(b, i32, word, source);
  });
}

/// On gfx10 and gfx11 this only reaches the 32 lanes of the reader's own half.
Value CrossLane::readInHalf(Value value, Value source) {
  Value address = b.mul(source, b.i32(4));
  return mapWords(value, [&](Value word) {
    return ROCDL::DsBpermuteOp::create(b, i32, address, word);
  });
}

Value CrossLane::readLane(Value value, Value source) {
  unsigned major = target.chip().major;
  if (lanes == 32 || (major != 10 && major != 11))
    return readInHalf(value, source);
  if (major == 11)
    return mapWords(value, [&](Value word) {
      // ROCDL has no operation for this.
      return LLVM::CallIntrinsicOp::create(
                 b, i32, b.getStringAttr("llvm.amdgcn.wave.shuffle"),
                 ValueRange{word, source})
          .getResult(0);
    });
  // Only v_readlane crosses the halves of a gfx10 wave without LDS.
  Value first = b.i32(0);
  return b.loop(first, b.i32(lanes), value, [&](Value lane, Value result) {
    Value candidate = readUniformLane(value, lane);
    return b.select(b.equal(source, lane), candidate, result);
  });
}

Value CrossLane::readXor(Value value, unsigned mask) {
  if (mask >= 32) {
    Value lane = ids.lane();
    return readLane(value, b.bitXor(lane, b.i32(mask)));
  }
  // Bit-mask mode: the source lane is ((lane & 0x1f) | 0) ^ mask.
  Value pattern = b.i32(mask << 10 | 0x1f);
  return mapWords(value, [&](Value word) {
    return ROCDL::DsSwizzleOp::create(b, i32, word, pattern);
  });
}

/// Reads some lane of the neighbouring aligned group. All lanes must be active.
Value CrossLane::readOtherGroup(Value value, unsigned groupSize) {
  if (groupSize > 8)
    return readXor(value, groupSize);
  // quad_perm:[1,0,3,2], quad_perm:[2,3,0,1], row_half_mirror and row_mirror.
  constexpr unsigned controls[] = {0xb1, 0x4e, 0x141, 0x140};
  return mapWords(value, [&](Value word) {
    return ROCDL::DPPUpdateOp::create(b, i32, LLVM::PoisonOp::create(b, i32),
                                      word, controls[llvm::Log2_32(groupSize)],
                                      /*rowMask=*/0xf, /*bankMask=*/0xf,
                                      /*boundCtrl=*/true);
  });
}

Value CrossLane::leadingZeros(Value mask) {
  return b.resize(
      LLVM::CountLeadingZerosOp::create(b, mask, /*is_zero_poison=*/false),
      i32);
}

Value CrossLane::trailingZeros(Value mask) {
  return b.resize(
      LLVM::CountTrailingZerosOp::create(b, mask, /*is_zero_poison=*/false),
      i32);
}

/// A wave is cut into segments of `width` lanes, rounded up to a power of two,
/// and each shuffles on its own. So code for 32 lanes also runs on 64.
void CrossLane::expand(gpu::ShuffleOp op) {
  Value value = op.getValue(), offset = op.getOffset(), width = op.getWidth();
  std::optional<int64_t> fixedOffset = getConstantIntValue(offset);
  std::optional<int64_t> fixedWidth = getConstantIntValue(width);
  if (op.getMode() == gpu::ShuffleMode::XOR && fixedOffset && fixedWidth &&
      llvm::isPowerOf2_64(*fixedWidth) && *fixedOffset >= 0 &&
      *fixedOffset < *fixedWidth)
    return b.replaceWith(
        {readXor(value, *fixedOffset), b.constant(b.getI1Type(), 1)});

  Value lane = ids.lane();
  Value last = b.sub(width, b.i32(1));
  Value zeros = leadingZeros(last);
  // In 64 bits, since a width of 1 shifts by 32.
  Value allOnes = b.i64(0xffffffff);
  Value segmentMask =
      b.resize(b.shiftRight(allOnes, b.resize(zeros, b.getI64Type())), i32);
  Value own = b.bitAnd(lane, segmentMask), wanted;
  switch (op.getMode()) {
  case gpu::ShuffleMode::XOR:
    wanted = b.bitXor(own, offset);
    break;
  case gpu::ShuffleMode::UP:
    wanted = b.sub(own, offset);
    break;
  case gpu::ShuffleMode::DOWN:
    wanted = b.add(own, offset);
    break;
  case gpu::ShuffleMode::IDX:
    wanted = offset;
    break;
  }
  Value source = b.add(b.sub(lane, own), wanted);
  Value valid = b.less(wanted, width);
  if (!fixedWidth)
    valid = b.bitAnd(valid, b.less(source, b.i32(lanes)));
  source = b.select(valid, source, lane);
  bool staysInHalf = fixedWidth && *fixedWidth <= 32;
  b.replaceWith(
      {staysInHalf ? readInHalf(value, source) : readLane(value, source),
       valid});
}

void CrossLane::expand(gpu::RotateOp op) {
  Value lane = ids.lane(), mask = b.i32(op.getWidth() - 1);
  Value rotated = b.bitAnd(b.add(lane, b.i32(op.getOffset())), mask);
  Value source = b.add(b.sub(lane, b.bitAnd(lane, mask)), rotated);
  Value result = op.getWidth() <= 32 ? readInHalf(op.getValue(), source)
                                     : readLane(op.getValue(), source);
  b.replaceWith({result, b.less(lane, b.i32(op.getWidth()))});
}

void CrossLane::expand(gpu::SubgroupBroadcastOp op) {
  if (op.getLane())
    return b.replaceWith(readUniformLane(op.getSrc(), op.getLane()));
  b.replaceWith(mapWords(op.getSrc(), [&](Value word) {
    return ROCDL::ReadfirstlaneOp::create(b, i32, word);
  }));
}

Value CrossLane::combine(gpu::AllReduceOperation kind, Value left,
                         Value right) {
  return vector::makeArithReduction(
      b, b.getLoc(), gpu::convertReductionKind(kind), left, right);
}

Value CrossLane::combine(Region &body, Value left, Value right) {
  auto copy = scf::ExecuteRegionOp::create(b, left.getType());
  IRMapping mapping;
  mapping.map(body.getArguments(), ValueRange{left, right});
  body.cloneInto(&copy.getRegion(), mapping);
  for (Block &block : copy.getRegion()) {
    if (auto yield = dyn_cast<gpu::YieldOp>(block.getTerminator())) {
      OpBuilder builder(yield);
      scf::YieldOp::create(builder, yield.getLoc(), yield.getValues());
      yield.erase();
    }
  }
  return copy.getResult(0);
}

/// A butterfly over the lanes that differ only in the bits from `stride` up to
/// `span`. After each step the active lanes of a group agree, so a lane can
/// read whichever lane of the other group is active, and needs no identity.
Value CrossLane::reduceActiveLanes(Value value, unsigned stride, unsigned span,
                                   Combiner combiner) {
  Value active = ids.ballot(b.constant(b.getI1Type(), 1)), lane = ids.lane();
  uint32_t members = 1;
  for (unsigned distance = stride; distance < span; distance *= 2) {
    Value otherGroup = b.bitXor(lane, b.i32(distance));
    otherGroup = b.bitAnd(otherGroup, b.i32(~(distance - stride)));
    Value others = b.resize(
        b.shiftRight(active, b.resize(otherGroup, active.getType())), i32);
    others = b.bitAnd(others, b.i32(members));

    Value combined;
    if (distance == 32 && stride == 1) {
      Value low = readUniformLane(value, trailingZeros(active));
      Value above = leadingZeros(active);
      combined = combiner(low, readUniformLane(value, b.sub(b.i32(63), above)));
    } else {
      Value source = b.add(otherGroup, trailingZeros(others));
      combined = combiner(value, distance < 32 ? readInHalf(value, source)
                                               : readLane(value, source));
    }
    value = b.select(b.isSet(others), combined, value);
    members |= uint64_t(members) << distance;
  }
  return value;
}

Value CrossLane::reduceFullWave(Value value, unsigned stride, unsigned span,
                                Combiner combiner) {
  for (unsigned distance = stride; distance < span; distance *= 2) {
    if (stride != 1) {
      value = combiner(value, readXor(value, distance));
    } else if (distance < 32) {
      value = combiner(value, readOtherGroup(value, distance));
    } else {
      Value low = readUniformLane(value, b.i32(0));
      value = combiner(low, readUniformLane(value, b.i32(32)));
    }
  }
  return value;
}

void CrossLane::expand(gpu::SubgroupReduceOp op) {
  unsigned stride = op.getClusterStride();
  unsigned span = op.getClusterSize() ? *op.getClusterSize() * stride : lanes;
  if (threads)
    span = std::min<unsigned>(span, llvm::PowerOf2Ceil(threads));
  auto combiner = [&](Value left, Value right) {
    return combine(op.getOp(), left, right);
  };
  bool isFull = threads && threads % span == 0 &&
                (op.getUniform() || isReachedByAllThreads(op));
  b.replaceWith(isFull
                    ? reduceFullWave(op.getValue(), stride, span, combiner)
                    : reduceActiveLanes(op.getValue(), stride, span, combiner));
}

/// Combines the lanes of a wave in order, when all threads of the block run.
Value CrossLane::reduceIntoFirstLane(Value value, Combiner combiner) {
  Value thread = ids.flatThread(), count = ids.threadCount();
  unsigned span = threads ? std::min<int64_t>(lanes, threads) : lanes;
  for (unsigned distance = 1; distance < span; distance *= 2) {
    Value other = distance < 32 ? readXor(value, distance)
                                : readUniformLane(value, b.i32(32));
    if (threads && threads % (2 * distance) == 0) {
      value = combiner(value, other);
      continue;
    }
    Value exists = b.less(b.bitXor(thread, b.i32(distance)), count);
    value = b.ifThenElse(exists, [&] { return combiner(value, other); }, value);
  }
  return value;
}

void CrossLane::expand(gpu::AllReduceOp op) {
  std::optional<gpu::AllReduceOperation> kind = op.getOp();
  auto combiner = [&](Value left, Value right) {
    return kind ? combine(*kind, left, right)
                : combine(op.getBody(), left, right);
  };
  unsigned span = std::min<unsigned>(lanes, llvm::PowerOf2Ceil(threads));
  bool isFull = kind && threads && threads % span == 0;
  Value partial = isFull ? reduceFullWave(op.getValue(), 1, span, combiner)
                         : reduceIntoFirstLane(op.getValue(), combiner);
  if (threads && threads <= lanes)
    return b.replaceWith(isFull ? partial : readUniformLane(partial, b.i32(0)));

  int64_t mostWaves = llvm::divideCeil(threads ? threads : maxBlockSize, lanes);
  auto space =
      gpu::AddressSpaceAttr::get(b.getContext(), gpu::AddressSpace::Workgroup);
  Value partials = b.workgroupBuffer(
      MemRefType::get({mostWaves}, op.getType(), AffineMap(), space));
  auto toIndex = [&](Value value) { return b.resize(value, b.getIndexType()); };
  auto load = [&](Value wave) -> Value {
    return memref::LoadOp::create(b, partials, toIndex(wave));
  };

  Value zero = b.i32(0);
  b.ifThen(b.equal(ids.lane(), zero), [&] {
    memref::StoreOp::create(b, partial, partials, toIndex(ids.wave()));
  });
  gpu::BarrierOp::create(b);
  Value first = load(zero), waves = ids.waveCount();
  Value total = b.loop(b.i32(1), waves, first, [&](Value wave, Value sum) {
    return combiner(sum, load(wave));
  });
  if (!threads)
    keepRolled(total.getDefiningOp());
  // If this can run again, no wave may overwrite what another has yet to read.
  if (!isKernel(op->getParentOp()) || !op->getBlock()->isEntryBlock())
    gpu::BarrierOp::create(b);
  b.replaceWith(total);
}

void populateCrossLaneExpansions(RewritePatternSet &patterns,
                                 ExpansionState &state, const Target &target,
                                 unsigned indexBitwidth) {
  auto expand = [&target, indexBitwidth](auto op, Emitter &b) {
    CrossLane(op, b, target, indexBitwidth).expand(op);
    return true;
  };
  addExpansion<gpu::ShuffleOp, gpu::RotateOp, gpu::SubgroupReduceOp,
               gpu::AllReduceOp>(patterns, expand, &state);
  // LLVM splits only some vectors and widths into words.
  addExpansion<gpu::SubgroupBroadcastOp>(
      patterns, [expand](gpu::SubgroupBroadcastOp op, Emitter &b) {
        auto integer = dyn_cast<IntegerType>(op.getType());
        return (isa<VectorType>(op.getType()) ||
                (integer && integer.getWidth() > 32 &&
                 integer.getWidth() != 64)) &&
               expand(op, b);
      });
}

} // namespace hsaco
