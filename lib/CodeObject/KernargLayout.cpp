// The argument kinds, and the rules that a kernarg layout must keep.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/KernargLayout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco;
using Severity = Problem::Severity;

namespace {
struct KindRow {
  StringLiteral name;
  /// Zero if any size will do.
  uint32_t size;
};
} // namespace

/// In the order of `ArgumentKind`.
static constexpr KindRow kindRows[] = {
    {"by_value", 0},
    {"global_buffer", 0},
    {"dynamic_shared_pointer", 0},
    {"image", 0},
    {"sampler", 0},
    {"pipe", 0},
    {"queue", 0},
    {"hidden_none", 0},
    {"hidden_block_count_x", 4},
    {"hidden_block_count_y", 4},
    {"hidden_block_count_z", 4},
    {"hidden_group_size_x", 2},
    {"hidden_group_size_y", 2},
    {"hidden_group_size_z", 2},
    {"hidden_remainder_x", 2},
    {"hidden_remainder_y", 2},
    {"hidden_remainder_z", 2},
    {"hidden_global_offset_x", 8},
    {"hidden_global_offset_y", 8},
    {"hidden_global_offset_z", 8},
    {"hidden_grid_dims", 2},
    {"hidden_printf_buffer", 8},
    {"hidden_hostcall_buffer", 8},
    {"hidden_multigrid_sync_arg", 8},
    {"hidden_heap_v1", 8},
    {"hidden_default_queue", 8},
    {"hidden_completion_action", 8},
    {"hidden_dynamic_lds_size", 4},
    {"hidden_private_base", 4},
    {"hidden_shared_base", 4},
    {"hidden_queue_ptr", 8},
};
static_assert(std::size(kindRows) == size_t(ArgumentKind::Unknown));

/// No allocation is aligned to more than a page.
static constexpr uint32_t maxAlignment = 4096;

static uint64_t endOf(const KernelArgument &argument) {
  return uint64_t(argument.offset) + argument.size;
}

static std::string describe(const KernelArgument &argument) {
  std::string name = argument.name.empty() ? "" : " '" + argument.name + "'";
  return formatv("{0}{1} ({2} bytes at offset {3})", argument.kindName, name,
                 argument.size, argument.offset);
}

const KernelArgument *KernargLayout::findHidden(ArgumentKind kind) const {
  auto found = find_if(hiddenArguments, [&](const KernelArgument &argument) {
    return argument.kind == kind;
  });
  return found == hiddenArguments.end() ? nullptr : &*found;
}

void KernargLayout::add(KernelArgument argument) {
  const KindRow *row = find_if(kindRows, [&](const KindRow &row) {
    return row.name == argument.kindName;
  });
  argument.kind = ArgumentKind(row - kindRows);
  bool isHidden = StringRef(argument.kindName).starts_with("hidden_");
  (isHidden ? hiddenArguments : explicitArguments)
      .push_back(std::move(argument));
}

static void checkHiddenFields(const KernargLayout &layout,
                              std::vector<Problem> &problems) {
  for (const KernelArgument &field : layout.hiddenArguments) {
    if (field.kind == ArgumentKind::Unknown)
      continue;
    uint32_t rightSize = kindRows[unsigned(field.kind)].size;
    if (rightSize && field.size != rightSize)
      problems.push_back(
          {Severity::Error, formatv("{0} has the wrong size: it must be {1} "
                                    "bytes",
                                    describe(field), rightSize)});
    if (endOf(field) > layout.size)
      problems.push_back(
          {Severity::Error,
           formatv("{0} lies outside the {1}-byte kernarg segment",
                   describe(field), layout.size)});
  }
}

static void checkBlockCounts(const KernargLayout &layout,
                             std::vector<Problem> &problems) {
  const KernelArgument *x = layout.findHidden(ArgumentKind::BlockCountX);
  const KernelArgument *y = layout.findHidden(ArgumentKind::BlockCountY);
  const KernelArgument *z = layout.findHidden(ArgumentKind::BlockCountZ);
  if (!x && !y && !z)
    return;
  if (!x || !y || !z)
    problems.push_back(
        {Severity::Error,
         formatv("hidden_block_count_{0} is missing: the three block counts "
                 "must be all present or all absent",
                 !x   ? "x"
                 : !y ? "y"
                      : "z")});
  else if (x->offset % 4 || y->offset != x->offset + 4ull ||
           z->offset != x->offset + 8ull)
    problems.push_back(
        {Severity::Error,
         formatv("hidden_block_count_x, _y and _z are at offsets {0}, {1} and "
                 "{2}: they must be adjacent and start 4-aligned",
                 x->offset, y->offset, z->offset)});
}

static void checkOverlaps(const KernargLayout &layout,
                          std::vector<Problem> &problems) {
  SmallVector<const KernelArgument *, 64> sorted;
  for (const KernelArgument &argument : concat<const KernelArgument>(
           layout.explicitArguments, layout.hiddenArguments))
    if (argument.size)
      sorted.push_back(&argument);
  llvm::sort(sorted, [](const KernelArgument *a, const KernelArgument *b) {
    return std::tie(a->offset, a->size, a->kind) <
           std::tie(b->offset, b->size, b->kind);
  });
  const KernelArgument *furthest = nullptr;
  for (const KernelArgument *argument : sorted) {
    if (furthest && argument->offset < endOf(*furthest))
      problems.push_back({Severity::Error, describe(*argument) + " overlaps " +
                                               describe(*furthest)});
    if (!furthest || endOf(*argument) > endOf(*furthest))
      furthest = argument;
  }
}

std::vector<Problem> KernargLayout::finish() {
  std::vector<Problem> problems;
  checkHiddenFields(*this, problems);
  checkBlockCounts(*this, problems);
  checkOverlaps(*this, problems);
  for (const KernelArgument &argument :
       concat<KernelArgument>(explicitArguments, hiddenArguments))
    if (argument.kind == ArgumentKind::Unknown)
      problems.push_back({Severity::Unlaunchable,
                          "unknown argument kind " + describe(argument)});

  isKnown = !size || !explicitArguments.empty() || !hiddenArguments.empty();
  uint64_t end = size;
  for (const KernelArgument &argument : explicitArguments)
    end = std::max(end, endOf(argument));
  if (end > maxKernargBytes)
    problems.push_back(
        {Severity::Unlaunchable,
         formatv("its kernarg segment of {0} bytes is over the limit of {1}",
                 end, maxKernargBytes)});
  else if (end > size)
    problems.push_back(
        {Severity::Warning,
         formatv("its arguments end at byte {0}, past the declared kernarg "
                 "segment of {1} bytes; the larger size is used",
                 end, size)});
  size = std::min<uint64_t>(end, UINT32_MAX);

  if (alignment > maxAlignment)
    problems.push_back(
        {Severity::Unlaunchable,
         formatv(".kernarg_segment_align is {0}, over the limit of {1}",
                 alignment, maxAlignment)});
  alignment = PowerOf2Ceil(std::clamp(alignment, 16u, maxAlignment));
  return problems;
}
