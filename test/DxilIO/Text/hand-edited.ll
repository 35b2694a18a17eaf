; Numbers have gaps where lines were deleted, and names need quoting.
; RUN: dxopt %s -S | FileCheck %s
; RUN: %{python} -c "import sys; open(sys.argv[2], 'wb').write(b'\xef\xbb\xbf\r\n' + open(sys.argv[1], 'rb').read().replace(b'\n', b'\r\n\r\n'))" %s %t" é.ll"
; RUN: dxopt %t" é.ll" -o=%t.bc
; RUN: dxopt %t.bc -S | FileCheck %s
; CHECK: define i32 @"a \22b\22; \5C"(i32 %x)
; CHECK: br label %2
; CHECK: ; <label>:2
; CHECK-NEXT: ret i32 %1
define i32 @"a \22b\22; \5C"(i32 %x) {
  %3 = add i32 %x, 1
  br label %7

; <label>:7                                       ; preds = %0
  ret i32 %3
}
