// Reverses 128 numbers through workgroup memory, but lacks a gpu.barrier.
!tile = memref<128xi32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @reverse(%values: memref<128xi32>) workgroup(%tile: !tile) kernel {
    %last = arith.constant 127 : index
    %i = gpu.thread_id x
    %mirror = arith.subi %last, %i : index
    %mine = memref.load %values[%i] : memref<128xi32>
    memref.store %mine, %tile[%i] : !tile
    %theirs = memref.load %tile[%mirror] : !tile
    memref.store %theirs, %values[%i] : memref<128xi32>
    gpu.return
  }
}
