// Converts the bit patterns on standard input with APFloat, one 64-bit word
// each.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/FPEnv.h"

#include <cstdio>

using namespace llvm;

static const fltSemantics &semanticsOf(StringRef name) {
  return *StringSwitch<const fltSemantics *>(name)
              .Case("f64", &APFloat::IEEEdouble())
              .Case("f32", &APFloat::IEEEsingle())
              .Case("f16", &APFloat::IEEEhalf())
              .Case("bf16", &APFloat::BFloat())
              .Case("f8E5M2", &APFloat::Float8E5M2())
              .Case("f8E5M2FNUZ", &APFloat::Float8E5M2FNUZ())
              .Case("f8E4M3", &APFloat::Float8E4M3())
              .Case("f8E4M3FN", &APFloat::Float8E4M3FN())
              .Case("f8E4M3FNUZ", &APFloat::Float8E4M3FNUZ())
              .Case("f8E4M3B11FNUZ", &APFloat::Float8E4M3B11FNUZ())
              .Case("f8E3M4", &APFloat::Float8E3M4())
              .Case("f8E8M0FNU", &APFloat::Float8E8M0FNU())
              .Case("f6E3M2FN", &APFloat::Float6E3M2FN())
              .Case("f6E2M3FN", &APFloat::Float6E2M3FN())
              .Case("f4E2M1FN", &APFloat::Float4E2M1FN());
}

/// The arguments are the two types, and a rounding mode as in LLVM IR.
int main(int, char **argv) {
  const fltSemantics &from = semanticsOf(argv[1]), &to = semanticsOf(argv[2]);
  RoundingMode mode = *convertStrToRoundingMode(argv[3]);
  for (uint64_t bits; std::fread(&bits, sizeof(bits), 1, stdin);) {
    APFloat value(from, APInt(APFloat::getSizeInBits(from), bits));
    bool losesInfo = false;
    // E8M0's NaN has no payload, and would be converted to an infinity.
    if (value.isNaN())
      value = APFloat::getNaN(to);
    value.convert(to, mode, &losesInfo);
    bits = value.bitcastToAPInt().getZExtValue();
    std::fwrite(&bits, sizeof(bits), 1, stdout);
  }
}
