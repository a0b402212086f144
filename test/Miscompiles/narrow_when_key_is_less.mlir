// Gives the low half of an i64 when the key (a, b) is below (2, 5), and b otherwise. Logs each
// comparison made.
memref.global "private" constant @a_values : memref<5xi32> = dense<[1, 2, 2, 2, 3]>
memref.global "private" constant @b_values : memref<5xi32> = dense<[0, 0, 5, 9, 0]>
memref.global "private" constant @log_values : memref<6xi32> = dense<[0, 0, 0, 0, 0, 0]>
memref.global "private" constant @v_values : memref<5xi64> = dense<[77, 77, 77, 77, 77]>
func.func private @order(%a: i32, %b: i32, %v: i64, %log: memref<6xi32>, %at: index) -> i32 {
  %two = arith.constant 2 : i32
  %five = arith.constant 5 : i32
  %less = arith.cmpi slt, %a, %two : i32
  cf.cond_br %less, ^below, ^not_less
^not_less:
  memref.store %a, %log[%at] : memref<6xi32>
  %same = arith.cmpi eq, %a, %two : i32
  cf.cond_br %same, ^tie, ^done(%b : i32)
^tie:
  %before = memref.atomic_rmw addi %b, %log[%at] : (i32, memref<6xi32>) -> i32
  %second = arith.cmpi slt, %b, %five : i32
  cf.cond_br %second, ^below, ^done(%b : i32)
^below:
  memref.store %five, %log[%at] : memref<6xi32>
  %changed = arith.trunci %v : i64 to i32
  cf.br ^done(%changed : i32)
^done(%w: i32):
  return %w : i32
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 5 : index
  %threads = arith.constant 5 : index
  %a_host = memref.get_global @a_values : memref<5xi32>
  %a_all = gpu.alloc () : memref<5xi32>
  gpu.memcpy %a_all, %a_host : memref<5xi32>, memref<5xi32>
  %b_host = memref.get_global @b_values : memref<5xi32>
  %b_all = gpu.alloc () : memref<5xi32>
  gpu.memcpy %b_all, %b_host : memref<5xi32>, memref<5xi32>
  %log_host = memref.get_global @log_values : memref<6xi32>
  %log_all = gpu.alloc () : memref<6xi32>
  gpu.memcpy %log_all, %log_host : memref<6xi32>, memref<6xi32>
  %v_host = memref.get_global @v_values : memref<5xi64>
  %v_all = gpu.alloc () : memref<5xi64>
  gpu.memcpy %v_all, %v_host : memref<5xi64>, memref<5xi64>
  %out = gpu.alloc host_shared () : memref<5xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<5xi32>
    %b = memref.load %b_all[%tx] : memref<5xi32>
    %v = memref.load %v_all[%tx] : memref<5xi64>
    %w = func.call @order(%a, %b, %v, %log_all, %tx) : (i32, i32, i64, memref<6xi32>, index) -> i32
    %r = arith.addi %w, %a : i32
    memref.store %r, %out[%tx] : memref<5xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<5xi32>
    vector.print %got : i32
  }
  return
}
