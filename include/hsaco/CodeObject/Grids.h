// The grid sizes that are compiled into kernels, which AMD's metadata lacks.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_GRIDS_H
#define HSACO_CODEOBJECT_GRIDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <string>
#include <vector>

namespace hsaco {

struct RequiredGrid {
  llvm::StringRef kernel;
  /// Workgroups in x, y and z.
  std::array<uint32_t, 3> blocks;
};

/// The section that holds them. Other loaders ignore it.
constexpr llvm::StringLiteral gridSection = ".hsaco.grids";

/// The contents of that section, with a format version.
std::string encodeGrids(llvm::ArrayRef<RequiredGrid> grids);
/// The names refer to `section`.
llvm::Expected<std::vector<RequiredGrid>> decodeGrids(llvm::StringRef section);

} // namespace hsaco

#endif // HSACO_CODEOBJECT_GRIDS_H
