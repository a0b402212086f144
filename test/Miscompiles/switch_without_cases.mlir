// A cf.switch that has only its default.
memref.global @a : memref<i8> = dense<5>
func.func @main() {
  %c3 = arith.constant 3 : index
  %a_m = memref.get_global @a : memref<i8>
  %a = memref.load %a_m[] : memref<i8>
  cf.switch %a : i8, [default: ^next(%c3 : index)]
^next(%r: index):
  vector.print %r : index
  return
}
