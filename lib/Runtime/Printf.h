// Puts device printf messages together and formats them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_PRINTF_H
#define HSACO_LIB_RUNTIME_PRINTF_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace hsaco {

/// The most data in one message, and the most text that it may print.
constexpr size_t maxPrintfBytes = 16 << 20;

struct PrintedText {
  bool isForStderr = false;
  std::string text;
};

/// Formats a whole message: a control word, the format and the arguments. A
/// conversion that is malformed or has no argument left is printed as it
/// stands. Returns nothing for a bad control word or text over the limit.
std::optional<PrintedText> formatPrintf(llvm::ArrayRef<uint64_t> message);

/// Collects the messages that lanes send a few words at a time.
class PrintfDecoder {
public:
  using Payload = uint64_t[8];

  /// Takes one lane's part of a packet and leaves the reply in its first word.
  /// Calls `print` when that completes a message.
  llvm::Error receive(Payload &payload,
                      llvm::function_ref<void(const PrintedText &)> print);

private:
  struct Message {
    bool isOpen = false;
    std::vector<uint64_t> words;
  };

  /// A message's id is its index.
  std::vector<Message> messages;
  std::vector<uint64_t> freeIds;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_PRINTF_H
