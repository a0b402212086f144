// Reads and writes .npy files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Npy.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;
using Kind = ElementType::Kind;

static constexpr StringLiteral magic = "\x93NUMPY";
/// NumPy's letter for each `ElementType::Kind`.
static constexpr StringLiteral kindLetters = "biufV";

namespace {
struct Header {
  std::optional<StringRef> descr;
  std::optional<bool> isFortranOrder;
  std::optional<std::vector<int64_t>> shape;
};

/// Reads the Python dictionary literal of a header.
class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : rest(text) {}
  Expected<Header> parse();

private:
  bool take(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }
  std::optional<StringRef> takeString();
  std::optional<bool> takeBool();
  std::optional<std::vector<int64_t>> takeShape();

  StringRef rest;
};
} // namespace

std::optional<StringRef> HeaderParser::takeString() {
  for (StringRef quote : {"'", "\""}) {
    if (take(quote) && rest.contains(quote)) {
      auto [text, after] = rest.split(quote);
      rest = after;
      return text;
    }
  }
  return std::nullopt;
}

std::optional<bool> HeaderParser::takeBool() {
  if (take("True"))
    return true;
  return take("False") ? std::optional(false) : std::nullopt;
}

std::optional<std::vector<int64_t>> HeaderParser::takeShape() {
  if (!take("("))
    return std::nullopt;
  std::vector<int64_t> shape;
  for (bool mayGoOn = true; !take(")"); mayGoOn = take(",")) {
    if (!mayGoOn || rest.consumeInteger(10, shape.emplace_back()) ||
        shape.back() < 0)
      return std::nullopt;
    take("L"); // Python 2 wrote long integers so.
  }
  return shape;
}

Expected<Header> HeaderParser::parse() {
  Header header;
  bool isGood = take("{");
  for (bool mayGoOn = true; isGood && !take("}"); mayGoOn = take(",")) {
    std::optional<StringRef> key = takeString();
    isGood = mayGoOn && key && take(":");
    if (isGood && key == "descr" && take("["))
      return makeError("structured arrays are not supported");
    isGood =
        isGood &&
        ((key == "descr" && (header.descr = takeString())) ||
         (key == "fortran_order" && (header.isFortranOrder = takeBool())) ||
         (key == "shape" && (header.shape = takeShape())));
  }
  if (!isGood || !header.descr || !header.isFortranOrder || !header.shape)
    return makeError("its header is not a dictionary of descr, fortran_order "
                     "and shape");
  return header;
}

static const ElementType *findType(StringRef descr) {
  if (descr == "c8" || descr == "c16")
    return ElementType::find(descr == "c8" ? "f32" : "f64");
  size_t kind = descr.empty() ? StringRef::npos : kindLetters.find(descr[0]);
  unsigned bytes;
  if (kind == StringRef::npos || !to_integer(descr.drop_front(), bytes, 10))
    return nullptr;
  return ElementType::find(Kind(kind), bytes);
}

/// Removes the header's text from the front of `contents`.
static Expected<StringRef> takeHeaderText(StringRef &contents) {
  if (!contents.consume_front(magic))
    return makeError("not a .npy file{0}",
                     contents.starts_with("PK") ? ", but a .npz archive" : "");
  unsigned version = contents.empty() ? 1 : uint8_t(contents[0]);
  if (version < 1 || version > 3)
    return makeError(".npy version {0} is unknown", version);
  size_t start = version == 1 ? 4 : 6;
  uint32_t length = 0;
  if (contents.size() >= start)
    std::memcpy(&length, contents.data() + 2, start - 2);
  if (contents.size() < start + length)
    return makeError("truncated: its header is cut short");
  StringRef text = contents.substr(start, length);
  contents = contents.substr(start + length);
  return text;
}

Expected<Array> hsaco::readNpy(StringRef contents) {
  Expected<StringRef> text = takeHeaderText(contents);
  if (!text)
    return text.takeError();
  Expected<Header> header = HeaderParser(*text).parse();
  if (!header)
    return header.takeError();
  StringRef descr = header->descr->ltrim("<>|=");
  bool isComplex = descr.starts_with("c");
  const ElementType *type = findType(descr);
  if (!type)
    return makeError("its dtype '{0}' is not supported; use bool, integers or "
                     "floats of up to 64 bits, complex64 or complex128",
                     header->descr->take_front(32));

  // Checked before anything is allocated.
  uint64_t bytes = type->bytes * (isComplex ? 2 : 1);
  std::vector<int64_t> columnMajorStrides;
  for (int64_t size : *header->shape) {
    columnMajorStrides.push_back(bytes);
    bytes = SaturatingMultiply<uint64_t>(bytes, size);
  }
  if (isComplex) {
    header->shape->push_back(2);
    columnMajorStrides.push_back(type->bytes);
  }
  if (bytes > contents.size())
    return makeError("truncated: its shape needs {0} bytes of data, and it has "
                     "{1}",
                     bytes, contents.size());
  Expected<Array> array = Array::create(*type, std::move(*header->shape));
  if (!array)
    return array;
  array->isComplex = isComplex;

  if (*header->isFortranOrder)
    array->forEachElement(columnMajorStrides, [&](char *element, int64_t at) {
      std::memcpy(element, contents.data() + at, type->bytes);
    });
  else
    copy(contents.take_front(bytes), array->data());
  if (header->descr->starts_with(">"))
    for (uint64_t at = 0; at < bytes; at += type->bytes)
      std::reverse(array->data() + at, array->data() + at + type->bytes);
  return array;
}

void hsaco::writeNpy(const Array &array, raw_ostream &out) {
  const ElementType &type = *array.type;
  ArrayRef<int64_t> shape = ArrayRef(array.shape).drop_back(array.isComplex);
  std::string header = formatv(
      "{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': ({3}{4}), }",
      type.bytes == 1 ? '|' : '<',
      array.isComplex ? 'c' : kindLetters[unsigned(type.kind)],
      type.bytes * (array.isComplex ? 2 : 1), iterator_range(shape),
      shape.size() == 1 ? "," : "");
  // The data starts on a 64-byte boundary, after the magic, version and length.
  size_t start = magic.size() + 4;
  header.resize(alignTo(start + header.size() + 1, 64) - start, ' ');
  header.back() = '\n';
  out << magic << '\1' << '\0';
  support::endian::write<uint16_t>(out, header.size(), endianness::little);
  out << header << StringRef(array.data(), array.byteCount());
}
