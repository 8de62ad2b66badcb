; An accumulator of inline assembly stays in its AGPRs round a loop.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm --chips gfx908,gfx90a,gfx942,gfx950
; RUN: %python %S/../Inputs/each_chip.py %s -O0 --chips gfx908,gfx942
; RUN: %python %S/../Inputs/round_trip.py %s gfx908 gfx942
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: product:
; CHECK: [[LOOP:.LBB0_[0-9]+]]:
; CHECK-NOT: v_accvgpr
; CHECK: v_mfma_f32_4x4x1{{.*}} [[SUM:a\[.*\]]], v{{.*}}, [[SUM]]
; CHECK-NOT: v_accvgpr
; CHECK: s_cbranch_scc{{.}} [[LOOP]]
; LAUNCH: product 64 u32:5 => [31.0 for t in items]
define amdgpu_kernel void @product(ptr addrspace(1) %out, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi <4 x float> [splat (float 1.0), %entry], [%new, %loop]
  %new = call <4 x float> asm "v_mfma_f32_4x4x1f32 $0, $1, $2, $0", "=a,v,v,0"(float 2.0, float 3.0, <4 x float> %sum)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %last = extractelement <4 x float> %new, i32 3
  %mine = getelementptr float, ptr addrspace(1) %out, i32 %t
  store float %last, ptr addrspace(1) %mine
  ret void
}

; LAUNCH: named 8 => [2 * t for t in items]
define amdgpu_kernel void @named(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %held = call i32 asm sideeffect "v_accvgpr_write_b32 $0, $1", "={a3},v"(i32 %t)
  call void asm sideeffect "v_accvgpr_write_b32 a3, 0", "~{a3}"()
  %x = call i32 asm sideeffect "v_accvgpr_read_b32 $0, $1", "=v,a"(i32 %held)
  %sum = add i32 %x, %held
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}
