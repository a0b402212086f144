// Lowers gpu.subgroup_mma_* to MFMA and WMMA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_SUBGROUPMATRIX_H
#define HSACO_LIB_CONVERSION_SUBGROUPMATRIX_H

#include "hsaco/Target/Chip.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace hsaco {

/// Also makes `converter` turn a `!gpu.mma_matrix` into one lane's elements.
/// Adds nothing for a chip without matrix cores.
void populateSubgroupMatrixPatterns(mlir::LLVMTypeConverter &converter,
                                    mlir::RewritePatternSet &patterns,
                                    const Chip &chip, unsigned waveSize);

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_SUBGROUPMATRIX_H
