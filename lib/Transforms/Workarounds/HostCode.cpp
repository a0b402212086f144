// Name clashes with the C library, and faults in calls and the stack.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Emitter.h"
#include "Workarounds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;

namespace hsaco {

static bool isCLibraryName(StringRef name) {
  static const llvm::TargetLibraryInfoImpl library{llvm::Triple()};
  llvm::LibFunc function;
  return library.getLibFunc(name, function) || name == "dprintf" ||
         name == "_exit" || name == "sincos" || name == "sincosf";
}

/// Whether the code of a math operation may call this function.
static bool isLibmName(StringRef name) {
  constexpr StringLiteral functions[] = {
      "acos",  "acosh",     "asin",  "asinh",  "atan",  "atan2", "atanh",
      "cbrt",  "ceil",      "cos",   "cosh",   "erf",   "erfc",  "exp",
      "exp10", "exp2",      "expm1", "floor",  "fma",   "fmax",  "fmin",
      "fmod",  "ldexp",     "log",   "log10",  "log1p", "log2",  "pow",
      "round", "roundeven", "sin",   "sincos", "sinh",  "sqrt",  "tan",
      "tanh",  "trunc"};
  return llvm::is_contained(functions, name) ||
         (name.consume_back("f") && llvm::is_contained(functions, name));
}

static bool mayCallLibm(ModuleOp program) {
  return program
      .walk([](Operation *op) {
        return WalkResult(success(
            !isa_and_present<math::MathDialect, complex::ComplexDialect>(
                op->getDialect()) &&
            !isa<arith::RemFOp>(op)));
      })
      .wasInterrupted();
}

/// Lowered operations call the C library by name, and so reach a symbol of the
/// program's own that has the name. LLVM for its part folds calls of that
/// symbol as if they were the library's.
void separateFromCLibrary(ModuleOp program) {
  for (auto symbol : program.getOps<SymbolOpInterface>()) {
    if (!isa<func::FuncOp, memref::GlobalOp>(symbol) ||
        !isCLibraryName(symbol.getName()))
      continue;
    auto function = dyn_cast<func::FuncOp>(*symbol);
    if (function ? function.isExternal()
                 : cast<memref::GlobalOp>(*symbol).isExternal())
      continue;
    Builder b(program);
    if (symbol.isPublic()) {
      if (!isLibmName(symbol.getName()) || !mayCallLibm(program)) {
        if (function && !function->hasAttr("passthrough"))
          function->setAttr("passthrough", b.getStrArrayAttr({"nobuiltin"}));
        continue;
      }
      emitWarning(symbol.getLoc())
          << "'" << symbol.getName()
          << "' is not exported under this name, which math operations need "
             "for the C library's function; make it private or rename it";
    }
    std::string name = symbol.getName().str();
    while (program.lookupSymbol(name))
      name += ".own";
    if (succeeded(symbol.replaceAllSymbolUses(b.getStringAttr(name), program)))
      symbol.setName(b.getStringAttr(name));
  }
}

/// A scope may hold one block, and lowering a loop in it makes several.
static bool inlineScope(memref::AllocaScopeOp op, Emitter &b) {
  if (op->getParentOfType<gpu::LaunchOp>())
    return false;
  Value top = LLVM::StackSaveOp::create(b, b.getType<LLVM::LLVMPointerType>());
  SmallVector<Value> results = b.inlineBody(op.getBodyRegion().front());
  LLVM::StackRestoreOp::create(b, top);
  b.replaceWith(results);
  return true;
}

void populateHostWorkarounds(RewritePatternSet &patterns) {
  addExpansion<memref::AllocaScopeOp>(patterns, inlineScope);
}

/// These helpers read all of the register that holds their 16 bits.
void extendPrintedHalves(ModuleOp program) {
  for (StringRef name : {"printF16", "printBF16"})
    if (auto print = program.lookupSymbol<LLVM::LLVMFuncOp>(name);
        print && print.getNumArguments() == 1 &&
        print.getArgumentTypes()[0].isInteger(16))
      print.setArgAttr(0, LLVM::LLVMDialect::getZExtAttrName(),
                       UnitAttr::get(program.getContext()));
}

/// MLIR 22 translates a launch to allocas at the place of the launch, so a loop
/// of launches overflows the stack.
void releaseLaunchStack(ModuleOp program) {
  program.walk([](gpu::LaunchFuncOp launch) {
    if (launch->getBlock()->isEntryBlock() &&
        isa<FunctionOpInterface>(launch->getParentOp()))
      return;
    ImplicitLocOpBuilder b(launch.getLoc(), launch);
    Value top =
        LLVM::StackSaveOp::create(b, b.getType<LLVM::LLVMPointerType>());
    b.setInsertionPointAfter(launch);
    LLVM::StackRestoreOp::create(b, top);
  });
}

} // namespace hsaco
