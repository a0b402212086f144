// Any words from a device are safe to decode, however they are cut up.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fuzz.h"
#include "Runtime/Printf.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

/// Sends `message` as the device libs do, `step` words to a packet.
static std::optional<std::string> send(ArrayRef<uint64_t> message,
                                       size_t step) {
  PrintfDecoder decoder;
  std::optional<std::string> text;
  PrintfDecoder::Payload payload = {/*begin=*/1};
  do {
    ArrayRef<uint64_t> part = message.take_front(step);
    message = message.drop_front(part.size());
    payload[0] = (payload[0] & ~uint64_t(0xe0)) | part.size() << 5 |
                 (message.empty() ? /*end=*/2 : 0);
    copy(part, payload + 1);
    REQUIRE(!errorToBool(decoder.receive(
        payload, [&](const PrintedText &printed) { text = printed.text; })));
  } while (!message.empty());
  REQUIRE(payload[0] == (text ? text->size() : uint64_t(-1)));
  return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // The input as a format and its arguments, after a control word for stdout.
  std::vector<uint64_t> message(1 + (size + 7) / 8);
  std::copy_n(data, size, reinterpret_cast<uint8_t *>(message.data() + 1));
  std::optional<PrintedText> whole = formatPrintf(message);
  REQUIRE(!whole || whole->text.size() <= maxPrintfBytes);
  REQUIRE(send(message, 1 + size % 7) ==
          (whole ? std::optional(whole->text) : std::nullopt));

  // The input as raw packets.
  PrintfDecoder decoder;
  PrintfDecoder::Payload payload;
  for (size_t at = 0; at + sizeof(payload) <= size; at += sizeof(payload)) {
    std::memcpy(payload, data + at, sizeof(payload));
    consumeError(decoder.receive(payload, [](const PrintedText &) {}));
  }
  return 0;
}
