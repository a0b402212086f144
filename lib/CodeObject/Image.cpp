// Walks the bundles of an image and picks the objects for a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Image.h"
#include "ElfFile.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"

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
  if (entry.bytes.empty() || entry.id.starts_with("host-"))
    return false;
  bool isBitcode = entry.bytes.starts_with("BC\xc0\xde");
  return mayBeAmdgpuElf(entry.bytes) ||
         (entry.id.contains("-amdgcn-") && !isBitcode);
}

static Error walkBundles(StringRef bundles, BundleVisitor visit) {
  bool foundObject = false;
  auto visitObjects = [&](ArrayRef<BundleEntry> entries) {
    SmallVector<BundleEntry> objects(make_filter_range(entries, isForAmdgpu));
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

Error hsaco::forEachBundle(StringRef image, BundleVisitor visit) {
  if (!isImage(image))
    return notAnImage(image);
  if (isBundle(image))
    return walkBundles(image, visit);
  if (mayBeAmdgpuElf(image))
    return visit(BundleEntry{"", image});
  Expected<ElfFile> host = ElfFile::read(image);
  if (!host)
    return host.takeError();
  if (const ElfFile::Section *section = host->findSection(".hip_fatbin"))
    return walkBundles(host->contents(*section), visit);
  return makeError("not an AMDGPU code object: it is an ELF file for another "
                   "machine, with no .hip_fatbin section");
}

Error hsaco::forEachObjectFor(const TargetId &device, StringRef image,
                              function_ref<Error(StringRef)> visit) {
  bool anyFits = false;
  std::set<std::string> targets;
  std::string unreadable;
  auto pickBest = [&](ArrayRef<BundleEntry> entries) {
    const BundleEntry *best = nullptr;
    unsigned bestRank = 0;
    for (const BundleEntry &entry : entries) {
      // The ELF header is believed over the entry's id.
      Expected<TargetId> target = CodeObject::readTarget(entry.bytes);
      if (!target) {
        unreadable = toString(target.takeError());
        continue;
      }
      targets.insert(target->str());
      if (target->runsOn(device) && (!best || target->rank() > bestRank)) {
        best = &entry;
        bestRank = target->rank();
      }
    }
    anyFits |= best != nullptr;
    return best ? visit(best->bytes) : Error::success();
  };
  if (Error error = forEachBundle(image, pickBest))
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

Expected<uint64_t> hsaco::measureImage(ReadablePrefix prefix) {
  StringRef start = prefix(plainBundleMagic.size());
  if (start.empty())
    return makeError("the image's address is not in readable memory");
  if (!isImage(start))
    return notAnImage(start);
  if (isBundle(start))
    return measureBundle(prefix);
  Expected<ElfFile> file = ElfFile::read(prefix);
  if (!file)
    return file.takeError();
  return file->bytes.size();
}
