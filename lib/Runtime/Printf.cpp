// The hostcall printf service. The device's format never reaches libc.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Printf.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstdio>

using namespace llvm;
using namespace hsaco;

namespace {
/// The words of a message that are still to be used.
class Arguments {
public:
  explicit Arguments(ArrayRef<uint64_t> words) : words(words) {}

  bool empty() const { return words.empty(); }
  uint64_t takeWord() { return words.consume_front(); }
  /// Strings are inline, with their NUL, padded to whole words.
  StringRef takeString() {
    StringRef bytes(reinterpret_cast<const char *>(words.data()),
                    words.size() * sizeof(uint64_t));
    StringRef text = bytes.substr(0, bytes.find('\0'));
    words = words.drop_front(std::min(text.size() / 8 + 1, words.size()));
    return text;
  }

private:
  ArrayRef<uint64_t> words;
};

struct Conversion {
  std::string flags;
  int64_t width = 0;
  /// Negative if there is none.
  int64_t precision = -1;
  /// Of an integer argument.
  unsigned bits = 32;
  char letter = 0;
};
} // namespace

/// Reads a width or a precision.
static std::optional<int64_t> takeCount(StringRef &format,
                                        Arguments &arguments) {
  if (format.consume_front("*")) {
    if (arguments.empty())
      return std::nullopt;
    return int32_t(arguments.takeWord());
  }
  int64_t count = 0;
  for (; !format.empty() && isDigit(format[0]); format = format.drop_front())
    count = std::min<int64_t>(count * 10 + (format[0] - '0'), INT32_MAX);
  return count;
}

/// Reads what follows a '%'. Returns nothing unless it can be printed.
static std::optional<Conversion> takeConversion(StringRef &format,
                                                Arguments &arguments) {
  Conversion conversion;
  StringRef flags = format.substr(0, format.find_first_not_of("-+ #0'"));
  format = format.drop_front(flags.size());
  std::optional<int64_t> width = takeCount(format, arguments);
  std::optional<int64_t> precision =
      format.consume_front(".") ? takeCount(format, arguments) : -1;
  if (!width || !precision)
    return std::nullopt;
  conversion.width = std::abs(*width);
  conversion.precision = *precision;
  for (char flag : StringRef("-+ #0"))
    if (flags.contains(flag) || (flag == '-' && *width < 0))
      conversion.flags += flag;

  static constexpr std::pair<StringLiteral, unsigned> lengths[] = {
      {"hh", 8}, {"h", 16}, {"ll", 64}, {"l", 64},
      {"j", 64}, {"z", 64}, {"t", 64},  {"L", 64}};
  for (auto [length, bits] : lengths) {
    if (format.consume_front(length)) {
      conversion.bits = bits;
      break;
    }
  }
  if (format.empty() || arguments.empty() ||
      !StringRef("diouxXfFeEgGaAcspn").contains(format[0]))
    return std::nullopt;
  conversion.letter = format[0];
  format = format.drop_front();
  return conversion;
}

static void appendPadded(std::string &out, const Conversion &conversion,
                         StringRef text) {
  size_t padding = std::max<int64_t>(conversion.width - text.size(), 0);
  bool isLeftAligned = StringRef(conversion.flags).contains('-');
  out.append(isLeftAligned ? 0 : padding, ' ');
  out += text;
  out.append(isLeftAligned ? padding : 0, ' ');
}

template <typename Number>
static void appendNumber(std::string &out, const Conversion &conversion,
                         const char *length, Number number) {
  std::string format =
      "%" + conversion.flags + "*.*" + length + conversion.letter;
  // The longest double has 309 digits before the point.
  size_t start = out.size();
  size_t room = std::max(conversion.width, conversion.precision) + 400;
  out.resize(start + room);
  int written =
      std::snprintf(&out[start], room, format.c_str(), int(conversion.width),
                    int(conversion.precision), number);
  out.resize(start + std::max(written, 0));
}

/// False if the text would be over the limit.
static bool appendConversion(std::string &out, const Conversion &conversion,
                             Arguments &arguments) {
  constexpr int64_t limit = maxPrintfBytes;
  if (conversion.width > limit)
    return false;
  if (conversion.letter == 's') {
    StringRef text = arguments.takeString();
    appendPadded(out, conversion,
                 conversion.precision < 0
                     ? text
                     : text.take_front(conversion.precision));
    return true;
  }
  if (conversion.precision > limit)
    return false;

  uint64_t word = arguments.takeWord();
  switch (conversion.letter) {
  case 'd':
  case 'i':
    appendNumber<long long>(out, conversion, "ll",
                            SignExtend64(word, conversion.bits));
    break;
  case 'o':
  case 'u':
  case 'x':
  case 'X':
    appendNumber<unsigned long long>(out, conversion, "ll",
                                     word & maxUIntN(conversion.bits));
    break;
  case 'c':
    appendPadded(out, conversion, std::string(1, char(word)));
    break;
  case 'p':
    appendPadded(out, conversion,
                 word ? "0x" + utohexstr(word, /*LowerCase=*/true) : "(nil)");
    break;
  case 'n':
    break;
  default:
    appendNumber(out, conversion, "", bit_cast<double>(word));
  }
  return true;
}

std::optional<PrintedText> hsaco::formatPrintf(ArrayRef<uint64_t> message) {
  if (message.empty() || message[0] > 1)
    return std::nullopt;
  PrintedText printed{/*isForStderr=*/message[0] == 1};
  std::string &out = printed.text;
  Arguments arguments(message.drop_front());
  StringRef format = arguments.takeString();
  while (!format.empty()) {
    StringRef literal = format.substr(0, format.find('%'));
    out += literal;
    format = format.drop_front(literal.size());
    if (format.consume_front("%%")) {
      out += '%';
    } else if (format.consume_front("%")) {
      StringRef rest = format;
      std::optional<Conversion> conversion = takeConversion(rest, arguments);
      if (!conversion)
        out += '%';
      else if (appendConversion(out, *conversion, arguments))
        format = rest;
      else
        return std::nullopt;
    }
    if (out.size() > maxPrintfBytes)
      return std::nullopt;
  }
  return printed;
}

Error PrintfDecoder::receive(Payload &payload,
                             function_ref<void(const PrintedText &)> print) {
  constexpr uint64_t beginBit = 1, endBit = 2;
  // Well above the lanes that any GPU can hold.
  constexpr size_t maxOpenMessages = 1 << 22;
  uint64_t descriptor = payload[0];
  uint64_t id = descriptor >> 8;
  if (descriptor & beginBit) {
    if (freeIds.empty()) {
      if (messages.size() == maxOpenMessages)
        return makeError("it began too many printf messages without ending "
                         "them");
      freeIds.push_back(messages.size());
      messages.emplace_back();
    }
    id = freeIds.back();
    freeIds.pop_back();
    messages[id].isOpen = true;
    payload[0] = id << 8 | (descriptor & 0xff & ~beginBit);
  }
  if (id >= messages.size() || !messages[id].isOpen)
    return makeError("it continued a printf message that it never began");

  Message &message = messages[id];
  append_range(message.words, ArrayRef(payload + 1, descriptor >> 5 & 7));
  bool isTooLong = message.words.size() * sizeof(uint64_t) > maxPrintfBytes;
  if (!isTooLong && !(descriptor & endBit))
    return Error::success();

  std::vector<uint64_t> words = std::exchange(message, {}).words;
  freeIds.push_back(id);
  if (isTooLong)
    return makeError("a printf message is over the limit of {0} bytes",
                     maxPrintfBytes);
  std::optional<PrintedText> printed = formatPrintf(words);
  payload[0] = printed ? printed->text.size() : uint64_t(-1);
  if (printed)
    print(*printed);
  return Error::success();
}
