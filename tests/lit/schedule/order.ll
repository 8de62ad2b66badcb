; RUN: %python %S/../Inputs/each_chip.py %s --after schedule
target triple = "amdgcn-amd-amdhsa"

; The second load passes the first one's user, and a store that can't touch it.
; CHECK-LABEL: @loads_rise(
; CHECK: global_load_b32
; CHECK-NEXT: global_load_b32
; CHECK: v_mul_lo_u32
; CHECK: global_store
; LAUNCH: loads_rise 2 words => [0, 1, 0, 0, 0, 0, 0, 0, 500, 501]
define amdgpu_kernel void @loads_rise(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %a = load i32, ptr addrspace(1) %from
  %square = mul i32 %a, %a
  store i32 %square, ptr addrspace(1) %to
  %from2 = getelementptr i32, ptr addrspace(1) %from, i32 500
  %to2 = getelementptr i32, ptr addrspace(1) %to, i32 8
  %b = load i32, ptr addrspace(1) %from2
  store i32 %b, ptr addrspace(1) %to2
  ret void
}

; CHECK-LABEL: @not_past_a_store_that_may_overlap(
; CHECK: global_store
; CHECK: global_load
define void @not_past_a_store_that_may_overlap(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(1) %p
  %a = load i32, ptr addrspace(1) %q
  store i32 %a, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: @not_past_barriers(
; CHECK: v_mul_f32
; CHECK: scheduling_mark
; CHECK: global_load
; CHECK: scheduling_mark
; CHECK: ds_load
; CHECK: fence
; CHECK: global_load
define float @not_past_barriers(ptr addrspace(1) %p, ptr addrspace(3) %q, ptr addrspace(1) %r, float %x) {
  %square = fmul float %x, %x
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %a = load float, ptr addrspace(1) %p
  call void @llvm.amdgcn.wave.barrier()
  %b = load float, ptr addrspace(3) %q
  fence syncscope("workgroup") acquire
  %c = load float, ptr addrspace(1) %r
  %ab = fadd float %a, %b
  %abc = fadd float %ab, %c
  %all = fadd float %abc, %square
  ret float %all
}

; One LDS read, two of the vector ALU, one global read, and then the rest.
; CHECK-LABEL: @groups(
; CHECK: arguments
; CHECK-NEXT: ds_load
; CHECK-NEXT: v_mul_f32
; CHECK-NEXT: v_sub_f32
; CHECK-NEXT: global_load
; CHECK-NEXT: v_add_f32
define float @groups(ptr addrspace(1) %p, ptr addrspace(3) %q, float %x, float %y) {
  %a = load float, ptr addrspace(1) %p
  %product = fmul float %x, %y
  %difference = fsub float %x, %y
  %both = fadd float %product, %difference
  %b = load float, ptr addrspace(3) %q
  call void @llvm.amdgcn.sched.group.barrier(i32 256, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 2, i32 2, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 32, i32 1, i32 0)
  %ab = fadd float %a, %b
  %all = fadd float %ab, %both
  ret float %all
}
