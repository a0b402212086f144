// Finds the options of LLVM that the process was given.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Backend/LlvmOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

#include <link.h>
#include <map>

using namespace llvm;

/// The load address of the executable or library that holds `address`.
static std::optional<uintptr_t> imageOf(const void *address) {
  struct Search {
    uintptr_t address;
    std::optional<uintptr_t> image;
  } search{reinterpret_cast<uintptr_t>(address), std::nullopt};
  dl_iterate_phdr(
      [](dl_phdr_info *image, size_t, void *data) -> int {
        auto &search = *static_cast<Search *>(data);
        for (const auto &segment :
             ArrayRef(image->dlpi_phdr, image->dlpi_phnum))
          if (segment.p_type == PT_LOAD &&
              search.address - image->dlpi_addr - segment.p_vaddr <
                  segment.p_memsz)
            search.image = image->dlpi_addr;
        return search.image.has_value();
      },
      &search);
  return search.image;
}

std::optional<std::string> hsaco::describeLlvmOptions() {
  // One table holds the tool's flags too. LLVM's are static objects of the
  // image that LLVM is in, as its general category is.
  std::optional<uintptr_t> llvmImage = imageOf(&cl::getGeneralCategory());
  std::map<StringRef, cl::Option *> given;
  for (const auto &[name, option] : cl::getRegisteredOptions())
    if (option->getNumOccurrences() && imageOf(option) == llvmImage)
      given[name] = option;
  if (given.empty())
    return "";

  // An option does not tell its value, so that comes from the command line.
  auto commandLine = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!commandLine)
    return std::nullopt;
  SmallVector<StringRef> words;
  (*commandLine)->getBuffer().split(words, '\0');
  std::string text;
  for (auto [name, option] : given) {
    int count = 0;
    for (size_t i = 1; i + 1 < words.size(); ++i) {
      StringRef word = words[i].ltrim('-');
      if (word.size() == words[i].size() || word.split('=').first != name)
        continue;
      ++count;
      text += word.str() + '\0';
      if (word == name && option->getValueExpectedFlag() == cl::ValueRequired)
        text += words[i + 1].str() + '\0';
    }
    if (count != option->getNumOccurrences())
      return std::nullopt;
  }
  return text;
}
