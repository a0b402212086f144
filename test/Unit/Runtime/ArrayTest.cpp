// The notation of --arg and --print.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runner/Kernel/Array.h"

#include <gmock/gmock.h>

using namespace llvm;
using namespace hsaco;
using testing::HasSubstr;

/// What --print shows for an --arg, or the error.
static std::string shown(StringRef text) {
  Expected<Array> array = Array::parse(text);
  if (!array)
    return toString(array.takeError());
  std::string printed;
  raw_string_ostream out(printed);
  array->print(out);
  return printed;
}

TEST(Array, ReadsScalarsFillsAndLists) {
  EXPECT_EQ(shown("i32=7"), "7\n");
  EXPECT_EQ(shown("3xf32=0.1"), "0.1 0.1 0.1\n");
  EXPECT_EQ(shown("2x2xindex=1, -2,0x10,010"), "1 -2\n16 10\n");
  EXPECT_EQ(shown("2xf64"), "0 0\n");
  EXPECT_EQ(shown("0x4xi8=1"), "");
  EXPECT_EQ(shown("2xi1=true,0"), "1 0\n");
}

TEST(Array, KeepsTheEndsOfEachRange) {
  EXPECT_EQ(shown("2xi8=-128,255"), "-128 -1\n");
  EXPECT_EQ(shown("ui64=18446744073709551615"), "18446744073709551615\n");
  EXPECT_EQ(shown("i64=-9223372036854775808"), "-9223372036854775808\n");
  EXPECT_EQ(shown("4xf16=65504,-inf,nan,-0"), "65504 -inf nan -0\n");
  EXPECT_EQ(shown("bf16=1.01"), "1.0078125\n");
}

TEST(Array, RefusesWhatDoesNotFit) {
  for (StringRef text : {"i8=256", "i8=-129", "ui8=-1", "i1=2", "i32=1.5",
                         "f16=70000", "f32=one", "2xi32=1,", "f32=1e"})
    EXPECT_THAT(shown(text), HasSubstr("is not a value of type")) << text.str();
  EXPECT_THAT(shown("3xi32=1,2"), HasSubstr("3 elements, but 2 values"));
  EXPECT_THAT(shown("i32"), HasSubstr("no value"));
  EXPECT_THAT(shown("7"), HasSubstr("is not a type"));
  EXPECT_THAT(shown("4xfloat=0"), HasSubstr("unknown element type 'float'"));
  EXPECT_THAT(shown("4294967296x4294967296xf32=0"), HasSubstr("too large"));
}
