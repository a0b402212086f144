v_add_f16_e32 v0.h, v1.l, v2.h
// dst=v0.hi:f16,keep src0=v1.lo:f16 src1=v2.hi:f16
v_cndmask_b16 v0.l, v1.h, 0x3c00, s0
// dst=v0.lo:u16,keep src0=v1.hi:u16 src1=0x3c00:u16 src2=s0:mask
v_dual_fmaak_f32 v0, v1, v2, 0x41200000 :: v_dual_cndmask_b32 v1, v0, v3
// dst=v512:u32 src0=v0:u32 src1=v3:u32 src2=s106:mask
// dst=v0:f32 src0=v1:f32 src1=v2:f32 src2=0x41200000:f32
// dst=v1:u32 src0=v512:u32
v_dot4_i32_iu8 v0, v1, v2, v3 neg_lo:[1,0,0]
// dst=v0:u32 src0=v1:u32 src1=v2:u32 src2=v3:u32 src3=0x5:u32
v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7] op_sel:[0,0,1]
// dst=v0x8:u32 src0=v8x8:u32 src1=v16x8:u32 src2=v0x8:f16
ds_cmpstore_rtn_b32 v0, v1, v2, v3
// dst=v0:u32 src0=v1:u32 src1=v2:u32 src2=v3:u32 swap=4 offset=0
ds_load_addtid_b32 v0 offset:4
// dst=v0:u32 src3=s124:u32 read=4 offset=4
scratch_load_d16_hi_b16 v0, v1, s2 offset:-4
// dst=v0.hi:u32,keep src0=v1:u32 src2=s2:u64 read=2 offset=-4
s_load_b64 s[0:1], s[2:3], null
// dst=s0x2:u32 src2=s2x2:u64 src3=s142x2:u64 read=8 offset=0
