// Reads what a listing shows of one code object.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Listing.h"
#include "ElfFile.h"

using namespace llvm;
using namespace hsaco;

Expected<InspectedObject> InspectedObject::read(const BundleEntry &entry,
                                                uint64_t bundleIndex) {
  Expected<const ElfFile::Header &> header = ElfFile::readHeader(entry.bytes);
  bool isUnlinked =
      !errorToBool(header.takeError()) && header->e_type == ELF::ET_REL;
  Expected<CodeObject> code = isUnlinked ? CodeObject::readMetadata(entry.bytes)
                                         : CodeObject::read(entry.bytes);
  if (!code)
    return code.takeError();
  InspectedObject object{std::move(*code), entry.bytes.size(), {}, entry.id};
  if (!entry.id.empty())
    object.bundle = bundleIndex;
  if (isUnlinked)
    object.code.problems.push_back({Problem::Severity::Warning,
                                    "it is unlinked (relocatable); to load "
                                    "it, link it with `ld.lld -shared`"});
  if (Error error =
          decodeSignatures(object.code.signatures).moveInto(object.signatures))
    object.code.problems.push_back(
        {Problem::Severity::Warning, toString(std::move(error))});
  return object;
}
