// A program's symbols may have the names of C functions.
// RUN: %{run} %s -O2 2>&1 | FileCheck %s

// CHECK: warning: 'sinf' is not exported under this name
func.func @sinf(%x: f32) -> f32 { return %x : f32 }
func.func @abs(%x: i32) -> i32 attributes {no_inline} { return %x : i32 }
func.func private @malloc(%x: i32) -> i32 { return %x : i32 }
memref.global "private" @exp : memref<f64> = dense<1.0>

func.func @main() {
  %one = arith.constant 1.0 : f32
  %own = call @sinf(%one) : (f32) -> f32
  %sine = math.sin %own : f32
  // CHECK: {{^}}1{{$}}
  vector.print %own : f32
  // CHECK-NEXT: 0.841471
  vector.print %sine : f32

  %global = memref.get_global @exp : memref<f64>
  %x = memref.load %global[] : memref<f64>
  %e = math.exp %x : f64
  // CHECK-NEXT: 2.71828
  vector.print %e : f64

  %negative = arith.constant -5 : i32
  %buffer = memref.alloc() : memref<i32>
  %same = call @malloc(%negative) : (i32) -> i32
  memref.store %same, %buffer[] : memref<i32>
  %loaded = memref.load %buffer[] : memref<i32>
  %unchanged = call @abs(%loaded) : (i32) -> i32
  // CHECK-NEXT: -5
  vector.print %unchanged : i32
  return
}
