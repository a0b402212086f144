// Reads the msgpack payload of an AMDGPU metadata note.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CODEOBJECT_METADATA_H
#define HSACO_LIB_CODEOBJECT_METADATA_H

#include "hsaco/CodeObject/CodeObject.h"

namespace hsaco {

/// Adds the note's kernels to `object`.
llvm::Error readMetadataNote(llvm::StringRef payload, CodeObject &object);

} // namespace hsaco

#endif // HSACO_LIB_CODEOBJECT_METADATA_H
