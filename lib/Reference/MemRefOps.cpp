// The memref dialect, and the memory that a kernel names itself.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transfer.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hsaco::reference {

using Indices = ArrayRef<int64_t>;

static void makeDense(View &view, Indices sizes) {
  view.sizes.assign(sizes.begin(), sizes.end());
  view.strides.assign(sizes.size(), 1);
  for (size_t axis = sizes.size(); axis > 1; --axis)
    view.strides[axis - 2] = uint64_t(view.strides[axis - 1]) * sizes[axis - 1];
}

/// The layout of a memref of static shape, from its first byte to its last.
static View layoutOf(Decoder &d, MemRefType type) {
  View view;
  if (!type.hasStaticShape() || !type.isStrided()) {
    d.refuse("of a size that is not constant");
    return view;
  }
  makeDense(view, type.getShape());
  auto [strides, offset] = type.getStridesAndOffset();
  if (ShapedType::isStatic(offset) &&
      llvm::all_of(strides, ShapedType::isStatic)) {
    view.strides.assign(strides.begin(), strides.end());
    view.offset = offset;
  }
  view.limit = (view.offset + view.extent()) * d.elementBytes(type);
  if (view.limit < 0 || view.limit >> 31)
    d.refuse("of 2 GiB or more");
  return view;
}

static bool isInWorkgroup(MemRefType type) {
  auto number = dyn_cast_or_null<IntegerAttr>(type.getMemorySpace());
  return gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(type) ||
         (number && number.getInt() == 3);
}

void decodeAllocation(Decoder &d, Value memref, bool isShared,
                      const void *key) {
  View layout = layoutOf(d, cast<MemRefType>(memref.getType()));
  d.emit([=, to = d.slot(memref)](Workgroup &group) {
    View view = layout;
    uint64_t share = llvm::alignTo(layout.limit, 16);
    view.buffer = isShared ? &group.sharedBuffer(key, layout.limit)
                           : &group.privateBuffer(key, share);
    for (unsigned thread : group.active) {
      if (!isShared) {
        view.base = thread * share;
        view.limit = view.base + layout.limit;
        view.buffer->forget(view.base, view.limit);
      }
      view.write(group, to, thread);
    }
  });
}

static bool reachesTerminator(Value value) {
  return isa<BaseMemRefType>(value.getType()) &&
         llvm::any_of(value.getUsers(), [](Operation *user) {
           return user->hasTrait<OpTrait::IsTerminator>() ||
                  llvm::any_of(user->getResults(), reachesTerminator);
         });
}

static bool isInLoop(Operation *op) {
  Operation *parent = op->getParentOp();
  return op->getBlock()->isReachable(op->getBlock()) ||
         isa<LoopLikeOpInterface>(parent) ||
         (!parent->hasTrait<OpTrait::AutomaticAllocationScope>() &&
          isInLoop(parent));
}

static void decodeAlloca(Decoder &d, Operation *op) {
  Value memref = op->getResult(0);
  bool isShared = isInWorkgroup(cast<MemRefType>(memref.getType()));
  // An operation has one buffer for all the times that it runs.
  if (!isShared && reachesTerminator(memref) && isInLoop(op))
    return d.refuse("whose buffer may outlive its turn of a loop");
  decodeAllocation(d, memref, isShared, op);
}

static void decodeDynamicShared(Decoder &d, gpu::DynamicSharedMemoryOp op) {
  d.emit([to = d.slot(op)](Workgroup &group) {
    View view;
    view.limit = group.execution->launch.dynamicSharedBytes;
    view.buffer = &group.sharedBuffer(nullptr, view.limit);
    makeDense(view, view.limit);
    for (unsigned thread : group.active)
      view.write(group, to, thread);
  });
}

/// The bytes of a global's elements. Those of a splat stand for every element.
static std::optional<std::vector<char>> contentsOf(Decoder &d, Attribute value,
                                                   MemRefType type) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return resource.getData().vec();
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  if (!dense)
    return std::nullopt;
  ScalarType scalar = d.scalarType(type);
  if (!type.getElementType().isIndex() && scalar.bits == 8 * scalar.bytes())
    return dense.getRawData().vec();
  std::vector<char> bytes;
  for (Attribute element : dense.getValues<Attribute>()) {
    auto real = dyn_cast<FloatAttr>(element);
    APInt bits = real ? real.getValue().bitcastToAPInt()
                      : cast<IntegerAttr>(element).getValue();
    for (unsigned i = 0; i < scalar.bytes(); ++i)
      bytes.push_back(bits.getZExtValue() >> 8 * i);
    if (dense.isSplat())
      break;
  }
  return bytes;
}

static void decodeGetGlobal(Decoder &d, memref::GetGlobalOp op) {
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      op, op.getNameAttr());
  if (isInWorkgroup(op.getType()))
    return decodeAllocation(d, op, /*isShared=*/true, global);
  if (global.isExternal())
    return d.refuse("of a global that is defined elsewhere");
  View view = layoutOf(d, op.getType());
  std::unique_ptr<Buffer> &buffer = (*d.program.globals)[global];
  if (!buffer && global.isUninitialized()) {
    buffer = std::make_unique<Buffer>(Space::Global, view.limit);
  } else if (!buffer) {
    auto contents = contentsOf(d, *global.getInitialValue(), op.getType());
    if (!contents || (contents->empty() && view.limit))
      return d.refuse("with this kind of value");
    buffer = std::make_unique<Buffer>(
        Space::Global, view.limit,
        [bytes = std::move(*contents)](Page &page, uint64_t offset,
                                       uint64_t size) {
          for (uint64_t i = 0; i < size; ++i)
            page.bytes[i] = bytes[(offset + i) % bytes.size()];
        });
  }
  buffer->isReadOnly = global.getConstant();
  view.buffer = buffer.get();
  d.emit([view, to = d.slot(op)](Workgroup &group) {
    for (unsigned thread : group.active)
      view.write(group, to, thread);
  });
}

/// In memory a memref is two pointers, then its offset, sizes and strides.
static void decodeLoadOfMemRef(Decoder &d, memref::LoadOp op,
                               Transfer transfer) {
  auto type = cast<MemRefType>(op.getType());
  if (type.getMemorySpace())
    return d.refuse("of a memref that has a memory space");
  Slot to = d.slot(op);
  // The pointers land where the base and the limit go, and the rest in place.
  transfer.add({to + BaseField});
  transfer.emitLoad();
  d.emit([=, count = d.width(type), bytes = d.elementBytes(type),
          site = d.site()](Workgroup &group) {
    for (unsigned thread : group.active) {
      Doubt doubt;
      for (Slot field = LimitField; field < count; ++field)
        doubt |= group[to + field][thread].doubt;
      uint64_t address = group[to + LimitField][thread].bits;
      Buffer *buffer = group.execution->findBuffer(address, bytes);
      if (!buffer && !doubt.isUndefined())
        return group.giveUp(site, "this memref points to memory that was not "
                                  "allocated or registered for the device");
      group[to + BufferField][thread] = {reinterpret_cast<uintptr_t>(buffer),
                                         doubt};
      group[to + BaseField][thread] = {buffer ? address - buffer->address : 0};
      group[to + LimitField][thread] = {buffer ? buffer->size : 0};
    }
  });
}

static void decodeLoad(Decoder &d, memref::LoadOp op) {
  Transfer transfer(d, op.getMemRef(), d.slots(op.getIndices()));
  if (isa<MemRefType>(op.getType()))
    return decodeLoadOfMemRef(d, op, transfer);
  transfer.addAll(op);
  transfer.emitLoad();
}

static void decodeStore(Decoder &d, memref::StoreOp op) {
  if (isa<MemRefType>(op.getValue().getType()))
    return d.refuse("of a memref");
  Transfer transfer(d, op.getMemRef(), d.slots(op.getIndices()));
  transfer.addAll(op.getValue());
  transfer.emitStore();
}

static void decodeAtomic(Decoder &d, memref::AtomicRMWOp op) {
  Transfer transfer(d, op.getMemref(), d.slots(op.getIndices()),
                    Transfer::Bounds::Strict,
                    parseCombining(stringifyEnum(op.getKind())));
  transfer.addAll(op.getValue());
  transfer.emitAtomic(d.slot(op), [value = d.slot(op.getValue())](
                                      Workgroup &group, unsigned thread,
                                      Scalar) { return group[value][thread]; });
}

static void decodeGenericAtomic(Decoder &d, memref::GenericAtomicRMWOp op) {
  Transfer transfer(d, op.getMemref(), d.slots(op.getIndices()),
                    Transfer::Bounds::Strict, Combining::Ordered);
  transfer.addAll(op);
  Slot value = d.temporary();
  d.bind(op.getCurrentValue(), value);
  Steps body = d.collect([&] { d.decodeRegion(op.getAtomicBody(), value); });
  transfer.emitAtomic(d.slot(op),
                      [=](Workgroup &group, unsigned thread, Scalar old) {
                        group[value][thread] = old;
                        group.run(body, uint16_t(thread));
                        return group[value][thread];
                      });
}

static Slot sizeOf(Decoder &d, Slot to, Value memref, Slot field) {
  return d.map(
      to,
      [type = d.indexType()](Scalar buffer, Scalar size) {
        return Scalar{type.wrap(size.bits), buffer.doubt};
      },
      d.slot(memref) + BufferField, d.slot(memref) + field);
}

static void emitCopy(Decoder &d, memref::CopyOp op, SmallVector<Slot> indices) {
  auto type = cast<MemRefType>(op.getSource().getType());
  if (indices.size() == size_t(type.getRank())) {
    Transfer from(d, op.getSource(), indices), to(d, op.getTarget(), indices);
    Slot value = d.temporary(from.elementWidth());
    from.add({value});
    from.emitLoad();
    to.add({value});
    return to.emitStore();
  }
  Slot field = SizesField + indices.size();
  Slot size = sizeOf(d, d.temporary(), op.getSource(), field);
  d.check({size, sizeOf(d, d.temporary(), op.getTarget(), field)},
          [](ArrayRef<uint64_t> sizes) {
            return sizes[0] == sizes[1]
                       ? ""
                       : llvm::formatv("this copies a dimension of size {0} to "
                                       "one of size {1}",
                                       sizes[0], sizes[1])
                             .str();
          });
  indices.push_back(d.temporary());
  emitLoop(d,
           {indices.back(), d.constantIndex(0), size, d.constantIndex(1),
            d.indexType()},
           [&] { emitCopy(d, op, indices); });
}

static void decodeDim(Decoder &d, memref::DimOp op) {
  int64_t rank = cast<MemRefType>(op.getSource().getType()).getRank();
  d.check(d.slot(op.getIndex()), [=](ArrayRef<uint64_t> axis) {
    return axis[0] < uint64_t(rank)
               ? ""
               : llvm::formatv("a memref of rank {0} has no dimension {1}",
                               rank, int64_t(axis[0]))
                     .str();
  });
  d.emit([to = d.slot(op), memref = d.slot(op.getSource()),
          axis = d.slot(op.getIndex()),
          type = d.indexType()](Workgroup &group) {
    for (unsigned t : group.active)
      group[to][t] = {
          type.wrap(group[memref + SizesField + group[axis][t].bits][t].bits),
          spread(group[memref][t], group[axis][t])};
  });
}

/// For an operation whose first operand and first result are memrefs.
static void decodeView(Decoder &d, ArrayRef<OpFoldResult> indices,
                       ViewChange change) {
  emitView(d, d.slot(d.op->getResult(0)), d.op->getOperand(0),
           llvm::map_to_vector(
               indices, [&](OpFoldResult index) { return d.indexSlot(index); }),
           std::move(change));
}

static SmallVector<OpFoldResult>
offsetsSizesAndStrides(OffsetSizeAndStrideOpInterface op) {
  SmallVector<OpFoldResult> all = op.getMixedOffsets();
  all.append(op.getMixedSizes());
  all.append(op.getMixedStrides());
  return all;
}

static void decodeSubView(Decoder &d, memref::SubViewOp op) {
  decodeView(d, offsetsSizesAndStrides(op),
             [isDropped = op.getDroppedDims()](View &view, Indices given) {
               size_t rank = view.sizes.size(), kept = 0;
               for (size_t axis = 0; axis < rank; ++axis) {
                 uint64_t stride = view.strides[axis];
                 view.offset += given[axis] * stride;
                 view.sizes[kept] = given[rank + axis];
                 view.strides[kept] = given[2 * rank + axis] * stride;
                 kept += !isDropped[axis];
               }
               view.sizes.resize(kept);
               view.strides.resize(kept);
               return "";
             });
}

static void decodeReinterpretCast(Decoder &d, memref::ReinterpretCastOp op) {
  decodeView(d, offsetsSizesAndStrides(op), [](View &view, Indices given) {
    size_t rank = given.size() / 2;
    view.offset = given[0];
    view.sizes.assign(given.begin() + 1, given.begin() + 1 + rank);
    view.strides.assign(given.begin() + 1 + rank, given.end());
    return "";
  });
}

static void decodeByteView(Decoder &d, memref::ViewOp op) {
  SmallVector<OpFoldResult> given{op.getByteShift()};
  given.append(
      getMixedValues(op.getType().getShape(), op.getSizes(), op.getContext()));
  decodeView(d, given, [](View &view, Indices given) {
    view.limit = std::min(view.limit, view.base + view.sizes[0]);
    view.base += given[0];
    makeDense(view, given.drop_front());
    return "";
  });
}

static void decodeCollapse(Decoder &d, memref::CollapseShapeOp op) {
  decodeView(
      d, {}, [groups = op.getReassociationIndices()](View &view, Indices) {
        for (auto [index, axes] : llvm::enumerate(groups)) {
          uint64_t size = 1, stride = view.strides[axes.back()];
          for (int64_t axis : llvm::reverse(axes)) {
            if (size == 1 && view.sizes[axis] != 1)
              stride = view.strides[axis];
            if (size && view.sizes[axis] > 1 &&
                uint64_t(view.strides[axis]) != stride * size)
              return "the dimensions that this collapses are not contiguous";
            size *= view.sizes[axis];
          }
          view.sizes[index] = size;
          view.strides[index] = stride;
        }
        view.sizes.resize(groups.size());
        view.strides.resize(groups.size());
        return "";
      });
}

static void decodeExpand(Decoder &d, memref::ExpandShapeOp op) {
  decodeView(
      d,
      getMixedValues(op.getStaticOutputShape(), op.getOutputShape(),
                     op.getContext()),
      [groups = op.getReassociationIndices()](View &view, Indices sizes) {
        SmallVector<int64_t, 4> strides(sizes.size(), 1);
        for (auto [axes, outer] : llvm::zip(groups, view.strides)) {
          uint64_t stride = outer;
          for (int64_t axis : llvm::reverse(axes))
            strides[axis] = std::exchange(stride, stride * sizes[axis]);
        }
        view.sizes.assign(sizes.begin(), sizes.end());
        view.strides = strides;
        return "";
      });
}

static void decodeReshape(Decoder &d, memref::ReshapeOp op) {
  SmallVector<Slot> sizes;
  Transfer transfer(d, op.getShape(), d.constantIndex(0));
  for (int64_t axis : llvm::seq(op.getResult().getType().getRank()))
    transfer.add({sizes.emplace_back(d.temporary())}, axis);
  transfer.emitLoad();
  emitView(d, d.slot(op), op.getSource(), sizes, [](View &view, Indices sizes) {
    makeDense(view, sizes);
    return "";
  });
}

static void decodeTranspose(Decoder &d, memref::TransposeOp op) {
  decodeView(d, {}, [map = op.getPermutation()](View &view, Indices) {
    View source = view;
    for (unsigned axis = 0; axis < map.getNumResults(); ++axis) {
      view.sizes[axis] = source.sizes[map.getDimPosition(axis)];
      view.strides[axis] = source.strides[map.getDimPosition(axis)];
    }
    return "";
  });
}

static void decodeCast(Decoder &d, memref::CastOp op) {
  auto type = cast<MemRefType>(op.getType());
  decodeView(
      d, {}, [type, layout = type.getStridesAndOffset()](View &view, Indices) {
        auto fits = [](int64_t wanted, int64_t actual) {
          return ShapedType::isDynamic(wanted) || wanted == actual;
        };
        bool isRight = fits(layout.second, view.offset);
        for (auto [axis, size] : llvm::enumerate(view.sizes))
          isRight &=
              fits(type.getDimSize(axis), size) &&
              (size <= 1 || fits(layout.first[axis], view.strides[axis]));
        return isRight ? ""
                       : llvm::formatv(
                             "a memref of size {0:$[x]}, strides [{1}] and "
                             "offset {2} does not have this type",
                             llvm::iterator_range(view.sizes),
                             llvm::iterator_range(view.strides), view.offset)
                             .str();
      });
}

static void decodeTypeCast(Decoder &d, Operation *op) {
  auto from = cast<MemRefType>(op->getOperand(0).getType());
  auto to = cast<MemRefType>(op->getResult(0).getType());
  decodeView(d, {}, [to, bytes = d.elementBytes(from)](View &view, Indices) {
    view.base += std::exchange(view.offset, 0) * bytes;
    makeDense(view, to.getShape());
    return "";
  });
}

static void decodeMetadata(Decoder &d, memref::ExtractStridedMetadataOp op) {
  decodeView(d, {}, [](View &view, Indices) {
    view.offset = 0;
    makeDense(view, {});
    return "";
  });
  for (auto [index, result] : llvm::enumerate(op->getResults().drop_front()))
    sizeOf(d, d.slot(result), op.getSource(), OffsetField + index);
}

static void decodePointer(Decoder &d,
                          memref::ExtractAlignedPointerAsIndexOp op) {
  Slot memref = d.slot(op.getSource());
  d.map(
      d.slot(op),
      [type = d.indexType()](Scalar pointer, Scalar base) {
        auto *buffer = reinterpret_cast<Buffer *>(pointer.bits);
        uint64_t address = buffer ? buffer->address : 0;
        return Scalar{type.wrap(address + base.bits),
                      pointer.doubt | Doubt::uncertain()};
      },
      memref + BufferField, memref + BaseField);
}

void addMemRefOps(OperationTable &table) {
  table.add({"memref.alloca", "memref.alloc"}, decodeAlloca);
  table.add(decodeDynamicShared);
  table.add(decodeGetGlobal);
  table.add({"memref.dealloc", "memref.prefetch", "affine.prefetch"},
            [](Decoder &, Operation *) {});

  table.add(decodeLoad);
  table.add(decodeStore);
  table.add(decodeAtomic);
  table.add(decodeGenericAtomic);
  table.add([](Decoder &d, memref::CopyOp op) { emitCopy(d, op, {}); });

  table.add(decodeDim);
  table.add([](Decoder &d, memref::RankOp op) {
    d.bind(op, d.constantIndex(
                   cast<MemRefType>(op.getMemref().getType()).getRank()));
  });
  table.add(decodeMetadata);
  table.add(decodePointer);

  table.add(decodeSubView);
  table.add(decodeReinterpretCast);
  table.add(decodeByteView);
  table.add(decodeCollapse);
  table.add(decodeExpand);
  table.add(decodeReshape);
  table.add(decodeTranspose);
  table.add(decodeCast);
  table.add({"vector.type_cast"}, decodeTypeCast);
  table.add({"memref.memory_space_cast", "memref.assume_alignment",
             "memref.distinct_objects"},
            [](Decoder &d, Operation *op) {
              d.assign(d.slots(op->getResults()), d.slots(op->getOperands()));
            });
}

} // namespace hsaco::reference
