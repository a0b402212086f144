// Naming and writing of output files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Backend/Files.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

std::string hsaco::safeFileName(StringRef text) {
  std::string name;
  for (char c : text) {
    bool plain = isAlnum(c) || c == '_' ||
                 (!name.empty() && StringRef(".+-").contains(c));
    name += plain ? std::string(1, c) : "%" + toHex(StringRef(&c, 1));
  }
  constexpr size_t longest = 180;
  if (name.size() > longest)
    name = name.substr(0, longest) + "%" + utohexstr(xxh3_64bits(text));
  return name.empty() ? "%" : name;
}

static std::error_code finish(raw_fd_ostream &stream, StringRef contents) {
  stream << contents;
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

static std::string describe(std::error_code error) {
  rlimit limit{};
  if (error == std::errc::file_too_large &&
      getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    return formatv("{0} (ulimit -f allows files of {1} bytes)", error.message(),
                   limit.rlim_cur);
  return error.message();
}

Error hsaco::writeAll(int descriptor, StringRef contents) {
  raw_fd_ostream stream(descriptor, /*shouldClose=*/false);
  if (std::error_code error = finish(stream, contents))
    return makeError("{0}", describe(error));
  return Error::success();
}

static std::atomic<unsigned> writerCount = 0;
static std::atomic<bool> isStopped = false;

void hsaco::stopWritingFiles() {
  isStopped = true;
  // A stuck file system must not make the process unkillable.
  timespec millisecond{0, 1000000};
  for (unsigned waited = 0; writerCount && waited < 10000; ++waited)
    nanosleep(&millisecond, nullptr);
}

static std::error_code replaceFile(StringRef path, StringRef contents) {
  // Put off on this thread, where a handler could not wait for the write.
  sigset_t interrupts, previous;
  sigemptyset(&interrupts);
  for (int signal : {SIGINT, SIGTERM, SIGHUP})
    sigaddset(&interrupts, signal);
  pthread_sigmask(SIG_BLOCK, &interrupts, &previous);
  ++writerCount;
  scope_exit leave([&] {
    --writerCount;
    // The thread that stopped us ends the process, with its own status.
    while (isStopped)
      pause();
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  });
  if (isStopped)
    return std::make_error_code(std::errc::interrupted);

  // A rename would replace a link, not the file that it points to.
  SmallString<128> destination;
  if (sys::fs::real_path(path, destination))
    destination = path;
  std::string temporary;
  std::error_code error;
  int descriptor = -1;
  // Forked processes may draw the same random names.
  do {
    // Each '%' of a model is random, so the user's path cannot be one.
    SmallString<32> suffix;
    sys::fs::createUniquePath(".partial-%%%%%%%%", suffix,
                              /*MakeAbsolute=*/false);
    temporary = (destination + suffix).str();
    error =
        sys::fs::openFileForWrite(temporary, descriptor, sys::fs::CD_CreateNew);
  } while (error == std::errc::file_exists);
  if (error)
    return error;

  raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  error = finish(stream, contents);
  if (!error)
    error = sys::fs::rename(temporary, destination);
  if (error)
    (void)sys::fs::remove(temporary);
  return error;
}

/// Replacing a file makes some file systems flush it, which takes longer than
/// all the rest of a cached compile.
static bool touchIfEqual(const Twine &path, StringRef contents) {
  uint64_t size = 0;
  if (sys::fs::file_size(path, size) || size != contents.size())
    return false;
  ErrorOr<std::unique_ptr<MemoryBuffer>> old =
      MemoryBuffer::getFile(path, /*IsText=*/false,
                            /*RequiresNullTerminator=*/false,
                            /*IsVolatile=*/true);
  return old && (*old)->getBuffer() == contents &&
         utimensat(AT_FDCWD, path.str().c_str(), nullptr, 0) == 0;
}

Error hsaco::writeFile(StringRef path, StringRef contents) {
  std::error_code error;
  bool isPipeOrDevice = false;
  (void)sys::fs::is_other(path, isPipeOrDevice);
  if (path == "-" || isPipeOrDevice) {
    raw_fd_ostream stream(path, error);
    if (!error)
      error = finish(stream, contents);
  } else if (!touchIfEqual(path, contents)) {
    error = replaceFile(path, contents);
  }
  if (error)
    return makeError("cannot write '{0}': {1}",
                     path == "-" ? "standard output" : path, describe(error));
  return Error::success();
}
