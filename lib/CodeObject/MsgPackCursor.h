// Reads msgpack in one pass, without building a tree.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CODEOBJECT_MSGPACKCURSOR_H
#define HSACO_LIB_CODEOBJECT_MSGPACKCURSOR_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/BinaryFormat/MsgPackReader.h"

#include <string>

namespace hsaco {

/// Each `read` consumes one value. After the first failure they all do nothing
/// and return empty values, so a caller checks once, with `takeError`.
class MsgPackCursor {
public:
  explicit MsgPackCursor(llvm::StringRef bytes) : reader(bytes) {}

  /// `readValue` reads or skips the value of each key.
  void readMap(llvm::function_ref<void(llvm::StringRef key)> readValue);
  void readArray(llvm::function_ref<void()> readElement);
  llvm::StringRef readString();
  /// A string, or empty for a value of any other type. LLVM's assembler turns
  /// names such as `n` and `y` into booleans.
  llvm::StringRef readLabel();
  int64_t readInteger();
  uint32_t readUInt32();
  bool readBool();
  void skip();

  /// Whether there is no further value, or reading has failed.
  bool atEnd();
  void fail(const llvm::Twine &message);
  llvm::Error takeError() const;

  /// Reads all of one of our own sections: records of a version and a map.
  llvm::Error
  readSection(llvm::StringRef name, int64_t formatVersion,
              llvm::function_ref<void(llvm::StringRef key)> readValue);

private:
  llvm::msgpack::Object next();
  void failExpecting(llvm::StringRef what);
  void repeatNested(size_t count, llvm::function_ref<void()> read);

  llvm::msgpack::Reader reader;
  std::optional<llvm::msgpack::Object> lookahead;
  llvm::StringRef currentKey;
  unsigned depth = 0;
  std::string failure;
};

} // namespace hsaco

#endif // HSACO_LIB_CODEOBJECT_MSGPACKCURSOR_H
