// The hsaco dialect.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Transforms/Dialect.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

using namespace mlir;

MLIR_DEFINE_EXPLICIT_TYPE_ID(hsaco::HsacoDialect)

namespace hsaco {

HsacoDialect::HsacoDialect(MLIRContext *context)
    : Dialect(getDialectNamespace(), context, TypeID::get<HsacoDialect>()) {
  context->loadDialect<affine::AffineDialect, amdgpu::AMDGPUDialect,
                       arith::ArithDialect, cf::ControlFlowDialect, DLTIDialect,
                       func::FuncDialect, gpu::GPUDialect, LLVM::LLVMDialect,
                       math::MathDialect, memref::MemRefDialect,
                       ROCDL::ROCDLDialect, scf::SCFDialect, ub::UBDialect,
                       vector::VectorDialect>();
}

HsacoDialect::Entry &HsacoDialect::find(const Twine &name) {
  std::string key = name.str();
  std::lock_guard lock(mutex);
  return entries[key];
}

const FrozenRewritePatternSet &
HsacoDialect::cachedPatterns(MLIRContext *context, const Twine &name,
                             function_ref<void(RewritePatternSet &)> populate) {
  return cached<FrozenRewritePatternSet>(context, name, [&] {
    RewritePatternSet patterns(context);
    populate(patterns);
    return std::make_unique<FrozenRewritePatternSet>(std::move(patterns));
  });
}

} // namespace hsaco
