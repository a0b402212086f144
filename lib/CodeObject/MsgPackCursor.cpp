// Typed, depth-limited reading of msgpack.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MsgPackCursor.h"

#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/Target/Error.h"

using namespace llvm;
using namespace hsaco;
using msgpack::Type;

void MsgPackCursor::fail(const Twine &message) {
  if (failure.empty())
    failure = message.str();
}

void MsgPackCursor::failExpecting(StringRef what) {
  if (currentKey.empty())
    fail("expected " + what);
  else
    fail("expected " + what + " for '" + currentKey.take_front(64) + "'");
}

Error MsgPackCursor::takeError() const {
  return failure.empty() ? Error::success() : makeError("{0}", failure);
}

bool MsgPackCursor::atEnd() {
  if (failure.empty() && !lookahead) {
    msgpack::Object object;
    Expected<bool> found = reader.read(object);
    if (!found)
      fail(toString(found.takeError()));
    else if (*found)
      lookahead = object;
  }
  return !failure.empty() || !lookahead;
}

msgpack::Object MsgPackCursor::next() {
  if (!atEnd())
    return *std::exchange(lookahead, std::nullopt);
  fail("it is cut short");
  msgpack::Object nothing;
  nothing.Kind = Type::Empty;
  return nothing;
}

void MsgPackCursor::repeatNested(size_t count, function_ref<void()> read) {
  if (++depth > maxMetadataDepth)
    fail("its nesting is deeper than the limit of " + Twine(maxMetadataDepth));
  for (size_t i = 0; i < count && failure.empty(); ++i)
    read();
  --depth;
}

void MsgPackCursor::readMap(function_ref<void(StringRef)> readValue) {
  msgpack::Object object = next();
  if (object.Kind != Type::Map)
    return failExpecting("a map");
  repeatNested(object.Length, [&] {
    currentKey = readLabel();
    readValue(currentKey);
  });
}

void MsgPackCursor::readArray(function_ref<void()> readElement) {
  msgpack::Object object = next();
  if (object.Kind == Type::Array)
    repeatNested(object.Length, readElement);
  else if (object.Kind != Type::Nil)
    failExpecting("an array");
}

StringRef MsgPackCursor::readString() {
  msgpack::Object object = next();
  if (object.Kind == Type::String)
    return object.Raw;
  failExpecting("a string");
  return "";
}

StringRef MsgPackCursor::readLabel() {
  msgpack::Object object = next();
  if (object.Kind == Type::Array || object.Kind == Type::Map)
    repeatNested(object.Length * (object.Kind == Type::Map ? 2 : 1),
                 [&] { skip(); });
  return object.Kind == Type::String ? object.Raw : "";
}

void MsgPackCursor::skip() { readLabel(); }

int64_t MsgPackCursor::readInteger() {
  msgpack::Object object = next();
  if (object.Kind == Type::Int)
    return object.Int;
  if (object.Kind == Type::UInt && object.UInt <= INT64_MAX)
    return object.UInt;
  failExpecting("an integer");
  return 0;
}

uint32_t MsgPackCursor::readUInt32() {
  int64_t value = readInteger();
  if (value >= 0 && value <= UINT32_MAX)
    return value;
  failExpecting("an unsigned 32-bit integer");
  return 0;
}

bool MsgPackCursor::readBool() {
  if (!atEnd() && lookahead->Kind == Type::Boolean)
    return next().Bool;
  return readInteger() != 0;
}

Error MsgPackCursor::readSection(StringRef name, int64_t formatVersion,
                                 function_ref<void(StringRef)> readValue) {
  // Linking several objects puts their records one after another.
  while (!atEnd()) {
    if (int64_t version = readInteger(); version != formatVersion)
      fail("it has format version " + Twine(version) +
           ", and this build reads version " + Twine(formatVersion));
    readMap(readValue);
  }
  if (Error error = takeError())
    return makeError("cannot read section {0}: {1}", name,
                     toString(std::move(error)));
  return Error::success();
}
