// Maps the spellings of instructions to what decodes them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_DECODE_OPERATIONTABLE_H
#define HSACO_LIB_EMULATOR_ISA_DECODE_OPERATIONTABLE_H

#include "Decode/Decoding.h"
#include "Exec/Host.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <functional>

namespace hsaco::emulator {

/// The operations of one chip.
class OperationTable {
public:
  using Builder = std::function<void(Decoding &)>;

  /// Tables are made once and never freed.
  static const OperationTable &get(const ChipTraits &traits, HostIsa host);

  /// `spellings` are mnemonics without an encoding suffix, separated by spaces.
  /// Those that the chip lacks do no harm: its disassembler never prints them.
  void add(const llvm::Twine &spellings, Builder builder);
  /// For families whose builder reads the rest of the name. A prefix ends at
  /// the second underscore.
  void addByPrefix(const llvm::Twine &prefixes, Builder builder) {
    add(prefixes, std::move(builder));
  }
  const Builder *find(llvm::StringRef mnemonic) const;
  /// What to say after the name of an instruction that is in no table.
  static llvm::StringRef whyMissing(llvm::StringRef mnemonic);

  const ChipTraits &traits;
  const HostIsa host;

private:
  OperationTable(const ChipTraits &traits, HostIsa host);

  std::deque<Builder> storage;
  llvm::StringMap<const Builder *> builders;
};

// Each of these is defined in the file of its name.
void addScalarOps(OperationTable &table);
void addControlOps(OperationTable &table);
void addHardwareRegisterOps(OperationTable &table);
void addIntegerOps(OperationTable &table);
void addFloatOps(OperationTable &table);
void addDivisionOps(OperationTable &table);
void addCompareOps(OperationTable &table);
void addConvertOps(OperationTable &table);
void addSmallFloatOps(OperationTable &table);
void addDotOps(OperationTable &table);
void addMatrixOps(OperationTable &table);
void addCrossLaneOps(OperationTable &table);
void addMemoryOps(OperationTable &table);
void addTransposedLoadOps(OperationTable &table);
void addScalarMemoryOps(OperationTable &table);
void addAtomicOps(OperationTable &table);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_DECODE_OPERATIONTABLE_H
