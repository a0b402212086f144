// 100 threads each apply a value from 1 to 4, 25 of each, to cells that start at 2.
// RUN: sed -e s/TYPE/i8/ %s | %{run} - | FileCheck %s -DSUM=-4
// RUN: sed -e s/TYPE/i64/ %s | %{run} - | FileCheck %s -DSUM=252
// RUN: sed -e s/TYPE/i32/ %s | %{rdna} - | FileCheck %s -DSUM=252

!T = TYPE
!Ints = memref<10x!T>
!Floats = memref<6xf32>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %two = arith.constant 2 : !T
  %twof = arith.constant 2.0 : f32
  %twoh = arith.constant 2.0 : f16
  %ints = gpu.alloc host_shared () : !Ints
  %floats = gpu.alloc host_shared () : !Floats
  %halves = gpu.alloc host_shared () : memref<2xf16>
  gpu.memset %ints, %two : !Ints, !T
  gpu.memset %floats, %twof : !Floats, f32
  gpu.memset %halves, %twoh : memref<2xf16>, f16

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c100, %sy = %c1, %sz = %c1) {
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %c7 = arith.constant 7 : index
    %c8 = arith.constant 8 : index
    %c9 = arith.constant 9 : index
    %index = affine.apply affine_map<()[t] -> (t mod 4 + 1)>()[%tx]
    %v = arith.index_cast %index : index to !T
    %zero = arith.constant 0 : !T
    %minus = arith.subi %zero, %v : !T
    // Only threads 0 to 2 have a factor other than 1.
    %few = arith.cmpi ult, %tx, %c3 : index
    %one = arith.constant 1 : !T
    %factor = arith.select %few, %v, %one : !T
    %i0 = memref.atomic_rmw addi %v, %ints[%c0] : (!T, !Ints) -> !T
    %i1 = memref.atomic_rmw muli %factor, %ints[%c1] : (!T, !Ints) -> !T
    %i2 = memref.atomic_rmw maxs %minus, %ints[%c2] : (!T, !Ints) -> !T
    %i3 = memref.atomic_rmw maxu %minus, %ints[%c3] : (!T, !Ints) -> !T
    %i4 = memref.atomic_rmw mins %minus, %ints[%c4] : (!T, !Ints) -> !T
    %i5 = memref.atomic_rmw minu %v, %ints[%c5] : (!T, !Ints) -> !T
    %i6 = memref.atomic_rmw andi %v, %ints[%c6] : (!T, !Ints) -> !T
    %i7 = memref.atomic_rmw ori %v, %ints[%c7] : (!T, !Ints) -> !T
    %i8 = memref.atomic_rmw xori %v, %ints[%c8] : (!T, !Ints) -> !T
    %i9 = memref.atomic_rmw assign %one, %ints[%c9] : (!T, !Ints) -> !T

    %f = arith.sitofp %v : !T to f32
    %factorf = arith.sitofp %factor : !T to f32
    %f0 = memref.atomic_rmw addf %f, %floats[%c0] : (f32, !Floats) -> f32
    %f1 = memref.atomic_rmw mulf %factorf, %floats[%c1] : (f32, !Floats) -> f32
    %f2 = memref.atomic_rmw maximumf %f, %floats[%c2] : (f32, !Floats) -> f32
    %f3 = memref.atomic_rmw minimumf %f, %floats[%c3] : (f32, !Floats) -> f32
    %f4 = memref.atomic_rmw maxnumf %f, %floats[%c4] : (f32, !Floats) -> f32
    %f5 = memref.atomic_rmw minnumf %f, %floats[%c5] : (f32, !Floats) -> f32

    %h = arith.truncf %f : f32 to f16
    %h0 = memref.atomic_rmw addf %h, %halves[%c0] : (f16, memref<2xf16>) -> f16
    // Counts in ones up to 50, and in halves from there.
    %h1 = memref.generic_atomic_rmw %halves[%c1] : memref<2xf16> {
    ^bb0(%current: f16):
      %limit = arith.constant 50.0 : f16
      %below = arith.cmpf olt, %current, %limit : f16
      %step = scf.if %below -> f16 {
        %whole = arith.constant 1.0 : f16
        scf.yield %whole : f16
      } else {
        %half = arith.constant 0.5 : f16
        scf.yield %half : f16
      }
      %next = arith.addf %current, %step : f16
      memref.atomic_yield %next : f16
    }
    gpu.terminator
  }

  // CHECK: ( [[SUM]], 12, 2, -1, -4, 1, 0, 7, 6, 1 )
  %i = vector.load %ints[%c0] : !Ints, vector<10x!T>
  vector.print %i : vector<10x!T>
  // CHECK: ( 252, 12, 4, 1, 4, 1 )
  %f = vector.load %floats[%c0] : !Floats, vector<6xf32>
  vector.print %f : vector<6xf32>
  // CHECK: ( 252, 76 )
  %h = vector.load %halves[%c0] : memref<2xf16>, vector<2xf16>
  %wide = arith.extf %h : vector<2xf16> to vector<2xf32>
  vector.print %wide : vector<2xf32>
  return
}
