// Typed arrays on the host: the values of a kernel's arguments.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNNER_KERNEL_ARRAY_H
#define HSACO_LIB_RUNNER_KERNEL_ARRAY_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <vector>

namespace hsaco {

constexpr size_t maxArrayRank = 32;

struct ElementType {
  enum class Kind { Bool, Signed, Unsigned, Float, BFloat };

  /// As MLIR spells it.
  llvm::StringLiteral name;
  Kind kind;
  unsigned bytes;

  bool isInteger() const {
    return kind == Kind::Signed || kind == Kind::Unsigned;
  }
  /// Both return null if there is no such type.
  static const ElementType *find(llvm::StringRef name);
  static const ElementType *find(Kind kind, unsigned bytes);
};

/// Dense and row-major. A scalar has an empty shape.
class Array {
public:
  /// Zeros. Fails for more than half of the machine's memory.
  static llvm::Expected<Array> create(const ElementType &type,
                                      std::vector<int64_t> shape);
  /// Reads "i32=7", "2x2xf32=1,2,3,4", "64xf16=0.5" (a fill) or "64xi8"
  /// (zeros).
  static llvm::Expected<Array> parse(llvm::StringRef text);

  const ElementType *type;
  std::vector<int64_t> shape;
  /// The last dimension is then the two parts of each number.
  bool isComplex = false;

  char *data() const { return storage->getBufferStart(); }
  size_t byteCount() const { return storage->getBufferSize(); }
  size_t elementCount() const { return byteCount() / type->bytes; }
  /// Such as "2x2xf32".
  std::string typeName() const;
  /// One line for each innermost row. Floats read back to the same bits.
  void print(llvm::raw_ostream &out) const;

  /// Calls `visit` with each element and its index under other `strides`.
  void forEachElement(
      llvm::ArrayRef<int64_t> strides,
      llvm::function_ref<void(char *element, int64_t index)> visit) const;

private:
  std::unique_ptr<llvm::WritableMemoryBuffer> storage;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNNER_KERNEL_ARRAY_H
