// Moves scalars between slots and the elements of a memref.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transfer.h"

#include "mlir/Support/DebugStringHelper.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hsaco::reference {

View View::read(const Workgroup &group, Slot slot, unsigned rank,
                unsigned thread) {
  View view;
  auto field = [&](Slot index) { return group[slot + index][thread]; };
  view.buffer = reinterpret_cast<Buffer *>(field(BufferField).bits);
  view.doubt = field(BufferField).doubt;
  view.base = field(BaseField).bits;
  view.limit = field(LimitField).bits;
  view.limitDoubt = field(LimitField).doubt;
  view.offset = field(OffsetField).bits;
  for (unsigned axis = 0; axis < rank; ++axis) {
    view.sizes.push_back(field(SizesField + axis).bits);
    view.strides.push_back(field(SizesField + rank + axis).bits);
  }
  return view;
}

void View::write(Workgroup &group, Slot slot, unsigned thread) const {
  auto put = [&](uint64_t bits, Doubt doubt = {}) {
    group[slot++][thread] = {bits, doubt};
  };
  put(reinterpret_cast<uintptr_t>(buffer), doubt);
  put(base);
  put(limit, limitDoubt);
  put(offset);
  for (int64_t value : llvm::concat<const int64_t>(sizes, strides))
    put(value);
}

int64_t View::extent() const {
  uint64_t last = 0;
  for (auto [size, stride] : llvm::zip(sizes, strides)) {
    if (size <= 0)
      return 0;
    last += uint64_t(size - 1) * std::max<int64_t>(stride, 0);
  }
  return last + 1;
}

void emitView(Decoder &d, Slot to, Value source, ArrayRef<Slot> indices,
              ViewChange change) {
  d.emit([=, from = d.slot(source), indices = indices.vec(), site = d.site(),
          rank = cast<MemRefType>(source.getType()).getRank(),
          type = d.indexType()](Workgroup &group) {
    SmallVector<int64_t> values(indices.size());
    for (unsigned thread : group.active) {
      View view = View::read(group, from, rank, thread);
      for (auto [value, slot] : llvm::zip(values, indices)) {
        value = type.toSigned(group[slot][thread].bits);
        view.doubt |= group[slot][thread].doubt.spread();
      }
      std::string problem = change(view, values);
      if (!problem.empty() && !view.doubt.isUndefined())
        return group.fail(site, thread, problem);
      view.write(group, to, thread);
    }
  });
}

Transfer::Transfer(Decoder &d, Value value, ArrayRef<Slot> indices,
                   Bounds bounds, Combining atomic)
    : decoder(&d), memref(d.slot(value)),
      threadMask(d.isUniform(value) ? 0 : ~0u), rank(indices.size()),
      indexType(d.indexType()), bounds(bounds), indices(indices),
      isPadded(rank) {
  auto type = cast<MemRefType>(value.getType());
  ScalarType scalar = d.scalarType(type);
  elementBytes = d.elementBytes(type);
  site = d.site(scalar, atomic);
  if (type.getMemorySpace() &&
      StringRef(debugString(type.getMemorySpace())).contains("fat_raw_buffer"))
    this->bounds = Bounds::BufferResource;

  Type element = type.getElementType();
  unsigned count =
      isa<MemRefType>(element) ? elementBytes / 8 : d.width(element);
  auto vector = dyn_cast<VectorType>(element);
  unsigned row = vector && vector.getRank() ? vector.getShape().back() : count;
  for (unsigned i = 0; i < count; ++i)
    partOffsets.push_back((i / row * llvm::bit_ceil(row) + i % row) *
                          scalar.bytes());
}

void Transfer::useResource(Slot resource) {
  memref = resource;
  threadMask = ~0u;
  bounds = Bounds::BufferResource;
}

void Transfer::add(Element element, ArrayRef<int64_t> given) {
  elements.push_back(element);
  given = given.take_back(rank);
  offsets.insert(offsets.end(), rank - given.size(), 0);
  llvm::append_range(offsets, given);
}

void Transfer::addAll(Value value, Slot mask, Slot fallback) {
  Slot first = decoder->slot(value);
  if (decoder->width(value) == elementWidth())
    return add({first, mask, fallback});
  if (elementWidth() != 1 || shapeOf(value).size() > std::max(rank, 1u))
    return decoder->refuse("with this shape");
  Slot i = 0;
  auto next = [&](Slot slot) { return slot == noSlot ? slot : slot + i; };
  forEachPosition(shapeOf(value), [&](ArrayRef<int64_t> position) {
    add({first + i, next(mask), next(fallback), noSlot, rank ? 0 : i},
        position);
    ++i;
  });
}

LLVM_ATTRIBUTE_NOINLINE Transfer::Place
Transfer::refuse(Workgroup &group, unsigned thread, size_t element, bool isLoad,
                 int64_t linear, bool isInBuffer) const {
  View view = View::read(group, memref, rank, thread);
  SmallVector<int64_t> position;
  std::optional<int64_t> outside;
  for (unsigned axis = 0; axis < rank; ++axis) {
    position.push_back(indexType.toSigned(group[indices[axis]][thread].bits) +
                       offsets[element * rank + axis]);
    if (Slot shift = elements[element].shift;
        shift != noSlot && axis + 1 == rank)
      position.back() += indexType.toSigned(group[shift][thread].bits);
    if (uint64_t(position.back()) >= uint64_t(view.sizes[axis]))
      outside = position.back();
  }
  if (outside && isInBuffer && isLoad && bounds == Bounds::MayOverrun)
    return {Outcome::Overrun, nullptr, 0,
            Doubt::undefined(Cause::OutOfBounds, site, *outside)};

  std::string access =
      llvm::formatv("this {0} at [{1}]", isLoad ? "read" : "write",
                    llvm::iterator_range(position));
  if (int64_t more = elements[element].linearOffset)
    access += llvm::formatv(" and {0} elements on", more);
  if (outside || isInBuffer)
    group.fail(site, thread,
               llvm::formatv("{0} is outside its memref of size {1:$[x]}",
                             access, llvm::iterator_range(view.sizes)));
  else
    group.fail(
        site, thread,
        llvm::formatv("{0} is outside the memory under its memref: it is "
                      "at byte offset {1} of {2}",
                      access, (view.offset + linear) * elementBytes,
                      view.limit - view.base));
  return {Outcome::Failed};
}

LLVM_ATTRIBUTE_ALWAYS_INLINE Transfer::Place
Transfer::locate(Workgroup &group, unsigned thread, size_t index,
                 bool isLoad) const {
  const Element &element = elements[index];
  auto field = [&](Slot which) -> const Scalar & {
    return group[memref + which][thread & threadMask];
  };
  Doubt doubt = field(BufferField).doubt;
  auto valueOf = [&](Slot slot) {
    const Scalar &value = group[slot][thread];
    if (LLVM_UNLIKELY(!value.doubt.isExact()))
      doubt |= value.doubt;
    return indexType.toSigned(value.bits);
  };
  auto *buffer = reinterpret_cast<Buffer *>(field(BufferField).bits);

  if (element.mask != noSlot) {
    Scalar mask = group[element.mask][thread];
    if (mask.doubt.isUndefined()) {
      group.failUndefined(site, thread, "this mask", mask.doubt);
      return {Outcome::Failed};
    }
    if (!mask.bits)
      return {Outcome::Skipped, buffer, 0, mask.doubt};
    doubt |= mask.doubt;
  }

  uint64_t linear = element.linearOffset;
  bool isOutside = false, isPadding = false;
  for (unsigned axis = 0; axis < rank; ++axis) {
    uint64_t position =
        valueOf(indices[axis]) + uint64_t(offsets[index * rank + axis]);
    if (element.shift != noSlot && axis + 1 == rank)
      position += valueOf(element.shift);
    if (LLVM_UNLIKELY(position >= field(SizesField + axis).bits))
      (isPadded[axis] ? isPadding : isOutside) = true;
    linear += position * field(SizesField + rank + axis).bits;
  }
  if (LLVM_UNLIKELY(doubt.isUndefined())) {
    group.failUndefined(site, thread, "this address", doubt);
    return {Outcome::Failed};
  }
  if (isPadding)
    return {Outcome::Skipped, buffer, 0, doubt};

  uint64_t distance = (field(OffsetField).bits + linear) * elementBytes;
  uint64_t base = field(BaseField).bits;
  if (LLVM_UNLIKELY(bounds >= Bounds::Linear)) {
    if (bounds == Bounds::Linear) {
      isOutside =
          linear >= uint64_t(View::read(group, memref, rank, thread).extent());
    } else {
      isOutside = false;
      distance = uint32_t(distance);
      if (base + distance + elementBytes > field(LimitField).bits)
        return {Outcome::Zero, buffer, 0, doubt | field(LimitField).doubt};
    }
  }
  uint64_t offset = base + distance;
  uint64_t limit = std::min(field(LimitField).bits, buffer->size);
  bool isInBuffer = offset <= limit && limit - offset >= elementBytes;
  if (LLVM_UNLIKELY(isOutside || !isInBuffer))
    return refuse(group, thread, index, isLoad, linear, isInBuffer);
  return {Outcome::Inside, buffer, offset, doubt};
}

/// The common case of `locate`, for all active threads at once: they have the
/// same memref, and exact indices that are inside it. Null if that is not so.
Buffer *Transfer::locateEach(Workgroup &group, size_t index,
                             uint64_t *places) const {
  const Element &element = elements[index];
  const Threads threads = group.active;
  auto field = [&](Slot which) {
    return group[memref + which][threads.front()];
  };
  if (element.mask != noSlot || element.shift != noSlot ||
      bounds >= Bounds::Linear || !field(BufferField).doubt.isExact())
    return nullptr;
  bool isPlain = true;
  for (Slot which = 0; threadMask && which < SizesField + 2 * rank; ++which) {
    const Scalar *values = group[memref + which], first = field(which);
    for (unsigned thread : threads)
      isPlain &=
          values[thread].bits == first.bits && values[thread].doubt.isExact();
    if (!isPlain)
      return nullptr;
  }

  uint64_t start =
      field(BaseField).bits +
      (field(OffsetField).bits + element.linearOffset) * elementBytes;
  uint64_t greatest = start;
  std::fill_n(places, threads.size(), start);
  for (unsigned axis = 0; axis < rank; ++axis) {
    const Scalar *given = group[indices[axis]];
    uint64_t size = field(SizesField + axis).bits,
             offset = offsets[index * rank + axis];
    uint64_t stride = field(SizesField + rank + axis).bits * elementBytes;
    // A negative index then looks too large, and needs no sign.
    if (size <= offset || size > uint64_t(llvm::maxIntN(indexType.bits)))
      return nullptr;
    greatest = llvm::SaturatingMultiplyAdd(size - 1, stride, greatest);
    for (size_t i = 0; i < threads.size(); ++i) {
      Scalar value = given[threads[i]];
      if (value.bits >= size - offset || !value.doubt.isExact())
        return nullptr;
      places[i] += (value.bits + offset) * stride;
    }
  }
  auto *buffer = reinterpret_cast<Buffer *>(field(BufferField).bits);
  uint64_t limit = std::min(field(LimitField).bits, buffer->size);
  if (limit < elementBytes || greatest > limit - elementBytes)
    return nullptr;
  return buffer;
}

/// Returns how many of the first elements it could do that way.
size_t Transfer::transferPlain(Workgroup &group, Accessor &accessor,
                               bool isLoad) const {
  SmallVector<uint64_t, 256> places;
  places.resize_for_overwrite(group.active.size());
  size_t index = 0;
  for (; elementWidth() == 1 && index < elements.size(); ++index) {
    Buffer *buffer = locateEach(group, index, places.data());
    if (!buffer)
      break;
    if (isLoad)
      accessor.loadEach(*buffer, places.data(), group[elements[index].value]);
    else
      accessor.storeEach(*buffer, places.data(), group[elements[index].value]);
  }
  return index;
}

/// Chips differ in what they make of such an access to a buffer resource.
bool Transfer::isPartlyOutside(Workgroup &group, unsigned thread) const {
  bool anyInside = false, anyOutside = false;
  for (size_t i = 0; i < elements.size(); ++i) {
    Outcome outcome = locate(group, thread, i, /*isLoad=*/true).outcome;
    anyInside |= outcome == Outcome::Inside;
    anyOutside |= outcome == Outcome::Zero;
  }
  return anyInside && anyOutside;
}

void Transfer::load(Workgroup &group) const {
  Accessor accessor(group, site);
  size_t first = transferPlain(group, accessor, /*isLoad=*/true);
  if (first == elements.size())
    return;
  for (unsigned thread : group.active) {
    bool isOpen =
        bounds == Bounds::BufferResource && isPartlyOutside(group, thread);
    for (size_t index = first; index < elements.size(); ++index) {
      const Element &element = elements[index];
      Place place = locate(group, thread, index, /*isLoad=*/true);
      if (place.outcome == Outcome::Failed)
        return;
      for (auto [part, partOffset] : llvm::enumerate(partOffsets)) {
        Scalar value;
        if (place.outcome == Outcome::Inside)
          value =
              accessor.load(*place.buffer, place.offset + partOffset, thread);
        else if (place.outcome == Outcome::Skipped)
          value = group[element.fallback + part][thread];
        if (LLVM_UNLIKELY(!place.doubt.isExact() || isOpen))
          value.doubt |= isOpen ? Doubt::uncertain() : place.doubt;
        group[element.value + part][thread] = value;
      }
    }
  }
}

void Transfer::store(Workgroup &group) const {
  Accessor accessor(group, site);
  size_t first = transferPlain(group, accessor, /*isLoad=*/false);
  if (first == elements.size())
    return;
  for (unsigned thread : group.active) {
    bool isOpen =
        bounds == Bounds::BufferResource && isPartlyOutside(group, thread);
    for (size_t index = first; index < elements.size(); ++index) {
      const Element &element = elements[index];
      Place place = locate(group, thread, index, /*isLoad=*/false);
      if (place.outcome == Outcome::Failed)
        return;
      if (!place.doubt.isExact() && place.buffer)
        place.buffer->isUncertain = true;
      if (place.outcome != Outcome::Inside)
        continue;
      for (auto [part, partOffset] : llvm::enumerate(partOffsets)) {
        Scalar value = group[element.value + part][thread];
        if (isOpen)
          value.doubt |= Doubt::uncertain();
        accessor.store(*place.buffer, place.offset + partOffset, thread, value);
      }
    }
  }
}

void Transfer::emitLoad() {
  decoder->emit([self = *this](Workgroup &group) { self.load(group); });
}

void Transfer::emitStore() {
  decoder->emit([self = *this](Workgroup &group) { self.store(group); });
}

void Transfer::emitAtomic(Slot results, Update update) {
  if (elementWidth() != 1)
    return decoder->refuse("on this type");
  bool isResultUsed = !decoder->op->use_empty();
  decoder->program.usesAtomicResults |= isResultUsed;
  decoder->emit([=, self = *this](Workgroup &group) {
    Accessor accessor(group, self.site);
    accessor.beginAtomics(isResultUsed);
    for (unsigned thread : group.active) {
      for (size_t index = 0; index < self.elements.size(); ++index) {
        Place place = self.locate(group, thread, index, /*isLoad=*/false);
        if (place.outcome == Outcome::Failed)
          return;
        Scalar old{0, Doubt::uncertain()};
        if (!place.doubt.isExact())
          place.buffer->isUncertain = true;
        if (place.outcome == Outcome::Inside)
          old = accessor.atomic(
              *place.buffer, place.offset, thread,
              group[self.elements[index].value][thread],
              [&](Scalar current) { return update(group, thread, current); });
        if (results != noSlot)
          group[results + index][thread] = old;
      }
    }
  });
}

} // namespace hsaco::reference
