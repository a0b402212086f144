// Finds the libraries that are installed beside the runtime.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OwnLibraries.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>
#include <link.h>

using namespace llvm;

/// The folder of the program or shared library that holds this code.
static std::string ownFolder() {
  Dl_info info;
  link_map *binary = nullptr;
  dladdr1(reinterpret_cast<void *>(&ownFolder), &info,
          reinterpret_cast<void **>(&binary), RTLD_DL_LINKMAP);
  bool isLibrary = binary && binary->l_name[0];
  SmallString<256> path;
  if (sys::fs::real_path(isLibrary ? binary->l_name : "/proc/self/exe", path))
    return ".";
  return sys::path::parent_path(path).str();
}

Expected<std::string> hsaco::findOwnLibrary(StringRef what, const Twine &file) {
  std::string folder = ownFolder();
  for (StringRef step : {"", "../lib"}) {
    SmallString<256> path(folder);
    sys::path::append(path, step, file);
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    if (sys::fs::exists(path))
      return std::string(path);
  }
  return makeError("cannot find {0}: there is no {1} in {2} or {2}/../lib",
                   what, file.str(), folder);
}
