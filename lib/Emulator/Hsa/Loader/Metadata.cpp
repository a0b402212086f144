// Reads what the checks need from a code object's metadata note.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Loader/LoadedObject.h"

#include "hsaco/Target/Error.h"
#include "llvm/BinaryFormat/MsgPackReader.h"

using namespace llvm;

namespace hsaco::emulator::hsa {
namespace {

/// Walks MessagePack without building it. A value of another type than the one
/// asked for reads as empty. (`msgpack::Document` crashes on some bad input.)
class Walker {
public:
  explicit Walker(StringRef bytes) : reader(bytes) {}
  bool failed() const { return isDamaged; }

  void skip() { skipRest(next()); }
  uint64_t number() {
    msgpack::Object value = next();
    skipRest(value);
    if (value.Kind == msgpack::Type::Int)
      return value.Int;
    return value.Kind == msgpack::Type::UInt ? value.UInt : 0;
  }
  StringRef string() {
    msgpack::Object value = next();
    skipRest(value);
    return value.Kind == msgpack::Type::String ? value.Raw : "";
  }
  /// `element` must read one value.
  void array(function_ref<void()> element) {
    repeat(msgpack::Type::Array, element);
  }
  /// `entry` must read the value of the key that it gets.
  void map(function_ref<void(StringRef)> entry) {
    repeat(msgpack::Type::Map, [&] { entry(string()); });
  }

private:
  msgpack::Object next() {
    msgpack::Object value;
    if (!isDamaged && expectedToOptional(reader.read(value)).value_or(false))
      return value;
    isDamaged = true;
    return {};
  }
  static uint64_t childCount(const msgpack::Object &value) {
    if (value.Kind == msgpack::Type::Map)
      return 2 * value.Length;
    return value.Kind == msgpack::Type::Array ? value.Length : 0;
  }
  void skipRest(const msgpack::Object &value) {
    for (uint64_t left = childCount(value); left && !isDamaged; --left)
      left += childCount(next());
  }
  void repeat(msgpack::Type kind, function_ref<void()> body) {
    msgpack::Object value = next();
    if (value.Kind != kind)
      return skipRest(value);
    for (size_t i = 0; i < value.Length && !isDamaged; ++i)
      body();
  }

  msgpack::Reader reader;
  bool isDamaged = false;
};

} // namespace

static void readArgument(Walker &walker, KernelMetadata &kernel) {
  uint64_t offset = 0;
  StringRef kind;
  walker.map([&](StringRef key) {
    if (key == ".offset")
      offset = walker.number();
    else if (key == ".value_kind")
      kind = walker.string();
    else
      walker.skip();
  });
  if (kind == "hidden_hostcall_buffer")
    kernel.hostcallBufferOffset = offset;
}

static void readKernel(Walker &walker, StringMap<KernelMetadata> &kernels) {
  KernelMetadata kernel;
  StringRef symbol;
  SmallVector<uint64_t, 3> required;
  walker.map([&](StringRef key) {
    if (key == ".symbol")
      symbol = walker.string();
    else if (key == ".name")
      kernel.name = walker.string();
    else if (key == ".kernarg_segment_size")
      kernel.kernargBytes = walker.number();
    else if (key == ".kernarg_segment_align")
      kernel.kernargAlignment = walker.number();
    else if (key == ".max_flat_workgroup_size")
      kernel.maxWorkgroupSize = walker.number();
    else if (key == ".reqd_workgroup_size")
      walker.array([&] { required.push_back(walker.number()); });
    else if (key == ".args")
      walker.array([&] { readArgument(walker, kernel); });
    else
      walker.skip();
  });
  if (required.size() == 3 && required[0])
    kernel.requiredWorkgroupSize = {{required[0], required[1], required[2]}};
  kernels[symbol] = std::move(kernel);
}

Error readMetadata(StringRef note, StringMap<KernelMetadata> &kernels) {
  Walker walker(note);
  walker.map([&](StringRef key) {
    if (key == "amdhsa.kernels")
      walker.array([&] { readKernel(walker, kernels); });
    else
      walker.skip();
  });
  return walker.failed() ? makeError("its metadata note is damaged")
                         : Error::success();
}

} // namespace hsaco::emulator::hsa
