// Finds the libraries that are installed beside the runtime.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_OWNLIBRARIES_H
#define HSACO_LIB_RUNTIME_OWNLIBRARIES_H

#include "llvm/Support/Error.h"

namespace hsaco {

/// `file` is relative to the lib folder. `what` is for the error.
llvm::Expected<std::string> findOwnLibrary(llvm::StringRef what,
                                           const llvm::Twine &file);

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_OWNLIBRARIES_H
