// Cache entries: their format, and atomic reading and writing.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Backend/Cache.h"
#include "hsaco/Backend/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdlib>

using namespace llvm;
using namespace hsaco;

// An entry is a checksum and a body. The checksum also covers the format and
// the key, so an entry of another version, or under another name, is a miss.
// The body is the object and then the diagnostics; each text follows its
// length.
static constexpr StringLiteral formatVersion = "hsaco cache 1";
static constexpr size_t checksumLength = 64;

static constexpr StringLiteral defaultPolicy =
    "prune_interval=1m:prune_after=720h:cache_size_bytes=1g";

std::string Cache::makeKey(ArrayRef<StringRef> parts) {
  BLAKE3 hasher;
  for (StringRef part : parts) {
    hasher.update(utostr(part.size()) + ":");
    hasher.update(part);
  }
  return toHex(hasher.final(), /*LowerCase=*/true);
}

static std::string checksum(StringRef key, StringRef body) {
  return Cache::makeKey({formatVersion, key, body});
}

/// LLVM prunes only files with this prefix.
static std::string entryPath(StringRef folder, StringRef key) {
  return (folder + "/llvmcache-hsaco-" + key).str();
}

static std::string encode(const BackendResult &result) {
  std::string body;
  raw_string_ostream stream(body);
  support::endian::Writer writer(stream, endianness::little);
  auto writeText = [&](StringRef text) {
    writer.write<uint64_t>(text.size());
    stream << text;
  };
  writeText(result.bytes);
  for (const BackendDiagnostic &diagnostic : result.diagnostics) {
    writer.write<uint32_t>(
        {uint32_t(diagnostic.severity), diagnostic.line, diagnostic.column});
    writeText(diagnostic.message);
    writeText(diagnostic.symbol);
    writeText(diagnostic.file);
  }
  return body;
}

static std::optional<BackendResult> decode(StringRef body) {
  DataExtractor data(body, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor cursor(0);
  auto readText = [&] {
    return data.getBytes(cursor, data.getU64(cursor)).str();
  };
  BackendResult result;
  result.bytes = readText();
  while (cursor && !data.eof(cursor)) {
    BackendDiagnostic &diagnostic = result.diagnostics.emplace_back();
    diagnostic.severity = BackendDiagnostic::Severity(data.getU32(cursor));
    diagnostic.line = data.getU32(cursor);
    diagnostic.column = data.getU32(cursor);
    diagnostic.message = readText();
    diagnostic.symbol = readText();
    diagnostic.file = readText();
  }
  if (errorToBool(cursor.takeError()))
    return std::nullopt;
  return result;
}

std::optional<BackendResult> Cache::find(StringRef key) const {
  // Read, not mapped: another process may shorten the file meanwhile.
  auto entry = MemoryBuffer::getFile(entryPath(folder, key), /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false,
                                     /*IsVolatile=*/true);
  if (!entry)
    return std::nullopt;
  StringRef contents = (*entry)->getBuffer(),
            body = contents.substr(checksumLength);
  if (!contents.starts_with(checksum(key, body)))
    return std::nullopt;
  return decode(body);
}

void Cache::store(StringRef key, const BackendResult &result) const {
  // The temporary file has the entry's prefix, so what a killed writer leaves
  // is pruned.
  std::string body = encode(result);
  if (!sys::fs::create_directories(folder))
    consumeError(writeFile(entryPath(folder, key), checksum(key, body) + body));
}

void Cache::prune() const {
  const char *override = std::getenv("HSACO_CACHE_POLICY");
  Expected<CachePruningPolicy> policy = parseCachePruningPolicy(
      (defaultPolicy + ":" + (override ? override : "")).str());
  if (!policy) {
    errs() << "warning: ignoring HSACO_CACHE_POLICY: "
           << toString(policy.takeError()) << '\n';
    policy = parseCachePruningPolicy(defaultPolicy);
  }
  pruneCache(folder, cantFail(std::move(policy)));
}
