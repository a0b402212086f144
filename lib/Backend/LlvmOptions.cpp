// Sets LLVM's options for one compile, and finds those of the process.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Backend/LlvmOptions.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

#include <condition_variable>
#include <link.h>
#include <map>

using namespace llvm;
using namespace hsaco;

namespace {
/// Lets scopes in by the order of their arrival.
struct Gate {
  std::mutex mutex;
  std::condition_variable changed;
  uint64_t nextTicket = 0, servedTicket = 0, scopeCount = 0;
  /// What the scopes that are in have asked for, and the options that it set.
  std::vector<std::string> words;
  std::vector<cl::Option *> options;

  void restoreOptions() {
    for (cl::Option *option : std::exchange(options, {}))
      option->reset();
  }
};
} // namespace

static Gate &gate() {
  static auto *instance = new Gate;
  return *instance;
}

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

/// One table holds the tool's flags too. LLVM's are static objects of the image
/// that LLVM is in, as its general category is.
static bool belongsToLlvm(const cl::Option *option) {
  static std::optional<uintptr_t> image = imageOf(&cl::getGeneralCategory());
  return imageOf(option) == image;
}

static Error unknownOption(StringRef name) {
  std::pair<unsigned, StringRef> nearest{~0u, ""};
  for (const auto &[known, option] : cl::getRegisteredOptions())
    nearest = std::min(nearest, {name.edit_distance(known), known});
  return makeError("LLVM has no option '-{0}'{1}", name,
                   nearest.first && nearest.first <= name.size() / 3
                       ? "; did you mean '-" + nearest.second.str() + "'?"
                       : "");
}

static Error setOption(StringRef word, std::vector<cl::Option *> &changed) {
  auto [name, value] = word.trim().ltrim('-').split('=');
  // These end the process, or keep their value where a reset does not reach.
  if (is_contained({"h", "version", "print-options", "print-all-options"},
                   name) ||
      name.starts_with("help") || name.ends_with("regalloc") ||
      name.starts_with("pass-remarks"))
    return makeError("LLVM's option '-{0}' cannot be set for one compile",
                     name);
  cl::Option *option = cl::getRegisteredOptions().lookup(name);
  if (!option || !belongsToLlvm(option))
    return unknownOption(name);
  if (!is_contained(changed, option)) {
    if (option->getNumOccurrences())
      return makeError("LLVM's option '-{0}' is already set for the whole "
                       "process, so llvm-options cannot set it",
                       name);
    changed.push_back(option);
  }
  if (!word.contains('=') &&
      option->getValueExpectedFlag() == cl::ValueRequired)
    return makeError("LLVM's option '-{0}' needs a value, as in -{0}=VALUE",
                     name);
  if (option->addOccurrence(/*pos=*/0, name, value))
    return makeError("LLVM's option '-{0}' cannot be '{1}'", name, value);
  return Error::success();
}

Expected<std::unique_ptr<LlvmOptionScope>>
LlvmOptionScope::enter(ArrayRef<std::string> words) {
  Gate &in = gate();
  std::unique_lock lock(in.mutex);
  in.changed.wait(lock, [&, ticket = in.nextTicket++] {
    return ticket == in.servedTicket &&
           (!in.scopeCount || words.equals(in.words));
  });
  ++in.servedTicket;
  in.changed.notify_all();
  if (!in.scopeCount) {
    in.words = words;
    for (StringRef word : words) {
      if (Error error = setOption(word, in.options)) {
        in.restoreOptions();
        return error;
      }
    }
  }
  ++in.scopeCount;
  return std::unique_ptr<LlvmOptionScope>(new LlvmOptionScope);
}

LlvmOptionScope::~LlvmOptionScope() {
  Gate &in = gate();
  std::lock_guard lock(in.mutex);
  if (--in.scopeCount)
    return;
  in.restoreOptions();
  in.changed.notify_all();
}

std::optional<std::string> hsaco::describeLlvmOptions() {
  std::lock_guard lock(gate().mutex);
  std::map<StringRef, cl::Option *> given;
  for (const auto &[name, option] : cl::getRegisteredOptions())
    if (option->getNumOccurrences() && belongsToLlvm(option) &&
        !is_contained(gate().options, option))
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
