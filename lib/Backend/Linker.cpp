// Chooses the linker, and runs it when it is an executable.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Linker.h"

#include "hsaco/Backend/Files.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace hsaco;

// ROCr looks symbols up in .symtab, so nothing here may strip it.
static constexpr const char *linkFlags[] = {"-shared", "--no-undefined",
                                            "--threads=1", "--error-limit=5"};

Expected<std::string> hsaco::findLinker(StringRef requested) {
  if (requested.empty() && HSACO_HAVE_LLD)
    return "";
  if (requested.empty()) {
    for (StringRef name : {"ld.lld-22", "ld.lld"})
      if (ErrorOr<std::string> path = sys::findProgramByName(name))
        return *path;
    return makeError(
        "linking needs lld, which is neither built in nor on the PATH: "
        "install lld-22, name it with linker=, or use test-mode=true");
  }
  ErrorOr<std::string> path = sys::findProgramByName(requested);
  if (!path || !sys::fs::can_execute(*path))
    return makeError("the linker '{0}' is not an executable file", requested);
  return *path;
}

static Expected<std::string> linkWithExecutable(ArrayRef<std::string> objects,
                                                StringRef linker) {
  SmallString<128> folder;
  if (std::error_code error =
          sys::fs::createUniqueDirectory("hsaco-link", folder))
    return makeError("cannot make a temporary folder for the linker: {0}",
                     error.message());
  scope_exit cleanUp([&] { (void)sys::fs::remove_directories(folder); });

  std::string output = (folder + "/out.hsaco").str(),
              log = (folder + "/log").str();
  std::vector<std::string> words{linker.str()};
  // The program `lld` serves every platform, and must be told which.
  if (StringRef name = sys::path::filename(linker);
      name == "lld" || name.starts_with("lld-"))
    append_values(words, "-flavor", "gnu");
  append_range(words, linkFlags);
  append_values(words, "-o", output);
  for (auto [index, object] : enumerate(objects)) {
    words.push_back((folder + "/" + Twine(index) + ".o").str());
    if (Error error = writeFile(words.back(), object))
      return error;
  }

  std::string reason;
  int status = sys::ExecuteAndWait(linker, to_vector_of<StringRef>(words),
                                   std::nullopt, {"", log, log}, 0, 0, &reason);
  if (status != 0) {
    if (auto text = MemoryBuffer::getFile(log))
      reason += (*text)->getBuffer().take_front(1000).trim();
    return makeError("the linker '{0}' failed with status {1}: {2}", linker,
                     status, reason);
  }
  auto linked = MemoryBuffer::getFile(output);
  if (!linked || (*linked)->getBuffer().empty())
    return makeError("the linker '{0}' wrote no output", linker);
  return (*linked)->getBuffer().str();
}

Expected<std::string> hsaco::linkObjects(ArrayRef<std::string> objects,
                                         StringRef linker) {
#if HSACO_HAVE_LLD
  if (linker.empty())
    return linkInProcess(objects, linkFlags);
#endif
  return linkWithExecutable(objects, linker);
}
