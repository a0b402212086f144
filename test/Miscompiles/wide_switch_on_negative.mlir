// A cf.switch on 128 bits with a negative case.
memref.global @a : memref<i128> = dense<-1>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a_m = memref.get_global @a : memref<i128>
  %a = memref.load %a_m[] : memref<i128>
  cf.switch %a : i128, [default: ^next(%c0 : index), -1: ^next(%c1 : index)]
^next(%r: index):
  vector.print %r : index
  return
}
