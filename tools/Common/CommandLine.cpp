// What every tool does with its flags and its errors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine.h"

#include "hsaco/Target/Error.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <cstdio>

using namespace llvm;

/// LLVM suggests the nearest of all its options, however far that is.
static bool isFarSuggestion(StringRef line, StringRef complaint) {
  auto quoted = [](StringRef text) {
    return text.split('\'').second.split('\'').first;
  };
  return line.starts_with("Did you mean") &&
         quoted(line).edit_distance(quoted(complaint)) > 3;
}

namespace {
/// LLVM lets one-letter flags be run together, so its own `-h` would match the
/// start of any mistyped word. This names a flag without that.
struct UngroupedName {
  StringRef name;
  void apply(cl::Option &option) const { option.ArgStr = name; }
};
} // namespace

static std::vector<std::string> joinAtValues(ArrayRef<char *> words,
                                             ArrayRef<StringRef> atFlags) {
  std::vector<std::string> joined;
  for (StringRef word : words) {
    auto follows = [&](StringRef flag) {
      return joined.back() == flag || joined.back() == flag.drop_front();
    };
    if (!joined.empty() && word.starts_with("@") && any_of(atFlags, follows))
      joined.back() += ("=" + word).str();
    else
      joined.push_back(word.str());
  }
  return joined;
}

void hsaco::parseCommandLine(int argc, char **argv, StringRef help,
                             ArrayRef<StringRef> atFlags) {
  // A closed pipe is then an error like any other, not a signal.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  StringRef tool = sys::path::filename(argv[0]);
  for (StringRef word : ArrayRef(argv + 1, argv + argc)) {
    if (word == "--")
      break;
    if (word == "--help" || word == "-help" || word == "-h" || word == "--h")
      outs() << help.ltrim('\n');
    else if (word == "--version" || word == "-version")
      outs() << tool << " " HSACO_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
    else
      continue;
    std::exit(finishTool(Error::success()));
  }

  static cl::opt<bool> shortHelp(UngroupedName{"h"}, cl::ReallyHidden);
  // Some options keep pointers into their words.
  static const std::vector<std::string> words =
      joinAtValues({argv, size_t(argc)}, atFlags);
  auto pointers = map_to_vector(
      words, [](const std::string &word) { return word.c_str(); });
  std::string complaints;
  raw_string_ostream stream(complaints);
  if (cl::ParseCommandLineOptions(pointers.size(), pointers.data(), "",
                                  &stream))
    return;
  // LLVM prints a bad value's complaint itself, and leaves the others to us.
  std::string prefix = (tool + ": ").str();
  SmallVector<StringRef> lines;
  for (StringRef line : split(complaints, '\n')) {
    line.consume_front(prefix);
    if (!line.empty() &&
        (lines.empty() || !isFarSuggestion(line, lines.back())))
      lines.push_back(line.split("  Try: ").first);
  }
  WithColor::error() << (lines.empty() ? "bad command line" : join(lines, " "))
                     << " (see " << tool << " --help)\n";
  std::exit(1);
}

StringRef hsaco::takeFlagName(StringRef name) {
  if (cl::Option *existing = cl::getRegisteredOptions().lookup(name))
    existing->removeArgument();
  return name;
}

int hsaco::finishTool(Error error) {
  int status = error ? 1 : 0;
  outs().flush();
  handleAllErrors(std::move(error), [](const ErrorInfoBase &info) {
    if (!info.message().empty())
      WithColor::error() << info.message() << '\n';
  });
  if (outs().has_error()) {
    WithColor::error() << "cannot write to standard output: "
                       << outs().error().message() << '\n';
    outs().clear_error();
    status = 1;
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) {
    WithColor::error() << "cannot write to standard output\n";
    status = 1;
  }
  return status;
}

void hsaco::exitTool(Error error) { std::_Exit(finishTool(std::move(error))); }

Error hsaco::alreadyReported() { return createStringError(""); }

Expected<std::unique_ptr<MemoryBuffer>> hsaco::readInput(StringRef path) {
  if (path.empty())
    return makeError(
        "no input file; name one, or '-' for standard input (see --help)");
  // Some devices never end.
  if (sys::fs::get_file_type(path) == sys::fs::file_type::character_file &&
      path != "/dev/stdin")
    return makeError("cannot read '{0}': it is a device, not a file", path);
  ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFileOrSTDIN(
      path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return makeError("cannot read '{0}': {1}", path, file.getError().message());
  return std::move(*file);
}
