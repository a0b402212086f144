// A folder of compiled code objects that many processes can share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_BACKEND_CACHE_H
#define HSACO_BACKEND_CACHE_H

#include "hsaco/Backend/Backend.h"

#include <optional>

namespace hsaco {

/// Nothing here fails: an entry that cannot be read is a miss, and one that
/// cannot be written is dropped. Safe to use from many threads.
class Cache {
public:
  explicit Cache(std::string folder) : folder(std::move(folder)) {}

  /// Hashes `parts`, which must cover all that the result depends on.
  static std::string makeKey(llvm::ArrayRef<llvm::StringRef> parts);

  std::optional<BackendResult> find(llvm::StringRef key) const;
  void store(llvm::StringRef key, const BackendResult &result) const;
  /// Bounds the folder's size. Call it once after a batch of `store`s.
  void prune() const;

private:
  std::string folder;
};

} // namespace hsaco

#endif // HSACO_BACKEND_CACHE_H
