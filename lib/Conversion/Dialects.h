// The dialects that lowering makes operations of.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_DIALECTS_H
#define HSACO_LIB_CONVERSION_DIALECTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace hsaco {

/// Adds them with their translations to LLVM IR. A pass loads all of these.
void registerLoweringDialects(mlir::DialectRegistry &registry);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_DIALECTS_H
