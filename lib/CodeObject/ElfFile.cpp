// Bounds checks of an ELF file's headers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ElfFile.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco;

static bool hasContents(const ElfFile::Section &section) {
  return section.sh_type != ELF::SHT_NOBITS && section.sh_type != ELF::SHT_NULL;
}

Expected<const ElfFile::Header &> ElfFile::readHeader(StringRef bytes) {
  if (!bytes.starts_with(ELF::ElfMagic))
    return makeError("not an ELF file");
  if (bytes.size() < sizeof(Header))
    return makeError("truncated: the ELF header needs {0} bytes, and only {1} "
                     "can be read",
                     sizeof(Header), bytes.size());
  const auto &header = *reinterpret_cast<const Header *>(bytes.data());
  if (header.getFileClass() != ELF::ELFCLASS64 ||
      header.getDataEncoding() != ELF::ELFDATA2LSB)
    return makeError("not a 64-bit little-endian ELF file");
  return header;
}

Expected<ElfFile> ElfFile::read(StringRef bytes) {
  return read([&](uint64_t size) { return bytes.take_front(size); });
}

Expected<ElfFile> ElfFile::read(ReadablePrefix prefix) {
  ElfFile file;
  file.bytes = prefix(sizeof(Header));
  Expected<const Header &> header = readHeader(file.bytes);
  if (!header)
    return header.takeError();

  auto cover = [&](uint64_t offset, uint64_t size, const Twine &what) -> Error {
    if (!fitsIn(offset, size, file.bytes.size()))
      file.bytes = prefix(SaturatingAdd(offset, size));
    if (fitsIn(offset, size, file.bytes.size()))
      return Error::success();
    return makeError("truncated or corrupt: {0} ({1} bytes at offset {2}) runs "
                     "past the {3} bytes that can be read",
                     what.str(), size, offset, file.bytes.size());
  };
  auto readTable = [&](auto &table, uint64_t offset, uint64_t count,
                       uint64_t entrySize, StringRef what) -> Error {
    using Entry = typename std::decay_t<decltype(table)>::value_type;
    if (!count)
      return Error::success();
    if (entrySize != sizeof(Entry))
      return makeError("corrupt: {0} has entries of {1} bytes, not {2}", what,
                       entrySize, sizeof(Entry));
    if (Error error = cover(offset, SaturatingMultiply(count, entrySize), what))
      return error;
    table = {reinterpret_cast<const Entry *>(file.bytes.data() + offset),
             count};
    return Error::success();
  };
  auto readSections = [&](uint64_t count) {
    return readTable(file.sections, header->e_shoff, count, header->e_shentsize,
                     "the section header table");
  };

  if (Error error = readTable(file.segments, header->e_phoff, header->e_phnum,
                              header->e_phentsize, "the program header table"))
    return error;
  // A count or index too large for the header stands in section 0.
  bool isExtended = header->e_shoff && !header->e_shnum;
  if (Error error = readSections(isExtended ? 1 : header->e_shnum.value()))
    return error;
  if (isExtended)
    if (Error error = readSections(file.sections[0].sh_size))
      return error;
  file.sectionNames = header->e_shstrndx;
  if (file.sectionNames == ELF::SHN_XINDEX && !file.sections.empty())
    file.sectionNames = file.sections[0].sh_link;

  for (auto [index, segment] : enumerate(file.segments))
    if (segment.p_filesz)
      if (Error error = cover(segment.p_offset, segment.p_filesz,
                              "segment " + Twine(index)))
        return error;
  for (auto [index, section] : enumerate(file.sections))
    if (hasContents(section) && section.sh_size)
      if (Error error = cover(section.sh_offset, section.sh_size,
                              "section " + Twine(index)))
        return error;
  return file;
}

StringRef ElfFile::contents(const Section &section) const {
  return hasContents(section) ? bytes.substr(section.sh_offset, section.sh_size)
                              : "";
}

std::optional<StringRef> ElfFile::string(uint32_t table,
                                         uint32_t offset) const {
  if (table >= sections.size() || sections[table].sh_type != ELF::SHT_STRTAB)
    return std::nullopt;
  StringRef strings = contents(sections[table]);
  if (offset >= strings.size() || strings.back() != '\0')
    return std::nullopt;
  return StringRef(strings.data() + offset);
}

std::optional<StringRef> ElfFile::nameOf(const Section &section) const {
  return string(sectionNames, section.sh_name);
}

const ElfFile::Section *ElfFile::findSection(StringRef name) const {
  const Section *found = find_if(sections, [&](const Section &section) {
    return nameOf(section) == name;
  });
  return found == sections.end() ? nullptr : found;
}

const ElfFile::Section *ElfFile::findSection(uint32_t type) const {
  const Section *found = find_if(sections, [&](const Section &section) {
    return section.sh_type == type;
  });
  return found == sections.end() ? nullptr : found;
}
