// Branches, loops and calls: each sends some of the active threads through
// steps.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decoder.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace hsaco::reference {
namespace {

/// Where a thread's path is uncertain, the interpreter takes one that is
/// allowed. The device may take another, so all that the current operation
/// gives or may write becomes uncertain.
class Paths {
public:
  explicit Paths(Decoder &d) : site(d.site()) {
    results = d.slots(d.op->getResults());
    WrittenMemRefs written = findWrittenMemRefs(d.op);
    mayWriteAnywhere =
        written.includesShared || written.includesUnknown ||
        d.op->hasTrait<OpTrait::IsTerminator>() ||
        llvm::any_of(d.op->getResultTypes(), llvm::IsaPred<MemRefType>);
    for (Value memref : written.outer)
      memrefs.push_back(d.slot(memref));
  }

  /// Whether a thread may go on after a choice with this doubt.
  bool choose(Workgroup &group, unsigned thread, Doubt doubt,
              ThreadList &unsure) const {
    return doubt.isExact() || chooseInDoubt(group, thread, doubt, unsure);
  }

  void finish(Workgroup &group, Threads unsure) const {
    for (Slot result : unsure.empty() ? ArrayRef<Slot>() : results)
      for (unsigned thread : unsure)
        group[result][thread].doubt |= Doubt::uncertain();
  }

  const SiteId site;

private:
  bool chooseInDoubt(Workgroup &group, unsigned thread, Doubt doubt,
                     ThreadList &unsure) const {
    if (doubt.isUndefined()) {
      group.failUndefined(site, thread, "this branch", doubt);
      return false;
    }
    if (auto *place = llvm::lower_bound(unsure, thread);
        place == unsure.end() || *place != thread)
      unsure.insert(place, thread);
    if (mayWriteAnywhere)
      group.markAllUncertain();
    for (Slot memref : memrefs)
      if (auto *buffer = reinterpret_cast<Buffer *>(group[memref][thread].bits))
        buffer->isUncertain = true;
    return true;
  }

  SmallVector<Slot> results, memrefs;
  bool mayWriteAnywhere;
};

} // namespace

/// Each thread takes the branch that `indexOf` its selector gives.
template <typename Fn>
static void emitChoice(Decoder &d, Slot selector, ArrayRef<Region *> regions,
                       Fn indexOf) {
  Paths paths(d);
  SmallVector<Slot> results = d.slots(d.op->getResults());
  std::vector<Steps> branches;
  for (Region *region : regions)
    branches.push_back(d.collect([&] { d.decodeRegion(*region, results); }));
  d.emit([=, branches = std::move(branches)](Workgroup &group) {
    ThreadList unsure, taking;
    const Scalar *selectors = group[selector];
    for (unsigned thread : group.active)
      if (!paths.choose(group, thread, selectors[thread].doubt, unsure))
        return;
    for (auto [index, branch] : llvm::enumerate(branches)) {
      taking.clear();
      for (unsigned thread : branch.empty() ? Threads() : group.active)
        if (indexOf(selectors[thread].bits) == index)
          taking.push_back(thread);
      group.run(branch, taking);
    }
    paths.finish(group, unsure);
  });
}

void emitIf(Decoder &d, Slot condition) {
  emitChoice(d, condition, {&d.op->getRegion(0), &d.op->getRegion(1)},
             [](uint64_t bits) -> size_t { return !bits; });
}

static void decodeIndexSwitch(Decoder &d, scf::IndexSwitchOp op) {
  SmallVector<Region *> regions(llvm::make_pointer_range(op.getCaseRegions()));
  regions.push_back(&op.getDefaultRegion());
  emitChoice(
      d, d.slot(op.getArg()), regions,
      [cases = op.getCases(), type = d.indexType()](uint64_t bits) -> size_t {
        return llvm::find(cases, type.toSigned(bits)) - cases.begin();
      });
}

void emitLoop(Decoder &d, const Loop &loop, function_ref<void()> buildBody) {
  Paths paths(d);
  d.emit([=, body = d.collect(buildBody)](Workgroup &group) {
    Scalar *variable = group[loop.variable];
    const Scalar *lower = group[loop.lower], *upper = group[loop.upper],
                 *step = group[loop.step];
    const ScalarType type = loop.type;
    ThreadList unsure, running;
    for (unsigned t : group.active) {
      Doubt doubt = spread(lower[t], upper[t], step[t]);
      if (!paths.choose(group, t, doubt, unsure))
        return;
      variable[t] = {lower[t].bits, spread(lower[t], step[t])};
      if (loop.isUnsigned
              ? lower[t].bits >= upper[t].bits
              : type.toSigned(lower[t].bits) >= type.toSigned(upper[t].bits))
        continue;
      if (loop.isUnsigned ? !step[t].bits : type.toSigned(step[t].bits) <= 0)
        return group.fail(paths.site, t,
                          "the loop's step is " + print(step[t].bits, type) +
                              ", and must be positive");
      running.push_back(t);
    }
    while (!running.empty() && group.mayContinue(paths.site)) {
      group.run(body, running);
      size_t kept = 0;
      for (unsigned t : running) {
        running[kept] = t;
        kept += type.wrap(upper[t].bits - variable[t].bits) > step[t].bits;
        variable[t].bits = type.wrap(variable[t].bits + step[t].bits);
      }
      running.truncate(kept);
    }
    paths.finish(group, unsure);
  });
}

/// Makes `arguments` other names for the current operation's results.
static void bindToResults(Decoder &d, ValueRange arguments) {
  for (auto [argument, result] : llvm::zip(arguments, d.op->getResults()))
    d.bind(argument, d.slot(result));
}

static void decodeFor(Decoder &d, scf::ForOp op) {
  SmallVector<Slot> results = d.slots(op.getResults());
  d.assign(results, d.slots(op.getInitArgs()));
  bindToResults(d, op.getRegionIterArgs());
  Slot variable = d.temporary();
  d.bind(op.getInductionVar(), variable);
  emitLoop(d,
           {variable, d.slot(op.getLowerBound()), d.slot(op.getUpperBound()),
            d.slot(op.getStep()), d.scalarType(op.getStep()),
            op.getUnsignedCmp()},
           [&] { d.decodeBlock(*op.getBody(), results); });
}

static void decodeWhile(Decoder &d, scf::WhileOp op) {
  Paths paths(d);
  SmallVector<Slot> results = d.slots(op.getResults());
  for (Value argument : op.getBeforeArguments())
    d.bind(argument, d.temporary(d.width(argument)));
  bindToResults(d, op.getAfterArguments());
  SmallVector<Slot> carried = d.slots(op.getBeforeArguments());
  d.assign(carried, d.slots(op.getInits()));
  Slot condition = d.temporary();
  SmallVector<Slot> passed{condition};
  passed.append(results);
  Steps before = d.collect([&] { d.decodeBlock(*op.getBeforeBody(), passed); });
  Steps after = d.collect([&] { d.decodeBlock(*op.getAfterBody(), carried); });
  d.emit([=, before = std::move(before),
          after = std::move(after)](Workgroup &group) {
    ThreadList unsure, running(group.active);
    const Scalar *goesOn = group[condition];
    for (uint64_t turn = 0;
         !running.empty() && group.mayContinue(paths.site);) {
      group.run(before, running);
      size_t kept = 0;
      for (unsigned thread : running) {
        if (!paths.choose(group, thread, goesOn[thread].doubt, unsure))
          return;
        running[kept] = thread;
        kept += goesOn[thread].bits;
      }
      running.truncate(kept);
      group.run(after, running);
      if (!unsure.empty())
        group.noteWait(paths.site, ++turn);
    }
    paths.finish(group, unsure);
  });
}

/// One thread runs all the iterations of a parallel loop, in order.
static void emitLoopNest(Decoder &d, LoopLikeOpInterface loops, size_t depth,
                         function_ref<void()> body) {
  SmallVector<Value> variables = *loops.getLoopInductionVars();
  if (depth == variables.size())
    return body();
  Slot variable = d.temporary();
  d.bind(variables[depth], variable);
  emitLoop(d,
           {variable, d.indexSlot((*loops.getLoopLowerBounds())[depth]),
            d.indexSlot((*loops.getLoopUpperBounds())[depth]),
            d.indexSlot((*loops.getLoopSteps())[depth]), d.indexType()},
           [&] { emitLoopNest(d, loops, depth + 1, body); });
}

static void decodeParallel(Decoder &d, scf::ParallelOp op) {
  d.assign(d.slots(op.getResults()), d.slots(op.getInitVals()));
  emitLoopNest(d, op, 0, [&] {
    d.decodeBlock(*op.getBody(), [&](Operation *reduce) {
      for (auto [result, value, region] : llvm::zip(
               op.getResults(), reduce->getOperands(), reduce->getRegions())) {
        d.bind(region.getArgument(0), d.slot(result));
        d.bind(region.getArgument(1), d.slot(value));
        d.decodeRegion(region, d.slots(result));
      }
    });
  });
}

static void decodeForall(Decoder &d, scf::ForallOp op) {
  if (op.getMapping() && !op.getMapping()->empty())
    return d.refuse("with a mapping");
  emitLoopNest(d, op, 0,
               [&] { d.decodeBlock(*op.getBody(), ArrayRef<Slot>()); });
}

namespace {
/// Orders blocks so that each loop is contiguous and comes before its exits
/// (Bourdoncle's weak topological order). Threads that part at a branch then
/// meet again, and in the same turn of a loop.
class BlockOrder {
public:
  struct Entry {
    Block *block;
    /// If `isLoop`, the rest of the loop that `block` heads, in reverse.
    std::vector<Entry> loop;
    bool isLoop = false;
  };

  explicit BlockOrder(Region &region) { visit(&region.front(), entries); }

  /// In reverse.
  std::vector<Entry> entries;

private:
  static constexpr unsigned placed = ~0u;

  unsigned visit(Block *block, std::vector<Entry> &into) {
    stack.push_back(block);
    unsigned own = numbers[block] = ++count, head = own;
    bool isInLoop = false;
    for (Block *next : block->getSuccessors()) {
      unsigned reached = numbers[next] ? numbers[next] : visit(next, into);
      if (reached <= head)
        head = reached, isInLoop = true;
    }
    if (head != own)
      return head;
    numbers[block] = placed;
    for (Block *member; (member = stack.pop_back_val()) != block;)
      numbers[member] = 0;
    Entry entry{block, {}, isInLoop};
    for (Block *next : block->getSuccessors())
      if (isInLoop && !numbers[next])
        visit(next, entry.loop);
    into.push_back(std::move(entry));
    return head;
  }

  DenseMap<Block *, unsigned> numbers;
  SmallVector<Block *> stack;
  unsigned count = 0;
};

/// A region of several blocks. Each thread has the block it is waiting at.
class ControlFlowGraph {
public:
  ControlFlowGraph(Decoder &d, ArrayRef<Slot> results)
      : d(d), results(results), next(d.temporary()) {}

  void decode(Region &region) {
    // What crosses blocks cannot share slots, whatever the order of decoding.
    for (Block &block : region) {
      for (Value argument : block.getArguments())
        if (!block.isEntryBlock())
          d.bind(argument, d.reserve(d.width(argument)));
      for (Operation &op : block)
        for (Value result : op.getResults())
          if (llvm::any_of(result.getUsers(), [&](Operation *user) {
                return !block.findAncestorOpInBlock(*user);
              }))
            d.bind(result, d.reserve(d.width(result)));
    }
    goTo(&region.front());
    decode(BlockOrder(region).entries);
  }

private:
  static uint64_t idOf(Block *block) {
    return reinterpret_cast<uintptr_t>(block);
  }

  void goTo(Block *block) { d.copy(next, d.constant(Scalar{idOf(block)})); }

  /// The active threads that wait at `block`.
  static ThreadList waitingAt(Workgroup &group, Slot next, Block *block) {
    ThreadList threads;
    for (unsigned thread : group.active)
      if (group[next][thread].bits == idOf(block))
        threads.push_back(thread);
    return threads;
  }

  void decode(ArrayRef<BlockOrder::Entry> entries) {
    for (const BlockOrder::Entry &entry : llvm::reverse(entries)) {
      auto decodeOnce = [&] {
        Steps steps = d.collect([&] {
          d.decodeBlock(*entry.block, [&](Operation *op) { decodeExit(op); });
        });
        d.emit([next = next, block = entry.block,
                steps = std::move(steps)](Workgroup &group) {
          group.run(steps, waitingAt(group, next, block));
        });
        decode(entry.loop);
      };
      if (!entry.isLoop) {
        decodeOnce();
        continue;
      }
      d.emit([next = next, head = entry.block, site = d.site(),
              turn = d.collect(decodeOnce)](Workgroup &group) {
        uint64_t unsureTurns = 0;
        ThreadList waiting;
        do {
          group.run(turn, group.active);
          waiting = waitingAt(group, next, head);
          if (llvm::any_of(waiting, [&](unsigned thread) {
                return !group[next][thread].doubt.isExact();
              }))
            group.noteWait(site, ++unsureTurns);
        } while (!waiting.empty() && group.mayContinue(site));
      });
    }
  }

  void decodeExit(Operation *op) {
    auto branch = dyn_cast<BranchOpInterface>(op);
    if (!branch) {
      if (op->getName().getStringRef() == "ub.unreachable")
        d.decodeOperation(op);
      d.assign(results, d.slots(op->getOperands()));
      return goTo(nullptr);
    }
    if (!isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(op))
      return d.refuse();

    std::vector<Steps> edges;
    for (auto [index, successor] : llvm::enumerate(op->getSuccessors()))
      edges.push_back(d.collect([&, index = index, successor = successor] {
        d.assign(
            d.slots(successor->getArguments()),
            d.slots(branch.getSuccessorOperands(index).getForwardedOperands()));
        goTo(successor);
      }));
    // The first successor is the default, and a false condition's the second.
    SmallVector<uint64_t> cases;
    if (isa<cf::CondBranchOp>(op))
      cases.push_back(0);
    else if (auto choice = dyn_cast<cf::SwitchOp>(op);
             choice && choice.getCaseValues())
      for (const APInt &value : choice.getCaseValuesAttr())
        cases.push_back(value.getZExtValue());
    // An edge may overwrite the value that chose it.
    Slot selector = d.temporary();
    d.copy(selector,
           cases.empty() ? d.constantIndex(0) : d.slot(op->getOperand(0)));

    d.emit([=, next = next, paths = Paths(d),
            edges = std::move(edges)](Workgroup &group) {
      ThreadList unsure, taking;
      for (unsigned thread : group.active)
        if (!paths.choose(group, thread, group[selector][thread].doubt, unsure))
          return;
      for (auto [index, edge] : llvm::enumerate(edges)) {
        taking.clear();
        for (unsigned thread : group.active)
          if (size_t found = llvm::find(cases, group[selector][thread].bits) -
                             cases.begin();
              (found + 1) % edges.size() == index)
            taking.push_back(thread);
        group.run(edge, taking);
      }
      for (unsigned thread : unsure)
        group[next][thread].doubt = Doubt::uncertain();
    });
  }

  Decoder &d;
  ArrayRef<Slot> results;
  Slot next;
};
} // namespace

void Decoder::decodeRegion(Region &region, ArrayRef<Slot> results) {
  if (region.hasOneBlock())
    decodeBlock(region.front(), results);
  else if (!region.empty())
    ControlFlowGraph(*this, results).decode(region);
}

/// The operation that means the same as a function of the device libs, if any.
static std::string operationFor(func::CallOp call) {
  StringRef name = call.getCallee();
  if (!name.consume_front("__ocml_") || call.getNumResults() != 1 ||
      !isa<FloatType>(call.getType(0)) ||
      !llvm::all_of(call.getOperandTypes(),
                    [&](Type type) { return type == call.getType(0); }))
    return "";
  name = name.rsplit('_').first;
  unsigned arity =
      llvm::StringSwitch<unsigned>(name)
          .Cases({"atan2", "copysign", "fmax", "fmin", "fmod", "pow"}, 2)
          .Case("fma", 3)
          .Case("sincos", 0)
          .Default(1);
  if (arity != call.getNumOperands())
    return "";
  return llvm::StringSwitch<std::string>(name)
      .Case("fabs", "math.absf")
      .Case("fmax", "arith.maxnumf")
      .Case("fmin", "arith.minnumf")
      .Case("fmod", "arith.remf")
      .Case("pow", "math.powf")
      .Case("rint", "math.roundeven")
      .Default(("math." + name).str());
}

static void decodeCall(Decoder &d, func::CallOp op) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
      op, op.getCalleeAttr());
  if (!callee || callee.isExternal()) {
    std::string same = operationFor(op);
    if (!OperationTable::get().handlers.contains(same))
      return d.refuse("of '" + op.getCallee() + "', which has no body here");
    return d.decodeAs(same);
  }
  d.emit([&function = d.functionFor(callee), site = d.site(),
          arguments = d.slots(op.getOperands()),
          results = d.slots(op.getResults())](Workgroup &group) {
    group.call(function, arguments, results, site);
  });
}

void addControlOps(OperationTable &table) {
  table.add(
      [](Decoder &d, scf::IfOp op) { emitIf(d, d.slot(op.getCondition())); });
  table.add(decodeIndexSwitch);
  table.add(decodeFor);
  table.add(decodeWhile);
  table.add(decodeParallel);
  table.add(decodeForall);
  table.add(decodeCall);
  table.add({"scf.execute_region", "memref.alloca_scope"},
            [](Decoder &d, Operation *op) {
              d.decodeRegion(op->getRegion(0), d.slots(op->getResults()));
            });
  table.add([](Decoder &d, cf::AssertOp op) {
    d.check(d.slot(op.getArg()),
            [text = op.getMsg()](ArrayRef<uint64_t> holds) {
              return holds[0] ? "" : ("assertion failed: " + text).str();
            });
  });
  table.add({"ub.unreachable"}, [](Decoder &d, Operation *) {
    d.check({},
            [](ArrayRef<uint64_t>) { return "this is marked unreachable"; });
  });
}

} // namespace hsaco::reference
