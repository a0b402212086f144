// Stands in for libFuzzer: runs a target on the same mutations every time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fuzz.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iterator>
#include <random>
#include <vector>

using Bytes = std::vector<uint8_t>;

static void mutate(Bytes &bytes, std::mt19937_64 &random) {
  static constexpr uint64_t edges[] = {
      0,          1,          0x7f,       0xff,  0xffff,
      0x7fffffff, 0xffffffff, 1ull << 63, ~0ull, ~7ull};
  // Files are mostly padding, so aim near a byte that means something.
  size_t at = random() % bytes.size();
  for (int tries = 0; tries < 16 && !bytes[at]; ++tries)
    at = random() % bytes.size();
  switch (random() % 16) {
  case 0:
    return bytes.resize(at + 1);
  case 1:
  case 2:
  case 3:
    std::memcpy(&bytes[at], &edges[random() % std::size(edges)],
                std::min<size_t>(1 << random() % 4, bytes.size() - at));
    return;
  case 4:
  case 5:
  case 6:
    bytes[at] = bytes[random() % bytes.size()];
    return;
  default:
    bytes[at] ^= 1 << random() % 8;
  }
}

int main(int argc, char **argv) {
  long runs = 0;
  if (argc < 3 || std::sscanf(argv[1], "-runs=%ld", &runs) != 1) {
    std::fprintf(stderr, "usage: %s -runs=COUNT SEED_FILE...\n", argv[0]);
    return 1;
  }
  std::mt19937_64 random(1);
  for (int index = 2; index < argc; ++index) {
    std::ifstream file(argv[index], std::ios::binary);
    const Bytes seed(std::istreambuf_iterator<char>(file), {});
    REQUIRE(!seed.empty());
    for (long run = 0; run < runs; ++run) {
      Bytes input = seed;
      for (long count = run % 5; count; --count)
        mutate(input, random);
      input.shrink_to_fit();
      LLVMFuzzerTestOneInput(input.data(), input.size());
    }
  }
  return 0;
}
