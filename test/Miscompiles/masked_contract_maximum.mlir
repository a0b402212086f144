// The largest of the first N products of (-1, -2, 5) and (4, 1, 5), from -100.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %a = arith.constant dense<[-1, -2, 5]> : vector<3xi32>
    %b = arith.constant dense<[4, 1, 5]> : vector<3xi32>
    %start = arith.constant -100 : i32
    %mask = vector.create_mask %tx : vector<3xi1>
    %result = vector.mask %mask {
      vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                       iterator_types = ["reduction"], kind = #vector.kind<maxsi>}
          %a, %b, %start : vector<3xi32>, vector<3xi32> into i32
    } : vector<3xi1> -> i32
    memref.store %result, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
