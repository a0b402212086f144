// RUN: %{run} %s | FileCheck %s
// RUN: %{rdna} %s -O0 | FileCheck %s

#lds = #gpu.address_space<workgroup>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" @shared : memref<128xi32, #lds> = uninitialized

    // Each thread writes five buffers, and reads what the opposite thread wrote.
    // An attribution needs no address space.
    gpu.func @mirror(%out: memref<128xvector<5xi32>>)
        workgroup(%odd: memref<129xi8>)
        private(%own: memref<128xi32>) kernel {
      %c0 = arith.constant 0 : index
      %c127 = arith.constant 127 : index
      %t = gpu.thread_id x
      %opposite = arith.subi %c127, %t : index
      %v = arith.index_cast %t : index to i32
      %v2 = arith.addi %v, %v : i32
      %v3 = arith.addi %v2, %v : i32
      %v4 = arith.addi %v3, %v : i32

      %global = memref.get_global @shared : memref<128xi32, #lds>
      %local = memref.alloca() : memref<128xi32, #lds>
      %bytes = gpu.dynamic_shared_memory : memref<?xi8, #lds>
      %dynamic = memref.view %bytes[%c0][] : memref<?xi8, #lds> to memref<128xi64, #lds>
      %narrow = arith.trunci %v : i32 to i8
      %wide = arith.extui %v4 : i32 to i64
      memref.store %narrow, %odd[%t] : memref<129xi8>
      memref.store %v2, %global[%t] : memref<128xi32, #lds>
      memref.store %v3, %local[%t] : memref<128xi32, #lds>
      memref.store %wide, %dynamic[%t] : memref<128xi64, #lds>
      affine.for %i = 0 to 128 {
        memref.store %v, %own[%i] : memref<128xi32>
      }
      gpu.barrier

      %a8 = memref.load %odd[%opposite] : memref<129xi8>
      %a = arith.extui %a8 : i8 to i32
      %b = memref.load %global[%opposite] : memref<128xi32, #lds>
      %c = memref.load %local[%opposite] : memref<128xi32, #lds>
      %d64 = memref.load %dynamic[%opposite] : memref<128xi64, #lds>
      %d = arith.trunci %d64 : i64 to i32
      %e = memref.load %own[%opposite] : memref<128xi32>
      %all = vector.from_elements %a, %b, %c, %d, %e : vector<5xi32>
      memref.store %all, %out[%t] : memref<128xvector<5xi32>>
      gpu.return
    }
  }

  func.func @main() {
    %c1 = arith.constant 1 : index
    %c27 = arith.constant 27 : index
    %c128 = arith.constant 128 : index
    %bytes = arith.constant 1024 : i32
    %out = gpu.alloc host_shared () : memref<128xvector<5xi32>>
    gpu.launch_func @kernels::@mirror blocks in (%c1, %c1, %c1) threads in (%c128, %c1, %c1)
        dynamic_shared_memory_size %bytes args(%out : memref<128xvector<5xi32>>)
    %result = memref.load %out[%c27] : memref<128xvector<5xi32>>
    // CHECK: ( 100, 200, 300, 400, 27 )
    vector.print %result : vector<5xi32>
    return
  }
}
