// Walks the bundles of an image and picks the objects for a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Image.h"
#include "ElfFile.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/CodeObject/Source.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

#include <set>

using namespace llvm;
using namespace hsaco;

using BundleVisitor = function_ref<Error(ArrayRef<BundleEntry>)>;

static Error notAnImage(StringRef bytes) {
  if (bytes.empty())
    return makeError("not a code object: it is empty");
  return makeError("not a code object: it starts with neither the ELF magic "
                   "nor an offload bundle's");
}

/// Also true of a damaged header, so that the reader gets to explain it.
static bool mayBeAmdgpuElf(StringRef bytes) {
  if (!bytes.starts_with(ELF::ElfMagic))
    return false;
  Expected<const ElfFile::Header &> header = ElfFile::readHeader(bytes);
  return errorToBool(header.takeError()) || header->e_machine == ELF::EM_AMDGPU;
}

static bool isForAmdgpu(const BundleEntry &entry) {
  return !entry.bytes.empty() && !entry.id.starts_with("host-") &&
         (mayBeAmdgpuElf(entry.bytes) || entry.id.contains("-amdgcn-"));
}

static Error walkBundles(StringRef bundles, BundleVisitor visit,
                         bool withSources) {
  bool foundObject = false;
  auto visitObjects = [&](ArrayRef<BundleEntry> entries) {
    SmallVector<BundleEntry> objects(
        make_filter_range(entries, [&](const BundleEntry &entry) {
          return isForAmdgpu(entry) &&
                 (withSources || !identifySource(entry.bytes));
        }));
    foundObject |= !objects.empty();
    return objects.empty() ? Error::success() : visit(objects);
  };
  // A search for the magic could hit payload bytes, so step by size.
  StringRef rest = bundles;
  while (!(rest = rest.ltrim('\0')).empty()) {
    if (!isBundle(rest))
      return makeError("corrupt: the bytes at offset {0} are neither padding "
                       "nor a bundle",
                       bundles.size() - rest.size());
    Expected<uint64_t> size = readBundle(rest, visitObjects);
    if (!size)
      return size.takeError();
    rest = rest.substr(*size);
  }
  if (!foundObject)
    return makeError("the bundle holds no AMDGPU code object");
  return Error::success();
}

bool hsaco::isImage(StringRef bytes) {
  return bytes.starts_with(ELF::ElfMagic) || isBundle(bytes);
}

Error hsaco::forEachBundle(StringRef image, BundleVisitor visit,
                           bool withSources) {
  if (withSources && identifySource(image))
    return visit(BundleEntry{"", image});
  if (!isImage(image))
    return notAnImage(image);
  if (isBundle(image))
    return walkBundles(image, visit, withSources);
  if (mayBeAmdgpuElf(image))
    return visit(BundleEntry{"", image});
  Expected<ElfFile> host = ElfFile::read(image);
  if (!host)
    return host.takeError();
  if (const ElfFile::Section *section = host->findSection(".hip_fatbin"))
    return walkBundles(host->contents(*section), visit, withSources);
  return makeError("not an AMDGPU code object: it is an ELF file for another "
                   "machine, with no .hip_fatbin section");
}

Expected<std::optional<TargetId>>
hsaco::targetOfEntry(const BundleEntry &entry) {
  // The ELF header is believed over the entry's id.
  if (!identifySource(entry.bytes))
    return CodeObject::readTarget(entry.bytes);
  size_t chip = entry.id.find("-gfx");
  if (chip == StringRef::npos)
    return std::nullopt;
  return TargetId::parse(entry.id.substr(chip + 1));
}

Error hsaco::forEachObjectFor(const TargetId &device, StringRef image,
                              function_ref<Error(StringRef)> visit,
                              bool withSources) {
  bool anyFits = false;
  std::set<std::string> targets;
  std::string unreadable;
  auto pickBest = [&](ArrayRef<BundleEntry> entries) {
    const BundleEntry *best = nullptr;
    // An object comes first, since it needs no compiling.
    std::pair<bool, unsigned> bestRank;
    for (const BundleEntry &entry : entries) {
      std::optional<TargetId> target;
      if (Error error = targetOfEntry(entry).moveInto(target)) {
        unreadable = toString(std::move(error));
        continue;
      }
      if (target)
        targets.insert(target->str());
      std::pair rank(!identifySource(entry.bytes),
                     target ? target->rank() + 1 : 0);
      if ((!target || target->runsOn(device)) && (!best || rank > bestRank)) {
        best = &entry;
        bestRank = rank;
      }
    }
    anyFits |= best != nullptr;
    return best ? visit(best->bytes) : Error::success();
  };
  if (Error error = forEachBundle(image, pickBest, withSources))
    return error;
  if (anyFits)
    return Error::success();
  if (targets.empty())
    return makeError("{0}", unreadable);
  return makeError(
      "no code for this device: the device is {0}, and the code "
      "is built for {1}{2}{3}",
      device.str(), join(targets, ", "),
      unreadable.empty() ? "" : "; another object is unusable: ", unreadable);
}

/// Each top-level block starts with its id and its length. The string table is
/// the last that a reader needs.
static Expected<uint64_t> measureBitcode(ReadablePrefix prefix) {
  constexpr uint32_t enterBlock = 1, stringTable = 23;
  for (uint64_t end = 4;;) {
    StringRef header = prefix(end + 8).substr(end);
    uint32_t start =
        header.size() < 8 ? 0 : support::endian::read32le(header.data());
    if ((start & 3) != enterBlock)
      return makeError("truncated or corrupt: the bitcode has no string table");
    end += 8 + 4 * uint64_t(support::endian::read32le(header.data() + 4));
    if ((start >> 2 & 0xff) == stringTable && prefix(end).size() == end)
      return end;
  }
}

/// Text ends at a NUL.
static Expected<uint64_t> measureText(ReadablePrefix prefix) {
  for (uint64_t size = 4096;; size *= 2) {
    StringRef readable = prefix(size), text = readable.split('\0').first;
    if (text.size() == size)
      continue;
    if (!identifySource(text))
      return notAnImage(readable);
    if (text.size() == readable.size())
      return makeError("the text has no NUL in the memory that is known to be "
                       "readable; pass its size");
    return text.size();
  }
}

Expected<uint64_t> hsaco::measureImage(ReadablePrefix prefix) {
  StringRef start = prefix(plainBundleMagic.size());
  if (start.empty())
    return makeError("the image's address is not in readable memory");
  if (identifySource(start) == SourceKind::Bitcode)
    return measureBitcode(prefix);
  if (!isImage(start))
    return measureText(prefix);
  if (isBundle(start))
    return measureBundle(prefix);
  Expected<ElfFile> file = ElfFile::read(prefix);
  if (!file)
    return file.takeError();
  return file->bytes.size();
}
