// Instructions whose result is the same in every lane, against values worked
// out from their definitions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestKernel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"

using namespace llvm;
using namespace hsaco::emulator;

namespace {
struct Case {
  const char *code;
  /// What v4 and up, and s20 and up, start with.
  std::vector<uint32_t> inputs;
  /// What v[2:3] ends with, having started as 0.
  uint64_t expected;
};

constexpr uint32_t one = 0x3f800000, two = 0x40000000, three = 0x40400000,
                   half = 0x3f000000, minus = 0x80000000, infinity = 0x7f800000,
                   quietNan = 0x7fc00000, signalingNan = 0x7f800001;
} // namespace

static void expectCase(Machine machine, const Case &test) {
  std::string code = "v_mov_b32 v2, 0; v_mov_b32 v3, 0;";
  for (auto [i, input] : enumerate(test.inputs))
    code += formatv("v_mov_b32 v{0}, {2}; s_mov_b32 s{1}, {2};", 4 + i, 20 + i,
                    input);
  SCOPED_TRACE(
      formatv("{0} wave{1}: {2}", machine.chip, machine.lanes, test.code)
          .str());
  TestKernel kernel(machine, code + test.code);
  // A partial wave takes other paths than a full one.
  for (unsigned threads : {machine.lanes, machine.lanes - 3}) {
    kernel.setThreads(threads);
    std::vector<uint64_t> results = kernel.results();
    EXPECT_EQ(utohexstr(results.front()), utohexstr(test.expected));
    EXPECT_TRUE(all_equal(results));
  }
}

/// Runs each case with the host's best lane loops, and with the portable ones.
static void expectCases(ArrayRef<Machine> machines,
                        std::initializer_list<Case> cases) {
  forEachHostIsa([&] {
    for (Machine machine : machines)
      for (const Case &test : cases)
        expectCase(machine, test);
  });
}

#define FROM_SCALAR                                                            \
  "; v_mov_b32 v2, s10; s_cselect_b32 s11, 1, 0; v_mov_b32 v3, s11"

TEST(Arithmetic, Scalar) {
  // clang-format off
  expectCases({gfx942, gfx1201}, {
    {"s_add_u32 s10, s20, s21" FROM_SCALAR, {0xffffffff, 3}, 0x100000002},
    {"s_add_i32 s10, s20, s21" FROM_SCALAR, {0x7fffffff, 1}, 0x180000000},
    {"s_sub_u32 s10, 0, 1; s_subb_u32 s10, s20, s20" FROM_SCALAR, {5}, 0x1ffffffff},
    {"s_bfe_i32 s10, s20, 0x40004" FROM_SCALAR, {0xa5}, 0x1fffffffa},
    {"s_bfe_u32 s10, s20, 0x200004" FROM_SCALAR, {0xf00000a5}, 0x10f00000a},
    {"s_lshl2_add_u32 s10, s20, 1" FROM_SCALAR, {0x40000001}, 0x100000005},
    {"s_min_i32 s10, s20, 1" FROM_SCALAR, {0xfffffffe}, 0x1fffffffe},
    {"s_mov_b32 s10, 5; s_addk_i32 s10, 0xfffe" FROM_SCALAR, {}, 3},
    {"s_andn2_b32 s10, s20, s20" FROM_SCALAR, {7}, 0},
    {"s_flbit_i32 s10, s20; v_mov_b32 v2, s10", {0xffff0000}, 16},
    {"s_wqm_b32 s10, s20" FROM_SCALAR, {0x00200801}, 0x100f00f0f},
    {"s_mov_b64 s[10:11], 0x80000000; v_mov_b32 v2, s10; v_mov_b32 v3, s11", {}, 0x80000000},
    {"s_ashr_i64 s[10:11], -16, 2; v_mov_b32 v2, s10; v_mov_b32 v3, s11", {}, uint64_t(-4)},
    {"s_mov_b32 m0, 2; s_movrels_b32 s10, s20; v_mov_b32 v2, s10", {1, 2, 3}, 3},
  });
  expectCases({gfx1201}, {
    {"s_mov_b32 s10, 1.0; s_fmac_f32 s10, s20, s21; s_cmp_gt_f32 s10, s21" FROM_SCALAR, {two, three}, 0x140e00000},
    {"s_cvt_hi_f32_f16 s10, s20; v_mov_b32 v2, s10", {0x42003c00}, three},
    {"s_add_f16 s10, s20, 1.0; v_mov_b32 v2, s10", {0xffff4000}, 0x4200},
    {"v_s_rcp_f32 s10, -s20; v_mov_b32 v2, s10", {two}, minus | half},
  });
  // clang-format on
}

TEST(Arithmetic, Integer) {
  // clang-format off
  expectCases({gfx942, gfx1030, gfx1201Wide}, {
    {"v_mul_hi_i32 v2, v4, v5; v_mul_hi_u32 v3, v4, v5", {0xfffffffe, 3}, 0x2ffffffff},
    {"v_mad_i32_i24 v2, v4, v5, 1", {0x12ffffff, 5}, 0xfffffffc},
    {"v_mad_u64_u32 v[2:3], VCC, v4, v4, v[6:7]", {0xffffffff, 0, 1, 1}, 0xffffffff00000002},
    {"v_mad_i64_i32 v[2:3], VCC, v4, 3, -1", {0xfffffffe}, uint64_t(-7)},
    {"v_sub_co_u32 v2, VCC, v4, v5; v_cndmask_b32 v3, 0, 9, VCC", {1, 2}, 0x9ffffffff},
    {"v_alignbit_b32 v2, v4, v5, 8; v_alignbit_b32 v3, v4, v5, 32", {0x11223344, 0x55667788}, 0x5566778844556677},
    {"v_perm_b32 v2, v4, v5, v6", {0x11223344, 0x55668788, 0x0d0c0806}, 0xff00ff22},
    {"v_bfe_i32 v2, v4, 28, 8; v_bfe_u32 v3, v4, 4, 0", {0x90000000}, 0xfffffff9},
    {"v_med3_i32 v2, v4, 7, -3; v_med3_u32 v3, v4, 7, -3", {0xffffff00}, 0xffffff00fffffffd},
    {"v_ashrrev_i64 v[2:3], 36, v[4:5]", {0, minus}, 0xfffffffff8000000},
    {"v_ffbh_u32 v2, 0; v_ffbl_b32 v3, v4", {0x500}, 0x8ffffffff},
    {"v_cmp_lt_i64 VCC, -1, v[4:5]; v_cndmask_b32 v2, 1, 2, VCC", {0, 1}, 2},
    {"v_sad_u8 v2, v4, v5, 1; v_msad_u8 v3, v4, v5, 1", {0x01020a04, 0x04000203}, 0xd0000000f},
    {"v_pk_add_u16 v2, v4, v5 clamp; v_pk_sub_i16 v3, v4, v5 clamp", {0x8000fff0, 0x00010020}, 0x8000ffd08001ffff},
    {"v_pk_mad_u16 v2, v4, v4, v4 clamp", {0xffff0002}, 0xffff0006},
    {"v_mov_b32 v2, v4; v_pk_add_u16 v2, v2, 0 op_sel:[1,0] op_sel_hi:[0,0]", {0x11112222}, 0x22221111},
    {"v_dot4_u32_u8 v2, v4, v5, 1; v_dot8_u32_u4 v3, v4, v5, -1 clamp", {0x010203ff, 0x01010102}, 0xffffffff00000205},
    {"v_swap_b32 v4, v5; v_mov_b32 v2, v4; v_mov_b32 v3, v5", {1, 2}, 0x100000002},
  });
  expectCases({gfx950}, {
    {"v_add_u32 v2, v4, v4 clamp; v_add_i32 v3, v4, v4 clamp", {0x80000001}, 0x80000000ffffffff},
    {"v_add_co_u32 v2, vcc, v4, v4; v_addc_co_u32 v3, vcc, 1, v5, vcc", {0x80000001, 5}, 0x700000002},
    {"v_bitop3_b32 v2, v4, v5, v6 bitop3:0xca", {0xf0, 0xcc, 0xaa}, 0xca},
    {"v_dot4_i32_i8 v2, v4, v5, 1; v_dot2c_i32_i16 v3, v4, v5", {0x000003ff, 0x00000102}, 0x000406fe00000002},
    {"v_accvgpr_write_b32 a4, 7; v_accvgpr_read_b32 v2, a4; v_mov_b32 v3, v4", {9}, 0x900000007},
    {"s_set_gpr_idx_on 2, gpr_idx(SRC0); v_mov_b32 v2, v4; s_set_gpr_idx_off; v_mov_b32 v3, v4", {1, 2, 3}, 0x100000003},
    {"v_pk_mov_b32 v[2:3], v[4:5], v[6:7] op_sel:[1,0]", {1, 2, 3, 4}, 0x300000002},
  });
  expectCases({gfx1100}, {
    {"v_dot4_i32_iu8 v2, v4, v4, 0 neg_lo:[1,0,0]", {0xff}, uint32_t(-255)},
    {"v_mov_b32 v2, 1; v_mov_b32 v3, 2; v_dual_mov_b32 v2, v3 :: v_dual_mov_b32 v3, v2", {}, 0x100000002},
    {"v_dual_mov_b32 v2, v4 :: v_dual_add_nc_u32 v3, 1, v2", {7}, 0x100000007},
    {"s_mov_b32 m0, 1; v_movreld_b32 v2, v4; v_movrels_b32 v2, v4", {5, 6}, 0x500000006},
  });
  // clang-format on
}

TEST(Arithmetic, PartsOfRegisters) {
  // clang-format off
  expectCases({gfx942}, {
    {"v_mov_b32 v2, -1; v_add_u16 v2, v4, v4", {0x12340001}, 2},
    {"v_mov_b32 v2, -1; v_mad_u16 v2, v4, 2, 1 op_sel:[1,0,0,0]", {0x00030001}, 0xffff0007},
  });
  expectCases({gfx1030}, {{"v_mov_b32 v2, -1; v_add_nc_u16 v2, v4, v4", {0x12340001}, 0xffff0002}});
  expectCases({gfx942, gfx1030}, {
    {"v_mov_b32 v2, v5; v_mov_b32_sdwa v2, sext(v4) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1", {0x8000, 0x12345678}, 0xff805678},
    {"v_mov_b32_sdwa v2, v4 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_3", {0x81000000}, 0xffff8100},
    {"v_subrev_f16_sdwa v2, -v4, v4 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_0", {0x40003c00}, 0x42000000},
  });
  expectCases({gfx1100, gfx1201Wide}, {
    {"v_mov_b32 v2, v4; v_add_f16 v2.h, v4.l, v4.h", {0x40003c00}, 0x42003c00},
    {"v_mov_b32 v2, v4; v_fmac_f16 v2.h, v4.h, v4.h", {0x40003c00}, 0x46003c00},
    {"v_mov_b32 v2, v4; v_swap_b16 v2.l, v2.h", {0x11112222}, 0x22221111},
    {"v_cmp_gt_i16 VCC, v4.h, v4.l; v_cndmask_b16 v2.h, 1, -v4.h, VCC", {0x0001ffff}, 0x80010000},
  });
  // clang-format on
}

TEST(Arithmetic, Float) {
  // clang-format off
  expectCases({gfx90a, gfx1030Wide, gfx1201}, {
    {"v_fma_f32 v2, -v4, |v5|, 0.5", {two, minus | three}, 0xc0b00000},
    {"v_add_f64 v[2:3], 4.0, -v[4:5]", {0, 0x3ff00000}, 0x4008000000000000},
    {"v_floor_f64 v[2:3], 0x40090000", {}, 0x4008000000000000},
    {"v_mul_f64 v[2:3], 0.15915494309189532, 1.0", {}, 0x3fc45f306dc9c882},
    {"v_min_f32 v2, 0, v4; v_max_f32 v3, v5, v6", {minus, quietNan, two}, 0x4000000080000000},
    {"v_add_f32 v2, v4, v4 clamp; v_add_f32 v3, v5, v5 clamp", {two, quietNan}, one},
    {"v_cvt_i32_f32 v2, v4; v_cvt_u32_f32 v3, v5", {infinity, minus | two}, 0x7fffffff},
    {"v_cvt_f32_u32 v2, v4; v_cvt_f32_ubyte2 v3, v5", {0xffffff7f, 0x00030000}, 0x404000004f7fffff},
    {"v_rndne_f32 v2, v4; v_fract_f32 v3, v5", {0x40200000, 0x80000001}, 0x3f7fffff40000000},
    {"v_frexp_mant_f32 v2, v4; v_frexp_exp_i32_f32 v3, v4", {3}, 0xffffff6d3f400000},
    {"v_ldexp_f32 v2, v4, v5", {three, uint32_t(-150)}, 2},
    {"v_rcp_f32 v2, v4; v_exp_f32 v3, v5", {1, three}, 0x410000007f800000},
    {"v_sin_f32 v2, v4; v_cos_f32 v3, 0.5", {0x3e800000}, 0xbf8000003f800000},
    {"v_trig_preop_f64 v[2:3], 1.0, 0", {}, 0x3fe45f306dc9c882},
    {"v_cmp_class_f32 VCC, v4, 16; v_cndmask_b32 v2, 1, 2, VCC", {minus | 1}, 2},
    {"v_cmp_nge_f32 VCC, v4, v4; v_cndmask_b32 v2, 1, 2, VCC", {quietNan}, 2},
    {"v_cvt_pkrtz_f16_f32 v2, v4, v5", {0x3f803fff, 0x7f000000}, 0x7bff3c01},
    {"v_pk_fma_f16 v2, v4, v4, 1.0 op_sel_hi:[1,1,0] neg_hi:[1,0,0]", {0x42004000}, 0xc8004500},
    {"v_fma_mix_f32 v2, v4, v5, 1.0 op_sel:[1,0,0] op_sel_hi:[1,0,1]", {0x40000000, three}, 0x40e00000},
    {"v_dot2_f32_f16 v2, v4, v4, 1.0 neg_hi:[1,0,0]", {0x42004000}, 0xc0800000},
  });
  expectCases({gfx942}, {
    {"v_max_f32 v2, v4, v5", {signalingNan, two}, signalingNan | quietNan},
    {"v_cvt_f16_f32 v2, v4; v_cvt_f16_f32 v3, v5", {0x477ff000, 0x33000001}, 0x100007c00},
    // Rounding the exact sum to f32 first would make it a tie.
    {"v_fma_f16 v2, v4, v5, v6", {0x3e00, 0x3c03, 0x0001}, 0x3e05},
    {"v_pk_mul_f32 v[2:3], v[4:5], s[20:21] op_sel:[1,0] op_sel_hi:[0,0]", {two, three}, 0x4080000040c00000},
  });
  expectCases({gfx1201}, {
    {"v_max_num_f32 v2, v4, v5; v_maximum_f32 v3, v6, v5", {signalingNan, two, quietNan}, 0x7fc0000040000000},
  });
  // clang-format on
}

TEST(Arithmetic, DivisionEqualsTheHosts) {
  std::string divide =
      "v_div_scale_f32 v6, s[10:11], v5, v5, v4; v_rcp_f32 v7, v6; "
      "v_div_scale_f32 v8, vcc, v4, v5, v4;"
      "v_fma_f32 v9, -v6, v7, 1.0; v_fmac_f32 v7, v9, v7; v_mul_f32 v9, v8, "
      "v7; v_fma_f32 v10, -v6, v9, v8; v_fmac_f32 v9, v10, v7;"
      "v_fma_f32 v6, -v6, v9, v8; v_div_fmas_f32 v6, v6, v7, v9; "
      "v_div_fixup_f32 v2, v6, v5, v4";
  // Between them, these are scaled in every way.
  const uint32_t values[] = {3,     0x00ffffff, 0x0b400001,
                             three, 0x43000000, 0x7f7fffff};
  for (uint32_t a : values)
    for (uint32_t b : values)
      expectCase(gfx942,
                 {divide.c_str(),
                  {a, b},
                  bit_cast<uint32_t>(bit_cast<float>(a) / bit_cast<float>(b))});
}

TEST(Arithmetic, FloatModes) {
  // clang-format off
  expectCases({gfx942, gfx1100}, {
    {"v_add_f32 v2, v4, v4; s_setreg_imm32_b32 hwreg(1, 4, 2), 0; v_add_f32 v3, v4, v4", {1}, 2},
    {"s_setreg_imm32_b32 hwreg(1, 4, 2), 1; v_mul_f32 v2, v4, v5; v_mul_f32 v3, 0.5, v6", {1, 0x4b000000, 0x80800000}, 0x8000000000800000},
    {"s_setreg_imm32_b32 hwreg(1, 0, 2), 1; v_add_f32 v2, 1.0, v4; s_setreg_imm32_b32 hwreg(1, 0, 2), 2; v_sub_f32 v3, 1.0, v4", {1}, 0x3f7fffff3f800001},
    {"s_setreg_imm32_b32 hwreg(1, 2, 2), 1; v_add_f64 v[2:3], 1.0, v[4:5]", {1, 0}, 0x3ff0000000000001},
    {"s_setreg_imm32_b32 hwreg(1, 0, 4), 10; v_cvt_f32_u32 v2, 0; v_rndne_f32 v3, v4", {0x3fe00000}, 0x4000000000000000},
    {"s_setreg_imm32_b32 hwreg(1, 0, 10), 0; v_add_f32 v2, v4, v4 mul:4", {one}, 0x41000000},
  });
  expectCases({gfx1030}, {
    {"s_round_mode 12; v_cvt_f16_f32 v2, v4; s_denorm_mode 3; v_cvt_f32_f16 v3, 1", {0x7f000000}, 0x7bff},
  });
  // clang-format on
}

TEST(Arithmetic, SmallFloats) {
  // clang-format off
  expectCases({gfx942}, {
    {"v_cvt_pk_fp8_f32 v2, v4, v5 op_sel:[0,0,1]; v_cvt_pk_bf8_f32 v3, v4, v6", {one, 0x43700000, minus}, 0x000000407f400000},
    {"v_cvt_pk_f32_fp8_sdwa v[2:3], v4 src0_sel:WORD_1", {0x01c80000}, 0x3a800000c0000000},
  });
  expectCases({gfx950}, {
    {"v_cvt_pk_fp8_f32 v2, v4, v5; v_cvt_pk_bf8_f32 v3, v4, v6", {one, 0x43e00000, 0x7f000000}, 0x00007c3c00007e38},
    {"v_cvt_sr_fp8_f32 v2, v4, -1 op_sel:[0,0,1,0]; v_cvt_sr_fp8_f32 v3, v4, 0", {0x3f810000}, 0x3800003900},
    {"v_cvt_pk_bf16_f32 v2, v4, v5; v_cvt_pk_f16_f32 v3, v6, 2.0", {0x3f808000, 0x3f818000, one}, 0x40003c003f823f80},
    {"v_cvt_scalef32_pk_f32_fp4 v[2:3], v4, 2.0 op_sel:[1,0,0]", {0xf100}, 0xc14000003f800000},
    {"v_cvt_scalef32_pk_fp8_f32 v2, v4, v5, 2.0 op_sel:[0,0,0,1]", {two, one}, 0x30380000},
  });
  expectCases({gfx1201}, {
    {"v_cvt_f32_fp8_e64 v2, v4 byte_sel:2; v_cvt_f32_bf8_e64 v3, v4 byte_sel:1", {0x00387c00}, 0x7f8000003f800000},
    {"v_cvt_pk_fp8_f32 v2.h, v4, v5", {one, two}, 0x40380000},
    {"v_dot4_f32_fp8_bf8 v2, v4, v5, 1.0", {0x38, 0x40}, three},
  });
  // clang-format on
}

TEST(Arithmetic, CarriesWithClamp) {
  // clang-format off
  expectCases({gfx942}, {
    {"s_mov_b64 vcc, -1; v_addc_co_u32 v2, s[10:11], v4, v5, vcc clamp; v_cndmask_b32 v3, 0, 1, s[10:11]", {0xfffffffe, 1}, 0x1ffffffff},
    {"s_mov_b64 vcc, -1; v_addc_co_u32 v2, s[10:11], v4, v5, vcc clamp; v_cndmask_b32 v3, 0, 1, s[10:11]", {5, 1}, 7},
    {"s_mov_b64 vcc, -1; v_subb_co_u32 v2, s[10:11], v4, v4, vcc clamp; v_cndmask_b32 v3, 0, 1, s[10:11]", {5}, 0x100000000},
    {"v_mad_u64_u32 v[2:3], s[10:11], v4, v4, -1 clamp", {2}, 0xffffffffffffffff},
    {"v_mad_i64_i32 v[2:3], s[10:11], v6, v7, v[4:5] clamp", {0, 0x80000000, 0xffffffff, 1}, 0x8000000000000000},
    {"v_mad_i64_i32 v[2:3], s[10:11], v6, v7, v[4:5] clamp", {0xffffffff, 0x7fffffff, 1, 1}, 0x7fffffffffffffff},
    {"v_mad_i64_i32 v[2:3], s[10:11], v4, v5, 1 clamp", {0xfffffffe, 3}, 0xfffffffffffffffb},
  });
  // clang-format on
}

TEST(Arithmetic, VectorSkipLeavesOutOnlyVectorInstructions) {
  // clang-format off
  expectCases({gfx906, gfx942}, {
    {"s_setvskip s20, 2; v_mov_b32 v2, 1; global_load_dword v2, v[2:3], off; s_mov_b32 s10, 9; s_setvskip 0, 0; v_mov_b32 v3, s10", {4}, 0x900000000},
    {"s_setvskip s20, 1; v_mov_b32 v2, 1; s_setvskip 0, 0", {4}, 1},
    {"s_mov_b32 s10, 3; again: s_setvskip s10, 0; v_pk_add_u16 v2, v2, 1; s_sub_u32 s10, s10, 1; s_cbranch_scc0 again; s_setreg_imm32_b32 hwreg(1, 28, 1), 0", {}, 2},
  });
  // clang-format on
}

TEST(Arithmetic, ReadFirstLaneMayWriteM0) {
  // v_readfirstlane_b32 m0, v4, which LLVM no longer assembles.
  expectCases({gfx942}, {{".long 0x7ef80504; v_mov_b32 v2, m0", {77}, 77}});
}

TEST(Arithmetic, NewerAndOlderChips) {
  expectCases({gfx1151}, {{"s_fmac_f32 s20, s21, s21; v_mov_b32 v2, s20",
                           {one, two},
                           0x40a00000}});
  expectCases(
      {gfx908},
      {{"v_accvgpr_write_b32 a31, v4; v_accvgpr_read_b32 v2, a31", {7}, 7}});
}
