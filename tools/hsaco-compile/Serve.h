// Compiles for the Python package, which keeps this process between calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_HSACO_COMPILE_SERVE_H
#define HSACO_TOOLS_HSACO_COMPILE_SERVE_H

#include "llvm/Support/Error.h"

namespace hsaco {

/// Answers each request on standard input, until that is closed. The protocol
/// is private to this and python/hsaco/_workers.py.
llvm::Error serve();

} // namespace hsaco

#endif // HSACO_TOOLS_HSACO_COMPILE_SERVE_H
