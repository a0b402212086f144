// `-(x < 0 ? -0 : -x)` is -0 for x = -0, where x was widened some steps before:
// ahead of a select, a private cell, the choice of a lane and a product with 1.
memref.global "private" constant @x_values : memref<4xf16> =
  dense<[-0.0, -1.0, 2.0, -0.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %four = arith.constant 4 : index
  %zero = arith.constant -0.0 : f32
  %x_host = memref.get_global @x_values : memref<4xf16>
  %x_all = gpu.alloc host_shared () : memref<4xf16>
  gpu.memcpy %x_all, %x_host : memref<4xf16>, memref<4xf16>
  %out = gpu.alloc host_shared () : memref<4x3xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %three, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<4xf16>
    %y = memref.load %x_all[%three] : memref<4xf16>
    %ordered = arith.cmpf ord, %x, %y : f16
    %wide_x = arith.extf %x : f16 to f32
    %wide_y = arith.extf %y : f16 to f32
    %wide = arith.select %ordered, %wide_x, %wide_y : f32
    %below = arith.cmpf olt, %wide, %zero : f32
    %negated = arith.negf %wide : f32
    %part = arith.select %below, %zero, %negated : f32
    %back = arith.negf %part : f32
    memref.store %back, %out[%first, %i] : memref<4x3xf32>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %three, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<4xf16>
    %cell = memref.alloca() : memref<f32>
    %stored = arith.extf %x : f16 to f32
    memref.store %stored, %cell[] : memref<f32>
    %wide = memref.load %cell[] : memref<f32>
    %below = arith.cmpf olt, %wide, %zero : f32
    %negated = arith.negf %wide : f32
    %part = arith.select %below, %zero, %negated : f32
    %back = arith.negf %part : f32
    memref.store %back, %out[%one, %i] : memref<4x3xf32>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %three, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<4xf16>
    %y = memref.load %x_all[%three] : memref<4xf16>
    %pair = vector.from_elements %x, %y : vector<2xf16>
    %wide_pair = arith.extf %pair : vector<2xf16> to vector<2xf32>
    %wide = vector.extract %wide_pair[0] : f32 from vector<2xf32>
    %below = arith.cmpf olt, %wide, %zero : f32
    %negated = arith.negf %wide : f32
    %part = arith.select %below, %zero, %negated : f32
    %back = arith.negf %part : f32
    memref.store %back, %out[%two, %i] : memref<4x3xf32>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %three, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<4xf16>
    %scale = arith.constant 1.0 : f32
    %unscaled = arith.extf %x : f16 to f32
    %wide = arith.mulf %unscaled, %scale : f32
    %below = arith.cmpf olt, %wide, %zero : f32
    %negated = arith.negf %wide : f32
    %part = arith.select %below, %zero, %negated : f32
    %back = arith.negf %part : f32
    memref.store %back, %out[%three, %i] : memref<4x3xf32>
    gpu.terminator
  }
  scf.for %row = %first to %four step %one {
    %got = vector.load %out[%row, %first] : memref<4x3xf32>, vector<3xf32>
    %bits = arith.bitcast %got : vector<3xf32> to vector<3xi32>
    vector.print %bits : vector<3xi32>
  }
  return
}
