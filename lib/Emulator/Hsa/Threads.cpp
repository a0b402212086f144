// Starting the emulator's threads, and waiting without a lock.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Threads.h"

#include "Options.h"

#include <cfenv>
#include <climits>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace hsaco::emulator::hsa {

void Event::notify() {
  ++changes;
  if (sleepers.load())
    syscall(SYS_futex, &changes, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void Event::wait(uint32_t seen, std::chrono::nanoseconds limit) {
  timespec time{limit / 1s, (limit % 1s).count()};
  ++sleepers;
  syscall(SYS_futex, &changes, FUTEX_WAIT_PRIVATE, seen, &time);
  --sleepers;
}

bool spinBriefly(llvm::function_ref<bool()> done) {
  Clock::time_point start = Clock::now();
  while (!done()) {
    Clock::duration spent = Clock::now() - start;
    if (spent > 100us)
      return false;
    // The thread that we wait for may need this CPU.
    if (spent > 5us || availableCpus() == 1)
      std::this_thread::yield();
  }
  return true;
}

static thread_local bool startedHere = false;

std::thread startThread(const char *name, std::function<void()> body) {
  return std::thread([name, body = std::move(body)] {
    startedHere = true;
    pthread_setname_np(pthread_self(), name);
    std::fesetenv(FE_DFL_ENV);
    body();
  });
}

bool isEmulatorThread() { return startedHere; }

} // namespace hsaco::emulator::hsa
