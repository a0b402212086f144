// Gives the waves of a workgroup their turns.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Emulator/Isa/Workgroup.h"
#include "Decode/CodeCache.h"
#include "Decode/OperationTable.h"
#include "Exec/SpinDetector.h"
#include "Exec/Turn.h"
#include "Exec/WaveStart.h"
#include "Observers/ObserverSet.h"
#include "llvm/ADT/ScopeExit.h"

#include "llvm/Support/FormatVariadic.h"

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

using namespace llvm;
using namespace hsaco;
using namespace hsaco::emulator;

using State = Wave::State;

namespace {
/// Memory that only grows, and whose pages cost nothing until they are touched.
class Storage {
public:
  uint8_t *reserve(size_t size) {
    if (size > capacity) {
      bytes.reset(new uint64_t[divideCeil(size, 8)]);
      capacity = size;
    }
    return reinterpret_cast<uint8_t *>(bytes.get());
  }

private:
  std::unique_ptr<uint64_t[]> bytes;
  size_t capacity = 0;
};

/// Lane kernels need the host's default arithmetic, which a library built with
/// -ffast-math may have changed for the whole process.
class DefaultFloatEnvironment {
public:
#ifdef __x86_64__
  DefaultFloatEnvironment() {
    if (isChanged())
      _mm_setcsr(usual);
  }
  ~DefaultFloatEnvironment() {
    if (isChanged())
      _mm_setcsr(saved);
  }

private:
  static constexpr unsigned usual = 0x1f80, exceptionFlags = 0x3f;
  bool isChanged() const { return (saved & ~exceptionFlags) != usual; }
  unsigned saved = _mm_getcsr();
#else
  DefaultFloatEnvironment() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved); }

private:
  std::fenv_t saved;
#endif
};
} // namespace

struct Workgroup::Impl {
  bool setUp();
  bool refuse(std::string why);
  void takeTurn(Wave &wave);
  /// After every wave has had a turn. Nothing means that they can go on.
  std::optional<Status> endRound();
  Status deadlock(Wave &wave, std::string why);
  MutableArrayRef<Wave> activeWaves() const { return {waves.get(), waveCount}; }

  Group group;
  std::array<uint32_t, 3> size{};
  bool isSetUp = false, hasFaulted = false;
  WaveStart waveStart;
  std::unique_ptr<Wave[]> waves;
  unsigned waveCapacity = 0, waveCount = 0, nextWave = 0;
  Storage lds, scratch;
  ObserverSet observers;
  SpinDetector spins;
};

bool Workgroup::Impl::refuse(std::string why) {
  group.fault = Fault{Fault::Kind::BadDescriptor, std::move(why)};
  hasFaulted = true;
  return false;
}

bool Workgroup::Impl::setUp() {
  const Dispatch &dispatch = *group.dispatch;
  Program::Impl &program = dispatch.program->impl();
  group.traits = &program.table.traits;
  group.host = program.table.host;
  uint64_t threads = 1;
  for (unsigned i = 0; i < 3; ++i) {
    uint64_t first = uint64_t(group.id[i]) * dispatch.workgroupSize[i],
             grid = dispatch.gridSize[i];
    size[i] = std::min<uint64_t>(dispatch.workgroupSize[i],
                                 grid - std::min(first, grid));
    threads = SaturatingMultiply<uint64_t>(threads, size[i]);
  }
  if (!threads || threads > maxBlockSize)
    return refuse(formatv("a workgroup cannot have {0} work-items", threads));
  if (std::string problem =
          waveStart.prepare(dispatch, *group.traits, group.regions);
      !problem.empty())
    return refuse(std::move(problem));
  unsigned lanes = waveStart.lanes;
  group.observers = observers.select(dispatch, lanes, group.host);
  CodeCache &code = program.cache({lanes, !group.observers.empty()});
  const Instruction *entry = code.at(waveStart.entry);
  if (!entry)
    return refuse(formatv("the kernel's entry at {0:x} is outside the program",
                          waveStart.entry));

  group.ldsBytes = dispatch.ldsBytes;
  group.lds = lds.reserve(alignTo(dispatch.ldsBytes, 4));
  std::fill_n(reinterpret_cast<uint32_t *>(group.lds),
              divideCeil(dispatch.ldsBytes, 4), poisonWord);
  group.statistics.waves = group.liveWaves = waveCount =
      divideCeil(threads, lanes);
  group.wavesAtBarrier = group.barriers = nextWave = 0;

  // An odd number of cache lines keeps the lanes in different cache sets.
  size_t stride = waveStart.scratchBytes
                      ? alignTo(waveStart.scratchBytes, Wave::scratchGranule) |
                            Wave::scratchGranule
                      : 0;
  uint8_t *scratchBytes = scratch.reserve(stride * lanes * waveCount);
  if (waveCount > waveCapacity) {
    // Not value-initialised: most of the register file is never touched.
    waves.reset(new Wave[waveCount]);
    waveCapacity = waveCount;
  }
  for (unsigned i = 0; i < waveCount; ++i) {
    Wave &wave = waves[i];
    wave.group = &group;
    wave.id = i;
    wave.stop(State::Ready, entry);
    wave.barrierTicket = 0;
    wave.returnAddresses.clear();
    wave.scratch = scratchBytes + stride * lanes * i;
    wave.scratchBytes = waveStart.scratchBytes;
    wave.scratchStride = stride;
    wave.scratchPoisoned = 0;
    wave.code = &code;
    waveStart.initialize(wave, group.id, size);
  }
  for (Observer *observer : group.observers)
    observer->startWorkgroup(group, activeWaves());
  return isSetUp = true;
}

static const Instruction *runUnobserved(Wave &wave, const Instruction &inst) {
  return inst.run(wave, inst);
}

static bool mayLeaveBarrier(const Wave &wave) {
  return wave.state == State::AtBarrier &&
         wave.barrierTicket <= wave.group->barriers;
}

void Workgroup::Impl::takeTurn(Wave &wave) {
  if (mayLeaveBarrier(wave)) {
    wave.barrierTicket = 0;
    ++wave.resume;
  } else if (wave.state != State::Ready && wave.state != State::Sleeping) {
    return;
  }
  wave.state = State::Ready;
  group.statistics.instructions += group.observers.empty()
                                       ? runTurn<runUnobserved>(wave)
                                       : observers.runTurn(wave);
  hasFaulted = wave.state == State::Faulted;
}

Workgroup::Status Workgroup::Impl::deadlock(Wave &wave, std::string why) {
  wave.fail(*wave.resume, Fault::Kind::Deadlock, "deadlock: " + std::move(why));
  hasFaulted = true;
  return Status::Faulted;
}

std::optional<Workgroup::Status> Workgroup::Impl::endRound() {
  Wave *running = nullptr, *blocked = nullptr;
  bool allSleep = true;
  for (Wave &wave : reverse(activeWaves())) {
    bool isAwake = wave.state == State::Ready || mayLeaveBarrier(wave);
    allSleep &= !isAwake;
    if (isAwake || wave.state == State::Sleeping)
      running = &wave;
    else if (wave.state != State::Ended &&
             !(blocked && blocked->state == State::Halted))
      blocked = &wave;
  }
  if (!running)
    return deadlock(*blocked,
                    blocked->state == State::Halted
                        ? "a wave has halted itself"
                        : "a wave waits at a barrier that can never complete");
  if (spins.repeatsForever(group, activeWaves(), allSleep))
    return deadlock(
        *running,
        blocked ? "a wave loops forever while another waits for it at a barrier"
                : "the workgroup loops forever, and nothing outside it can end "
                  "the loop");
  return allSleep ? std::optional(Status::Waiting) : std::nullopt;
}

Workgroup::Workgroup() : impl(std::make_unique<Impl>()) {}
Workgroup::~Workgroup() = default;

void Workgroup::start(const Dispatch &dispatch, std::array<uint32_t, 3> id) {
  impl->group.dispatch = &dispatch;
  impl->group.statistics = {};
  impl->group.faultLane.reset();
  impl->group.id = id;
  impl->group.globalReads = 0;
  impl->spins.reset();
  impl->waveCount = 0;
  impl->isSetUp = impl->hasFaulted = false;
}

Workgroup::Status Workgroup::run(uint64_t budget) {
  Group &group = impl->group;
  group.regions.reset(group.dispatch->memory);
  if (impl->hasFaulted || (!impl->isSetUp && !impl->setUp()))
    return Status::Faulted;

  DefaultFloatEnvironment environment;
  scope_exit pause([&] {
    for (Observer *observer : group.observers)
      observer->pause();
  });
  uint64_t before = group.statistics.instructions;
  while (group.liveWaves) {
    if (impl->nextWave == impl->waveCount) {
      impl->nextWave = 0;
      if (std::optional<Status> status = impl->endRound())
        return *status;
    }
    if (group.statistics.instructions - before >= budget)
      return Status::Paused;
    impl->takeTurn(impl->waves[impl->nextWave++]);
    if (impl->hasFaulted)
      return Status::Faulted;
  }
  return Status::Finished;
}

const Fault &Workgroup::fault() const { return impl->group.fault; }
const Statistics &Workgroup::statistics() const {
  return impl->group.statistics;
}

uint64_t Workgroup::repeats() const { return impl->spins.repeats(); }

Position Workgroup::position() const {
  // A wave that runs says more than one that waits for it.
  auto interest = [](const Wave &wave) {
    return wave.state == State::Faulted     ? 3
           : wave.state == State::Ended     ? 0
           : wave.state == State::AtBarrier ? 1
                                            : 2;
  };
  ArrayRef<Wave> waves = impl->activeWaves();
  if (waves.empty())
    return {};
  const Wave &wave = *max_element(waves, [&](const auto &a, const auto &b) {
    return interest(a) < interest(b);
  });
  Position position;
  position.pc = wave.resume->pc;
  position.callers.assign(wave.returnAddresses.rbegin(),
                          wave.returnAddresses.rend());
  position.instruction = wave.code->textAt(position.pc);
  unsigned thread =
      wave.id * wave.lanes + impl->group.faultLane.value_or(
                                 wave.exec() ? countr_zero(wave.exec()) : 0);
  const std::array<uint32_t, 3> &size = impl->size;
  position.thread = {thread % size[0], thread / size[0] % size[1],
                     thread / size[0] / size[1]};
  return position;
}
