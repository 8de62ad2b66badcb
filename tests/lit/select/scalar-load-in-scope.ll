; Alias scopes that a loop declares hold within one iteration. Here each iteration reads what the one before wrote.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @chain(
; CHECK: global_load_b32
; LAUNCH: chain 1 i32:3 --weak-memory=1 => [0, 1, 2, 3]
define amdgpu_kernel void @chain(ptr addrspace(1) %out, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %next = add i32 %i, 1
  %from = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %next
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %word = load i32, ptr addrspace(1) %from, align 4, !alias.scope !2
  %more = add i32 %word, 1
  store i32 %more, ptr addrspace(1) %to, align 4, !noalias !2
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
