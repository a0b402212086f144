// The mistakes in device code that show before it is lowered.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Diagnostics.h"
#include "Expansions.h"
#include "ModuleChecker.h"
#include "SubgroupMatrices.h"

#include "hsaco/Analysis/Uniformity.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hsaco {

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
  if (unsigned space = ModuleChecker::addressSpace(type);
      space == 2 || space > 9)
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

/// Upstream crashes on the other chips' formats.
void ModuleChecker::checkFp8Format(Operation *op) {
  Type format = cast<VectorType>(op->getResult(0).getType()).getElementType();
  if (isa<Float8E4M3FNUZType, Float8E5M2FNUZType>(format) !=
      (target.chip().name == "gfx942"))
    refuse(op) << "'" << op->getName() << "' has no instruction for " << format
               << " on " << target.chip().name << "; use 'arith.truncf'";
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
  if (isa<vector::PrintOp>(op))
    return refuseHostOp(op, "; use 'gpu.printf' in a kernel");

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

  checkMemory(op);
  TypeSwitch<Operation *>(op)
      .Case<gpu::LaunchOp, gpu::LaunchFuncOp, gpu::DeallocOp, gpu::MemcpyOp,
            gpu::MemsetOp, gpu::WaitOp, gpu::HostRegisterOp,
            gpu::HostUnregisterOp, gpu::SetDefaultDeviceOp>(
          [&](Operation *) { refuseHostOp(op); })
      .Case([&](gpu::GPUModuleOp) {
        refuse(op) << "a 'gpu.module' cannot be inside another";
      })
      .Case<amdgpu::PackedTrunc2xFp8Op, amdgpu::PackedStochRoundFp8Op>(
          [&](Operation *) { checkFp8Format(op); })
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
