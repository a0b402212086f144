// Maps the spellings of instructions to what decodes them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OperationTable.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

#include <mutex>

using namespace llvm;
using namespace hsaco::emulator;

bool hsaco::emulator::hostHasAvx2() {
#ifdef __x86_64__
  const char *portable = std::getenv("HSACO_EMULATOR_PORTABLE");
  return !(portable && StringRef(portable) == "1") &&
         __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

OperationTable::OperationTable(const Chip &chip, bool useAvx2)
    : chip(chip), useAvx2(useAvx2), builders(2048) {
  addScalarOps(*this);
  addControlOps(*this);
  addHardwareRegisterOps(*this);
  addIntegerOps(*this);
  addFloatOps(*this);
  addCompareOps(*this);
  addConvertOps(*this);
  addSmallFloatOps(*this);
  addDotOps(*this);
  addMatrixOps(*this);
  addCrossLaneOps(*this);
  addMemoryOps(*this);
  addScalarMemoryOps(*this);
  addAtomicOps(*this);
}

const OperationTable &OperationTable::get(const Chip &chip, bool useAvx2) {
  static std::mutex mutex;
  static auto &tables =
      *new std::map<std::pair<const Chip *, bool>, const OperationTable *>;
  std::lock_guard lock(mutex);
  const OperationTable *&table = tables[{&chip, useAvx2}];
  if (!table)
    table = new OperationTable(chip, useAvx2);
  return *table;
}

void OperationTable::add(const Twine &spellings, Builder builder) {
  storage.push_back(std::move(builder));
  SmallString<128> buffer;
  for (StringRef spelling : split(spellings.toStringRef(buffer), ' '))
    builders[spelling] = &storage.back();
}

StringRef OperationTable::whyMissing(StringRef mnemonic) {
  if (mnemonic.starts_with("image_") || mnemonic.contains("_format_"))
    return "is out of the emulator's scope, like all image and formatted "
           "buffer instructions";
  if (mnemonic.starts_with("v_smfmac_") || mnemonic.starts_with("v_swmmac_"))
    return "is out of the emulator's scope, like all sparse matrix "
           "instructions";
  if (mnemonic.starts_with("v_mfma_") &&
      (mnemonic.contains("_scale") || mnemonic.ends_with("f8f6f4")))
    return "is out of the emulator's scope, like all scaled matrix "
           "instructions";
  return "is not implemented";
}
