// Block 0 writes a value and raises a flag; block 1 waits for the flag with an acquiring atomic and
// reads the value.

// RUN: %{assemble} --chip=gfx942 | FileCheck %s --check-prefix=RIGHT
// RUN: %{assemble} --chip=gfx942 --avoid-miscompiles=false | FileCheck %s --check-prefix=WRONG

// RIGHT: buffer_inv
// RIGHT: global_load_dword
// WRONG: buffer_inv
// WRONG: s_load_dword s

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" @value : memref<1xi32, #gpu.address_space<global>> = dense<0>
    memref.global "private" @flag : memref<1xi32, #gpu.address_space<global>> = dense<0>
    gpu.func @pass(%out: memref<1xi32>, %sent: i32) kernel {
      %first = arith.constant 0 : index
      %zero = arith.constant 0 : i32
      %unit = arith.constant 1 : i32
      %two = arith.constant 2 : i32
      %value = memref.get_global @value : memref<1xi32, #gpu.address_space<global>>
      %flag = memref.get_global @flag : memref<1xi32, #gpu.address_space<global>>
      %block = gpu.block_id x
      %sends = arith.cmpi eq, %block, %first : index
      scf.if %sends {
        memref.store %sent, %value[%first] : memref<1xi32, #gpu.address_space<global>>
        %old = memref.atomic_rmw addi %unit, %flag[%first] : (i32, memref<1xi32, #gpu.address_space<global>>) -> i32
      } else {
        scf.while : () -> () {
          %seen = memref.atomic_rmw addi %two, %flag[%first] : (i32, memref<1xi32, #gpu.address_space<global>>) -> i32
          %raised = arith.andi %seen, %unit : i32
          %wait = arith.cmpi eq, %raised, %zero : i32
          scf.condition(%wait)
        } do {
          scf.yield
        }
        %got = memref.load %value[%first] : memref<1xi32, #gpu.address_space<global>>
        memref.store %got, %out[%first] : memref<1xi32>
      }
      gpu.return
    }
  }
  func.func @main() {
    %first = arith.constant 0 : index
    %one = arith.constant 1 : index
    %two = arith.constant 2 : index
    %sent = arith.constant 42 : i32
    %out = gpu.alloc host_shared () : memref<1xi32>
    gpu.launch_func @kernels::@pass blocks in (%two, %one, %one) threads in (%one, %one, %one) args(%out : memref<1xi32>, %sent : i32)
    %got = memref.load %out[%first] : memref<1xi32>
    vector.print %got : i32
    return
  }
}
