// The options of the gpu-to-hsaco pass, as flags of a tool.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_COMMON_COMPILEFLAGS_H
#define HSACO_TOOLS_COMMON_COMPILEFLAGS_H

#include "hsaco/Conversion/Options.h"

#include "llvm/Support/CommandLine.h"

namespace hsaco {

/// All but `chip` and `test-mode`, which mean different things to each tool.
/// Construct it ahead of `parseCommandLine`.
class CompileFlags {
public:
  CompileOptions options() const {
    CompileOptions result = values;
    result.link.assign(link.begin(), link.end());
    result.optLevel = optLevel.getNumOccurrences() ? optLevel : shortOptLevel;
    return result;
  }

  /// `-O`, if it was given.
  std::optional<unsigned> explicitOptLevel() const {
    return shortOptLevel.getNumOccurrences()
               ? std::optional<unsigned>(shortOptLevel)
               : std::nullopt;
  }

private:
  template <typename T>
  using Flag = llvm::cl::opt<T, /*ExternalStorage=*/true>;

  CompileOptions values;
  Flag<std::string> features{"features", llvm::cl::location(values.features)};
  Flag<unsigned> waveSize{"wave-size", llvm::cl::location(values.waveSize)};
  Flag<unsigned> codeObjectVersion{
      "code-object-version", llvm::cl::location(values.codeObjectVersion)};
  Flag<unsigned> maxBlockSize{"max-block-size",
                              llvm::cl::location(values.maxBlockSize)};
  Flag<bool> barePointers{"bare-pointers",
                          llvm::cl::location(values.barePointers)};
  Flag<unsigned> indexBitwidth{"index-bitwidth",
                               llvm::cl::location(values.indexBitwidth)};
  Flag<bool> fastMath{"fast-math", llvm::cl::location(values.fastMath)};
  Flag<bool> debugInfo{"debug-info", llvm::cl::location(values.debugInfo)};
  Flag<std::string> deviceLibs{"device-libs",
                               llvm::cl::location(values.deviceLibs)};
  Flag<std::string> linker{"linker", llvm::cl::location(values.linker)};
  Flag<std::string> dumpDir{"dump-dir", llvm::cl::location(values.dumpDir)};
  Flag<std::string> cacheDir{"cache-dir", llvm::cl::location(values.cacheDir)};
  Flag<bool> avoidMiscompiles{"avoid-miscompiles",
                              llvm::cl::location(values.avoidMiscompiles)};
  llvm::cl::list<std::string> link{"link", llvm::cl::CommaSeparated};
  llvm::cl::opt<unsigned> optLevel{"opt-level"};
  llvm::cl::opt<unsigned> shortOptLevel{"O", llvm::cl::Prefix,
                                        llvm::cl::init(values.optLevel)};
};

} // namespace hsaco

#endif // HSACO_TOOLS_COMMON_COMPILEFLAGS_H
