// Reads and validates one AMDGPU code object. No device is needed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_CODEOBJECT_H
#define HSACO_CODEOBJECT_CODEOBJECT_H

#include "hsaco/CodeObject/Kernel.h"
#include "hsaco/Target/TargetId.h"

namespace hsaco {

/// The deepest nesting of msgpack maps and arrays. Compilers write 5 levels.
constexpr unsigned maxMetadataDepth = 32;

/// Plain data, which does not refer to the bytes that it was read from.
struct CodeObject {
  TargetId target;
  /// 3 to 6.
  unsigned version;
  /// From all metadata notes, in their order.
  std::vector<Kernel> kernels;

  /// The contents of `signatureSection`, or empty.
  std::string signatures;
  /// Those that belong to no one kernel.
  std::vector<Problem> problems;

  /// Reads a linked object, which need not be aligned. Fails if the ELF
  /// structure or the metadata is unreadable; other faults become problems, so
  /// call `checkLoadable` before giving the bytes to HSA.
  static llvm::Expected<CodeObject> read(llvm::StringRef bytes);
  /// Reads the metadata alone, so it takes relocatable objects too.
  static llvm::Expected<CodeObject> readMetadata(llvm::StringRef bytes);
  /// Reads the ELF header alone.
  static llvm::Expected<TargetId> readTarget(llvm::StringRef bytes);

  /// Fails with every problem of severity `Error`, the kernels' included.
  llvm::Error checkLoadable() const;
  /// Null if there is no such kernel.
  const Kernel *findKernel(llvm::StringRef name) const;
};

/// A C++ kernel's declaration, such as "void ns::scale<2>(float*)". Any other
/// name is returned as it is.
std::string demangleKernelName(llvm::StringRef name);

/// "the kernels are: a, b", cut short if there are many. Names that contain
/// `hint` come first, as a C++ kernel's plain name is part of its mangled one.
std::string listKernelNames(std::vector<llvm::StringRef> names,
                            llvm::StringRef hint = "");
/// The error for a kernel name that is not among `known`, which it lists.
llvm::Error unknownKernelError(llvm::StringRef name,
                               std::vector<llvm::StringRef> known);

} // namespace hsaco

#endif // HSACO_CODEOBJECT_CODEOBJECT_H
