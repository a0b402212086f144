// The threads of one block, which run each step together.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workgroup.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <thread>

using namespace llvm;

namespace hsaco::reference {

constexpr unsigned maxCallDepth = 2000;
constexpr size_t maxFrameBytes = size_t(2) << 30;

std::string print(uint64_t bits, ScalarType type) {
  return type.format ? type.format->print(bits)
                     : std::to_string(type.bits == 1 ? int64_t(bits)
                                                     : type.toSigned(bits));
}

std::string Execution::State::describeThread(uint32_t block,
                                             unsigned thread) const {
  std::array<uint32_t, 3> blockAt = delinearize(block, launch.grid),
                          threadAt = delinearize(thread, launch.block);
  return formatv("block ({0}), thread ({1})", iterator_range(blockAt),
                 iterator_range(threadAt));
}

Finding Execution::State::describeUndefined(SiteId site, const Twine &what,
                                            Doubt doubt, uint32_t block,
                                            unsigned thread) const {
  auto detail = [&](StringRef before) {
    return doubt.detail() ? (before + Twine(*doubt.detail())).str() : "";
  };
  StringRef source = "poison";
  std::string origin;
  switch (doubt.cause()) {
  case Cause::UnwrittenGlobal:
  case Cause::UnwrittenLocal:
    source = "memory that was never written";
    origin =
        "the uninitialised value was read here" + detail(", at byte offset ");
    break;
  case Cause::InactiveLane:
    source = "a value from an inactive lane";
    origin = "the inactive lane" + detail(" ") + " was read here";
    break;
  case Cause::OutOfBounds:
    source = "an element outside its memref";
    origin = "it was read here" + detail(", at index ");
    break;
  case Cause::Poison:
    origin = "the poison was made here" + detail(", from index ");
    break;
  case Cause::Overflow:
    origin = "this overflowed, which its flags rule out" +
             detail("; its last operand was ");
    break;
  case Cause::Shift:
    origin = "this shift" + detail(" by ") + " is not less than the width";
    break;
  case Cause::Inexact:
    origin = "this is marked exact, but dropped bits" + detail(" of ");
    break;
  case Cause::FloatRange:
    origin = "this float" + detail(" near ") + " does not fit the integer";
    break;
  case Cause::NotFinite:
    origin = "this met a NaN or an infinity, which its flags rule out";
    break;
  }
  Finding finding{
      Finding::Kind::Undefined, program.sites[site].op,
      (what + " depends on " + source + ", in " + describeThread(block, thread))
          .str()};
  if (doubt.site())
    finding.notes.push_back({program.sites[doubt.site()].op, origin});
  return finding;
}

Workgroup::Workgroup(const Program &program, unsigned threadCount)
    : program(program), threadCount(threadCount),
      waveSize(program.options.waveSize),
      // Slots a power of two apart would compete for the same cache sets.
      pitch(threadCount < 64 ? threadCount : threadCount + 4),
      frames(program.functions.size()), callsUnderWay(program.functions.size()),
      allThreads(to_vector_of<uint16_t>(seq(threadCount))) {
  clock.release.resize(threadCount);
  clock.acquire.resize(threadCount);
}

Workgroup::~Workgroup() = default;

Workgroup::Frame *Workgroup::frameFor(const Function &function, SiteId site) {
  std::deque<Frame> &ofFunction = frames[function.id];
  if (callsUnderWay[function.id] < ofFunction.size())
    return &ofFunction[callsUnderWay[function.id]];
  size_t count = function.slotCount * pitch;
  if (frameBytes + count * sizeof(Scalar) > maxFrameBytes) {
    giveUp(site, "the values of one block would take over 2 GiB");
    return nullptr;
  }
  frameBytes += count * sizeof(Scalar);
  Frame &created = ofFunction.emplace_back();
  created.slots.resize(count);
  for (auto [slot, value] : function.constants)
    std::fill_n(&created.slots[slot * pitch], threadCount, value);
  return &created;
}

void Workgroup::beginLaunch(Execution::State &state,
                            std::function<void()> callback) {
  execution = &state;
  onPoll = std::move(callback);
  blockId = 0;
  isStopped = false;
  threadIds.resize(threadCount);
  for (auto [thread, ids] : enumerate(threadIds))
    ids = delinearize(thread, state.launch.block);
  // Dynamic shared memory may have another size now.
  shared.erase(nullptr);
  frame = frameFor(program.functions.front(), 1);
  if (!frame)
    return;
  slots = frame->slots.data();
  for (auto [slot, value] : enumerate(state.arguments))
    std::fill_n((*this)[slot], threadCount, value);
}

void Workgroup::runBlock(uint32_t id) {
  blockId = id;
  blockIds = delinearize(id, execution->launch.grid);
  clock.barrier[0] = clock.barrier[1] = clock.blockStart = ++clock.now;
  clock.firstAcquire = 0;
  isAllUncertain = false;
  for (auto &[key, buffer] : shared) {
    buffer->forget(0, buffer->size);
    buffer->isUncertain = false;
  }
  for (std::deque<Frame> &ofFunction : frames)
    for (Frame &each : ofFunction)
      for (auto &[key, buffer] : each.privates)
        buffer->isUncertain = false;
  run(program.functions.front().body, allThreads);
  poll(1);
}

void Workgroup::run(const Steps &steps, Threads threads) {
  if (threads.empty())
    return;
  SaveAndRestore outer(active, threads);
  for (const Step &step : steps) {
    if (isStopped)
      return;
    step(*this);
  }
}

void Workgroup::copy(Slot to, Slot from, unsigned count) {
  for (unsigned i = 0; i < count; ++i) {
    Scalar *target = (*this)[to + i];
    const Scalar *source = (*this)[from + i];
    if (active.size() == threadCount)
      std::copy_n(source, threadCount, target);
    else
      for (unsigned thread : active)
        target[thread] = source[thread];
  }
}

void Workgroup::call(const Function &callee, ArrayRef<Slot> arguments,
                     ArrayRef<Slot> results, SiteId site) {
  if (callDepth == maxCallDepth)
    return giveUp(site, "calls nest over " + Twine(maxCallDepth) + " deep");
  Frame *inner = frameFor(callee, site);
  if (!inner || !mayContinue(site))
    return;
  for (auto [index, slot] : enumerate(arguments))
    for (unsigned thread : active)
      inner->slots[index * pitch + thread] = (*this)[slot][thread];
  {
    SaveAndRestore outerFrame(frame, inner);
    SaveAndRestore outerSlots(slots, inner->slots.data());
    SaveAndRestore depth(callDepth, callDepth + 1);
    SaveAndRestore calls(callsUnderWay[callee.id],
                         callsUnderWay[callee.id] + 1);
    run(callee.body, active);
  }
  for (auto [index, slot] : enumerate(results))
    for (unsigned thread : active)
      (*this)[slot][thread] =
          inner->slots[(arguments.size() + index) * pitch + thread];
}

void Workgroup::forEachWave(function_ref<void(unsigned, Threads)> visit) {
  for (Threads rest = active; !rest.empty() && !isStopped;) {
    unsigned first = alignDown(rest.front(), waveSize);
    Threads wave = rest.take_while(
        [&](unsigned thread) { return thread < first + waveSize; });
    visit(first, wave);
    rest = rest.drop_front(wave.size());
  }
}

Buffer &Workgroup::sharedBuffer(const void *key, uint64_t size) {
  std::unique_ptr<Buffer> &buffer = shared[key];
  if (!buffer)
    buffer = std::make_unique<Buffer>(Space::Workgroup, size);
  if (isAllUncertain)
    buffer->isUncertain = true;
  return *buffer;
}

Buffer &Workgroup::privateBuffer(const void *key, uint64_t size) {
  std::unique_ptr<Buffer> &buffer = frame->privates[key];
  if (!buffer)
    buffer = std::make_unique<Buffer>(Space::Private, size * threadCount);
  if (isAllUncertain)
    buffer->isUncertain = true;
  return *buffer;
}

void Workgroup::markAllUncertain() {
  if (std::exchange(isAllUncertain, true))
    return;
  for (auto &[key, buffer] : shared)
    buffer->isUncertain = true;
  for (std::deque<Frame> &ofFunction : frames)
    for (Frame &each : ofFunction)
      for (auto &[key, buffer] : each.privates)
        buffer->isUncertain = true;
  execution->markAllUncertain();
}

void Workgroup::poll(SiteId site) {
  isStopped |= blockId >= execution->firstStoppedBlock;
  double limit = execution->launch.timeoutSeconds;
  if (limit && std::chrono::steady_clock::now() - execution->start >
                   std::chrono::duration<double>(limit))
    giveUp(site, formatv("interpreting it took over {0} s", limit));
  if (onPoll)
    onPoll();
}

/// A block that runs on another core gets some seconds to do what is waited
/// for. A thread of this block cannot, since it waits for the loop to end.
void Workgroup::noteWait(SiteId loop, uint64_t turn) {
  constexpr uint64_t patience = 1 << 16, milliseconds = 3000;
  if (turn < patience)
    return;
  if (turn > patience + milliseconds ||
      execution->firstStoppedBlock < execution->blockCount)
    return giveUp(loop, "this loop seems to wait for another thread, and the "
                        "interpreter runs a block's threads in step");
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void Workgroup::stop(Finding finding) {
  if (std::exchange(isStopped, true))
    return;
  std::lock_guard lock(execution->mutex);
  // A bug of the kernel's says more than that the interpreter gave up.
  auto rank = [](const Finding &finding, uint64_t block) {
    return std::pair(finding.kind != Finding::Kind::Undefined, block);
  };
  if (!execution->finding ||
      rank(finding, blockId) <
          rank(*execution->finding, execution->firstStoppedBlock))
    execution->finding = std::move(finding);
  if (blockId < execution->firstStoppedBlock)
    execution->firstStoppedBlock = blockId;
}

void Workgroup::fail(SiteId site, unsigned thread, const Twine &message,
                     std::vector<Finding::Note> notes) {
  if (!isStopped)
    stop(
        {Finding::Kind::Undefined, program.sites[site].op,
         (message + ", in " + execution->describeThread(blockId, thread)).str(),
         std::move(notes)});
}

void Workgroup::failUndefined(SiteId site, unsigned thread, const Twine &what,
                              Doubt doubt) {
  if (!isStopped)
    stop(execution->describeUndefined(site, what, doubt, blockId, thread));
}

void Workgroup::giveUp(SiteId site, const Twine &reason) {
  stop({Finding::Kind::Unsupported, program.sites[site].op, reason.str()});
}

bool Workgroup::requireConverged(SiteId site, const Twine &what,
                                 StringRef group, Threads arrived,
                                 unsigned first, unsigned count) {
  count = std::min(count, threadCount - first);
  if (arrived.size() == count)
    return true;
  unsigned absent = first;
  while (binary_search(arrived, absent))
    ++absent;
  stop(
      {Finding::Kind::Undefined, program.sites[site].op,
       formatv("only {0} of the {1}'s {2} threads reach this {3} together; {4} "
               "does not",
               arrived.size(), group, count, what,
               execution->describeThread(blockId, absent))});
  return false;
}

} // namespace hsaco::reference
