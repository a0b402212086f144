define i32 @from_bitcode(i32 %x) {
  %y = mul i32 %x, 111
  ret i32 %y
}
