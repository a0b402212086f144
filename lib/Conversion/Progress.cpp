// A line on the terminal that shows how a long compile is going.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Progress.h"

#include "llvm/Support/Process.h"

#include <cstdio>

namespace hsaco {

Progress::Progress(size_t total) {
  if (!llvm::sys::Process::StandardErrIsDisplayed())
    return;
  painter = std::thread([this, total, end = finished.get_future()] {
    constexpr const char *clearLine = "\r\033[K";
    unsigned seconds = 0;
    while (end.wait_for(std::chrono::seconds(1)) == std::future_status::timeout)
      std::fprintf(stderr, "%scompiling: %zu of %zu code objects done, %u s",
                   clearLine, done.load(), total, ++seconds);
    if (seconds)
      std::fputs(clearLine, stderr);
  });
}

Progress::~Progress() {
  finished.set_value();
  if (painter.joinable())
    painter.join();
}

} // namespace hsaco
