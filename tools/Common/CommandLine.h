// What every tool does with its flags and its errors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_COMMON_COMMANDLINE_H
#define HSACO_TOOLS_COMMON_COMMANDLINE_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace hsaco {

/// Parses the flags, or exits. `--help` prints `help`, which is the tool's one
/// screen with an example, and `--version` the versions. LLVM's own
/// flags still work, and `--help-hidden` lists them. After one of `atFlags`,
/// such as "--arg", a word that starts with '@' is its value and not a response
/// file.
void parseCommandLine(int argc, char **argv, llvm::StringRef help,
                      llvm::ArrayRef<llvm::StringRef> atFlags = {});

/// Withdraws LLVM's own flag of this name, and returns the name.
llvm::StringRef takeFlagName(llvm::StringRef name);

/// Prints each error as "error: ...", and checks that standard output took all
/// that was written. Returns the exit status.
int finishTool(llvm::Error error);

/// Ends the process as `finishTool` says, without taking LLVM's and MLIR's data
/// apart first.
[[noreturn]] void exitTool(llvm::Error error);

/// Stands for errors that are on stderr already.
llvm::Error alreadyReported();

/// "-" is standard input. A large file is mapped, so no NUL follows its bytes.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readInput(llvm::StringRef path);

/// While it lives, a crash prints "error: MESSAGE (signal)" after what was
/// written to standard output, and exits with status 1. So does running out of
/// memory, with a message of its own.
class CrashMessage {
public:
  /// Decides whether the user is asked for a bug report.
  enum class Blame { Tool, InputOrTool, Input };
  explicit CrashMessage(const char *message, Blame blame = Blame::Tool);
  ~CrashMessage();

private:
  static void onCrash(int signal);

  const char *message;
  Blame blame;
  const CrashMessage *outer;
};

} // namespace hsaco

#endif // HSACO_TOOLS_COMMON_COMMANDLINE_H
