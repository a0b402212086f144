// Maps the spellings of instructions to what decodes them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/OperationTable.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

#include <mutex>

using namespace llvm;
using namespace hsaco::emulator;

OperationTable::OperationTable(const ChipTraits &traits, HostIsa host)
    : traits(traits), host(host), builders(2048) {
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
                                          HostIsa host) {
  static std::mutex mutex;
  static auto &tables = *new std::map<std::pair<const ChipTraits *, HostIsa>,
                                      const OperationTable *>;
  std::lock_guard lock(mutex);
  const OperationTable *&table = tables[{&traits, host}];
  if (!table)
    table = new OperationTable(traits, host);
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
