// Settles the arguments, attributions and unrolling of device functions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "KernelFunctions.h"

#include "hsaco/Analysis/Launches.h"
#include "hsaco/Transforms/Passes.h"

#include "mlir/Conversion/AMDGPUToROCDL/AMDGPUToROCDL.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_PREPAREKERNELSPASS
#include "hsaco/Transforms/Passes.h.inc"

Value rebuildMemRef(Emitter &b, MemRefType type, Value pointer,
                    function_ref<Value(Field)> read) {
  Value base =
      b.viewAs(pointer, MemRefType::get({}, type.getElementType(), AffineMap(),
                                        type.getMemorySpace()));

  auto get = [&](int64_t stated, Field field) -> OpFoldResult {
    if (ShapedType::isDynamic(stated))
      return read(field);
    return b.getIndexAttr(stated);
  };
  auto toValue = [&](OpFoldResult number) {
    return isa<Value>(number) ? cast<Value>(number)
                              : b.index(*getConstantIntValue(number));
  };
  auto [statedStrides, statedOffset] = type.getStridesAndOffset();
  OpFoldResult offset = get(statedOffset, {Field::Offset, 0});
  SmallVector<OpFoldResult> sizes(type.getRank()), strides(type.getRank());
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(type.getRank()))) {
    sizes[dim] = get(type.getDimSize(dim), {Field::Size, dim});
    if (type.getLayout().isIdentity() &&
        ShapedType::isDynamic(statedStrides[dim]))
      strides[dim] = b.mul(toValue(strides[dim + 1]), toValue(sizes[dim + 1]));
    else
      strides[dim] = get(statedStrides[dim], {Field::Stride, dim});
  }
  return memref::ReinterpretCastOp::create(b, type, base, offset, sizes,
                                           strides);
}

/// Makes each memref argument a pointer. All must be static.
static void useBarePointers(Operation *kernel) {
  auto function = cast<FunctionOpInterface>(kernel);
  if (function.isExternal() ||
      llvm::none_of(function.getArgumentTypes(), llvm::IsaPred<MemRefType>))
    return;
  LLVMTypeConverter converter(kernel->getContext());
  amdgpu::populateCommonGPUTypeAndAttributeConversions(converter);
  populateAMDGPUTypeAndAttributeConversions(converter);
  ArgumentRewriter rewriter(kernel);
  for (unsigned i : llvm::seq(function.getNumArguments())) {
    Value old = function.getArgument(i);
    auto memref = dyn_cast<MemRefType>(old.getType());
    Type type = old.getType();
    if (memref)
      type = LLVM::LLVMPointerType::get(
          kernel->getContext(),
          converter.getMemRefAddressSpace(memref).value_or(FlatSpace));
    Value argument = rewriter.add(type, function.getArgAttrDict(i));
    if (memref)
      argument = rebuildMemRef(rewriter.body(), memref, argument,
                               [](Field) { return Value(); });
    old.replaceAllUsesWith(argument);
  }
  rewriter.finish();
}

void keepHeavyLoopsRolled(Operation *function) {
  function->walk([](Operation *op) {
    bool isContraction = isa<vector::ContractionOp>(op);
    if (!isContraction && !isa<gpu::BarrierOp>(op))
      return;
    auto loop = op->getParentOfType<LoopLikeOpInterface>();
    if (!loop || loop->hasAttr("loop_annotation"))
      return;
    ValueRange controls = loop->getOperands();
    if (loop.getSingleInductionVar())
      controls = controls.drop_back(loop.getInits().size());
    if (!isContraction && llvm::all_of(controls, [](Value control) {
          return matchPattern(control, m_Constant());
        }))
      return;
    keepRolled(loop);
  });
}

/// Upstream makes room for the product of the sizes, whatever the layout.
static void makeRoomForLayout(Value buffer, OpBuilder &b) {
  auto view = cast<MemRefType>(buffer.getType());
  std::optional<int64_t> span =
      view.getLayout().isIdentity() ? std::nullopt : elementsSpanned(view);
  if (!span)
    return;
  buffer.setType(MemRefType::get(*span, view.getElementType(), AffineMap(),
                                 view.getMemorySpace()));
  auto [strides, offset] = view.getStridesAndOffset();
  auto cast = memref::ReinterpretCastOp::create(
      b, buffer.getLoc(), view, buffer, offset, view.getShape(), strides);
  buffer.replaceAllUsesExcept(cast, cast);
  b.setInsertionPoint(cast);
}

/// Gives the attributions that have no address space their own.
static void placeAttributions(gpu::GPUFuncOp function) {
  auto b = OpBuilder::atBlockBegin(&function.front());
  auto place = [&](ArrayRef<BlockArgument> buffers, gpu::AddressSpace space) {
    for (Value buffer : buffers) {
      makeRoomForLayout(buffer, b);
      auto flat = llvm::cast<MemRefType>(buffer.getType());
      if (flat.getMemorySpace())
        continue;
      buffer.setType(MemRefType(MemRefType::Builder(flat).setMemorySpace(
          b.getAttr<gpu::AddressSpaceAttr>(space))));
      auto cast =
          memref::MemorySpaceCastOp::create(b, function.getLoc(), flat, buffer);
      buffer.replaceAllUsesExcept(cast, cast);
    }
  };
  place(function.getWorkgroupAttributions(), gpu::AddressSpace::Workgroup);
  place(function.getPrivateAttributions(), gpu::AddressSpace::Private);
}

/// The checks let only workgroup and private memory be allocated, and only for
/// a buffer that can do without being freed.
static void replaceHeapOps(Operation *function) {
  IRRewriter rewriter(function->getContext());
  function->walk([&](Operation *op) {
    if (isa<memref::DeallocOp>(op)) {
      rewriter.eraseOp(op);
    } else if (auto alloc = dyn_cast<memref::AllocOp>(op)) {
      rewriter.setInsertionPoint(op);
      rewriter.replaceOpWithNewOp<memref::AllocaOp>(
          op, alloc.getType(), alloc.getDynamicSizes(),
          alloc.getSymbolOperands(), alloc.getAlignmentAttr());
    }
  });
}

namespace {
struct PrepareKernelsPass : impl::PrepareKernelsPassBase<PrepareKernelsPass> {
  using Base::Base;

  void runOnOperation() override {
    for (auto function : getOperation().getOps<FunctionOpInterface>()) {
      // Its wrapper would take the place of a library's function.
      function->removeAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
      if (auto withAttributions = dyn_cast<gpu::GPUFuncOp>(*function))
        placeAttributions(withAttributions);
      replaceHeapOps(function);
      keepHeavyLoopsRolled(function);
      if (barePointers && isKernel(function))
        useBarePointers(function);
    }
  }
};
} // namespace

} // namespace hsaco
