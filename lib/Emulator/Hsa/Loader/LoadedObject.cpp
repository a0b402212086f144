// Loads and relocates a code object as ROCr does.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Loader/LoadedObject.h"

#include "hsaco/Target/Error.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELF.h"

using namespace llvm;
using namespace llvm::ELF;

namespace hsaco::emulator::hsa {
namespace {

using File = object::ELF64LEFile;
using Section = File::Elf_Shdr;

class Loader {
public:
  Loader(LoadedObject &object, const TargetId &device, Memory &memory,
         const StringMap<uint64_t> &externals)
      : object(object), device(device), memory(memory), externals(externals) {}

  Error run();
  /// What to return if `run` fails.
  hsa_status_t status = HSA_STATUS_ERROR_INVALID_CODE_OBJECT;

private:
  Error checkHeader(const File::Elf_Ehdr &header);
  Error copySegments(const File &file);
  Error relocate(const File &file, const Section &section);
  Expected<uint64_t> resolve(const File &file, const Section &relocations,
                             uint32_t index);
  Error readNotes(const File &file, const Section &section);
  Error readSymbols(const File &file, const Section &table);
  /// Null unless `size` bytes at the file's address `address` are loaded.
  uint8_t *loadedAt(uint64_t address, uint64_t size) {
    uint64_t offset = address + object.bias - object.address,
             total = object.bytes.size();
    return offset <= total && size <= total - offset
               ? object.bytes.data() + offset
               : nullptr;
  }

  LoadedObject &object;
  const TargetId &device;
  Memory &memory;
  const StringMap<uint64_t> &externals;
  StringMap<KernelMetadata> metadata;
};

} // namespace

Error Loader::checkHeader(const File::Elf_Ehdr &header) {
  if (!header.checkMagic() || header.getFileClass() != ELFCLASS64 ||
      header.e_machine != EM_AMDGPU ||
      header.e_ident[EI_OSABI] != ELFOSABI_AMDGPU_HSA)
    return makeError("it is not an AMDGPU HSA code object");
  unsigned version = header.e_ident[EI_ABIVERSION] + 2;
  if (version < 3 || version > 6)
    return makeError("its version is {0}, and only 3 to 6 are supported",
                     version);
  if (header.e_type != ET_DYN)
    return makeError("it has not been linked");
  Expected<TargetId> target = TargetId::fromElfFlags(header.e_flags, version);
  if (!target) {
    status = HSA_STATUS_ERROR_INVALID_ISA_NAME;
    return target.takeError();
  }
  if (target->chip->isGeneric() &&
      !(header.e_flags & EF_AMDGPU_GENERIC_VERSION))
    return makeError("it is for {0} but has no generic version", target->str());
  if (target->runsOn(device))
    return Error::success();
  status = HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
  return makeError("it is for {0}, and the device is {1}", target->str(),
                   device.str());
}

Error Loader::copySegments(const File &file) {
  auto headers = file.program_headers();
  if (!headers)
    return headers.takeError();
  auto segments =
      make_filter_range(*headers, [](const File::Elf_Phdr &segment) {
        return segment.p_type == PT_LOAD;
      });
  uint64_t low = UINT64_MAX, high = 0, firstWritable = UINT64_MAX;
  for (const File::Elf_Phdr &segment : segments) {
    low = std::min(low, alignDown(uint64_t(segment.p_vaddr), pageSize));
    high = std::max(high,
                    SaturatingAdd<uint64_t>(segment.p_vaddr, segment.p_memsz));
    if (segment.p_flags & PF_W)
      firstWritable = std::min<uint64_t>(firstWritable, segment.p_vaddr);
  }
  if (high <= low)
    return makeError("it has no segment to load");
  // Scalar loads may be widened past the last constant.
  uint64_t size = alignTo(std::min(high - low, Memory::capacity()), 64);
  if (size < memory.available()) {
    object.bytes.resize(size);
    object.address =
        memory.mapCode(object.bytes.data(), size,
                       std::min(firstWritable - low, size), object.gpu);
  }
  if (!object.address) {
    status = HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    return makeError("there is no room for its {0} bytes", high - low);
  }
  object.bias = object.address - low;

  for (const File::Elf_Phdr &segment : segments) {
    Expected<ArrayRef<uint8_t>> contents = file.getSegmentContents(segment);
    if (!contents)
      return contents.takeError();
    uint8_t *bytes = loadedAt(segment.p_vaddr, segment.p_memsz);
    if (!bytes || contents->size() > segment.p_memsz)
      return makeError("a segment is larger in the file than in memory");
    copy(*contents, bytes);
    if (!(segment.p_flags & PF_X))
      continue;
    if (object.program)
      return makeError("the emulator supports only one executable segment");
    if (Error error = Program::create(device, object.bias + segment.p_vaddr,
                                      ArrayRef(bytes, contents->size()))
                          .moveInto(object.program))
      return error;
  }
  return Error::success();
}

Expected<uint64_t> Loader::resolve(const File &file, const Section &relocations,
                                   uint32_t index) {
  auto table = file.getSection(relocations.sh_link);
  if (!table)
    return table.takeError();
  auto symbol = file.getSymbol(*table, index);
  if (!symbol)
    return symbol.takeError();
  if (index == 0 || (*symbol)->isAbsolute())
    return (*symbol)->st_value;
  if ((*symbol)->isDefined())
    return object.bias + (*symbol)->st_value;
  auto names = file.getStringTableForSymtab(**table);
  if (!names)
    return names.takeError();
  Expected<StringRef> name = (*symbol)->getName(*names);
  if (!name)
    return name.takeError();
  if (uint64_t address = externals.lookup(*name))
    return address;
  status = HSA_STATUS_ERROR_VARIABLE_UNDEFINED;
  return makeError("the symbol '{0}' is undefined", *name);
}

Error Loader::relocate(const File &file, const Section &section) {
  auto relocations = file.relas(section);
  if (!relocations)
    return relocations.takeError();
  for (const File::Elf_Rela &relocation : *relocations) {
    uint32_t type = relocation.getType(/*isMips64EL=*/false);
    uint64_t value = object.bias;
    if (type != R_AMDGPU_RELATIVE64)
      if (Error error = resolve(file, section, relocation.getSymbol(false))
                            .moveInto(value))
        return error;
    value += relocation.r_addend;

    bool isWide = type == R_AMDGPU_RELATIVE64 || type == R_AMDGPU_ABS64;
    if (type == R_AMDGPU_ABS32_HI)
      value >>= 32;
    else if (!isWide && type != R_AMDGPU_ABS32_LO && type != R_AMDGPU_ABS32)
      return makeError("ROCr cannot apply its relocation of type {0}", type);
    size_t size = isWide ? 8 : 4;
    uint8_t *place = loadedAt(relocation.r_offset, size);
    if (!place)
      return makeError("a relocation lies outside its segments");
    std::memcpy(place, &value, size);
  }
  return Error::success();
}

Error Loader::readNotes(const File &file, const Section &section) {
  Error notesError = Error::success(), metadataError = Error::success();
  for (File::Elf_Note note : file.notes(section, notesError))
    if (note.getName() == "AMDGPU" && note.getType() == NT_AMDGPU_METADATA)
      metadataError =
          joinErrors(std::move(metadataError),
                     readMetadata(note.getDescAsStringRef(4), metadata));
  return joinErrors(std::move(notesError), std::move(metadataError));
}

Error Loader::readSymbols(const File &file, const Section &table) {
  auto entries = file.symbols(&table);
  if (!entries)
    return entries.takeError();
  Expected<StringRef> names = file.getStringTableForSymtab(table);
  if (!names)
    return names.takeError();
  for (const File::Elf_Sym &entry : *entries) {
    if (entry.getType() != STT_OBJECT || entry.getBinding() == STB_LOCAL ||
        !entry.isDefined() || entry.st_shndx >= SHN_LORESERVE)
      continue;
    Expected<StringRef> name = entry.getName(*names);
    if (!name)
      return name.takeError();
    auto section = file.getSection(entry.st_shndx);
    if (!section)
      return section.takeError();
    Symbol symbol{name->str(), object.bias + entry.st_value, entry.st_size};
    symbol.gpu = object.gpu;
    symbol.alignment = (*section)->sh_addralign;
    symbol.isConstant = !((*section)->sh_flags & SHF_WRITE);
    if (name->ends_with(".kd")) {
      Kernel &kernel = symbol.kernel.emplace(Kernel{});
      const uint8_t *descriptor =
          loadedAt(entry.st_value, sizeof(kernel.descriptor));
      if (!descriptor || !object.program)
        return makeError("the kernel '{0}' lies outside its segments", *name);
      std::memcpy(&kernel.descriptor, descriptor, sizeof(kernel.descriptor));
      kernel.metadata = metadata.lookup(*name);
      if (kernel.metadata.name.empty())
        kernel.metadata.name = name->drop_back(3);
      kernel.metadata.name = demangle(kernel.metadata.name);
      kernel.metadata.kernargBytes = std::max<uint64_t>(
          kernel.metadata.kernargBytes, kernel.descriptor.kernarg_size);
    }
    object.symbols.push_back(std::move(symbol));
  }
  return Error::success();
}

Error Loader::run() {
  Expected<File> file = File::create(object.file);
  if (!file)
    return file.takeError();
  if (Error error = checkHeader(file->getHeader()))
    return error;
  auto sections = file->sections();
  if (!sections)
    return sections.takeError();
  if (Error error = copySegments(*file))
    return error;
  for (const Section &section : *sections) {
    if (section.sh_type == SHT_NOTE)
      if (Error error = readNotes(*file, section))
        return error;
    if (section.sh_type == SHT_RELA && (section.sh_flags & SHF_ALLOC))
      if (Error error = relocate(*file, section))
        return error;
  }
  // ROCr does not look in .dynsym, so a stripped object has no kernels.
  for (const Section &section : *sections)
    if (section.sh_type == SHT_SYMTAB)
      return readSymbols(*file, section);
  return Error::success();
}

MaybeRefusal LoadedObject::load(StringRef image, unsigned owner,
                                const TargetId &device, Memory &memory,
                                const StringMap<uint64_t> &externals) {
  file = image;
  gpu = owner;
  Loader loader(*this, device, memory, externals);
  Error error = loader.run();
  if (!error)
    return std::nullopt;
  memory.release(address);
  return Refusal{loader.status,
                 "cannot load the code object: " + toString(std::move(error))};
}

} // namespace hsaco::emulator::hsa
