// Turns the user's arrays into a kernel's arguments, checking each.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNNER_KERNEL_BINDING_H
#define HSACO_LIB_RUNNER_KERNEL_BINDING_H

#include "Array.h"
#include "hsaco/CodeObject/Kernel.h"
#include "hsaco/CodeObject/Signature.h"
#include "hsaco/Runtime/Device.h"

namespace hsaco {

/// What one `--arg` has become.
struct Binding {
  /// Empty for a null pointer.
  std::optional<Array> array;
  /// The bytes of each kernel argument that it stands for.
  std::vector<std::string> values;

  /// How many of the first `values` are the address of a buffer for `array`.
  unsigned pointerCount = 0;
  /// Where the elements lie in that buffer, in elements. No strides means
  /// dense.
  std::vector<int64_t> strides;
  int64_t offset = 0;
  void *buffer = nullptr;

  /// Makes and fills the buffer, and writes its address into `values`.
  llvm::Error upload(Device &device);
  /// Reads the buffer back into `array`.
  llvm::Error download(Device &device);
  uint64_t bufferBytes() const { return buffer ? image().byteCount() : 0; }

private:
  /// The host's copy of the buffer.
  const Array &image() const { return staging ? *staging : *array; }
  char *stagedElement(int64_t index) const;

  /// Only if the buffer is not dense.
  std::optional<Array> staging;
};

/// `texts` has one entry for each argument of `signature` or, if that is null,
/// for each explicit argument of `kernel`. Reports every bad one.
llvm::Expected<std::vector<Binding>>
bindArguments(const Kernel &kernel, const KernelSignature *signature,
              llvm::ArrayRef<std::string> texts);

/// Whether the signature accounts for exactly the kernel's explicit arguments.
bool describes(const KernelSignature &signature, const Kernel &kernel);

} // namespace hsaco

#endif // HSACO_LIB_RUNNER_KERNEL_BINDING_H
