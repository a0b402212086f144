// Tells device code that is not compiled yet from other files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_SOURCE_H
#define HSACO_CODEOBJECT_SOURCE_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace hsaco {

enum class SourceKind { LlvmIr, Bitcode, Assembly };

/// Goes by the contents, and for text also by the extension of `fileName`. None
/// for anything else, such as MLIR or a code object.
std::optional<SourceKind> identifySource(llvm::StringRef bytes,
                                         llvm::StringRef fileName = "");

/// The rest of the first line of `text` that starts with `words`, indentation
/// aside.
std::optional<llvm::StringRef> findLine(llvm::StringRef text,
                                        llvm::StringRef words);

} // namespace hsaco

#endif // HSACO_CODEOBJECT_SOURCE_H
