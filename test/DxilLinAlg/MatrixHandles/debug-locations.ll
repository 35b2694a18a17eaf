; A creation has the line of its declaration, and a value op that of its handle op.
; RUN: %{shader} | dxopt - -dxil-create-matrix-handles -S | FileCheck %s --check-prefix=CREATE
; CREATE: call %dx.types.MatrixRef @dx.op.createMatrix(i32 0), !dbg ![[AT:[0-9]+]]
; CREATE: ![[AT]] = !DILocation(line: 3,
; RUN: %{shader} | dxopt - -dxil-late -S | FileCheck %s
; CHECK: call {{.*}}linAlgFillMatrix{{.*}} !dbg ![[AT:[0-9]+]]
; CHECK: ![[AT]] = !DILocation(line: 4,
define void @main() {
entry:
  %slot = alloca %dx.types.MatrixRef
  %binding = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %binding, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %bytes = bitcast %dx.types.MatrixRef* %slot to i8*
  call void @llvm.lifetime.start(i64 4, i8* %bytes), !dbg !27
  %m.ref = load %dx.types.MatrixRef, %dx.types.MatrixRef* %slot
  %m = call %dx.types.MatrixRef @dx.op.annotateMatrix(i32 0, %dx.types.MatrixRef %m.ref, %dx.types.MatrixProperties { i8 11, i32 8, i32 8, i8 2, i8 1 })
  call void @dx.op.fillMatrix.i32(i32 0, %dx.types.MatrixRef %m, i32 1), !dbg !28
  call void @dx.op.matrixStoreToDescriptor(i32 0, %dx.types.MatrixRef %m, %dx.types.Handle %out, i32 0, i32 32, i32 0)
  ret void
}

!llvm.dbg.cu = !{!20}
!llvm.module.flags = !{!23}
!20 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !21, emissionKind: 1, subprograms: !26)
!21 = !DIFile(filename: "tile.hlsl", directory: "")
!22 = !DISubprogram(name: "main", scope: !21, file: !21, line: 2, type: !24, isDefinition: true, function: void ()* @main)
!27 = !DILocation(line: 3, scope: !22)
!28 = !DILocation(line: 4, scope: !22)
!24 = !DISubroutineType(types: !25)
!25 = !{null}
!26 = !{!22}
!23 = !{i32 2, !"Debug Info Version", i32 3}
