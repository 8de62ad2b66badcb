; Scalar loads merge up to 16 words, and may skip a small hole. Every scalar load is listed.
; RUN: %python %S/../Inputs/each_chip.py %s --after select --check-not '{{s_load_b.*(argument:1|kernel_arguments)}}'
target triple = "amdgcn-amd-amdhsa"

; Stores a work-item's four results.
define internal void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 %d) noinline {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %t
  %one = insertelement <4 x i32> poison, i32 %a, i32 0
  %two = insertelement <4 x i32> %one, i32 %b, i32 1
  %three = insertelement <4 x i32> %two, i32 %c, i32 2
  %four = insertelement <4 x i32> %three, i32 %d, i32 3
  store <4 x i32> %four, ptr addrspace(1) %mine, align 4
  ret void
}

; CHECK-LABEL: @arguments(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; LAUNCH: arguments 1 i32:5 i32:6 => [5, 6]
define amdgpu_kernel void @arguments(ptr addrspace(1) %out, i32 %a, i32 %b) {
  store i32 %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @short_arguments(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; LAUNCH: short_arguments 1 i8:-1 u8:200 i16:-3 i32:4 => [-1, 200, -3, 4]
define amdgpu_kernel void @short_arguments(ptr addrspace(1) %out, i8 %a, i8 %b, i16 %c, i32 %d) {
  %wide.a = sext i8 %a to i32
  %wide.b = zext i8 %b to i32
  %wide.c = sext i16 %c to i32
  call void @report(ptr addrspace(1) %out, i32 %wide.a, i32 %wide.b, i32 %wide.c, i32 %d)
  ret void
}

; CHECK-LABEL: @unused_argument(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; LAUNCH: unused_argument 1 i32:5 i32:6 => [6]
define amdgpu_kernel void @unused_argument(ptr addrspace(1) %out, i32 %unused, i32 %a) {
  store i32 %a, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @two_words(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b64 {{.*}}immediate=8}
; LAUNCH: two_words 1 words => [2, 3, 0, 0]
define amdgpu_kernel void @two_words(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 12
  %b = load i32, ptr addrspace(4) %b.at
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 8
  %a = load i32, ptr addrspace(4) %a.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; A fourth word might lie past the end of the buffer.
; CHECK-LABEL: @three_words(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; GFX900: s_load_b64 {{.*}}immediate=65524}
; GFX90A: s_load_b64 {{.*}}immediate=65524}
; GFX942: s_load_b64 {{.*}}immediate=65524}
; GFX1030: s_load_b64 {{.*}}immediate=65524}
; GFX1100: s_load_b64 {{.*}}immediate=65524}
; GFX900: s_load_b32 {{.*}}immediate=65532}
; GFX90A: s_load_b32 {{.*}}immediate=65532}
; GFX942: s_load_b32 {{.*}}immediate=65532}
; GFX1030: s_load_b32 {{.*}}immediate=65532}
; GFX1100: s_load_b32 {{.*}}immediate=65532}
; GFX1201: s_load_b96 {{.*}}immediate=65524}
; LAUNCH: three_words 1 words => [16381, 16382, 16383, 0]
define amdgpu_kernel void @three_words(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 65524
  %a = load i32, ptr addrspace(4) %a.at
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 65528
  %b = load i32, ptr addrspace(4) %b.at
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 65532
  %c = load i32, ptr addrspace(4) %c.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 0)
  ret void
}

; CHECK-LABEL: @three_aligned_words(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b{{128|96}} {{.*}}immediate=16}
; LAUNCH: three_aligned_words 1 words => [4, 5, 6, 0]
define amdgpu_kernel void @three_aligned_words(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 16
  %a = load i32, ptr addrspace(4) %a.at, align 16
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 20
  %b = load i32, ptr addrspace(4) %b.at
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 24
  %c = load i32, ptr addrspace(4) %c.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 0)
  ret void
}

; CHECK-LABEL: @sixteen_words(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b512 {{.*}}argument:1
; LAUNCH: sixteen_words 1 words => list(range(16))
define amdgpu_kernel void @sixteen_words(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 48
  %d = load <4 x i32>, ptr addrspace(4) %d.at, align 4
  %a = load <4 x i32>, ptr addrspace(4) %p, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 16
  %b = load <4 x i32>, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 32
  %c = load <4 x i32>, ptr addrspace(4) %c.at, align 4
  store <4 x i32> %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 16
  store <4 x i32> %b, ptr addrspace(1) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 32
  store <4 x i32> %c, ptr addrspace(1) %at3
  %at4 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 48
  store <4 x i32> %d, ptr addrspace(1) %at4
  ret void
}

; CHECK-LABEL: @seventeen_words(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b512 {{.*}}argument:1
; CHECK: s_load_b32 {{.*}}immediate=64}
; LAUNCH: seventeen_words 1 words => list(range(17))
define amdgpu_kernel void @seventeen_words(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a = load <16 x i32>, ptr addrspace(4) %p, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 64
  %b = load i32, ptr addrspace(4) %b.at
  store <16 x i32> %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 64
  store i32 %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @small_hole(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b128 {{.*}}immediate=4}
; LAUNCH: small_hole 1 words => [1, 4, 0, 0]
define amdgpu_kernel void @small_hole(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 4
  %a = load i32, ptr addrspace(4) %a.at
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 16
  %b = load i32, ptr addrspace(4) %b.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @largest_hole(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b256 {{.*}}argument:1
; LAUNCH: largest_hole 1 words => [0, 4, 0, 0]
define amdgpu_kernel void @largest_hole(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a = load i32, ptr addrspace(4) %p, align 32
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 16
  %b = load i32, ptr addrspace(4) %b.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @hole_just_too_large(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK-COUNT-2: s_load_b32 {{.*}}argument:1
; LAUNCH: hole_just_too_large 1 words => [1, 6, 0, 0]
define amdgpu_kernel void @hole_just_too_large(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 4
  %a = load i32, ptr addrspace(4) %a.at
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 24
  %b = load i32, ptr addrspace(4) %b.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; Nothing can change constant memory.
; CHECK-LABEL: @constant_across_store_and_barrier(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b64 {{.*}}argument:1
; LAUNCH: constant_across_store_and_barrier 1 words => [0, 1]
define amdgpu_kernel void @constant_across_store_and_barrier(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a = load i32, ptr addrspace(4) %p
  store i32 %a, ptr addrspace(1) %out
  call void @llvm.amdgcn.s.barrier()
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 4
  %b = load i32, ptr addrspace(4) %b.at
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @global_across_other_store(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b64 {{.*}}argument:1
; LAUNCH: global_across_other_store 1 words => [0, 1]
define amdgpu_kernel void @global_across_other_store(ptr addrspace(1) %out, ptr addrspace(1) noalias %p) {
  %a = load i32, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %out
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 4
  %b = load i32, ptr addrspace(1) %b.at
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @store_between(
; CHECK: s_load_b{{[0-9]+}} {{.*}}kernel_arguments
; CHECK: s_load_b32 {{.*}}argument:1
; CHECK: global_store_b32
; CHECK: global_load_b32
; LAUNCH: store_between 1 words i32:1 => [0, 99, 0, 0]
define amdgpu_kernel void @store_between(ptr addrspace(1) %out, ptr addrspace(1) %p, i32 %index) {
  %other = getelementptr i32, ptr addrspace(1) %p, i32 %index
  %a = load i32, ptr addrspace(1) %p
  store i32 99, ptr addrspace(1) %other
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 4
  %b = load i32, ptr addrspace(1) %b.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @barrier_between(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b32 {{.*}}argument:1
; CHECK: s_barrier
; CHECK: global_load_b32
; LAUNCH: barrier_between 1 words => [0, 1, 0, 0]
define amdgpu_kernel void @barrier_between(ptr addrspace(1) %out, ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 4
  %b = load i32, ptr addrspace(1) %b.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: s_load_b32 {{.*}}argument:1
; CHECK: global_load_b32
; LAUNCH: volatile 1 words => [0, 1, 0, 0]
define amdgpu_kernel void @volatile(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a = load i32, ptr addrspace(4) %p
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 4
  %b = load volatile i32, ptr addrspace(4) %b.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @different_policy(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK-COUNT-2: s_load_b32 {{.*}}argument:1
; LAUNCH: different_policy 1 words => [0, 1, 0, 0]
define amdgpu_kernel void @different_policy(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a = load i32, ptr addrspace(4) %p, align 4, !nontemporal !{i32 1}
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 4
  %b = load i32, ptr addrspace(4) %b.at
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; Only the vector unit can do these.
; CHECK-LABEL: @misaligned(
; CHECK: s_load_b128 {{.*}}kernel_arguments
; CHECK: global_load_b64
; LAUNCH: misaligned 1 bytes => [0x05040302, 0x09080706, 0, 0]
define amdgpu_kernel void @misaligned(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 2
  %a = load i32, ptr addrspace(4) %a.at, align 2
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %p, i64 6
  %b = load i32, ptr addrspace(4) %b.at, align 2
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}
