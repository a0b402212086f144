// Naming and writing of output files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Backend/Files.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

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

static std::error_code replaceFile(StringRef path, StringRef contents) {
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

Error hsaco::writeFile(StringRef path, StringRef contents) {
  std::error_code error;
  bool isPipeOrDevice = false;
  (void)sys::fs::is_other(path, isPipeOrDevice);
  if (path == "-" || isPipeOrDevice) {
    raw_fd_ostream stream(path, error);
    if (!error)
      error = finish(stream, contents);
  } else {
    error = replaceFile(path, contents);
  }
  if (error)
    return makeError("cannot write '{0}': {1}",
                     path == "-" ? "standard output" : path, error.message());
  return Error::success();
}
