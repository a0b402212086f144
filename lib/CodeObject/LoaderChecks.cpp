// Segments, symbols, relocations and descriptors of a linked object.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LoaderChecks.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

using namespace llvm;
using namespace hsaco;
using Severity = Problem::Severity;

/// More memory than any device has, and far from overflow.
static constexpr uint64_t maxLoadedBytes = uint64_t(1) << 40;
/// Linkers make three or four.
static constexpr size_t maxLoadSegments = 64;

namespace {
class LoaderChecks {
public:
  LoaderChecks(const ElfFile &file, CodeObject &object)
      : file(file), object(object) {}
  Error run();

private:
  Error checkSegments();
  Error checkSection(size_t index);
  Error checkSymbols(const ElfFile::Section &table);
  Error checkRelocations(const ElfFile::Section &table);
  void collectSymbols(const ElfFile::Section &table);
  void checkDescriptor(Kernel &kernel, uint64_t address);
  void checkLimits(Kernel &kernel);
  const ElfFile::Segment *findLoad(uint64_t address, uint64_t size) const;

  const ElfFile &file;
  CodeObject &object;
  SmallVector<const ElfFile::Segment *, 4> loads;
  DenseMap<StringRef, const ElfFile::Symbol *> dataSymbols;
};
} // namespace

const ElfFile::Segment *LoaderChecks::findLoad(uint64_t address,
                                               uint64_t size) const {
  for (const ElfFile::Segment *load : loads)
    if (address >= load->p_vaddr &&
        fitsIn(address - load->p_vaddr, size, load->p_memsz))
      return load;
  return nullptr;
}

Error LoaderChecks::checkSegments() {
  uint64_t previousEnd = 0;
  for (auto [index, segment] : enumerate(file.segments)) {
    if (segment.p_type != ELF::PT_LOAD)
      continue;
    if (segment.p_filesz > segment.p_memsz)
      return makeError("segment {0} is larger in the file than in memory",
                       index);
    if (!fitsIn(segment.p_vaddr, segment.p_memsz, maxLoadedBytes))
      return makeError("segment {0} ({1} bytes at address {2:x}) ends past the "
                       "limit of 1 TiB",
                       index, segment.p_memsz.value(), segment.p_vaddr.value());
    if (segment.p_vaddr < previousEnd)
      return makeError("segment {0} starts before the end of the one before it",
                       index);
    previousEnd = segment.p_vaddr + segment.p_memsz;
    loads.push_back(&segment);
  }
  if (loads.empty() || loads.size() > maxLoadSegments)
    return makeError("it has {0} loadable segments, and must have 1 to {1}",
                     loads.size(), maxLoadSegments);
  return Error::success();
}

Error LoaderChecks::checkSymbols(const ElfFile::Section &table) {
  for (auto [index, symbol] : enumerate(file.entries<ElfFile::Symbol>(table))) {
    std::optional<StringRef> name = file.string(table.sh_link, symbol.st_name);
    if (!name)
      return makeError("the name of symbol {0} is outside its string table",
                       index);
    if (symbol.isUndefined() || symbol.isReserved())
      continue;
    if (symbol.st_shndx >= file.sections.size())
      return makeError("symbol '{0}' is in section {1}, which does not exist",
                       *name, symbol.st_shndx.value());
    if (symbol.getType() == ELF::STT_OBJECT &&
        (file.sections[symbol.st_shndx].sh_flags & ELF::SHF_ALLOC) &&
        symbol.st_size && !findLoad(symbol.st_value, 1))
      return makeError("symbol '{0}' lies outside the loaded segments", *name);
  }
  return Error::success();
}

/// The bytes that a dynamic relocation writes, or 0 if loaders refuse its type.
static unsigned relocationWidth(uint32_t type) {
  switch (type) {
  case ELF::R_AMDGPU_ABS32:
  case ELF::R_AMDGPU_ABS32_LO:
  case ELF::R_AMDGPU_ABS32_HI:
    return 4;
  case ELF::R_AMDGPU_ABS64:
  case ELF::R_AMDGPU_RELATIVE64:
    return 8;
  default:
    return 0;
  }
}

Error LoaderChecks::checkRelocations(const ElfFile::Section &table) {
  const ElfFile::Section &symbolTable = file.sections[table.sh_link];
  ArrayRef symbols = file.entries<ElfFile::Symbol>(symbolTable);
  for (const auto &relocation : file.entries<ElfFile::Types::Rela>(table)) {
    uint64_t address = relocation.r_offset;
    uint32_t type = relocation.getType(/*isMips64EL=*/false);
    uint32_t index = relocation.getSymbol(/*isMips64EL=*/false);
    unsigned width = relocationWidth(type);
    if (!width)
      return makeError("the dynamic relocation at {0:x} has type {1}, which "
                       "HSA loaders do not apply",
                       address, type);
    if (!findLoad(address, width))
      return makeError("the relocation at {0:x} writes outside the loaded "
                       "segments",
                       address);
    if (!index)
      continue;
    if (symbolTable.sh_type != ELF::SHT_DYNSYM || index >= symbols.size())
      return makeError("the relocation at {0:x} uses symbol {1}, which does "
                       "not exist",
                       address, index);
    if (symbols[index].isUndefined()) {
      StringRef name =
          file.string(symbolTable.sh_link, symbols[index].st_name).value_or("");
      object.problems.push_back(
          {Severity::Error, formatv("the code refers to undefined symbol '{0}'",
                                    name.take_front(256))});
    }
  }
  return Error::success();
}

Error LoaderChecks::checkSection(size_t index) {
  const ElfFile::Section &section = file.sections[index];
  if (!file.nameOf(section))
    return makeError("the name of section {0} is outside its string table",
                     index);
  bool holdsSymbols =
      section.sh_type == ELF::SHT_SYMTAB || section.sh_type == ELF::SHT_DYNSYM;
  if (!holdsSymbols && section.sh_type != ELF::SHT_RELA)
    return Error::success();

  static_assert(sizeof(ElfFile::Symbol) == sizeof(ElfFile::Types::Rela));
  if (section.sh_entsize != sizeof(ElfFile::Symbol) ||
      section.sh_size % sizeof(ElfFile::Symbol))
    return makeError("section {0} does not hold whole entries of {1} bytes",
                     index, sizeof(ElfFile::Symbol));
  if (section.sh_link >= file.sections.size() ||
      (!holdsSymbols && section.sh_info >= file.sections.size()))
    return makeError("section {0} links to a section that does not exist",
                     index);
  if (holdsSymbols)
    return &section == file.findSection(section.sh_type)
               ? checkSymbols(section)
               : makeError("section {0} is a second symbol table", index);
  // Those kept by --emit-relocs name their section, and loaders skip them.
  bool isDynamic = !section.sh_info || (section.sh_flags & ELF::SHF_ALLOC);
  return isDynamic ? checkRelocations(section) : Error::success();
}

void LoaderChecks::collectSymbols(const ElfFile::Section &table) {
  bool imageNeedsHostcall = false;
  for (const ElfFile::Symbol &symbol : file.entries<ElfFile::Symbol>(table)) {
    if (symbol.isUndefined() || symbol.getType() == ELF::STT_FUNC)
      continue;
    StringRef name = *file.string(table.sh_link, symbol.st_name);
    imageNeedsHostcall |= name == "needs_hostcall_buffer";
    dataSymbols[name] = &symbol;
    if (object.kernels.empty() && name.ends_with(".kd"))
      object.problems.push_back(
          {Severity::Warning,
           formatv("descriptor '{0}' has no metadata, so it cannot be launched",
                   name.take_front(256))});
  }
  for (Kernel &kernel : object.kernels)
    kernel.needsHostcall |= imageNeedsHostcall;
}

void LoaderChecks::checkDescriptor(Kernel &kernel, uint64_t address) {
  amdhsa::kernel_descriptor_t descriptor;
  const ElfFile::Segment *load = findLoad(address, sizeof(descriptor));
  if (!load ||
      !fitsIn(address - load->p_vaddr, sizeof(descriptor), load->p_filesz))
    return kernel.report(Severity::Error,
                         "its descriptor lies outside the loaded segments");
  memcpy(&descriptor,
         file.bytes.data() + load->p_offset + (address - load->p_vaddr),
         sizeof(descriptor));

  uint64_t entry = address + descriptor.kernel_code_entry_byte_offset;
  // ROCr makes every segment executable, so any of them will do.
  if (!findLoad(entry, 4))
    kernel.report(Severity::Error, "its entry point lies outside the code");
  else if (address % 64 || entry % 256)
    kernel.report(Severity::Unlaunchable,
                  "its descriptor must be 64-aligned and its entry point "
                  "256-aligned");

  // The code was built for what the descriptor says, so never give it less.
  auto reconcile = [&](uint32_t &stated, uint32_t needed, StringRef what) {
    if (needed <= stated)
      return;
    kernel.report(Severity::Warning,
                  formatv("its descriptor asks for {0} bytes of {1} and its "
                          "metadata for {2}; the larger size is used",
                          needed, what, stated));
    stated = needed;
  };
  reconcile(kernel.ldsBytes, descriptor.group_segment_fixed_size, "LDS");
  reconcile(kernel.scratchBytes, descriptor.private_segment_fixed_size,
            "scratch");
  reconcile(kernel.kernargs.size, descriptor.kernarg_size, "kernargs");
  if (descriptor.kernarg_size > maxKernargBytes)
    kernel.report(Severity::Unlaunchable,
                  formatv("its descriptor's kernarg size is over the limit of "
                          "{0} bytes",
                          maxKernargBytes));

  uint16_t properties = descriptor.kernel_code_properties;
  kernel.usesDynamicStack |=
      (properties & amdhsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK) != 0;
  bool isWave32 =
      object.target.chip->isGfx125x() ||
      (properties & amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32);
  uint32_t waveSize = isWave32 ? 32 : 64;
  if (kernel.waveSize != waveSize)
    kernel.report(Severity::Warning,
                  formatv("its metadata gives a wave size of {0}, but the "
                          "device follows the descriptor's {1}",
                          kernel.waveSize, waveSize));
  kernel.waveSize = waveSize;
}

void LoaderChecks::checkLimits(Kernel &kernel) {
  const Chip &chip = *object.target.chip;
  auto check = [&](uint32_t bytes, uint32_t limit, StringRef what) {
    if (bytes > limit)
      kernel.report(Severity::Unlaunchable,
                    formatv("it needs {0} bytes of {1}, and {2} has {3}", bytes,
                            what, chip.name, limit));
  };
  check(kernel.ldsBytes, chip.maxLdsBytes(), "LDS");
  check(kernel.scratchBytes,
        chip.maxPrivateBytes(kernel.waveSize == 32 ? 32 : 64), "scratch");
}

Error LoaderChecks::run() {
  if (Error error = checkSegments())
    return error;
  for (size_t index = 0; index < file.sections.size(); ++index)
    if (Error error = checkSection(index))
      return error;

  const ElfFile::Section *symbols = file.findSection(ELF::SHT_SYMTAB);
  bool isStripped = !symbols;
  if (isStripped)
    symbols = file.findSection(ELF::SHT_DYNSYM);
  if (symbols)
    collectSymbols(*symbols);

  for (Kernel &kernel : object.kernels) {
    if (const ElfFile::Symbol *symbol = dataSymbols.lookup(kernel.symbol))
      checkDescriptor(kernel, symbol->st_value);
    else
      kernel.report(Severity::Unlaunchable, "its descriptor symbol '" +
                                                kernel.symbol +
                                                "' is not defined");
    if (isStripped)
      kernel.report(Severity::Unlaunchable,
                    "the object was stripped of .symtab, where ROCr looks for "
                    "kernels");
    checkLimits(kernel);
  }
  return Error::success();
}

Error hsaco::checkForLoader(const ElfFile &file, CodeObject &object) {
  if (Error error = LoaderChecks(file, object).run())
    return makeError("corrupt code object: {0}", toString(std::move(error)));
  return Error::success();
}
