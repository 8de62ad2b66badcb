; A refusal gives the source line where the IR has one, whichever pass refuses. Other functions don't hide it.
; RUN: not lanec -mcpu=gfx942 %s -o /dev/null 2>&1 | FileCheck %s
; RUN: not lanec -mcpu=gfx942 -j2 %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: source-line.ll: in function 'second'{{.*}}17{{.*}}the hardware has no cos in double precision
target triple = "amdgcn-amd-amdhsa"

define float @first(float %x) {
  %y = call float @llvm.cos.f32(float %x)
  ret float %y
}

define double @second(double %x) !dbg !3 {
  %y = call double @llvm.cos.f64(double %x), !dbg !DILocation(line: 17, scope: !3)
  ret double %y
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "kernel.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "second", file: !1, line: 16, type: !DISubroutineType(types: !{}), unit: !0)
