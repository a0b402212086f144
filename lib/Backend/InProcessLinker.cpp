// Runs lld as a library without disturbing its host.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Linker.h"
#include "ProcessHandlers.h"
#include "Recovery.h"

#include "hsaco/Backend/Files.h"
#include "hsaco/Target/Error.h"

#include "lld/Common/Driver.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/SaveAndRestore.h"

#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;

LLD_HAS_DRIVER(elf)

static thread_local bool insideLld = false;

// lld resets every command-line option of its host. The link of this library
// redirects that call, llvm::cl::ResetAllOptionOccurrences, to here.
extern "C" void __real__ZN4llvm2cl25ResetAllOptionOccurrencesEv();
extern "C" void __wrap__ZN4llvm2cl25ResetAllOptionOccurrencesEv() {
  if (!insideLld)
    __real__ZN4llvm2cl25ResetAllOptionOccurrencesEv();
}

static std::mutex lldMutex;

// A child must not inherit a link that is half done.
[[maybe_unused]] static const int forkHandlers =
    pthread_atfork([] { lldMutex.lock(); }, [] { lldMutex.unlock(); },
                   [] { lldMutex.unlock(); });

static Error runLld(ArrayRef<const char *> arguments) {
  // Ahead of the lock: `fork` takes both mutexes, in either order.
  RecoveryScope recovery;
  std::lock_guard lock(lldMutex);
  SaveAndRestore strategy(parallel::strategy);
  SaveAndRestore inside(insideLld, true);
  std::string messages;
  raw_string_ostream stream(messages);
  lld::Result result{1, false};
  Error crash = runRecoverably([&] {
    result =
        lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}});
  });
  // lld asks not to be run after a crash, but the ELF linker keeps
  // all its state in a context, and the next link makes a new one.
  if (crash || result.retCode == 0)
    return crash;

  // The lines that start with ">>>" name descriptors, which mean nothing later.
  Error errors = Error::success();
  for (StringRef line : split(messages, '\n'))
    if (line.consume_front("ld.lld: error: "))
      errors =
          joinErrors(std::move(errors), makeError("linking failed: {0}", line));
  return errors ? std::move(errors) : makeError("linking failed");
}

static std::string pathOf(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

static Error systemError() {
  return makeError("cannot pass the object to the linker: {0}",
                   errnoAsErrorCode().message());
}

/// Reads from `pipe` until `finished` is signalled and nothing is left. The
/// pipe may never end, since a process that was forked meanwhile holds it open.
static void drain(int pipe, int finished, std::string &bytes) {
  std::array<pollfd, 2> events{{{pipe, POLLIN, 0}, {finished, POLLIN, 0}}};
  std::array<char, 1 << 16> chunk;
  for (bool isLast = false; !isLast;) {
    isLast = poll(events.data(), events.size(), -1) > 0 && events[1].revents;
    for (ssize_t size; (size = read(pipe, chunk.data(), chunk.size())) > 0;)
      bytes.append(chunk.data(), size);
  }
}

Expected<std::string> hsaco::linkInProcess(ArrayRef<std::string> objects,
                                           ArrayRef<const char *> flags) {
  SmallVector<int> descriptors;
  scope_exit closeAll([&] { for_each(descriptors, close); });
  std::vector<std::string> paths;
  for (const std::string &object : objects) {
    int input = memfd_create("hsaco-object", MFD_CLOEXEC);
    if (input < 0)
      return systemError();
    descriptors.push_back(input);
    if (Error error = writeAll(input, object))
      return makeError("cannot pass the object to the linker: {0}",
                       toString(std::move(error)));
    paths.push_back(pathOf(input));
  }

  // Given a memfd, lld would make a temporary file beside it; not for a pipe.
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
    return systemError();
  append_range(descriptors, ends);
  int finished = descriptors.emplace_back(eventfd(0, EFD_CLOEXEC));
  if (finished < 0)
    return systemError();

  // lld opens this anew, and so it blocks where our own ends do not.
  std::string output = pathOf(ends[1]);
  SmallVector<const char *> arguments{"ld.lld", "-o", output.c_str()};
  append_range(arguments, flags);
  for (const std::string &path : paths)
    arguments.push_back(path.c_str());
  // lld frees its input sections only when its thread ends.
  std::optional<Error> linkError;
  std::thread linker([&] {
    linkError.emplace(runLld(arguments));
    eventfd_write(finished, 1);
  });
  std::string linked;
  drain(ends[0], finished, linked);
  linker.join();
  if (*linkError)
    return std::move(*linkError);
  return linked;
}
