// What every tool does with its flags and its errors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_COMMON_COMMANDLINE_H
#define HSACO_TOOLS_COMMON_COMMANDLINE_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace hsaco {

/// Parses the flags, or exits. `--help` prints `help`, which is the tool's one
/// screen with an example, and `--version` the versions. LLVM's own
/// flags still work, and `--help-hidden` lists them.
void parseCommandLine(int argc, char **argv, llvm::StringRef help);

/// Prints each error as "error: ...", and checks that standard output took all
/// that was written. Returns the exit status.
int finishTool(llvm::Error error);

} // namespace hsaco

#endif // HSACO_TOOLS_COMMON_COMMANDLINE_H
