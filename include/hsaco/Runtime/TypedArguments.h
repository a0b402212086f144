// Launch arguments as MLIR sees them, checked against a kernel's signature.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_RUNTIME_TYPEDARGUMENTS_H
#define HSACO_RUNTIME_TYPEDARGUMENTS_H

#include "hsaco/Runtime/Device.h"

namespace hsaco {

/// A value, or a memref.
struct TypedArgument {
  /// The scalar at the bottom, as MLIR prints it. Empty if it is not known.
  llvm::StringRef elementType;
  /// The value, or the memref's first element.
  const void *data = nullptr;
  /// Of the value, or of one element.
  uint64_t bytes = 0;
  bool isMemRef = false;
  /// The strides count elements. Without any, the memref is row-major.
  llvm::ArrayRef<int64_t> sizes, strides;
};

/// The kernel's own arguments for some `TypedArgument`s.
class BoundArguments {
public:
  /// Fails with an `ArgumentError` unless the arguments fit the signature, or
  /// without one the metadata, and `device` can reach each memref.
  static llvm::Expected<BoundArguments>
  bind(const Device &device, const LoadedKernel &kernel,
       llvm::ArrayRef<TypedArgument> given);

  /// Valid until this object is changed or moved.
  LaunchArguments get();

private:
  friend class Binder;
  llvm::SmallVector<char, 256> bytes;
  llvm::SmallVector<size_t, 16> sizes;
  llvm::SmallVector<const void *, 16> addresses;
};

} // namespace hsaco

#endif // HSACO_RUNTIME_TYPEDARGUMENTS_H
