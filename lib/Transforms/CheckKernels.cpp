// The mistakes in the names and signatures that a code object would export.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"
#include "ModuleChecker.h"

#include "hsaco/Analysis/IndexRange.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace hsaco {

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

} // namespace hsaco
