// Parses and prints arrays.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Array.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cstring>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;
using Kind = ElementType::Kind;

/// Of several rows for one type, the first is its usual name.
static constexpr ElementType elementTypes[] = {
    {"i1", Kind::Bool, 1},       {"i8", Kind::Signed, 1},
    {"i16", Kind::Signed, 2},    {"i32", Kind::Signed, 4},
    {"i64", Kind::Signed, 8},    {"index", Kind::Signed, 8},
    {"ui8", Kind::Unsigned, 1},  {"ui16", Kind::Unsigned, 2},
    {"ui32", Kind::Unsigned, 4}, {"ui64", Kind::Unsigned, 8},
    {"u8", Kind::Unsigned, 1},   {"u16", Kind::Unsigned, 2},
    {"u32", Kind::Unsigned, 4},  {"u64", Kind::Unsigned, 8},
    {"f16", Kind::Float, 2},     {"bf16", Kind::BFloat, 2},
    {"f32", Kind::Float, 4},     {"f64", Kind::Float, 8},
};

const ElementType *ElementType::find(StringRef name) {
  for (const ElementType &type : elementTypes)
    if (type.name == name)
      return &type;
  return nullptr;
}

const ElementType *ElementType::find(Kind kind, unsigned bytes) {
  for (const ElementType &type : elementTypes)
    if (type.kind == kind && type.bytes == bytes)
      return &type;
  return nullptr;
}

static const fltSemantics &semanticsOf(const ElementType &type) {
  return type.kind == Kind::BFloat ? APFloat::BFloat()
         : type.bytes == 2         ? APFloat::IEEEhalf()
         : type.bytes == 4         ? APFloat::IEEEsingle()
                                   : APFloat::IEEEdouble();
}

Expected<Array> Array::create(const ElementType &type,
                              std::vector<int64_t> shape) {
  if (shape.size() > maxArrayRank)
    return makeError("it has {0} dimensions, over the limit of {1}",
                     shape.size(), maxArrayRank);
  Array array;
  array.type = &type;
  array.shape = std::move(shape);
  // The device needs a copy, and the emulator's is in the same memory.
  uint64_t limit =
      uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 2;
  uint64_t bytes = type.bytes;
  for (int64_t size : array.shape)
    bytes = SaturatingMultiply<uint64_t>(bytes, std::max<int64_t>(size, 1));
  if (bytes <= limit)
    array.storage = WritableMemoryBuffer::getNewMemBuffer(
        is_contained(array.shape, 0) ? 0 : bytes);
  if (!array.storage)
    return makeError("{0} is too large: the limit is {1} bytes, half of this "
                     "machine's memory",
                     array.typeName(), limit);
  return array;
}

static std::optional<uint64_t> parseFloat(StringRef text,
                                          const ElementType &type) {
  APFloat value(semanticsOf(type));
  std::optional<APFloat::opStatus> status = expectedToOptional(
      value.convertFromString(text, APFloat::rmNearestTiesToEven));
  // APFloat also takes a number whose exponent is missing.
  if (!status || (*status & APFloat::opOverflow) ||
      text.ends_with_insensitive("e"))
    return std::nullopt;
  return value.bitcastToAPInt().getZExtValue();
}

/// MLIR's integers have no sign, so an i8 may be given as -1 or as 255.
static std::optional<uint64_t> parseInteger(StringRef text,
                                            const ElementType &type) {
  if (type.kind == Kind::Bool && (text == "true" || text == "false"))
    return text == "true";
  bool isNegative = text.consume_front("-");
  unsigned bits = type.kind == Kind::Bool ? 1 : 8 * type.bytes;
  uint64_t magnitude;
  if (text.getAsInteger(text.consume_front_insensitive("0x") ? 16 : 10,
                        magnitude))
    return std::nullopt;
  uint64_t most = !isNegative                 ? maxUIntN(bits)
                  : type.kind == Kind::Signed ? uint64_t(1) << (bits - 1)
                                              : 0;
  if (magnitude > most)
    return std::nullopt;
  return isNegative ? -magnitude : magnitude;
}

static Expected<Array> parseType(StringRef text) {
  std::vector<int64_t> shape;
  StringRef rest = text;
  while (!rest.empty() && isDigit(rest[0]))
    if (rest.consumeInteger(10, shape.emplace_back()) ||
        !rest.consume_front("x"))
      return makeError("'{0}' is not a type; write a value as i32=7, an array "
                       "as 4x8xf32=0, or a file as @x.npy",
                       text);
  if (const ElementType *type = ElementType::find(rest))
    return Array::create(*type, std::move(shape));
  return makeError("unknown element type '{0}'; the types are i1, i8 to i64, "
                   "ui8 to ui64, index, f16, bf16, f32 and f64",
                   rest);
}

Expected<Array> Array::parse(StringRef text) {
  auto [typeText, valuesText] = text.split('=');
  Expected<Array> array = parseType(typeText.trim());
  if (!array || (!text.contains('=') && !array->shape.empty()))
    return array;
  if (valuesText.trim().empty())
    return makeError("it has no value; write {0}=0", typeText);

  SmallVector<StringRef> values;
  valuesText.split(values, ',');
  if (values.size() != 1 && values.size() != array->elementCount())
    return makeError("{0} has {1} elements, but {2} values were given",
                     typeText, array->elementCount(), values.size());
  const ElementType &type = *array->type;
  bool isFloat = type.kind == Kind::Float || type.kind == Kind::BFloat;
  std::vector<uint64_t> bits;
  for (StringRef value : values) {
    std::optional<uint64_t> parsed =
        (isFloat ? parseFloat : parseInteger)(value.trim(), type);
    if (!parsed)
      return makeError("'{0}' is not a value of type {1}", value, type.name);
    bits.push_back(*parsed);
  }
  for (size_t index = 0, count = array->elementCount(); index < count; ++index)
    std::memcpy(array->data() + index * type.bytes,
                &bits[bits.size() == 1 ? 0 : index], type.bytes);
  return array;
}

std::string Array::typeName() const {
  std::string name;
  for (int64_t size : ArrayRef(shape).drop_back(isComplex))
    name += itostr(size) + "x";
  return name +
         (isComplex ? "complex<" + type->name.str() + ">" : type->name.str());
}

static void printElement(raw_ostream &out, const ElementType &type,
                         uint64_t bits) {
  char text[32];
  auto print = [&](auto number) {
    out.write(text, std::to_chars(text, std::end(text), number).ptr - text);
  };
  if (type.kind == Kind::Bool)
    return print(bits & 1);
  if (type.kind == Kind::Unsigned)
    return print(bits);
  if (type.kind == Kind::Signed)
    return print(SignExtend64(bits, 8 * type.bytes));
  if (type.bytes == 8)
    return print(bit_cast<double>(bits));
  print(
      APFloat(semanticsOf(type), APInt(8 * type.bytes, bits)).convertToFloat());
}

void Array::print(raw_ostream &out) const {
  size_t rowLength = shape.empty() ? 1 : shape.back();
  for (size_t index = 0, count = elementCount(); index < count; ++index) {
    uint64_t bits = 0;
    std::memcpy(&bits, data() + index * type->bytes, type->bytes);
    printElement(out, *type, bits);
    out << ((index + 1) % rowLength ? ' ' : '\n');
  }
}

void Array::forEachElement(ArrayRef<int64_t> strides,
                           function_ref<void(char *, int64_t)> visit) const {
  std::vector<int64_t> position(shape.size());
  int64_t index = 0;
  for (size_t offset = 0; offset < byteCount(); offset += type->bytes) {
    visit(data() + offset, index);
    for (size_t axis = shape.size(); axis--;) {
      index += strides[axis];
      if (++position[axis] < shape[axis])
        break;
      index -= strides[axis] * std::exchange(position[axis], 0);
    }
  }
}
