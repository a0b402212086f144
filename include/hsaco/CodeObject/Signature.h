// A kernel's MLIR signature, as it travels in a code object.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_SIGNATURE_H
#define HSACO_CODEOBJECT_SIGNATURE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace hsaco {

/// One MLIR argument, which may have become several kernel arguments.
struct ArgumentSignature {
  enum class Kind {
    /// One kernel argument, passed by value: a scalar, a vector or a struct.
    Value,
    /// One kernel argument: the address of a buffer. An `!llvm.ptr` has no
    /// element type or shape; a memref passed as a bare pointer has both.
    Pointer,
    /// 3 + 2 * rank kernel arguments: two pointers, offset, sizes and strides.
    MemRef,
  };
  /// An offset, size or stride that is not known until the launch.
  static constexpr int64_t dynamic = std::numeric_limits<int64_t>::min();

  Kind kind = Kind::Value;
  /// As MLIR prints it, for messages: "memref<?x4xf32>".
  std::string type;
  /// The scalar at the bottom, as MLIR prints it: "f32", "i1", "index". Empty
  /// if there is none.
  std::string elementType;
  /// The scalars in one value or memref element: 4 for `vector<4xf32>`.
  uint32_t vectorLength = 1;
  std::vector<int64_t> shape, strides;
  int64_t offset = 0;
};

struct KernelSignature {
  std::string name;
  std::vector<ArgumentSignature> arguments;
};

/// The section that holds the signatures. Other loaders ignore it.
constexpr llvm::StringLiteral signatureSection = ".hsaco.signatures";

/// The contents of that section, with a format version.
std::string encodeSignatures(llvm::ArrayRef<KernelSignature> kernels);
llvm::Expected<std::vector<KernelSignature>>
decodeSignatures(llvm::StringRef section);

} // namespace hsaco

#endif // HSACO_CODEOBJECT_SIGNATURE_H
