// Corners of floating-point arithmetic, with values that others have measured
// on hardware: the tests of AMD's rocjitsu and of tinygrad.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestKernel.h"

#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"

using namespace llvm;
using namespace hsaco::emulator;

namespace {
struct Rule {
  /// Its sources are v[4:5], v[6:7] and v[8:9], and VCC is all ones.
  const char *code;
  std::array<uint64_t, 3> sources;
  uint32_t mode;
  /// What v[2:3] ends with, having started as 0.
  uint64_t expected;
};
constexpr uint32_t saturating = 0x8003f0;
} // namespace

static void expectRules(ArrayRef<Machine> machines,
                        std::initializer_list<Rule> rules) {
  for (const Rule &rule : rules) {
    std::string code = formatv("v_mov_b32 v2, 0; v_mov_b32 v3, 0; s_mov_b32 "
                               "vcc_lo, -1; s_mov_b32 vcc_hi, -1;"
                               "s_setreg_imm32_b32 hwreg(1, 0, 24), {0};",
                               rule.mode);
    for (auto [i, source] : enumerate(rule.sources))
      code += formatv("v_mov_b32 v{0}, {1}; v_mov_b32 v{2}, {3};", 4 + 2 * i,
                      Lo_32(source), 5 + 2 * i, Hi_32(source));
    forEachHostIsa([&] {
      for (Machine machine : machines)
        EXPECT_EQ(
            utohexstr(TestKernel(machine, code + rule.code).results().back()),
            utohexstr(rule.expected))
            << machine.chip.str() << ": " << rule.code;
    });
  }
}

// clang-format off
TEST(FloatRules, LastNewtonStep) {
  expectRules({gfx1100, gfx1201}, {
    // It scales down below 2, and rounds only once.
    {"v_div_fmas_f32 v2, v4, v6, v8", {0x3e800000, 0x3f800000, 0x3fa00000}, 0x3f0, 0x1fc00000},
    {"v_div_fmas_f64 v[2:3], v[4:5], v[6:7], v[8:9]", {0x3fd0000000000000, 0x3ff0000000000000, 0x3ff4000000000000}, 0x3f0, 0x37f8000000000000},
    {"v_div_fmas_f32 v2, v4, v6, v8", {0x6d400000, 0x5d800000, 0}, 0x3f0, 0x6b400000},
    {"v_div_fmas_f32 v2, v4, v6, v8", {0x12800000, 0x12800000, 0x15a00000}, 0x3f0, 3},
    {"s_mov_b32 vcc_lo, 0; v_div_fmas_f32 v2, v4, v6, v8", {0x1234, 0x40000000, 0}, 0x3c0, 0},
  });
}

TEST(FloatRules, DivisionScaleAndFixup) {
  expectRules({gfx1100, gfx1201}, {
    {"v_div_scale_f32 v2, s10, v4, v6, v8; v_mov_b32 v3, s10", {0x40e00000, 0, 0x40e00000}, 0x3f0, 0xffffffffffc00000},
    {"v_div_scale_f64 v[10:11], s10, v[4:5], v[6:7], v[8:9]; v_mov_b32 v2, s10", {0x401c000000000000, 0, 0x401c000000000000}, 0x3f0, 0xffffffff},
    {"v_div_scale_f32 v2, s10, v4, v6, v8", {0xc400000, 0x21800000, 0xc400000}, 0x3f0, 0x2c400000},
    {"v_div_fixup_f32 v2, v4, v6, v8", {0x1234, 0x40400000, 0x40a00000}, 0x3c0, 0x1234},
    {"v_div_fixup_f32 v2, v4, v6, v8", {0x7f800000, 0x35800000, 0x7b800000}, 0x3ff, 0x7f7fffff},
    {"v_div_fixup_f16 v2.l, v4.l, v6.l, v8.l", {0x7c00, 0x0400, 0x7800}, 0x3ff, 0x7bff},
    {"v_div_fixup_f32 v2, v4, v6, v8", {0, 0x76800000, 0x8800000}, 0x3f5, 1},
  });
}

// 1 * K + 0 and 0 * 0 + K are K, which needs no hardware to know.
TEST(FloatRules, ConstantsThatLookLikeCodesOfInlineOnes) {
  expectRules({gfx1030, gfx1100, gfx1201}, {
    {"v_fmaak_f32 v2, v4, v6, 0xf8", {0, 0}, 0x3f0, 0xf8},
    {"v_fmamk_f32 v2, v4, 0x80, v6", {0x3f800000, 0}, 0x3f0, 0x80},
    {"v_fmamk_f32 v2, 0xc1, 0xc1, v6", {0, 5}, 0x3f0, 5},
  });
  expectRules({gfx1030}, {
    {"v_fmaak_f16 v2, v4, v6, 0xff", {0, 0}, 0x3f0, 0xff},
    {"v_fmamk_f16 v2, v4, 0xf0, v6", {0x3c00, 0}, 0x3f0, 0xf0},
  });
  expectRules({gfx1201}, {
    {"v_dual_fmaak_f32 v2, v4, v6, 0xf2 :: v_dual_mov_b32 v3, 0xf2", {0, 0}, 0x3f0, 0xf2000000f2},
    {"s_fmaak_f32 s10, 0, 0, 0xd0; v_mov_b32 v2, s10", {}, 0x3f0, 0xd0},
    // Its second word is 0x81, and no constant.
    {"v_dual_mov_b32 v0, 0xff000000 :: v_dual_add_nc_u32 v1, 1, v0; v_mov_b32 v2, v0", {}, 0x3f0, 0xff000000},
  });
}

TEST(FloatRules, OutputModifiers) {
  expectRules({gfx1201}, {
    {"v_add_f32_e64 v2, v4, v6 mul:2", {0x3fc00000, 0x40000000}, 0xf0, 0x40e00000},
    {"v_add_f16_e64 v2.l, v4.l, v6.l mul:2", {0x3e00, 0x4000}, 0xf0, 0x4700},
    {"v_add_f64_e64 v[2:3], v[4:5], v[6:7] div:2", {0x3ff8000000000000, 0x4000000000000000}, 0xf0, 0x3ffc000000000000},
  });
  expectRules({gfx1100}, {
    {"v_add_f32_e64 v2, v4, v6 mul:2", {0x3fc00000, 0x40000000}, 0xf0, 0x40600000},
    {"v_rcp_f32_e64 v2, v4 mul:4", {0x41000000}, 0xf0, 0x3f000000},
  });
  expectRules({gfx1100, gfx1201}, {
    // They act on the rounded result.
    {"v_mul_f16_e64 v2.l, v4.l, v6.l div:2", {0x5cb0, 0x5cb0}, 0, 0x7c00},
    {"v_fma_f16 v2.l, v4.l, v6.l, v8.l mul:4", {0x500, 0x3800, 0}, 0, 0},
    {"v_ldexp_f32 v2, v4, v6 mul:4", {0x7ec00000, 0}, 0xf, 0x7f7fffff},
  });
}

TEST(FloatRules, Denormals) {
  expectRules({gfx1100, gfx1201}, {
    {"v_mul_f32 v2, v4, v6", {0xd800000, 0x327fffff}, 0x3c0, 0},
    {"v_mul_f32 v2, v4, v6", {0xd800000, 0x327fffff}, 0x3f0, 0x800000},
    {"v_fma_dx9_zero_f32 v2, v4, v6, v8", {0xd800000, 0x30800000, 0}, 0x3f0, 0},
  });
  expectRules({gfx1201}, {
    {"v_maximum_f32 v2, v4, v6", {0x1234, 0}, 0x10, 0x1234},
    {"v_cvt_pk_rtz_f16_f32 v2, v4, v6", {0x37c00000, 0x3f800000}, 0x30, 0x3c000000},
  });
  expectRules({gfx1100}, {{"v_dot2_f32_bf16 v2, v4, v6, v8", {0x40, 0x4b00, 0}, 0x3f0, 0}});
}

TEST(FloatRules, Nans) {
  expectRules({gfx1100}, {
    {"v_add_f32 v2, v4, v6", {0x40000000, 0x7f800777}, 0xf0, 0x7f800777},
    {"v_add_f32 v2, v4, v6", {0x40000000, 0x7f800777}, 0x3f0, 0x7fc00777},
  });
  expectRules({gfx1100, gfx1201}, {
    {"v_fma_mixlo_f16 v2, v4, v6, v8", {0, 0x7f800000, 0x7fd00000}, 0x3f0, 0xfe00},
    {"v_dot2_f32_f16 v2, v4, v6, v8", {0x7e55, 0x40004000, 0}, 0x3f0, 0xffc00a3d},
  });
  expectRules({gfx1201}, {
    {"v_cvt_pk_fp8_f32 v2.l, v4, v6", {0x7fc00000, 0x3f800000}, 0x3f0, 0x38ff},
    {"v_cvt_pk_bf8_f32 v2.l, v4, v6", {0x7fc00000, 0x3f800000}, 0x3f0, 0x3cfe},
    {"v_cvt_f32_fp8 v2, v4", {0x7f}, 0x3f0, 0xffc00000},
  });
}

TEST(FloatRules, ToIntegers) {
  expectRules({gfx1201}, {
    {"v_cvt_pk_u8_f32 v2, v4, v6, v8", {0x40d80000}, 0xf3, 6},
    {"v_cvt_pk_u8_f32 v2, v4, v6, v8", {0x40d80000}, 0xf0, 7},
    {"v_cvt_floor_i32_f32 v2, v4; v_cvt_nearest_i32_f32 v3, v6", {0x7fc00000, 0xffc00000}, 0x3f0, 0x800000007fffffff},
    {"v_cvt_nearest_i32_f32 v2, v4; v_cvt_nearest_i32_f32 v3, v6", {0x4b000003, 0x3effffff}, 0x3f0, 0x800003},
  });
}

TEST(FloatRules, ClampLeavesA16BitProductAlone) {
  expectRules({gfx942, gfx1030}, {
    {"v_pk_mul_lo_u16 v2, v4, v6 clamp", {0x30400, 0x50101}, 0x3f0, 0xf0400},
    {"v_pk_mul_lo_u16 v2, v4, v6 clamp", {0xf001, 0xf001}, 0x3f0, 0xe001},
  });
  expectRules({gfx1030}, {{"v_mul_lo_u16_e64 v2, v4, v6 clamp", {0xf001, 0xf001}, 0x3f0, 0xe001}});
}

TEST(FloatRules, Fp16Overflow) {
  expectRules({gfx1201}, {
    {"v_cvt_f16_f32 v2.l, v4; v_cvt_f16_f32 v2.h, v6", {0x47800000, 0xff800000}, saturating, 0xfc007bff},
    {"v_pk_mul_f16 v2, v4, v4", {0x7c007800}, saturating, 0x7c007bff},
    {"v_rcp_f16 v2.l, v4.l", {0}, saturating, 0x7bff},
    {"v_mul_f16_e64 v2.l, v4.l, v6.l mul:2", {0x7bff, 0x3c00}, saturating, 0x7bff},
    // 1000 and -100000: the largest values are 448 and 57344.
    {"v_cvt_pk_fp8_f32 v2.l, v4, v6; v_cvt_pk_bf8_f32 v3.l, v4, v6", {0x447a0000, 0xc7c35000}, saturating, 0xfb640000fe7e},
  });
}
// clang-format on

TEST(FloatRules, TheDescriptorSetsFp16Overflow) {
  TestKernel kernel(gfx942, "v_mov_b32 v3, 0; v_cvt_f16_f32 v2, 0x47800000");
  kernel.descriptor.compute_pgm_rsrc1 |=
      amdhsa::COMPUTE_PGM_RSRC1_GFX9_PLUS_FP16_OVFL;
  EXPECT_THAT(kernel.results(), testing::Each(0x7bffu));
}
