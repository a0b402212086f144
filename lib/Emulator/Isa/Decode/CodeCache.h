// Decodes a program's machine code as it is reached.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_DECODE_CODECACHE_H
#define HSACO_LIB_EMULATOR_ISA_DECODE_CODECACHE_H

#include "Decode/Decoding.h"
#include "Exec/Wave.h"

#include <deque>
#include <mutex>

namespace hsaco::emulator {

class Disassembler;

/// The decoded code of one program, in one variant. Thread-safe.
class CodeCache {
public:
  CodeCache(Program::Impl &program, CodeVariant variant);
  ~CodeCache();

  CodeVariant variant() const { return context.variant; }

  /// What runs at `pc`. Null if that is outside the program.
  const Instruction *at(uint64_t pc);
  /// The instruction at `pc` as LLVM prints it.
  std::string textAt(uint64_t pc);
  /// Why the instruction at `pc` cannot run, or nothing. Sets its `size`.
  std::string problemAt(uint64_t pc, uint64_t &size);

private:
  struct Decoded;
  Decoded decode(uint64_t pc);
  const Instruction *decodeTrace(uint64_t pc);
  bool contains(uint64_t pc) const {
    return pc % 4 == 0 && (pc - address) / 4 < code.size() / 4;
  }
  std::atomic<const Instruction *> &entry(uint64_t pc) {
    return entries[(pc - address) / 4];
  }

  Program::Impl &program;
  const uint64_t address;
  const llvm::ArrayRef<uint8_t> code;
  /// For each word of code, the steps that start there, once known.
  std::vector<std::atomic<const Instruction *>> entries;

  /// Guards the members below.
  std::mutex mutex;
  std::unique_ptr<Disassembler> disassembler;
  DecodingContext context;
  std::deque<std::vector<Instruction>> traces;
};

struct Program::Impl {
  CodeCache &cache(CodeVariant variant);

  const OperationTable &table;
  bool hasSramEcc;
  uint64_t address;
  llvm::ArrayRef<uint8_t> code;
  /// For `Instruction::number`.
  std::atomic<uint32_t> stepCount{0};
  std::array<std::once_flag, 8> made{};
  std::array<std::optional<CodeCache>, 8> caches{};
};

/// Goes to `pc`, or faults at `inst` if that is outside the program.
const Instruction *jumpTo(Wave &wave, const Instruction &inst, uint64_t pc);

/// Goes to the address in `inst.immediate`.
inline const Instruction *runBranch(Wave &wave, const Instruction &inst) {
  const Instruction *target = inst.target.value.load(std::memory_order_acquire);
  if (LLVM_LIKELY(target))
    return target;
  target = jumpTo(wave, inst, inst.immediate);
  inst.target.value.store(target, std::memory_order_release);
  return target;
}

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_DECODE_CODECACHE_H
