// A thread that runs workgroups.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A worker runs one workgroup after another, so memory does not depend on the
// grid. Only when a workgroup sleeps or takes very long, and so may be waiting
// for a later one, do more become resident beside it.

#include "Dispatch/DeadlockWatch.h"
#include "Reports/Report.h"
#include "System.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace hsaco::emulator::hsa {
namespace {

/// Budgets in wave-instructions. A launch's oldest resident gets most of each
/// turn, so that workgroups which are merely long finish one by one.
constexpr uint64_t turnBudget = 100'000, youngerBudget = 2'000;
/// After this many with no workgroup finished, one more becomes resident.
constexpr uint64_t stallBudget = 1'000'000;

struct Resident {
  std::unique_ptr<Workgroup> workgroup;
  std::array<uint32_t, 3> id;
};

/// This worker's part of a launch.
struct Share {
  std::shared_ptr<Launch> launch;
  /// Claimed workgroups that have not started.
  uint64_t next = 0, end = 0;
  bool isExhausted = false;
  /// Oldest first.
  SmallVector<Resident, 1> residents;
  uint64_t stalledFor = 0;
  DeadlockWatch deadlocks;
  Statistics statistics;
  std::optional<Failure> failure;

  bool isOver() const {
    return launch->isCancelled || (isExhausted && residents.empty());
  }
};

class Worker {
public:
  Worker(System &system, uint32_t waves)
      : system(system), reader(*system.memory), freeWaves(waves) {}
  void run();

private:
  /// These return false if nothing happened but waiting.
  bool runRound();
  bool takeTurn(Share &share);
  bool admit(Share &share);
  Workgroup::Status resume(Share &share, size_t index, uint64_t budget);
  void retire(Share &share, size_t index);
  MaybeRefusal reasonToStop(Share &share) const;
  bool canAdmit(const Share &share) const {
    return !share.isExhausted && share.launch->wavesPerWorkgroup <= freeWaves;
  }

  System &system;
  Memory::Reader reader;
  uint32_t freeWaves;
  SmallVector<Share, 0> shares;
  std::vector<std::unique_ptr<Workgroup>> spare;
};

} // namespace

/// Starts the next workgroup, if there is one and room for it.
bool Worker::admit(Share &share) {
  Launch &launch = *share.launch;
  if (!canAdmit(share))
    return false;
  if (share.next == share.end) {
    // Runs of neighbours keep workers out of each other's cache lines. A grid
    // that could be resident as a whole is dealt singly, as it may need to be.
    uint64_t count = 1;
    if (launch.workgroups > maxResidentWaves / launch.wavesPerWorkgroup)
      count = std::clamp<uint64_t>(
          launch.workgroups / (64 * system.options.threads), 1, 64);
    uint64_t first =
        launch.nextWorkgroup.fetch_add(count, std::memory_order_relaxed);
    share.isExhausted = first >= launch.workgroups;
    if (share.isExhausted)
      return false;
    share.next = first;
    share.end = std::min(first + count, launch.workgroups);
  }
  if (spare.empty())
    spare.push_back(std::make_unique<Workgroup>());
  share.residents.push_back(
      {std::move(spare.back()), launch.workgroupId(share.next++)});
  spare.pop_back();
  freeWaves -= launch.wavesPerWorkgroup;
  share.residents.back().workgroup->start(launch.dispatch,
                                          share.residents.back().id);
  return true;
}

void Worker::retire(Share &share, size_t index) {
  std::unique_ptr<Workgroup> &workgroup = share.residents[index].workgroup;
  share.statistics += workgroup->statistics();
  spare.push_back(std::move(workgroup));
  share.residents.erase(share.residents.begin() + index);
  freeWaves += share.launch->wavesPerWorkgroup;
  share.stalledFor = 0;
}

Workgroup::Status Worker::resume(Share &share, size_t index, uint64_t budget) {
  Resident &resident = share.residents[index];
  Workgroup::Status status = resident.workgroup->run(budget);
  if (status == Workgroup::Status::Finished) {
    retire(share, index);
  } else if (status == Workgroup::Status::Paused) {
    share.stalledFor += budget;
  } else if (status == Workgroup::Status::Faulted) {
    share.launch->isCancelled = true;
    share.failure =
        describeFault(*share.launch, *resident.workgroup, resident.id);
  }
  return status;
}

bool Worker::takeTurn(Share &share) {
  bool progressed = false;
  uint64_t end = share.statistics.instructions + turnBudget;
  while (share.statistics.instructions < end && !share.launch->isCancelled &&
         (!share.residents.empty() || admit(share))) {
    Workgroup::Status status = resume(share, 0, turnBudget);
    progressed |= status != Workgroup::Status::Waiting;
    if (status != Workgroup::Status::Finished)
      break;
  }
  for (size_t index = 1;
       index < share.residents.size() && !share.launch->isCancelled;) {
    Workgroup::Status status = resume(share, index, youngerBudget);
    progressed |= status != Workgroup::Status::Waiting;
    index += status != Workgroup::Status::Finished;
  }
  if (!share.launch->isCancelled &&
      (!progressed || share.stalledFor >= stallBudget)) {
    share.stalledFor = 0;
    progressed |= admit(share);
  }
  return progressed;
}

MaybeRefusal Worker::reasonToStop(Share &share) const {
  Launch &launch = *share.launch;
  if (launch.code.object->isUnloaded)
    return launch.refusal(
        HSA_STATUS_ERROR_INVALID_CODE_OBJECT,
        "its executable was destroyed before the dispatch had completed");
  double limit = system.options.timeoutSeconds;
  if (limit > 0 &&
      std::chrono::duration<double>(Clock::now() - launch.startTime).count() >
          limit) {
    char seconds[32];
    std::snprintf(seconds, sizeof(seconds), "%g", limit);
    return launch.refusal(HSA_STATUS_ERROR,
                          Twine("timeout: it has not finished after ") +
                              seconds + " s");
  }
  SmallVector<uint64_t> repeats;
  if (!canAdmit(share))
    for (const Resident &resident : share.residents)
      repeats.push_back(resident.workgroup->repeats());
  return share.deadlocks.check(launch, repeats);
}

bool Worker::runRound() {
  bool progressed = false;
  // Newest first, so that a missing barrier bit shows.
  for (size_t index = shares.size(); index--;) {
    std::lock_guard reading(reader);
    Share &share = shares[index];
    Launch &launch = *share.launch;
    if (!launch.code.object->isUnloaded)
      progressed |= takeTurn(share);
    if (!share.isOver()) {
      MaybeRefusal reason = reasonToStop(share);
      if (!reason)
        continue;
      launch.isCancelled = true;
      share.failure = share.residents.empty()
                          ? Failure{*reason}
                          : describeStop(launch, *share.residents[0].workgroup,
                                         share.residents[0].id, *reason);
    }
    while (!share.residents.empty())
      retire(share, share.residents.size() - 1);
    share.deadlocks.finish(launch);
    system.scheduler.leave(launch, share.statistics, std::move(share.failure),
                           shares.size() == 1);
    shares.erase(shares.begin() + index);
    progressed = true;
  }
  return progressed;
}

void Worker::run() {
  uint64_t version = 0;
  unsigned idleRounds = 0;
  for (;;) {
    if (shares.empty() || system.scheduler.version() != version) {
      if (shares.empty() && spare.size() > 1)
        spare.resize(1);
      SmallVector<std::shared_ptr<Launch>> joined;
      if (!system.scheduler.join(version, shares.empty(), joined))
        return;
      for (std::shared_ptr<Launch> &launch : joined)
        shares.emplace_back().launch = std::move(launch);
    }
    // Waves that sleep wait for another thread, which may need this CPU.
    constexpr unsigned eagerRounds = 200;
    if (runRound())
      idleRounds = 0;
    else if (++idleRounds < eagerRounds)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(1us *
                                  std::min(idleRounds - eagerRounds, 500u));
  }
}

void runWorker(System &system, unsigned index) {
  // Whole compute units, so that a grid which fits the GPU fits on every host.
  uint32_t units = (computeUnits + index) / system.options.threads;
  Worker(system, units * wavesPerComputeUnit).run();
}

} // namespace hsaco::emulator::hsa
