; Bytes and halves merge into halves and words: in global memory anywhere, and elsewhere if those are aligned.
; Every global load is listed.
; RUN: %python %S/../Inputs/each_chip.py %s --after select --check-not '{{global_.*argument:1}}'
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

; CHECK-LABEL: @load_four_bytes(
; CHECK: global_load_b32 {{.*}}argument:1
; LAUNCH: load_four_bytes 2 bytes => list(range(8))
define amdgpu_kernel void @load_four_bytes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %c.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 2
  %c = load i8, ptr addrspace(1) %c.at, align 2
  %a = load i8, ptr addrspace(1) %p, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 3
  %d = load i8, ptr addrspace(1) %d.at, align 1
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 1
  %b = load i8, ptr addrspace(1) %b.at, align 1
  %wide.a = zext i8 %a to i32
  %wide.b = zext i8 %b to i32
  %wide.c = zext i8 %c to i32
  %wide.d = zext i8 %d to i32
  call void @report(ptr addrspace(1) %out, i32 %wide.a, i32 %wide.b, i32 %wide.c, i32 %wide.d)
  ret void
}

; CHECK-LABEL: @load_signed_bytes(
; CHECK: global_load_u16 {{.*}}argument:1
; LAUNCH: load_signed_bytes 2 bytes => [-128, -127, 0, 0, -124, -123, 0, 0]
define amdgpu_kernel void @load_signed_bytes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 129
  %b = load i8, ptr addrspace(1) %b.at, align 1
  %a.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 128
  %a = load i8, ptr addrspace(1) %a.at, align 2
  %wide.a = sext i8 %a to i32
  %wide.b = sext i8 %b to i32
  call void @report(ptr addrspace(1) %out, i32 %wide.a, i32 %wide.b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @load_four_halves(
; CHECK: global_load_b64 {{.*}}argument:1
; LAUNCH: load_four_halves 1 bytes => [0x8180 - 0x10000, 0x8382, 0x8584, 0x8786 - 0x10000]
define amdgpu_kernel void @load_four_halves(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i64, ptr addrspace(1) %in, i32 %t
  %a.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 128
  %a = load i16, ptr addrspace(1) %a.at, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 130
  %b = load i16, ptr addrspace(1) %b.at, align 2
  %c.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 132
  %c = load i16, ptr addrspace(1) %c.at, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 134
  %d = load i16, ptr addrspace(1) %d.at, align 2
  %wide.a = sext i16 %a to i32
  %wide.b = zext i16 %b to i32
  %wide.c = zext i16 %c to i32
  %wide.d = sext i16 %d to i32
  call void @report(ptr addrspace(1) %out, i32 %wide.a, i32 %wide.b, i32 %wide.c, i32 %wide.d)
  ret void
}

; CHECK-LABEL: @load_misaligned(
; CHECK: global_load_u16 {{.*}}argument:1
; CHECK: global_load_b32 {{.*}}argument:1
; LAUNCH: load_misaligned 1 bytes => [1, 2, 0x0706, 0x0908]
define amdgpu_kernel void @load_misaligned(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %a.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 1
  %a = load i8, ptr addrspace(1) %a.at, align 1
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 2
  %b = load i8, ptr addrspace(1) %b.at, align 1
  %c.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 6
  %c = load i16, ptr addrspace(1) %c.at, align 2
  %d.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 8
  %d = load i16, ptr addrspace(1) %d.at, align 2
  %wide.a = zext i8 %a to i32
  %wide.b = zext i8 %b to i32
  %wide.c = zext i16 %c to i32
  %wide.d = zext i16 %d to i32
  call void @report(ptr addrspace(1) %out, i32 %wide.a, i32 %wide.b, i32 %wide.c, i32 %wide.d)
  ret void
}

; CHECK-LABEL: @flat_load_misaligned(
; CHECK-COUNT-2: flat_load_u8
; CHECK-COUNT-2: flat_load_u16
; LAUNCH: flat_load_misaligned 1 bytes => [1, 2, 0x0706, 0x0908]
define amdgpu_kernel void @flat_load_misaligned(ptr addrspace(1) %out, ptr %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr %in, i32 %t
  %a.at = getelementptr inbounds i8, ptr %p, i64 1
  %a = load i8, ptr %a.at, align 1
  %b.at = getelementptr inbounds i8, ptr %p, i64 2
  %b = load i8, ptr %b.at, align 1
  %c.at = getelementptr inbounds i8, ptr %p, i64 6
  %c = load i16, ptr %c.at, align 2
  %d.at = getelementptr inbounds i8, ptr %p, i64 8
  %d = load i16, ptr %d.at, align 2
  %wide.a = zext i8 %a to i32
  %wide.b = zext i8 %b to i32
  %wide.c = zext i16 %c to i32
  %wide.d = zext i16 %d to i32
  call void @report(ptr addrspace(1) %out, i32 %wide.a, i32 %wide.b, i32 %wide.c, i32 %wide.d)
  ret void
}

; CHECK-LABEL: @store_between(
; CHECK: global_load_u8 {{.*}}argument:1
; CHECK: global_store_b8 {{.*}}argument:1
; CHECK: global_load_u8 {{.*}}argument:1
; LAUNCH: store_between 1 bytes i32:1 => [0, 99, 0, 0]
define amdgpu_kernel void @store_between(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %index) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %other = getelementptr i8, ptr addrspace(1) %in, i32 %index
  %a = load i8, ptr addrspace(1) %p, align 4
  store i8 99, ptr addrspace(1) %other
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 1
  %b = load i8, ptr addrspace(1) %b.at, align 1
  %wide.a = zext i8 %a to i32
  %wide.b = zext i8 %b to i32
  call void @report(ptr addrspace(1) %out, i32 %wide.a, i32 %wide.b, i32 0, i32 0)
  ret void
}

; The bits above each byte must not reach its neighbour.
; CHECK-LABEL: @store_four_bytes(
; CHECK: global_store_b32
; CHECK-NOT: global_store
; LAUNCH: store_four_bytes 2 i32:-2 => [0x07FEFF00, 0x07FEFF01]
define amdgpu_kernel void @store_four_bytes(ptr addrspace(1) %out, i32 %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %sum = add i32 %t, 256
  %a = trunc i32 %sum to i8
  %c = trunc i32 %x to i8
  %at1 = getelementptr inbounds i8, ptr addrspace(1) %p, i64 3
  store i8 7, ptr addrspace(1) %at1, align 1
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %p, i64 2
  store i8 %c, ptr addrspace(1) %at2, align 2
  store i8 %a, ptr addrspace(1) %p, align 4
  %at4 = getelementptr inbounds i8, ptr addrspace(1) %p, i64 1
  store i8 -1, ptr addrspace(1) %at4, align 1
  ret void
}

; CHECK-LABEL: @store_halves(
; CHECK: global_store_b32
; CHECK-NOT: global_store
; LAUNCH: store_halves 2 i32:-2 => [0x3C00FFFE, 0x3C00FFFF]
define amdgpu_kernel void @store_halves(ptr addrspace(1) %out, i32 %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %sum = add i32 %t, %x
  %a = trunc i32 %sum to i16
  store i16 %a, ptr addrspace(1) %p, align 4
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %p, i64 2
  store half 1.0, ptr addrspace(1) %at2, align 2
  ret void
}

; CHECK-LABEL: @store_three_bytes(
; CHECK-DAG: global_store_b16
; CHECK-DAG: global_store_b8
; LAUNCH: store_three_bytes 1 => [0x07030201]
define amdgpu_kernel void @store_three_bytes(ptr addrspace(1) %out) {
  store volatile i32 117440512, ptr addrspace(1) %out
  store i8 1, ptr addrspace(1) %out, align 4
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 1
  store i8 2, ptr addrspace(1) %at3, align 1
  %at4 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 2
  store i8 3, ptr addrspace(1) %at4, align 2
  ret void
}

; CHECK-LABEL: @store_with_hole(
; CHECK-COUNT-2: global_store_b8
; LAUNCH: store_with_hole 1 => [0x00030901]
define amdgpu_kernel void @store_with_hole(ptr addrspace(1) %out) {
  store volatile i32 2304, ptr addrspace(1) %out
  store i8 1, ptr addrspace(1) %out, align 4
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 2
  store i8 3, ptr addrspace(1) %at3, align 2
  ret void
}

; CHECK-LABEL: @store_misaligned(
; CHECK: global_store_b32
; LAUNCH: store_misaligned 1 => [0x10000, 2]
define amdgpu_kernel void @store_misaligned(ptr addrspace(1) %out) {
  %at1 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 2
  store i16 1, ptr addrspace(1) %at1, align 2
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i16 2, ptr addrspace(1) %at2, align 2
  ret void
}

; CHECK-LABEL: @flat_store_misaligned(
; CHECK-COUNT-2: flat_store_b16
; LAUNCH: flat_store_misaligned 1 => [0x10000, 2]
define amdgpu_kernel void @flat_store_misaligned(ptr addrspace(1) %out) {
  %flat = addrspacecast ptr addrspace(1) %out to ptr
  %at1 = getelementptr inbounds i8, ptr %flat, i64 2
  store i16 1, ptr %at1, align 2
  %at2 = getelementptr inbounds i8, ptr %flat, i64 4
  store i16 2, ptr %at2, align 2
  ret void
}

; CHECK-LABEL: @store_volatile(
; CHECK-COUNT-2: global_store_b16
; LAUNCH: store_volatile 1 => [0x20001]
define amdgpu_kernel void @store_volatile(ptr addrspace(1) %out) {
  store i16 1, ptr addrspace(1) %out, align 4
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 2
  store volatile i16 2, ptr addrspace(1) %at2, align 2
  ret void
}

; CHECK-LABEL: @store_across_barrier(
; CHECK: global_store_b16
; CHECK: s_barrier
; CHECK: global_store_b16
; LAUNCH: store_across_barrier 1 => [0x20001]
define amdgpu_kernel void @store_across_barrier(ptr addrspace(1) %out) {
  store i16 1, ptr addrspace(1) %out, align 4
  call void @llvm.amdgcn.s.barrier()
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 2
  store i16 2, ptr addrspace(1) %at2, align 2
  ret void
}

; CHECK-LABEL: @store_different_policy(
; CHECK-COUNT-2: global_store_b16
; LAUNCH: store_different_policy 1 => [0x20001]
define amdgpu_kernel void @store_different_policy(ptr addrspace(1) %out) {
  store i16 1, ptr addrspace(1) %out, align 4, !nontemporal !{i32 1}
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 2
  store i16 2, ptr addrspace(1) %at2, align 2
  ret void
}
