// A loop of 64 turns carries a value through 40 selects.
memref.global "private" constant @values : memref<64xf32> = dense<[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0, 19.0, 20.0, 21.0, 22.0, 23.0, 24.0, 25.0, 26.0, 27.0, 28.0, 29.0, 30.0, 31.0, 32.0, 33.0, 34.0, 35.0, 36.0, 37.0, 38.0, 39.0, 40.0, 41.0, 42.0, 43.0, 44.0, 45.0, 46.0, 47.0, 48.0, 49.0, 50.0, 51.0, 52.0, 53.0, 54.0, 55.0, 56.0, 57.0, 58.0, 59.0, 60.0, 61.0, 62.0, 63.0]>
func.func @work(%in: memref<64xf32>, %out: memref<1xf32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %start = memref.load %in[%c0] : memref<64xf32>
  %floor = memref.load %in[%c1] : memref<64xf32>
  %zero = arith.constant 0.0 : f32
  %r = scf.for %i = %c0 to %c64 step %c1 iter_args(%x0 = %start) -> f32 {
    %f = memref.load %in[%i] : memref<64xf32>
    %t0 = arith.constant 1.0 : f32
    %p0 = arith.cmpf olt, %x0, %t0 : f32
    %x1 = arith.select %p0, %f, %x0 : f32
    %t1 = arith.constant 2.0 : f32
    %p1 = arith.cmpf olt, %x1, %t1 : f32
    %x2 = arith.select %p1, %f, %x1 : f32
    %t2 = arith.constant 3.0 : f32
    %p2 = arith.cmpf olt, %x2, %t2 : f32
    %x3 = arith.select %p2, %f, %x2 : f32
    %t3 = arith.constant 4.0 : f32
    %p3 = arith.cmpf olt, %x3, %t3 : f32
    %x4 = arith.select %p3, %f, %x3 : f32
    %t4 = arith.constant 5.0 : f32
    %p4 = arith.cmpf olt, %x4, %t4 : f32
    %x5 = arith.select %p4, %f, %x4 : f32
    %t5 = arith.constant 6.0 : f32
    %p5 = arith.cmpf olt, %x5, %t5 : f32
    %x6 = arith.select %p5, %f, %x5 : f32
    %t6 = arith.constant 7.0 : f32
    %p6 = arith.cmpf olt, %x6, %t6 : f32
    %x7 = arith.select %p6, %f, %x6 : f32
    %t7 = arith.constant 8.0 : f32
    %p7 = arith.cmpf olt, %x7, %t7 : f32
    %x8 = arith.select %p7, %f, %x7 : f32
    %t8 = arith.constant 9.0 : f32
    %p8 = arith.cmpf olt, %x8, %t8 : f32
    %x9 = arith.select %p8, %f, %x8 : f32
    %t9 = arith.constant 10.0 : f32
    %p9 = arith.cmpf olt, %x9, %t9 : f32
    %x10 = arith.select %p9, %f, %x9 : f32
    %t10 = arith.constant 11.0 : f32
    %p10 = arith.cmpf olt, %x10, %t10 : f32
    %x11 = arith.select %p10, %f, %x10 : f32
    %t11 = arith.constant 12.0 : f32
    %p11 = arith.cmpf olt, %x11, %t11 : f32
    %x12 = arith.select %p11, %f, %x11 : f32
    %t12 = arith.constant 13.0 : f32
    %p12 = arith.cmpf olt, %x12, %t12 : f32
    %x13 = arith.select %p12, %f, %x12 : f32
    %t13 = arith.constant 14.0 : f32
    %p13 = arith.cmpf olt, %x13, %t13 : f32
    %x14 = arith.select %p13, %f, %x13 : f32
    %t14 = arith.constant 15.0 : f32
    %p14 = arith.cmpf olt, %x14, %t14 : f32
    %x15 = arith.select %p14, %f, %x14 : f32
    %t15 = arith.constant 16.0 : f32
    %p15 = arith.cmpf olt, %x15, %t15 : f32
    %x16 = arith.select %p15, %f, %x15 : f32
    %t16 = arith.constant 17.0 : f32
    %p16 = arith.cmpf olt, %x16, %t16 : f32
    %x17 = arith.select %p16, %f, %x16 : f32
    %t17 = arith.constant 18.0 : f32
    %p17 = arith.cmpf olt, %x17, %t17 : f32
    %x18 = arith.select %p17, %f, %x17 : f32
    %t18 = arith.constant 19.0 : f32
    %p18 = arith.cmpf olt, %x18, %t18 : f32
    %x19 = arith.select %p18, %f, %x18 : f32
    %t19 = arith.constant 20.0 : f32
    %p19 = arith.cmpf olt, %x19, %t19 : f32
    %x20 = arith.select %p19, %f, %x19 : f32
    %t20 = arith.constant 21.0 : f32
    %p20 = arith.cmpf olt, %x20, %t20 : f32
    %x21 = arith.select %p20, %f, %x20 : f32
    %t21 = arith.constant 22.0 : f32
    %p21 = arith.cmpf olt, %x21, %t21 : f32
    %x22 = arith.select %p21, %f, %x21 : f32
    %t22 = arith.constant 23.0 : f32
    %p22 = arith.cmpf olt, %x22, %t22 : f32
    %x23 = arith.select %p22, %f, %x22 : f32
    %t23 = arith.constant 24.0 : f32
    %p23 = arith.cmpf olt, %x23, %t23 : f32
    %x24 = arith.select %p23, %f, %x23 : f32
    %t24 = arith.constant 25.0 : f32
    %p24 = arith.cmpf olt, %x24, %t24 : f32
    %x25 = arith.select %p24, %f, %x24 : f32
    %t25 = arith.constant 26.0 : f32
    %p25 = arith.cmpf olt, %x25, %t25 : f32
    %x26 = arith.select %p25, %f, %x25 : f32
    %t26 = arith.constant 27.0 : f32
    %p26 = arith.cmpf olt, %x26, %t26 : f32
    %x27 = arith.select %p26, %f, %x26 : f32
    %t27 = arith.constant 28.0 : f32
    %p27 = arith.cmpf olt, %x27, %t27 : f32
    %x28 = arith.select %p27, %f, %x27 : f32
    %t28 = arith.constant 29.0 : f32
    %p28 = arith.cmpf olt, %x28, %t28 : f32
    %x29 = arith.select %p28, %f, %x28 : f32
    %t29 = arith.constant 30.0 : f32
    %p29 = arith.cmpf olt, %x29, %t29 : f32
    %x30 = arith.select %p29, %f, %x29 : f32
    %t30 = arith.constant 31.0 : f32
    %p30 = arith.cmpf olt, %x30, %t30 : f32
    %x31 = arith.select %p30, %f, %x30 : f32
    %t31 = arith.constant 32.0 : f32
    %p31 = arith.cmpf olt, %x31, %t31 : f32
    %x32 = arith.select %p31, %f, %x31 : f32
    %t32 = arith.constant 33.0 : f32
    %p32 = arith.cmpf olt, %x32, %t32 : f32
    %x33 = arith.select %p32, %f, %x32 : f32
    %t33 = arith.constant 34.0 : f32
    %p33 = arith.cmpf olt, %x33, %t33 : f32
    %x34 = arith.select %p33, %f, %x33 : f32
    %t34 = arith.constant 35.0 : f32
    %p34 = arith.cmpf olt, %x34, %t34 : f32
    %x35 = arith.select %p34, %f, %x34 : f32
    %t35 = arith.constant 36.0 : f32
    %p35 = arith.cmpf olt, %x35, %t35 : f32
    %x36 = arith.select %p35, %f, %x35 : f32
    %t36 = arith.constant 37.0 : f32
    %p36 = arith.cmpf olt, %x36, %t36 : f32
    %x37 = arith.select %p36, %f, %x36 : f32
    %t37 = arith.constant 38.0 : f32
    %p37 = arith.cmpf olt, %x37, %t37 : f32
    %x38 = arith.select %p37, %f, %x37 : f32
    %t38 = arith.constant 39.0 : f32
    %p38 = arith.cmpf olt, %x38, %t38 : f32
    %x39 = arith.select %p38, %f, %x38 : f32
    %t39 = arith.constant 40.0 : f32
    %p39 = arith.cmpf olt, %x39, %t39 : f32
    %x40 = arith.select %p39, %f, %x39 : f32
    scf.yield %x40 : f32
  }
  memref.store %r, %out[%c0] : memref<1xf32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<64xf32>
  %in = gpu.alloc host_shared () : memref<64xf32>
  %out = gpu.alloc host_shared () : memref<1xf32>
  gpu.memcpy %in, %values : memref<64xf32>, memref<64xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<64xf32>, memref<1xf32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xf32>
    vector.print %got : f32
  }
  gpu.memcpy %in, %values : memref<64xf32>, memref<64xf32>
  func.call @work(%in, %out) : (memref<64xf32>, memref<1xf32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xf32>
    vector.print %got : f32
  }
  return
}
