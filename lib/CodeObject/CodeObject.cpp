// Identifies a code object and gathers its notes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/CodeObject.h"
#include "LoaderChecks.h"
#include "Metadata.h"
#include "hsaco/CodeObject/Grids.h"
#include "hsaco/CodeObject/Signature.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace hsaco;

/// An object with the header's target and version, and nothing else.
static Expected<CodeObject> identify(StringRef bytes) {
  Expected<const ElfFile::Header &> header = ElfFile::readHeader(bytes);
  if (!header)
    return header.takeError();
  if (header->e_machine != ELF::EM_AMDGPU)
    return makeError("not an AMDGPU code object: its ELF machine is {0}",
                     header->e_machine.value());
  // The version comes first: the other fields meant something else in old ones.
  unsigned abi = header->e_ident[ELF::EI_OSABI];
  unsigned version = header->e_ident[ELF::EI_ABIVERSION] + 2;
  if (abi != ELF::ELFOSABI_AMDGPU_HSA && abi != ELF::ELFOSABI_NONE)
    return makeError("built for PAL, Mesa or another OS ABI ({0}), not for "
                     "HSA; compile it for amdgcn-amd-amdhsa",
                     abi);
  if (version < 3 || abi == ELF::ELFOSABI_NONE)
    return makeError("code object version 1 or 2, or no HSA object at all: "
                     "only versions 3 to 6 can be loaded; recompile it for "
                     "amdgcn-amd-amdhsa");
  if (version > 6)
    return makeError("code object version {0} is too new: versions 3 to 6 can "
                     "be loaded",
                     version);
  Expected<TargetId> target = TargetId::fromElfFlags(header->e_flags, version);
  if (!target)
    return target.takeError();
  if (target->chip->isGeneric() &&
      !(header->e_flags >> ELF::EF_AMDGPU_GENERIC_VERSION_OFFSET))
    return makeError("it is built for {0} with generic version 0, which fits "
                     "no device",
                     target->chip->name);
  return CodeObject{*target, version};
}

static Error readNotes(StringRef notes, CodeObject &object) {
  using NoteHeader = ElfFile::Types::Nhdr;
  while (notes.size() >= sizeof(NoteHeader)) {
    const auto &note = *reinterpret_cast<const NoteHeader *>(notes.data());
    uint64_t start = sizeof(note) + alignTo(uint64_t(note.n_namesz), 4);
    if (!fitsIn(start, note.n_descsz, notes.size()))
      return makeError("corrupt code object: a note runs past its section");
    StringRef owner = notes.substr(sizeof(note), note.n_namesz).rtrim('\0');
    if (note.n_type == ELF::NT_AMDGPU_METADATA && owner == "AMDGPU")
      if (Error error =
              readMetadataNote(notes.substr(start, note.n_descsz), object))
        return error;
    notes = notes.substr(start + alignTo(uint64_t(note.n_descsz), 4));
  }
  return Error::success();
}

static void readGrids(StringRef section, CodeObject &object) {
  Expected<std::vector<RequiredGrid>> grids = decodeGrids(section);
  if (!grids)
    return object.problems.push_back(
        {Problem::Severity::Warning, toString(grids.takeError())});
  StringMap<Kernel *> kernels;
  for (Kernel &kernel : object.kernels)
    kernels[kernel.name] = &kernel;
  for (const RequiredGrid &grid : *grids)
    if (Kernel *kernel = kernels.lookup(grid.kernel))
      kernel->requiredGrid = grid.blocks;
}

static Error readSections(const ElfFile &file, CodeObject &object) {
  if (file.sections.empty())
    return makeError("it has no section headers, which HSA loaders need");
  // Else a small file could name the same notes thousands of times.
  uint64_t noteBytes = 0;
  for (const ElfFile::Section &section : file.sections) {
    if (section.sh_type != ELF::SHT_NOTE)
      continue;
    if ((noteBytes += section.sh_size) > file.bytes.size())
      return makeError("corrupt code object: its note sections overlap");
    if (Error error = readNotes(file.contents(section), object))
      return error;
  }
  if (const ElfFile::Section *section = file.findSection(signatureSection))
    object.signatures = file.contents(*section);
  if (const ElfFile::Section *section = file.findSection(gridSection))
    readGrids(file.contents(*section), object);
  return Error::success();
}

static Expected<CodeObject>
readObject(StringRef bytes,
           function_ref<Error(const ElfFile &, CodeObject &)> check) {
  Expected<CodeObject> object = identify(bytes);
  if (!object)
    return object;
  Expected<ElfFile> file = ElfFile::read(bytes);
  if (!file)
    return file.takeError();
  if (Error error = readSections(*file, *object))
    return error;
  if (check)
    if (Error error = check(*file, *object))
      return error;
  return object;
}

Expected<CodeObject> CodeObject::read(StringRef bytes) {
  return readObject(bytes, [&](const ElfFile &file, CodeObject &object) {
    unsigned type = cantFail(ElfFile::readHeader(bytes)).e_type;
    if (type == ELF::ET_REL)
      return makeError("an unlinked (relocatable) object cannot be loaded; "
                       "link it with `ld.lld -shared`");
    if (type != ELF::ET_DYN)
      return makeError("its ELF type is {0}, and only a shared object can be "
                       "loaded; link it with `ld.lld -shared`",
                       type);
    return checkForLoader(file, object);
  });
}

Expected<CodeObject> CodeObject::readMetadata(StringRef bytes) {
  return readObject(bytes, nullptr);
}

Expected<TargetId> CodeObject::readTarget(StringRef bytes) {
  Expected<CodeObject> object = identify(bytes);
  if (!object)
    return object.takeError();
  return object->target;
}

/// The first few of `items`, and how many more there are.
static std::string joinSome(ArrayRef<StringRef> items, StringRef separator) {
  constexpr size_t most = 24;
  std::string text = join(items.take_front(most), separator);
  if (items.size() > most)
    text += formatv("{0}and {1} more", separator, items.size() - most);
  return text;
}

Error CodeObject::checkLoadable() const {
  std::vector<StringRef> messages;
  auto collect = [&](ArrayRef<Problem> found) {
    for (const Problem &problem : found)
      if (problem.severity == Problem::Severity::Error)
        messages.push_back(problem.message);
  };
  collect(problems);
  for (const Kernel &kernel : kernels)
    collect(kernel.problems);
  if (messages.empty())
    return Error::success();
  return makeError("{0}", joinSome(messages, "\n  "));
}

const Kernel *CodeObject::findKernel(StringRef name) const {
  auto found = find_if(
      kernels, [&](const Kernel &kernel) { return kernel.name == name; });
  return found == kernels.end() ? nullptr : &*found;
}

std::string hsaco::listKernelNames(std::vector<StringRef> names,
                                   StringRef hint) {
  if (names.empty())
    return "there are no kernels";
  auto order = [&](StringRef name) {
    return std::pair(!name.contains_insensitive(hint), name);
  };
  llvm::sort(names,
             [&](StringRef a, StringRef b) { return order(a) < order(b); });
  names.erase(llvm::unique(names), names.end());
  std::string line = joinSome(names, ", ");
  if (line.size() <= 100)
    return "the kernels are: " + line;
  return "the kernels are:\n  " + joinSome(names, "\n  ");
}

std::string hsaco::demangleKernelName(StringRef name) {
  // The demangler recurses, and a longer name is of no use to a reader.
  return name.size() <= 1024 ? demangle(name) : name.str();
}

Error hsaco::unknownKernelError(StringRef name, std::vector<StringRef> known) {
  return makeError("no kernel named '{0}'; {1}", name,
                   listKernelNames(std::move(known), name));
}
