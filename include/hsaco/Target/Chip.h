// The AMD GPU processors and their limits.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TARGET_CHIP_H
#define HSACO_TARGET_CHIP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace hsaco {

/// The most work-items in one workgroup, on every chip.
constexpr unsigned maxBlockSize = 1024;

/// A processor (gfx942) or a generic target (gfx11-generic). There is one
/// instance of each, so addresses can be compared.
struct Chip {
  llvm::StringRef name;
  /// The EF_AMDGPU_MACH field of `e_flags`.
  unsigned elfMachine;
  /// The ISA version: gfx90a is 9, 0, 10.
  unsigned major, minor, stepping;
  /// The generic target whose code also runs here, or empty.
  llvm::StringRef generic;
  bool hasXnack, hasSramEcc;
  /// False before gfx900 and for chips that LLVM has dropped: their code
  /// objects can only be read.
  bool isCompilable;

  bool isGeneric() const { return name.ends_with("-generic"); }
  bool isGfx125x() const { return major == 12 && minor == 5; }
  /// gfx908, gfx90a and gfx94x to gfx950, which have matrix cores and AGPRs.
  bool isCdna() const {
    return major == 9 && (minor >= 4 || stepping == 8 || stepping == 10);
  }
  /// Whether `gpu.subgroup_mma_*` can be compiled for it.
  bool hasSubgroupMatrices() const {
    return isCdna() || (major >= 11 && !isGfx125x());
  }
  bool supportsWaveSize(unsigned lanes) const {
    return lanes == 32 ? major >= 10 : lanes == 64 && !isGfx125x();
  }
  unsigned defaultWaveSize() const { return major >= 10 ? 32 : 64; }
  /// The most workgroup memory (LDS) of one workgroup.
  uint32_t maxLdsBytes() const;
  /// The most private memory (scratch) of one work-item.
  uint32_t maxPrivateBytes(unsigned waveSize) const;

  static llvm::ArrayRef<Chip> all();
  /// Null if the machine is unknown.
  static const Chip *fromElfMachine(unsigned machine);
  /// Ignores case. The error for an unknown name suggests the nearest one.
  static llvm::Expected<const Chip &> fromName(llvm::StringRef name);
};

} // namespace hsaco

#endif // HSACO_TARGET_CHIP_H
