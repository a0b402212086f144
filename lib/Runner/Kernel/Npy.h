// NumPy's .npy files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNNER_KERNEL_NPY_H
#define HSACO_LIB_RUNNER_KERNEL_NPY_H

#include "Array.h"

namespace hsaco {

/// Reads format versions 1 to 3, in either byte order and either element order.
/// NumPy has no bf16, so that is the two-byte void type, as ml_dtypes saves it.
llvm::Expected<Array> readNpy(llvm::StringRef contents);

void writeNpy(const Array &array, llvm::raw_ostream &out);

} // namespace hsaco

#endif // HSACO_LIB_RUNNER_KERNEL_NPY_H
