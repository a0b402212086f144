// Stops a tool early, at a time limit or a signal, with no file half written.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Stopping.h"

#include "hsaco/Backend/Files.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <mutex>
#include <thread>

using namespace llvm;
using namespace hsaco;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

namespace {
/// Never destroyed: its thread runs until the process ends.
struct Watchdog {
  Seconds limit{0};
  std::once_flag started;
  std::mutex mutex;
  std::vector<TimedCompile *> running;
};
} // namespace

static Watchdog &watchdog() {
  static auto *instance = new Watchdog;
  return *instance;
}

static void onInterrupt(int signal) {
  stopWritingFiles();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

Error StopConditions::install() const {
  for (int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, onInterrupt) == SIG_IGN)
      std::signal(signal, SIG_IGN);

  StringRef source = "--compile-timeout";
  std::string text = compileTimeout;
  if (!compileTimeout.getNumOccurrences()) {
    source = "HSACO_COMPILE_TIMEOUT";
    text = sys::Process::GetEnv(source).value_or("");
    if (text.empty())
      text = "300";
  }
  double seconds = 0;
  if (text.empty() || !to_float(text, seconds) || !(seconds >= 0))
    return makeError("{0} is '{1}'; give seconds, or 0 for no limit", source,
                     text);
  watchdog().limit = Seconds(seconds);
  return Error::success();
}

/// LLVM cannot be asked to give up, so only the end of the process stops it.
void TimedCompile::watch() {
  Watchdog &dog = watchdog();
  while (true) {
    std::unique_lock lock(dog.mutex);
    auto oldest = min_element(dog.running, [](auto *a, auto *b) {
      return std::pair(a->extent, a->start) < std::pair(b->extent, b->start);
    });
    Seconds left = dog.limit;
    if (oldest != dog.running.end())
      left -= Clock::now() - (*oldest)->start;
    if (left.count() <= 0) {
      stopWritingFiles();
      WithColor::error() << "compiling " << (*oldest)->subject
                         << " took longer than the limit of "
                         << format("%g", dog.limit.count()) << " s\n";
      WithColor::note() << "--compile-timeout=SECONDS or HSACO_COMPILE_TIMEOUT "
                           "sets the limit, and 0 lifts it; a compile that "
                           "never ends is a bug in mlir-hsaco\n";
      std::_Exit(1);
    }
    lock.unlock();
    std::this_thread::sleep_for(std::min(left, Seconds(3600)));
  }
}

TimedCompile::TimedCompile(std::string subject, Extent extent)
    : subject(std::move(subject)), extent(extent), start(Clock::now()) {
  Watchdog &dog = watchdog();
  if (dog.limit.count() > 0)
    std::call_once(dog.started, [] { std::thread(watch).detach(); });
  std::lock_guard lock(dog.mutex);
  dog.running.push_back(this);
}

TimedCompile::~TimedCompile() {
  Watchdog &dog = watchdog();
  std::lock_guard lock(dog.mutex);
  erase(dog.running, this);
  for (TimedCompile *other : dog.running)
    if (other->extent == Whole)
      other->start = Clock::now();
}
