define i32 @choose(i32 %x) {
  %never = icmp ult i32 %x, 0
  br i1 %never, label %odd, label %usual
odd:
  ret i32 0
usual:
  ret i32 %x
}
