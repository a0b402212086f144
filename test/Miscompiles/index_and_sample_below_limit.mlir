// A loop ends when its next index or a sample reaches a limit, or at a count that it reloads.
memref.global "private" constant @values : memref<3xi32> = dense<[100, 10, -3]>
func.func @work(%in: memref<3xi32>, %out: memref<1xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2147483647 = arith.constant 2147483647 : i32
  %limit = memref.load %in[%c1] : memref<3xi32>
  %any = arith.cmpi sgt, %limit, %k0 : i32
  cf.cond_br %any, ^head(%k0 : i32), ^done
^head(%i: i32):
  memref.store %i, %out[%c0] : memref<1xi32>
  %end = arith.addi %i, %k1 overflow<nsw> : i32
  %inside = arith.cmpi slt, %end, %limit : i32
  %sample = memref.load %in[%c2] : memref<3xi32>
  %below = arith.cmpi slt, %sample, %limit : i32
  %both = arith.andi %inside, %below : i1
  cf.cond_br %both, ^latch, ^done
^latch:
  %next = arith.addi %i, %k1 overflow<nsw> : i32
  %raw = memref.load %in[%c0] : memref<3xi32>
  %n = arith.andi %raw, %k2147483647 : i32
  %more = arith.cmpi ult, %i, %n : i32
  cf.cond_br %more, ^head(%next : i32), ^done
^done:
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<3xi32>
  %in = gpu.alloc host_shared () : memref<3xi32>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.memcpy %in, %values : memref<3xi32>, memref<3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<3xi32>, memref<1xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<3xi32>, memref<3xi32>
  func.call @work(%in, %out) : (memref<3xi32>, memref<1xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
