// Reads, measures and writes offload bundles.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Bundle.h"
#include "ElfFile.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Memory.h"

#include <zlib.h>
#include <zstd.h>

using namespace llvm;
using namespace hsaco;

namespace {
/// Reads consecutive fields. Past the readable end it gives zeros and
/// remembers that, so a caller checks once.
class FieldReader {
public:
  FieldReader(ReadablePrefix prefix, uint64_t position)
      : prefix(prefix), position(position) {}

  StringRef bytesAt(uint64_t offset, uint64_t size) {
    StringRef readable = prefix(SaturatingAdd(offset, size));
    isCutShort |= !fitsIn(offset, size, readable.size());
    if (isCutShort)
      return "";
    extent = std::max(extent, offset + size);
    return readable.substr(offset);
  }
  StringRef bytes(uint64_t size) {
    StringRef field = bytesAt(position, size);
    position += field.size();
    return field;
  }
  template <typename Integer>
  Integer integer() {
    StringRef field = bytes(sizeof(Integer));
    return field.empty() ? 0
                         : support::endian::read<Integer>(field.data(),
                                                          endianness::little);
  }

  ReadablePrefix prefix;
  uint64_t position;
  /// The furthest end of anything read.
  uint64_t extent = 0;
  bool isCutShort = false;
};

struct PlainBundle {
  std::vector<BundleEntry> entries;
  uint64_t size;
};

struct CompressedBundle {
  enum Method : uint16_t { Zlib, Zstd };

  uint16_t method;
  uint64_t headerSize, plainSize, hash;
  /// Version 1 has none, so its stream may be followed by anything.
  std::optional<uint64_t> totalSize;
  StringRef stream;
};
} // namespace

static Expected<PlainBundle> readPlain(ReadablePrefix prefix) {
  FieldReader reader(prefix, plainBundleMagic.size());
  uint64_t count = reader.integer<uint64_t>();
  if (count > maxBundleEntries)
    return makeError("the bundle has {0} entries, over the limit of {1}", count,
                     maxBundleEntries);
  PlainBundle bundle;
  uint64_t entryBytes = 0;
  while (bundle.entries.size() < count) {
    uint64_t offset = reader.integer<uint64_t>();
    uint64_t size = reader.integer<uint64_t>();
    StringRef id = reader.bytes(reader.integer<uint64_t>());
    if (reader.isCutShort)
      break;
    bundle.entries.push_back({id, size ? reader.bytesAt(offset, size) : ""});
    if (reader.isCutShort)
      return makeError("truncated or corrupt: bundle entry '{0}' ({1} bytes at "
                       "offset {2}) runs past the bytes that can be read",
                       id.take_front(128), size, offset);
    entryBytes += size;
  }
  if (reader.isCutShort)
    return makeError("truncated or corrupt: the bundle's table of entries runs "
                     "past the bytes that can be read");
  // Entries may share an object, but not so often that reading them all takes
  // far longer than the file's size suggests.
  if (entryBytes / 64 > reader.extent)
    return makeError("corrupt: the bundle's entries overlap");
  bundle.size = reader.extent;
  return bundle;
}

static Expected<CompressedBundle> readCompressed(ReadablePrefix prefix) {
  FieldReader reader(prefix, compressedBundleMagic.size());
  CompressedBundle bundle;
  uint16_t version = reader.integer<uint16_t>();
  bundle.method = reader.integer<uint16_t>();
  auto readSize = [&]() -> uint64_t {
    return version >= 3 ? reader.integer<uint64_t>()
                        : reader.integer<uint32_t>();
  };
  if (version >= 2)
    bundle.totalSize = readSize();
  bundle.plainSize = readSize();
  bundle.hash = reader.integer<uint64_t>();
  bundle.headerSize = reader.position;
  if (reader.isCutShort)
    return makeError("truncated: the compressed bundle's header is cut short");
  if (version < 1 || version > 3)
    return makeError("compressed bundle version {0} is unknown; versions 1 to "
                     "3 can be read",
                     version);
  if (bundle.method > CompressedBundle::Zstd)
    return makeError("the bundle's compression method {0} is unknown",
                     bundle.method);
  if (bundle.plainSize > maxDecompressedBytes)
    return makeError("the compressed bundle would expand to {0} bytes, over "
                     "the limit of {1}",
                     bundle.plainSize, maxDecompressedBytes);

  // Neither method makes its input grow by more than this.
  uint64_t longest = bundle.plainSize + bundle.plainSize / 8 + 1024;
  StringRef whole = prefix(bundle.totalSize.value_or(longest));
  if (bundle.totalSize && (whole.size() < *bundle.totalSize ||
                           *bundle.totalSize < bundle.headerSize))
    return makeError("truncated or corrupt: the compressed bundle claims {0} "
                     "bytes, and {1} can be read",
                     *bundle.totalSize, whole.size());
  bundle.stream = whole.substr(bundle.headerSize);
  return bundle;
}

/// Fills `plain` and returns the length of the stream. LLVM's own functions
/// cannot tell that, and version 1 has no other way to find its end.
static std::optional<uint64_t> decompress(const CompressedBundle &bundle,
                                          void *plain) {
  StringRef stream = bundle.stream;
  if (bundle.method == CompressedBundle::Zlib) {
    uLongf produced = bundle.plainSize;
    uLong consumed = stream.size();
    int status = uncompress2(static_cast<Bytef *>(plain), &produced,
                             stream.bytes_begin(), &consumed);
    if (status != Z_OK || produced != bundle.plainSize)
      return std::nullopt;
    return consumed;
  }
  size_t consumed = ZSTD_findFrameCompressedSize(stream.data(), stream.size());
  if (ZSTD_isError(consumed) ||
      ZSTD_decompress(plain, bundle.plainSize, stream.data(), consumed) !=
          bundle.plainSize)
    return std::nullopt;
  return consumed;
}

/// Calls `use` with the plain bundle, and returns the compressed one's size.
static Expected<uint64_t> expand(const CompressedBundle &bundle,
                                 function_ref<Error(StringRef)> use) {
  // Mapped pages cost nothing until written, should the header lie.
  std::error_code failure;
  sys::OwningMemoryBlock memory(sys::Memory::allocateMappedMemory(
      bundle.plainSize + 1, nullptr,
      sys::Memory::MF_READ | sys::Memory::MF_WRITE, failure));
  if (failure)
    return makeError("cannot allocate {0} bytes to decompress the bundle: {1}",
                     bundle.plainSize, failure.message());
  std::optional<uint64_t> streamSize = decompress(bundle, memory.base());
  if (!streamSize)
    return makeError("truncated or corrupt: the bundle does not decompress to "
                     "the {0} bytes that its header states",
                     bundle.plainSize);
  StringRef plain(static_cast<char *>(memory.base()), bundle.plainSize);
  if (!plain.starts_with(plainBundleMagic))
    return makeError("corrupt: the compressed data is not a bundle");
  if (MD5Hash(plain) != bundle.hash)
    return makeError("corrupt: the compressed bundle does not match its hash");
  if (Error error = use(plain))
    return error;
  return bundle.totalSize.value_or(bundle.headerSize + *streamSize);
}

bool hsaco::isBundle(StringRef bytes) {
  return bytes.starts_with(plainBundleMagic) ||
         bytes.starts_with(compressedBundleMagic);
}

Expected<uint64_t>
hsaco::readBundle(StringRef bytes,
                  function_ref<Error(ArrayRef<BundleEntry>)> visit) {
  auto prefix = [&](uint64_t size) { return bytes.take_front(size); };
  if (bytes.starts_with(compressedBundleMagic)) {
    Expected<CompressedBundle> bundle = readCompressed(prefix);
    if (!bundle)
      return bundle.takeError();
    return expand(*bundle, [&](StringRef plain) {
      return readBundle(plain, visit).takeError();
    });
  }
  if (!isBundle(bytes))
    return makeError("not an offload bundle");
  Expected<PlainBundle> bundle = readPlain(prefix);
  if (!bundle)
    return bundle.takeError();
  if (Error error = visit(bundle->entries))
    return error;
  return bundle->size;
}

Expected<uint64_t> hsaco::measureBundle(ReadablePrefix prefix) {
  if (prefix(compressedBundleMagic.size()) != compressedBundleMagic) {
    Expected<PlainBundle> bundle = readPlain(prefix);
    if (!bundle)
      return bundle.takeError();
    return bundle->size;
  }
  Expected<CompressedBundle> bundle = readCompressed(prefix);
  if (!bundle)
    return bundle.takeError();
  if (bundle->totalSize)
    return *bundle->totalSize;
  return expand(*bundle, [](StringRef) { return Error::success(); });
}

std::string hsaco::writeBundle(ArrayRef<BundledObject> objects) {
  constexpr uint64_t entryAlignment = 4096;
  // clang-offload-bundler and HIP both expect a host entry, which is empty.
  std::vector<std::pair<std::string, StringRef>> entries = {
      {"host-x86_64-unknown-linux-gnu-", ""}};
  for (const BundledObject &object : objects)
    entries.emplace_back("hipv4-" + object.target.isaName(), object.bytes);
  uint64_t end = plainBundleMagic.size() + sizeof(uint64_t);
  for (const auto &[id, bytes] : entries)
    end += 3 * sizeof(uint64_t) + id.size();

  std::string bundle;
  raw_string_ostream out(bundle);
  support::endian::Writer writer(out, endianness::little);
  out << plainBundleMagic;
  writer.write<uint64_t>(entries.size());
  for (const auto &[id, bytes] : entries) {
    uint64_t offset = alignTo(end, entryAlignment);
    writer.write(ArrayRef<uint64_t>{offset, bytes.size(), id.size()});
    out << id;
    end = offset + bytes.size();
  }
  for (const auto &[id, bytes] : entries)
    out.write_zeros(alignTo(bundle.size(), entryAlignment) - bundle.size())
        << bytes;
  return bundle;
}
