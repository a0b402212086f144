// The part of the conversion to LLVM that host and device code share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CoreToLLVM.h"
#include "Transforms/Diagnostics.h"
#include "Transforms/Emitter.h"
#include "Transforms/LowerStructure.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinDialect.h"

using namespace mlir;

namespace hsaco {

void populateCoreToLLVMPatterns(const LLVMTypeConverter &converter,
                                RewritePatternSet &patterns) {
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);
  populateGenericAtomicPattern(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
}

/// The dialects that the lowering here takes care of.
static bool isOwn(Dialect *dialect) {
  return isa_and_present<
      affine::AffineDialect, amdgpu::AMDGPUDialect, arith::ArithDialect,
      BuiltinDialect, cf::ControlFlowDialect, complex::ComplexDialect,
      func::FuncDialect, gpu::GPUDialect, index::IndexDialect,
      math::MathDialect, memref::MemRefDialect, scf::SCFDialect, ub::UBDialect,
      vector::VectorDialect>(dialect);
}

static const ConvertToLLVMPatternInterface *interfaceOf(Dialect *dialect) {
  // These two would let other vendors' intrinsics through. Their headers are
  // large, so they are told by name.
  if (isOwn(dialect) ||
      llvm::is_contained({"nvvm", "xevm"}, dialect->getNamespace()))
    return nullptr;
  bool isOnlyPromised = dialect->hasPromisedInterface(
      dialect->getTypeID(), ConvertToLLVMPatternInterface::getInterfaceID());
  return isOnlyPromised ? nullptr
                        : dyn_cast<ConvertToLLVMPatternInterface>(dialect);
}

void populateInterfacePatterns(ConversionTarget &target,
                               LLVMTypeConverter &converter,
                               RewritePatternSet &patterns) {
  for (Dialect *dialect : patterns.getContext()->getLoadedDialects())
    if (const auto *interface = interfaceOf(dialect))
      interface->populateConvertToLLVMConversionPatterns(target, converter,
                                                         patterns);
}

std::string describeInterfaces(MLIRContext *context) {
  std::string names;
  for (Dialect *dialect : context->getLoadedDialects())
    if (interfaceOf(dialect))
      names += " " + dialect->getNamespace().str();
  return names;
}

namespace {
/// An extension that names no dialect is applied to each.
struct InterfaceLoader : DialectExtensionBase {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(InterfaceLoader)
  InterfaceLoader() : DialectExtensionBase(/*dialectNames=*/{}) {}

  void apply(MLIRContext *context,
             MutableArrayRef<Dialect *> dialects) const override {
    for (Dialect *dialect : dialects)
      if (const auto *interface = interfaceOf(dialect))
        interface->loadDependentDialects(context);
  }
  std::unique_ptr<DialectExtensionBase> clone() const override {
    return std::make_unique<InterfaceLoader>(*this);
  }
};
} // namespace

void registerInterfaceLoader(DialectRegistry &registry) {
  registry.addExtensions<InterfaceLoader>();
}

static void reportLeftover(Operation *op, StringRef place) {
  // A pattern may have said why.
  if (hasCapturedErrorAt(op->getLoc()))
    return;
  InFlightDiagnostic error = emitError(op->getLoc());
  error << "'" << op->getName() << "' ";
  if (op->getNumOperands() || op->getNumResults())
    error << "of type "
          << FunctionType::get(op->getContext(), op->getOperandTypes(),
                               op->getResultTypes())
          << " ";
  error << "cannot be lowered for " << place;
  if (!isOwn(op->getDialect()))
    error << "; lower the " << op->getName().getDialectNamespace()
          << " dialect first";
  else if (isa<arith::ArithDialect>(op->getDialect()) && usesSmallFloats(op))
    error << "; small floats can only be converted, so use arith.extf first";
}

LogicalResult convertToLLVM(Operation *root, const ConversionTarget &target,
                            const FrozenRewritePatternSet &patterns,
                            StringRef place, bool avoidMiscompiles) {
  if (failed(applyPartialConversion(root, target, patterns,
                                    conversionConfig(avoidMiscompiles))))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts, remainingCasts;
  bool isComplete = true;
  walkOwnCode(root, [&](Operation *op) {
    if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op)) {
      casts.push_back(cast);
    } else if (!target.isLegal(op)) {
      reportLeftover(op, place);
      isComplete = false;
      return WalkResult::skip();
    }
    return WalkResult::advance();
  });
  if (!isComplete)
    return failure();
  reconcileUnrealizedCasts(casts, &remainingCasts);
  for (Operation *cast : remainingCasts)
    reportLeftover(cast, place);
  return success(remainingCasts.empty());
}

} // namespace hsaco
