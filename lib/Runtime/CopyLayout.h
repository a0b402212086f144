// The bytes that a strided copy moves, as runs that are as long as can be.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_COPYLAYOUT_H
#define HSACO_LIB_RUNTIME_COPYLAYOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hsaco {

struct CopyLayout {
  enum Side { To, From };
  struct Dimension {
    int64_t size;
    /// In bytes, by `Side`.
    std::array<int64_t, 2> strides;
  };

  /// `runBytes` is 0 if there are no elements.
  static llvm::Expected<CopyLayout> create(llvm::ArrayRef<int64_t> sizes,
                                           llvm::ArrayRef<int64_t> toStrides,
                                           llvm::ArrayRef<int64_t> fromStrides,
                                           uint64_t elementBytes);

  uint64_t totalBytes() const;
  /// The offsets of one side's lowest byte, and of the one after its highest.
  std::pair<int64_t, int64_t> extent(Side side) const;
  /// The same copy with no gaps on one side.
  CopyLayout packed(Side side) const;
  /// Calls `visit` with each run's offsets, until it fails. With `skipped`,
  /// only for the first run of that many inner dimensions.
  llvm::Error
  forEachRun(llvm::function_ref<llvm::Error(int64_t to, int64_t from)> visit,
             size_t skipped = 0) const;

  /// Contiguous on both sides.
  uint64_t runBytes = 0;
  /// Outermost first.
  llvm::SmallVector<Dimension, 2> dimensions;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_COPYLAYOUT_H
