// What the fuzz targets share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TEST_FUZZ_FUZZ_H
#define HSACO_TEST_FUZZ_FUZZ_H

#include <cstdint>
#include <cstdio>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// A property that must hold for every input, in any build.
#define REQUIRE(condition)                                                     \
  ((condition) ? void()                                                        \
               : (std::fprintf(stderr, "%s:%d: not true: %s\n", __FILE__,      \
                               __LINE__, #condition),                          \
                  std::abort()))

#endif // HSACO_TEST_FUZZ_FUZZ_H
