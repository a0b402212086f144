// How to compile: one field for each option of the gpu-to-hsaco pass.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CONVERSION_OPTIONS_H
#define HSACO_CONVERSION_OPTIONS_H

#include <string>
#include <vector>

namespace hsaco {

/// docs/compiling.md describes each option.
struct CompileOptions {
  /// Chips or target ids. If empty, each module's `#rocdl.target`s decide.
  std::vector<std::string> chips;
  std::string features;
  /// 32, 64, or 0 for the chip's default.
  unsigned waveSize = 0;
  unsigned optLevel = 2;
  /// 4 to 6, or 0 for the default: 5, and 6 for generic targets.
  unsigned codeObjectVersion = 0;
  bool testMode = false;
  /// For kernels with no known block size and no launch in sight.
  unsigned maxBlockSize = 256;
  bool barePointers = false;
  /// 32 or 64.
  unsigned indexBitwidth = 64;
  bool fastMath = false;
  bool debugInfo = false;
  std::vector<std::string> link;
  std::string deviceLibs;
  std::string linker;
  std::string dumpDir;
  /// If empty, HSACO_CACHE_DIR; if that is unset too, nothing is cached.
  std::string cacheDir;
  bool avoidMiscompiles = true;
};

} // namespace hsaco

#endif // HSACO_CONVERSION_OPTIONS_H
