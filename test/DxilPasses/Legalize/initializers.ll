; The list of initialisers can be written once GlobalOpt has run some or all.
; RUN: dxopt %s -globalopt -S | FileCheck %s --check-prefix=SOME
; RUN: sed '/call void @outside/d' %s | dxopt -globalopt -S | FileCheck %s --check-prefix=ALL --implicit-check-not=global_ctors
; SOME: @llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] {{.*}}@second
; ALL: ret i32 5
@x = internal global i32 0
@llvm.global_ctors = appending global [2 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 65535, void ()* @first, i8* null }, { i32, void ()*, i8* } { i32 65535, void ()* @second, i8* null }]
define internal void @first() {
  store i32 5, i32* @x
  ret void
}
define internal void @second() {
  call void @outside()
  ret void
}
define i32 @get() {
  %x = load i32, i32* @x
  ret i32 %x
}
declare void @outside()
