v_bitop3_b32 v0, v1, v2, v3 bitop3:0xca
// dst=v0:u32 src0=v1:u32 src1=v2:u32 src2=v3:u32 src3=0xca:u32
v_cvt_f32_bf16_e32 v0, 1.0
// dst=v0:f32 src0=0x3f80:bf16
v_cvt_scalef32_pk_fp4_f32 v0, v1, v2, 2.0 op_sel:[0,0,1,1]
// dst=v0:u32 src0=v1:f32 src1=v2:f32 src3=0x40000000:f32
v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[8:13], 0 cbsz:4 blgp:2
// dst=v0x4:u32 src0=v4x4:u32 src1=v8x6:u32 src2=0x0:f32
ds_read_b96_tr_b6 v[0:2], v3 offset:96
// dst=v0x3:u32 src0=v3:u32 read=12 offset=96
buffer_load_dwordx4 v1, s[4:7], 0 offen lds
// src0=v1:u32 src2=s4x4:u64 src3=0x0:u32 read=16 offset=0 lds
