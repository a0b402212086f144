// Kernel signatures as msgpack. docs/code-objects.md describes the format.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Signature.h"
#include "MsgPackCursor.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"

using namespace llvm;
using namespace hsaco;

static constexpr int64_t formatVersion = 1;
/// In the order of `ArgumentSignature::Kind`.
static constexpr StringLiteral kindNames[] = {"value", "pointer", "memref"};

static void writeArgument(msgpack::Writer &writer,
                          const ArgumentSignature &argument) {
  auto field = [&](StringRef key, auto value) {
    writer.write(key);
    writer.write(value);
  };
  auto list = [&](StringRef key, ArrayRef<int64_t> values) {
    writer.write(key);
    writer.writeArraySize(values.size());
    for (int64_t value : values)
      writer.write(value);
  };
  writer.writeMapSize(7);
  field("kind", StringRef(kindNames[unsigned(argument.kind)]));
  field("type", StringRef(argument.type));
  field("element", StringRef(argument.elementType));
  field("lanes", int64_t(argument.vectorLength));
  list("shape", argument.shape);
  list("strides", argument.strides);
  field("offset", argument.offset);
}

std::string hsaco::encodeSignatures(ArrayRef<KernelSignature> kernels) {
  std::string bytes;
  raw_string_ostream out(bytes);
  msgpack::Writer writer(out);
  writer.write(formatVersion);
  writer.writeMapSize(kernels.size());
  for (const KernelSignature &kernel : kernels) {
    writer.write(StringRef(kernel.name));
    writer.writeArraySize(kernel.arguments.size());
    for (const ArgumentSignature &argument : kernel.arguments)
      writeArgument(writer, argument);
  }
  return bytes;
}

static ArgumentSignature readArgument(MsgPackCursor &cursor) {
  ArgumentSignature argument;
  StringRef kind;
  auto readList = [&](std::vector<int64_t> &values) {
    cursor.readArray([&] { values.push_back(cursor.readInteger()); });
  };
  cursor.readMap([&](StringRef key) {
    if (key == "kind")
      kind = cursor.readString();
    else if (key == "type")
      argument.type = cursor.readString();
    else if (key == "element")
      argument.elementType = cursor.readString();
    else if (key == "lanes")
      argument.vectorLength = cursor.readUInt32();
    else if (key == "shape")
      readList(argument.shape);
    else if (key == "strides")
      readList(argument.strides);
    else if (key == "offset")
      argument.offset = cursor.readInteger();
    else
      cursor.skip();
  });
  if (const auto *found = find(kindNames, kind); found != std::end(kindNames))
    argument.kind = ArgumentSignature::Kind(found - kindNames);
  else
    cursor.fail("unknown argument kind '" + kind + "'");
  return argument;
}

Expected<std::vector<KernelSignature>>
hsaco::decodeSignatures(StringRef section) {
  std::vector<KernelSignature> kernels;
  MsgPackCursor cursor(section);
  auto readKernel = [&](StringRef name) {
    KernelSignature &kernel = kernels.emplace_back();
    kernel.name = name;
    cursor.readArray([&] { kernel.arguments.push_back(readArgument(cursor)); });
  };
  if (Error error =
          cursor.readSection(signatureSection, formatVersion, readKernel))
    return error;
  return kernels;
}
