// Binds a launch's arguments, and spreads its blocks over the cores.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decoder.h"

#include "llvm/Support/Threading.h"

#include <thread>

using namespace llvm;

namespace hsaco::reference {

namespace {
struct Kernel {
  Program program;
  /// One for each core that has been used. They keep their slots and buffers.
  std::vector<std::unique_ptr<Workgroup>> workgroups;
};

/// A `gpu.module`, or a launch body, which gets a module of its own.
struct Module {
  Globals globals;
  /// Whether the device may have written its globals on its own.
  bool isStale = false;
};
} // namespace

struct Interpreter::State {
  Module &moduleOf(mlir::Operation *kernel) {
    bool isBody = kernel->getName().getStringRef() == "gpu.launch";
    return modules[isBody ? kernel : kernel->getParentOp()];
  }
  Kernel &decode(mlir::Operation *op) {
    auto [entry, isNew] = kernels.try_emplace(op);
    Program &program = entry->second.program;
    if (isNew) {
      program.options = options;
      program.globals = &moduleOf(op).globals;
      decodeKernel(op, program);
    }
    return entry->second;
  }

  Options options;
  std::map<mlir::Operation *, Module> modules;
  std::map<mlir::Operation *, Kernel> kernels;
};

Interpreter::Interpreter(const Options &options) : state(new State{options}) {}
Interpreter::~Interpreter() = default;

const std::optional<Finding> &
Interpreter::findUnsupported(mlir::Operation *kernel) {
  return state->decode(kernel).program.unsupported;
}

void Interpreter::forgetGlobalsOf(mlir::Operation *kernel) {
  state->moduleOf(kernel).isStale = true;
}

/// What a memref's descriptor reaches, its aligned pointer included.
static AddressRange extentOf(ArrayRef<uint64_t> descriptor,
                             const Parameter &parameter) {
  int64_t least = descriptor[1], greatest = descriptor[1];
  for (unsigned axis = 0; axis < parameter.rank; ++axis) {
    int64_t size = descriptor[2 + axis];
    int64_t stride = descriptor[2 + parameter.rank + axis];
    if (size <= 0)
      return {descriptor[0], descriptor[0]};
    int64_t &end = stride < 0 ? least : greatest;
    end = end + uint64_t(size - 1) * stride;
  }
  return {descriptor[0] +
              uint64_t(std::min<int64_t>(least, 0)) * parameter.elementBytes,
          descriptor[0] + uint64_t(std::max<int64_t>(greatest + 1, 0)) *
                              parameter.elementBytes};
}

static unsigned wordCount(const Parameter &parameter) {
  return parameter.isMemRef ? 2 + 2 * parameter.rank : parameter.scalarCount;
}

/// Arguments that overlap share one buffer.
static void addBuffers(Execution::State &execution) {
  struct Use {
    AddressRange range;
    unsigned elementBytes;
    bool isWritten;
  };
  SmallVector<Use> uses;
  ArrayRef<uint64_t> words = execution.launch.arguments;
  for (const Parameter &parameter : execution.program.parameters) {
    if (parameter.isMemRef)
      uses.push_back({execution.memory.allocationAt(words[0]).value_or(
                          extentOf(words, parameter)),
                      parameter.type.bytes(), parameter.mayBeWritten});
    words = words.drop_front(wordCount(parameter));
  }
  sort(uses, [](const Use &a, const Use &b) {
    return a.range.begin < b.range.begin;
  });
  for (size_t i = 0; i < uses.size();) {
    Use all = uses[i];
    for (++i; i < uses.size() && (uses[i].range.begin < all.range.end ||
                                  uses[i].range.begin == all.range.begin);
         ++i)
      all = {{all.range.begin, std::max(all.range.end, uses[i].range.end)},
             std::min(all.elementBytes, uses[i].elementBytes),
             all.isWritten || uses[i].isWritten};
    if (all.range.size() >> 40) {
      execution.finding = {Finding::Kind::Unsupported,
                           execution.program.sites[1].op,
                           "an argument claims to span over 1 TiB"};
      return;
    }
    Buffer &buffer =
        execution.addBuffer(all.range, all.elementBytes, !all.isWritten);
    // So that a store which only the device makes shows, wherever it lands.
    constexpr uint64_t smallBuffer = 256 << 10;
    for (uint64_t at = 0;
         all.isWritten && buffer.size <= smallBuffer && at < buffer.size;
         at += Page::maxBytes)
      buffer.pageAt(at);
  }
}

static void bindArguments(Execution::State &execution) {
  ArrayRef<uint64_t> words = execution.launch.arguments;
  std::vector<Scalar> &slots = execution.arguments;
  for (const Parameter &parameter : execution.program.parameters) {
    ArrayRef<uint64_t> own = words.take_front(wordCount(parameter));
    words = words.drop_front(own.size());
    if (parameter.isMemRef) {
      Buffer &buffer =
          *std::prev(execution.buffers.upper_bound(own[0]))->second;
      slots.insert(slots.end(), {{reinterpret_cast<uintptr_t>(&buffer)},
                                 {own[0] - buffer.address},
                                 {buffer.size}});
    }
    for (uint64_t word : own.drop_front(parameter.isMemRef))
      slots.push_back({parameter.isMemRef ? word : parameter.type.wrap(word)});
  }
}

/// The end of a launch orders all of its accesses before those of the next.
static void carryOver(Module &module) {
  for (auto &[op, buffer] : module.globals) {
    if (!buffer || buffer->isReadOnly)
      continue;
    if (module.isStale)
      buffer->isUncertain = true;
    buffer->forEachPage([](Page &page, uint64_t) {
      page.reads = page.writes = page.atomics = {};
      page.atomicSums.clear();
      // Its site is one of another kernel.
      for (Doubt &doubt : page.doubts)
        if (doubt.isUndefined())
          doubt = Doubt::undefined(doubt.cause(), 0);
    });
  }
}

static void runBlocks(Kernel &kernel, Execution::State &execution) {
  const Launch &launch = execution.launch;
  unsigned threadCount = launch.block[0] * launch.block[1] * launch.block[2];
  static const unsigned cores = hardware_concurrency().compute_thread_count();
  kernel.workgroups.resize(cores);

  std::atomic<uint64_t> next = 0;
  auto work = [&](unsigned core, std::function<void()> onPoll) {
    std::unique_ptr<Workgroup> &group = kernel.workgroups[core];
    if (!group || group->threadCount != threadCount || group->clock.now >> 31)
      group = std::make_unique<Workgroup>(kernel.program, threadCount);
    group->beginLaunch(execution, std::move(onPoll));
    for (uint64_t id;
         !group->isStopped && (id = next++) < execution.firstStoppedBlock;)
      group->runBlock(id);
  };

  // A launch that is over in a moment is not worth starting threads for.
  std::vector<std::thread> helpers;
  auto poll = [&] {
    using namespace std::chrono;
    if (launch.onProgress)
      launch.onProgress(std::min<uint64_t>(next, execution.blockCount) - 1,
                        execution.blockCount);
    if (!helpers.empty() || next >= execution.blockCount ||
        steady_clock::now() - execution.start < microseconds(500))
      return;
    uint64_t count = std::min<uint64_t>(cores, execution.blockCount);
    for (unsigned core = 1; core < count; ++core)
      helpers.emplace_back(work, core, nullptr);
  };
  work(0, std::ref(poll));
  for (std::thread &helper : helpers)
    helper.join();
}

Execution Interpreter::run(mlir::Operation *op, const Launch &launch,
                           DeviceMemory &memory) {
  Kernel &kernel = state->decode(op);
  auto execution =
      std::make_unique<Execution::State>(kernel.program, launch, memory);
  execution->finding = kernel.program.unsupported;
  if (execution->blockCount >> 32)
    execution->finding = {Finding::Kind::Unsupported, op,
                          "the grid has 2^32 blocks or more"};
  if (!execution->finding)
    addBuffers(*execution);
  if (!execution->finding) {
    bindArguments(*execution);
    carryOver(state->moduleOf(op));
    if (kernel.program.usesAtomicResults)
      execution->releases =
          std::vector<std::atomic<uint32_t>>(execution->blockCount);
    runBlocks(kernel, *execution);
  }
  if (!execution->finding)
    execution->checkOutputs();
  if (execution->finding)
    forgetGlobalsOf(op);
  return Execution(std::move(execution));
}

} // namespace hsaco::reference
