; An atomic on a uniform address is done once for the wave. Each lane still sees what some order of lanes would give.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
; RUN: %python %S/../Inputs/each_chip.py %s --disable-pass=combine-atomics
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100 -mattr=+wavefrontsize64
target triple = "amdgcn-amd-amdhsa"

; Every lane that takes part draws a ticket of its own.
; CHECK-LABEL: @tickets(
; CHECK: v_mbcnt_lo
; CHECK: divergent_branch
; CHECK: global_atomic_add_u32
; CHECK: v_readfirstlane_b32
; LAUNCH: tickets 140 => [70 * 4] + [1] * 70
define amdgpu_kernel void @tickets(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %t to i1
  br i1 %odd, label %then, label %done
then:
  %old = atomicrmw add ptr addrspace(1) %out, i32 4 syncscope("agent") monotonic
  %place = getelementptr i8, ptr addrspace(1) %out, i32 %old
  %at1 = getelementptr inbounds i8, ptr addrspace(1) %place, i64 4
  store i32 1, ptr addrspace(1) %at1
  br label %done
done:
  ret void
}

; The ranges that lanes claim cover everything once.
; CHECK-LABEL: @ranges(
; CHECK: v_readlane_b32
; CHECK: ds_sub_rtn_u32
; LAUNCH: ranges 70 local:4 => [0x01010101] * sum(t % 4 for t in items)
define amdgpu_kernel void @ranges(ptr addrspace(1) %out, ptr addrspace(3) %counter) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %t, 0
  br i1 %first, label %start, label %claim
start:
  store i32 412, ptr addrspace(3) %counter
  br label %claim
claim:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %words = and i32 %t, 3
  %length = shl i32 %words, 2
  %end = atomicrmw sub ptr addrspace(3) %counter, i32 %length syncscope("workgroup") monotonic
  %begin = sub i32 %end, %length
  %place = getelementptr i8, ptr addrspace(1) %out, i32 %begin
  call void @llvm.memset.p1.i32(ptr addrspace(1) %place, i8 1, i32 %length, i1 false)
  ret void
}

; CHECK-LABEL: @each_operation(
; LAUNCH: each_operation 69 i32:5 => [68, -68, 127, 5, 68, 0, 0, 69 * 34]
define amdgpu_kernel void @each_operation(ptr addrspace(1) %out, i32 %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %negated = sub i32 0, %t
  %wide = zext i32 %t to i64
  %high = shl i64 %wide, 32
  %at1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  %at2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  %at3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  %at4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  %at5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  %at6 = getelementptr i32, ptr addrspace(1) %out, i32 6
  %a = atomicrmw umax ptr addrspace(1) %out, i32 %t monotonic
  %b = atomicrmw min ptr addrspace(1) %at1, i32 %negated monotonic
  %c = atomicrmw or ptr addrspace(1) %at2, i32 %t monotonic
  %d = atomicrmw xor ptr addrspace(1) %at3, i32 %x monotonic
  %e = atomicrmw xor ptr addrspace(1) %at4, i32 %t monotonic
  %f = atomicrmw and ptr addrspace(1) %at5, i32 %t monotonic
  %g = atomicrmw add ptr addrspace(1) %at6, i64 %high monotonic
  ret void
}

; One lane alone finds the old value.
; CHECK-LABEL: @one_winner(
; LAUNCH: one_winner 70 => [7, 1]
define amdgpu_kernel void @one_winner(ptr addrspace(1) %out) {
  %old = atomicrmw max ptr addrspace(1) %out, i32 7 monotonic
  %won = icmp eq i32 %old, 0
  %count = zext i1 %won to i32
  %winners = getelementptr i32, ptr addrspace(1) %out, i32 1
  %unused = atomicrmw add ptr addrspace(1) %winners, i32 %count monotonic
  ret void
}

; CHECK-LABEL: @address_per_lane(
; CHECK-NOT: v_mbcnt
; CHECK: global_atomic_add_u32
; LAUNCH: address_per_lane 70 => [35, 35]
define amdgpu_kernel void @address_per_lane(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %which = and i32 %t, 1
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %which
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}

; The address is uniform in the loop, but lanes leave with different ones.
; CHECK-LABEL: @address_from_divergent_loop(
; CHECK-NOT: v_mbcnt
; CHECK: global_atomic_add_u32
; LAUNCH: address_from_divergent_loop 70 => [1] * 70
define amdgpu_kernel void @address_from_divergent_loop(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %done
done:
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @in_divergent_loop(
; CHECK: v_mbcnt_lo
; LAUNCH: in_divergent_loop 70 => [70 - i for i in items]
define amdgpu_kernel void @in_divergent_loop(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A flat address may be each lane's own stack.
; CHECK-LABEL: @flat_address(
; CHECK-NOT: v_mbcnt
; CHECK: flat_atomic_add_u32
define amdgpu_kernel void @flat_address(ptr addrspace(1) %out, ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}
