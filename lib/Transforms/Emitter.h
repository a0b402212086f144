// A builder for the operations that expansions are made of.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_EMITTER_H
#define HSACO_LIB_TRANSFORMS_EMITTER_H

#include "hsaco/Transforms/Patterns.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/PatternMatch.h"

namespace hsaco {

/// LLVM's address spaces for AMDGPU.
enum AddressSpace : unsigned {
  FlatSpace = 0,
  GlobalSpace = 1,
  WorkgroupSpace = 3,
  ConstantSpace = 4,
  PrivateSpace = 5,
};

/// Builds in front of one operation, with its location.
class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using Type = mlir::Type;
  using ValueRange = mlir::ValueRange;

  Emitter(mlir::Operation *op, ExpansionState &state)
      : ImplicitLocOpBuilder(op->getLoc(), op), op(op), state(&state) {}
  /// For a pattern. With no `state` it can neither use symbols nor fail.
  Emitter(mlir::Operation *op, mlir::RewriterBase &rewriter,
          ExpansionState *state = nullptr)
      : ImplicitLocOpBuilder(op->getLoc(), op, rewriter.getListener()), op(op),
        rewriter(&rewriter), state(state) {}

  /// Replaces and erases the operation.
  void replaceWith(ValueRange values);

  Value constant(Type type, int64_t value);
  Value zero(Type type);
  Value i32(int64_t value) { return constant(getI32Type(), value); }
  Value i64(int64_t value) { return constant(getI64Type(), value); }
  Value index(int64_t value) { return constant(getIndexType(), value); }
  /// The value, or an index constant for the attribute.
  Value materialize(mlir::OpFoldResult number);

  Value add(Value a, Value b);
  Value sub(Value a, Value b);
  Value mul(Value a, Value b);
  Value bitAnd(Value a, Value b);
  Value bitXor(Value a, Value b);
  Value shiftRight(Value a, Value b);
  Value equal(Value a, Value b);
  Value isSet(Value a);
  /// Compares as unsigned.
  Value less(Value a, Value b);
  Value select(Value condition, Value a, Value b);
  /// Moves `body` before the operation, and returns what it yielded.
  llvm::SmallVector<Value> inlineBody(mlir::Block &body);
  /// Zero-extends or truncates an integer or index.
  Value resize(Value value, Type type);
  /// Extends or truncates a float.
  Value resizeFloat(Value value, Type type);
  /// The same bits as the type that they have before or after lowering.
  Value viewAs(Value value, Type type);
  /// Applies `move` to each 32-bit word of scalars or vectors of one type.
  Value mapWords(ValueRange values, unsigned indexBitwidth,
                 llvm::function_ref<Value(ValueRange)> move);

  void ifThen(Value condition, llvm::function_ref<void()> body);
  /// `body()` if `condition` holds, else `otherwise`.
  Value ifThenElse(Value condition, llvm::function_ref<Value()> body,
                   Value otherwise);
  /// Folds `body(i, carried)` over `from <= i < to`.
  Value loop(Value from, Value to, Value initial,
             llvm::function_ref<Value(Value, Value)> body);
  /// Runs `body` once for each index of a ranked memref.
  void forEachElement(Value memref, llvm::function_ref<void(ValueRange)> body);

  /// Calls a function, and declares it if the module has not.
  Value call(llvm::StringRef name, Type result, ValueRange arguments,
             bool variadic = false);
  /// The address of a constant that holds `text` and a NUL.
  Value string(llvm::StringRef text);
  /// A new global that every thread of a workgroup shares.
  Value workgroupBuffer(mlir::MemRefType type, unsigned alignment = 0);

  mlir::SymbolTable &symbols();
  /// A symbol name that is not in use.
  std::string freshName(llvm::StringRef prefix);
  mlir::InFlightDiagnostic error();

private:
  mlir::Operation *op;
  mlir::RewriterBase *rewriter = nullptr;
  ExpansionState *state;
};

/// Returns whether it has changed anything.
using Expansion = std::function<bool(mlir::Operation *, Emitter &)>;

void addExpansion(mlir::RewritePatternSet &patterns, llvm::StringRef root,
                  Expansion expand, ExpansionState *state, unsigned benefit);

/// Makes `bool expand(Op, Emitter &)` a pattern for each of `Ops`.
template <typename... Ops, typename Function>
void addExpansion(mlir::RewritePatternSet &patterns, Function expand,
                  ExpansionState *state = nullptr, unsigned benefit = 1) {
  (addExpansion(
       patterns, Ops::getOperationName(),
       [expand](mlir::Operation *op, Emitter &b) {
         return expand(llvm::cast<Ops>(op), b);
       },
       state, benefit),
   ...);
}

/// Keeps LLVM from unrolling `loop`.
void keepRolled(mlir::Operation *loop);

/// Calls `visit` with each position in a vector of this shape, in order.
void forEachPosition(llvm::ArrayRef<int64_t> shape,
                     llvm::function_ref<void(llvm::ArrayRef<int64_t>)> visit);

/// "error: FILE:LINE:COLUMN: assertion failed: MESSAGE" as a printf format. The
/// file has no folder, so that the output does not depend on the checkout.
std::string assertionFormat(mlir::Location location, llvm::StringRef message);

/// Visits what is under `root` in pre-order, less the `gpu.module`s there,
/// which in host code are other vendors'.
void walkOwnCode(mlir::Operation *root,
                 llvm::function_ref<mlir::WalkResult(mlir::Operation *)> visit);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_EMITTER_H
