// A kernel after decoding: steps that work on numbered slots.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_PROGRAM_H
#define HSACO_LIB_REFERENCE_PROGRAM_H

#include "Buffer.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>

namespace hsaco::reference {

class Workgroup;

/// Holds one scalar for each thread. A vector or a memref takes several in a
/// row.
using Slot = uint32_t;
constexpr Slot noSlot = ~0u;

/// Does the work of an operation for all active threads.
using Step = std::function<void(Workgroup &)>;
using Steps = std::vector<Step>;

/// The slots of a memref. All but the buffer are signed and 64 bits wide.
enum MemRefField : Slot {
  /// A `Buffer *`. Its doubt is that of the whole memref.
  BufferField,
  /// The aligned pointer, and the end of what may be reached from it, as
  /// offsets in the buffer.
  BaseField,
  LimitField,
  OffsetField,
  /// The strides follow the sizes.
  SizesField,
};

/// An operation that messages may name, and what it does to memory.
struct Site {
  mlir::Operation *op = nullptr;
  ScalarType type;
  Combining atomic = Combining::None;
};

/// Its parameters are in its first slots, and its results in the next.
struct Function {
  unsigned id = 0;
  Steps body;
  Slot slotCount = 0;
  std::vector<std::pair<Slot, Scalar>> constants;
};

struct Parameter {
  /// For all but a memref: how many scalars it has.
  unsigned scalarCount = 0;
  ScalarType type;
  bool isMemRef = false, mayBeWritten = false;
  unsigned rank = 0, elementBytes = 0;
  /// What made it, if a launch body takes it from outside.
  mlir::Operation *definition = nullptr;
};

/// The `memref.global`s of a module, by their operation.
using Globals = llvm::DenseMap<mlir::Operation *, std::unique_ptr<Buffer>>;

struct Program {
  Options options;
  Globals *globals = nullptr;
  /// The first is the kernel.
  std::deque<Function> functions;
  std::vector<Parameter> parameters;
  std::vector<Site> sites{1};
  /// Whether any thread looks at the result of an atomic, and so may learn that
  /// another has got somewhere.
  bool usesAtomicResults = false;
  /// Whether it may write memory that it found a pointer to.
  bool writesAnywhere = false;
  std::optional<Finding> unsupported;
};

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_PROGRAM_H
