// RUN: llvm-as %S/Inputs/library.ll -o %t.bc
// RUN: %{run} %s --link=%t.bc | FileCheck %s
// RUN: %{rdna3-wave64} %s --link=%t.bc --bare-pointers | FileCheck %s
// RUN: hsaco-compile %s --chip=gfx942 --link=%t.bc --emit=llvm -o - \
// RUN:   | FileCheck %s --check-prefix=KEPT --implicit-check-not=@inlined

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @from_bitcode(i32) -> i32
    func.func private @__ocml_hypot_f32(f32, f32) -> f32 attributes {llvm.emit_c_interface}
    llvm.func @__ockl_wfred_add_i32(i32) -> i32

    func.func private @fibonacci(%n: i32) -> i32 {
      %c1 = arith.constant 1 : i32
      %small = arith.cmpi sle, %n, %c1 : i32
      %result = scf.if %small -> i32 {
        scf.yield %n : i32
      } else {
        %n1 = arith.subi %n, %c1 : i32
        %n2 = arith.subi %n1, %c1 : i32
        %a = func.call @fibonacci(%n1) : (i32) -> i32
        %b = func.call @fibonacci(%n2) : (i32) -> i32
        %sum = arith.addi %a, %b : i32
        scf.yield %sum : i32
      }
      return %result : i32
    }

    func.func private @inlined(%x: i32) -> i32 {
      %twice = arith.addi %x, %x : i32
      return %twice : i32
    }

    // KEPT: define {{.*}} @never_inlined(
    func.func private @never_inlined(%data: memref<?xi32>, %x: i32) -> (i32, index) attributes {no_inline} {
      %c0 = arith.constant 0 : index
      %first = memref.load %data[%c0] : memref<?xi32>
      %twice = call @inlined(%x) : (i32) -> i32
      %total = gpu.all_reduce add %twice uniform {} : (i32) -> i32
      %sum = arith.addi %first, %total : i32
      %size = gpu.block_dim x
      return %sum, %size : i32, index
    }

    gpu.func @kernel(%data: memref<1xi32>) kernel {
      %t = gpu.thread_id x
      %n = arith.index_cast %t : index to i32
      %fibonacci = func.call @fibonacci(%n) : (i32) -> i32
      %linked = func.call @from_bitcode(%n) : (i32) -> i32
      %leg = arith.sitofp %n : i32 to f32
      %other = arith.constant 24.0 : f32
      %hypotenuse = func.call @__ocml_hypot_f32(%leg, %other) : (f32, f32) -> f32
      %lanes = llvm.call @__ockl_wfred_add_i32(%n) : (i32) -> i32
      %any = memref.cast %data : memref<1xi32> to memref<?xi32>
      %sum, %size = func.call @never_inlined(%any, %n) : (memref<?xi32>, i32) -> (i32, index)
      %c7 = arith.constant 7 : i32
      %chosen = arith.cmpi eq, %n, %c7 : i32
      scf.if %chosen {
        // CHECK: 13 777 25 45 1090 10
        gpu.printf "%d %d %g %d %d %d\n", %fibonacci, %linked, %hypotenuse, %lanes, %sum, %size
            : i32, i32, f32, i32, i32, index
      }
      gpu.return
    }
  }

  func.func @main() {
    %c1 = arith.constant 1 : index
    %c10 = arith.constant 10 : index
    %thousand = arith.constant 1000 : i32
    %data = gpu.alloc () : memref<1xi32>
    gpu.memset %data, %thousand : memref<1xi32>, i32
    gpu.launch_func @kernels::@kernel blocks in (%c1, %c1, %c1) threads in (%c10, %c1, %c1)
        args(%data : memref<1xi32>)
    return
  }
}
