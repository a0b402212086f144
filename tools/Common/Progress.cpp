// A line on the terminal that shows how a long compile is going.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Progress.h"

#include "llvm/Support/Process.h"

#include <atomic>
#include <cstdio>
#include <future>
#include <mutex>
#include <thread>

namespace hsaco {
namespace {

class ProgressLine {
public:
  explicit ProgressLine(size_t total)
      : total(total), painter([this] { paint(); }) {}
  ~ProgressLine() {
    finished.set_value();
    painter.join();
  }

  /// Returns whether that was the last.
  bool advance() { return ++done >= total; }

private:
  void paint() {
    constexpr const char *clearLine = "\r\033[K";
    unsigned seconds = 0;
    while (end.wait_for(std::chrono::seconds(1)) == std::future_status::timeout)
      std::fprintf(stderr, "%scompiling: %zu of %zu code objects done, %u s",
                   clearLine, done.load(), total, ++seconds);
    if (seconds)
      std::fputs(clearLine, stderr);
  }

  size_t total;
  std::atomic<size_t> done = 0;
  std::promise<void> finished;
  std::future<void> end = finished.get_future();
  std::thread painter;
};

std::mutex mutex;
std::unique_ptr<ProgressLine> line;

} // namespace

ProgressStep::ProgressStep(size_t total) {
  std::lock_guard lock(mutex);
  if (!line && llvm::sys::Process::StandardErrIsDisplayed())
    line = std::make_unique<ProgressLine>(total);
}

ProgressStep::~ProgressStep() {
  std::lock_guard lock(mutex);
  if (line && line->advance())
    line.reset();
}

} // namespace hsaco
