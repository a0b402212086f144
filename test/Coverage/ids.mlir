// RUN: %{run} %s | FileCheck %s
// RUN: %{rdna} %s --code-object-version=4 --index-bitwidth=32 | FileCheck %s
// RUN: %{rdna4-wave64} %s --code-object-version=6 | FileCheck %s

// The sizes are arguments, so nothing folds. One thread of one block reports.
func.func @report(%c2: index, %c3: index, %c5: index, %c7: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c3, %gz = %c2)
             threads(%tx, %ty, %tz) in (%sx = %c7, %sy = %c5, %sz = %c3) {
    %x = gpu.global_id x
    %y = gpu.global_id y
    %z = gpu.global_id z
    %place = affine.apply affine_map<()[x, y, z] -> (x * 10000 + y * 100 + z)>()[%x, %y, %z]
    %wanted = arith.constant 111305 : index
    %chosen = arith.cmpi eq, %place, %wanted : index
    %lane = gpu.lane_id
    %wave = gpu.subgroup_id : index
    %waves = gpu.num_subgroups : index
    %lanes = gpu.subgroup_size : index
    scf.if %chosen {
      // CHECK: block 1 2 1 of 2 3 2, thread 4 3 2 of 7 5 3
      gpu.printf "block %d %d %d of %d %d %d, thread %d %d %d of %d %d %d\n",
          %bx, %by, %bz, %gx, %gy, %gz, %tx, %ty, %tz, %sx, %sy, %sz
          : index, index, index, index, index, index, index, index, index, index, index, index
      // It is thread 95 of 105.
      // CHECK-NEXT: lane 31 in wave {{1 of 2 with 64|2 of 4 with 32}} lanes
      gpu.printf "lane %d in wave %d of %d with %d lanes\n", %lane, %wave, %waves, %lanes
          : index, index, index, index
    }
    gpu.terminator
  }
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  call @report(%c2, %c3, %c5, %c7) : (index, index, index, index) -> ()
  return
}
