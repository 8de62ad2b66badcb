; A comdat is a section group, so a link of two objects that both have it keeps one copy.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: lanec -mcpu=gfx1100 %s -filetype=obj -o ours.o && llc -mcpu=gfx1100 %s -filetype=obj -o theirs.o
; RUN: lanec -mcpu=gfx1100 %s -o - | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o assembled.o
; RUN: llvm-readelf --section-groups ours.o | FileCheck %s
; RUN: llvm-readelf --section-groups assembled.o | FileCheck %s
; RUN: ld.lld -shared ours.o assembled.o theirs.o -o first && ld.lld -shared theirs.o ours.o -o second
; RUN: llvm-objdump -d first | grep s_endpgm | count 1
; RUN: llvm-objdump -d second | grep s_endpgm | count 1
; RUN: lanec-run first kernel --global 1 --local 1 out:4:first.out && od -An -td4 first.out | FileCheck %s --check-prefix=RESULT
; RUN: lanec-run second kernel --global 1 --local 1 out:4:second.out && od -An -td4 second.out | FileCheck %s --check-prefix=RESULT
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx900,gfx1100
; RESULT: 42
target triple = "amdgcn-amd-amdhsa"

$kernel = comdat any
$table = comdat any

; CHECK-DAG: COMDAT group section {{.*}} [kernel] contains 2 sections
; CHECK-DAG: .text.kernel
; CHECK-DAG: .rela.text.kernel
; CHECK-DAG: COMDAT group section {{.*}} [table] contains 5 sections
; CHECK-DAG: .data.rel.ro.table
; CHECK-DAG: .text.read
; CHECK-DAG: .data.number
@table = linkonce_odr protected addrspace(1) constant [1 x ptr] [ptr @second_name], comdat
@number = linkonce_odr protected addrspace(1) externally_initialized global i32 42, comdat($table)
@second_name = linkonce_odr protected alias i32 (), ptr @read

define linkonce_odr protected i32 @read() comdat($table) {
  %number = load i32, ptr addrspace(1) @number
  ret i32 %number
}

; LAUNCH: kernel 1 => [42]
define weak_odr protected amdgpu_kernel void @kernel(ptr addrspace(1) %out) comdat {
  %function = load volatile ptr, ptr addrspace(1) @table
  %number = call i32 %function()
  store i32 %number, ptr addrspace(1) %out
  ret void
}
