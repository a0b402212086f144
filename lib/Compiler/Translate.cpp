// From a lowered gpu.module to LLVM IR, and from kernels to their signatures.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Translate.h"
#include "Transforms/Emitter.h"

#include "hsaco/CodeObject/Grids.h"
#include "hsaco/CodeObject/Signature.h"
#include "hsaco/Transforms/Dialect.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace mlir;

namespace hsaco {

/// Gives each function a scope, and each operation a plain line within it.
static void addLineTables(gpu::GPUModuleOp module) {
  MLIRContext *context = module.getContext();
  auto placeOf = [](Operation *op, FileLineColLoc fallback) {
    auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
    return place ? place : fallback;
  };
  auto fileOf = [&](FileLineColLoc place) {
    return LLVM::DIFileAttr::get(context, place.getFilename().getValue(), "");
  };
  auto newId = [&] { return DistinctAttr::create(UnitAttr::get(context)); };

  FileLineColLoc modulePlace =
      placeOf(module, FileLineColLoc::get(context, "<unknown>", 0, 0));
  auto unit = LLVM::DICompileUnitAttr::get(
      newId(), llvm::dwarf::DW_LANG_C, fileOf(modulePlace),
      StringAttr::get(context, "mlir-hsaco"), /*isOptimized=*/true,
      LLVM::DIEmissionKind::LineTablesOnly);
  auto type =
      LLVM::DISubroutineTypeAttr::get(context, llvm::dwarf::DW_CC_normal, {});
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (function.isExternal() ||
        function.getLoc()
            ->findInstanceOf<FusedLocWith<LLVM::DISubprogramAttr>>())
      continue;
    FileLineColLoc start = placeOf(function, modulePlace);
    auto scope = LLVM::DISubprogramAttr::get(
        context, newId(), unit, fileOf(start), function.getSymNameAttr(),
        function.getSymNameAttr(), fileOf(start), start.getLine(),
        start.getLine(),
        LLVM::DISubprogramFlags::Definition |
            LLVM::DISubprogramFlags::Optimized,
        type, {}, {});
    function.getBody().walk([&](Operation *op) {
      FileLineColLoc place = placeOf(op, start);
      op->setLoc(place);
      if (place.getFilename() != start.getFilename())
        op->setLoc(FusedLoc::get(
            context, {place},
            LLVM::DILexicalBlockFileAttr::get(scope, fileOf(place), 0)));
    });
    function->setLoc(FusedLoc::get(context, {start}, scope));
  }
}

/// Moves allocas that have no address space to the stack's.
static void placeAllocas(llvm::Function &function) {
  for (llvm::Instruction &instruction :
       llvm::make_early_inc_range(llvm::instructions(function))) {
    auto *flat = dyn_cast<llvm::AllocaInst>(&instruction);
    if (!flat || flat->getAddressSpace() != FlatSpace)
      continue;
    auto *placed = new llvm::AllocaInst(flat->getAllocatedType(), PrivateSpace,
                                        flat->getArraySize(), flat->getAlign(),
                                        "", flat->getIterator());
    auto *cast = new llvm::AddrSpaceCastInst(placed, flat->getType(), "",
                                             flat->getIterator());
    placed->setDebugLoc(flat->getDebugLoc());
    // Lifetime markers take only the alloca itself.
    for (llvm::User *user : llvm::make_early_inc_range(flat->users()))
      if (auto *marker = llvm::cast<llvm::Instruction>(user);
          marker->isLifetimeStartOrEnd())
        marker->eraseFromParent();
    flat->replaceAllUsesWith(cast);
    flat->eraseFromParent();
  }
}

/// A constrained `fptrunc` only assumes its rounding mode, and does not set it.
static void applyRoundingModes(llvm::Function &intrinsic) {
  if (intrinsic.getIntrinsicID() !=
      llvm::Intrinsic::experimental_constrained_fptrunc)
    return;
  for (llvm::User *user : llvm::make_early_inc_range(intrinsic.users())) {
    auto *call = cast<llvm::ConstrainedFPIntrinsic>(user);
    llvm::IRBuilder<> b(call);
    llvm::Value *wide = call->getArgOperand(0);
    call->replaceAllUsesWith(
        call->getRoundingMode() == llvm::RoundingMode::NearestTiesToEven
            ? b.CreateFPTrunc(wide, call->getType())
            : b.CreateIntrinsic(call->getType(), llvm::Intrinsic::fptrunc_round,
                                {wide, call->getArgOperand(1)}));
    call->eraseFromParent();
  }
}

/// LLVM's verifier finds the same, but does not say where.
static LogicalResult checkImmediates(llvm::Function &intrinsic,
                                     MLIRContext *context) {
  bool areConstant = true;
  for (llvm::User *user : intrinsic.users()) {
    auto *call = dyn_cast<llvm::IntrinsicInst>(user);
    const llvm::DILocation *place = call ? call->getDebugLoc().get() : nullptr;
    for (unsigned i = 0; place && i < intrinsic.arg_size(); ++i) {
      if (!intrinsic.hasParamAttribute(i, llvm::Attribute::ImmArg) ||
          isa<llvm::Constant>(call->getArgOperand(i)))
        continue;
      emitError(FileLineColLoc::get(context, place->getFilename(),
                                    place->getLine(), place->getColumn()))
          << "operand " << i << " of '" << intrinsic.getName()
          << "' must be a constant";
      areConstant = false;
    }
  }
  return success(areConstant);
}

static void placeGlobal(llvm::GlobalVariable &global) {
  llvm::Module &module = *global.getParent();
  if (global.getAddressSpace() == WorkgroupSpace &&
      global.getValueType()->isSized() &&
      module.getDataLayout().getTypeAllocSize(global.getValueType()).isZero()) {
    // Dynamic LDS, which may be viewed as any type. As a definition of no size
    // it would let the optimiser drop every access.
    global.setInitializer(nullptr);
    global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    global.setAlignment(
        std::max(global.getAlign().valueOrOne(), llvm::Align(16)));
  }
  // Behind a cast, a printf format would keep ockl's test for a null pointer.
  auto *text = global.isConstant() && global.hasInitializer()
                   ? dyn_cast<llvm::ConstantDataArray>(global.getInitializer())
                   : nullptr;
  if (global.getAddressSpace() != FlatSpace ||
      global.getName().starts_with("llvm.") || (text && text->isCString()))
    return;
  auto *placed = new llvm::GlobalVariable(
      module, global.getValueType(), global.isConstant(), global.getLinkage(),
      global.hasInitializer() ? global.getInitializer() : nullptr, "", &global,
      global.getThreadLocalMode(), GlobalSpace);
  placed->copyAttributesFrom(&global);
  placed->takeName(&global);
  global.replaceAllUsesWith(
      llvm::ConstantExpr::getAddrSpaceCast(placed, global.getType()));
  global.eraseFromParent();
}

void adaptToAmdgpu(llvm::Module &module) {
  for (llvm::Function &function : module) {
    placeAllocas(function);
    applyRoundingModes(function);
  }
  for (llvm::GlobalVariable &global :
       llvm::make_early_inc_range(module.globals()))
    placeGlobal(global);
}

static void markKernel(llvm::Function &function, const SourceKernel &kernel) {
  auto setDefault = [&](StringRef name, const Twine &value) {
    if (!function.hasFnAttribute(name))
      function.addFnAttr(name, value.str());
  };
  std::optional<Extent> known = knownBlockSize(kernel.function);
  function.setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  setDefault("uniform-work-group-size", "true");
  setDefault("amdgpu-flat-work-group-size",
             Twine(known ? kernel.maxThreads : 1) + "," +
                 Twine(kernel.maxThreads));
  if (!known)
    return;
  SmallVector<llvm::Metadata *> sizes;
  for (int64_t size : *known)
    sizes.push_back(llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
        llvm::Type::getInt32Ty(function.getContext()), size)));
  function.setMetadata("reqd_work_group_size",
                       llvm::MDNode::get(function.getContext(), sizes));
}

std::unique_ptr<llvm::Module> translateToLLVMIR(gpu::GPUModuleOp op,
                                                const DeviceModule &source,
                                                bool lineTables,
                                                llvm::LLVMContext &context) {
  // Its translation would fix the block limit at 256.
  for (Operation &function : *op.getBody())
    function.removeAttr("rocdl.kernel");
  if (lineTables)
    addLineTables(op);
  std::unique_ptr<llvm::Module> module = translateModuleToLLVMIR(
      op, context, "gpu.module", /*disableVerification=*/true);
  if (!module)
    return nullptr;
  if (!lineTables)
    llvm::StripDebugInfo(*module);

  for (const SourceKernel &kernel : source.kernels)
    if (llvm::Function *function = module->getFunction(kernel.name()))
      markKernel(*function, kernel);
  bool isValid = true;
  for (llvm::Function &function : *module)
    isValid &= succeeded(checkImmediates(function, op.getContext()));
  if (!isValid)
    return nullptr;
  adaptToAmdgpu(*module);
  return module;
}

static std::string print(Type type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

static ArgumentSignature describeArgument(Type type, bool barePointers) {
  using Kind = ArgumentSignature::Kind;
  ArgumentSignature argument;
  argument.type = print(type);
  if (isa<LLVM::LLVMPointerType>(type))
    argument.kind = Kind::Pointer;
  if (auto memref = dyn_cast<MemRefType>(type)) {
    static_assert(ArgumentSignature::dynamic == ShapedType::kDynamic);
    auto [strides, offset] = memref.getStridesAndOffset();
    argument.kind = barePointers ? Kind::Pointer : Kind::MemRef;
    argument.shape = memref.getShape().vec();
    argument.strides.assign(strides.begin(), strides.end());
    argument.offset = offset;
    type = memref.getElementType();
  }
  if (auto vector = dyn_cast<VectorType>(type)) {
    argument.vectorLength = vector.getNumElements();
    type = vector.getElementType();
  } else if (auto complex = dyn_cast<ComplexType>(type)) {
    argument.vectorLength = 2;
    type = complex.getElementType();
  }
  if (type.isIntOrIndexOrFloat())
    argument.elementType = print(type);
  return argument;
}

std::string describeSignatures(const DeviceModule &module, bool barePointers) {
  std::vector<KernelSignature> signatures;
  for (const SourceKernel &kernel : module.kernels) {
    signatures.push_back({kernel.name().str(), {}});
    FunctionOpInterface function = kernel.function;
    ArrayRef<Type> types = function.getArgumentTypes();
    bool isBare = barePointers;
    auto recorded =
        function->getAttrOfType<TypeAttr>(HsacoDialect::signatureAttr);
    if (auto type = recorded ? dyn_cast<FunctionType>(recorded.getValue())
                             : FunctionType()) {
      types = type.getInputs();
      isBare = function->hasAttr(HsacoDialect::barePointersAttr);
    }
    for (Type type : types)
      signatures.back().arguments.push_back(describeArgument(type, isBare));
  }
  return encodeSignatures(signatures);
}

std::string describeGrids(const DeviceModule &module) {
  std::vector<RequiredGrid> grids;
  for (const SourceKernel &kernel : module.kernels)
    if (std::optional<Extent> grid = knownGridSize(kernel.function))
      llvm::copy(
          *grid,
          grids.emplace_back(RequiredGrid{kernel.name(), {}}).blocks.begin());
  return grids.empty() ? "" : encodeGrids(grids);
}

} // namespace hsaco
