// An inner and an outer loop share their header, and a test in the inner one is used after it.
// SHOWS WITH: --chip=gfx1100 --opt-level=3
memref.global "private" constant @a_values : memref<16xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 16 : index
  %a_host = memref.get_global @a_values : memref<16xi32>
  %a_all = gpu.alloc host_shared () : memref<16xi32>
  gpu.memcpy %a_all, %a_host : memref<16xi32>, memref<16xi32>
  %out = gpu.alloc host_shared () : memref<16xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%i] : memref<16xi32>
    %zero = arith.constant 0 : i32
    %unit = arith.constant 1 : i32
    %four = arith.constant 4 : i32
    %seven = arith.constant 7 : i32
    %eight = arith.constant 8 : i32
    %b = arith.addi %a, %seven : i32
    %start = vector.from_elements %a, %b : vector<2xi32>
    %r = scf.execute_region -> i32 {
      cf.br ^head(%start, %zero : vector<2xi32>, i32)
    ^head(%v0: vector<2xi32>, %n0: i32):
      %w0 = vector.shuffle %v0, %v0 [1, 1] : vector<2xi32>, vector<2xi32>
      %key0 = arith.addi %a, %n0 : i32
      %bit0 = arith.andi %key0, %unit : i32
      %set0 = arith.cmpi ne, %bit0, %zero : i32
      %room0 = arith.cmpi ult, %n0, %four : i32
      %again0 = arith.andi %set0, %room0 : i1
      %p0 = arith.addi %n0, %unit : i32
      cf.cond_br %again0, ^head(%w0, %p0 : vector<2xi32>, i32), ^middle(%v0, %n0 : vector<2xi32>, i32)
    ^middle(%v1: vector<2xi32>, %n1: i32):
      %w1 = vector.shuffle %start, %start [1, 0] : vector<2xi32>, vector<2xi32>
      %key1 = arith.addi %a, %n1 : i32
      %bit1 = arith.andi %key1, %eight : i32
      %set1 = arith.cmpi ne, %bit1, %zero : i32
      %room1 = arith.cmpi ult, %n1, %four : i32
      %again1 = arith.andi %set1, %room1 : i1
      %p1 = arith.addi %n1, %unit : i32
      cf.cond_br %again1, ^middle(%w1, %p1 : vector<2xi32>, i32), ^tail(%v1, %n1 : vector<2xi32>, i32)
    ^tail(%v2: vector<2xi32>, %n2: i32):
      %w2 = vector.shuffle %v2, %v2 [1, 1] : vector<2xi32>, vector<2xi32>
      %key2 = arith.addi %a, %n2 : i32
      %bit2 = arith.andi %key2, %four : i32
      %set2 = arith.cmpi ne, %bit2, %zero : i32
      %room2 = arith.cmpi ult, %n2, %four : i32
      %again2 = arith.andi %set2, %room2 : i1
      %p2 = arith.addi %n2, %unit : i32
      cf.cond_br %again2, ^head(%w2, %p2 : vector<2xi32>, i32), ^done(%w2, %n2 : vector<2xi32>, i32)
    ^done(%v: vector<2xi32>, %n: i32):
      %lane = vector.extract %v[0] : i32 from vector<2xi32>
      %sum = arith.addi %lane, %n : i32
      scf.yield %sum : i32
    }
    memref.store %r, %out[%i] : memref<16xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<16xi32>
    vector.print %got : i32
  }
  return
}
