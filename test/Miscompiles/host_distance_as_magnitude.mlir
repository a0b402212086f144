// A 128-bit distance with its top bit set, as the magnitude of a wider difference.
// SHOWS WITH: --opt-level=0
memref.global "private" @input : memref<2xi128> = dense<[17, 300]>
func.func @distance(%x: i128, %z: i128) -> i64 attributes {no_inline} {
  %top = arith.constant -85070591730234615865843651857942052864 : i128
  %nibble = arith.constant 15 : i128
  %large = arith.ori %x, %top : i128
  %small = arith.andi %z, %nibble : i128
  %a = arith.extui %small : i128 to i256
  %b = arith.extui %large : i128 to i256
  %d = arith.subi %a, %b : i256
  %m = math.absi %d : i256
  %y = arith.trunci %m : i256 to i64
  return %y : i64
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %input = memref.get_global @input : memref<2xi128>
  %x = memref.load %input[%c0] : memref<2xi128>
  %z = memref.load %input[%c1] : memref<2xi128>
  %y = func.call @distance(%x, %z) : (i128, i128) -> i64
  vector.print %y : i64
  return
}
