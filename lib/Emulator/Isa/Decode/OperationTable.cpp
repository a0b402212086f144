// Maps the spellings of instructions to what decodes them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/OperationTable.h"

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

OperationTable::OperationTable(const ChipTraits &traits, bool useAvx2)
    : traits(traits), useAvx2(useAvx2), builders(2048) {
  addScalarOps(*this);
  addControlOps(*this);
  addHardwareRegisterOps(*this);
  addIntegerOps(*this);
  addFloatOps(*this);
  addDivisionOps(*this);
  addCompareOps(*this);
  addConvertOps(*this);
  addSmallFloatOps(*this);
  addDotOps(*this);
  addMatrixOps(*this);
  addCrossLaneOps(*this);
  addMemoryOps(*this);
  addTransposedLoadOps(*this);
  addScalarMemoryOps(*this);
  addAtomicOps(*this);
}

const OperationTable &OperationTable::get(const ChipTraits &traits,
                                          bool useAvx2) {
  static std::mutex mutex;
  static auto &tables = *new std::map<std::pair<const ChipTraits *, bool>,
                                      const OperationTable *>;
  std::lock_guard lock(mutex);
  const OperationTable *&table = tables[{&traits, useAvx2}];
  if (!table)
    table = new OperationTable(traits, useAvx2);
  return *table;
}

void OperationTable::add(const Twine &spellings, Builder builder) {
  storage.push_back(std::move(builder));
  SmallString<128> buffer;
  for (StringRef spelling : split(spellings.toStringRef(buffer), ' '))
    builders[spelling] = &storage.back();
}

const OperationTable::Builder *OperationTable::find(StringRef mnemonic) const {
  if (const Builder *builder = builders.lookup(mnemonic))
    return builder;
  return builders.lookup(mnemonic.take_front(mnemonic.find('_', 2) + 1));
}

StringRef OperationTable::whyMissing(StringRef mnemonic) {
  if (mnemonic.starts_with("image_") || mnemonic.contains("_format_"))
    return "is out of the emulator's scope, like all image and formatted "
           "buffer instructions";
  return "is not implemented";
}
