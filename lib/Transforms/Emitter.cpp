// A builder for the operations that expansions are made of.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace hsaco {

void Emitter::replaceWith(ValueRange values) {
  if (rewriter)
    return rewriter->replaceOp(op, values);
  op->replaceAllUsesWith(values);
  op->erase();
}

Value Emitter::constant(Type type, int64_t value) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  APInt bits = APInt(64, value, /*isSigned=*/true).sextOrTrunc(width);
  return arith::ConstantOp::create(*this, getIntegerAttr(type, bits));
}

Value Emitter::zero(Type type) {
  return arith::ConstantOp::create(*this, getZeroAttr(type));
}

Value Emitter::materialize(OpFoldResult number) {
  return getValueOrCreateConstantIndexOp(*this, getLoc(), number);
}

Value Emitter::add(Value a, Value b) {
  return arith::AddIOp::create(*this, a, b);
}
Value Emitter::sub(Value a, Value b) {
  return arith::SubIOp::create(*this, a, b);
}
Value Emitter::mul(Value a, Value b) {
  return arith::MulIOp::create(*this, a, b);
}
Value Emitter::bitAnd(Value a, Value b) {
  return arith::AndIOp::create(*this, a, b);
}
Value Emitter::bitXor(Value a, Value b) {
  return arith::XOrIOp::create(*this, a, b);
}
Value Emitter::shiftRight(Value a, Value b) {
  return arith::ShRUIOp::create(*this, a, b);
}
Value Emitter::equal(Value a, Value b) {
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, a, b);
}
Value Emitter::isSet(Value a) {
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::ne, a,
                               constant(a.getType(), 0));
}
Value Emitter::less(Value a, Value b) {
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::ult, a, b);
}
Value Emitter::select(Value condition, Value a, Value b) {
  return arith::SelectOp::create(*this, condition, a, b);
}

SmallVector<Value> Emitter::inlineBody(Block &body) {
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         body.getOperations(), body.begin(),
                                         std::prev(body.end()));
  return body.getTerminator()->getOperands();
}

Value Emitter::resize(Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (from.isIndex() || type.isIndex())
    return arith::IndexCastUIOp::create(*this, type, value);
  if (from.getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return arith::ExtUIOp::create(*this, type, value);
  return arith::TruncIOp::create(*this, type, value);
}

Value Emitter::resizeFloat(Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (value.getType().getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return arith::ExtFOp::create(*this, type, value);
  return arith::TruncFOp::create(*this, type, value);
}

Value Emitter::viewAs(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
}

Value Emitter::mapWords(ValueRange values, unsigned indexBitwidth,
                        function_ref<Value(ValueRange)> move) {
  Type type = values.front().getType(), flat = type;
  Type scalar = getElementTypeOrSelf(type);
  unsigned bits =
      scalar.isIndex() ? indexBitwidth : scalar.getIntOrFloatBitWidth();
  Type lowered = LLVM::isCompatibleFloatingPointType(scalar)
                     ? scalar
                     : getIntegerType(bits);
  if (auto vector = dyn_cast<VectorType>(type)) {
    bits *= vector.getNumElements();
    flat = VectorType::get(vector.getNumElements(), scalar);
    lowered = VectorType::get(vector.getNumElements(), lowered);
  }
  unsigned count = llvm::divideCeil(bits, 32);
  Type exact = getIntegerType(bits), padded = getIntegerType(32 * count);
  auto bitcast = [&](Value from, Type to) -> Value {
    return from.getType() == to ? from
                                : LLVM::BitcastOp::create(*this, to, from);
  };
  auto reshape = [&](Value from, Type to) -> Value {
    return from.getType() == to ? from
                                : vector::ShapeCastOp::create(*this, to, from);
  };

  auto words = llvm::map_to_vector(values, [&](Value value) {
    value = bitcast(viewAs(reshape(value, flat), lowered), exact);
    value = resize(value, padded);
    return count == 1 ? value
                      : bitcast(value, VectorType::get(count, getI32Type()));
  });
  if (count == 1) {
    words.front() = move(words);
  } else {
    for (unsigned i : llvm::seq(count)) {
      Value position = i32(i);
      Value moved = move(llvm::map_to_vector(words, [&](Value all) -> Value {
        return LLVM::ExtractElementOp::create(*this, all, position);
      }));
      words.front() =
          LLVM::InsertElementOp::create(*this, words.front(), moved, position);
    }
  }
  Value result = resize(bitcast(words.front(), padded), exact);
  return reshape(viewAs(bitcast(result, lowered), flat), type);
}

void Emitter::ifThen(Value condition, function_ref<void()> body) {
  auto branch = scf::IfOp::create(*this, condition, /*withElseRegion=*/false);
  InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  body();
}

Value Emitter::ifThenElse(Value condition, function_ref<Value()> body,
                          Value otherwise) {
  auto branch = scf::IfOp::create(*this, otherwise.getType(), condition,
                                  /*withElseRegion=*/true);
  InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(*this, body());
  setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(*this, otherwise);
  return branch.getResult(0);
}

Value Emitter::loop(Value from, Value to, Value initial,
                    function_ref<Value(Value, Value)> body) {
  auto loop =
      scf::ForOp::create(*this, from, to, constant(from.getType(), 1), initial);
  InsertionGuard guard(*this);
  setInsertionPointToStart(loop.getBody());
  scf::YieldOp::create(*this,
                       body(loop.getInductionVar(), loop.getRegionIterArg(0)));
  return loop.getResult(0);
}

void Emitter::forEachElement(Value memref,
                             function_ref<void(ValueRange)> body) {
  InsertionGuard guard(*this);
  SmallVector<Value> indices;
  for (int64_t dim : llvm::seq(cast<MemRefType>(memref.getType()).getRank())) {
    Value size = createOrFold<memref::DimOp>(memref, dim);
    Value zero = index(0);
    auto loop = scf::ForOp::create(*this, zero, size, index(1));
    setInsertionPointToStart(loop.getBody());
    indices.push_back(loop.getInductionVar());
  }
  body(indices);
}

Value Emitter::call(StringRef name, Type result, ValueRange arguments,
                    bool variadic) {
  SmallVector<Type> inputs(arguments.getTypes());
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : LLVM::LLVMVoidType::get(context), inputs, variadic);
  Operation *callee = symbols().lookup(name);
  if (!callee) {
    OpBuilder detached(context);
    callee = LLVM::LLVMFuncOp::create(detached, getLoc(), name, type);
    symbols().insert(callee);
  }

  Operation *call = nullptr;
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(callee)) {
    if (function.getFunctionType() == type)
      call = LLVM::CallOp::create(*this, function, arguments);
  } else if (auto function = dyn_cast<func::FuncOp>(callee)) {
    if (function.getFunctionType() ==
        getFunctionType(inputs, result ? TypeRange(result) : TypeRange()))
      call = func::CallOp::create(*this, function, arguments);
  }
  if (call)
    return result ? call->getResult(0) : Value();

  (error() << "'" << op->getName() << "' calls the library function '" << name
           << "', which clashes with a symbol of that name")
          .attachNote(callee->getLoc())
      << "rename this symbol, or give it the type " << type;
  return result ? LLVM::PoisonOp::create(*this, result) : Value();
}

Value Emitter::string(StringRef text) {
  std::string bytes = text.str() + '\0';
  OpBuilder detached(context);
  auto global = LLVM::GlobalOp::create(
      detached, getLoc(), LLVM::LLVMArrayType::get(getI8Type(), bytes.size()),
      /*isConstant=*/true, LLVM::Linkage::Private, freshName("__hsaco_text"),
      getStringAttr(bytes));
  symbols().insert(global);
  return LLVM::AddressOfOp::create(*this, global);
}

Value Emitter::workgroupBuffer(MemRefType type, unsigned alignment) {
  OpBuilder detached(context);
  auto global = memref::GlobalOp::create(
      detached, getLoc(), freshName("__hsaco_lds"), getStringAttr("private"),
      type,
      /*initial_value=*/getUnitAttr(), /*constant=*/false,
      alignment ? getI64IntegerAttr(alignment) : IntegerAttr());
  symbols().insert(global);
  return memref::GetGlobalOp::create(*this, type, global.getSymName());
}

SymbolTable &Emitter::symbols() {
  return state->symbolTables.getSymbolTable(
      op->getParentWithTrait<OpTrait::SymbolTable>());
}

std::string Emitter::freshName(StringRef prefix) {
  std::string name;
  do
    name = llvm::formatv("{0}_{1}", prefix, state->symbolCount++);
  while (symbols().lookup(name));
  return name;
}

InFlightDiagnostic Emitter::error() {
  state->failed = true;
  return mlir::emitError(getLoc());
}

void forEachPosition(ArrayRef<int64_t> shape,
                     function_ref<void(ArrayRef<int64_t>)> visit) {
  SmallVector<int64_t> strides = computeStrides(shape);
  for (int64_t i : llvm::seq(llvm::product_of(shape)))
    visit(delinearize(i, strides));
}

std::string assertionFormat(Location location, StringRef message) {
  std::string text = "error: ";
  if (auto place = location->findInstanceOf<FileLineColLoc>())
    text += llvm::formatv(
        "{0}:{1}:{2}: ", llvm::sys::path::filename(place.getFilename()),
        place.getLine(), place.getColumn());
  text += "assertion failed: " + message.str();

  std::string format;
  for (char c : text)
    format.append(c == '%' ? 2 : 1, c ? c : ' ');
  return format;
}

void walkOwnCode(Operation *root, function_ref<WalkResult(Operation *)> visit) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == root)
      return WalkResult::advance();
    return isa<gpu::GPUModuleOp>(op) ? WalkResult::skip() : visit(op);
  });
}

namespace {
class ExpansionPattern : public RewritePattern {
public:
  ExpansionPattern(MLIRContext *context, StringRef root, Expansion expand,
                   ExpansionState *state, unsigned benefit)
      : RewritePattern(root, benefit, context), expand(std::move(expand)),
        state(state) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    Emitter emitter(op, rewriter, state);
    return success(expand(op, emitter));
  }

private:
  Expansion expand;
  ExpansionState *state;
};
} // namespace

void addExpansion(RewritePatternSet &patterns, StringRef root, Expansion expand,
                  ExpansionState *state, unsigned benefit) {
  patterns.add<ExpansionPattern>(patterns.getContext(), root, std::move(expand),
                                 state, benefit);
}

void keepRolled(Operation *loop) {
  MLIRContext *context = loop->getContext();
  auto unroll = LLVM::LoopUnrollAttr::get(
      context, /*disable=*/BoolAttr::get(context, true), {}, {}, {}, {}, {},
      {});
  loop->setAttr("loop_annotation", LLVM::LoopAnnotationAttr::get(
                                       context, {}, {}, {}, unroll, {}, {}, {},
                                       {}, {}, {}, {}, {}, {}, {}, {}));
}

void applyOnce(Operation *root, const FrozenRewritePatternSet &patterns) {
  SmallVector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (op == root ||
        !patterns.getOpSpecificNativePatterns().contains(op->getName()))
      return;
    auto module = op->getParentOfType<gpu::GPUModuleOp>();
    if (!module || !root->isProperAncestor(module))
      ops.push_back(op);
  });
  if (ops.empty())
    return;
  PatternApplicator applicator(patterns);
  applicator.applyDefaultCostModel();
  PatternRewriter rewriter(root->getContext());
  for (Operation *op : ops) {
    rewriter.setInsertionPoint(op);
    (void)applicator.matchAndRewrite(op, rewriter);
  }
}

} // namespace hsaco
