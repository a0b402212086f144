// The tool behind device-libs.test does find what the emulator cannot run.
// REQUIRES: rocm
// RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj %s -o %t.o
// RUN: list-unsupported %t.o 32 | FileCheck %s --implicit-check-not=unsupported

v_add_f32 v0, v1, v2
// CHECK: unsupported: {{.*}} ds_gws_init is not implemented
ds_gws_init v0 gds
// CHECK: unsupported: {{.*}} buffer_load_dword is not implemented with 'tfe'
buffer_load_dword v[0:1], off, s[0:3], 0 tfe
// CHECK: gfx1030: 3 instructions
