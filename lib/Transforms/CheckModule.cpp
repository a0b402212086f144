// The mistakes in device code that show before it is lowered.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Checks.h"
#include "Diagnostics.h"
#include "Expansions.h"
#include "SubgroupMatrices.h"

#include "hsaco/Analysis/IndexRange.h"
#include "hsaco/Analysis/Uniformity.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hsaco {
namespace {

class ModuleChecker {
public:
  ModuleChecker(const DeviceModule &module, const Target &target,
                const CheckOptions &options)
      : module(module), target(target), options(options) {}

  SmallVector<Operation *> run();

private:
  InFlightDiagnostic refuse(Operation *op) {
    refused.insert(op);
    return emitError(op->getLoc());
  }

  void refuseHeap(Operation *op) {
    refuse(op) << "'" << op->getName()
               << "' needs a heap, which a kernel does not have; use "
                  "'memref.alloca', a workgroup attribution or a buffer "
                  "from the host";
  }

  bool checkTypes(Operation *op);
  void checkOp(Operation *op);
  void checkSymbol(Operation *op);
  void checkKernel(const SourceKernel &kernel);
  void checkKernelArgument(FunctionOpInterface kernel, unsigned index);
  void checkGlobal(Operation *op, unsigned space, bool hasInitialValue);
  void checkWidth(Operation *op, StringRef what, int64_t lanes);
  void checkPrintf(gpu::PrintfOp op);
  void checkAlloca(Operation *op, MemRefType type);
  void checkAlloc(memref::AllocOp op);
  void checkNarrowIndex(Operation *op);
  void checkSize(Operation *op, MemRefType type, unsigned space);
  void checkAttributions(gpu::GPUFuncOp function);
  void checkWrite(Operation *op);
  void checkBuffer(Operation *op, MemRefType type);
  void checkWholeBytes(Operation *op, MemRefType type);

  const DeviceModule &module;
  const Target &target;
  const CheckOptions &options;
  SymbolTableCollection symbols;
  llvm::SetVector<Operation *, SmallVector<Operation *>> refused;
};

} // namespace

/// The address space of a memref or pointer. The amdgpu dialect's are buffers
/// in global memory.
static unsigned addressSpace(Type type) {
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return pointer.getAddressSpace();
  auto memref = dyn_cast<BaseMemRefType>(type);
  if (!memref || !memref.getMemorySpace())
    return FlatSpace;
  if (auto space = dyn_cast<gpu::AddressSpaceAttr>(memref.getMemorySpace())) {
    if (space.getValue() == gpu::AddressSpace::Workgroup)
      return WorkgroupSpace;
    return space.getValue() == gpu::AddressSpace::Private ? PrivateSpace
                                                          : GlobalSpace;
  }
  if (isa<amdgpu::AddressSpaceAttr>(memref.getMemorySpace()))
    return GlobalSpace;
  return getConstantIntValue(memref.getMemorySpace()).value_or(~0u);
}

static bool isOnChip(unsigned space) {
  return space == WorkgroupSpace || space == PrivateSpace;
}

/// Why device code cannot have a value of this type; empty if it can.
static StringRef typeProblem(Type type) {
  if (isa<TensorType>(type))
    return "tensors cannot run on a GPU; bufferize the kernel first";
  if (isa<Float80Type, Float128Type>(type))
    return "AMD GPUs have no floats wider than f64";
  if (auto vector = dyn_cast<VectorType>(type); vector && vector.isScalable())
    return "AMD GPUs have no scalable vectors";
  if (auto memref = dyn_cast<MemRefType>(type); memref && !memref.isStrided())
    return "its layout is not strided; run normalize-memrefs first";
  if (addressSpace(type) == 2 || addressSpace(type) > 9)
    return "AMD GPUs have no such address space";
  if (auto vector = dyn_cast<VectorType>(type);
      vector && vector.getNumElements() > 8192)
    return "a vector lives in one thread's registers, and has at most 8192 "
           "elements";
  if (type.isInteger(0) || isa<TupleType, NoneType, gpu::AsyncTokenType>(type))
    return "device code has no such type";
  if (auto complex = dyn_cast<ComplexType>(type))
    return typeProblem(complex.getElementType());
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? typeProblem(shaped.getElementType()) : "";
}

/// Reports only where a bad value comes from, not each use of it.
bool ModuleChecker::checkTypes(Operation *op) {
  if (llvm::any_of(op->getOperandTypes(),
                   [](Type type) { return !typeProblem(type).empty(); })) {
    refused.insert(op);
    return false;
  }
  SmallVector<Type, 4> types(op->getResultTypes());
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    llvm::append_range(types, function.isExternal()
                                  ? TypeRange(function.getArgumentTypes())
                                  : TypeRange(function.front().getArguments()));
  for (Type type : types) {
    if (StringRef problem = typeProblem(type); !problem.empty()) {
      refuse(op) << "'" << op->getName() << "' has a value of type " << type
                 << ": " << problem;
      return false;
    }
  }
  return true;
}

void ModuleChecker::checkWidth(Operation *op, StringRef what, int64_t lanes) {
  if (lanes >= 1 && lanes <= target.waveSize())
    return;
  InFlightDiagnostic error = refuse(op);
  error << "'" << op->getName() << "' has a " << what << " of " << lanes
        << " lanes, but a wave on " << target.chip().name << " has "
        << target.waveSize();
  if (lanes == 64 && target.chip().supportsWaveSize(64))
    error << "; compile with wave-size=64";
}

void ModuleChecker::checkPrintf(gpu::PrintfOp op) {
  std::string conversions = printfConversions(op.getFormat());
  size_t count = op.getArgs().size();
  if (conversions.size() != count) {
    (conversions.size() > count ? refuse(op) : emitWarning(op.getLoc()))
        << "the format of 'gpu.printf' takes " << conversions.size()
        << " arguments, but it is given " << count;
  }
  for (size_t i : llvm::seq(std::min(count, conversions.size()))) {
    Type type = op.getArgs()[i].getType();
    StringRef fitting = isa<FloatType>(type) ? "aAeEfFgG" : "diouxXcp*";
    if (!fitting.contains(conversions[i]) ||
        (!type.isIndex() && type.getIntOrFloatBitWidth() > 64))
      refuse(op) << "'gpu.printf' cannot print argument " << i << " of type "
                 << type << " with '%" << conversions.substr(i, 1) << "'";
  }
}

static uint64_t elementBytes(MemRefType type) {
  Type scalar = getElementTypeOrSelf(type.getElementType());
  uint64_t bytes = scalar.isIntOrFloat()
                       ? llvm::divideCeil(scalar.getIntOrFloatBitWidth(), 8)
                       : 8;
  if (auto vector = dyn_cast<VectorType>(type.getElementType()))
    bytes *= vector.getNumElements();
  return bytes;
}

/// A buffer resource's size and offsets wrap around at 32 bits.
void ModuleChecker::checkBuffer(Operation *op, MemRefType type) {
  auto [strides, offset] = type.getStridesAndOffset();
  uint64_t elements = 1;
  for (auto [size, stride] : llvm::zip(type.getShape(), strides))
    if (size > 0 && stride > 0)
      elements =
          llvm::SaturatingMultiplyAdd<uint64_t>(size - 1, stride, elements);
  auto cast = dyn_cast<amdgpu::FatRawBufferCastOp>(op);
  if (cast && !cast.getResetOffset() && offset > 0)
    elements = llvm::SaturatingAdd<uint64_t>(elements, offset);
  uint64_t bytes = llvm::SaturatingMultiply(elements, elementBytes(type));
  if (!llvm::isUInt<32>(bytes) && !(cast && cast.getValidBytes()))
    refuse(op) << "'" << op->getName() << "' makes a buffer of " << type
               << ", which spans " << bytes
               << " bytes, but a buffer must be under 4 GiB; take a subview";
}

/// These operations move bytes, and would take the elements to be packed.
void ModuleChecker::checkWholeBytes(Operation *op, MemRefType type) {
  if (!fillsItsBytes(type.getElementType()))
    refuse(op) << "'" << op->getName() << "' cannot access " << type
               << ", each of whose elements is padded to whole bytes; keep "
                  "packed values in a memref of i8, and use 'vector.bitcast'";
}

/// LLVM checks the totals against the chip's limits, but counts in 32 bits.
void ModuleChecker::checkSize(Operation *op, MemRefType type, unsigned space) {
  if (!type.hasStaticShape())
    return;
  uint64_t bytes = elementBytes(type);
  for (uint64_t size : type.getShape())
    bytes = llvm::SaturatingMultiply(bytes, size);
  if (llvm::isUInt<31>(bytes))
    return;
  InFlightDiagnostic error = refuse(op);
  error << type << " needs " << bytes << " bytes of ";
  if (space == WorkgroupSpace)
    error << "workgroup memory (LDS), over the limit of "
          << target.chip().maxLdsBytes();
  else if (space == PrivateSpace)
    error << "stack (private memory) per thread, over the limit of "
          << target.chip().maxPrivateBytes(target.waveSize());
  else
    error << "a code object, over the limit of 2 GiB; pass a buffer from the "
             "host";
}

void ModuleChecker::checkAttributions(gpu::GPUFuncOp function) {
  auto check = [&](ArrayRef<BlockArgument> buffers, StringRef kind,
                   unsigned space) {
    for (Value buffer : buffers) {
      auto type = cast<MemRefType>(buffer.getType());
      if (!type.hasStaticShape())
        refuse(function) << "the " << kind << " attribution " << type
                         << " needs a static shape";
      else if (!type.getLayout().isIdentity() && !elementsSpanned(type))
        refuse(function) << "the " << kind << " attribution " << type
                         << " needs static strides and offset, none negative";
      else if (type.getMemorySpace() && addressSpace(type) != space)
        refuse(function) << "the " << kind << " attribution " << type
                         << " is in another address space";
      else if (!type.getLayout().isIdentity())
        type = MemRefType::get(*elementsSpanned(type), type.getElementType());
      checkSize(function, type, space);
    }
  };
  check(function.getWorkgroupAttributions(), "workgroup", WorkgroupSpace);
  check(function.getPrivateAttributions(), "private", PrivateSpace);
}

/// LLVM would delete a write to constant memory without a word.
void ModuleChecker::checkWrite(Operation *op) {
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  for (Value operand : op->getOperands()) {
    if (!effects || !isa<MemRefType>(operand.getType()))
      continue;
    Value base = operand;
    while (auto view = base.getDefiningOp<ViewLikeOpInterface>())
      base = view.getViewSource();
    auto get = base.getDefiningOp<memref::GetGlobalOp>();
    auto global = get ? symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
                            get, get.getNameAttr())
                      : nullptr;
    bool isConstant = (global && global.getConstant()) ||
                      addressSpace(operand.getType()) == ConstantSpace;
    if (isConstant && effects.getEffectOnValue<MemoryEffects::Write>(operand))
      refuse(op) << "'" << op->getName() << "' writes to constant "
                 << (global ? "global '" + global.getSymName() + "'"
                            : Twine("memory"));
  }
}

void ModuleChecker::checkAlloca(Operation *op, MemRefType type) {
  unsigned space = addressSpace(type);
  checkSize(op, type, space == WorkgroupSpace ? WorkgroupSpace : PrivateSpace);
  if (space == WorkgroupSpace && op->getNumOperands())
    refuse(op) << "'" << op->getName()
               << "' of workgroup memory needs a static size; use "
                  "'gpu.dynamic_shared_memory' for one that the launch sets";
  else if (space != FlatSpace && !isOnChip(space))
    refuse(op) << "'memref.alloca' cannot allocate " << type
               << ": the stack is private memory";
}

/// Whether a memref, or a view of it, is stored or passed out of its block.
static bool leavesItsBlock(Value memref) {
  return llvm::any_of(memref.getUsers(), [&](Operation *user) {
    if (auto store = dyn_cast<memref::StoreOp>(user))
      return store.getValue() == memref;
    return user->hasTrait<OpTrait::IsTerminator>() ||
           llvm::any_of(user->getResults(), [](Value result) {
             return isa<BaseMemRefType>(result.getType()) &&
                    leavesItsBlock(result);
           });
  });
}

/// It becomes an alloca, which gives the same memory each time that it runs.
void ModuleChecker::checkAlloc(memref::AllocOp op) {
  if (!isOnChip(addressSpace(op.getType())))
    return refuseHeap(op);
  checkAlloca(op, op.getType());
  bool runsOnce = isKernel(op->getParentOp()) && op->getBlock()->isEntryBlock();
  if (!runsOnce && leavesItsBlock(op))
    refuse(op) << "this buffer outlives the block that allocates it, which "
                  "needs a heap; allocate it at the start of the kernel";
}

void ModuleChecker::checkGlobal(Operation *op, unsigned space,
                                bool hasInitialValue) {
  StringRef name = SymbolTable::getSymbolName(op).getValue();
  if (space == PrivateSpace)
    refuse(op) << "global '" << name
               << "' cannot be in private memory; use 'memref.alloca'";
  else if (space == WorkgroupSpace && hasInitialValue)
    refuse(op)
        << "global '" << name
        << "' is in workgroup memory (LDS), which cannot have an initial value";
}

void ModuleChecker::checkNarrowIndex(Operation *op) {
  if (op->getNumResults() != 1 || !op->getResult(0).getType().isIndex())
    return;
  if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp, index::ShlOp,
          index::ShrSOp, index::ShrUOp>(op)) {
    if (int64_t amount = getConstantIntValue(op->getOperand(1)).value_or(0);
        amount >= 32)
      refuse(op) << "'" << op->getName() << "' shifts an index by " << amount
                 << " bits, but index-bitwidth is 32";
  } else if (op->hasTrait<OpTrait::ConstantLike>()) {
    int64_t value = getConstantIntValue(op->getResult(0)).value_or(0);
    if (!llvm::isInt<32>(value) && !llvm::isUInt<32>(value))
      refuse(op) << "the index " << value
                 << " does not fit, as index-bitwidth is 32";
  }
}

/// The translation to LLVM IR ignores those that it does not know.
static void checkAttributes(Operation *op) {
  static constexpr StringRef known[] = {"rocdl.flat_work_group_size",
                                        "rocdl.ignore_denormal_mode",
                                        "rocdl.kernel",
                                        "rocdl.last_use",
                                        "rocdl.max_flat_work_group_size",
                                        "rocdl.no_fine_grained_memory",
                                        "rocdl.no_remote_memory",
                                        "rocdl.reqd_work_group_size",
                                        "rocdl.uniform_work_group_size",
                                        "rocdl.unsafe_fp_atomics",
                                        "rocdl.waves_per_eu"};
  for (NamedAttribute attribute : op->getRawDictionaryAttrs())
    if (attribute.getName().getValue().starts_with("rocdl."))
      warnIfUnknown(op->getLoc(), "attribute", attribute.getName(), known);
}

void ModuleChecker::checkOp(Operation *op) {
  auto refuseHostOp = [&](StringRef hint) {
    refuse(op) << "'" << op->getName() << "' works only in host code" << hint;
  };
  if (isa<vector::PrintOp>(op))
    return refuseHostOp("; use 'gpu.printf' in a kernel");

  if (isa<scf::ForallOp>(op) && op->hasAttr("mapping"))
    refuse(op) << "every thread would run all of this 'scf.forall'; distribute "
                  "it by its mapping first";
  if (isa<ROCDL::BallotOp>(op) && op->getResult(0).getType().isInteger(32) &&
      target.waveSize() == 64)
    refuse(op) << "'rocdl.ballot' has 32 bits, but a wave on "
               << target.chip().name << " has 64 lanes";
  // MLIR would say "only supported on gfx908+", which a gfx1100 seems to be.
  if (isa<amdgpu::MFMAOp>(op) && target.chip().major != 9)
    refuse(op) << "'amdgpu.mfma' needs a CDNA chip, and " << target.chip().name
               << " is none"
               << (target.chip().major >= 11 ? "; use 'amdgpu.wmma'" : "");
  if (options.indexBitwidth == 32)
    checkNarrowIndex(op);
  checkWrite(op);
  checkAttributes(op);
  if (std::string problem = findMatrixProblem(op, target); !problem.empty()) {
    // The operation that made its matrix has said it already.
    if (llvm::any_of(op->getOperands(), [&](Value operand) {
          return refused.contains(operand.getDefiningOp());
        }))
      refused.insert(op);
    else
      refuse(op) << "'" << op->getName() << "' " << problem;
  }

  TypeSwitch<Operation *>(op)
      .Case([&](memref::AllocOp alloc) { checkAlloc(alloc); })
      .Case<memref::ReallocOp, gpu::AllocOp>(
          [&](Operation *) { refuseHeap(op); })
      .Case([&](memref::DeallocOp dealloc) {
        if (refused.contains(dealloc.getMemref().getDefiningOp()))
          refused.insert(op);
        else if (!isOnChip(addressSpace(dealloc.getMemref().getType())))
          refuseHostOp(", since a kernel has no heap");
      })
      .Case<gpu::LaunchOp, gpu::LaunchFuncOp, gpu::DeallocOp, gpu::MemcpyOp,
            gpu::MemsetOp, gpu::WaitOp, gpu::HostRegisterOp,
            gpu::HostUnregisterOp, gpu::SetDefaultDeviceOp>(
          [&](Operation *) { refuseHostOp(""); })
      .Case([&](memref::CopyOp) {
        if (llvm::any_of(op->getOperandTypes(),
                         llvm::IsaPred<UnrankedMemRefType>))
          refuse(op) << "'memref.copy' in a kernel needs ranked memrefs";
      })
      .Case([&](memref::AllocaOp alloca) { checkAlloca(op, alloca.getType()); })
      .Case([&](memref::MemorySpaceCastOp cast) {
        unsigned from = addressSpace(cast.getSource().getType()),
                 to = addressSpace(cast.getType());
        if (from != to && from != FlatSpace && to != FlatSpace &&
            (isOnChip(from) || isOnChip(to)))
          refuse(op) << "cannot cast " << cast.getSource().getType() << " to "
                     << cast.getType()
                     << ": these address spaces are different memories";
      })
      .Case([&](gpu::GPUModuleOp) {
        refuse(op) << "a 'gpu.module' cannot be inside another";
      })
      .Case([&](gpu::GPUFuncOp function) { checkAttributions(function); })
      .Case([&](memref::GlobalOp global) {
        checkSize(op, global.getType(), addressSpace(global.getType()));
        checkGlobal(op, addressSpace(global.getType()),
                    !global.isExternal() && !global.isUninitialized());
      })
      .Case([&](LLVM::GlobalOp global) {
        if (global.getThreadLocal_())
          refuse(op) << "global '" << global.getSymName()
                     << "' cannot be thread-local on a GPU";
        checkGlobal(op, global.getAddrSpace(), !!global.getValueOrNull());
      })
      .Case<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>([&](Operation *) {
        Type type = op->getResult(0).getType();
        if (type.isIntOrFloat() &&
            !llvm::is_contained({8u, 16u, 32u, 64u},
                                type.getIntOrFloatBitWidth()))
          refuse(op) << "'" << op->getName() << "' on " << type
                     << ": atomics have 8, 16, 32 or 64 bits";
      })
      .Case([&](amdgpu::FatRawBufferCastOp cast) {
        checkBuffer(op, cast.getSource().getType());
        if (!cast.getValidBytes())
          checkWholeBytes(op, cast.getSource().getType());
      })
      .Case<amdgpu::RawBufferLoadOp, amdgpu::RawBufferStoreOp,
            amdgpu::RawBufferAtomicCmpswapOp, amdgpu::RawBufferAtomicFaddOp,
            amdgpu::RawBufferAtomicFmaxOp, amdgpu::RawBufferAtomicSmaxOp,
            amdgpu::RawBufferAtomicUminOp>([&](auto access) {
        checkBuffer(op, access.getMemref().getType());
        checkWholeBytes(op, access.getMemref().getType());
      })
      .Case([&](amdgpu::GatherToLDSOp gather) {
        checkWholeBytes(op, gather.getSrc().getType());
      })
      .Case([&](gpu::PrintfOp print) { checkPrintf(print); })
      .Case([&](gpu::ShuffleOp shuffle) {
        checkWidth(op, "width",
                   getConstantIntValue(shuffle.getWidth()).value_or(1));
      })
      .Case([&](gpu::RotateOp rotate) {
        checkWidth(op, "width", rotate.getWidth());
      })
      .Case([&](gpu::SubgroupReduceOp reduce) {
        checkWidth(op, "cluster span",
                   int64_t(reduce.getClusterSize().value_or(1)) *
                       reduce.getClusterStride());
      })
      .Case([&](gpu::AllReduceOp reduce) {
        if (!reduce.getUniform() && !isReachedByAllThreads(op))
          refuse(op) << "'gpu.all_reduce' needs every thread of the block, and "
                        "some may not "
                        "reach it; mark it 'uniform' if all do";
      });
}

void ModuleChecker::checkSymbol(Operation *op) {
  auto symbol = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  if (!symbol)
    return;
  StringRef name = symbol.getValue();
  auto function = dyn_cast<FunctionOpInterface>(op);
  bool isDeclaration = function && function.isExternal();
  if (function && llvm::any_of(function.getResultTypes(),
                               llvm::IsaPred<UnrankedMemRefType>))
    refuse(op)
        << "'" << name
        << "' returns an unranked memref, which needs a heap to allocate from";
  if (name.empty() || name.contains('\0') || name.front() == '\1')
    refuse(op) << "a symbol in a code object cannot be named " << symbol;
  else if ((function && !isDeclaration && name.starts_with("llvm.")) ||
           (isKernel(op) && name.starts_with(".L")))
    refuse(op) << "LLVM reserves the name '" << name
               << "'; rename the function";
  else if (name.contains('@') && (!function || isKernel(op)))
    refuse(op) << "the linker reads the '@' in '" << name
               << "' as a symbol version; rename it";
  else if (name.consume_back(".kd"))
    if (llvm::any_of(module.kernels, [&](const SourceKernel &kernel) {
          return kernel.name() == name;
        }))
      refuse(op) << "'" << symbol.getValue()
                 << "' clashes with the descriptor of kernel '" << name
                 << "'; rename one of them";
}

void ModuleChecker::checkKernelArgument(FunctionOpInterface kernel,
                                        unsigned index) {
  Type type = kernel.getArgumentTypes()[index];
  auto memref = dyn_cast<BaseMemRefType>(type);
  StringRef problem;
  if (isa<UnrankedMemRefType>(type))
    problem = "an unranked memref keeps its sizes on the host's stack; cast it "
              "to a ranked one";
  else if (addressSpace(type) == PrivateSpace)
    problem = "the host cannot pass private memory";
  else if (memref && addressSpace(type) == WorkgroupSpace)
    problem = "the host cannot pass workgroup memory; use an attribution or "
              "'gpu.dynamic_shared_memory'";
  else if (memref && options.barePointers &&
           !LLVMTypeConverter::canConvertToBarePtr(memref))
    problem = "bare-pointers needs a static shape, strides and offset";
  else if (memref && options.indexBitwidth == 32 && memref.hasStaticShape() &&
           !llvm::isInt<32>(memref.getNumElements()))
    problem = "an index-bitwidth of 32 cannot reach all its elements";
  else if (memref && options.indexBitwidth == 32 && holdsIndices(memref))
    problem = "the indices in its elements have 64 bits on the host, but "
              "index-bitwidth is 32";
  else if (isa<VectorType>(type) && options.indexBitwidth == 32 &&
           getElementTypeOrSelf(type).isIndex())
    problem = "its elements have 64 bits on the host, but index-bitwidth is 32";
  if (!problem.empty())
    refuse(kernel) << "argument " << index << " of kernel '" << kernel.getName()
                   << "' has type " << type << ": " << problem;
}

void ModuleChecker::checkKernel(const SourceKernel &kernel) {
  FunctionOpInterface function = kernel.function;
  auto refuseKernel = [&] {
    return refuse(function) << "kernel '" << kernel.name() << "' ";
  };
  if (function.isExternal() && !options.hasLibraries)
    refuseKernel() << "is declared but has no body";
  if (function.getNumResults())
    refuseKernel() << "returns a value, which nothing could receive";
  if (kernel.maxThreads < 1 || kernel.maxThreads > maxBlockSize) {
    std::optional<Extent> known = knownBlockSize(function);
    refuseKernel() << "states a block size of "
                   << (known ? toString(*known) + " = " : "")
                   << kernel.maxThreads << " threads; a block has 1 to "
                   << maxBlockSize;
  }
  if (std::optional<Extent> grid = knownGridSize(function);
      grid && !volume(*grid) && kernel.launches.empty())
    refuseKernel() << "states an empty grid of " << toString(*grid)
                   << " blocks";
  for (unsigned i : llvm::seq(function.getNumArguments()))
    checkKernelArgument(function, i);
}

SmallVector<Operation *> ModuleChecker::run() {
  const SourceKernel *nextKernel = module.kernels.data();
  for (Operation &symbol : *gpu::GPUModuleOp(module.op).getBody()) {
    checkSymbol(&symbol);
    if (isKernel(&symbol))
      checkKernel(*nextKernel++);
    symbol.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (checkTypes(op))
        checkOp(op);
    });
  }
  return refused.takeVector();
}

SmallVector<Operation *> checkModule(const DeviceModule &module,
                                     const Target &target,
                                     const CheckOptions &options) {
  return ModuleChecker(module, target, options).run();
}

} // namespace hsaco
