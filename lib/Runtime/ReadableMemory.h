// Sizes an image from a pointer alone, without ever faulting.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_READABLEMEMORY_H
#define HSACO_LIB_RUNTIME_READABLEMEMORY_H

#include "llvm/Support/Error.h"

#include <cstdint>

namespace hsaco {

/// The largest image that can be given without its size.
constexpr uint64_t maxUnsizedImageBytes = uint64_t(16) << 30;

enum class MappingSource {
  /// The PROCMAP_QUERY ioctl, whose cost does not grow with the number of
  /// mappings. Linux before 6.11 lacks it, and gets `Text`.
  Query,
  /// The text of /proc/self/maps.
  Text,
};

/// The size that the image's headers give. They may span readable mappings that
/// follow each other without a gap and belong to the same file, or to none:
/// mbind, mprotect and madvise cut one allocation into such pieces.
llvm::Expected<uint64_t>
measureImageAt(const void *image, MappingSource source = MappingSource::Query);

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_READABLEMEMORY_H
