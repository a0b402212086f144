// An extended sum of vectors of no dimensions.
// NO WORKAROUND: it is lowered this way in any case.
memref.global @a : memref<i32> = dense<-7>
func.func @main() {
  %a_m = memref.get_global @a : memref<i32>
  %a = vector.load %a_m[] : memref<i32>, vector<i32>
  %sum, %carry = arith.addui_extended %a, %a : vector<i32>, vector<i1>
  %r = vector.extract %carry[] : i1 from vector<i1>
  vector.print %r : i1
  return
}
