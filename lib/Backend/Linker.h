// Links relocatable objects into a code object with lld.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_LINKER_H
#define HSACO_LIB_BACKEND_LINKER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace hsaco {

/// The path of the lld executable to run, or empty if lld is built in and
/// `requested` (a path or a program name) is empty.
llvm::Expected<std::string> findLinker(llvm::StringRef requested);

/// `linker` comes from `findLinker`. Thread-safe.
llvm::Expected<std::string> linkObjects(llvm::ArrayRef<std::string> objects,
                                        llvm::StringRef linker);

/// Runs lld as a library, with no file on disk. Only where HSACO_HAVE_LLD.
llvm::Expected<std::string> linkInProcess(llvm::ArrayRef<std::string> objects,
                                          llvm::ArrayRef<const char *> flags);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_LINKER_H
