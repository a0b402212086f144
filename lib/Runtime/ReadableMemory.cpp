// Asks the kernel how far an address can be read.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ReadableMemory.h"
#include "hsaco/CodeObject/Image.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/MathExtras.h"

#include "llvm/Support/Errno.h"

#include <cinttypes>
#include <cstdio>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;

namespace {
struct Mapping {
  uint64_t start, end;
  bool isReadable;
  /// Device major and minor, and inode. All zero for anonymous memory.
  std::tuple<uint32_t, uint32_t, uint64_t> file;
};

/// Linux's `struct procmap_query`, which older headers lack.
struct ProcmapQuery {
  uint64_t size, queryFlags, address;
  uint64_t start, end, flags, pageSize, offset, inode;
  uint32_t major, minor, nameSize, buildIdSize;
  uint64_t nameAddress, buildIdAddress;
};

/// Finds mappings in rising order of address.
class MappingFinder {
public:
  MappingFinder(FILE *maps, MappingSource source)
      : maps(maps), source(source) {}
  std::optional<Mapping> find(uint64_t address);

private:
  std::optional<Mapping> findInText(uint64_t address);

  FILE *maps;
  MappingSource source;
};

/// Grows a readable range from its start, only as far as it is asked to.
class ReadableRange {
public:
  ReadableRange(const void *start, MappingFinder finder)
      : start(reinterpret_cast<uintptr_t>(start)), finder(finder),
        mappedEnd(this->start), backedEnd(this->start) {}
  StringRef prefix(uint64_t size);

private:
  void extendMapped(uint64_t wantedEnd);
  void extendBacked(uint64_t wantedEnd);

  uint64_t start;
  MappingFinder finder;
  std::optional<Mapping> last;
  uint64_t mappedEnd, backedEnd;
  bool isComplete = false;
};
} // namespace

std::optional<Mapping> MappingFinder::findInText(uint64_t address) {
  Mapping mapping;
  auto &[major, minor, inode] = mapping.file;
  char permissions[5];
  while (std::fscanf(maps,
                     "%" SCNx64 "-%" SCNx64 " %4s %*x %x:%x %" SCNu64 "%*[^\n]",
                     &mapping.start, &mapping.end, permissions, &major, &minor,
                     &inode) == 6 &&
         mapping.start <= address) {
    mapping.isReadable = permissions[0] == 'r';
    if (address < mapping.end)
      return mapping;
  }
  return std::nullopt;
}

std::optional<Mapping> MappingFinder::find(uint64_t address) {
  if (source == MappingSource::Text)
    return findInText(address);
  constexpr uint64_t readableFlag = 1;
  ProcmapQuery query{sizeof(query), 0, address};
  if (sys::RetryAfterSignal(-1, ioctl, fileno(maps),
                            _IOWR('f', 17, ProcmapQuery), &query) == 0)
    return Mapping{query.start,
                   query.end,
                   (query.flags & readableFlag) != 0,
                   {query.major, query.minor, query.inode}};
  if (errno == ENOENT)
    return std::nullopt;
  source = MappingSource::Text;
  return findInText(address);
}

void ReadableRange::extendMapped(uint64_t wantedEnd) {
  while (mappedEnd < wantedEnd && !isComplete) {
    std::optional<Mapping> next = finder.find(mappedEnd);
    isComplete =
        !next || !next->isReadable || (last && last->file != next->file);
    if (!isComplete) {
      last = next;
      mappedEnd = next->end;
    }
  }
}

/// A readable mapping still faults past the end of its file and on a guard
/// page. Linux 5.14 and later can tell that without a signal.
void ReadableRange::extendBacked(uint64_t wantedEnd) {
  static const uint64_t page = sysconf(_SC_PAGESIZE);
  auto populate = [](uint64_t from, uint64_t to) {
    constexpr int populateRead = 22; // MADV_POPULATE_READ
    from = alignDown(from, page);
    return madvise(reinterpret_cast<void *>(from), to - from, populateRead) ==
           0;
  };
  static const bool canTell = populate(0, 0);
  if (backedEnd >= wantedEnd)
    return;
  wantedEnd = alignTo(wantedEnd, page);
  if (!canTell || populate(backedEnd, wantedEnd))
    backedEnd = wantedEnd;
  while (backedEnd < wantedEnd && populate(backedEnd, backedEnd + 1))
    backedEnd = alignTo(backedEnd + 1, page);
}

StringRef ReadableRange::prefix(uint64_t size) {
  size = std::min(size, maxUnsizedImageBytes);
  uint64_t wantedEnd = SaturatingAdd(start, size);
  extendMapped(wantedEnd);
  extendBacked(std::min(wantedEnd, mappedEnd));
  return {reinterpret_cast<const char *>(start),
          std::min(size, backedEnd - start)};
}

Expected<uint64_t> hsaco::measureImageAt(const void *image,
                                         MappingSource source) {
  std::unique_ptr<FILE, int (*)(FILE *)> maps(
      std::fopen("/proc/self/maps", "re"), std::fclose);
  if (!maps)
    return makeError("cannot size the image without /proc/self/maps ({0}); "
                     "pass its size",
                     sys::StrError());
  ReadableRange range(image, MappingFinder(maps.get(), source));
  return measureImage([&](uint64_t size) { return range.prefix(size); });
}
