// LLVM's AMDGPU disassembler, set up for one chip and wave size.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_DECODE_DISASSEMBLER_H
#define HSACO_LIB_EMULATOR_ISA_DECODE_DISASSEMBLER_H

#include "hsaco/Target/ChipTraits.h"

#include <memory>
#include <string>

namespace hsaco::emulator {

/// LLVM keeps its AMDGPU operand tables private, so its printed text is the one
/// stable way to learn an instruction's operands. Not thread-safe.
class Disassembler {
public:
  Disassembler(const ChipTraits &traits, unsigned lanes);
  ~Disassembler();

  /// The text of the instruction that `bytes` start with, or nothing if there
  /// is none. Sets its `size`.
  std::string disassemble(llvm::ArrayRef<uint8_t> bytes, uint64_t &size);

private:
  std::string print(llvm::ArrayRef<uint8_t> bytes, uint64_t &size);

  struct Parts;
  std::unique_ptr<Parts> parts;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_DECODE_DISASSEMBLER_H
