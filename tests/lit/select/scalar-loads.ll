; A uniform load uses the scalar unit, whose cache stores don't reach, only if nothing can have written its memory.
; RUN: %python %S/../Inputs/each_chip.py %s --after select --check-not '{{_load_.*argument:1}}'
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @before_any_store(
; CHECK: s_load_b32 {{.*}}argument:1
; LAUNCH: before_any_store 70 words => [5] * 70
define amdgpu_kernel void @before_any_store(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %word.at = getelementptr inbounds i8, ptr addrspace(1) %in, i64 20
  %word = load i32, ptr addrspace(1) %word.at
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @per_lane_address(
; CHECK: global_load_b32 {{.*}}argument:1
; LAUNCH: per_lane_address 70 words => list(items)
define amdgpu_kernel void @per_lane_address(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %word = load i32, ptr addrspace(1) %p
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @after_store_that_may_alias(
; CHECK: global_load_b32 {{.*}}argument:1
define amdgpu_kernel void @after_store_that_may_alias(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store i32 1, ptr addrspace(1) %out
  %word = load i32, ptr addrspace(1) %in
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 400
  store i32 %word, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @after_store_elsewhere(
; CHECK: s_load_b32 {{.*}}argument:1
define amdgpu_kernel void @after_store_elsewhere(ptr addrspace(1) %out, ptr addrspace(1) noalias %in) {
  store i32 1, ptr addrspace(1) %out
  %word = load i32, ptr addrspace(1) %in
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 400
  store i32 %word, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @after_store_to_lds(
; CHECK: s_load_b32 {{.*}}argument:1
define amdgpu_kernel void @after_store_to_lds(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(3) %lds) {
  store i32 1, ptr addrspace(3) %lds
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @after_flat_store(
; CHECK: global_load_b32 {{.*}}argument:1
define amdgpu_kernel void @after_flat_store(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr %anywhere) {
  store i32 1, ptr %anywhere
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @after_store_on_one_path(
; CHECK: s_load_b32 {{.*}}argument:1
; CHECK: global_load_b32 {{.*}}argument:1
; LAUNCH: after_store_on_one_path 1 words i32:1 --weak-memory=1 => [0, 99]
define amdgpu_kernel void @after_store_on_one_path(ptr addrspace(1) %out, ptr addrspace(1) noalias %in, i32 %index) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %before = load i32, ptr addrspace(1) %in
  store i32 %before, ptr addrspace(1) %out
  %first = icmp eq i32 %t, 0
  br i1 %first, label %then, label %join
then:
  %other = getelementptr i32, ptr addrspace(1) %in, i32 %index
  store i32 99, ptr addrspace(1) %other
  br label %join
join:
  %after.at = getelementptr inbounds i8, ptr addrspace(1) %in, i64 4
  %after = load i32, ptr addrspace(1) %after.at
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %after, ptr addrspace(1) %at3
  ret void
}

; CHECK-LABEL: @store_later_in_loop(
; CHECK: global_load_b32 {{.*}}argument:1
; LAUNCH: store_later_in_loop 1 words i32:5 --weak-memory=1 => [5]
define amdgpu_kernel void @store_later_in_loop(ptr addrspace(1) %out, ptr addrspace(1) noalias %in, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %word = load i32, ptr addrspace(1) %in
  %more = add i32 %word, 1
  store i32 %more, ptr addrspace(1) %in
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @store_after_loop(
; CHECK: s_load_b32 {{.*}}argument:1
; LAUNCH: store_after_loop 1 words i32:5 => [10]
define amdgpu_kernel void @store_after_loop(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %sum = phi i32 [0, %0], [%more, %loop]
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %word = load i32, ptr addrspace(1) %p
  %more = add i32 %sum, %word
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(1) %out
  ret void
}

; Once the thread has synchronized, it may see a store that comes later in the text, from another thread.
; CHECK-LABEL: @after_fence(
; CHECK: global_load_b32 {{.*}}argument:1
define amdgpu_kernel void @after_fence(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  fence acquire
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @after_fence_never_written(
; CHECK: s_load_b32 {{.*}}argument:1
define amdgpu_kernel void @after_fence_never_written(ptr addrspace(1) %out, ptr addrspace(1) noalias %in) {
  fence acquire
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @after_atomic(
; CHECK: global_load_b32 {{.*}}argument:1
define amdgpu_kernel void @after_atomic(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %old = atomicrmw xchg ptr addrspace(1) %out, i32 1 monotonic
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @after_call(
; CHECK: global_load_b32 {{.*}}argument:1
define amdgpu_kernel void @after_call(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @in_function(ptr addrspace(1) %out, ptr addrspace(1) %in)
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; The caller may have written it.
; CHECK-LABEL: @in_function(
; CHECK: global_load_b32
define internal void @in_function(ptr addrspace(1) %out, ptr addrspace(1) %in) noinline {
  %uniform = call ptr addrspace(1) @llvm.amdgcn.readfirstlane.p1(ptr addrspace(1) %in)
  %word = load i32, ptr addrspace(1) %uniform
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @promised_invariant(
; CHECK: s_load_b32 {{.*}}argument:1
define amdgpu_kernel void @promised_invariant(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store i32 1, ptr addrspace(1) %out
  %word = load i32, ptr addrspace(1) %in, align 4, !invariant.load !{}
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 400
  store i32 %word, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @promised_unclobbered(
; CHECK: s_load_b32 {{.*}}argument:1
define amdgpu_kernel void @promised_unclobbered(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store i32 1, ptr addrspace(1) %out
  %word = load i32, ptr addrspace(1) %in, align 4, !amdgpu.noclobber !{}
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 400
  store i32 %word, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @constant_space(
; CHECK: s_load_b32 {{.*}}argument:1
define amdgpu_kernel void @constant_space(ptr addrspace(1) %out, ptr addrspace(4) %in) {
  store i32 1, ptr addrspace(1) %out
  %word = load i32, ptr addrspace(4) %in
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 400
  store i32 %word, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @volatile_atomic_misaligned(
; CHECK-COUNT-3: global_load_b32 {{.*}}argument:1
define amdgpu_kernel void @volatile_atomic_misaligned(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load volatile i32, ptr addrspace(1) %in
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %in, i64 402
  %b = load i32, ptr addrspace(1) %b.at, align 2
  %c = load atomic i32, ptr addrspace(1) %in monotonic, align 4
  %sum = add i32 %a, %b
  %total = add i32 %sum, %c
  store i32 %total, ptr addrspace(1) %out
  ret void
}
