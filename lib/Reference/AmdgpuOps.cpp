// The amdgpu dialect's buffer accesses, lane operations and conversions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"
#include "Transfer.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"

using namespace mlir;

namespace hsaco::reference {

/// Makes a buffer resource, which reaches `validBytes` or else the whole
/// memref.
static void emitResource(Decoder &d, Slot to, Value memref, Value validBytes,
                         bool resetsOffset, bool isChecked) {
  int64_t bytes = d.elementBytes(cast<MemRefType>(memref.getType()));
  emitView(d, to, memref,
           validBytes ? d.slots(validBytes) : SmallVector<Slot>(),
           [=](View &view, ArrayRef<int64_t> given) {
             if (resetsOffset)
               view.base += std::exchange(view.offset, 0) * bytes;
             int64_t elements = view.sizes.empty();
             for (auto [size, stride] : llvm::zip(view.sizes, view.strides))
               elements = std::max(elements, size * stride);
             view.limit = view.base +
                          uint32_t(given.empty() ? elements * bytes : given[0]);
             view.limitDoubt = isChecked ? Doubt() : Doubt::uncertain();
             return "";
           });
}

template <typename Op>
static Transfer rawTransfer(Decoder &d, Op op, Value value,
                            Combining atomic = Combining::None) {
  auto asIndex = [&](Slot from) {
    return d.map(
        d.temporary(),
        [type = d.indexType()](Scalar x) {
          return Scalar{type.wrap(int32_t(x.bits)), x.doubt};
        },
        from);
  };
  Slot resource = d.temporary(d.width(op.getMemref()));
  // Whether the scalar offset counts in the check depends on the chip.
  emitResource(d, resource, op.getMemref(), nullptr, /*resetsOffset=*/true,
               op.getBoundsCheck() && !op.getSgprOffset());
  if (op.getSgprOffset())
    d.map(
        resource + OffsetField, [](Scalar x) { return Scalar{x.bits}; },
        d.slot(op.getSgprOffset()));
  Transfer transfer(d, op.getMemref(),
                    llvm::map_to_vector(d.slots(op.getIndices()), asIndex),
                    Transfer::Bounds::Strict, atomic);
  transfer.useResource(resource);
  int64_t offset = int32_t(op.getIndexOffset().value_or(0));
  for (Slot slot : d.slots(value))
    transfer.add({slot, noSlot, noSlot, noSlot, offset++});
  return transfer;
}

template <typename Op, Combining Kind>
static void decodeRawAtomic(Decoder &d, Op op) {
  rawTransfer(d, op, op.getValue(), Kind).emitAtomic(noSlot);
}

static void decodeCompareSwap(Decoder &d, amdgpu::RawBufferAtomicCmpswapOp op) {
  if (d.width(op) != 1)
    return d.refuse("of a vector");
  rawTransfer(d, op, op.getSrc(), Combining::Ordered)
      .emitAtomic(d.slot(op), [value = d.slot(op.getSrc()),
                               expected = d.slot(op.getCmp())](
                                  Workgroup &group, unsigned t, Scalar old) {
        Scalar next =
            old.bits == group[expected][t].bits ? group[value][t] : old;
        return Scalar{next.bits, next.doubt | spread(old, group[expected][t])};
      });
}

/// The lanes' values go one after another from the first lane's address.
static void decodeGatherToLds(Decoder &d, amdgpu::GatherToLDSOp op) {
  ScalarType element = d.scalarType(op.getDst());
  unsigned bits =
      d.width(op.getTransferType()) * d.scalarType(op.getTransferType()).bits;
  if ((bits != 32 && bits != 128) || element.bits < 8 || bits % element.bits ||
      op.getDstIndices().empty())
    return d.refuse("of this size");
  unsigned count = bits / element.bits;
  SmallVector<Slot> given = d.slots(op.getDstIndices()), indices;
  for (size_t i = 0; i < given.size(); ++i)
    indices.push_back(d.temporary());
  Slot shift = d.temporary(), values = d.temporary(count);
  emitForEachWave(d, [=](const Wave &wave) {
    for (unsigned lane : wave.lanes()) {
      for (auto [to, from] : llvm::zip(indices, given))
        wave.write(to, lane, wave.read(from, wave.firstActiveLane()));
      wave.write(shift, lane, {lane * count});
    }
  });
  Transfer from(d, op.getSrc(), d.slots(op.getSrcIndices()),
                Transfer::Bounds::Linear);
  Transfer to(d, op.getDst(), indices, Transfer::Bounds::Linear);
  for (unsigned i = 0; i < count; ++i) {
    from.add({values + i, noSlot, noSlot, noSlot, i});
    to.add({values + i, noSlot, noSlot, shift, i});
  }
  from.emitLoad();
  to.emitStore();
}

/// The lane that a DPP operation reads, or one outside the wave for none.
static int dppSource(amdgpu::DPPPerm kind, ArrayRef<int> arguments, int lane) {
  using Kind = amdgpu::DPPPerm;
  int row = lane & ~15, inRow = lane & 15;
  auto withinRow = [&](int place) {
    return place >= 0 && place < 16 ? row + place : -1;
  };
  switch (kind) {
  case Kind::quad_perm:
    return (lane & ~3) + arguments[lane & 3];
  case Kind::row_shl:
    return withinRow(inRow + arguments[0]);
  case Kind::row_shr:
    return withinRow(inRow - arguments[0]);
  case Kind::row_ror:
    return row + ((inRow - arguments[0]) & 15);
  case Kind::wave_shl:
    return lane + 1;
  case Kind::wave_shr:
    return lane - 1;
  case Kind::wave_rol:
    return (lane + 1) & 63;
  case Kind::wave_ror:
    return (lane - 1) & 63;
  case Kind::row_mirror:
    return lane ^ 15;
  case Kind::row_half_mirror:
    return lane ^ 7;
  case Kind::row_bcast_15:
    return row - 1;
  case Kind::row_bcast_31:
    break;
  }
  return lane >= 32 ? 31 : -1;
}

static void decodeDpp(Decoder &d, amdgpu::DPPOp op) {
  SmallVector<int> arguments;
  if (auto list = dyn_cast_or_null<ArrayAttr>(op.getPermArgumentAttr()))
    for (IntegerAttr each : list.getAsRange<IntegerAttr>())
      arguments.push_back(each.getInt());
  else if (auto one = dyn_cast_or_null<IntegerAttr>(op.getPermArgumentAttr()))
    arguments.push_back(one.getInt());
  emitForEachWave(d, [=, kind = op.getKind(), rows = op.getRowMask(),
                      banks = op.getBankMask(), fillsZero = op.getBoundCtrl(),
                      old = d.slot(op.getOld()), from = d.slot(op.getSrc()),
                      to = d.slot(op), count = d.width(op)](const Wave &wave) {
    for (unsigned lane : wave.lanes()) {
      bool isEnabled = rows >> lane / 16 & banks >> lane / 4 % 4 & 1;
      int source = dppSource(kind, arguments, lane);
      for (unsigned i = 0; i < count; ++i) {
        Scalar value = wave.read(old + i, lane);
        if (isEnabled && wave.isActive(source))
          value = wave.read(from + i, source);
        else if (isEnabled && source < 0 &&
                 kind >= amdgpu::DPPPerm::row_bcast_15)
          value.doubt =
              Doubt::uncertain(); // No source is defined for these rows.
        else if (isEnabled && fillsZero)
          value = {};
        wave.write(to + i, lane, value);
      }
    }
  });
}

static void decodeSwizzle(Decoder &d, amdgpu::SwizzleBitModeOp op) {
  emitPermutation(d, op.getSrc(),
                  [keep = op.getAndMask(), set = op.getOrMask(),
                   flip = op.getXorMask()](unsigned lane) {
                    return (lane & 32) | ((((lane & keep) | set) ^ flip) & 31);
                  });
}

/// For the operations that convert one or two of some packed floats, times or
/// over a scale. What they leave out is undefined.
static void emitPacked(Decoder &d, Slot to, Value result, Slot from,
                       Value source, Value scale, bool divides) {
  FloatFunction convert{[](const Real *x) { return x[0] * x[1]; }};
  if (divides)
    convert.evaluate = [](const Real *x) { return x[0] / x[1]; };
  const FloatFormat &single = FloatFormat::get(APFloat::IEEEsingle());
  convert.operandFormats = {d.scalarType(source).format, &single};
  convert.format = d.scalarType(result).format;
  if (from >= d.slot(source) + d.width(source))
    return d.copy(
        to, d.constant(Scalar{0, Doubt::undefined(Cause::Poison, d.site())}));
  d.map(
      to,
      [=](Scalar x, Scalar factor) {
        Scalar converted = convert({x, factor});
        // Only a scale's exponent counts, and a mode decides on overflow.
        if (factor.bits & 0x807fffff ||
            std::isinf(convert.format->decode(converted.bits)))
          converted.doubt |= Doubt::uncertain();
        return converted;
      },
      from, scale ? d.slot(scale) : d.constant(single.encode(1)));
}

static void decodeUnpack(Decoder &d, Value source, Value scale,
                         unsigned index) {
  Value result = d.op->getResult(0);
  for (unsigned i = 0, count = d.width(result); i < count; ++i)
    emitPacked(d, d.slot(result) + i, result,
               d.slot(source) + index * count + i, source, scale,
               /*divides=*/false);
}

static void keepExisting(Decoder &d, Value result, Value existing) {
  SmallVector<Slot> undefined(
      d.width(result),
      d.constant(Scalar{0, Doubt::undefined(Cause::Poison, d.site())}));
  d.gather(d.slot(result), existing ? d.slots(existing) : undefined);
}

void addAmdgpuOps(OperationTable &table) {
  using namespace amdgpu;
  table.add([](Decoder &d, FatRawBufferCastOp op) {
    emitResource(d, d.slot(op), op.getSource(), op.getValidBytes(),
                 op.getResetOffset(), op.getBoundsCheck());
  });
  table.add([](Decoder &d, RawBufferLoadOp op) {
    rawTransfer(d, op, op).emitLoad();
  });
  table.add([](Decoder &d, RawBufferStoreOp op) {
    rawTransfer(d, op, op.getValue()).emitStore();
  });
  table.add(decodeRawAtomic<RawBufferAtomicFaddOp, Combining::Add>);
  table.add(decodeRawAtomic<RawBufferAtomicFmaxOp, Combining::MaxNum>);
  table.add(decodeRawAtomic<RawBufferAtomicSmaxOp, Combining::MaxSigned>);
  table.add(decodeRawAtomic<RawBufferAtomicUminOp, Combining::MinUnsigned>);
  table.add(decodeCompareSwap);
  table.add(decodeGatherToLds);

  table.add(decodeDpp);
  table.add(decodeSwizzle);
  table.add([](Decoder &d, PermlaneSwapOp op) {
    emitPermutation(d, op.getSrc(), [row = op.getRowLength()](unsigned lane) {
      return lane ^ row;
    });
  });

  table.add([](Decoder &d, ExtPackedFp8Op op) {
    decodeUnpack(d, op.getSource(), nullptr, op.getIndex());
  });
  table.add([](Decoder &d, ScaledExtPackedOp op) {
    decodeUnpack(d, op.getSource(), op.getScale(), op.getIndex());
  });
  table.add([](Decoder &d, PackedTrunc2xFp8Op op) {
    keepExisting(d, op, op.getExisting());
    Slot to = d.slot(op) + 2 * op.getWordIndex();
    Value a = op.getSourceA(), b = op.getSourceB();
    emitPacked(d, to, op, d.slot(a), a, nullptr, /*divides=*/false);
    emitPacked(d, to + 1, op, b ? d.slot(b) : noSlot, b ? b : a, nullptr,
               /*divides=*/false);
  });
  table.add([](Decoder &d, PackedScaledTruncOp op) {
    if (2 * op.getIndex() >= d.width(op))
      return d.refuse("with this index");
    keepExisting(d, op, op.getExisting());
    for (unsigned i : {0, 1})
      emitPacked(d, d.slot(op) + 2 * op.getIndex() + i, op,
                 d.slot(op.getSource()) + i, op.getSource(), op.getScale(),
                 /*divides=*/true);
  });

  // These only steer the order and timing of instructions.
  table.add({"amdgpu.sched_barrier", "amdgpu.memory_counter_wait",
             "rocdl.sched.barrier", "rocdl.sched.group.barrier",
             "rocdl.iglp.opt", "rocdl.s.setprio", "rocdl.s.waitcnt",
             "rocdl.s.nop", "rocdl.s.sleep"},
            [](Decoder &, Operation *) {});
}

} // namespace hsaco::reference
