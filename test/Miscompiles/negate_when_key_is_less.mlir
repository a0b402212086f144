// Negates a value when the key (a, b) is below (2, 5). The second half of the key is loaded only on
// a tie.
memref.global "private" constant @a_values : memref<5xi32> = dense<[1, 2, 2, 2, 3]>
memref.global "private" constant @b_values : memref<5xi32> = dense<[0, 0, 5, 9, 0]>
memref.global "private" constant @v_values : memref<5xf32> = dense<[7.0, 7.0, 7.0, 7.0, 7.0]>
memref.global "private" constant @log_values : memref<6xi32> = dense<[0, 0, 0, 0, 0, 0]>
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
  %v_host = memref.get_global @v_values : memref<5xf32>
  %v_all = gpu.alloc () : memref<5xf32>
  gpu.memcpy %v_all, %v_host : memref<5xf32>, memref<5xf32>
  %log_host = memref.get_global @log_values : memref<6xi32>
  %log_all = gpu.alloc () : memref<6xi32>
  gpu.memcpy %log_all, %log_host : memref<6xi32>, memref<6xi32>
  %out = gpu.alloc host_shared () : memref<5xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<5xi32>
    %v = memref.load %v_all[%tx] : memref<5xf32>
    %two = arith.constant 2 : i32
    %five = arith.constant 5 : i32
    %true = arith.constant true
    %false = arith.constant false
    %less = arith.cmpi slt, %a, %two : i32
    %below = scf.if %less -> i1 {
      scf.yield %true : i1
    } else {
      %same = arith.cmpi eq, %a, %two : i32
      %tie = scf.if %same -> i1 {
        %b = memref.load %b_all[%tx] : memref<5xi32>
        %second = arith.cmpi slt, %b, %five : i32
        scf.yield %second : i1
      } else {
        scf.yield %false : i1
      }
      scf.yield %tie : i1
    }
    %w = scf.if %below -> f32 {
      memref.store %five, %log_all[%tx] : memref<6xi32>
      %negated = arith.negf %v : f32
      scf.yield %negated : f32
    } else {
      scf.yield %v : f32
    }
    %r = arith.fptosi %w : f32 to i32
    memref.store %r, %out[%tx] : memref<5xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<5xi32>
    vector.print %got : i32
  }
  return
}
