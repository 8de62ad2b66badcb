; Phis and tuples stay in place where they can, and are put right where they can't.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}accumulators_stay:
; CHECK: [[LOOP:\.LBB[0-9_]+]]:
; CHECK-NOT: v_mov
; CHECK: s_cbranch_scc{{[01]}} [[LOOP]]
; LAUNCH: accumulators_stay 4 words i32:3 => [3 * (t + index) + 3 for t in items for index in range(4)]
define amdgpu_kernel void @accumulators_stay(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr i32, ptr addrspace(1) %in, i32 %t
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %p = phi ptr addrspace(1) [%first, %0], [%after, %loop]
  %sums = phi <4 x i32> [zeroinitializer, %0], [%more, %loop]
  %words = load <4 x i32>, ptr addrspace(1) %p, align 4
  %more = add <4 x i32> %sums, %words
  %after = getelementptr i32, ptr addrspace(1) %p, i32 1
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %mine = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %t
  store <4 x i32> %more, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: {{^}}load_goes_straight_to_store:
; CHECK: global_load
; CHECK-NOT: v_mov
; CHECK: global_store
; LAUNCH: load_goes_straight_to_store 2 words => list(range(8))
define amdgpu_kernel void @load_goes_straight_to_store(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %t
  %words = load <4 x i32>, ptr addrspace(1) %p
  %mine = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %t
  store <4 x i32> %words, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: {{^}}one_value_twice_in_a_tuple:
; LAUNCH: one_value_twice_in_a_tuple 4 => [word for t in items for word in (t, 7, t, t)]
define amdgpu_kernel void @one_value_twice_in_a_tuple(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %pair = insertelement <2 x i32> <i32 poison, i32 7>, i32 %t, i32 0
  %words = shufflevector <2 x i32> %pair, <2 x i32> poison, <4 x i32> <i32 0, i32 1, i32 0, i32 0>
  %mine = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %t
  store <4 x i32> %words, ptr addrspace(1) %mine
  ret void
}

; Only the lanes that go round again swap.
; CHECK-LABEL: {{^}}swap_on_divergent_edge:
; LAUNCH: swap_on_divergent_edge 70 => [word for t in items for word in ((1000, t) if t % 2 else (t, 1000))]
define amdgpu_kernel void @swap_on_divergent_edge(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %a = phi i32 [%t, %0], [%b, %loop]
  %b = phi i32 [1000, %0], [%a, %loop]
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %done
done:
  %mine = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %t
  store i32 %a, ptr addrspace(1) %mine
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %mine, i64 4
  store i32 %b, ptr addrspace(1) %at2
  ret void
}

; The old value is overwritten by the instruction, but is needed after it too.
; CHECK-LABEL: {{^}}tied_source_lives_on:
; LAUNCH: tied_source_lives_on 16 => [100 + t + (t - 1 if t else 100) for t in items]
define amdgpu_kernel void @tied_source_lives_on(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %old = add i32 %t, 100
  %shifted = call i32 @llvm.amdgcn.update.dpp.i32(i32 %old, i32 %t, i32 u0x111, i32 15, i32 15, i1 false)
  %sum = add i32 %old, %shifted
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}
