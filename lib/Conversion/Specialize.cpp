// Changes to the arguments of kernels.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Specialize.h"
#include "Emitter.h"
#include "Kernels.h"

#include "hsaco/Target/Chip.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace hsaco {
namespace {

/// Gives a function new arguments, each of which stands in for an old one.
class ArgumentRewriter {
public:
  explicit ArgumentRewriter(Operation *kernel)
      : function(cast<FunctionOpInterface>(kernel)), entry(function.front()),
        oldCount(function.getNumArguments()), b(&entry.front(), state) {}

  Emitter &body() { return b; }

  Value add(Type type, DictionaryAttr attributes = {}) {
    types.push_back(type);
    allAttributes.push_back(attributes ? attributes : b.getDictionaryAttr({}));
    return entry.insertArgument(oldCount + types.size() - 1, type,
                                function.getLoc());
  }

  /// Removes the old arguments, which must have no uses left.
  void finish() {
    entry.eraseArguments(0, oldCount);
    function.setFunctionTypeAttr(TypeAttr::get(b.getFunctionType(types, {})));
    function.setAllArgAttrs(allAttributes);
  }

private:
  FunctionOpInterface function;
  Block &entry;
  unsigned oldCount;
  ExpansionState state;
  Emitter b;
  SmallVector<Type> types;
  SmallVector<DictionaryAttr> allAttributes;
};

/// One of the numbers in a memref's descriptor.
struct Field {
  enum Kind { Offset, Size, Stride } kind;
  unsigned dim;
};

} // namespace

/// Rebuilds a memref from its aligned pointer and from what `read` gives for
/// each field that neither its type nor the other fields tell.
static Value rebuildMemRef(Emitter &b, MemRefType type, Value pointer,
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

bool expandPointerCast(Operation *op, Emitter &b,
                       const LLVMTypeConverter &converter) {
  if (!isa<UnrealizedConversionCastOp>(op) || op->getNumOperands() != 1 ||
      op->getNumResults() != 1)
    return false;
  Value pointer = op->getOperand(0);
  auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
  if (!isa<LLVM::LLVMPointerType>(pointer.getType()) || !type ||
      type.getRank() || !converter.convertType(type))
    return false;
  Value descriptor = LLVM::ZeroOp::create(b, converter.convertType(type));
  for (int64_t allocatedAndAligned : {0, 1})
    descriptor = LLVM::InsertValueOp::create(b, descriptor, pointer,
                                             ArrayRef(allocatedAndAligned));
  b.replaceWith(b.viewAs(descriptor, type));
  return true;
}

void useBarePointers(Operation *kernel, const LLVMTypeConverter &converter) {
  auto function = cast<FunctionOpInterface>(kernel);
  if (function.isExternal() ||
      llvm::none_of(function.getArgumentTypes(), llvm::IsaPred<MemRefType>))
    return;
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
    bool isContraction = op->getName().getStringRef() == "vector.contract";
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
    MLIRContext *context = op->getContext();
    auto unroll = LLVM::LoopUnrollAttr::get(
        context, /*disable=*/BoolAttr::get(context, true), {}, {}, {}, {}, {},
        {});
    loop->setAttr("loop_annotation", LLVM::LoopAnnotationAttr::get(
                                         context, {}, {}, {}, unroll, {}, {},
                                         {}, {}, {}, {}, {}, {}, {}, {}, {}));
  });
}

/// The address space of a memref that the host can pass as a plain pointer.
static std::optional<unsigned> pointerSpace(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || !memref.isStrided())
    return std::nullopt;
  Attribute space = memref.getMemorySpace();
  if (!space)
    return FlatSpace;
  if (space == gpu::AddressSpaceAttr::get(type.getContext(),
                                          gpu::AddressSpace::Global) ||
      getConstantIntValue(space) == GlobalSpace)
    return GlobalSpace;
  return std::nullopt;
}

/// Whether the uses of `memref` only address elements, for which its sizes do
/// not matter.
static bool onlyAddressesElements(Value memref) {
  return llvm::all_of(memref.getUses(), [](OpOperand &use) {
    if (auto store = dyn_cast<memref::StoreOp>(use.getOwner()))
      return &use == &store.getMemrefMutable();
    return isa<memref::LoadOp, memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(
        use.getOwner());
  });
}

/// The constant that every launch passes as argument `index`, if there is one.
static Operation *commonConstant(const SourceKernel &kernel, unsigned index) {
  Attribute common;
  Value operand;
  for (gpu::LaunchFuncOp launch : kernel.launches) {
    Attribute constant;
    operand = launch.getKernelOperand(index);
    if (!operand.getType().isIntOrIndexOrFloat() ||
        !matchPattern(operand, m_Constant(&constant)) ||
        (common && common != constant))
      return nullptr;
    common = constant;
  }
  return operand.getDefiningOp();
}

static void trimArguments(const SourceKernel &kernel) {
  FunctionOpInterface function = kernel.function;
  ArgumentRewriter rewriter(function);
  SmallVector<SmallVector<Value>> operands(kernel.launches.size());
  ExpansionState state;

  for (unsigned i : llvm::seq(function.getNumArguments())) {
    // Adds an argument, which each launch computes from its old operand.
    auto pass = [&](Type type, DictionaryAttr attributes,
                    function_ref<Value(Emitter &, Value)> compute) {
      for (size_t n : llvm::seq(operands.size())) {
        gpu::LaunchFuncOp launch = kernel.launches[n];
        Emitter host(launch, state);
        operands[n].push_back(compute(host, launch.getKernelOperand(i)));
      }
      return rewriter.add(type, attributes);
    };

    Value old = function.getArgument(i);
    if (old.use_empty())
      continue;
    if (Operation *constant = commonConstant(kernel, i)) {
      old.replaceAllUsesWith(rewriter.body().clone(*constant)->getResult(0));
      continue;
    }
    std::optional<unsigned> space = pointerSpace(old.getType());
    if (!space) {
      old.replaceAllUsesWith(
          pass(old.getType(), function.getArgAttrDict(i),
               [](Emitter &, Value operand) { return operand; }));
      continue;
    }

    auto type = cast<MemRefType>(old.getType());
    auto pointerType = LLVM::LLVMPointerType::get(type.getContext(), *space);
    Value pointer =
        pass(pointerType, function.getArgAttrDict(i),
             [&](Emitter &host, Value memref) -> Value {
               Value address =
                   memref::ExtractAlignedPointerAsIndexOp::create(host, memref);
               return LLVM::IntToPtrOp::create(
                   host, pointerType, host.resize(address, host.getI64Type()));
             });
    bool readsSizes = !onlyAddressesElements(old);
    auto read = [&](Field field) {
      bool givesStride = field.dim > 0 && type.getLayout().isIdentity();
      if (field.kind == Field::Size && !readsSizes && !givesStride)
        return rewriter.body().index(0);
      return pass(rewriter.body().getIndexType(), {},
                  [&](Emitter &host, Value memref) -> Value {
                    auto fields =
                        memref::ExtractStridedMetadataOp::create(host, memref);
                    if (field.kind == Field::Offset)
                      return fields.getOffset();
                    return (field.kind == Field::Size
                                ? fields.getSizes()
                                : fields.getStrides())[field.dim];
                  });
    };
    old.replaceAllUsesWith(rebuildMemRef(rewriter.body(), type, pointer, read));
  }

  rewriter.finish();
  for (size_t n : llvm::seq(operands.size()))
    gpu::LaunchFuncOp(kernel.launches[n])
        .getKernelOperandsMutable()
        .assign(operands[n]);
}

/// The sizes that all launches agree on, if their product is at most `limit`.
static DenseI32ArrayAttr
commonExtent(const SourceKernel &kernel,
             gpu::KernelDim3 (gpu::LaunchFuncOp::*sizes)(), int64_t limit) {
  std::optional<Extent> common;
  for (gpu::LaunchFuncOp launch : kernel.launches) {
    std::optional<Extent> extent = constantExtent((launch.*sizes)());
    if (!extent || (common && common != extent))
      return {};
    common = extent;
  }
  if (volume(*common) < 1 || volume(*common) > limit)
    return {};
  return DenseI32ArrayAttr::get(
      kernel.function->getContext(),
      SmallVector<int32_t>(common->begin(), common->end()));
}

void specializeKernels(ModuleOp program) {
  for (const DeviceModule &module : findDeviceModules(program, maxBlockSize)) {
    for (const SourceKernel &kernel : module.kernels) {
      auto function = dyn_cast<gpu::GPUFuncOp>(*kernel.function);
      if (!function || kernel.launches.empty())
        continue;
      if (!knownBlockSize(function))
        function.setKnownBlockSizeAttr(
            commonExtent(kernel, &gpu::LaunchFuncOp::getBlockSizeOperandValues,
                         std::min<int64_t>(kernel.maxThreads, maxBlockSize)));
      if (!knownGridSize(function))
        function.setKnownGridSizeAttr(
            commonExtent(kernel, &gpu::LaunchFuncOp::getGridSizeOperandValues,
                         std::numeric_limits<int32_t>::max()));
      keepHeavyLoopsRolled(function);
      trimArguments(kernel);
    }
    if (fitsNarrowIndex(module.op))
      module.op->setAttr(narrowIndexMark, UnitAttr::get(program.getContext()));
  }
}

} // namespace hsaco
