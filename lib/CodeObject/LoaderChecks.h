// Checks everything that an HSA loader takes on trust.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CODEOBJECT_LOADERCHECKS_H
#define HSACO_LIB_CODEOBJECT_LOADERCHECKS_H

#include "ElfFile.h"
#include "hsaco/CodeObject/CodeObject.h"

namespace hsaco {

/// Checks the segments, symbols, relocations and kernel descriptors of a linked
/// object whose metadata is in `object`, and adds what they say to it.
llvm::Error checkForLoader(const ElfFile &file, CodeObject &object);

} // namespace hsaco

#endif // HSACO_LIB_CODEOBJECT_LOADERCHECKS_H
