// Signatures and typed launches, with the kernels of test/Runtime/call.mlir.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support.h"

#include <numeric>

using testing::ElementsAre;
using Sizes = std::vector<int64_t>;

namespace {
class Call : public testing::Test {
protected:
  void SetUp() override {
    std::iota(matrix, matrix + 12, 0);
    ASSERT_OK(hsaco_memory_register(gpu.device, matrix, sizeof(matrix)));
  }
  hsaco_argument memref(const char *type, const void *data, Sizes sizes,
                        Sizes strides = {}) {
    int rank = sizes.size();
    kept.push_back(std::move(sizes));
    kept.push_back(std::move(strides));
    return {type, data, 4, rank, kept.end()[-2].data(), kept.back().data()};
  }
  hsaco_error *call(const char *name, uint32_t x, uint32_t y,
                    std::vector<hsaco_argument> arguments) {
    uint32_t grid[] = {1, 1, 1}, block[] = {x, y, 1};
    return hsaco_kernel_call(gpu.ordered, gpu.kernel(name), grid, block, 0,
                             arguments.size(), arguments.data());
  }

  float matrix[12], ten = 10;
  hsaco_argument factor = {"f32", &ten, 4, HSACO_VALUE};
  Gpu gpu;
  std::vector<Sizes> kept;
};
} // namespace

TEST_F(Call, KernelsDescribeThemselves) {
  ASSERT_EQ(hsaco_module_kernel_count(gpu.module), 3u);
  EXPECT_STREQ(hsaco_module_kernel_name(gpu.module, 0), "scale");
  const hsaco_kernel *kernel = gpu.kernel("mark");
  ASSERT_EQ(hsaco_kernel_parameter_count(kernel), 2u);
  hsaco_parameter parameter;
  ASSERT_OK(hsaco_kernel_parameter(kernel, 0, &parameter));
  EXPECT_EQ(parameter.kind, HSACO_PARAMETER_MEMREF);
  EXPECT_STREQ(parameter.elementType, "f32");
  EXPECT_THAT(Sizes({int64_t(parameter.rank), parameter.sizes[0],
                     parameter.strides[0], parameter.offset}),
              ElementsAre(1, 3, 4, 1000));
  ASSERT_OK(hsaco_kernel_parameter(kernel, 1, &parameter));
  EXPECT_EQ(parameter.kind, HSACO_PARAMETER_VALUE);
  EXPECT_STREQ(parameter.type, "index");
  EXPECT_REFUSED(hsaco_kernel_parameter(kernel, 2, &parameter),
                 "no parameter 2");
  uint64_t value = 0;
  ASSERT_OK(hsaco_kernel_query(kernel, "wave_size", &value));
  EXPECT_EQ(value, 64u);
  EXPECT_REFUSED(hsaco_kernel_query(kernel, "size", &value),
                 "unknown property 'size'");
}

TEST_F(Call, ViewsArePassedAsTheyAre) {
  // Rows 2 and 0 of columns 1 and 3, transposed.
  ASSERT_OK(call("scale", 2, 2,
                 {factor, memref("f32", matrix + 9, {2, 2}, {2, -8})}));
  int64_t row = 1;
  ASSERT_OK(call(
      "mark", 1, 1,
      {memref("f32", matrix + 2, {3}, {4}), {"i64", &row, 8, HSACO_VALUE}}));
  ASSERT_OK(gpu.synchronize());
  EXPECT_THAT(matrix, ElementsAre(0, 10, 2, 30, 4, 5, -1, 7, 8, 90, 10, 110));
}

TEST_F(Call, WhatDoesNotFitIsRefused) {
  auto refusal = [&](const char *name, std::vector<hsaco_argument> arguments) {
    hsaco_error *error = call(name, 1, 1, std::move(arguments));
    EXPECT_EQ(hsaco_error_get_kind(error), HSACO_ERROR_ARGUMENT);
    return messageOf(error);
  };
  hsaco_argument whole = memref("f32", matrix, {3, 4});
  float unregistered[4];
  EXPECT_THAT(refusal("scale", {factor}),
              HasSubstr("takes 2 arguments, but 1"));
  EXPECT_THAT(
      refusal("scale", {whole, whole}),
      HasSubstr(
          "argument 0: the kernel takes f32, but this is memref<3x4xf32>"));
  EXPECT_THAT(refusal("scale", {factor, factor}), HasSubstr("but this is f32"));
  EXPECT_THAT(refusal("scale", {factor, memref("i32", matrix, {3, 4})}),
              HasSubstr("memref<3x4xi32>"));
  EXPECT_THAT(refusal("scale", {factor, memref("f32", matrix, {12})}),
              HasSubstr("memref<12xf32>"));
  EXPECT_THAT(refusal("scale", {factor, memref("f32", matrix, {4, 4})}),
              HasSubstr("nor all registered"));
  EXPECT_THAT(refusal("scale", {factor, memref("f32", unregistered, {2, 2})}),
              HasSubstr("nor all registered"));
  EXPECT_THAT(
      refusal("scale", {factor, memref("f32", gpu.allocate(3), {2, 2})}),
      HasSubstr("past the end of a 12-byte buffer"));
  EXPECT_THAT(refusal("mark", {memref("f32", matrix, {3}), factor}),
              HasSubstr("argument 0"));
  EXPECT_THAT(refusal("mark", {memref("f32", matrix, {2}, {4}), factor}),
              HasSubstr("argument 0"));
  EXPECT_THAT(refusal("dense", {memref("f32", matrix, {3, 2}, {4, 1})}),
              HasSubstr("contiguous and row-major"));
  ASSERT_OK(call("dense", 1, 1, {whole}));
  ASSERT_OK(gpu.synchronize());
}
