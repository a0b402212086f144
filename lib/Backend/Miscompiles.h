// Steers code past mistakes of LLVM 22's AMDGPU code generator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_MISCOMPILES_H
#define HSACO_LIB_BACKEND_MISCOMPILES_H

namespace llvm {
class Module;
} // namespace llvm

namespace hsaco {

/// Run it just before code generation, when no pass can bring the patterns
/// back.
void avoidMiscompiles(llvm::Module &module);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_MISCOMPILES_H
