// Joins the metadata notes of a split module's objects.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Split.h"

#include "hsaco/Target/Error.h"

#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using namespace hsaco;

using Elf = object::ELF64LE;

namespace {
struct MetadataNote {
  /// The header of its section, which holds nothing else.
  Elf::Shdr *section;
  StringRef payload;
};
} // namespace

static Expected<MetadataNote> findNote(std::string &object) {
  auto file = cantFail(object::ELFFile<Elf>::create(object));
  for (const Elf::Shdr &section : cantFail(file.sections())) {
    if (section.sh_type != ELF::SHT_NOTE)
      continue;
    std::optional<StringRef> payload;
    Error error = Error::success();
    for (const Elf::Note &note : file.notes(section, error))
      if (note.getType() == ELF::NT_AMDGPU_METADATA)
        payload = note.getDescAsStringRef(4);
    if (error)
      return error;
    if (payload)
      return MetadataNote{const_cast<Elf::Shdr *>(&section), *payload};
  }
  return makeError("the backend wrote an object without kernel metadata");
}

static std::string makeNote(StringRef payload) {
  constexpr StringLiteral owner = "AMDGPU";
  std::string note;
  raw_string_ostream stream(note);
  support::endian::Writer(stream, endianness::little)
      .write<uint32_t>({owner.size() + 1, uint32_t(payload.size()),
                        ELF::NT_AMDGPU_METADATA});
  (stream << owner).write_zeros(2) << payload;
  note.resize(alignTo(note.size(), 4));
  return note;
}

Error hsaco::mergeMetadataNotes(MutableArrayRef<std::string> objects) {
  // Lists of kernels are joined; all else is the same in every part.
  auto merge = [](msgpack::DocNode *kept, msgpack::DocNode,
                  msgpack::DocNode key) -> int {
    bool isKernelList = key.isString() && key.getString() == "amdhsa.kernels";
    return isKernelList ? kept->getArray().size() : 0;
  };
  msgpack::Document metadata;
  Elf::Shdr *firstSection = nullptr;
  for (std::string &object : objects) {
    Expected<MetadataNote> note = findNote(object);
    if (!note)
      return note.takeError();
    if (!metadata.readFromBlob(note->payload, /*Multi=*/false, merge))
      return makeError("the backend wrote unreadable kernel metadata");
    note->section->sh_size = 0;
    if (!firstSection)
      firstSection = note->section;
  }

  std::string payload;
  metadata.writeToBlob(payload);
  std::string note = makeNote(payload);
  size_t offset = alignTo(objects.front().size(), 4);
  firstSection->sh_offset = offset;
  firstSection->sh_size = note.size();
  objects.front().resize(offset);
  objects.front() += note;
  return Error::success();
}
