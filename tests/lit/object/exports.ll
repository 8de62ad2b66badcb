; The loader defines every symbol of a code object that isn't local, and finds kernels by their descriptors.

; RUN: lanec -mcpu=gfx942 -filetype=hsaco %s -o %t
; RUN: llvm-readelf --symbols %t | FileCheck %s

; CHECK-LABEL: '.dynsym' contains 4 entries
; CHECK-DAG: OBJECT GLOBAL DEFAULT {{[0-9]+}} visible
; CHECK-DAG: 64 OBJECT GLOBAL {{.*}} internal_kernel.kd
; CHECK-DAG: 64 OBJECT GLOBAL PROTECTED {{[0-9]+}} hidden_kernel.kd
; CHECK-LABEL: '.symtab'
; CHECK-DAG: OBJECT LOCAL HIDDEN {{[0-9]+}} unseen
; CHECK-DAG: 64 OBJECT GLOBAL {{.*}} internal_kernel.kd
; CHECK-DAG: 64 OBJECT GLOBAL PROTECTED {{[0-9]+}} hidden_kernel.kd

@visible = addrspace(1) global ptr @optional
@unseen = hidden addrspace(1) global i32 1
declare extern_weak void @optional()

define internal amdgpu_kernel void @internal_kernel() { ret void }
define hidden amdgpu_kernel void @hidden_kernel() { ret void }
