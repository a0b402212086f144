// Compiles a kernel that uses a dialect of one's own: dialect doubled.mlir
// OUTPUT
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Backend/Files.h"
#include "hsaco/Compiler/Compiler.h"
#include "hsaco/Conversion/Passes.h"

#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace {

/// `"demo.twice"(%x) : (f32) -> f32`. A real dialect would use TableGen.
struct TwiceOp : Op<TwiceOp, OpTrait::OneOperand, OpTrait::OneResult,
                    OpTrait::SameOperandsAndResultType> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TwiceOp)
  using Op::Op;
  static StringRef getOperationName() { return "demo.twice"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

struct TwiceLowering : ConvertToLLVMPattern {
  explicit TwiceLowering(const LLVMTypeConverter &converter)
      : ConvertToLLVMPattern(TwiceOp::getOperationName(),
                             &converter.getContext(), converter) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::FAddOp>(op, operands[0], operands[0]);
    return success();
  }
};

/// The lowering of kernels and of host code both ask for this.
struct DemoToLLVM : ConvertToLLVMPatternInterface {
  using ConvertToLLVMPatternInterface::ConvertToLLVMPatternInterface;

  void populateConvertToLLVMConversionPatterns(
      ConversionTarget &, LLVMTypeConverter &converter,
      RewritePatternSet &patterns) const override {
    patterns.add<TwiceLowering>(converter);
  }
};

struct DemoDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DemoDialect)
  static StringRef getDialectNamespace() { return "demo"; }

  explicit DemoDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<DemoDialect>()) {
    addOperations<TwiceOp>();
    addInterfaces<DemoToLLVM>();
  }
};

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) {
    llvm::errs() << "usage: dialect INPUT.mlir OUTPUT.hsaco\n";
    return 1;
  }
  DialectRegistry registry;
  hsaco::registerHsacoDialects(registry);
  registry.insert<DemoDialect>();
  MLIRContext context(registry);
  auto program = parseSourceFile<ModuleOp>(argv[1], &context);
  if (!program)
    return 1;

  // Keep the compiler for as long as you compile. A hook adds passes of yours.
  hsaco::CompilerHooks hooks;
  hooks.beforeLowering = [](OpPassManager &pm) { pm.addPass(createCSEPass()); };
  hsaco::Compiler compiler(hooks);

  hsaco::CompileOptions options;
  options.chips = {"gfx942"};
  options.barePointers = true;
  auto modules = compiler.compile(*program, options);
  if (failed(modules) || modules->empty())
    return 1;
  if (llvm::Error error =
          hsaco::writeFile(argv[2], modules->front().objects.front().bytes)) {
    llvm::errs() << toString(std::move(error)) << "\n";
    return 1;
  }
  return 0;
}
