// Finds a program's launches, and makes the host tell the verifier of each.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LaunchSites.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace mlir;
using namespace hsaco;

std::string LaunchSite::name() const {
  if (auto call = dyn_cast_or_null<gpu::LaunchFuncOp>(launch))
    return "kernel '" + call.getKernelName().str() + "'";
  return launch ? "this launch body"
                : "kernel '" + SymbolTable::getSymbolName(kernel).str() + "'";
}

std::vector<Value> LaunchSite::arguments() const {
  if (auto call = dyn_cast_or_null<gpu::LaunchFuncOp>(launch))
    return {call.getKernelOperands().begin(), call.getKernelOperands().end()};
  return reference::Interpreter::parametersOf(kernel);
}

static bool canPass(Type type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    return memref.isStrided();
  if (auto vector = dyn_cast<VectorType>(type))
    return !vector.isScalable() && canPass(vector.getElementType());
  if (auto complex = dyn_cast<ComplexType>(type))
    return canPass(complex.getElementType());
  return type.isIndex() ||
         (type.isSignlessIntOrFloat() && type.getIntOrFloatBitWidth() <= 64);
}

static std::string findObstacle(const LaunchSite &site) {
  if (!isa_and_nonnull<gpu::GPUFuncOp, gpu::LaunchOp>(site.kernel))
    return "it is already lowered or compiled";
  for (Value argument : site.arguments())
    if (!canPass(argument.getType()))
      return "the interpreter takes no argument of type " +
             debugString(argument.getType());
  auto call = dyn_cast<gpu::LaunchFuncOp>(site.launch);
  if (call &&
      !llvm::equal(call.getKernelOperands().getTypes(),
                   cast<gpu::GPUFuncOp>(site.kernel).getArgumentTypes()))
    return "its arguments are already lowered";
  return "";
}

std::vector<LaunchSite> hsaco::findLaunchSites(ModuleOp program) {
  std::vector<LaunchSite> sites;
  SymbolTableCollection symbols;
  program->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto call = dyn_cast<gpu::LaunchFuncOp>(op))
      sites.push_back(
          {op, symbols.lookupNearestSymbolFrom(op, call.getKernel())});
    else if (isa<gpu::LaunchOp>(op))
      sites.push_back({op, op});
    return isa<gpu::LaunchOp, gpu::GPUModuleOp>(op) ? WalkResult::skip()
                                                    : WalkResult::advance();
  });
  for (LaunchSite &site : sites)
    site.obstacle = findObstacle(site);
  return sites;
}

static void call(ImplicitLocOpBuilder &b, StringRef name, Value word) {
  Operation *scope =
      SymbolTable::getNearestSymbolTable(b.getBlock()->getParentOp());
  // Declarations go first, where the next search ends at once.
  if (!SymbolTable::lookupSymbolIn(scope, name)) {
    OpBuilder top(scope->getRegion(0));
    func::FuncOp::create(top, b.getLoc(), name,
                         b.getFunctionType(word.getType(), {}))
        .setPrivate();
  }
  func::CallOp::create(b, name, TypeRange(), word);
}

static void pass(ImplicitLocOpBuilder &b, Value value) {
  Type type = value.getType(), word = b.getI64Type();
  if (auto buffer = dyn_cast<MemRefType>(type)) {
    pass(b, memref::ExtractAlignedPointerAsIndexOp::create(b, value));
    auto [strides, offset] = buffer.getStridesAndOffset();
    SmallVector<int64_t> known{offset};
    llvm::append_range(known, buffer.getShape());
    known.append(strides);
    // MLIR's folder for static fields breaks the host's lowering.
    Operation *fields = memref::ExtractStridedMetadataOp::create(b, value);
    for (auto [number, field] :
         llvm::zip(known, fields->getResults().drop_front()))
      pass(b, ShapedType::isStatic(number)
                  ? Value(arith::ConstantIntOp::create(b, number, 64))
                  : Value(field));
  } else if (auto vector = dyn_cast<VectorType>(type)) {
    Value flat = vector::ShapeCastOp::create(
        b, VectorType::get(vector.getNumElements(), vector.getElementType()),
        value);
    for (int64_t i : llvm::seq(vector.getNumElements()))
      pass(b, vector::ExtractOp::create(b, flat, i));
  } else if (isa<ComplexType>(type)) {
    b.getContext()->loadDialect<complex::ComplexDialect>();
    pass(b, complex::ReOp::create(b, value));
    pass(b, complex::ImOp::create(b, value));
  } else if (type.isIndex()) {
    pass(b, arith::IndexCastOp::create(b, word, value));
  } else if (isa<FloatType>(type)) {
    pass(b, arith::BitcastOp::create(
                b, b.getIntegerType(type.getIntOrFloatBitWidth()), value));
  } else {
    call(b, passWordFunction,
         type == word ? value : arith::ExtUIOp::create(b, word, value));
  }
}

template <typename Launch>
static void passShape(ImplicitLocOpBuilder &b, Launch launch) {
  for (gpu::KernelDim3 sizes :
       {launch.getGridSizeOperandValues(), launch.getBlockSizeOperandValues()})
    for (Value size : {sizes.x, sizes.y, sizes.z})
      pass(b, size);
  Value bytes = launch.getDynamicSharedMemorySize();
  pass(b, bytes ? bytes : arith::ConstantIntOp::create(b, 0, 64));
}

void hsaco::instrumentLaunches(ArrayRef<LaunchSite> sites) {
  for (auto [index, site] : llvm::enumerate(sites)) {
    ImplicitLocOpBuilder b(site.launch->getLoc(), site.launch);
    b.getContext()
        ->loadDialect<arith::ArithDialect, func::FuncDialect,
                      memref::MemRefDialect, vector::VectorDialect>();
    if (auto body = dyn_cast<gpu::LaunchOp>(site.launch))
      passShape(b, body);
    else
      passShape(b, cast<gpu::LaunchFuncOp>(site.launch));
    if (site.obstacle.empty())
      for (Value argument : site.arguments())
        pass(b, argument);
    Value id = arith::ConstantIntOp::create(b, index, 64);
    call(b, beginLaunchFunction, id);
    b.setInsertionPointAfter(site.launch);
    call(b, endLaunchFunction, id);
  }
}
