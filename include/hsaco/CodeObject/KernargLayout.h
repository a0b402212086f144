// Where each argument of a kernel lies in its kernarg segment.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_KERNARGLAYOUT_H
#define HSACO_CODEOBJECT_KERNARGLAYOUT_H

#include "hsaco/CodeObject/Problem.h"

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace hsaco {

/// The largest kernarg segment that can be launched.
constexpr uint32_t maxKernargBytes = 256 * 1024;

/// The metadata's `.value_kind`. The kinds of x, y and z are consecutive.
enum class ArgumentKind : uint8_t {
  ByValue,
  GlobalBuffer,
  DynamicSharedPointer,
  Image,
  Sampler,
  Pipe,
  Queue,
  // The launcher supplies the kinds from here on.
  Padding,
  BlockCountX,
  BlockCountY,
  BlockCountZ,
  GroupSizeX,
  GroupSizeY,
  GroupSizeZ,
  RemainderX,
  RemainderY,
  RemainderZ,
  GlobalOffsetX,
  GlobalOffsetY,
  GlobalOffsetZ,
  GridDims,
  PrintfBuffer,
  HostcallBuffer,
  MultigridSync,
  Heap,
  DefaultQueue,
  CompletionAction,
  DynamicLdsSize,
  PrivateBase,
  SharedBase,
  QueuePointer,
  Unknown,
};

struct KernelArgument {
  ArgumentKind kind = ArgumentKind::Unknown;
  /// In bytes, from the start of the segment. Nothing need be aligned.
  uint32_t offset = 0;
  uint32_t size = 0;
  /// The alignment in LDS of a `DynamicSharedPointer`'s memory, or 0.
  uint32_t pointeeAlignment = 0;
  /// `kind` as the metadata spells it.
  std::string kindName;
  /// From the source, if the compiler kept them.
  std::string name, typeName;
};

struct KernargLayout {
  /// Both in the metadata's order.
  std::vector<KernelArgument> explicitArguments, hiddenArguments;
  /// The declared size, or more if explicit arguments run past that.
  uint32_t size = 0;
  /// A power of two, and at least 16.
  uint32_t alignment = 16;
  /// False if the segment has a size but the metadata lists no arguments.
  bool isKnown = true;

  /// Null if the kernel does not declare that hidden field.
  const KernelArgument *findHidden(ArgumentKind kind) const;

  /// Adds an argument of the kind that its `kindName` spells.
  void add(KernelArgument argument);
  /// After the last `add`, with `size` and `alignment` as declared: settles
  /// those two, and returns what is wrong with the layout.
  std::vector<Problem> finish();
};

} // namespace hsaco

#endif // HSACO_CODEOBJECT_KERNARGLAYOUT_H
