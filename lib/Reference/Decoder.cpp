// Turns operations into steps, once for all launches of a kernel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decoder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace hsaco::reference {

const OperationTable &OperationTable::get() {
  static const OperationTable instance = [] {
    OperationTable table;
    for (auto add :
         {addAffineOps, addAmdgpuOps, addComplexOps, addControlOps, addFloatOps,
          addGpuOps, addIntegerOps, addMatrixOps, addMemRefOps, addVectorOps})
      add(table);
    return table;
  }();
  return instance;
}

void forEachPosition(ArrayRef<int64_t> shape,
                     function_ref<void(ArrayRef<int64_t>)> visit) {
  if (llvm::any_of(shape, [](int64_t size) { return size <= 0; }))
    return;
  SmallVector<int64_t> position(shape.size());
  for (size_t axis = 1; axis;) {
    visit(position);
    for (axis = shape.size(); axis && ++position[axis - 1] == shape[axis - 1];)
      position[--axis] = 0;
  }
}

unsigned linearize(ArrayRef<int64_t> position, ArrayRef<int64_t> shape) {
  unsigned index = 0;
  for (auto [coordinate, size] : llvm::zip_equal(position, shape))
    index = index * size + coordinate;
  return index;
}

ArrayRef<int64_t> shapeOf(Value value) {
  auto vector = dyn_cast<VectorType>(value.getType());
  return vector ? vector.getShape() : ArrayRef<int64_t>();
}

Decoder::Decoder(Program &program, Function &function, Callees &callees,
                 Operation *owner)
    : program(program), op(owner), function(function), callees(callees),
      steps(&function.body) {}

void Decoder::refuse(const Twine &what) {
  if (!program.unsupported)
    program.unsupported = {Finding::Kind::Unsupported, op,
                           ("the interpreter does not cover '" +
                            op->getName().getStringRef() + "'" +
                            (what.isTriviallyEmpty() ? "" : " ") + what)
                               .str()};
}

ScalarType Decoder::scalarType(Type type) {
  if (auto shaped = dyn_cast<ShapedType>(type);
      shaped && !isa<TensorType, UnrankedMemRefType>(type))
    return isa<MemRefType>(shaped.getElementType())
               ? indexType()
               : scalarType(shaped.getElementType());
  if (auto complex = dyn_cast<ComplexType>(type))
    return scalarType(complex.getElementType());
  if (auto matrix = dyn_cast<gpu::MMAMatrixType>(type))
    return scalarType(matrix.getElementType());
  if (type.isIndex())
    return indexType();
  if (type.isIntOrFloat() && !type.isTF32()) {
    unsigned bits = type.getIntOrFloatBitWidth();
    auto real = dyn_cast<FloatType>(type);
    if (bits >= 1 && bits <= 64)
      return {bits,
              real ? &FloatFormat::get(real.getFloatSemantics()) : nullptr};
  }
  refuse("with the type " + debugString(type));
  return {64, isa<FloatType>(type) ? &FloatFormat::get(APFloat::IEEEdouble())
                                   : nullptr};
}

unsigned Decoder::width(Type type) {
  (void)scalarType(type);
  if (auto memref = dyn_cast<MemRefType>(type)) {
    if (!memref.isStrided())
      refuse("with a layout that is not strided");
    return SizesField + 2 * memref.getRank();
  }
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (!vector.isScalable() && vector.getNumElements() <= 1 << 16)
      return vector.getNumElements();
    refuse("with the type " + debugString(type));
  }
  if (auto matrix = dyn_cast<gpu::MMAMatrixType>(type))
    return llvm::divideCeil(matrix.getShape()[0] * matrix.getShape()[1],
                            program.options.waveSize);
  return isa<ComplexType>(type) ? 2 : 1;
}

unsigned Decoder::elementBytes(MemRefType type) {
  Type element = type.getElementType();
  ScalarType scalar = scalarType(type);
  if (auto memref = dyn_cast<MemRefType>(element)) {
    if (scalar.bits != 64)
      refuse("with memrefs in memory and a narrow index");
    return 8 * (3 + 2 * memref.getRank());
  }
  auto vector = dyn_cast<VectorType>(element);
  if (!vector || vector.getRank() == 0)
    return width(element) * scalar.bytes();
  if (scalar.bits != 8 * scalar.bytes())
    refuse("with packed vectors in memory");
  uint64_t row = vector.getShape().back();
  return width(vector) / row * llvm::bit_ceil(row) * scalar.bytes();
}

FastMath Decoder::fastMath() {
  using arith::FastMathFlags;
  FastMathFlags flags = FastMathFlags::none;
  if (auto flagged = dyn_cast<arith::ArithFastMathInterface>(op))
    if (arith::FastMathFlagsAttr attribute = flagged.getFastMathFlagsAttr())
      flags = attribute.getValue();
  auto has = [&](FastMathFlags any) { return bitEnumContainsAny(flags, any); };
  bool isFast = program.options.fastMath;
  return {isFast || mayReassociate ||
              has(~(FastMathFlags::nnan | FastMathFlags::ninf)),
          isFast || has(FastMathFlags::afn), has(FastMathFlags::nnan),
          has(FastMathFlags::ninf), isFast};
}

Slot Decoder::reserve(unsigned count) {
  return std::exchange(function.slotCount, function.slotCount + count);
}

Slot Decoder::allocate(unsigned count) {
  SmallVector<Slot> &free = freeSlots[count];
  return free.empty() ? reserve(count) : free.pop_back_val();
}

Slot Decoder::temporary(unsigned count) {
  return temporaries.emplace_back(allocate(count), count).first;
}

Slot Decoder::slot(Value value) {
  auto [entry, isNew] = slotOfValue.try_emplace(value);
  if (isNew) {
    entry->second = allocate(width(value));
    pooled.insert(value);
  }
  return entry->second;
}

Slot Decoder::indexSlot(OpFoldResult index) {
  if (auto value = dyn_cast<Value>(index))
    return slot(value);
  return constantIndex(cast<IntegerAttr>(cast<Attribute>(index)).getInt());
}

SmallVector<Slot> Decoder::slots(ValueRange values) {
  SmallVector<Slot> all;
  for (Value value : values)
    llvm::append_range(all, llvm::seq(slot(value), slot(value) + width(value)));
  return all;
}

Slot Decoder::constant(ArrayRef<Scalar> values) {
  if (values.size() == 1 && values[0].doubt.isExact())
    if (auto [entry, isNew] =
            exactConstants.try_emplace(values[0].bits, function.slotCount);
        !isNew)
      return entry->second;
  Slot first = reserve(values.size());
  for (auto [index, value] : llvm::enumerate(values))
    function.constants.emplace_back(first + index, value);
  return first;
}

SiteId Decoder::site(ScalarType type, Combining atomic) {
  if (program.sites.size() >> siteBits)
    refuse("in a kernel of over a million operations");
  program.sites.push_back({op, type, atomic});
  return program.sites.size() - 1;
}

const Function &Decoder::functionFor(Operation *callee) {
  size_t id = llvm::find(callees, callee) - callees.begin();
  if (id == callees.size()) {
    callees.push_back(callee);
    program.functions.emplace_back().id = id;
  }
  return program.functions[id];
}

Steps Decoder::collect(function_ref<void()> build) {
  Steps collected;
  llvm::SaveAndRestore outer(steps, &collected);
  build();
  return collected;
}

void Decoder::copy(Slot to, Slot from, unsigned count) {
  if (to != from)
    emit([=](Workgroup &group) { group.copy(to, from, count); });
}

void Decoder::gather(Slot to, ArrayRef<Slot> from) {
  emit([to, from = from.vec()](Workgroup &group) {
    for (auto [index, slot] : llvm::enumerate(from))
      group.copy(to + index, slot);
  });
}

void Decoder::assign(ArrayRef<Slot> to, ArrayRef<Slot> from) {
  std::vector<std::pair<Slot, Slot>> moves;
  DenseSet<Slot> overwritten;
  for (auto [target, source] : llvm::zip(to, from)) {
    if (target == source)
      continue;
    Slot safe = source;
    if (overwritten.contains(source))
      copy(safe = temporary(), source);
    moves.emplace_back(target, safe);
    overwritten.insert(target);
  }
  if (!moves.empty())
    emit([moves](Workgroup &group) {
      for (auto [target, source] : moves)
        group.copy(target, source);
    });
}

void Decoder::check(ArrayRef<Slot> from,
                    std::function<std::string(ArrayRef<uint64_t>)> problem) {
  emit([from = from.vec(), problem, site = site()](Workgroup &group) {
    SmallVector<uint64_t> values(from.size());
    for (unsigned thread : group.active) {
      for (auto [value, slot] : llvm::zip(values, from)) {
        Scalar scalar = group[slot][thread];
        if (scalar.doubt.isUndefined())
          return group.failUndefined(site, thread, "an operand", scalar.doubt);
        value = scalar.bits;
      }
      if (std::string text = problem(values); !text.empty())
        return group.fail(site, thread, text);
    }
  });
}

void Decoder::decodeAs(StringRef name) {
  const auto &handlers = OperationTable::get().handlers;
  auto handler = handlers.find(name);
  if (handler == handlers.end())
    return refuse();
  handler->second(*this, op);
}

void Decoder::decodeOperation(Operation *next) {
  llvm::SaveAndRestore outer(op, next);
  if (!OperationTable::get().handlers.contains(op->getName().getStringRef()))
    refuse();
  // Handlers may then take their types for granted.
  for (Type type : op->getResultTypes())
    (void)width(type);
  if (program.unsupported)
    return;
  size_t outerTemporaries = temporaries.size();
  decodeAs(op->getName().getStringRef());
  while (temporaries.size() > outerTemporaries) {
    auto [first, count] = temporaries.pop_back_val();
    freeSlots[count].push_back(first);
  }
}

/// The last operation of `block` that needs `value`.
static Operation *lastUser(Value value, Block &block) {
  Operation *last = value.getDefiningOp();
  for (Operation *user : value.getUsers())
    if (Operation *outer = block.findAncestorOpInBlock(*user);
        outer && last->isBeforeInBlock(outer))
      last = outer;
  return last;
}

void Decoder::decodeBlock(Block &block,
                          function_ref<void(Operation *)> finish) {
  DenseMap<Operation *, SmallVector<Value, 2>> endingAt;
  for (Operation &each : block) {
    for (Value result : each.getResults())
      endingAt[lastUser(result, block)].push_back(result);
    if (program.unsupported)
      return;
    if (&each == &block.back()) {
      llvm::SaveAndRestore outer(op, &each);
      finish(&each);
    } else {
      decodeOperation(&each);
    }
    for (Value value : endingAt.lookup(&each))
      if (pooled.erase(value))
        freeSlots[width(value)].push_back(slotOfValue[value]);
  }
}

void Decoder::decodeBlock(Block &block, ArrayRef<Slot> results) {
  decodeBlock(block, [&](Operation *terminator) {
    if (terminator->getName().getStringRef() == "ub.unreachable")
      decodeOperation(terminator);
    else
      assign(results, slots(terminator->getOperands()));
  });
}

static void addWritten(Value memref, Operation *scope,
                       WrittenMemRefs &written) {
  auto isInside = [&] {
    return scope->isAncestor(memref.getParentRegion()->getParentOp());
  };
  while (isInside()) {
    Operation *source = memref.getDefiningOp();
    if (!source) {
      // Of the kernel: a parameter or an attribution.
      if (isa<gpu::GPUFuncOp, gpu::LaunchOp>(
              memref.getParentRegion()->getParentOp()) &&
          memref.getParentBlock()->isEntryBlock())
        break;
      written.includesUnknown = true;
      return;
    }
    if (auto view = dyn_cast<ViewLikeOpInterface>(source)) {
      memref = view.getViewSource();
      continue;
    }
    bool isNamed = llvm::is_contained<StringRef>(
        {"memref.alloc", "memref.alloca", "memref.get_global",
         "gpu.dynamic_shared_memory"},
        source->getName().getStringRef());
    (isNamed ? written.includesShared : written.includesUnknown) = true;
    return;
  }
  if (!llvm::is_contained(written.outer, memref))
    written.outer.push_back(memref);
}

WrittenMemRefs findWrittenMemRefs(Operation *scope) {
  WrittenMemRefs written;
  scope->walk([&](Operation *op) {
    auto effects = dyn_cast<MemoryEffectOpInterface>(op);
    if (isa<CallOpInterface>(op))
      written.includesShared = true;
    if (op == scope || (!effects && op->getNumRegions()) ||
        op->hasTrait<OpTrait::IsTerminator>())
      return;
    for (Value operand : op->getOperands()) {
      auto type = dyn_cast<MemRefType>(operand.getType());
      if (!type)
        continue;
      if (!effects && isa<MemRefType>(type.getElementType()))
        written.includesUnknown = true;
      if (!effects || hasEffect<MemoryEffects::Write>(op, operand) ||
          op->getName().getStringRef().contains("atomic"))
        addWritten(operand, scope, written);
    }
  });
  return written;
}

/// What the body of a `gpu.launch` uses from outside.
static SetVector<Value> capturedBy(Operation *launch) {
  SetVector<Value> captured;
  launch->getRegion(0).walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (!launch->isAncestor(operand.getParentRegion()->getParentOp()))
        captured.insert(operand);
  });
  return captured;
}

static bool isConstant(Value value) {
  return value.getDefiningOp<arith::ConstantOp>();
}

std::vector<Value> Interpreter::parametersOf(Operation *kernel) {
  std::vector<Value> parameters;
  if (auto function = dyn_cast<gpu::GPUFuncOp>(kernel))
    llvm::append_range(parameters,
                       function.getArguments().take_front(
                           function.getFunctionType().getNumInputs()));
  else
    llvm::copy_if(capturedBy(kernel), std::back_inserter(parameters),
                  std::not_fn(isConstant));
  return parameters;
}

static void decodeParameters(Decoder &d, Operation *kernel) {
  WrittenMemRefs written = findWrittenMemRefs(kernel);
  d.program.writesAnywhere = written.includesUnknown;
  for (Value value : Interpreter::parametersOf(kernel)) {
    d.bind(value, d.reserve(d.width(value)));
    d.setUniform(value);
    Parameter &parameter = d.program.parameters.emplace_back();
    parameter.type = d.scalarType(value);
    parameter.definition = value.getDefiningOp();
    auto memref = dyn_cast<MemRefType>(value.getType());
    if (!memref) {
      parameter.scalarCount = d.width(value);
      continue;
    }
    parameter.isMemRef = true;
    parameter.mayBeWritten =
        written.includesUnknown || llvm::is_contained(written.outer, value);
    parameter.rank = memref.getRank();
    parameter.elementBytes = d.elementBytes(memref);
  }
  if (isa<gpu::LaunchOp>(kernel))
    for (Value value : capturedBy(kernel))
      if (isConstant(value))
        d.decodeOperation(value.getDefiningOp());
}

void decodeKernel(Operation *kernel, Program &program) {
  Decoder::Callees callees{kernel};
  Decoder d(program, program.functions.emplace_back(), callees, kernel);
  // The first site stands for the kernel as a whole.
  d.site();
  if (!isa<gpu::GPUFuncOp, gpu::LaunchOp>(kernel))
    return d.refuse();
  decodeParameters(d, kernel);
  if (!program.unsupported)
    decodeKernelEntry(d);
  d.decodeRegion(kernel->getRegion(0), {});

  for (size_t id = 1; id < callees.size() && !program.unsupported; ++id) {
    auto callee = cast<FunctionOpInterface>(callees[id]);
    Decoder inner(program, program.functions[id], callees, callee);
    for (Value argument : callee.getArguments())
      inner.bind(argument, inner.reserve(inner.width(argument)));
    SmallVector<Slot> results;
    for (Type type : callee.getResultTypes())
      for (unsigned i = inner.width(type); i; --i)
        results.push_back(inner.reserve(1));
    inner.decodeRegion(callee.getFunctionBody(), results);
  }
}

} // namespace hsaco::reference
