// Assembly text in, relocatable object out.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_ASSEMBLER_H
#define HSACO_LIB_BACKEND_ASSEMBLER_H

#include "Recovery.h"

#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Target/TargetMachine.h"

namespace hsaco {

/// Errors go to `session`, with their lines.
std::string assembleObject(llvm::MemoryBufferRef text,
                           const llvm::TargetMachine &machine,
                           Session &session);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_ASSEMBLER_H
