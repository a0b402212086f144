// How many waves of a kernel fit on one SIMD.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TARGET_WAVELIMIT_H
#define HSACO_TARGET_WAVELIMIT_H

#include "hsaco/Target/Chip.h"

namespace hsaco {

/// What each wave or workgroup of a kernel holds while it is resident.
struct WaveResources {
  unsigned waveSize;
  /// `vgprs` includes AGPRs where they share a file.
  uint64_t vgprs, sgprs;
  uint64_t ldsBytes, blockSize;
};

struct WaveLimit {
  unsigned waves, maxWaves;
  /// "vgprs", "sgprs" or "lds"; empty if the SIMD is full.
  llvm::StringRef cause;
};

WaveLimit limitWaves(const Chip &chip, const WaveResources &resources);

} // namespace hsaco

#endif // HSACO_TARGET_WAVELIMIT_H
