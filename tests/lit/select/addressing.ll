; Which parts of an address an instruction takes. offset-ranges.ll has the limits of each chip.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @scalar_base_and_index(
; CHECK: global_load_b32 %{{[0-9]+}}, [%{{[0-9]+}}, %{{[0-9]+}}] {immediate=-8}
; LAUNCH: scalar_base_and_index 70 words => [t + 8 for t in items]
define amdgpu_kernel void @scalar_base_and_index(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %start = call ptr addrspace(1) @llvm.amdgcn.readfirstlane.p1(ptr addrspace(1) %in)
  %moved = getelementptr i8, ptr addrspace(1) %start, i64 40
  %base = call ptr addrspace(1) @llvm.amdgcn.readfirstlane.p1(ptr addrspace(1) %moved)
  %p = getelementptr i32, ptr addrspace(1) %base, i32 %t
  %word.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 -8
  %word = load i32, ptr addrspace(1) %word.at
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; The index that goes with a scalar base is unsigned.
; CHECK-LABEL: @negative_index(
; CHECK: global_load_b32 [%{{[0-9]+}}, %{{[0-9]+}}],
; LAUNCH: negative_index 70 words i32:-50 => [t + 50 for t in items]
define amdgpu_kernel void @negative_index(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %start) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %t, %start
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %word.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 400
  %word = load i32, ptr addrspace(1) %word.at
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @neighbours_share_a_base(
; CHECK-NOT: global_load
; CHECK: global_load_b32 [[BASE:\[%[0-9]+, %[0-9]+\]]]
; CHECK-NEXT: global_load_b32 [[BASE]]{{.*}} {immediate=64}
define i32 @neighbours_share_a_base(ptr addrspace(1) %p) {
  %a.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 268435456
  %a = load i32, ptr addrspace(1) %a.at
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 268435520
  %b = load i32, ptr addrspace(1) %b.at
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The base alone picks the aperture, so it has to lie in the object.
; CHECK-LABEL: @flat_in_bounds(
; CHECK: flat_load_b32 {{.*}}{immediate=16}
define i32 @flat_in_bounds(ptr %p) {
  %word.at = getelementptr inbounds i8, ptr %p, i64 16
  %word = load i32, ptr %word.at
  ret i32 %word
}

; CHECK-LABEL: @flat_from_outside(
; CHECK: flat_store_b32
; CHECK-NOT: immediate=16}
; LAUNCH: flat_from_outside 1 local:4 i64:-16 => [7]
define amdgpu_kernel void @flat_from_outside(ptr addrspace(1) %out, ptr addrspace(3) %lds, i64 %back) {
  %flat = addrspacecast ptr addrspace(3) %lds to ptr
  %outside = getelementptr i8, ptr %flat, i64 %back
  %at1 = getelementptr i8, ptr %outside, i64 16
  store i32 7, ptr %at1
  %word = load i32, ptr addrspace(3) %lds
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @scratch_without_wrap(
; CHECK: {{scratch|buffer}}_load_b32 {{.*}}{immediate=16
define i32 @scratch_without_wrap(ptr addrspace(5) %p) {
  %at = getelementptr nuw i8, ptr addrspace(5) %p, i32 16
  %word = load i32, ptr addrspace(5) %at
  ret i32 %word
}

; A scratch address is checked before the offset is added.
; CHECK-LABEL: @scratch_from_below(
; LAUNCH: scratch_from_below 70 i32:-4 => [10 + t % 4 for t in items]
define amdgpu_kernel void @scratch_from_below(ptr addrspace(1) %out, i32 %start) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %array = alloca [4 x i32], addrspace(5)
  store volatile <4 x i32> <i32 10, i32 11, i32 12, i32 13>, ptr addrspace(5) %array, align 4
  %rest = and i32 %t, 3
  %i = add i32 %rest, %start
  %p = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %word.at = getelementptr i8, ptr addrspace(5) %p, i32 16
  %word = load volatile i32, ptr addrspace(5) %word.at
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @scratch_kind(
; GFX900: buffer_store_b32
; GFX90A: buffer_store_b32
; GFX1030: buffer_store_b32
; GFX942: scratch_store_b32
; GFX1100: scratch_store_b32
; GFX1201: scratch_store_b32
; LAUNCH: scratch_kind 70 => list(items)
define amdgpu_kernel void @scratch_kind(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = alloca i32, addrspace(5)
  store volatile i32 %t, ptr addrspace(5) %slot
  %word = load volatile i32, ptr addrspace(5) %slot
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; LDS addresses wrap.
; CHECK-LABEL: @lds_from_below(
; CHECK: ds_store_b32 {{.*}}{immediate=16}
; LAUNCH: lds_from_below 1 local:4 i32:-16 => [7]
define amdgpu_kernel void @lds_from_below(ptr addrspace(1) %out, ptr addrspace(3) %lds, i32 %back) {
  %below = getelementptr i8, ptr addrspace(3) %lds, i32 %back
  %at1 = getelementptr i8, ptr addrspace(3) %below, i32 16
  store volatile i32 7, ptr addrspace(3) %at1
  %word = load volatile i32, ptr addrspace(3) %lds
  store i32 %word, ptr addrspace(1) %out
  ret void
}
