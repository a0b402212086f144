// Turns operations into steps, once for all launches of a kernel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_DECODER_H
#define HSACO_LIB_REFERENCE_DECODER_H

#include "Workgroup.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpDefinition.h"
#include "llvm/ADT/StringMap.h"

namespace hsaco::reference {

class Decoder;

/// Says for each operation, by its name, what steps it becomes.
class OperationTable {
public:
  using Handler = std::function<void(Decoder &, mlir::Operation *)>;
  static const OperationTable &get();

  void add(std::initializer_list<llvm::StringRef> names, Handler handler) {
    for (llvm::StringRef name : names)
      handlers[name] = handler;
  }
  /// For a function that takes a `Decoder &` and an operation of some class.
  template <typename Fn>
  void add(Fn handler) {
    using Op = typename llvm::function_traits<Fn>::template arg_t<1>;
    add({Op::getOperationName()}, [=](Decoder &d, mlir::Operation *op) {
      handler(d, llvm::cast<Op>(op));
    });
  }

  llvm::StringMap<Handler> handlers;
};

void addAffineOps(OperationTable &table);
void addAmdgpuOps(OperationTable &table);
void addComplexOps(OperationTable &table);
void addControlOps(OperationTable &table);
void addFloatOps(OperationTable &table);
void addGpuOps(OperationTable &table);
void addIntegerOps(OperationTable &table);
void addMatrixOps(OperationTable &table);
void addMemRefOps(OperationTable &table);
void addVectorOps(OperationTable &table);

/// Fills in `program`, or its `unsupported`.
void decodeKernel(mlir::Operation *kernel, Program &program);

/// Gives values to the ids and attributions that the current operation, a
/// kernel, has as the arguments of its body.
void decodeKernelEntry(Decoder &d);

/// The memrefs that an operation or those within it may write.
struct WrittenMemRefs {
  /// Defined outside the operation.
  llvm::SmallVector<mlir::Value> outer;
  /// Whether it writes globals or workgroup memory that it names itself.
  bool includesShared = false;
  /// Whether it writes a memref of unknown origin.
  bool includesUnknown = false;
};
WrittenMemRefs findWrittenMemRefs(mlir::Operation *op);

/// Decodes one function. A handler reads the slots of its operands, and emits
/// steps that fill those of its results.
class Decoder {
public:
  /// The functions that have been called so far, in order of id.
  using Callees = std::vector<mlir::Operation *>;
  Decoder(Program &program, Function &function, Callees &callees,
          mlir::Operation *owner);

  /// The type itself, or what it is a vector, matrix or pair of.
  ScalarType scalarType(mlir::Type type);
  ScalarType scalarType(mlir::Value value) {
    return scalarType(value.getType());
  }
  ScalarType indexType() const { return {program.options.indexBits}; }
  /// The slots that a value takes. A vector's elements are in row-major order.
  unsigned width(mlir::Type type);
  unsigned width(mlir::Value value) { return width(value.getType()); }
  /// The size of a memref's element, padding included.
  unsigned elementBytes(mlir::MemRefType type);
  FastMath fastMath();

  Slot slot(mlir::Value value);
  /// Of an index that is a value or a constant.
  Slot indexSlot(mlir::OpFoldResult index);
  /// Every slot of each value.
  llvm::SmallVector<Slot> slots(mlir::ValueRange values);
  /// Makes `value` another name for slots that outlive it.
  void bind(mlir::Value value, Slot slot) { slotOfValue[value] = slot; }
  /// Slots that nothing else uses, ever.
  Slot reserve(unsigned count);
  /// Slots that last until the current operation ends.
  Slot temporary(unsigned count = 1);
  Slot constant(llvm::ArrayRef<Scalar> values);
  Slot constantIndex(int64_t value) {
    return constant(Scalar{indexType().wrap(value)});
  }
  /// Whether all threads have the same value in it, from the block's start on.
  bool isUniform(mlir::Value value) const { return uniform.contains(value); }
  void setUniform(mlir::Value value) { uniform.insert(value); }

  /// Names the current operation.
  SiteId site(ScalarType type = {}, Combining atomic = Combining::None);
  const Function &functionFor(mlir::Operation *callee);
  /// Gives up on the kernel, at the current operation.
  void refuse(const llvm::Twine &what = {});

  void emit(Step step) { steps->push_back(std::move(step)); }
  /// Returns what `build` emits, instead of emitting it.
  Steps collect(llvm::function_ref<void()> build);
  void copy(Slot to, Slot from, unsigned count = 1);
  /// Slot `to + i` gets `from[i]`.
  void gather(Slot to, llvm::ArrayRef<Slot> from);
  /// Copies all at once, so the two may overlap.
  void assign(llvm::ArrayRef<Slot> to, llvm::ArrayRef<Slot> from);

  /// Emits `to = fn(from...)`.
  template <typename Fn, typename... Slots>
  Slot map(Slot to, Fn fn, Slots... from) {
    emit(mapStep<sizeof...(from)>(to, {from...}, {}, 1, fn,
                                  std::index_sequence_for<Slots...>()));
    return to;
  }
  /// Applies `fn` to each element of the current operation's `N` operands, for
  /// one of its results. A scalar operand goes with every element.
  template <size_t N, typename Fn>
  void elementwise(Fn fn, unsigned resultIndex = 0) {
    std::array<Slot, N> from;
    std::array<bool, N> isVector;
    for (size_t i = 0; i < N; ++i) {
      from[i] = slot(op->getOperand(i));
      isVector[i] = width(op->getOperand(i)) > 1;
    }
    mlir::Value result = op->getResult(resultIndex);
    emit(mapStep<N>(slot(result), from, isVector, width(result), fn,
                    std::make_index_sequence<N>()));
  }
  /// Fails in a thread for whose values `problem` returns some text, or in
  /// which one of them is undefined.
  void check(llvm::ArrayRef<Slot> from,
             std::function<std::string(llvm::ArrayRef<uint64_t>)> problem);

  /// Decodes the current operation as if it had this name.
  void decodeAs(llvm::StringRef name);
  void decodeOperation(mlir::Operation *next);
  /// `finish` decodes the terminator, while its operands are still there.
  void decodeBlock(mlir::Block &block,
                   llvm::function_ref<void(mlir::Operation *)> finish);
  /// The terminator's operands go to `results`.
  void decodeBlock(mlir::Block &block, llvm::ArrayRef<Slot> results);
  /// The same for a region of any number of blocks.
  void decodeRegion(mlir::Region &region, llvm::ArrayRef<Slot> results);

  Program &program;
  /// The operation being decoded.
  mlir::Operation *op;
  /// Set within a region whose order of evaluation is the device's choice.
  bool mayReassociate = false;
  /// Of the `vector.mask` around the current operation, or null.
  mlir::Value mask;

private:
  template <size_t N, typename Fn, size_t... I>
  static Step mapStep(Slot to, std::array<Slot, N> from,
                      std::array<bool, N> isVector, unsigned count, Fn fn,
                      std::index_sequence<I...>) {
    return [=](Workgroup &group) {
      // A copy of its own, which no store can be thought to change.
      const Fn apply = fn;
      for (unsigned element = 0; element < count; ++element) {
        Scalar *result = group[to + element];
        std::array<const Scalar *, N> operands{
            group[from[I] + element * isVector[I]]...};
        for (unsigned thread : group.active)
          result[thread] = apply(operands[I][thread]...);
      }
    };
  }

  Slot allocate(unsigned count);

  Function &function;
  Callees &callees;
  Steps *steps;
  llvm::DenseMap<mlir::Value, Slot> slotOfValue;
  /// The values whose slots may be used again after their last use.
  llvm::DenseSet<mlir::Value> pooled;
  llvm::DenseSet<mlir::Value> uniform;
  /// By count.
  llvm::DenseMap<unsigned, llvm::SmallVector<Slot>> freeSlots;
  llvm::SmallVector<std::pair<Slot, unsigned>> temporaries;
  std::map<uint64_t, Slot> exactConstants;
};

/// A counted loop, whose `variable` the body must not change.
struct Loop {
  Slot variable, lower, upper, step;
  ScalarType type;
  bool isUnsigned = false;
};
/// The current operation's results are uncertain where the trip count is.
void emitLoop(Decoder &d, const Loop &loop, llvm::function_ref<void()> body);
/// Runs the current operation's first region or its second.
void emitIf(Decoder &d, Slot condition);

/// Calls `visit` with each position in `shape`, in row-major order.
void forEachPosition(llvm::ArrayRef<int64_t> shape,
                     llvm::function_ref<void(llvm::ArrayRef<int64_t>)> visit);
/// The row-major index of `position`.
unsigned linearize(llvm::ArrayRef<int64_t> position,
                   llvm::ArrayRef<int64_t> shape);
/// Empty for a scalar.
llvm::ArrayRef<int64_t> shapeOf(mlir::Value value);

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_DECODER_H
