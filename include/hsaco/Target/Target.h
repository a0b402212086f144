// The one value that lowering, device libs and code generation all follow.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TARGET_TARGET_H
#define HSACO_TARGET_TARGET_H

#include "hsaco/Target/TargetId.h"

#include <string>
#include <vector>

namespace hsaco {

constexpr llvm::StringLiteral amdgpuTriple = "amdgcn-amd-amdhsa";

/// A target as the user states it. Zero and empty mean the chip's default.
struct TargetOptions {
  /// LLVM features, such as "+cumode,-xnack".
  std::string features;
  unsigned waveSize = 0;
  unsigned codeObjectVersion = 0;
};

/// What to compile for. It cannot contradict itself: a wave size or xnack
/// setting given as a feature is folded into the value that it names.
class Target {
public:
  /// `chip` is a chip name or a target id. Whether LLVM knows the other
  /// features is the backend's to say (`checkFeatures`).
  static llvm::Expected<Target> create(llvm::StringRef chip,
                                       const TargetOptions &options = {});

  const TargetId &id() const { return targetId; }
  const Chip &chip() const { return *targetId.chip; }
  unsigned waveSize() const { return lanes; }
  /// 4, 5 or 6.
  unsigned codeObjectVersion() const { return version; }
  /// The user's other features, each with its sign.
  llvm::ArrayRef<std::string> extraFeatures() const { return extras; }
  /// Every feature, in the form that LLVM takes.
  std::string featureString() const;

private:
  explicit Target(TargetId id) : targetId(id) {}
  llvm::Error addFeature(llvm::StringRef feature);

  TargetId targetId;
  unsigned lanes = 0;
  unsigned version = 0;
  std::vector<std::string> extras;
};

} // namespace hsaco

#endif // HSACO_TARGET_TARGET_H
