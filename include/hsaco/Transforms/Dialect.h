// The hsaco dialect, which has attributes' names and no operations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TRANSFORMS_DIALECT_H
#define HSACO_TRANSFORMS_DIALECT_H

#include "mlir/IR/Dialect.h"
#include "llvm/ADT/StringMap.h"

#include <memory>
#include <mutex>

namespace mlir {
class FrozenRewritePatternSet;
class RewritePatternSet;
} // namespace mlir

namespace hsaco {

/// Loading it loads each dialect that lowering makes operations of. It also
/// keeps the patterns of a context, which take longer to build than a small
/// kernel takes to lower, for as long as that context lives.
class HsacoDialect : public mlir::Dialect {
public:
  explicit HsacoDialect(mlir::MLIRContext *context);

  static constexpr llvm::StringLiteral getDialectNamespace() { return "hsaco"; }

  /// On a `gpu.module` that computes the same with 32-bit indices.
  static constexpr llvm::StringLiteral narrowIndexAttr = "hsaco.narrow_index";
  /// On a `gpu.module` that is lowered for the chip of its only target.
  static constexpr llvm::StringLiteral loweredAttr = "hsaco.lowered";
  /// On a lowered kernel: the type that it had, and whether its memrefs have
  /// become bare pointers.
  static constexpr llvm::StringLiteral signatureAttr = "hsaco.signature";
  static constexpr llvm::StringLiteral barePointersAttr = "hsaco.bare_pointers";
  /// On a program whose buffers or launches a pass has made, so that their
  /// author could not place them.
  static constexpr llvm::StringLiteral placeBuffersAttr = "hsaco.place_buffers";
  /// On a program whose kernels have errors, and whose host code is lowered
  /// only to show its own.
  static constexpr llvm::StringLiteral hasErrorsAttr = "hsaco.has_errors";

  /// The object of this name, which the first thread to ask for it builds.
  template <typename T>
  static const T &cached(mlir::MLIRContext *context, const llvm::Twine &name,
                         llvm::function_ref<std::unique_ptr<T>()> build) {
    Entry &entry = context->getLoadedDialect<HsacoDialect>()->find(name);
    std::call_once(entry.isBuilt, [&] { entry.object = build(); });
    return *static_cast<const T *>(entry.object.get());
  }
  static const mlir::FrozenRewritePatternSet &
  cachedPatterns(mlir::MLIRContext *context, const llvm::Twine &name,
                 llvm::function_ref<void(mlir::RewritePatternSet &)> populate);

private:
  struct Entry {
    std::once_flag isBuilt;
    std::shared_ptr<void> object;
  };
  Entry &find(const llvm::Twine &name);

  std::mutex mutex;
  llvm::StringMap<Entry> entries;
};

} // namespace hsaco

MLIR_DECLARE_EXPLICIT_TYPE_ID(hsaco::HsacoDialect)

#endif // HSACO_TRANSFORMS_DIALECT_H
