// An inner and an outer loop share their header, and a select on a test of the inner one sinks out of it.
// SHOWS WITH: --chip=gfx1201 --opt-level=3 --wave-size=64
memref.global "private" constant @own_values : memref<32xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 32 : index
  %own_host = memref.get_global @own_values : memref<32xi32>
  %owns = gpu.alloc host_shared () : memref<32xi32>
  gpu.memcpy %owns, %own_host : memref<32xi32>, memref<32xi32>
  %out = gpu.alloc host_shared () : memref<32x2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%thread, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %zero = arith.constant 0 : i32
    %unit = arith.constant 1 : i32
    %seven = arith.constant 7 : i32
    %most = arith.constant 4 : i32
    %own = memref.load %owns[%thread] : memref<32xi32>
    %shared = memref.load %owns[%one] : memref<32xi32>
    %second = arith.addi %own, %seven : i32
    %start = vector.from_elements %own, %second : vector<2xi32>
    %result = scf.execute_region -> vector<2xi32> {
      cf.br ^b0(%start, %zero : vector<2xi32>, i32)
    ^b0(%v0: vector<2xi32>, %n0: i32):
      %w0 = vector.shuffle %v0, %v0 [1, 0] : vector<2xi32>, vector<2xi32>
      %m0 = arith.constant 4 : i32
      %s0 = arith.addi %own, %n0 : i32
      %b0 = arith.andi %s0, %m0 : i32
      %t0 = arith.cmpi ne, %b0, %zero : i32
      cf.cond_br %t0, ^b2(%w0, %n0 : vector<2xi32>, i32), ^b1(%w0, %n0 : vector<2xi32>, i32)
    ^b1(%v1: vector<2xi32>, %n1: i32):
      %w1 = vector.shuffle %v1, %v1 [1, 0] : vector<2xi32>, vector<2xi32>
      %m1 = arith.constant 16 : i32
      %s1 = arith.addi %own, %n1 : i32
      %b1 = arith.andi %s1, %m1 : i32
      %t1 = arith.cmpi ne, %b1, %zero : i32
      %r1 = arith.cmpi ult, %n1, %most : i32
      %c1 = arith.andi %t1, %r1 : i1
      %p1 = arith.addi %n1, %unit : i32
      cf.cond_br %c1, ^b1(%w1, %p1 : vector<2xi32>, i32), ^b2(%w1, %n1 : vector<2xi32>, i32)
    ^b2(%v2: vector<2xi32>, %n2: i32):
      %k2 = arith.constant dense<[3, 5]> : vector<2xi32>
      %w2 = arith.muli %v2, %k2 : vector<2xi32>
      %m2 = arith.constant 1 : i32
      %s2 = arith.addi %shared, %n2 : i32
      %b2 = arith.andi %s2, %m2 : i32
      %t2 = arith.cmpi ne, %b2, %zero : i32
      cf.cond_br %t2, ^b3(%w2, %n2 : vector<2xi32>, i32), ^b3(%v2, %n2 : vector<2xi32>, i32)
    ^b3(%v3: vector<2xi32>, %n3: i32):
      %w3 = vector.shuffle %v3, %v3 [1, 1] : vector<2xi32>, vector<2xi32>
      %m3 = arith.constant 2 : i32
      %s3 = arith.addi %own, %n3 : i32
      %b3 = arith.andi %s3, %m3 : i32
      %t3 = arith.cmpi ne, %b3, %zero : i32
      %r3 = arith.cmpi ult, %n3, %most : i32
      %c3 = arith.andi %t3, %r3 : i1
      %p3 = arith.addi %n3, %unit : i32
      cf.cond_br %c3, ^b0(%w3, %p3 : vector<2xi32>, i32), ^b4(%v3, %n3 : vector<2xi32>, i32)
    ^b4(%v4: vector<2xi32>, %n4: i32):
      %w4 = vector.shuffle %start, %start [1, 0] : vector<2xi32>, vector<2xi32>
      %m4 = arith.constant 1 : i32
      %s4 = arith.addi %own, %n4 : i32
      %b4 = arith.andi %s4, %m4 : i32
      %t4 = arith.cmpi ne, %b4, %zero : i32
      %r4 = arith.cmpi ult, %n4, %most : i32
      %c4 = arith.andi %t4, %r4 : i1
      %p4 = arith.addi %n4, %unit : i32
      cf.cond_br %c4, ^b0(%w4, %p4 : vector<2xi32>, i32), ^b5(%v4, %n4 : vector<2xi32>, i32)
    ^b5(%last: vector<2xi32>, %count: i32):
      %counts = vector.broadcast %count : i32 to vector<2xi32>
      %total = arith.addi %last, %counts : vector<2xi32>
      scf.yield %total : vector<2xi32>
    }
    vector.store %result, %out[%thread, %first] : memref<32x2xi32>, vector<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %threads step %one {
    %got = vector.load %out[%i, %first] : memref<32x2xi32>, vector<2xi32>
    vector.print %got : vector<2xi32>
  }
  return
}
