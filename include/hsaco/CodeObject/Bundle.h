// Clang offload bundles, plain and compressed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_BUNDLE_H
#define HSACO_CODEOBJECT_BUNDLE_H

#include "hsaco/Target/TargetId.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace hsaco {

constexpr llvm::StringLiteral plainBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr llvm::StringLiteral compressedBundleMagic = "CCOB";

/// The most that one compressed bundle may expand to.
constexpr uint64_t maxDecompressedBytes = uint64_t(4) << 30;
constexpr uint64_t maxBundleEntries = 4096;

struct BundledObject {
  TargetId target;
  llvm::StringRef bytes;
};

/// A plain bundle, laid out as HIP's are.
std::string writeBundle(llvm::ArrayRef<BundledObject> objects);

struct BundleEntry {
  /// Such as "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-".
  llvm::StringRef id;
  llvm::StringRef bytes;
};

bool isBundle(llvm::StringRef bytes);

/// Calls `visit` once with the entries of the bundle at the start of `bytes`,
/// which last only for that call. Returns the size of the bundle.
llvm::Expected<uint64_t>
readBundle(llvm::StringRef bytes,
           llvm::function_ref<llvm::Error(llvm::ArrayRef<BundleEntry>)> visit);

/// Bytes whose length is not known ahead: returns the first `size` of them, or
/// as many as can be read. Every result starts at the same address.
using ReadablePrefix = llvm::function_ref<llvm::StringRef(uint64_t size)>;

/// The size of a bundle according to its headers.
llvm::Expected<uint64_t> measureBundle(ReadablePrefix prefix);

} // namespace hsaco

#endif // HSACO_CODEOBJECT_BUNDLE_H
