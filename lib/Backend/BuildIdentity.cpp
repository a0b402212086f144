// Reads build ids from the loaded files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BuildIdentity.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

#include <link.h>

using namespace llvm;

std::string hsaco::fileIdentity(const std::string &path) {
  sys::fs::file_status status;
  if (sys::fs::status(path, status))
    return path;
  return formatv("{0} {1}", status.getSize(),
                 status.getLastModificationTime().time_since_epoch().count());
}

static StringRef findBuildId(StringRef notes) {
  ElfW(Nhdr) header;
  while (notes.size() >= sizeof(header)) {
    memcpy(&header, notes.data(), sizeof(header));
    notes = notes.substr(sizeof(header) + alignTo(header.n_namesz, 4));
    if (header.n_type == NT_GNU_BUILD_ID)
      return notes.take_front(header.n_descsz);
    notes = notes.substr(alignTo(header.n_descsz, 4));
  }
  return "";
}

static int addFile(dl_phdr_info *file, size_t, void *identity) {
  StringRef name = sys::path::filename(file->dlpi_name);
  bool matters = name.starts_with("libLLVM") || name.starts_with("libMLIR") ||
                 name.starts_with("liblld");
  StringRef buildId;
  for (const ElfW(Phdr) &segment :
       ArrayRef(file->dlpi_phdr, file->dlpi_phnum)) {
    uintptr_t start = file->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD)
      matters |=
          reinterpret_cast<uintptr_t>(&addFile) - start < segment.p_memsz;
    if (segment.p_type == PT_NOTE && buildId.empty())
      buildId =
          findBuildId({reinterpret_cast<const char *>(start), segment.p_memsz});
  }
  if (matters)
    *static_cast<std::string *>(identity) +=
        buildId.empty() ? hsaco::fileIdentity(name.empty() ? "/proc/self/exe"
                                                           : file->dlpi_name)
                        : buildId.str();
  return 0;
}

std::string hsaco::buildIdentity() {
  std::string identity = LLVM_VERSION_STRING;
  dl_iterate_phdr(addFile, &identity);
  return identity;
}
