// From a metadata note to kernels. Unknown keys are skipped.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata.h"
#include "MsgPackCursor.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace hsaco;

static KernelArgument readArgument(MsgPackCursor &cursor) {
  KernelArgument argument;
  std::optional<uint32_t> offset, size;
  cursor.readMap([&](StringRef key) {
    if (key == ".offset")
      offset = cursor.readUInt32();
    else if (key == ".size")
      size = cursor.readUInt32();
    else if (key == ".value_kind")
      argument.kindName = cursor.readString();
    else if (key == ".name")
      argument.name = cursor.readLabel();
    else if (key == ".type_name")
      argument.typeName = cursor.readLabel();
    else if (key == ".pointee_align")
      argument.pointeeAlignment = cursor.readUInt32();
    else
      cursor.skip();
  });
  if (!offset || !size || argument.kindName.empty())
    cursor.fail("an argument lacks .offset, .size or .value_kind");
  argument.offset = offset.value_or(0);
  argument.size = size.value_or(0);
  return argument;
}

static void readRequiredBlock(MsgPackCursor &cursor, Kernel &kernel) {
  SmallVector<uint32_t, 3> sizes;
  cursor.readArray([&] { sizes.push_back(cursor.readUInt32()); });
  if (sizes.size() != 3)
    cursor.fail(".reqd_workgroup_size does not have three elements");
  else if (!is_contained(sizes, 0u))
    kernel.requiredBlock = {sizes[0], sizes[1], sizes[2]};
}

static uint32_t *findCount(Kernel &kernel, StringRef key) {
  return StringSwitch<uint32_t *>(key)
      .Case(".kernarg_segment_align", &kernel.kernargs.alignment)
      .Case(".group_segment_fixed_size", &kernel.ldsBytes)
      .Case(".private_segment_fixed_size", &kernel.scratchBytes)
      .Case(".wavefront_size", &kernel.waveSize)
      .Case(".max_flat_workgroup_size", &kernel.blockLimit)
      .Case(".sgpr_count", &kernel.sgprs)
      .Case(".vgpr_count", &kernel.vgprs)
      .Case(".agpr_count", &kernel.agprs)
      .Case(".sgpr_spill_count", &kernel.sgprSpills)
      .Case(".vgpr_spill_count", &kernel.vgprSpills)
      .Default(nullptr);
}

static Kernel readKernel(MsgPackCursor &cursor) {
  Kernel kernel;
  std::optional<uint32_t> segmentSize;
  cursor.readMap([&](StringRef key) {
    if (uint32_t *count = findCount(kernel, key))
      *count = cursor.readUInt32();
    else if (key == ".kernarg_segment_size")
      segmentSize = cursor.readUInt32();
    else if (key == ".name")
      kernel.name = cursor.readLabel();
    else if (key == ".symbol")
      kernel.symbol = cursor.readString();
    else if (key == ".args")
      cursor.readArray([&] { kernel.kernargs.add(readArgument(cursor)); });
    else if (key == ".kind")
      kernel.kind = StringSwitch<Kernel::Kind>(cursor.readString())
                        .Case("init", Kernel::Kind::Init)
                        .Case("fini", Kernel::Kind::Fini)
                        .Default(Kernel::Kind::Normal);
    else if (key == ".uses_dynamic_stack")
      kernel.usesDynamicStack = cursor.readBool();
    else if (key == ".reqd_workgroup_size")
      readRequiredBlock(cursor, kernel);
    else
      cursor.skip();
  });
  if (kernel.name.empty()) {
    StringRef name = kernel.symbol;
    name.consume_back(".kd");
    kernel.name = name;
  }
  if (kernel.symbol.empty() || !segmentSize)
    cursor.fail("kernel '" + kernel.name +
                "' lacks .symbol or .kernarg_segment_size");

  if (!kernel.blockLimit || kernel.blockLimit > maxBlockSize)
    kernel.blockLimit = maxBlockSize;
  kernel.kernargs.size = segmentSize.value_or(0);
  for (const Problem &problem : kernel.kernargs.finish())
    kernel.report(problem.severity, problem.message);
  kernel.needsHostcall =
      kernel.kernargs.findHidden(ArgumentKind::HostcallBuffer);
  return kernel;
}

Error hsaco::readMetadataNote(StringRef payload, CodeObject &object) {
  MsgPackCursor cursor(payload);
  bool usesBufferedPrintf = false;
  cursor.readMap([&](StringRef key) {
    if (key == "amdhsa.kernels")
      cursor.readArray([&] { object.kernels.push_back(readKernel(cursor)); });
    else if (key == "amdhsa.printf")
      cursor.readArray(
          [&] { usesBufferedPrintf = !cursor.readString().empty(); });
    else
      cursor.skip();
  });
  if (Error error = cursor.takeError())
    return makeError("bad metadata note: {0}", toString(std::move(error)));
  if (usesBufferedPrintf)
    object.problems.push_back({Problem::Severity::Warning,
                               "the code uses buffered printf, whose output is "
                               "dropped; only hostcall printf is served"});
  return Error::success();
}
