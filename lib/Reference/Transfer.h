// Moves scalars between slots and the elements of a memref.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_TRANSFER_H
#define HSACO_LIB_REFERENCE_TRANSFER_H

#include "Accessor.h"
#include "Decoder.h"

namespace hsaco::reference {

/// One thread's value of a memref.
struct View {
  static View read(const Workgroup &group, Slot slot, unsigned rank,
                   unsigned thread);
  void write(Workgroup &group, Slot slot, unsigned thread) const;
  /// The elements from the first to the last, gaps included.
  int64_t extent() const;

  Buffer *buffer = nullptr;
  int64_t base = 0, limit = 0, offset = 0;
  llvm::SmallVector<int64_t, 4> sizes, strides;
  Doubt doubt;
  /// Of a buffer resource: whether an access past the limit may not be dropped.
  Doubt limitDoubt;
};

/// Emits steps that make the memref `to` from `source`. `change` is also given
/// the value of each of `indices`, and may return why it cannot be done.
using ViewChange = std::function<std::string(View &, llvm::ArrayRef<int64_t>)>;
void emitView(Decoder &d, Slot to, mlir::Value source,
              llvm::ArrayRef<Slot> indices, ViewChange change);

/// Emits steps that make `memref` never written: the block's one buffer for
/// `key`, or else one for each thread.
void decodeAllocation(Decoder &d, mlir::Value memref, bool isShared,
                      const void *key);

/// The accesses that one operation makes in each thread.
class Transfer {
public:
  enum class Bounds {
    /// Each index must be within its dimension.
    Strict,
    /// The same, but a load may run over, if nothing uses what it gets there.
    MayOverrun,
    /// The element must be between the memref's first and last.
    Linear,
    /// Past the limit, loads give zero and stores are dropped.
    BufferResource,
  };

  struct Element {
    /// The first slot of what is loaded or stored.
    Slot value;
    /// Where this is false, a load gives `fallback` and a store does nothing.
    Slot mask = noSlot, fallback = noSlot;
    /// An index to add to the last, if any.
    Slot shift = noSlot;
    /// In elements, and added after the strides are applied.
    int64_t linearOffset = 0;
  };

  Transfer(Decoder &d, mlir::Value memref, llvm::ArrayRef<Slot> indices,
           Bounds bounds = Bounds::Strict, Combining atomic = Combining::None);

  /// Takes a buffer resource from these slots, in place of the memref.
  void useResource(Slot resource);
  /// Outside this dimension, elements count as masked off.
  void pad(unsigned dimension) { isPadded[dimension] = true; }
  /// `offsets` go with the last indices.
  void add(Element element, llvm::ArrayRef<int64_t> offsets = {});
  /// Adds the elements of a vector, or a scalar, that starts at the indices.
  void addAll(mlir::Value value, Slot mask = noSlot, Slot fallback = noSlot);

  void emitLoad();
  void emitStore();
  /// Each element's `value` is its operand, and the old values go to `results`,
  /// if that is a slot. `update` is as for `Accessor::atomic`.
  using Update =
      std::function<Scalar(Workgroup &, unsigned thread, Scalar old)>;
  void emitAtomic(Slot results, Update update = nullptr);

  /// The slots that one element of the memref takes.
  unsigned elementWidth() const { return partOffsets.size(); }

private:
  enum class Outcome { Inside, Skipped, Zero, Overrun, Failed };
  struct Place {
    Outcome outcome;
    Buffer *buffer = nullptr;
    uint64_t offset = 0;
    /// Of the address, or of an overrun's value.
    Doubt doubt;
  };

  Place locate(Workgroup &group, unsigned thread, size_t element,
               bool isLoad) const;
  Place refuse(Workgroup &group, unsigned thread, size_t element, bool isLoad,
               int64_t linear, bool isInBuffer) const;
  Buffer *locateEach(Workgroup &group, size_t element, uint64_t *places) const;
  size_t transferPlain(Workgroup &group, Accessor &accessor, bool isLoad) const;
  bool isPartlyOutside(Workgroup &group, unsigned thread) const;
  void load(Workgroup &group) const;
  void store(Workgroup &group) const;

  Decoder *decoder;
  Slot memref;
  /// Clears the thread's id if all have the same memref.
  unsigned threadMask;
  unsigned rank, elementBytes;
  ScalarType indexType;
  Bounds bounds;
  SiteId site;
  llvm::SmallVector<Slot, 4> indices;
  llvm::SmallVector<bool, 4> isPadded;
  /// The byte at which each scalar of a memref's element lies.
  llvm::SmallVector<unsigned, 2> partOffsets;
  std::vector<Element> elements;
  /// `rank` for each element.
  std::vector<int64_t> offsets;
};

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_TRANSFER_H
