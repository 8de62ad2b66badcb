; A DPP move joins its only user, if it writes every lane and the same lanes are active at both.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm
target triple = "amdgcn-amd-amdhsa"

; MODEL: def below(i): return 0 if i % 16 == 0 else i - 1
; LAUNCH: folded 32 => [3 * i - below(i) for i in items]
; CHECK-LABEL: folded:
; CHECK-NOT: v_mov_b32_dpp
; CHECK: v_subrev_{{.*}}dpp {{.*}} row_shr:1
define amdgpu_kernel void @folded(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 poison, i32 %id, i32 u0x111, i32 15, i32 15, i1 true)
  %triple = mul i32 %id, 3
  %result = sub i32 %triple, %moved
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %place
  ret void
}

; LAUNCH: keeps_old 32 => [i + (9 if i % 16 == 0 else i - 1) for i in items]
; CHECK-LABEL: keeps_old:
; CHECK: v_mov_b32_dpp
define amdgpu_kernel void @keeps_old(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 9, i32 %id, i32 u0x111, i32 15, i32 15, i1 false)
  %result = add i32 %id, %moved
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %place
  ret void
}

; LAUNCH: under_branch 32 => [i + below(i) if i % 2 else 0 for i in items]
; CHECK-LABEL: under_branch:
; CHECK: v_mov_b32_dpp
define amdgpu_kernel void @under_branch(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 poison, i32 %id, i32 u0x111, i32 15, i32 15, i1 true)
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %some, label %exit
some:
  %result = add i32 %id, %moved
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %place
  br label %exit
exit:
  ret void
}
