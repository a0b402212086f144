// A signed byte dot product in inline assembly.

// RUN: %{assemble} --chip=gfx942 | FileCheck %s --check-prefix=RIGHT
// RUN: not %{assemble} --chip=gfx1100 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: hsaco-compile %s --chip=gfx1100 --avoid-miscompiles=false -o %t.hsaco
// RUN: llvm-objdump -d %t.hsaco | FileCheck %s --check-prefix=WRONG

// RIGHT: v_dot4_i32_i8
// REFUSED: asm_signed_dot.mlir:{{[0-9:]+}} error: {{.*}} as an unsigned dot product; write 'v_dot4_i32_iu8 ... neg_lo:[1,1,0]'
// WRONG: v_dot4_i32_iu8 v{{[0-9]+}}, v{{[0-9]+}}, v{{[0-9]+}}, 0 //

memref.global "private" constant @a_values : memref<2xi32> = dense<[50201597, 16843009]>
memref.global "private" constant @b_values : memref<2xi32> = dense<[16909060, 2139160321]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %a_host = memref.get_global @a_values : memref<2xi32>
  %a_all = gpu.alloc () : memref<2xi32>
  gpu.memcpy %a_all, %a_host : memref<2xi32>, memref<2xi32>
  %b_host = memref.get_global @b_values : memref<2xi32>
  %b_all = gpu.alloc () : memref<2xi32>
  gpu.memcpy %b_all, %b_host : memref<2xi32>, memref<2xi32>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<2xi32>
    %b = memref.load %b_all[%tx] : memref<2xi32>
    %r = llvm.inline_asm "v_dot4_i32_i8 $0, $1, $2, 0", "=v,v,v" %a, %b : (i32, i32) -> i32
    memref.store %r, %out[%tx] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
