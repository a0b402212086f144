// Runs a kernel's MLIR by the definitions of its dialects.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_REFERENCE_INTERPRETER_H
#define HSACO_REFERENCE_INTERPRETER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mlir {
class Operation;
class Value;
} // namespace mlir

/// This shares no code with the compiler or the emulator, and calls none of
/// MLIR's patterns or folders: it is what their results are judged by.
namespace hsaco::reference {

/// The choices of the compile that change what a kernel means.
struct Options {
  unsigned waveSize = 64;
  unsigned indexBits = 64;
  bool fastMath = false;
};

/// A message at an operation, with notes at others.
struct Finding {
  enum class Kind {
    /// The kernel has undefined behaviour, or fails an assertion.
    Undefined,
    /// The interpreter cannot tell what the launch does.
    Unsupported,
    /// The device's result is not one that the kernel allows.
    Difference,
  };
  struct Note {
    mlir::Operation *op;
    std::string message;
  };

  Kind kind;
  mlir::Operation *op;
  std::string message;
  std::vector<Note> notes;
};

struct AddressRange {
  uint64_t begin = 0, end = 0;
  uint64_t size() const { return end - begin; }
};

/// The memory that launches are given. The interpreter never writes it, and
/// may call from several threads at once.
class DeviceMemory {
public:
  virtual ~DeviceMemory() = default;
  virtual std::optional<AddressRange> allocationAt(uint64_t address) = 0;
  virtual void read(uint64_t address, llvm::MutableArrayRef<char> to) = 0;
  /// A bit for each byte of `contents`, just read from `address`, that nothing
  /// has written since its allocation. Empty if there are none.
  virtual llvm::BitVector findUnwritten(uint64_t address,
                                        llvm::ArrayRef<char> contents,
                                        unsigned elementBytes) = 0;
};

struct Launch {
  std::array<uint32_t, 3> grid = {1, 1, 1}, block = {1, 1, 1};
  uint32_t dynamicSharedBytes = 0;
  /// For each parameter: the bits of each scalar in it or, for a memref, its
  /// aligned pointer, offset, sizes and strides.
  llvm::ArrayRef<uint64_t> arguments;
  /// Zero means no limit.
  double timeoutSeconds = 0;
  /// Called now and then on the calling thread. May be empty.
  std::function<void(uint64_t blocksDone, uint64_t blocks)> onProgress;
};

/// Of the values that a launch stored in global memory.
struct ValueCounts {
  uint64_t exact = 0, bounded = 0, leftOut = 0;
};

/// A launch that has been interpreted on a copy of the memory it touched.
class Execution {
public:
  struct State;
  explicit Execution(std::unique_ptr<State> state);
  Execution(Execution &&);
  ~Execution();

  /// Why it was stopped, if it was.
  const std::optional<Finding> &finding() const;

  /// Compares with the device's memory, once the device has run the launch too.
  /// Bytes near those stored must be unchanged, if `isOnlyWriter`.
  std::optional<Finding> compare(ValueCounts &counts, bool isOnlyWriter) const;

  /// What one store left in global memory, or several that are neighbours.
  struct Stored {
    AddressRange range;
    /// Whether it came from memory that was never written.
    bool isUnwritten;
    /// Whether it is a plain copy of such memory that the host had provided.
    bool isCopy;
    /// Only if `isUnwritten`: what to say if it turns out to be an output.
    llvm::function_ref<Finding()> describe;
  };
  void forEachStored(llvm::function_ref<void(const Stored &)> visit) const;

  /// The memory that the arguments reach, in order of address. Empty if the
  /// kernel also followed pointers that it found there.
  std::optional<std::vector<AddressRange>> buffers() const;
  /// The earlier contents of the memory that it touched, in order of address.
  void forEachInput(
      llvm::function_ref<void(uint64_t address, llvm::ArrayRef<char>)> visit)
      const;

private:
  std::unique_ptr<State> state;
};

/// Decodes each kernel once, and keeps the mutable globals of its module from
/// one launch to the next. The IR must outlive it, unchanged.
class Interpreter {
public:
  explicit Interpreter(const Options &options);
  ~Interpreter();

  /// `kernel` is a `gpu.func`, or a `gpu.launch`, whose parameters are the
  /// values other than constants that its body uses from outside.
  static std::vector<mlir::Value> parametersOf(mlir::Operation *kernel);

  /// The first operation that it cannot interpret, if there is one.
  const std::optional<Finding> &findUnsupported(mlir::Operation *kernel);

  /// Call it when the device runs a kernel that was not interpreted.
  void forgetGlobalsOf(mlir::Operation *kernel);

  /// Runs the blocks on all cores. The result refers to `memory`, and lasts
  /// until the next call.
  Execution run(mlir::Operation *kernel, const Launch &launch,
                DeviceMemory &memory);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace hsaco::reference

#endif // HSACO_REFERENCE_INTERPRETER_H
