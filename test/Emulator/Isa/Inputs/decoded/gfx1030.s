s_and_saveexec_b32 s0, vcc_lo
// dst=s0:u32 src0=s106:u32
v_add_co_ci_u32_e64 v0, null, 0x12345, v1, s2
// dst=v0:u32 flags=s144x2:mask src0=0x12345:u32 src1=v1:u32 src2=s2:mask
v_cmpx_lt_f32_e64 -v0, |s1|
// flags=s126x2:mask src0=neg,v0:f32 src1=abs,s1:f32
v_mov_b32_dpp v0, v1 dpp8:[7,6,5,4,3,2,1,0] fi:1
// dst=v0:u32 src0=v1:u32 from=7,6,5,4,3,2,1,0 enabled=0xffffffff
v_mov_b32_dpp v0, v1 row_xmask:5 row_mask:0xf bank_mask:0xf
// dst=v0:u32 src0=v1:u32 from=5,4,7,6,1,0,3,2 enabled=0xffffffff
v_permlanex16_b32 v0, v1, s2, s3 op_sel:[1,0]
// dst=v0:u32 src0=v1:u32 src1=s2:u32 src2=s3:u32
v_div_fmas_f32 v0, v1, -v2, v3
// dst=v0:f32 src0=v1:f32 src1=neg,v2:f32 src2=v3:f32 src3=s106:mask
global_load_dword v0, v1, s[2:3] offset:-2048 glc dlc
// dst=v0:u32 src0=v1:u32 src2=s2x2:u64 read=4 offset=-2048 coherent
buffer_load_dword v[0:1], off, s[0:3], 0 tfe
// the instruction buffer_load_dword is not implemented with 'tfe'
ds_wrxchg2st64_rtn_b32 v[0:1], v2, v3, v4 offset1:2
// dst=v512:u32 src0=v2:u32 src1=v3:u32 swap=4 offset=0
// dst=v513:u32 src0=v2:u32 src1=v4:u32 swap=4 offset=512
// dst=v0x2:u32
