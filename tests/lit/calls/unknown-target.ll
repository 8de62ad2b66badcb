; A pointer from outside may name any exported function, so the kernel needs its registers.
; RUN: lanec -mcpu=gfx900 %s -o - | FileCheck %s
; CHECK: .amdhsa_next_free_vgpr 101
target triple = "amdgcn-amd-amdhsa"

define void @hungry() "amdgpu-flat-work-group-size"="1,64" {
  call void asm sideeffect "", "~{v100}"()
  ret void
}

define amdgpu_kernel void @caller(ptr %function) "amdgpu-flat-work-group-size"="1,64" {
  call void %function()
  ret void
}
