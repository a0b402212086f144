// The runner's side of --verify: its options, and progress on a terminal.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify.h"
#include "Common/CommandLine.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <chrono>

using namespace llvm;
using namespace hsaco;

/// The interpreter may be this many times as slow as the emulator.
constexpr double slowdown = 50;

namespace {
/// Shows nothing for a launch that takes under a second.
class ProgressLine {
public:
  void operator()(function_ref<std::string()> kernelName, uint64_t done,
                  uint64_t blocks) {
    constexpr const char *clearLine = "\r\033[K";
    if (!blocks) {
      if (std::exchange(secondsShown, 0))
        errs() << clearLine;
      start.reset();
      return;
    }
    auto now = std::chrono::steady_clock::now();
    start = start.value_or(now);
    int64_t seconds = (now - *start) / std::chrono::seconds(1);
    if (std::exchange(secondsShown, seconds) != seconds)
      errs() << clearLine << "verifying " << kernelName() << ": " << done
             << " of " << blocks << " blocks done, " << seconds << " s";
  }

private:
  std::optional<std::chrono::steady_clock::time_point> start;
  int64_t secondsShown = 0;
};
} // namespace

/// Those that a reproducer needs too: not the input, and not what picks out a
/// function or a kernel.
static std::string flagsToRepeat(ArrayRef<char *> words, StringRef chip) {
  std::string text;
  raw_string_ostream stream(text);
  bool namesChip = false;
  while (!words.empty()) {
    std::string word = words.consume_front();
    std::string name = StringRef(word).ltrim('-').split('=').first.str();
    if (word.size() < 2 || word.front() != '-')
      continue;
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (option && option->getValueExpectedFlag() == cl::ValueRequired &&
        word.find('=') == std::string::npos && !words.empty())
      word += std::string("=") + words.consume_front();
    namesChip |= name == "chip";
    if (is_contained(kernelFlags, name) || name == "e" ||
        name == "entry-point-result" ||
        StringRef(word).find_first_of("\r\n") != StringRef::npos)
      continue;
    stream << ' ';
    sys::printArg(stream, word, /*Quote=*/false);
  }
  return namesChip ? text : text + " --chip=" + chip.str();
}

Expected<VerifyOptions> hsaco::verifyOptions(mlir::ModuleOp program,
                                             const CompileOptions &compile,
                                             const DeviceOptions &device,
                                             ArrayRef<char *> words) {
  VerifyOptions options;
  if (Error error = meaningOf(program, compile).moveInto(options.meaning))
    return error;
  options.timeoutSeconds = slowdown * device.timeoutSeconds;
  options.flags = flagsToRepeat(words, compile.chips.front());
  options.reproducerFolder = compile.dumpDir;
  if (sys::Process::StandardErrIsDisplayed())
    options.onProgress = ProgressLine();
  options.onError = [] { exitTool(alreadyReported()); };
  return options;
}
