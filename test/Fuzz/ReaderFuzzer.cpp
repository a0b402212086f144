// Any bytes are refused, or read as an image that is safe to launch from.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fuzz.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/CodeObject/Image.h"
#include "hsaco/CodeObject/Signature.h"
#include "hsaco/CodeObject/Source.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace hsaco;

/// Packing writes each argument unchecked, so each must have bytes of its own.
static void checkLayout(const KernargLayout &layout) {
  REQUIRE(layout.size <= maxKernargBytes);
  std::vector<bool> isTaken(layout.size);
  for (const KernelArgument &argument : concat<const KernelArgument>(
           layout.explicitArguments, layout.hiddenArguments)) {
    REQUIRE(argument.kind != ArgumentKind::Unknown);
    REQUIRE(uint64_t(argument.offset) + argument.size <= layout.size);
    for (uint32_t byte = 0; byte < argument.size; ++byte) {
      REQUIRE(!isTaken[argument.offset + byte]);
      isTaken[argument.offset + byte] = true;
    }
  }
}

static void checkObject(StringRef bytes) {
  std::optional<CodeObject> object =
      expectedToOptional(CodeObject::read(bytes));
  if (!object)
    return;
  consumeError(object->checkLoadable());
  for (const Kernel &kernel : object->kernels) {
    Occupancy occupancy = estimateOccupancy(kernel, *object->target.chip);
    REQUIRE(occupancy.waves <= occupancy.maxWaves);
    if (!errorToBool(kernel.checkLaunchable()))
      checkLayout(kernel.kernargs);
  }
  if (auto signatures =
          expectedToOptional(decodeSignatures(object->signatures))) {
    std::string encoded = encodeSignatures(*signatures);
    REQUIRE(encodeSignatures(cantFail(decodeSignatures(encoded))) == encoded);
  }

  // An object that is given by pointer alone must be the same object.
  uint64_t size = cantFail(
      measureImage([&](uint64_t wanted) { return bytes.take_front(wanted); }));
  REQUIRE(size <= bytes.size());
  std::optional<CodeObject> measured =
      expectedToOptional(CodeObject::read(bytes.take_front(size)));
  REQUIRE(measured && measured->kernels.size() == object->kernels.size());
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  StringRef image(reinterpret_cast<const char *>(data), size);
  consumeError(forEachBundle(image, [](ArrayRef<BundleEntry> entries) {
    for (const BundleEntry &entry : entries)
      checkObject(entry.bytes);
    return Error::success();
  }));
  static const TargetId device =
      cantFail(TargetId::parse("gfx942:sramecc+:xnack-"));
  consumeError(forEachObjectFor(device, image, [](StringRef bytes) {
    REQUIRE(cantFail(CodeObject::readTarget(bytes)).runsOn(device));
    return Error::success();
  }));
  consumeError(forEachObjectFor(
      device, image,
      [](StringRef bytes) {
        REQUIRE(identifySource(bytes) ||
                cantFail(CodeObject::readTarget(bytes)).runsOn(device));
        return Error::success();
      },
      /*withSources=*/true));
  std::optional<uint64_t> measured = expectedToOptional(
      measureImage([&](uint64_t wanted) { return image.take_front(wanted); }));
  REQUIRE(measured.value_or(0) <= size);
  return 0;
}
