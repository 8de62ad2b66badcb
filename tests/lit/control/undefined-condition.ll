; A condition that is undefined along one edge is still one condition after it is frozen, for both units.
; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

; LAUNCH: frozen 70 i32:5 => [1] * 70
define amdgpu_kernel void @frozen(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %skips = icmp eq i32 %n, 5
  br i1 %skips, label %join, label %then
then:
  %small = icmp ult i32 %n, 3
  br label %join
join:
  %flag = phi i1 [undef, %0], [%small, %then]
  %frozen = freeze i1 %flag
  %above = add i32 %t, 1
  %per_lane = select i1 %frozen, i32 %above, i32 %t
  %uniform = select i1 %frozen, i32 0, i32 1
  %sum = add i32 %per_lane, %uniform
  %one = sub i32 %sum, %t
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %one, ptr addrspace(1) %mine
  ret void
}
