// RUN: hsaco-opt %s --hsaco-lower-structure \
// RUN:   | FileCheck %s --implicit-check-not=scf. --implicit-check-not=affine.

// CHECK-LABEL: @rows
// CHECK: cf.cond_br
// CHECK-COUNT-2: vector.load {{.*}} vector<4xf32>
// CHECK-COUNT-2: vector.store {{.*}} vector<4xf32>
func.func @rows(%a: memref<8x4xf32>, %b: memref<8x4xf32>) {
  affine.for %i = 0 to 8 step 2 {
    %v = affine.vector_load %a[%i, 0] : memref<8x4xf32>, vector<2x4xf32>
    affine.vector_store %v, %b[%i, 0] : memref<8x4xf32>, vector<2x4xf32>
  }
  return
}

// CHECK-LABEL: @bits
// CHECK-COUNT-2: memref.load {{.*}} memref<2xi1>
func.func @bits(%m: memref<2xi1>, %i: index) -> vector<2xi1> {
  %v = vector.load %m[%i] : memref<2xi1>, vector<2xi1>
  return %v : vector<2xi1>
}

// No insert at an empty position is left for the conversion to LLVM.
// CHECK-LABEL: @whole_row
// CHECK-NOT: vector.insert {{.*}}[] :
func.func @whole_row(%row: vector<1xi8>, %rows: vector<2x1xi8>) -> vector<2x1xi8> {
  %v = vector.insert_strided_slice %row, %rows {offsets = [1, 0], strides = [1]} : vector<1xi8> into vector<2x1xi8>
  return %v : vector<2x1xi8>
}

// CHECK-LABEL: @switch
// CHECK: cf.switch %{{.*}} : i64
// CHECK: 4294967296: ^bb
func.func @switch(%i: index) {
  scf.index_switch %i
  case 4294967296 {
    vector.print str "large"
    scf.yield
  }
  default {}
  return
}
