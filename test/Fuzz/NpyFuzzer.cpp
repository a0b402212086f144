// Any bytes are refused, or read as an array that survives being saved.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fuzz.h"
#include "Runner/Kernel/Npy.h"

using namespace llvm;
using namespace hsaco;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::optional<Array> array =
      expectedToOptional(readNpy({reinterpret_cast<const char *>(data), size}));
  if (!array)
    return 0;
  REQUIRE(array->byteCount() <= size);
  std::string saved;
  raw_string_ostream out(saved);
  writeNpy(*array, out);
  std::optional<Array> again = expectedToOptional(readNpy(saved));
  REQUIRE(again && again->type == array->type && again->shape == array->shape);
  REQUIRE(StringRef(again->data(), again->byteCount()) ==
          StringRef(array->data(), array->byteCount()));
  return 0;
}
