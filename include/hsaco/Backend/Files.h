// Naming and writing of output files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_FILES_H
#define HSACO_BACKEND_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace hsaco {

/// A file name for any text, and a different one for each: characters that are
/// not plain become `%XX`, and the end of a very long text becomes a hash.
std::string safeFileName(llvm::StringRef text);

/// Writes the file whole or not at all. "-" is standard output.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents);

/// For a process that is about to end: waits until no `writeFile` has a
/// temporary file, and holds back later calls for good. A signal handler may
/// call it.
void stopWritingFiles();

/// Writes all of `contents` to an open file. The error is only the reason.
llvm::Error writeAll(int descriptor, llvm::StringRef contents);

} // namespace hsaco

#endif // HSACO_BACKEND_FILES_H
