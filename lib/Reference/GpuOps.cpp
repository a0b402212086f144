// The gpu dialect's ids, barriers and operations across threads.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"
#include "Transfer.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace hsaco::reference {

namespace {
enum class Id {
  Thread,
  Block,
  BlockSize,
  GridSize,
  Global,
  Lane,
  Wave,
  WaveCount,
  WaveSize
};
} // namespace

static uint64_t valueOf(Id id, unsigned axis, const Workgroup &group,
                        unsigned thread) {
  const Launch &launch = group.execution->launch;
  switch (id) {
  case Id::Thread:
    return group.threadIds[thread][axis];
  case Id::Block:
    return group.blockIds[axis];
  case Id::BlockSize:
    return launch.block[axis];
  case Id::GridSize:
    return launch.grid[axis];
  case Id::Global:
    return uint64_t(group.blockIds[axis]) * launch.block[axis] +
           group.threadIds[thread][axis];
  case Id::Lane:
    return thread % group.waveSize;
  case Id::Wave:
    return thread / group.waveSize;
  case Id::WaveCount:
    return llvm::divideCeil(group.threadCount, group.waveSize);
  case Id::WaveSize:
    break;
  }
  return group.waveSize;
}

static void emitId(Decoder &d, Value result, Id id, unsigned axis) {
  d.emit([=, to = d.slot(result)](Workgroup &group) {
    Scalar *values = group[to];
    for (unsigned thread : group.active)
      values[thread] = {valueOf(id, axis, group, thread)};
  });
}

static OperationTable::Handler idOp(Id id) {
  return [=](Decoder &d, Operation *op) {
    auto dimension = op->getAttrOfType<gpu::DimensionAttr>("dimension");
    emitId(d, op->getResult(0), id,
           dimension ? unsigned(dimension.getValue()) : 0);
    auto bound = op->getAttrOfType<IntegerAttr>("upper_bound");
    if (!bound)
      return;
    bool isSize = llvm::is_contained(
        {Id::BlockSize, Id::GridSize, Id::WaveCount, Id::WaveSize}, id);
    d.check(d.slot(op->getResult(0)), [=, limit = uint64_t(bound.getInt())](
                                          ArrayRef<uint64_t> value) {
      return value[0] < limit + isSize
                 ? ""
                 : llvm::formatv("this is {0}, outside its upper_bound of {1}",
                                 value[0], limit)
                       .str();
    });
  };
}

template <typename Kernel>
static void decodeAttributions(Decoder &d, Kernel kernel) {
  for (BlockArgument memref : kernel.getWorkgroupAttributions()) {
    decodeAllocation(d, memref, /*isShared=*/true, memref.getAsOpaquePointer());
    d.setUniform(memref);
  }
  for (BlockArgument memref : kernel.getPrivateAttributions())
    decodeAllocation(d, memref, /*isShared=*/false,
                     memref.getAsOpaquePointer());
}

void decodeKernelEntry(Decoder &d) {
  auto launch = dyn_cast<gpu::LaunchOp>(d.op);
  if (!launch)
    return decodeAttributions(d, cast<gpu::GPUFuncOp>(d.op));
  if (launch.hasClusterSize())
    return d.refuse("with clusters");
  for (auto [id, values] : {std::pair{Id::Thread, launch.getThreadIds()},
                            {Id::Block, launch.getBlockIds()},
                            {Id::BlockSize, launch.getBlockSize()},
                            {Id::GridSize, launch.getGridSize()}}) {
    unsigned axis = 0;
    for (Value value : {values.x, values.y, values.z}) {
      if (!value.use_empty())
        emitId(d, value, id, axis);
      ++axis;
    }
  }
  decodeAttributions(d, launch);
}

static OperationTable::Handler barrier(bool ordersGlobalMemory) {
  return [=](Decoder &d, Operation *) {
    d.emit([=, site = d.site()](Workgroup &group) {
      group.requireConverged(site, "barrier", "block", group.active, 0,
                             group.threadCount);
      group.clock.barrier[1] = ++group.clock.now;
      if (ordersGlobalMemory)
        group.clock.barrier[0] = group.clock.now;
    });
  };
}

/// Each segment of `width` lanes, rounded up to a power of two, is on its own.
static void decodeShuffle(Decoder &d, gpu::ShuffleOp op) {
  emitForEachWave(
      d, [mode = op.getMode(), from = d.slot(op.getValue()),
          offsets = d.slot(op.getOffset()), widths = d.slot(op.getWidth()),
          to = d.slot(op.getShuffleResult()), valid = d.slot(op.getValid()),
          count = d.width(op.getValue())](const Wave &wave) {
        for (unsigned lane : wave.lanes()) {
          Scalar offset = wave.read(offsets, lane),
                 width = wave.read(widths, lane);
          uint32_t own = lane % llvm::bit_ceil(width.bits), by = offset.bits;
          uint32_t wanted = mode == gpu::ShuffleMode::XOR    ? own ^ by
                            : mode == gpu::ShuffleMode::UP   ? own - by
                            : mode == gpu::ShuffleMode::DOWN ? own + by
                                                             : by;
          uint64_t source = uint64_t(lane - own) + wanted;
          bool isValid = wanted < width.bits;
          Doubt doubt = spread(offset, width);
          // Nothing defines a shuffle that is wider than the wave.
          if (isValid && source >= wave.group.waveSize)
            doubt |= Doubt::uncertain();
          wave.write(valid, lane, {isValid, doubt});
          for (unsigned i = 0; i < count; ++i) {
            Scalar value = wave.read(from + i, isValid ? source : lane);
            wave.write(to + i, lane, {value.bits, value.doubt | doubt});
          }
        }
      });
}

static void decodeRotate(Decoder &d, gpu::RotateOp op) {
  unsigned offset = op.getOffset(), width = op.getWidth();
  emitPermutation(d, op.getValue(), [=](unsigned lane) {
    return lane - lane % width + (lane + offset) % width;
  });
  emitForEachWave(d, [=, to = d.slot(op.getValid())](const Wave &wave) {
    for (unsigned lane : wave.lanes())
      wave.write(to, lane, {1, lane < width ? Doubt() : Doubt::uncertain()});
  });
}

/// `lane` is null for the first active one.
static void emitBroadcast(Decoder &d, Value value, Value lane) {
  emitForEachWave(d, [from = d.slot(value), to = d.slot(d.op->getResult(0)),
                      lanes = lane ? d.slot(lane) : noSlot,
                      count = d.width(value)](const Wave &wave) {
    Scalar source{wave.firstActiveLane()};
    if (lanes != noSlot) {
      source = wave.read(lanes, source.bits);
      for (unsigned lane : wave.lanes()) {
        Scalar own = wave.read(lanes, lane);
        source.doubt |=
            own.bits == source.bits
                ? own.doubt.spread()
                : Doubt::undefined(Cause::Poison, wave.site, own.bits);
      }
    }
    for (unsigned i = 0; i < count; ++i) {
      Scalar result = wave.read(from + i, source.bits);
      for (unsigned lane : wave.lanes())
        wave.write(to + i, lane, {result.bits, result.doubt | source.doubt});
    }
  });
}

static Reduction emptyReduction(Decoder &d, gpu::AllReduceOperation kind) {
  return {parseCombining(stringifyEnum(kind)), d.scalarType(d.op->getResult(0)),
          d.fastMath()};
}

static void decodeSubgroupReduce(Decoder &d, gpu::SubgroupReduceOp op) {
  unsigned stride = op.getClusterStride();
  unsigned span =
      stride * op.getClusterSize().value_or(d.program.options.waveSize);
  emitForEachWave(d, [=, empty = emptyReduction(d, op.getOp()),
                      isUniform = op.getUniform(), from = d.slot(op.getValue()),
                      to = d.slot(op), count = d.width(op)](const Wave &wave) {
    if (isUniform && !wave.requireAll("uniform reduction"))
      return;
    for (unsigned first = 0; first < wave.group.waveSize; ++first) {
      unsigned end = std::min(first + span, wave.group.waveSize);
      for (unsigned i = 0; first % span < stride && i < count; ++i) {
        Reduction reduction = empty;
        for (unsigned lane = first; lane < end; lane += stride)
          if (wave.isActive(lane))
            reduction.add(wave.read(from + i, lane));
        Scalar result = reduction.result();
        for (unsigned lane = first; lane < end; lane += stride)
          wave.write(to + i, lane, result);
      }
    }
  });
}

static void decodeAllReduce(Decoder &d, gpu::AllReduceOp op) {
  d.emit([site = d.site()](Workgroup &group) {
    group.requireConverged(site, "reduction over the block", "block",
                           group.active, 0, group.threadCount);
  });
  Slot from = d.slot(op.getValue()), to = d.slot(op);
  if (op.getOp())
    return d.emit(
        [=, empty = emptyReduction(d, *op.getOp())](Workgroup &group) {
          Reduction reduction = empty;
          for (unsigned thread : group.active)
            reduction.add(group[from][thread]);
          std::fill_n(group[to], group.threadCount, reduction.result());
        });

  Slot next = d.temporary();
  d.bind(op.getBody().getArgument(0), to);
  d.bind(op.getBody().getArgument(1), next);
  llvm::SaveAndRestore reassociates(d.mayReassociate, true);
  d.emit([=, body = d.collect([&] { d.decodeRegion(op.getBody(), to); })](
             Workgroup &group) {
    group[to][0] = group[from][0];
    for (unsigned thread : group.active.drop_front()) {
      group[next][0] = group[from][thread];
      group.run(body, group.active.take_front());
    }
    std::fill_n(group[to], group.threadCount, Scalar(group[to][0]));
  });
}

/// The device does the printing.
static void decodePrint(Decoder &d, Operation *op) {
  d.emit(
      [values = d.slots(op->getOperands()), site = d.site()](Workgroup &group) {
        for (unsigned thread : group.active)
          for (Slot slot : values)
            if (Doubt doubt = group[slot][thread].doubt; doubt.isUndefined())
              return group.failUndefined(site, thread, "this output", doubt);
      });
}

static void decodeBallot(Decoder &d, Operation *op) {
  emitForEachWave(d, [from = d.slot(op->getOperand(0)),
                      to = d.slot(op->getResult(0)),
                      type = d.scalarType(op->getResult(0))](const Wave &wave) {
    Scalar votes;
    for (unsigned lane : wave.lanes()) {
      Scalar vote = wave.read(from, lane);
      votes = {type.wrap(votes.bits | vote.bits << lane), spread(votes, vote)};
    }
    for (unsigned lane : wave.lanes())
      wave.write(to, lane, votes);
  });
}

void addGpuOps(OperationTable &table) {
  table.add({"gpu.thread_id"}, idOp(Id::Thread));
  table.add({"gpu.block_id"}, idOp(Id::Block));
  table.add({"gpu.block_dim"}, idOp(Id::BlockSize));
  table.add({"gpu.grid_dim"}, idOp(Id::GridSize));
  table.add({"gpu.global_id"}, idOp(Id::Global));
  table.add({"gpu.lane_id"}, idOp(Id::Lane));
  table.add({"gpu.subgroup_id"}, idOp(Id::Wave));
  table.add({"gpu.num_subgroups"}, idOp(Id::WaveCount));
  table.add({"gpu.subgroup_size"}, idOp(Id::WaveSize));
  for (unsigned axis : {0, 1, 2})
    for (Id id : {Id::Thread, Id::Block})
      table.add({llvm::formatv("rocdl.work{0}.id.{1}",
                               id == Id::Thread ? "item" : "group", "xyz"[axis])
                     .str()},
                [=](Decoder &d, Operation *op) {
                  emitId(d, op->getResult(0), id, axis);
                });

  table.add({"gpu.barrier", "rocdl.barrier", "rocdl.s.barrier"}, barrier(true));
  table.add({"amdgpu.lds_barrier"}, barrier(false));
  table.add({"gpu.printf", "vector.print"}, decodePrint);

  table.add(decodeShuffle);
  table.add(decodeRotate);
  table.add({"gpu.subgroup_broadcast", "rocdl.readlane", "rocdl.readfirstlane"},
            [](Decoder &d, Operation *op) {
              emitBroadcast(d, op->getOperand(0),
                            op->getNumOperands() > 1 ? op->getOperand(1)
                                                     : nullptr);
            });
  table.add({"rocdl.ballot"}, decodeBallot);
  table.add(decodeSubgroupReduce);
  table.add(decodeAllReduce);
}

} // namespace hsaco::reference
