s_mov_b64 s[2:3], -1
// dst=s2x2:u64 src0=0xffffffffffffffff:u64
s_mov_b64 exec, 0x80000000
// dst=s126x2:u64 src0=0x80000000:u64
s_ashr_i64 s[0:1], 0xfffffff0, 3
// dst=s0x2:i64 src0=0xfffffffffffffff0:i64 src1=0x3:u32
s_addk_i32 s4, 0xfffe
// dst=s4:u32 src0=s4:u32 src1=0xfffffffffffffffe:u32
s_cmpk_lt_u32 ttmp9, 0xfffe
// src0=s117:u32 src1=0xfffe:u32
s_mov_b64 s[0:1], src_shared_base
// dst=s0x2:u64 src0=s134x2:u64
s_add_u32 flat_scratch_lo, vcc_hi, m0
// dst=s128:u32 src0=s107:u32 src1=s124:u32
s_cbranch_vccz 65534
// src0=s106x2:mask target=-4
s_load_dwordx8 s[8:15], s[4:5], s6 offset:0x10 glc
// dst=s8x8:u32 src2=s4x2:u64 src3=s6:u64 read=32 offset=16 coherent
s_store_dwordx2 s[8:9], s[4:5], 0x10
// src1=s8x2:u32 src2=s4x2:u64 write=8 offset=16
s_atomic_cmpswap s[8:9], s[4:5], 0x4 glc
// dst=s8:u32 src1=s8x2:u32 src2=s4x2:u64 swap=4 offset=4 coherent
v_add_f32_e32 v0, 0.15915494, v1
// dst=v0:f32 src0=0x3e22f983:f32 src1=v1:f32
v_add_f64 v[0:1], -|v[2:3]|, 0.15915494309189532 clamp div:2
// dst=v0x2:f64 src0=neg,abs,v2x2:f64 src1=0x3fc45f306dc9c882:f64 clamp scale=0.50
v_fract_f64_e32 v[0:1], 0x40490000
// dst=v0x2:f64 src0=0x4049000000000000:f64
v_mul_f32_e64 v0, neg(2.0), -4.0 mul:4
// dst=v0:f32 src0=neg,0x40000000:f32 src1=0xc0800000:f32 scale=4.00
v_add_f16_e32 v0, 0.5, v1
// dst=v0:f16 src0=0x3800:f16 src1=v1:f16
v_fma_f16 v0, v1, v2, v3 op_sel:[1,0,0,1]
// dst=v0.hi:f16,keep src0=v1.hi:f16 src1=v2:f16 src2=v3:f16
v_fmaak_f32 v0, v1, v2, 0x41200000
// dst=v0:f32 src0=v1:f32 src1=v2:f32 src2=0x41200000:f32
v_fmamk_f32 v0, v1, 0x41200000, v2
// dst=v0:f32 src0=v1:f32 src1=0x41200000:f32 src2=v2:f32
v_subrev_u32_e32 v0, s1, v2
// dst=v0:u32 src0=v2:u32 src1=s1:u32
v_addc_co_u32_e32 v0, vcc, -16, v1, vcc
// dst=v0:u32 flags=s106x2:mask src0=0xfffffffffffffff0:u32 src1=v1:u32 src2=s106x2:mask
v_mad_u64_u32 v[0:1], s[2:3], v2, 64, v[4:5]
// dst=v0x2:u64 flags=s2x2:mask src0=v2:u32 src1=0x40:u32 src2=v4x2:u64
v_cmpx_gt_i32_e32 vcc, v0, v1
// flags=s106x2:mask src0=v1:i32 src1=v0:i32
// dst=s126x2:u64 src0=s106x2:u64
v_add_u32_sdwa v0, sext(v1), v2 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1 src1_sel:BYTE_0
// dst=v0.b2:u32,keep src0=v1.hi:u32,sign src1=v2.b0:u32
v_mov_b32_dpp v0, v1 quad_perm:[1,0,3,2] row_mask:0x5 bank_mask:0x3
// dst=v0:u32 src0=v1:u32 from=1,0,3,2,5,4,7,6 enabled=0xff000000ff
v_add_f32_dpp v0, -v1, |v2| row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
// dst=v0:f32 src0=neg,v1:f32 src1=abs,v2:f32 from=255,0,1,2,3,4,5,6 enabled=0xffffffffffffffff
v_pk_fma_f16 v0, v1, 1.0, v3 op_sel:[1,0,0] op_sel_hi:[0,0,1] neg_hi:[0,0,1]
// dst=v0.lo:f16,keep src0=v1.hi:f16 src1=0x3c00.lo:f16 src2=v3.lo:f16
// dst=v0.hi:f16,keep src0=v1.lo:f16 src1=0x3c00.lo:f16 src2=neg,v3.hi:f16
v_pk_add_f32 v[0:1], v[0:1], v[2:3] op_sel:[1,0] op_sel_hi:[0,1]
// dst=v512:f32 src0=v0:f32 src1=v3:f32
// dst=v0:f32 src0=v1:f32 src1=v2:f32
// dst=v1:u32 src0=v512:u32
v_fma_mixhi_f16 v0, v1, v2, v3 op_sel:[1,0,0] op_sel_hi:[1,0,1]
// dst=v0.hi:f16,keep src0=v1.hi:f16 src1=v2:f32 src2=v3:f16
v_accvgpr_read_b32 v0, a255
// dst=v0:u32 src0=v511:u32
v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], a[16:17], 1.0
// dst=v256x16:u32 src0=v0x2:u32 src1=v272x2:u32 src2=0x3f800000:f32
v_smfmac_f32_16x16x32_f16 v[4:7], v[8:9], v[12:15], v1 abid:2
// dst=v4x4:u32 src0=v8x2:u32 src1=v12x4:u32 src2=v4x4:u32 src3=v1:u32
global_load_dwordx4 v[0:3], v[4:5], off offset:-4096 sc1
// dst=v0x4:u32 src0=v4x2:u32 read=16 offset=-4096 coherent
global_load_sbyte_d16_hi v0, v1, s[2:3] nt
// dst=v0.hi:u32 src0=v1:u32 src2=s2x2:u64 read=1 offset=0 signed
global_load_lds_dword v1, s[2:3] offset:16
// src0=v1:u32 src2=s2x2:u64 read=4 offset=16 lds
global_atomic_cmpswap_x2 v[0:1], v2, v[4:7], s[2:3] sc0
// dst=v0x2:u32 src0=v2:u32 src1=v4x4:u32 src2=s2x2:u64 swap=8 offset=0
flat_store_short_d16_hi v[0:1], v2 offset:4095
// src0=v0x2:u32 src1=v2.hi:u32 write=2 offset=4095
scratch_store_dword off, v0, s32 offset:8
// src1=v0:u32 src2=s32:u64 write=4 offset=8
buffer_load_dword v0, v[2:3], s[4:7], s8 idxen offen offset:12
// dst=v0:u32 src0=v2x2:u32 src2=s4x4:u64 src3=s8:u32 read=4 offset=12 index
buffer_atomic_add_f32 v0, off, s[4:7], 0 sc0
// dst=v0:u32 src1=v0:u32 src2=s4x4:u64 src3=0x0:u32 atomic=4 offset=0
ds_read2st64_b64 v[0:3], v4 offset0:1 offset1:255
// dst=v0x2:u32 src0=v4:u32 read=8 offset=512
// dst=v2x2:u32 src0=v4:u32 read=8 offset=130560
ds_cmpst_rtn_b32 v0, v1, v2, v3 offset:65535
// dst=v0:u32 src0=v1:u32 src1=v3:u32 src2=v2:u32 swap=4 offset=65535
ds_add_u32 v0, v1
// src0=v0:u32 src1=v1:u32 atomic=4 offset=0
