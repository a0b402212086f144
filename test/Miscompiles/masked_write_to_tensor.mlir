// A masked write that spans a tensor which is still needed.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %old = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %nines = arith.constant dense<9> : vector<4xi32>
  %mask = vector.create_mask %c2 : vector<4xi1>
  %new = vector.transfer_write %nines, %old[%c0], %mask : vector<4xi32>, tensor<4xi32>
  %new_v = vector.transfer_read %new[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %new_v : vector<4xi32>
  return
}
