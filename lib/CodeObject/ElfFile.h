// A view of an ELF file whose tables are known to lie inside it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CODEOBJECT_ELFFILE_H
#define HSACO_LIB_CODEOBJECT_ELFFILE_H

#include "hsaco/CodeObject/Bundle.h"

#include "llvm/Object/ELFTypes.h"

namespace hsaco {

/// Whether `size` bytes at `offset` end by `limit`. It cannot overflow.
inline bool fitsIn(uint64_t offset, uint64_t size, uint64_t limit) {
  return offset <= limit && size <= limit - offset;
}

/// Unlike `llvm::object::ELFFile` it checks every extent once, up front, and
/// can do so without knowing where the file ends. Nothing need be aligned.
class ElfFile {
public:
  using Types = llvm::object::ELF64LE;
  using Header = Types::Ehdr;
  using Section = Types::Shdr;
  using Segment = Types::Phdr;
  using Symbol = Types::Sym;

  static llvm::Expected<const Header &> readHeader(llvm::StringRef bytes);
  static llvm::Expected<ElfFile> read(ReadablePrefix prefix);
  static llvm::Expected<ElfFile> read(llvm::StringRef bytes);

  /// Up to the furthest end of any table, segment or section.
  llvm::StringRef bytes;
  llvm::ArrayRef<Section> sections;
  llvm::ArrayRef<Segment> segments;

  llvm::StringRef contents(const Section &section) const;
  /// The whole entries of a section that holds a table.
  template <typename Entry>
  llvm::ArrayRef<Entry> entries(const Section &section) const {
    static_assert(alignof(Entry) == 1);
    llvm::StringRef data = contents(section);
    return {reinterpret_cast<const Entry *>(data.data()),
            data.size() / sizeof(Entry)};
  }
  /// The string at `offset` of the string table in section `table`, if the
  /// table holds one there.
  std::optional<llvm::StringRef> string(uint32_t table, uint32_t offset) const;
  /// The first section of that name or type, or null.
  const Section *findSection(llvm::StringRef name) const;
  const Section *findSection(uint32_t type) const;
  std::optional<llvm::StringRef> nameOf(const Section &section) const;

private:
  uint32_t sectionNames = 0;
};

} // namespace hsaco

#endif // HSACO_LIB_CODEOBJECT_ELFFILE_H
