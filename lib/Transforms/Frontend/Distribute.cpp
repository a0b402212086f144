// Turns a nest of loops with a GPU mapping into a launch.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Each mapped dimension becomes a loop that starts at the block's or thread's
// id and steps by their count. That is right for a launch of any size, so
// bounds that the host cannot compute cost only speed. Upstream's mappings need
// static bounds, and let every thread repeat the code between a block's loop
// and its threads'. Here one thread does that code's writes, between barriers.

#include "Distribute.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Transforms/ParallelLoopMapper.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/MapVector.h"

#include <bitset>

using namespace mlir;

namespace hsaco {
namespace {

/// As `gpu::Processor`: the blocks' x, y and z, and then the threads'.
constexpr unsigned firstThreadAxis = 3, axisCount = 6;
using Axes = std::bitset<axisCount>;
constexpr Axes threadAxes = 0b111000;
/// With the largest block, this keeps a grid under 2^32 threads.
constexpr int64_t mostBlocks = 1 << 20;

/// Dimensions of a loop, slowest first, that run as one along an axis. With no
/// axis they run in sequence.
struct Group {
  SmallVector<unsigned> dims;
  std::optional<unsigned> axis;
};

class Distributor {
public:
  explicit Distributor(Operation *root) : root(root) {}
  void run();

private:
  Axes plan(Operation *loop, Axes taken, bool mayUseBlocks);
  void planBlockCode(Region &region, Axes taken);
  std::array<Value, axisCount> chooseSizes(Emitter &b);
  void runOnPart(Operation *op, Axes spanned);
  void expand(Operation *loop);

  Operation *root;
  gpu::LaunchOp launch;
  llvm::MapVector<Operation *, SmallVector<Group>> groups;
  /// In the code of a whole block: the nests of thread loops with the axes that
  /// they span, and the other operations that write.
  SmallVector<std::pair<Operation *, Axes>> phases;
  /// What that code allocates, and all threads share.
  DenseSet<Operation *> shared;
  bool needsLoneThread = false;
  ExpansionState state;
};

} // namespace

static SmallVector<Group> groupsOf(scf::ParallelOp loop) {
  SmallVector<Group> groups;
  auto mapping = loop->getAttrOfType<ArrayAttr>(gpu::getMappingAttrName());
  for (unsigned dim : llvm::seq(loop.getNumLoops())) {
    auto entry = mapping && dim < mapping.size()
                     ? dyn_cast<gpu::ParallelLoopDimMappingAttr>(mapping[dim])
                     : nullptr;
    groups.push_back({{dim}, std::nullopt});
    if (entry && entry.getProcessor() != gpu::Processor::Sequential)
      groups.back().axis = unsigned(entry.getProcessor());
  }
  return groups;
}

static SmallVector<Group> groupsOf(scf::ForallOp loop) {
  SmallVector<DeviceMappingAttrInterface> mapping;
  if (loop.getMapping())
    mapping = loop.getDeviceMappingAttrs();
  if (mapping.size() != size_t(loop.getRank()))
    return {};
  SmallVector<Group> groups;
  auto dims = llvm::to_vector(llvm::seq<unsigned>(loop.getRank()));
  llvm::sort(dims, [&](unsigned a, unsigned b) {
    return mapping[a].getMappingId() > mapping[b].getMappingId();
  });
  for (unsigned dim : dims) {
    // A wave's share is as right on one thread, unless it has subgroup
    // operations.
    unsigned first =
        isa<gpu::GPUBlockMappingAttr>(mapping[dim]) ? 0 : firstThreadAxis;
    if (!mapping[dim].isLinearMapping())
      groups.push_back({{dim}, first + mapping[dim].getRelativeIndex()});
    else if (!groups.empty() && groups.back().axis == first)
      groups.back().dims.push_back(dim);
    else
      groups.push_back({{dim}, first});
  }
  return groups;
}

static SmallVector<Group> groupsOf(Operation *op) {
  if (auto loop = dyn_cast<scf::ParallelOp>(op))
    return groupsOf(loop);
  auto loop = dyn_cast<scf::ForallOp>(op);
  return loop ? groupsOf(loop) : SmallVector<Group>();
}

bool isMappedLoop(Operation *op) {
  return !op->getNumResults() &&
         llvm::any_of(groupsOf(op),
                      [](const Group &group) { return group.axis; });
}

Operation *findMappedAncestor(Operation *op) {
  do
    op = op->getParentOp();
  while (op && !isMappedLoop(op));
  return op;
}

SmallVector<Value> delinearize(Emitter &b, Value linear, ValueRange sizes) {
  SmallVector<Value> position(sizes.size(), linear);
  for (size_t dim = sizes.size(); dim-- > 1;) {
    position[dim - 1] = arith::DivUIOp::create(b, position[dim], sizes[dim]);
    position[dim] = arith::RemUIOp::create(b, position[dim], sizes[dim]);
  }
  return position;
}

Value product(Emitter &b, ValueRange factors) {
  Value result = b.index(1);
  for (Value factor : factors)
    result = b.createOrFold<arith::MulIOp>(result, factor);
  return result;
}

/// The lower bound, upper bound and step. Constants are attributes.
static std::array<OpFoldResult, 3> boundsOf(Operation *op, unsigned dim) {
  auto loop = cast<LoopLikeOpInterface>(op);
  std::array bounds{(*loop.getLoopLowerBounds())[dim],
                    (*loop.getLoopUpperBounds())[dim],
                    (*loop.getLoopSteps())[dim]};
  for (OpFoldResult &bound : bounds)
    if (auto value = dyn_cast<Value>(bound))
      bound = getAsOpFoldResult(value);
  return bounds;
}

static SmallVector<Value> tripCounts(Emitter &b, Operation *loop,
                                     const Group &group) {
  return llvm::map_to_vector(group.dims, [&](unsigned dim) {
    auto [lower, upper, step] = boundsOf(loop, dim);
    Value span = b.createOrFold<arith::SubIOp>(b.materialize(upper),
                                               b.materialize(lower));
    return b.createOrFold<arith::CeilDivUIOp>(
        b.createOrFold<arith::MaxSIOp>(span, b.index(0)), b.materialize(step));
  });
}

/// The mapped loop that is all that `loop` does, if there is one.
static Operation *onlyInnerLoop(Operation *loop) {
  Operation *inner = nullptr;
  for (Operation &op : loop->getRegion(0).front().without_terminator()) {
    if (!inner && isMappedLoop(&op))
      inner = &op;
    else if (!isMemoryEffectFree(&op))
      return nullptr;
  }
  return inner;
}

/// Returns the axes that the nest spans. Blocks cannot wait for each other, so
/// only the loops around all other work may use them.
Axes Distributor::plan(Operation *loop, Axes taken, bool mayUseBlocks) {
  for (Group &group : groups[loop]) {
    if (!group.axis)
      continue;
    bool isAllowed =
        *group.axis < firstThreadAxis ? mayUseBlocks : !needsLoneThread;
    if (isAllowed && !taken[*group.axis])
      taken.set(*group.axis);
    else
      group.axis.reset();
  }
  Operation *inner = onlyInnerLoop(loop);
  if (inner) {
    groups[inner] = groupsOf(inner);
    return plan(inner, taken, mayUseBlocks);
  }
  if (mayUseBlocks && (taken & threadAxes).none() && !needsLoneThread)
    planBlockCode(loop->getRegion(0), taken);
  return taken;
}

void Distributor::planBlockCode(Region &region, Axes taken) {
  region.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isMappedLoop(op)) {
      groups[op] = groupsOf(op);
      phases.emplace_back(op, plan(op, taken, /*mayUseBlocks=*/false));
      return WalkResult::skip();
    }
    if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
        isMemoryEffectFree(op) || hasSingleEffect<MemoryEffects::Read>(op) ||
        isa<gpu::BarrierOp, memref::DeallocOp>(op))
      return WalkResult::advance();
    if (isa<memref::AllocOp, memref::AllocaOp>(op)) {
      auto type = cast<MemRefType>(op->getResult(0).getType());
      needsLoneThread |= type.getMemorySpace() &&
                         !gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(type);
      shared.insert(op);
    } else {
      needsLoneThread |= !op->use_empty();
      phases.emplace_back(op, taken);
    }
    return WalkResult::skip();
  });
}

std::array<Value, axisCount> Distributor::chooseSizes(Emitter &b) {
  std::array<Value, axisCount> sizes;
  sizes.fill(b.index(1));
  std::array<int64_t, 3> block{1, 1, 1};
  for (auto &[loop, ofLoop] : groups) {
    for (const Group &group : ofLoop) {
      if (!group.axis)
        continue;
      bool isKnownOnHost =
          llvm::all_of(group.dims, [&, loop = loop](unsigned dim) {
            return llvm::all_of(boundsOf(loop, dim), [&](OpFoldResult bound) {
              auto value = dyn_cast<Value>(bound);
              return !value ||
                     !root->isAncestor(value.getParentBlock()->getParentOp());
            });
          });
      Value count =
          isKnownOnHost ? product(b, tripCounts(b, loop, group)) : Value();
      if (*group.axis < firstThreadAxis) {
        sizes[*group.axis] =
            count ? b.createOrFold<arith::MinUIOp>(count, b.index(mostBlocks))
                  : b.index(16);
        continue;
      }
      unsigned axis = *group.axis - firstThreadAxis;
      int64_t guess = axis == 0 ? 64 : 4;
      block[axis] = std::clamp<int64_t>(
          count ? getConstantIntValue(count).value_or(guess) : guess,
          block[axis], maxBlockSize);
    }
  }
  int64_t room = maxBlockSize;
  for (auto [axis, threads] : llvm::enumerate(block)) {
    threads = std::min(threads, room);
    room /= threads;
    sizes[firstThreadAxis + axis] = b.index(threads);
  }
  return sizes;
}

static std::pair<Value, Value> idAndCount(gpu::LaunchOp launch, unsigned axis) {
  Region &body = launch.getBody();
  return {body.getArgument(axis), body.getArgument(axisCount + axis)};
}

/// Runs `op` on the threads that are first along the axes which it does not
/// span.
void Distributor::runOnPart(Operation *op, Axes spanned) {
  Emitter b(op, state);
  Value others = b.index(0);
  for (unsigned axis : llvm::seq(firstThreadAxis, axisCount))
    if (!spanned[axis])
      others = b.add(others, idAndCount(launch, axis).first);
  gpu::BarrierOp::create(b);
  auto branch = scf::IfOp::create(b, b.equal(others, b.index(0)),
                                  /*withElseRegion=*/false);
  gpu::BarrierOp::create(b);
  op->moveBefore(branch.thenYield());
}

void Distributor::expand(Operation *loop) {
  Emitter b(loop, state);
  SmallVector<Group> &planned = groups[loop];
  if (planned.empty())
    planned = llvm::map_to_vector(groupsOf(loop), [](const Group &group) {
      return Group{group.dims, std::nullopt};
    });
  Block &body = loop->getRegion(0).front();
  SmallVector<Value> indices(body.getNumArguments());
  for (const Group &group : planned) {
    SmallVector<Value> counts = tripCounts(b, loop, group);
    auto [first, stride] = group.axis ? idAndCount(launch, *group.axis)
                                      : std::pair(b.index(0), b.index(1));
    auto strided = scf::ForOp::create(b, first, product(b, counts), stride);
    b.setInsertionPointToStart(strided.getBody());
    for (auto [dim, trip] : llvm::zip(
             group.dims, delinearize(b, strided.getInductionVar(), counts))) {
      auto [lower, upper, step] = boundsOf(loop, dim);
      indices[dim] = b.createOrFold<arith::AddIOp>(
          b.createOrFold<arith::MulIOp>(trip, b.materialize(step)),
          b.materialize(lower));
    }
  }
  body.getTerminator()->erase();
  IRRewriter(b).inlineBlockBefore(&body, b.getBlock()->getTerminator(),
                                  indices);
  loop->erase();
}

/// A kernel has no heap.
static void allocateOnChip(Operation *op, gpu::AddressSpace space) {
  Value buffer = op->getResult(0);
  auto type = cast<MemRefType>(buffer.getType());
  if (type.getMemorySpace())
    return;
  OpBuilder b(op->getContext());
  b.setInsertionPointAfter(op);
  buffer.setType(MemRefType(MemRefType::Builder(type).setMemorySpace(
      b.getAttr<gpu::AddressSpaceAttr>(space))));
  auto flat = memref::MemorySpaceCastOp::create(b, op->getLoc(), type, buffer);
  buffer.replaceAllUsesExcept(flat, flat);
}

void Distributor::run() {
  auto planRoot = [&] {
    groups[root] = groupsOf(root);
    plan(root, {}, /*mayUseBlocks=*/true);
  };
  planRoot();
  if (needsLoneThread) {
    groups.clear();
    phases.clear();
    shared.clear();
    planRoot();
  }

  Emitter b(root, state);
  auto [gridX, gridY, gridZ, blockX, blockY, blockZ] = chooseSizes(b);
  launch =
      gpu::LaunchOp::create(b, gridX, gridY, gridZ, blockX, blockY, blockZ);
  b.setInsertionPointToStart(&launch.getBody().front());
  root->moveBefore(gpu::TerminatorOp::create(b));
  for (auto [op, spanned] : phases)
    runOnPart(op, spanned);
  launch.walk([&](Operation *op) {
    if (isa<memref::AllocOp>(op) || shared.contains(op))
      allocateOnChip(op, shared.contains(op) ? gpu::AddressSpace::Workgroup
                                             : gpu::AddressSpace::Private);
    else if (isa<memref::DeallocOp>(op))
      op->erase();
    else if (isa<memref::GetGlobalOp>(op) &&
             !cast<MemRefType>(op->getResult(0).getType()).getMemorySpace())
      // Inside, it would name a copy of the kernel's own.
      op->moveBefore(launch);
  });
  SmallVector<Operation *> loops;
  launch.walk([&](Operation *op) {
    if (isMappedLoop(op))
      loops.push_back(op);
  });
  for (Operation *loop : loops)
    expand(loop);
}

void distribute(Operation *root) { Distributor(root).run(); }

} // namespace hsaco
