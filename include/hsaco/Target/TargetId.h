// A chip with its xnack and sramecc settings, and which code fits which device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TARGET_TARGETID_H
#define HSACO_TARGET_TARGETID_H

#include "hsaco/Target/Chip.h"

#include <string>

namespace hsaco {

/// In the order of the two-bit fields of `e_flags`.
enum class FeatureSetting : uint8_t { Unsupported, Any, Off, On };

/// What a code object was built for, or what a device is.
struct TargetId {
  const Chip *chip;
  FeatureSetting sramEcc;
  FeatureSetting xnack;

  /// `chip` with each feature that it has set to "any".
  explicit TargetId(const Chip &chip);

  /// Reads "gfx90a:sramecc+:xnack-", which may follow "amdgcn-amd-amdhsa--".
  static llvm::Expected<TargetId> parse(llvm::StringRef text);
  /// Reads the ELF header's `e_flags` of a code object of version 3 or later.
  static llvm::Expected<TargetId> fromElfFlags(uint32_t flags,
                                               unsigned codeObjectVersion);

  /// The canonical spelling: "gfx90a:sramecc+:xnack-".
  std::string str() const;
  /// HSA's spelling: "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-".
  std::string isaName() const;

  /// Whether code built for this id runs on `device`.
  bool runsOn(const TargetId &device) const;
  /// Of several ids that run on a device, the one with the highest rank is the
  /// best: the exact chip before a generic, then set features before "any".
  unsigned rank() const;

  bool operator==(const TargetId &other) const {
    return chip == other.chip && sramEcc == other.sramEcc &&
           xnack == other.xnack;
  }
  bool operator!=(const TargetId &other) const { return !(*this == other); }
};

} // namespace hsaco

#endif // HSACO_TARGET_TARGETID_H
