// The part of the conversion to LLVM that host and device code share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_CORETOLLVM_H
#define HSACO_LIB_CONVERSION_CORETOLLVM_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Transforms/DialectConversion.h"

namespace hsaco {

/// For arith, cf, complex, func, index, math, memref, ub and vector.
void populateCoreToLLVMPatterns(const mlir::LLVMTypeConverter &converter,
                                mlir::RewritePatternSet &patterns);
void populateGenericAtomicPattern(const mlir::LLVMTypeConverter &converter,
                                  mlir::RewritePatternSet &patterns);

/// Asks each other loaded dialect for its `ConvertToLLVMPatternInterface`.
void populateInterfacePatterns(mlir::ConversionTarget &target,
                               mlir::LLVMTypeConverter &converter,
                               mlir::RewritePatternSet &patterns);
/// The names of the dialects that `populateInterfacePatterns` would ask now.
std::string describeInterfaces(mlir::MLIRContext *context);
/// Makes each of those load the dialects that its patterns need.
void registerInterfaceLoader(mlir::DialectRegistry &registry);

/// Runs the last conversion, and reports each operation that it leaves behind.
/// `place` completes "cannot be lowered for ...".
mlir::LogicalResult convertToLLVM(mlir::Operation *root,
                                  const mlir::ConversionTarget &target,
                                  const mlir::FrozenRewritePatternSet &patterns,
                                  llvm::StringRef place, bool avoidMiscompiles);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_CORETOLLVM_H
