// Writes kernels' costs as text, as JSON and in callgrind's format.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_REPORTS_PROFILEFORMATS_H
#define HSACO_LIB_EMULATOR_HSA_REPORTS_PROFILEFORMATS_H

#include "hsaco/Emulator/Isa/Profile.h"
#include "hsaco/Target/WaveLimit.h"

#include "llvm/Support/raw_ostream.h"

namespace hsaco::emulator::hsa {

struct KernelCosts {
  /// An empty file and line 0 stand for code without a line table.
  using Line = std::pair<std::string, uint32_t>;

  Cost total() const;

  /// Demangled, and as in the code object.
  std::string name, symbol;
  /// The source file of its first instruction.
  std::string file;
  const Chip *chip;
  uint64_t launches = 0;
  /// Of the launch for which it is lowest.
  WaveLimit occupancy{};
  std::map<Line, Cost> lines;
};

/// A summary, and the costliest lines beside their source.
void printProfile(const KernelCosts &kernel, llvm::raw_ostream &out);
void writeProfileJson(llvm::ArrayRef<KernelCosts> kernels,
                      llvm::raw_ostream &out);
void writeCallgrindProfile(llvm::ArrayRef<KernelCosts> kernels,
                           llvm::raw_ostream &out);

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_REPORTS_PROFILEFORMATS_H
