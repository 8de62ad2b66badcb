; RUN: %python %S/Inputs/every_chip.py %s %t | FileCheck %s
; CHECK: 37 chips
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @store(ptr addrspace(1) %out, i32 %value) {
  store i32 %value, ptr addrspace(1) %out
  ret void
}
