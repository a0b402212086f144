// Checks arrays against an MLIR signature, or against the metadata alone.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binding.h"
#include "Npy.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

/// The kernel arguments that one `--arg` stands for.
using Slots = ArrayRef<KernelArgument>;

static constexpr int64_t dynamic = ArgumentSignature::dynamic;

static size_t slotCount(const ArgumentSignature &argument) {
  return argument.kind == ArgumentSignature::Kind::MemRef
             ? 3 + 2 * argument.shape.size()
             : 1;
}

bool hsaco::describes(const KernelSignature &signature, const Kernel &kernel) {
  size_t count = 0;
  for (const ArgumentSignature &argument : signature.arguments)
    count += slotCount(argument);
  return count == kernel.kernargs.explicitArguments.size();
}

static Expected<Array> readArray(StringRef text) {
  if (!text.consume_front("@"))
    return Array::parse(text);
  if (sys::fs::get_file_type(text) == sys::fs::file_type::character_file)
    return makeError("that is a device, not a .npy file");
  ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(
      text, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return makeError("cannot read the file: {0}", file.getError().message());
  return readNpy((*file)->getBuffer());
}

static Error addInteger(Binding &binding, int64_t value, uint32_t bytes) {
  if (!bytes || bytes > sizeof(value) ||
      (!isIntN(8 * bytes, value) && !isUIntN(8 * bytes, value)))
    return makeError("{0} does not fit the kernel's {1}-byte integer", value,
                     bytes);
  binding.values.emplace_back(reinterpret_cast<const char *>(&value), bytes);
  return Error::success();
}

static void addPointer(Binding &binding) {
  binding.values.emplace_back(sizeof(void *), '\0');
  binding.pointerCount += binding.array.has_value();
}

static int64_t firstInteger(const Array &array) {
  uint64_t bits = 0;
  std::memcpy(&bits, array.data(), array.type->bytes);
  return SignExtend64(bits, 8 * array.type->bytes);
}

static Error bindBytes(Binding &binding, uint32_t size) {
  const Array &array = *binding.array;
  // A vector is padded to a power of two: one of three floats takes 16 bytes.
  if (array.byteCount() != size &&
      (array.shape.empty() || PowerOf2Ceil(array.byteCount()) != size))
    return makeError("the kernel takes {0} bytes by value, but {1} has {2}",
                     size, array.typeName(), array.byteCount());
  binding.values.emplace_back(array.data(), array.byteCount()).resize(size);
  return Error::success();
}

/// OpenCL compilers keep the type's name, which tells a float from an int.
static Error checkOpenClType(const Array &array, const KernelArgument &slot) {
  const ElementType *wanted = ElementType::find(
      StringSwitch<StringRef>(StringRef(slot.typeName).rtrim('*'))
          .Case("half", "f16")
          .Case("float", "f32")
          .Case("double", "f64")
          .Cases({"int", "uint"}, "i32")
          .Cases({"long", "ulong"}, "i64")
          .Default(""));
  if (!wanted || wanted == array.type ||
      (wanted->isInteger() && array.type->isInteger() &&
       wanted->bytes == array.type->bytes))
    return Error::success();
  return makeError("the kernel takes {0}, but this is {1}", slot.typeName,
                   array.typeName());
}

/// With no signature, only the metadata's kind and size can be checked.
static Error bindToSlot(Binding &binding, const KernelArgument &slot) {
  bool isScalar = binding.array && binding.array->shape.empty();
  if (slot.kind == ArgumentKind::GlobalBuffer) {
    if (isScalar)
      return makeError("the kernel takes a pointer; give an array such as "
                       "64x{0}=0, a file, or null",
                       binding.array->type->name);
    addPointer(binding);
    return binding.array ? checkOpenClType(*binding.array, slot)
                         : Error::success();
  }
  if (!binding.array)
    return makeError("the kernel does not take a pointer here");
  const Array &array = *binding.array;
  if (slot.kind == ArgumentKind::DynamicSharedPointer) {
    if (isScalar && !array.type->isInteger())
      return makeError("the kernel takes shared memory; give its type, such as "
                       "256xf32, or its size in bytes");
    return addInteger(
        binding, isScalar ? firstInteger(array) : array.byteCount(), slot.size);
  }
  if (slot.kind != ArgumentKind::ByValue)
    return makeError("an argument of kind {0} cannot be given on the command "
                     "line",
                     slot.kindName);
  if (Error error = checkOpenClType(array, slot))
    return error;
  return bindBytes(binding, slot.size);
}

/// Integers match by width. A type with no notation of its own here, such as an
/// 8-bit float, is given as integers of its size.
static bool matches(const ElementType &given, StringRef wantedName,
                    unsigned indexBytes) {
  if (wantedName == "index")
    return given.isInteger() && given.bytes == indexBytes;
  const ElementType *wanted = ElementType::find(wantedName);
  if (wanted && !wanted->isInteger())
    return wanted == &given;
  unsigned bits = 0;
  if (wantedName.drop_while(isAlpha).consumeInteger(10, bits))
    return true;
  return given.isInteger() && given.bytes == PowerOf2Ceil(divideCeil(bits, 8));
}

static Error mismatch(const Array &array, const ArgumentSignature &argument) {
  return makeError("the kernel takes {0}, but this is {1}", argument.type,
                   array.typeName());
}

static Error bindValue(Binding &binding, const ArgumentSignature &argument,
                       const KernelArgument &slot) {
  const Array &array = *binding.array;
  if (argument.elementType == "index" && argument.vectorLength == 1 &&
      array.shape.empty() && array.type->name == "index")
    return addInteger(binding, firstInteger(array), slot.size);
  unsigned lanes = std::max(argument.vectorLength, 1u);
  if (!matches(*array.type, argument.elementType,
               slot.size / PowerOf2Ceil(lanes)) ||
      array.elementCount() != lanes)
    return mismatch(array, argument);
  return bindBytes(binding, slot.size);
}

/// The memref's strides, with each dynamic one as small as it can be.
static Expected<std::vector<int64_t>>
chooseStrides(const ArgumentSignature &memref, ArrayRef<int64_t> sizes) {
  std::vector<int64_t> strides = memref.strides;
  strides.resize(sizes.size(), dynamic);
  // Static strides are placed first, so that no dynamic one collides with them.
  uint64_t extent = 1;
  for (bool placesDynamic : {false, true}) {
    for (size_t axis = sizes.size(); axis--;) {
      if ((strides[axis] == dynamic) != placesDynamic)
        continue;
      if (placesDynamic)
        strides[axis] = extent;
      extent = std::max(
          extent, SaturatingMultiply<uint64_t>(strides[axis], sizes[axis]));
      if (strides[axis] < 0 || !isUInt<40>(extent))
        return makeError("{0} has a negative or enormous stride", memref.type);
    }
  }
  return strides;
}

static Error bindMemRef(Binding &binding, const ArgumentSignature &memref,
                        Slots slots) {
  const Array &array = *binding.array;
  bool isDescriptor = memref.kind == ArgumentSignature::Kind::MemRef;
  // The lanes of a vector element are the array's last dimension.
  std::vector<int64_t> wanted = memref.shape;
  if (memref.vectorLength > 1)
    wanted.push_back(memref.vectorLength);
  auto fits = [](int64_t wantedSize, int64_t size) {
    return wantedSize == dynamic || wantedSize == size;
  };
  bool shapeFits = std::equal(wanted.begin(), wanted.end(), array.shape.begin(),
                              array.shape.end(), fits) ||
                   (wanted.empty() && array.elementCount() == 1);
  if (!shapeFits || !matches(*array.type, memref.elementType,
                             isDescriptor ? slots[2].size : 8))
    return mismatch(array, memref);

  ArrayRef<int64_t> sizes =
      ArrayRef(array.shape).take_front(memref.shape.size());
  Expected<std::vector<int64_t>> strides = chooseStrides(memref, sizes);
  if (!strides)
    return strides.takeError();
  int64_t offset = memref.offset == dynamic ? 0 : memref.offset;
  if (!isUInt<40>(offset) || !isUInt<16>(memref.vectorLength))
    return makeError("{0} has a negative or enormous offset", memref.type);
  int64_t paddedLanes = PowerOf2Ceil(std::max(memref.vectorLength, 1u));
  binding.offset = offset * paddedLanes;
  for (int64_t stride : *strides)
    binding.strides.push_back(stride * paddedLanes);
  binding.strides.resize(array.shape.size(), 1);

  addPointer(binding);
  if (!isDescriptor)
    return Error::success();
  addPointer(binding);
  SmallVector<int64_t> fields = {offset};
  append_range(fields, sizes);
  append_range(fields, *strides);
  for (auto [field, slot] : zip_equal(fields, slots.drop_front(2)))
    if (Error error = addInteger(binding, field, slot.size))
      return error;
  return Error::success();
}

static Error bindToSignature(Binding &binding,
                             const ArgumentSignature &argument, Slots slots) {
  using Kind = ArgumentSignature::Kind;
  if (argument.kind != Kind::MemRef && argument.elementType.empty() &&
      argument.shape.empty())
    return bindToSlot(binding, slots.front());
  if (!binding.array)
    return makeError("the kernel takes {0}, which cannot be null",
                     argument.type);
  if (argument.kind == Kind::Value)
    return bindValue(binding, argument, slots.front());
  if (slots.front().kind != ArgumentKind::GlobalBuffer)
    return makeError(
        "{0} is not in global memory, so it cannot be given on the "
        "command line",
        argument.type);
  return bindMemRef(binding, argument, slots);
}

/// With no layout at all, an array is taken for a pointer.
static Error bindBlindly(Binding &binding) {
  if (binding.array && binding.array->shape.empty())
    return bindBytes(binding, binding.array->byteCount());
  addPointer(binding);
  return Error::success();
}

static Error checkCount(const Kernel &kernel, const KernelSignature *signature,
                        size_t count) {
  std::vector<std::string> types;
  if (signature)
    for (const ArgumentSignature &argument : signature->arguments)
      types.push_back(argument.type);
  else
    for (const KernelArgument &slot : kernel.kernargs.explicitArguments)
      types.push_back(!slot.typeName.empty() ? slot.typeName
                      : slot.kind == ArgumentKind::ByValue
                          ? utostr(slot.size) + "-byte value"
                          : slot.kindName);
  if (!kernel.kernargs.isKnown || types.size() == count)
    return Error::success();
  return makeError("kernel '{0}' takes {1} arguments ({2}), but {3} were given "
                   "with --arg",
                   kernel.name, types.size(), join(types, ", "), count);
}

Expected<std::vector<Binding>>
hsaco::bindArguments(const Kernel &kernel, const KernelSignature *signature,
                     ArrayRef<std::string> texts) {
  if (Error error = checkCount(kernel, signature, texts.size()))
    return error;
  std::vector<Binding> bindings(texts.size());
  auto bind = [&](size_t index, Slots slots) -> Error {
    Binding &binding = bindings[index];
    if (texts[index] != "null")
      if (Error error = readArray(texts[index]).moveInto(binding.array))
        return error;
    if (signature)
      return bindToSignature(binding, signature->arguments[index], slots);
    return slots.empty() ? bindBlindly(binding) : bindToSlot(binding, slots[0]);
  };

  Error errors = Error::success();
  Slots rest = kernel.kernargs.explicitArguments;
  for (auto [index, text] : enumerate(texts)) {
    Slots slots =
        rest.take_front(signature ? slotCount(signature->arguments[index]) : 1);
    rest = rest.drop_front(slots.size());
    if (Error error = bind(index, slots))
      errors =
          joinErrors(std::move(errors),
                     makeError("argument {0} of kernel '{1}' ({2}): {3}", index,
                               kernel.name, StringRef(text).take_front(200),
                               toString(std::move(error))));
  }
  if (errors)
    return errors;
  return bindings;
}

/// The elements of the device's buffer, if it is not simply the array.
static std::optional<int64_t> stridedLength(const Binding &binding) {
  const Array &array = *binding.array;
  bool isDense = !binding.offset;
  int64_t denseStride = 1, last = binding.offset;
  for (size_t axis = binding.strides.size(); axis--;) {
    isDense &= binding.strides[axis] == denseStride;
    denseStride *= array.shape[axis];
    last += (array.shape[axis] - 1) * binding.strides[axis];
  }
  if (isDense || !array.elementCount())
    return std::nullopt;
  return last + 1;
}

char *Binding::stagedElement(int64_t index) const {
  return staging->data() + (offset + index) * array->type->bytes;
}

Error Binding::upload(Device &device) {
  if (!pointerCount)
    return Error::success();
  if (std::optional<int64_t> length = stridedLength(*this)) {
    if (Error error = Array::create(*array->type, {*length}).moveInto(staging))
      return error;
    array->forEachElement(strides, [&](char *element, int64_t index) {
      std::memcpy(stagedElement(index), element, array->type->bytes);
    });
  }
  if (Error error =
          device.allocate(image().byteCount(), Device::MemoryKind::DeviceOnly)
              .moveInto(buffer))
    return error;
  for (std::string &value : MutableArrayRef(values).take_front(pointerCount))
    std::memcpy(value.data(), &buffer, sizeof(buffer));
  return device.copy(buffer, image().data(), image().byteCount());
}

Error Binding::download(Device &device) {
  if (!pointerCount)
    return Error::success();
  if (Error error = device.copy(image().data(), buffer, image().byteCount()))
    return error;
  if (staging)
    array->forEachElement(strides, [&](char *element, int64_t index) {
      std::memcpy(element, stagedElement(index), array->type->bytes);
    });
  return Error::success();
}
