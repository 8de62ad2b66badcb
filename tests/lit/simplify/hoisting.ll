; What is the same in every iteration moves before the loop, unless it reads memory or the active lanes.
; RUN: %python %S/../Inputs/each_chip.py %s --after hoist-invariants
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @reciprocal_of_divisor(
; CHECK: rcp
; CHECK: = phi
; CHECK-NOT: rcp
; LAUNCH: reciprocal_of_divisor 70 i32:3 => [sum(i // 3 for i in range(t + 1)) for t in items]
define amdgpu_kernel void @reciprocal_of_divisor(ptr addrspace(1) %out, i32 %divisor) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %sum = phi i32 [0, %0], [%more, %loop]
  %quotient = udiv i32 %i, %divisor
  %more = add i32 %sum, %quotient
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %done
done:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %more, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @load_stays(
; CHECK: = phi
; CHECK: = load
; LAUNCH: load_stays 70 => [t + 1 for t in items]
define amdgpu_kernel void @load_stays(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %count = load i32, ptr addrspace(1) %mine
  %more = add i32 %count, 1
  store i32 %more, ptr addrspace(1) %mine
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @ballot_stays(
; CHECK: = phi
; CHECK: ballot
; LAUNCH: ballot_stays 32 => [0xFFFFFFFF << t for t in items]
define amdgpu_kernel void @ballot_stays(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %active = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %done
done:
  %low = trunc i64 %active to i32
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %low, ptr addrspace(1) %mine
  ret void
}
