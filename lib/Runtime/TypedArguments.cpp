// Checks values and memrefs against a signature, and flattens them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Runtime/TypedArguments.h"
#include "CopyLayout.h"
#include "hsaco/Runtime/Errors.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

using Kind = ArgumentSignature::Kind;
static constexpr int64_t dynamic = ArgumentSignature::dynamic;

static bool isInteger(StringRef type) {
  return type.starts_with("i") || type.starts_with("ui") ||
         type.starts_with("si");
}

/// 0 for `index`, whose size the kernel decides.
static uint64_t scalarBytes(StringRef type) {
  unsigned bits = 0;
  type.drop_while(isAlpha).consumeInteger(10, bits);
  return PowerOf2Ceil(divideCeil(bits, 8));
}

/// Integers match by size alone. They also stand for the bits of the floats
/// that most hosts have no type for.
static bool typesMatch(StringRef given, StringRef wanted) {
  return given.empty() || wanted.empty() || given == wanted ||
         (isInteger(given) &&
          !is_contained<StringRef>({"f16", "f32", "f64"}, wanted));
}

static std::string describe(const TypedArgument &given) {
  std::string text = given.elementType.empty()
                         ? formatv("({0} bytes)", given.bytes).str()
                         : given.elementType.str();
  if (!given.isMemRef)
    return text;
  for (int64_t size : reverse(given.sizes))
    text = itostr(size) + "x" + text;
  if (!given.strides.empty())
    text += formatv(", strided<[{0}]>", iterator_range(given.strides));
  return "memref<" + text + ">";
}

namespace hsaco {
class Binder {
public:
  explicit Binder(const Device &device) : device(device) {}

  /// `wanted` is null without a signature.
  Error bind(const TypedArgument &given, const ArgumentSignature *wanted,
             ArrayRef<KernelArgument> slots);

  BoundArguments result;

private:
  void add(const void *value, size_t size, size_t slotSize);
  Error addIndex(int64_t value, const KernelArgument &slot);
  Error bindValue(const TypedArgument &given, const ArgumentSignature *wanted,
                  const KernelArgument &slot);
  Error bindMemRef(const TypedArgument &given, const ArgumentSignature *wanted,
                   ArrayRef<KernelArgument> slots);
  Error checkReachable(const TypedArgument &given, ArrayRef<int64_t> strides);

  const Device &device;
};
} // namespace hsaco

static Error wrongType(const TypedArgument &given, StringRef wanted) {
  return makeError("the kernel takes {0}, but this is {1}", wanted,
                   describe(given));
}

void Binder::add(const void *value, size_t size, size_t slotSize) {
  append_range(result.bytes, StringRef(static_cast<const char *>(value), size));
  result.bytes.append(slotSize - size, 0);
  result.sizes.push_back(slotSize);
}

Error Binder::addIndex(int64_t value, const KernelArgument &slot) {
  if (!slot.size || slot.size > sizeof(value) || !isIntN(8 * slot.size, value))
    return makeError("{0} does not fit the kernel's {1}-byte index", value,
                     slot.size);
  add(&value, slot.size, slot.size);
  return Error::success();
}

Error Binder::bindValue(const TypedArgument &given,
                        const ArgumentSignature *wanted,
                        const KernelArgument &slot) {
  if (!given.data)
    return makeError("its address is null");
  if (wanted && (!typesMatch(given.elementType, wanted->elementType) ||
                 (wanted->kind != Kind::Value && !wanted->elementType.empty())))
    return wrongType(given, wanted->type);
  if (int64_t index = 0;
      wanted && wanted->type == "index" && given.bytes == sizeof(index)) {
    std::memcpy(&index, given.data, sizeof(index));
    return addIndex(index, slot);
  }
  // A vector is padded to a power of two: one of three floats takes 16 bytes.
  bool isPadded =
      wanted && wanted->vectorLength > 1 &&
      given.bytes == scalarBytes(wanted->elementType) * wanted->vectorLength &&
      given.bytes < slot.size;
  if (given.bytes != slot.size && !isPadded)
    return wrongType(given, wanted ? wanted->type
                                   : formatv("{0} bytes", slot.size).str());
  add(given.data, given.bytes, slot.size);
  return Error::success();
}

Error Binder::checkReachable(const TypedArgument &given,
                             ArrayRef<int64_t> strides) {
  SmallVector<int64_t> byteStrides;
  for (int64_t stride : strides)
    if (MulOverflow<int64_t>(stride, given.bytes, byteStrides.emplace_back()))
      return makeError("a stride of {0} is larger than any memory", stride);
  Expected<CopyLayout> layout =
      CopyLayout::create(given.sizes, byteStrides, byteStrides, given.bytes);
  if (!layout || !layout->runBytes)
    return layout.takeError();
  auto [low, high] = layout->extent(CopyLayout::To);
  return device.checkReachable(static_cast<const char *>(given.data) + low,
                               high - low);
}

static bool fits(const TypedArgument &given, ArrayRef<int64_t> strides,
                 const ArgumentSignature &wanted, uint64_t indexBytes) {
  uint64_t scalar = wanted.elementType == "index"
                        ? indexBytes
                        : scalarBytes(wanted.elementType);
  if (!typesMatch(given.elementType, wanted.elementType) ||
      given.sizes.size() != wanted.shape.size() ||
      (scalar && given.bytes != scalar * PowerOf2Ceil(wanted.vectorLength)))
    return false;
  for (auto [size, wantedSize] : zip(given.sizes, wanted.shape))
    if (wantedSize != dynamic && size != wantedSize)
      return false;
  if (is_contained(given.sizes, 0))
    return true;
  for (auto [size, stride, wantedStride] :
       zip(given.sizes, strides, wanted.strides))
    if (wantedStride != dynamic && size > 1 && stride != wantedStride)
      return false;
  return true;
}

static SmallVector<int64_t> rowMajorStrides(ArrayRef<int64_t> sizes) {
  SmallVector<int64_t> strides(sizes.size());
  uint64_t stride = 1;
  for (size_t axis = sizes.size(); axis--; stride *= sizes[axis])
    strides[axis] = stride;
  return strides;
}

static bool isRowMajor(ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides) {
  for (auto [size, stride, dense] : zip(sizes, strides, rowMajorStrides(sizes)))
    if (size > 1 && stride != dense)
      return is_contained(sizes, 0);
  return true;
}

Error Binder::bindMemRef(const TypedArgument &given,
                         const ArgumentSignature *wanted,
                         ArrayRef<KernelArgument> slots) {
  if (slots.front().kind != ArgumentKind::GlobalBuffer)
    return wrongType(given, wanted ? wanted->type : "no pointer here");
  if (!given.strides.empty() && given.strides.size() != given.sizes.size())
    return makeError("it has {0} sizes and {1} strides", given.sizes.size(),
                     given.strides.size());
  SmallVector<int64_t> strides(given.strides);
  if (strides.empty())
    strides = rowMajorStrides(given.sizes);
  bool isDescriptor = wanted && wanted->kind == Kind::MemRef;
  bool isMemRef = isDescriptor || (wanted && !wanted->elementType.empty());
  if (isMemRef &&
      !fits(given, strides, *wanted, isDescriptor ? slots[2].size : 8))
    return wrongType(given, wanted->type);
  // The default layout has dynamic strides where it has dynamic sizes, and the
  // optimiser may compute them from those.
  StringRef type = isMemRef ? StringRef(wanted->type) : "";
  if (!type.contains("strided<") && !type.contains("affine_map<") &&
      !isRowMajor(given.sizes, strides))
    return wrongType(given, (wanted ? wanted->type : "a pointer") +
                                ", which is contiguous and row-major");
  if (Error error = checkReachable(given, strides))
    return error;

  int64_t offset = isMemRef && wanted->offset != dynamic ? wanted->offset : 0;
  auto base = reinterpret_cast<uintptr_t>(given.data);
  if (offset) {
    // The base may lie before the registration, where nothing translates it.
    if (auto address = expectedToOptional(
            device.deviceAddress(const_cast<void *>(given.data))))
      base = reinterpret_cast<uintptr_t>(*address);
    base -= offset * given.bytes;
  }
  add(&base, sizeof(base), sizeof(base));
  if (!isDescriptor)
    return Error::success();
  add(&base, sizeof(base), sizeof(base));
  SmallVector<int64_t> fields = {offset};
  append_range(fields, given.sizes);
  append_range(fields, strides);
  for (auto [field, slot] : zip_equal(fields, slots.drop_front(2)))
    if (Error error = addIndex(field, slot))
      return error;
  return Error::success();
}

Error Binder::bind(const TypedArgument &given, const ArgumentSignature *wanted,
                   ArrayRef<KernelArgument> slots) {
  if (given.isMemRef)
    return bindMemRef(given, wanted, slots);
  if (wanted && wanted->kind == Kind::MemRef)
    return wrongType(given, wanted->type);
  return bindValue(given, wanted, slots.front());
}

Expected<BoundArguments> BoundArguments::bind(const Device &device,
                                              const LoadedKernel &loaded,
                                              ArrayRef<TypedArgument> given) {
  auto refuse = [&](const std::string &reason) {
    return make_error<ArgumentError>(formatv("cannot launch kernel '{0}': {1}",
                                             loaded.kernel->name, reason));
  };
  ArrayRef<KernelArgument> slots = loaded.kernel->kernargs.explicitArguments;
  const KernelSignature *signature = loaded.signature;
  size_t count = signature ? signature->arguments.size() : slots.size();
  if (given.size() != count)
    return refuse(formatv("it takes {0} arguments, but {1} were given", count,
                          given.size()));
  Binder binder(device);
  for (auto [index, argument] : enumerate(given)) {
    const ArgumentSignature *wanted =
        signature ? &signature->arguments[index] : nullptr;
    size_t taken = wanted ? kernelArgumentCount(*wanted) : 1;
    if (Error error = binder.bind(argument, wanted, slots.take_front(taken)))
      return refuse(
          formatv("argument {0}: {1}", index, toString(std::move(error))));
    slots = slots.drop_front(taken);
  }
  return std::move(binder.result);
}

LaunchArguments BoundArguments::get() {
  addresses.clear();
  const char *next = bytes.data();
  for (size_t size : sizes)
    addresses.push_back(std::exchange(next, next + size));
  return {addresses.data(), sizes.data(), sizes.size()};
}
