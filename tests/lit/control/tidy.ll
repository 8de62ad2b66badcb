; What is left of an `if` in the end.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}one_instruction_narrows_exec:
; CHECK: s_and_saveexec_b{{32|64}}
; CHECK-NEXT: s_cbranch_execz
; CHECK: global_store
; CHECK-NOT: exec
; CHECK: s_endpgm
; LAUNCH: one_instruction_narrows_exec 70 => [5 * (t < 40) for t in items]
define amdgpu_kernel void @one_instruction_narrows_exec(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %small = icmp ult i32 %t, 40
  br i1 %small, label %then, label %done
then:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 5, ptr addrspace(1) %mine
  br label %done
done:
  ret void
}

; A little arithmetic costs less with no lanes than a branch over it.
; CHECK-LABEL: {{^}}short_block_is_not_skipped:
; CHECK-NOT: s_cbranch
; CHECK: s_endpgm
; LAUNCH: short_block_is_not_skipped 140 => [t ^ 5 if t < 40 else t for t in items]
define amdgpu_kernel void @short_block_is_not_skipped(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %small = icmp ult i32 %t, 40
  br i1 %small, label %then, label %done
then:
  %changed = xor i32 %t, 5
  br label %done
done:
  %result = phi i32 [%changed, %then], [%t, %0]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: {{^}}uniform_loop_has_one_branch:
; CHECK-NOT: {{s_c?branch|exec}}
; CHECK: s_cbranch_scc
; CHECK-NOT: {{s_c?branch|exec}}
; CHECK: s_endpgm
; LAUNCH: uniform_loop_has_one_branch 1 i32:5 => [4]
define amdgpu_kernel void @uniform_loop_has_one_branch(ptr addrspace(1) %out, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
