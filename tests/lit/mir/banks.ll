; The banks that generic values have been given survive the text form, so selection can start from it.
; RUN: lanec -mcpu=gfx1100 --print-after=assign-banks -filetype=null %s 2> %t.mir
; RUN: lanec-opt --passes=select %t.mir | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: s_mul_i32
; CHECK: v_xor_b32
define amdgpu_kernel void @both_units(ptr addrspace(1) %out, i32 %x) {
  %square = mul i32 %x, %x
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mixed = xor i32 %square, %id
  store i32 %mixed, ptr addrspace(1) %out
  ret void
}
