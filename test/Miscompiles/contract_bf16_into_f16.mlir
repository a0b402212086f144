// A contraction of bf16 into an accumulator of f16.
// NO WORKAROUND: it is lowered this way in any case.
memref.global @a : memref<1x2xbf16> = dense<[[1.0, 2.0]]>
memref.global @b : memref<2xbf16> = dense<[3.0, 4.0]>
memref.global @c : memref<1xf16> = dense<1.0>
#product = {iterator_types = ["parallel", "reduction"], indexing_maps = [
  affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>]}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<vector<1xf16>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %a_m = memref.get_global @a : memref<1x2xbf16>
    %a = vector.load %a_m[%c0, %c0] : memref<1x2xbf16>, vector<1x2xbf16>
    %b_m = memref.get_global @b : memref<2xbf16>
    %b = vector.load %b_m[%c0] : memref<2xbf16>, vector<2xbf16>
    %c_m = memref.get_global @c : memref<1xf16>
    %c = vector.load %c_m[%c0] : memref<1xf16>, vector<1xf16>
    %r = vector.contract #product %a, %b, %c : vector<1x2xbf16>, vector<2xbf16> into vector<1xf16>
    memref.store %r, %out[] : memref<vector<1xf16>>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<vector<1xf16>>
  vector.print %result : vector<1xf16>
  return
}
