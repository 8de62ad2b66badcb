; Symbols keep their names, bindings and sections in our object, and in that which our assembly gives.

; RUN: lanec -mcpu=gfx1100 -filetype=obj %s -o %t.o --report=%t.json
; RUN: llvm-objdump --syms %t.o | FileCheck %s --implicit-check-not=unused
; RUN: llvm-readelf --notes %t.o > %t.notes && llvm-objdump --full-contents --reloc -j .rodata %t.o > %t.rodata
; RUN: lanec -mcpu=gfx1100 %s -o - | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o %t.o
; RUN: llvm-objdump --syms %t.o | FileCheck %s --implicit-check-not=unused
; RUN: llvm-readelf --notes %t.o | diff %t.notes -
; RUN: llvm-objdump --full-contents --reloc -j .rodata %t.o | diff %t.rodata -
; RUN: %python -m json.tool --no-ensure-ascii %t.json | FileCheck %s --check-prefix=REPORT

target triple = "amdgcn-amd-amdhsa"

; CHECK-DAG: g O .data {{0+}}4 plain
@plain = addrspace(1) global i32 1
; CHECK-DAG: l O .rodata {{0+}}4 __unnamed_
@0 = private addrspace(4) constant i32 1
; CHECK-DAG: w O .bss{{(.once)?}} {{0+}}8 .hidden once
$once = comdat any
@once = hidden addrspace(1) global i64 0, comdat
; CHECK-DAG: g O .data.rel.ro {{0+}}8 .protected pointer
@pointer = protected addrspace(4) constant ptr addrspace(1) @optional
; CHECK-DAG: w *UND* {{0+}} optional
@optional = extern_weak addrspace(1) global i32
; CHECK-DAG: g O my data {{0+}}2 1 "naïve" \name
@"1 \22na\C3\AFve\22 \5Cname" = addrspace(1) global i16 1, section "my data"
; CHECK-DAG: {{0+}}2 g O .data {{0+}}2 upper
@upper = alias i16, getelementptr (i8, ptr addrspace(1) @whole, i64 2)
@whole = alias i32, ptr addrspace(1) @plain
; CHECK-DAG: g O .data {{0+}}4 v0
@v0 = addrspace(1) global i32 1
@unused = external addrspace(1) global i32
@llvm.used = appending global [1 x ptr] [ptr @"a function"], section "llvm.metadata"

; CHECK-DAG: w F .text.own {{[0-9a-f]+}} a function
define linkonce_odr void @"a function"() section ".text.own" {
  ret void
}

; CHECK-DAG: g F .text {{[0-9a-f]+}} .protected kernel: "größe" #1
; CHECK-DAG: g O .rodata {{0+}}40 .protected kernel: "größe" #1.kd
; REPORT: "name": "kernel: \"größe\" #1"
define amdgpu_kernel void @"kernel: \22gr\C3\B6\C3\9Fe\22 #1"(i32 %true, i32 %"12", i32 %"a: 'b'") {
  store i32 1, ptr addrspace(1) @v0
  store i16 1, ptr addrspace(1) @"1 \22na\C3\AFve\22 \5Cname"
  call void @"a function"()
  ret void
}
