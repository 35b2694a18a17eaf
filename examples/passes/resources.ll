%dx.types.Handle = type { i8* }
%struct.RWByteAddressBuffer = type { i32 }

@targets = external constant [2 x %dx.types.Handle]

define void @clear(i1 %front) {
  %first = load %dx.types.Handle, %dx.types.Handle* getelementptr ([2 x %dx.types.Handle], [2 x %dx.types.Handle]* @targets, i32 0, i32 0)
  %second = load %dx.types.Handle, %dx.types.Handle* getelementptr ([2 x %dx.types.Handle], [2 x %dx.types.Handle]* @targets, i32 0, i32 1)
  %chosen = select i1 %front, %dx.types.Handle %first, %dx.types.Handle %second
  %handle = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %chosen)
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %handle, i32 0, i32 undef, i32 0, i32 undef, i32 undef, i32 undef, i8 1)
  ret void
}

define void @clearTwice() {
  %a = load %dx.types.Handle, %dx.types.Handle* getelementptr ([2 x %dx.types.Handle], [2 x %dx.types.Handle]* @targets, i32 0, i32 1)
  %one = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %a)
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %one, i32 0, i32 undef, i32 0, i32 undef, i32 undef, i32 undef, i8 1)
  %b = load %dx.types.Handle, %dx.types.Handle* getelementptr ([2 x %dx.types.Handle], [2 x %dx.types.Handle]* @targets, i32 0, i32 1)
  %two = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %b)
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %two, i32 4, i32 undef, i32 0, i32 undef, i32 undef, i32 undef, i8 1)
  ret void
}

declare %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32, %dx.types.Handle)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!dx.resources = !{!3}
!0 = !{i32 1, i32 6}
!1 = !{!"lib", i32 6, i32 6}
!2 = !{null, !"", null, !3, null}
!3 = !{null, !4, null, null}
!4 = !{!5}
!5 = !{i32 0, [2 x %struct.RWByteAddressBuffer]* bitcast ([2 x %dx.types.Handle]* @targets to [2 x %struct.RWByteAddressBuffer]*), !"targets", i32 0, i32 0, i32 2, i32 11, i1 false, i1 false, i1 false, null}
