; A load moves up to its partner only if its result fits into the registers on the way.
; RUN: %python %S/../Inputs/each_chip.py %s --after select --prefix ROOM --chips gfx1100
; RUN: %python %S/../Inputs/each_chip.py %s --after select --prefix FULL --register-cap=18
target triple = "amdgcn-amd-amdhsa"

; ROOM: global_load_b64
; FULL-NOT: global_load_b64
; LAUNCH: crowded 1 words => [*range(16, 32), 1, 2]
define amdgpu_kernel void @crowded(ptr addrspace(1) %out, ptr addrspace(1) noalias %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %a.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 4
  %a = load i32, ptr addrspace(1) %a.at
  %many.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 64
  %many = load volatile <16 x i32>, ptr addrspace(1) %many.at
  store volatile <16 x i32> %many, ptr addrspace(1) %out
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 8
  %b = load i32, ptr addrspace(1) %b.at
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 64
  store i32 %a, ptr addrspace(1) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 68
  store i32 %b, ptr addrspace(1) %at3
  ret void
}
