// Finds out which kind of host this is.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Exec/Host.h"

#include "llvm/ADT/StringRef.h"

#include <cstdlib>

using namespace llvm;
using namespace hsaco::emulator;

HostIsa hsaco::emulator::chooseHostIsa() {
#ifdef __x86_64__
  // Every processor with AVX2 has F16C, and every one with these three parts of
  // AVX-512 has its CD part.
  bool hasAvx2 = __builtin_cpu_supports("avx2") &&
                 __builtin_cpu_supports("fma") &&
                 __builtin_cpu_supports("bmi2");
  bool hasAvx512 = __builtin_cpu_supports("avx512vl") &&
                   __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512dq");
  if (hasAvx2 && StringRef(std::getenv("HSACO_EMULATOR_PORTABLE")) != "1")
    return hasAvx512 && StringRef(std::getenv("HSACO_EMULATOR_AVX512")) != "0"
               ? HostIsa::Avx512
               : HostIsa::Avx2;
#endif
  return HostIsa::Portable;
}
