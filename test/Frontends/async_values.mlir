// Tasks that pass values, a group and an async function. Prints 6 * 7, and the group's ranks.
async.func @seven() -> !async.value<i32> {
  %seven = arith.constant 7 : i32
  return %seven : i32
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cell = gpu.alloc host_shared () : memref<i32>
  %seven = async.call @seven() : () -> !async.value<i32>
  %first, %six = async.execute -> !async.value<i32> {
    %value = arith.constant 6 : i32
    async.yield %value : i32
  }
  %second = async.execute [%first] (%six as %x: !async.value<i32>, %seven as %y: !async.value<i32>) {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%nx = %c1, %ny = %c1, %nz = %c1) {
      %product = arith.muli %x, %y : i32
      memref.store %product, %cell[] : memref<i32>
      gpu.terminator
    }
    async.yield
  }
  %group = async.create_group %c2 : !async.group
  %rank0 = async.add_to_group %first, %group : !async.token
  %rank1 = async.add_to_group %second, %group : !async.token
  async.await_all %group
  %got = memref.load %cell[] : memref<i32>
  vector.print %got : i32
  vector.print %rank0 : index
  vector.print %rank1 : index
  return
}
