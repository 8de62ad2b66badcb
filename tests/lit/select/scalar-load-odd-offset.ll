; A scalar load drops the two low bits of its base and of its offset separately, so they may not share an aligned sum.
; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

; LAUNCH: odd_parts 1 words i64:3 => [1, 2]
define amdgpu_kernel void @odd_parts(ptr addrspace(1) %out, ptr addrspace(4) %in, i64 %start) {
  %offset = add i64 %start, 1
  %p = getelementptr i8, ptr addrspace(4) %in, i64 %offset
  %pair = load <2 x i32>, ptr addrspace(4) %p, align 4
  store <2 x i32> %pair, ptr addrspace(1) %out
  ret void
}
