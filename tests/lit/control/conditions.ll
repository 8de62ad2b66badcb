; Conditions that differ between lanes, through phis and out of loops.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
; RUN: %python %S/../Inputs/each_chip.py %s -O0
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100 -mattr=+wavefrontsize64
target triple = "amdgcn-amd-amdhsa"

; Masks of two moments can't be mixed for free, so the condition travels as an integer.
; CHECK-LABEL: @through_rejoin(
; CHECK: :i32:vector = phi
; LAUNCH: through_rejoin 70 i32:1 => [1 if t % 2 or t > 40 else 2 for t in items]
; LAUNCH: through_rejoin 70 i32:0 => [1 if t % 2 == 0 and t > 40 else 2 for t in items]
define amdgpu_kernel void @through_rejoin(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %t to i1
  br i1 %odd, label %then, label %else
then:
  %uniform = icmp ne i32 %n, 0
  br label %join
else:
  %large = icmp ugt i32 %t, 40
  br label %join
join:
  %flag = phi i1 [%uniform, %then], [%large, %else]
  %chosen = select i1 %flag, i32 1, i32 2
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %chosen, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @through_uniform_join(
; CHECK: = linear_phi
; CHECK-NOT: = phi
; LAUNCH: through_uniform_join 70 i32:0 => [int(t > 40) for t in items]
; LAUNCH: through_uniform_join 70 i32:1 => [t % 2 for t in items]
define amdgpu_kernel void @through_uniform_join(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %t to i1
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %then, label %join
then:
  %large = icmp ugt i32 %t, 40
  br label %join
join:
  %flag = phi i1 [%large, %then], [%odd, %0]
  %number = zext i1 %flag to i32
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %number, ptr addrspace(1) %mine
  ret void
}

; Each lane keeps the condition of its own last iteration.
; CHECK-LABEL: @out_of_loop(
; CHECK: v_cndmask_b32
; CHECK: divergent_branch
; LAUNCH: out_of_loop 70 => [int(t % 3 == 0) + 2 * (t % 2) for t in items]
define amdgpu_kernel void @out_of_loop(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %toggle = phi i1 [false, %0], [%flipped, %loop]
  %flipped = xor i1 %toggle, true
  %rest = urem i32 %i, 3
  %divides = icmp eq i32 %rest, 0
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %done
done:
  %low = zext i1 %divides to i32
  %high = select i1 %toggle, i32 2, i32 0
  %both = or i32 %low, %high
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %both, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @branch_after_loop(
; LAUNCH: branch_after_loop 70 => [5 * (t % 2) for t in items]
define amdgpu_kernel void @branch_after_loop(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %odd = trunc i32 %i to i1
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %after
after:
  br i1 %odd, label %then, label %done
then:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 5, ptr addrspace(1) %mine
  br label %done
done:
  ret void
}

; A negated mask has its inactive lanes set.
; CHECK-LABEL: @ballot_of_negation(
; LAUNCH: ballot_of_negation 32 => [0x0000AAAA if t < 16 else 0 for t in items]
define amdgpu_kernel void @ballot_of_negation(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %even = and i32 %t, 1
  %is_even = icmp eq i32 %even, 0
  %small = icmp ult i32 %t, 16
  %both = and i1 %is_even, %small
  br i1 %small, label %then, label %done
then:
  %opposite = xor i1 %both, true
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %opposite)
  %low = trunc i64 %mask to i32
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %low, ptr addrspace(1) %mine
  br label %done
done:
  ret void
}

; Only the vector unit compares floats, but the branch is still uniform.
; CHECK-LABEL: @uniform_float_condition(
; CHECK: v_cmp_{{lt|gt}}_f32
; CHECK-NOT: divergent_branch
; CHECK: s_cbranch_scc
; LAUNCH: uniform_float_condition 70 f32:0.5 => [1] * 70
; LAUNCH: uniform_float_condition 70 f32:1.5 => [0] * 70
define amdgpu_kernel void @uniform_float_condition(ptr addrspace(1) %out, float %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %small = fcmp olt float %x, 1.0
  br i1 %small, label %then, label %done
then:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 1, ptr addrspace(1) %mine
  br label %done
done:
  ret void
}
