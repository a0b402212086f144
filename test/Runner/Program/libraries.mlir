// REQUIRES: rocm
// RUN: echo 'int triple(int x) { return 3 * x; }' | clang -x c -shared -fPIC - -o "%t lib.so"
// RUN: mlir-rocm-runner %s "--shared-libs=%t lib.so" | FileCheck %s
// CHECK: Unranked Memref
// CHECK-NEXT: [21, 21]

// RUN: not mlir-rocm-runner %s --shared-libs=%t.absent.so 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: cannot load the library '{{.*}}absent.so'

// RUN: not mlir-rocm-runner %s 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// UNDEFINED: libraries.mlir:[[#@LINE+1]]:1: error: undefined host symbol 'triple'
func.func private @triple(i32) -> i32
func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %value = func.call @triple(%seven) : (i32) -> i32
  %values = vector.broadcast %value : i32 to vector<2xi32>
  %buffer = memref.alloca() : memref<2xi32>
  vector.store %values, %buffer[%c0] : memref<2xi32>, vector<2xi32>
  %any = memref.cast %buffer : memref<2xi32> to memref<*xi32>
  func.call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}
