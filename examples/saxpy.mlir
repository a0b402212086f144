// y = a * x + y on eight numbers, with a thread for each.
memref.global "private" constant @xs : memref<8xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %a = arith.constant 10.0 : f32
  %half = arith.constant 0.5 : f32

  %xs = memref.get_global @xs : memref<8xf32>
  %x = gpu.alloc () : memref<8xf32>
  %y = gpu.alloc () : memref<8xf32>
  gpu.memcpy %x, %xs : memref<8xf32>, memref<8xf32>
  gpu.memset %y, %half : memref<8xf32>, f32

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%i, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %xi = memref.load %x[%i] : memref<8xf32>
    %yi = memref.load %y[%i] : memref<8xf32>
    %sum = math.fma %a, %xi, %yi : f32
    memref.store %sum, %y[%i] : memref<8xf32>
    gpu.terminator
  }

  %result = memref.alloca() : memref<8xf32>
  gpu.memcpy %result, %y : memref<8xf32>, memref<8xf32>
  %values = vector.load %result[%c0] : memref<8xf32>, vector<8xf32>
  vector.print str "10 * (1, 2, ..., 8) + 0.5 = "
  vector.print %values : vector<8xf32>
  gpu.dealloc %x : memref<8xf32>
  gpu.dealloc %y : memref<8xf32>
  return
}
