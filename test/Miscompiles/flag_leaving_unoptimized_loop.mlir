// A loop with two entries and two exits, which two threads leave at different turns.
// SHOWS WITH: --chip=gfx1100 -O0
memref.global "private" constant @owns : memref<2xi32> = dense<[17, 16]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %owns = memref.get_global @owns : memref<2xi32>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %zero = arith.constant 0 : i32
    %unit = arith.constant 1 : i32
    %seven = arith.constant 7 : i32
    %most = arith.constant 4 : i32
    %own = memref.load %owns[%i] : memref<2xi32>
    %second = arith.addi %own, %seven : i32
    %start = vector.from_elements %own, %second : vector<2xi32>
    %result = scf.execute_region -> vector<2xi32> {
      cf.br ^b0(%start, %zero : vector<2xi32>, i32)
    ^b0(%v0: vector<2xi32>, %n0: i32):
      %w0 = vector.shuffle %start, %start [1, 0] : vector<2xi32>, vector<2xi32>
      %m0 = arith.constant 4 : i32
      %s0 = arith.addi %own, %n0 : i32
      %b0 = arith.andi %s0, %m0 : i32
      %t0 = arith.cmpi ne, %b0, %zero : i32
      cf.cond_br %t0, ^b2(%w0, %n0 : vector<2xi32>, i32), ^e0
    ^b1(%v1: vector<2xi32>, %n1: i32):
      %k1 = arith.constant dense<[3, 5]> : vector<2xi32>
      %w1 = arith.muli %v1, %k1 : vector<2xi32>
      %m1 = arith.constant 2 : i32
      %s1 = arith.addi %own, %n1 : i32
      %b1 = arith.andi %s1, %m1 : i32
      %t1 = arith.cmpi ne, %b1, %zero : i32
      cf.cond_br %t1, ^e1, ^e2
    ^b2(%v2: vector<2xi32>, %n2: i32):
      %w2 = vector.shuffle %start, %start [1, 0] : vector<2xi32>, vector<2xi32>
      %m2 = arith.constant 4 : i32
      %s2 = arith.addi %own, %n2 : i32
      %b2 = arith.andi %s2, %m2 : i32
      %t2 = arith.cmpi ne, %b2, %zero : i32
      cf.cond_br %t2, ^e3, ^e4
    ^b3(%v3: vector<2xi32>, %n3: i32):
      %w3 = vector.shuffle %v3, %v3 [1, 0] : vector<2xi32>, vector<2xi32>
      %m3 = arith.constant 16 : i32
      %s3 = arith.addi %own, %n3 : i32
      %b3 = arith.andi %s3, %m3 : i32
      %t3 = arith.cmpi ne, %b3, %zero : i32
      %r3 = arith.cmpi ult, %n3, %most : i32
      %c3 = arith.andi %t3, %r3 : i1
      %p3 = arith.addi %n3, %unit : i32
      cf.cond_br %c3, ^e5, ^e6
    ^e0:
      cf.br ^b1(%v0, %n0 : vector<2xi32>, i32)
    ^e1:
      cf.br ^b4(%w1, %n1 : vector<2xi32>, i32)
    ^e2:
      cf.br ^b3(%v1, %n1 : vector<2xi32>, i32)
    ^e3:
      cf.br ^b3(%w2, %n2 : vector<2xi32>, i32)
    ^e4:
      cf.br ^b4(%w2, %n2 : vector<2xi32>, i32)
    ^e5:
      cf.br ^b1(%w3, %p3 : vector<2xi32>, i32)
    ^e6:
      cf.br ^b4(%v3, %n3 : vector<2xi32>, i32)
    ^b4(%last: vector<2xi32>, %turns: i32):
      %counts = vector.broadcast %turns : i32 to vector<2xi32>
      %total = arith.addi %last, %counts : vector<2xi32>
      scf.yield %total : vector<2xi32>
    }
    %r = vector.extract %result[0] : i32 from vector<2xi32>
    memref.store %r, %out[%i] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
