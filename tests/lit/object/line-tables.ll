; Line tables in all three kinds of output. Inlined code has the file that it was written in.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: lanec -mcpu=gfx1100 %s -o code.s && FileCheck %s --check-prefix=ASM < code.s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj code.s -o assembled.o
; RUN: lanec -mcpu=gfx1100 %s -filetype=obj -o code.o && lanec -mcpu=gfx1100 %s -filetype=hsaco -o own
; RUN: ld.lld -shared assembled.o -o assembled && ld.lld -shared code.o -o linked
; RUN: llvm-dwarfdump --verify own assembled linked code.o > /dev/null
; RUN: llvm-objdump -d -l own 2> /dev/null | FileCheck %s
; RUN: llvm-objdump -d -l linked 2> /dev/null | FileCheck %s
; RUN: llvm-objdump -d -l assembled 2> /dev/null | FileCheck %s
; RUN: llvm-nm own | grep ' far$' | sed 's/^/0x/; s/ .*//' | llvm-symbolizer --obj=own | FileCheck %s --check-prefix=SYMBOL
; RUN: %python %S/../Inputs/round_trip.py %s gfx900 gfx942 gfx1201

; The code is the same without them, and at any number of threads.
; RUN: opt -strip-debug %s | lanec -mcpu=gfx1100 -filetype=obj -o plain.o && lanec -mcpu=gfx1100 %s -j2 -filetype=obj -o - | cmp - code.o
; RUN: llvm-objdump -d - < plain.o > plain.txt && llvm-objdump -d - < code.o | diff - plain.txt
target triple = "amdgcn-amd-amdhsa"

$far = comdat any

; ASM: .file 1 "/project" "kernel.cl"
; ASM: .file 2 "" "/usr/include/a \"library\".h"
; ASM: .loc 2 300 7
; ASM-NEXT: s_waitcnt

; CHECK-LABEL: <kernel>:
; CHECK: ; /project/kernel.cl:10
; CHECK: ; /project/kernel.cl:11
; CHECK: global_load_b32
; CHECK: ; /usr/include/a "library".h:300
; CHECK: v_sqrt_f32
; CHECK: ; /project/kernel.cl:12
; CHECK: global_store_b32
define amdgpu_kernel void @kernel(ptr addrspace(1) %data) !dbg !10 {
  %t = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !DILocation(line: 11, column: 3, scope: !10)
  %at = getelementptr float, ptr addrspace(1) %data, i32 %t, !dbg !DILocation(line: 11, column: 3, scope: !10)
  %x = load float, ptr addrspace(1) %at, !dbg !DILocation(line: 11, column: 9, scope: !10)
    #dbg_value(float %x, !13, !DIExpression(), !DILocation(line: 11, scope: !10))
  %y = call float @llvm.amdgcn.sqrt.f32(float %x), !dbg !DILocation(line: 300, column: 7, scope: !11, inlinedAt: !DILocation(line: 12, scope: !10))
  store float %y, ptr addrspace(1) %at, !dbg !DILocation(line: 12, column: 5, scope: !10)
  ret void, !dbg !DILocation(line: 0, scope: !10)
}

define protected void @without_lines() {
  ret void
}

; SYMBOL: far
; SYMBOL-NEXT: /project/kernel.cl:70000:0
; CHECK-LABEL: <far>:
; CHECK: ; /project/kernel.cl:70001
; CHECK: s_nop 1
; CHECK: ; /project/kernel.cl:2
; CHECK-NEXT: s_setpc_b64
define protected void @far() comdat !dbg !12 {
  call void asm sideeffect ".rept 100\0As_nop 1\0A.endr", ""(), !dbg !DILocation(line: 70001, scope: !12)
  ret void, !dbg !DILocation(line: 2, scope: !12)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, producer: "by hand", emissionKind: FullDebug)
!1 = !DIFile(filename: "kernel.cl", directory: "/project")
!2 = !DIFile(filename: "/usr/include/a \22library\22.h", directory: "")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DISubroutineType(types: !{})
!10 = distinct !DISubprogram(name: "kernel", file: !1, line: 10, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!11 = distinct !DISubprogram(name: "root", file: !2, line: 299, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!12 = distinct !DISubprogram(name: "far", file: !1, line: 70000, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!13 = !DILocalVariable(name: "x", scope: !10, type: !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float))
