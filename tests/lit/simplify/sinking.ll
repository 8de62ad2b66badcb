; RUN: %python %S/../Inputs/each_chip.py %s --after sink
target triple = "amdgcn-amd-amdhsa"

; What is needed after the loop moves there. What the loop needs, and what has two sources, stays.
; CHECK-LABEL: @past_a_loop(
; CHECK: xor {{.*}}, 85
; CHECK: sub
; CHECK: phi
; CHECK: branch
; CHECK: xor {{.*}}, 119
; CHECK-NEXT: mul
; LAUNCH: past_a_loop 8 i32:3 => [3 * (t ^ 0x55) + (t ^ 0x77) * 11 + t - 3 for t in items]
define amdgpu_kernel void @past_a_loop(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %late = xor i32 %t, 119
  %later = mul i32 %late, 11
  %step = xor i32 %t, 85
  %two = sub i32 %t, %n
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %sum = phi i32 [0, %0], [%more, %loop]
  %more = add i32 %sum, %step
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %some = add i32 %more, %later
  %all = add i32 %some, %two
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %all, ptr addrspace(1) %mine
  ret void
}
