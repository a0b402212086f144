// Writes one launch, with the memory that it started from, as a program.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LaunchSites.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace hsaco;

namespace {
class ReproducerBuilder {
public:
  ReproducerBuilder(ModuleOp module, const reference::Launch &launch)
      : module(module), symbols(module),
        b(module.getLoc(), module.getContext()), launch(launch),
        words(launch.arguments) {}

  void copySymbols(Operation *user, Operation *scope);
  void beginMain();
  void addBuffer(reference::AddressRange range);
  void fill(uint64_t address, ArrayRef<char> bytes);
  void addLaunch(const LaunchSite &site);

private:
  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  }
  Value global(DenseElementsAttr value, bool isConstant);
  Value opaque(Type type, uint64_t bits);
  Value bytesAt(uint64_t address, Type element, Value count);
  Value takeMemRef(MemRefType type);
  Value take(Type type);

  ModuleOp module;
  SymbolTable symbols;
  ImplicitLocOpBuilder b;
  const reference::Launch &launch;
  ArrayRef<uint64_t> words;
  /// By the address of the original.
  std::map<uint64_t, Value> buffers;
};
} // namespace

void ReproducerBuilder::copySymbols(Operation *user, Operation *scope) {
  user->walk([&](Operation *op) {
    op->getAttrDictionary().walk([&](SymbolRefAttr use) {
      Operation *symbol =
          SymbolTable::lookupSymbolIn(scope, use.getRootReference());
      if (!symbol || symbols.lookup(use.getRootReference()))
        return;
      symbols.insert(symbol->clone());
      if (!symbol->hasTrait<OpTrait::SymbolTable>())
        copySymbols(symbol, scope);
    });
  });
}

void ReproducerBuilder::beginMain() {
  auto main =
      func::FuncOp::create(b.getLoc(), "main", b.getFunctionType({}, {}));
  symbols.insert(main);
  b.setInsertionPointToStart(main.addEntryBlock());
  b.setInsertionPoint(func::ReturnOp::create(b));
}

Value ReproducerBuilder::global(DenseElementsAttr value, bool isConstant) {
  auto type =
      MemRefType::get(value.getType().getShape(), value.getElementType());
  OpBuilder detached(b.getContext());
  auto op = memref::GlobalOp::create(
      detached, b.getLoc(), "input",
      isConstant ? b.getStringAttr("private") : nullptr, type, value,
      isConstant, /*alignment=*/nullptr);
  return memref::GetGlobalOp::create(b, type, symbols.insert(op));
}

/// What was no constant must not become one, or the kernel would be
/// specialised.
Value ReproducerBuilder::opaque(Type type, uint64_t bits) {
  Type stored = type.isIndex() ? b.getI64Type()
                               : b.getIntegerType(type.getIntOrFloatBitWidth());
  auto contents = DenseElementsAttr::get(
      RankedTensorType::get({}, stored),
      APInt(64, bits).trunc(stored.getIntOrFloatBitWidth()));
  Value value =
      memref::LoadOp::create(b, global(contents, /*isConstant=*/false));
  if (type.isIndex())
    return arith::IndexCastOp::create(b, type, value);
  return type == stored ? value : arith::BitcastOp::create(b, type, value);
}

void ReproducerBuilder::addBuffer(reference::AddressRange range) {
  auto type =
      MemRefType::get(std::max<int64_t>(range.size(), 1), b.getI8Type());
  buffers[range.begin] =
      gpu::AllocOp::create(b, type, /*asyncToken=*/Type(), ValueRange(),
                           ValueRange(), ValueRange(), /*hostShared=*/true)
          .getMemref();
}

/// A 1-D view from this address on.
Value ReproducerBuilder::bytesAt(uint64_t address, Type element, Value count) {
  auto [start, buffer] = *std::prev(buffers.upper_bound(address));
  return memref::ViewOp::create(b,
                                MemRefType::get(ShapedType::kDynamic, element),
                                buffer, index(address - start), count);
}

void ReproducerBuilder::fill(uint64_t address, ArrayRef<char> bytes) {
  auto type = RankedTensorType::get(bytes.size(), b.getI8Type());
  Value from = global(DenseElementsAttr::getFromRawBuffer(type, bytes),
                      /*isConstant=*/true);
  memref::CopyOp::create(b, from,
                         bytesAt(address, b.getI8Type(), index(bytes.size())));
}

Value ReproducerBuilder::takeMemRef(MemRefType type) {
  Value base = bytesAt(words.consume_front(), type.getElementType(), index(1));
  auto [strides, offset] = type.getStridesAndOffset();
  auto takeFields = [&](ArrayRef<int64_t> known) {
    return llvm::map_to_vector(known, [&](int64_t value) -> OpFoldResult {
      uint64_t word = words.consume_front();
      if (ShapedType::isStatic(value))
        return b.getIndexAttr(value);
      return opaque(b.getIndexType(), word);
    });
  };
  OpFoldResult start = takeFields(offset).front();
  SmallVector<OpFoldResult> sizes = takeFields(type.getShape());
  MemRefType plain = MemRefType::Builder(type).setMemorySpace(nullptr);
  Value view = memref::ReinterpretCastOp::create(b, plain, base, start, sizes,
                                                 takeFields(strides));
  return plain == type ? view
                       : memref::MemorySpaceCastOp::create(b, type, view);
}

Value ReproducerBuilder::take(Type type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    return takeMemRef(memref);
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Value real = take(complex.getElementType());
    return complex::CreateOp::create(b, type, real,
                                     take(complex.getElementType()));
  }
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return opaque(type, words.consume_front());
  SmallVector<Value> elements(vector.getNumElements());
  for (Value &element : elements)
    element = take(vector.getElementType());
  return vector::FromElementsOp::create(b, vector, elements);
}

void ReproducerBuilder::addLaunch(const LaunchSite &site) {
  IRMapping values;
  if (site.launch)
    site.launch->walk([&](Operation *op) {
      for (Value operand : op->getOperands())
        if (auto constant = operand.getDefiningOp<arith::ConstantOp>();
            constant && !site.launch->isAncestor(constant) &&
            !values.contains(operand))
          b.clone(*constant, values);
    });
  SmallVector<Value> arguments;
  for (Value argument : site.arguments()) {
    Value value = take(argument.getType());
    if (!values.contains(argument))
      values.map(argument, value);
    arguments.push_back(values.lookup(argument));
  }

  SmallVector<uint32_t> shape(launch.grid.begin(), launch.grid.end());
  llvm::append_range(shape, launch.block);
  if (!site.launch) {
    auto sizes =
        llvm::map_to_vector(shape, [&](uint32_t size) { return index(size); });
    gpu::LaunchFuncOp::create(
        b, cast<gpu::GPUFuncOp>(site.kernel),
        gpu::KernelDim3{sizes[0], sizes[1], sizes[2]},
        gpu::KernelDim3{sizes[3], sizes[4], sizes[5]},
        arith::ConstantIntOp::create(b, launch.dynamicSharedBytes, 32),
        arguments);
    return;
  }
  // Both kinds of launch have tokens, the grid, the block, then the rest.
  shape.push_back(launch.dynamicSharedBytes);
  ArrayRef<uint32_t> rest = shape;
  for (Value operand : site.launch->getOperands()) {
    bool isToken = isa<gpu::AsyncTokenType>(operand.getType());
    uint32_t size = isToken || rest.empty() ? 0 : rest.consume_front();
    if (!values.contains(operand))
      values.map(operand, isToken ? gpu::WaitOp::create(b, operand.getType(),
                                                        ValueRange())
                                        .getAsyncToken()
                                  : opaque(operand.getType(), size));
  }
  b.clone(*site.launch, values);
}

OwningOpRef<ModuleOp>
hsaco::makeReproducer(const LaunchSite &site, const reference::Launch &launch,
                      const reference::Execution &execution) {
  auto ranges = execution.buffers();
  if (!ranges)
    return nullptr;
  MLIRContext *context = site.kernel->getContext();
  context->loadDialect<arith::ArithDialect, func::FuncDialect,
                       memref::MemRefDialect, vector::VectorDialect>();
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(context));
  (*module)->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                     UnitAttr::get(context));
  if (site.kernel != site.launch)
    module->push_back(site.kernel->getParentOp()->clone());

  ReproducerBuilder builder(*module, launch);
  if (site.kernel == site.launch)
    builder.copySymbols(site.launch,
                        SymbolTable::getNearestSymbolTable(site.launch));
  builder.beginMain();
  for (reference::AddressRange range : *ranges)
    builder.addBuffer(range);
  execution.forEachInput([&](uint64_t address, ArrayRef<char> bytes) {
    builder.fill(address, bytes);
  });
  builder.addLaunch(site);
  return module;
}
