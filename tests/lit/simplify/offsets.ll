; A constant comes out of an extended index only if adding it can't have wrapped.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @signed_promise(
; CHECK: global_load_b32 {{.*}}immediate=20}
; LAUNCH: signed_promise 4 words i32:-3 => [2, 3, 4, 5]
define amdgpu_kernel void @signed_promise(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %start) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %t, %start
  %sum = add nsw i32 %i, 5
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %sum
  %word = load i32, ptr addrspace(1) %p
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @known_not_to_wrap(
; CHECK: global_load_b32 {{.*}}immediate=20}
; LAUNCH: known_not_to_wrap 4 words => [5, 6, 7, 8]
define amdgpu_kernel void @known_not_to_wrap(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %sum = add i32 %t, 5
  %index = zext i32 %sum to i64
  %p = getelementptr i32, ptr addrspace(1) %in, i64 %index
  %word = load i32, ptr addrspace(1) %p
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @wraps_as_unsigned(
; CHECK-NOT: immediate=20}
; LAUNCH: wraps_as_unsigned 4 words i32:-3 => [2, 3, 4, 5]
define amdgpu_kernel void @wraps_as_unsigned(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %start) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %t, %start
  %sum = add nsw i32 %i, 5
  %index = zext i32 %sum to i64
  %p = getelementptr i32, ptr addrspace(1) %in, i64 %index
  %word = load i32, ptr addrspace(1) %p
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @wraps_as_signed(
; LAUNCH: wraps_as_signed 4 words i32:-2147483647 => [2, 3, 4, 5]
define amdgpu_kernel void @wraps_as_signed(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %start) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %t, %start
  %sum = add i32 %i, -2147483647
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %sum
  %word = load i32, ptr addrspace(1) %p
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @disjoint_or(
; CHECK: global_load_b32 {{.*}}immediate=4}
; LAUNCH: disjoint_or 4 words => [1, 3, 5, 7]
define amdgpu_kernel void @disjoint_or(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %even = shl i32 %t, 1
  %odd = or i32 %even, 1
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %odd
  %word = load i32, ptr addrspace(1) %p
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @overlapping_or(
; CHECK-NOT: immediate=4}
; LAUNCH: overlapping_or 4 words => [1, 1, 3, 3]
define amdgpu_kernel void @overlapping_or(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = or i32 %t, 1
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %odd
  %word = load i32, ptr addrspace(1) %p
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}
