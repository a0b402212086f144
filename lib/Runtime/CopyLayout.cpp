// Merges the dimensions of a strided copy.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CopyLayout.h"
#include "hsaco/Target/Error.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco;

using Dimension = CopyLayout::Dimension;

static CopyLayout merge(uint64_t runBytes, ArrayRef<Dimension> dimensions) {
  CopyLayout layout{runBytes};
  for (const Dimension &outer : reverse(dimensions)) {
    auto continues = [&](int64_t size, std::array<int64_t, 2> strides) {
      return outer.strides[0] == size * strides[0] &&
             outer.strides[1] == size * strides[1];
    };
    if (outer.size == 1)
      continue;
    if (layout.dimensions.empty() && continues(layout.runBytes, {1, 1}))
      layout.runBytes *= outer.size;
    else if (!layout.dimensions.empty() &&
             continues(layout.dimensions[0].size, layout.dimensions[0].strides))
      layout.dimensions[0].size *= outer.size;
    else
      layout.dimensions.insert(layout.dimensions.begin(), outer);
  }
  return layout;
}

Expected<CopyLayout> CopyLayout::create(ArrayRef<int64_t> sizes,
                                        ArrayRef<int64_t> toStrides,
                                        ArrayRef<int64_t> fromStrides,
                                        uint64_t elementBytes) {
  if (is_contained(sizes, 0) || !elementBytes)
    return CopyLayout();
  SmallVector<Dimension> dimensions;
  uint64_t total = elementBytes, span = 0;
  for (auto [size, to, from] : zip_equal(sizes, toStrides, fromStrides)) {
    if (size < 0)
      return makeError("cannot copy or fill a dimension of {0} elements", size);
    dimensions.push_back({size, {to, from}});
    total = SaturatingMultiply<uint64_t>(total, size);
    span = SaturatingMultiplyAdd<uint64_t>(
        size - 1, std::max(AbsoluteValue(to), AbsoluteValue(from)), span);
  }
  if (!isUInt<60>(total) || !isUInt<60>(span))
    return makeError("cannot copy or fill a range that is larger than any "
                     "memory");
  // Both sides may be transposed alike.
  sort(dimensions, [](const Dimension &a, const Dimension &b) {
    return AbsoluteValue(a.strides[To]) > AbsoluteValue(b.strides[To]);
  });
  return merge(elementBytes, dimensions);
}

uint64_t CopyLayout::totalBytes() const {
  uint64_t total = runBytes;
  for (const Dimension &dimension : dimensions)
    total *= dimension.size;
  return total;
}

std::pair<int64_t, int64_t> CopyLayout::extent(Side side) const {
  int64_t low = 0, high = runBytes;
  for (const auto &[size, strides] : dimensions)
    (strides[side] < 0 ? low : high) += (size - 1) * strides[side];
  return {low, high};
}

CopyLayout CopyLayout::packed(Side side) const {
  SmallVector<Dimension> changed(dimensions);
  int64_t stride = runBytes;
  for (Dimension &dimension : reverse(changed)) {
    dimension.strides[side] = stride;
    stride *= dimension.size;
  }
  return merge(runBytes, changed);
}

static Error visitRuns(ArrayRef<Dimension> dimensions, int64_t to, int64_t from,
                       function_ref<Error(int64_t, int64_t)> visit) {
  if (dimensions.empty())
    return visit(to, from);
  const auto &[size, strides] = dimensions.front();
  for (int64_t index = 0; index < size; ++index)
    if (Error error =
            visitRuns(dimensions.drop_front(), to + index * strides[0],
                      from + index * strides[1], visit))
      return error;
  return Error::success();
}

Error CopyLayout::forEachRun(function_ref<Error(int64_t, int64_t)> visit,
                             size_t skipped) const {
  return visitRuns(ArrayRef(dimensions).drop_back(skipped), 0, 0, visit);
}
