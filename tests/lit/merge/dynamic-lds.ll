; All arrays of dynamic LDS are one object, so no load from one moves past a store to another.
; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

@first = external addrspace(3) global [0 x i32], align 16
@second = external addrspace(3) global [0 x i32], align 16

; LAUNCH: two_names 1 --dynamic-lds=8 => [1, 7]
define amdgpu_kernel void @two_names(ptr addrspace(1) %out) {
  store volatile <2 x i32> splat (i32 1), ptr addrspace(3) @first
  %a = load i32, ptr addrspace(3) @first
  %at2 = getelementptr i8, ptr addrspace(3) @second, i32 4
  store i32 7, ptr addrspace(3) %at2
  %b.at = getelementptr i8, ptr addrspace(3) @first, i32 4
  %b = load i32, ptr addrspace(3) %b.at
  store i32 %a, ptr addrspace(1) %out
  %at4 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %b, ptr addrspace(1) %at4
  ret void
}
