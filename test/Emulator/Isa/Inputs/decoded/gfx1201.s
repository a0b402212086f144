s_fmac_f16 s0, s1, 0.5
// dst=s0:f16 src0=s1:f16 src1=0x3800:f16 src2=s0:f16
s_cmp_lt_f32 s0, 1.0
// flags=s132x2:mask src0=s0:f32 src1=0x3f800000:f32
s_load_i8 s0, s[2:3], s4 offset:-0x1
// dst=s0:u32 src2=s2x2:u64 src3=s4:u64 read=1 offset=-1 signed
v_s_rcp_f32 s0, -s1
// dst=s0:f32 src0=neg,s1:f32
v_cvt_f32_fp8_e64 v0, v1 byte_sel:3
// dst=v0:u32 src0=v1:u32
v_swmmac_i32_16x16x32_iu8 v[0:7], v[8:9], v[12:15], v16 index_key:1 neg_lo:[1,0,0] clamp
// dst=v0x8:u32 src0=v8x2:u32 src1=v12x4:u32 src2=v0x8:u32 src3=v16:u32
global_atomic_add_u32 v0, v1, v2, s[0:1] offset:-8388608 th:TH_ATOMIC_RETURN scope:SCOPE_DEV
// dst=v0:u32 src0=v1:u32 src1=v2:u32 src2=s0x2:u64 atomic=4 offset=-8388608
global_load_b32 v0, v[2:3], off th:TH_LOAD_NT
// dst=v0:u32 src0=v2x2:u32 read=4 offset=0
global_load_tr_b128 v[0:3], v4, s[0:1]
// dst=v0x4:u32 src0=v4:u32 src2=s0x2:u64 read=16 offset=0
