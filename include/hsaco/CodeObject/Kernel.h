// What a code object says about one kernel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_KERNEL_H
#define HSACO_CODEOBJECT_KERNEL_H

#include "hsaco/CodeObject/KernargLayout.h"
#include "hsaco/Target/Chip.h"

#include <array>
#include <optional>

namespace hsaco {

struct Kernel {
  /// Init and fini kernels run an object's global constructors and destructors.
  enum class Kind { Normal, Init, Fini };

  std::string name;
  /// The descriptor's symbol: usually the name with ".kd".
  std::string symbol;
  Kind kind = Kind::Normal;
  KernargLayout kernargs;

  /// Static workgroup memory of one workgroup.
  uint32_t ldsBytes = 0;
  /// Private memory of one work-item; only a floor with a dynamic stack.
  uint32_t scratchBytes = 0;
  bool usesDynamicStack = false;
  uint32_t waveSize = 64;
  /// The most work-items in one workgroup.
  uint32_t blockLimit = maxBlockSize;
  std::optional<std::array<uint32_t, 3>> requiredBlock;
  /// On chips with AGPRs, `vgprs` already accounts for them.
  uint32_t sgprs = 0, vgprs = 0, agprs = 0;
  uint32_t sgprSpills = 0, vgprSpills = 0;
  /// By its own hidden argument, or by the object's marker symbol.
  bool needsHostcall = false;

  std::vector<Problem> problems;
  /// The only grid, in workgroups, that the code is right for.
  std::optional<std::array<uint32_t, 3>> requiredGrid;

  /// Adds a problem whose message starts with this kernel's name.
  void report(Problem::Severity severity, const llvm::Twine &message);
  /// Fails with the first problem that is more than a warning.
  llvm::Error checkLaunchable() const;
};

/// How many waves of a kernel one SIMD can hold at the largest block size.
struct Occupancy {
  unsigned waves, maxWaves;
  /// "vgprs", "sgprs" or "lds"; empty if `waves` is the chip's maximum.
  llvm::StringRef limitedBy;
};
Occupancy estimateOccupancy(const Kernel &kernel, const Chip &chip);

} // namespace hsaco

#endif // HSACO_CODEOBJECT_KERNEL_H
