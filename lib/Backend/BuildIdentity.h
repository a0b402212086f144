// Tells builds of this program and of LLVM apart.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_BUILDIDENTITY_H
#define HSACO_LIB_BACKEND_BUILDIDENTITY_H

#include <string>

namespace hsaco {

/// The build ids of the file that holds this code and of the LLVM and MLIR
/// libraries in the process. A file without one gives its size and time.
std::string buildIdentity();

/// The size and modification time of a file.
std::string fileIdentity(const std::string &path);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_BUILDIDENTITY_H
