// Runs lld as a library without disturbing its host.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Linker.h"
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

static Error runLld(ArrayRef<const char *> arguments) {
  static std::mutex mutex;
  static bool canRun = true;
  std::lock_guard lock(mutex);
  if (!canRun)
    return makeError("the built-in linker crashed earlier in this process; "
                     "name another with linker=");

  SaveAndRestore strategy(parallel::strategy);
  SaveAndRestore inside(insideLld, true);
  std::string messages;
  raw_string_ostream stream(messages);
  lld::Result result{1, false};
  Error crash = runRecoverably([&] {
    result =
        lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}});
  });
  canRun = result.canRunAgain;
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

Expected<std::string> hsaco::linkInProcess(ArrayRef<std::string> objects,
                                           ArrayRef<const char *> flags) {
  SmallVector<int> inputs;
  scope_exit closeInputs([&] { for_each(inputs, close); });
  std::vector<std::string> paths;
  for (const std::string &object : objects) {
    int input = memfd_create("hsaco-object", MFD_CLOEXEC);
    if (input < 0)
      return systemError();
    inputs.push_back(input);
    if (Error error = writeAll(input, object))
      return makeError("cannot pass the object to the linker: {0}",
                       toString(std::move(error)));
    paths.push_back(pathOf(input));
  }

  // Given a memfd, lld would make a temporary file beside it; not for a pipe.
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return systemError();
  SmallString<0> linked;
  std::optional<Error> readError;
  std::thread reader(
      [&] { readError = sys::fs::readNativeFileToEOF(ends[0], linked); });

  std::string output = pathOf(ends[1]);
  SmallVector<const char *> arguments{"ld.lld", "-o", output.c_str()};
  append_range(arguments, flags);
  for (const std::string &path : paths)
    arguments.push_back(path.c_str());
  Error linkError = runLld(arguments);
  close(ends[1]);
  reader.join();
  close(ends[0]);
  if (Error error = joinErrors(std::move(linkError), std::move(*readError)))
    return error;
  return linked.str().str();
}
