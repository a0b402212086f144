// The vector dialect, and casts that keep a value's bits.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transfer.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hsaco::reference {

using Position = ArrayRef<int64_t>;

static Slot elementOf(Decoder &d, Value vector, Position position) {
  return d.slot(vector) + linearize(position, shapeOf(vector));
}

static Slot poisonSlot(Decoder &d) {
  return d.constant(Scalar{0, Doubt::undefined(Cause::Poison, d.site(), -1)});
}

/// Each element of a result is a copy of the slot that `source` names.
static void rearrange(Decoder &d, Value result,
                      function_ref<Slot(SmallVector<int64_t>)> source) {
  SmallVector<Slot> from;
  forEachPosition(shapeOf(result), [&](Position position) {
    from.push_back(source(SmallVector<int64_t>(position)));
  });
  d.gather(d.slot(result), from);
}

static SmallVector<int64_t> integersOf(ArrayAttr array) {
  return llvm::map_to_vector(array.getAsRange<IntegerAttr>(),
                             [](IntegerAttr value) { return value.getInt(); });
}

static void decodeBroadcast(Decoder &d, vector::BroadcastOp op) {
  Position shape = shapeOf(op.getSource());
  rearrange(d, op, [&](SmallVector<int64_t> position) {
    position.erase(position.begin(), position.end() - shape.size());
    for (auto [coordinate, size] : llvm::zip(position, shape))
      coordinate %= size;
    return elementOf(d, op.getSource(), position);
  });
}

static void decodeTranspose(Decoder &d, vector::TransposeOp op) {
  rearrange(d, op, [&](SmallVector<int64_t> position) {
    SmallVector<int64_t> source(position.size());
    for (auto [axis, coordinate] : llvm::zip(op.getPermutation(), position))
      source[axis] = coordinate;
    return elementOf(d, op.getVector(), source);
  });
}

static void decodeShuffle(Decoder &d, vector::ShuffleOp op) {
  SmallVector<Slot> both = d.slots(op->getOperands()), from;
  unsigned row = d.width(op) / op.getMask().size();
  for (int64_t index : op.getMask())
    if (index < 0)
      from.append(row, poisonSlot(d));
    else
      llvm::append_range(from, ArrayRef(both).slice(index * row, row));
  d.gather(d.slot(op), from);
}

static void decodeExtractSlice(Decoder &d, vector::ExtractStridedSliceOp op) {
  SmallVector<int64_t> offsets = integersOf(op.getOffsets());
  rearrange(d, op, [&](SmallVector<int64_t> position) {
    for (auto [coordinate, offset] : llvm::zip(position, offsets))
      coordinate += offset;
    return elementOf(d, op->getOperand(0), position);
  });
}

static void decodeInsertSlice(Decoder &d, vector::InsertStridedSliceOp op) {
  SmallVector<Slot> from = d.slots(op.getDest());
  Slot next = d.slot(op.getValueToStore());
  forEachPosition(shapeOf(op.getValueToStore()), [&](Position inner) {
    SmallVector<int64_t> position = integersOf(op.getOffsets());
    for (auto [coordinate, offset] :
         llvm::zip(llvm::reverse(position), llvm::reverse(inner)))
      coordinate += offset;
    from[linearize(position, shapeOf(op))] = next++;
  });
  d.gather(d.slot(op), from);
}

static void decodeInterleave(Decoder &d, vector::InterleaveOp op) {
  SmallVector<Slot> from;
  for (auto [a, b] : llvm::zip(d.slots(op.getLhs()), d.slots(op.getRhs())))
    llvm::append_values(from, a, b);
  d.gather(d.slot(op), from);
}

static void decodeDeinterleave(Decoder &d, vector::DeinterleaveOp op) {
  SmallVector<Slot> halves[2];
  for (auto [index, slot] : llvm::enumerate(d.slots(op.getSource())))
    halves[index % 2].push_back(slot);
  d.gather(d.slot(op.getRes1()), halves[0]);
  d.gather(d.slot(op.getRes2()), halves[1]);
}

/// Extracts `part` from `whole` or, given the `previous` whole, inserts it.
static void decodeExtractOrInsert(Decoder &d, Value part, Value whole,
                                  ArrayRef<OpFoldResult> position,
                                  Value previous = nullptr) {
  unsigned partWidth = d.width(part), wholeWidth = d.width(whole);
  Slot partSlot = d.slot(part), wholeSlot = d.slot(whole);
  if (previous)
    d.copy(wholeSlot, d.slot(previous), wholeWidth);
  d.emit([=, isInsert = bool(previous), shape = shapeOf(whole), site = d.site(),
          type = d.indexType(),
          indices = llvm::map_to_vector(position, [&](OpFoldResult index) {
            return d.indexSlot(index);
          })](Workgroup &group) {
    for (unsigned t : group.active) {
      Doubt doubt;
      uint64_t first = 0;
      for (auto [slot, size] : llvm::zip(indices, shape)) {
        Scalar index = group[slot][t];
        bool isInside = index.bits < uint64_t(size);
        doubt |= isInside || index.doubt.isUndefined()
                     ? index.doubt.spread()
                     : Doubt::undefined(Cause::Poison, site,
                                        type.toSigned(index.bits));
        first = first * size + (isInside ? index.bits : 0);
      }
      for (unsigned i = 0; i < partWidth; ++i) {
        Scalar &inWhole = group[wholeSlot + first * partWidth + i][t];
        if (isInsert)
          inWhole = group[partSlot + i][t];
        else
          group[partSlot + i][t] = {inWhole.bits, inWhole.doubt | doubt};
      }
      for (unsigned i = 0; isInsert && !doubt.isExact() && i < wholeWidth; ++i)
        group[wholeSlot + i][t].doubt |= doubt;
    }
  });
}

/// The elements of both types lie end to end, from the lowest bit up.
static void decodeBitcast(Decoder &d, Operation *op) {
  Value source = op->getOperand(0), result = op->getResult(0);
  if (isa<MemRefType>(source.getType()))
    return d.refuse("of a memref");
  d.emit([from = d.slot(source), to = d.slot(result), count = d.width(result),
          fromType = d.scalarType(source),
          toType = d.scalarType(result)](Workgroup &group) {
    bool keepsType = fromType.format == toType.format;
    for (unsigned i = 0; i < count; ++i) {
      for (unsigned t : group.active) {
        Scalar value;
        for (unsigned filled = 0, taken = 0; filled < toType.bits;
             filled += taken) {
          unsigned bit = i * toType.bits + filled,
                   skipped = bit % fromType.bits;
          taken = std::min(fromType.bits - skipped, toType.bits - filled);
          Scalar piece = group[from + bit / fromType.bits][t];
          value.bits |= piece.bits >> skipped << filled;
          Doubt doubt = keepsType ? piece.doubt : piece.doubt.reinterpreted();
          if (doubt.isUndefined() && (filled | skipped | taken) % 8 == 0)
            doubt = doubt.inBytes((doubt.undefinedBytes() >> skipped / 8 &
                                   llvm::maxUIntN(taken / 8))
                                  << filled / 8);
          else if (doubt.isUndefined())
            doubt = doubt.inBytes(~0u);
          value.doubt |= doubt;
        }
        group[to + i][t] = {toType.wrap(value.bits), value.doubt};
      }
    }
  });
}

static void decodeCreateMask(Decoder &d, vector::CreateMaskOp op) {
  d.emit([to = d.slot(op), bounds = d.slots(op.getOperands()),
          shape = shapeOf(op), count = d.width(op),
          type = d.indexType()](Workgroup &group) {
    for (unsigned i = 0; i < count; ++i) {
      for (unsigned t : group.active) {
        Scalar isOn{1};
        int64_t rest = i;
        for (size_t axis = bounds.size(); axis--;) {
          int64_t size = shape.empty() ? 1 : shape[axis];
          Scalar bound = group[bounds[axis]][t];
          isOn = {isOn.bits && rest % size < type.toSigned(bound.bits),
                  spread(isOn, bound)};
          rest /= size;
        }
        group[to + i][t] = isOn;
      }
    }
  });
}

static void decodeConstantMask(Decoder &d, vector::ConstantMaskOp op) {
  Position bounds = op.getMaskDimSizes();
  rearrange(d, op, [&](SmallVector<int64_t> position) {
    position.resize(bounds.size());
    return d.constant(Scalar{llvm::all_of_zip(position, bounds, std::less())});
  });
}

namespace {
/// The reductions that make the elements of a result.
class Reductions {
public:
  /// It counts where `mask` is true. It is a product if it has a `factor`.
  struct Term {
    Slot value, factor = noSlot, mask = noSlot;
  };

  Reductions(Decoder &d, vector::CombiningKind kind, Value result)
      : d(d), result(result), kind(parseCombining(stringifyEnum(kind))),
        terms(d.width(result)) {}

  /// The enclosing `vector.mask`'s element for this position, if there is one.
  Slot maskAt(Position position) {
    return d.mask ? elementOf(d, d.mask, position) : noSlot;
  }
  void add(unsigned element, Term term) { terms[element].push_back(term); }
  void addAccumulator(Value accumulator) {
    for (unsigned i = 0; accumulator && i < terms.size(); ++i)
      add(i, {d.slot(accumulator) + i});
  }

  void emit(ScalarType valueType = {}, ScalarType factorType = {}) {
    d.emit([=, terms = std::move(terms), to = d.slot(result),
            empty = Reduction(kind, d.scalarType(result), d.fastMath())](
               Workgroup &group) {
      for (auto [index, ofElement] : llvm::enumerate(terms)) {
        for (unsigned t : group.active) {
          Reduction reduction = empty;
          Doubt maskDoubt;
          for (const Term &term : ofElement) {
            Scalar isOn = term.mask == noSlot ? Scalar{1} : group[term.mask][t];
            maskDoubt |= spread(isOn);
            if (isOn.bits && term.factor == noSlot)
              reduction.add(group[term.value][t]);
            else if (isOn.bits)
              reduction.addProduct(group[term.value][t], valueType,
                                   group[term.factor][t], factorType);
          }
          group[to + index][t] = reduction.result();
          group[to + index][t].doubt |= maskDoubt;
        }
      }
    });
  }

private:
  Decoder &d;
  Value result;
  Combining kind;
  std::vector<std::vector<Term>> terms;
};
} // namespace

static void decodeReduction(Decoder &d, vector::CombiningKind kind,
                            Value source, Value accumulator,
                            ArrayRef<bool> isReduced) {
  Value result = d.op->getResult(0);
  Reductions reductions(d, kind, result);
  reductions.addAccumulator(accumulator);
  forEachPosition(shapeOf(source), [&](Position position) {
    SmallVector<int64_t> kept;
    for (auto [coordinate, isGone] : llvm::zip(position, isReduced))
      if (!isGone)
        kept.push_back(coordinate);
    reductions.add(
        linearize(kept, shapeOf(result)),
        {elementOf(d, source, position), noSlot, reductions.maskAt(position)});
  });
  reductions.emit();
}

static void decodeContract(Decoder &d, vector::ContractionOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  SmallVector<int64_t> space(maps[0].getNumDims(), 1);
  for (auto [map, operand] : llvm::zip(maps, op->getOperands()))
    for (auto [axis, size] : llvm::enumerate(shapeOf(operand)))
      space[map.getDimPosition(axis)] = size;
  if (llvm::product_of(space) > 1 << 24)
    return d.refuse("of over 2^24 products");
  for (Value factor : {op.getLhs(), op.getRhs()})
    if (!d.scalarType(factor).format != !d.scalarType(op).format)
      return d.refuse("of both integers and floats");

  Reductions reductions(d, op.getKind(), op);
  reductions.addAccumulator(op.getAcc());
  forEachPosition(space, [&](Position point) {
    auto indexIn = [&](unsigned operand) {
      unsigned index = 0;
      for (auto [axis, size] :
           llvm::enumerate(shapeOf(op->getOperand(operand))))
        index = index * size + point[maps[operand].getDimPosition(axis)];
      return index;
    };
    reductions.add(indexIn(2), {d.slot(op.getLhs()) + indexIn(0),
                                d.slot(op.getRhs()) + indexIn(1),
                                reductions.maskAt(point)});
  });
  reductions.emit(d.scalarType(op.getLhs()), d.scalarType(op.getRhs()));
}

static void decodeOuterProduct(Decoder &d, vector::OuterProductOp op) {
  Reductions reductions(
      d, op.getAcc() ? op.getKind() : vector::CombiningKind::MUL, op);
  reductions.addAccumulator(op.getAcc());
  unsigned columns = d.width(op.getRhs()), index = 0;
  forEachPosition(shapeOf(op), [&](Position position) {
    reductions.add(index, {d.slot(op.getLhs()) + index / columns,
                           d.slot(op.getRhs()) + index % columns,
                           op.getAcc() ? reductions.maskAt(position) : noSlot});
    ++index;
  });
  reductions.emit(d.scalarType(op), d.scalarType(op));
  // With no accumulator, nothing says what is where the mask is off.
  for (unsigned i = 0; d.mask && !op.getAcc() && i < index; ++i)
    d.map(
        d.slot(op) + i,
        [](Scalar value, Scalar isOn) {
          return Scalar{value.bits,
                        value.doubt | spread(isOn) |
                            (isOn.bits ? Doubt() : Doubt::uncertain())};
        },
        d.slot(op) + i, d.slot(d.mask) + i);
}

static void decodeScan(Decoder &d, vector::ScanOp op) {
  Reductions reductions(d, op.getKind(), op.getDest());
  uint64_t axis = op.getReductionDim();
  Position shape = shapeOf(op.getSource());
  SmallVector<Slot> last;
  forEachPosition(shape, [&](Position position) {
    unsigned index = linearize(position, shape);
    SmallVector<int64_t> earlier(position), others(position);
    others.erase(others.begin() + axis);
    if (!op.getInclusive())
      reductions.add(index, {elementOf(d, op.getInitialValue(), others)});
    for (earlier[axis] = 0; earlier[axis] < position[axis] + op.getInclusive();
         ++earlier[axis])
      reductions.add(index, {elementOf(d, op.getSource(), earlier)});
    if (position[axis] + 1 == shape[axis])
      last.push_back(d.slot(op.getDest()) + index);
  });
  reductions.emit();
  d.gather(d.slot(op.getAccumulatedValue()), last);
}

static void decodeMask(Decoder &d, vector::MaskOp op) {
  SmallVector<Slot> results = d.slots(op.getResults());
  d.mask = op.getMask();
  d.decodeRegion(op.getMaskRegion(), results);
  d.mask = nullptr;
  if (!op.getPassthru())
    return;
  if (results.size() != d.width(op.getMask()))
    return d.refuse("with a pass-through value of another shape");
  for (auto [result, isOn, other] :
       llvm::zip(results, d.slots(op.getMask()), d.slots(op.getPassthru())))
    d.map(
        result,
        [](Scalar value, Scalar isOn, Scalar other) {
          Scalar chosen = isOn.bits ? value : other;
          return Scalar{chosen.bits, chosen.doubt | spread(isOn)};
        },
        result, isOn, other);
}

/// The mask has the dimensions that the map names, in the memref's order.
static Slot maskOfTransfer(Decoder &d, Value mask, AffineMap map,
                           Position offsets) {
  if (!mask)
    return noSlot;
  SmallVector<int64_t> position;
  for (auto [axis, offset] : llvm::enumerate(offsets))
    if (map.isFunctionOfDim(axis))
      position.push_back(offset);
  position.resize(shapeOf(mask).size());
  return elementOf(d, mask, position);
}

static void decodeTransfer(Decoder &d, Operation *generic) {
  auto op = cast<VectorTransferOpInterface>(generic);
  auto read = dyn_cast<vector::TransferReadOp>(generic);
  AffineMap map = op.getPermutationMap();
  Value mask = op.getMask() ? op.getMask() : d.mask;
  Transfer transfer(d, op.getBase(), d.slots(op.getIndices()));
  for (auto [axis, result] : llvm::enumerate(map.getResults()))
    if (auto dim = dyn_cast<AffineDimExpr>(result);
        dim && !op.isDimInBounds(axis))
      transfer.pad(dim.getPosition());

  Position shape = shapeOf(op.getVector()).take_front(map.getNumResults());
  if (llvm::product_of(shape) * transfer.elementWidth() !=
          d.width(op.getVector()) ||
      op.getVectorType().getElementType() !=
          getElementTypeOrSelf(op.getShapedType().getElementType()))
    return d.refuse("that changes the element type");
  Slot value = d.slot(op.getVector());
  forEachPosition(shape, [&](Position position) {
    SmallVector<int64_t> offsets(map.getNumDims());
    for (auto [result, coordinate] : llvm::zip(map.getResults(), position))
      if (auto dim = dyn_cast<AffineDimExpr>(result))
        offsets[dim.getPosition()] = coordinate;
    transfer.add({value, maskOfTransfer(d, mask, map, offsets),
                  read ? d.slot(read.getPadding()) : noSlot},
                 offsets);
    value += transfer.elementWidth();
  });
  read ? transfer.emitLoad() : transfer.emitStore();
}

/// For the operations whose elements each have an index of their own, in slots
/// from `shifts` on. Only a load has a `passThrough`.
static void emitIndexed(Decoder &d, Transfer transfer, Slot shifts, Value mask,
                        Value value, Value passThrough = nullptr) {
  for (unsigned i = 0; i < d.width(value); ++i) {
    Slot isOn = d.slot(mask) + i;
    if (d.mask)
      isOn = d.map(
          d.temporary(),
          [](Scalar a, Scalar b) {
            return Scalar{a.bits & b.bits, spread(a, b)};
          },
          isOn, d.slot(d.mask) + i);
    transfer.add({d.slot(value) + i, isOn,
                  passThrough ? d.slot(passThrough) + i : noSlot, shifts + i});
  }
  passThrough ? transfer.emitLoad() : transfer.emitStore();
}

static Slot emitAsIndices(Decoder &d, Value integers) {
  Slot indices = d.temporary(d.width(integers));
  bool isUnsigned = getElementTypeOrSelf(integers).isUnsignedInteger();
  for (auto [i, slot] : llvm::enumerate(d.slots(integers)))
    d.map(
        indices + i,
        [=, from = d.scalarType(integers), to = d.indexType()](Scalar x) {
          return Scalar{to.wrap(isUnsigned ? x.bits : from.toSigned(x.bits)),
                        x.doubt};
        },
        slot);
  return indices;
}

/// For each element, how many before it are on.
static Slot emitCountsBefore(Decoder &d, Value mask) {
  Slot counts = d.temporary(d.width(mask));
  d.copy(counts, d.constantIndex(0));
  for (unsigned i = 1; i < d.width(mask); ++i)
    d.map(
        counts + i,
        [](Scalar a, Scalar b) {
          return Scalar{a.bits + b.bits, spread(a, b)};
        },
        counts + i - 1, d.slot(mask) + i - 1);
  return counts;
}

static void addMemoryOps(OperationTable &table) {
  using Bounds = Transfer::Bounds;
  table.add({"vector.transfer_read", "vector.transfer_write"}, decodeTransfer);
  table.add([](Decoder &d, vector::LoadOp op) {
    Transfer transfer(d, op.getBase(), d.slots(op.getIndices()),
                      Bounds::MayOverrun);
    transfer.addAll(op);
    transfer.emitLoad();
  });
  table.add([](Decoder &d, vector::StoreOp op) {
    Transfer transfer(d, op.getBase(), d.slots(op.getIndices()));
    transfer.addAll(op.getValueToStore());
    transfer.emitStore();
  });
  table.add([](Decoder &d, vector::MaskedLoadOp op) {
    Transfer transfer(d, op.getBase(), d.slots(op.getIndices()));
    transfer.addAll(op, d.slot(op.getMask()), d.slot(op.getPassThru()));
    transfer.emitLoad();
  });
  table.add([](Decoder &d, vector::MaskedStoreOp op) {
    Transfer transfer(d, op.getBase(), d.slots(op.getIndices()));
    transfer.addAll(op.getValueToStore(), d.slot(op.getMask()));
    transfer.emitStore();
  });
  // Vectorisers let these indices run on from one row into the next.
  table.add([](Decoder &d, vector::GatherOp op) {
    emitIndexed(d, {d, op.getBase(), d.slots(op.getOffsets()), Bounds::Linear},
                emitAsIndices(d, op.getIndices()), op.getMask(), op,
                op.getPassThru());
  });
  table.add([](Decoder &d, vector::ScatterOp op) {
    emitIndexed(d, {d, op.getBase(), d.slots(op.getOffsets()), Bounds::Linear},
                emitAsIndices(d, op.getIndices()), op.getMask(),
                op.getValueToStore());
  });
  table.add([](Decoder &d, vector::ExpandLoadOp op) {
    emitIndexed(d, {d, op.getBase(), d.slots(op.getIndices())},
                emitCountsBefore(d, op.getMask()), op.getMask(), op,
                op.getPassThru());
  });
  table.add([](Decoder &d, vector::CompressStoreOp op) {
    emitIndexed(d, {d, op.getBase(), d.slots(op.getIndices())},
                emitCountsBefore(d, op.getMask()), op.getMask(),
                op.getValueToStore());
  });
}

void addVectorOps(OperationTable &table) {
  table.add({"vector.shape_cast", "vector.from_elements", "vector.to_elements"},
            [](Decoder &d, Operation *op) {
              d.assign(d.slots(op->getResults()), d.slots(op->getOperands()));
            });
  table.add({"vector.bitcast", "arith.bitcast", "complex.bitcast"},
            decodeBitcast);
  table.add(decodeBroadcast);
  table.add(decodeTranspose);
  table.add(decodeShuffle);
  table.add(decodeExtractSlice);
  table.add(decodeInsertSlice);
  table.add(decodeInterleave);
  table.add(decodeDeinterleave);
  table.add([](Decoder &d, vector::ExtractOp op) {
    decodeExtractOrInsert(d, op, op.getSource(), op.getMixedPosition());
  });
  table.add([](Decoder &d, vector::InsertOp op) {
    decodeExtractOrInsert(d, op.getValueToStore(), op, op.getMixedPosition(),
                          op.getDest());
  });
  table.add([](Decoder &d, vector::StepOp op) {
    rearrange(d, op,
              [&](SmallVector<int64_t> at) { return d.constantIndex(at[0]); });
  });

  table.add(decodeCreateMask);
  table.add(decodeConstantMask);
  table.add(decodeMask);

  table.add([](Decoder &d, vector::ReductionOp op) {
    decodeReduction(d, op.getKind(), op.getVector(), op.getAcc(), true);
  });
  table.add([](Decoder &d, vector::MultiDimReductionOp op) {
    decodeReduction(d, op.getKind(), op.getSource(), op.getAcc(),
                    op.getReductionMask());
  });
  table.add(decodeContract);
  table.add(decodeOuterProduct);
  table.add(decodeScan);
  addMemoryOps(table);
}

} // namespace hsaco::reference
