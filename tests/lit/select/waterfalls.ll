; Lanes that differ in a descriptor or in a call's target are served in turns. Lanes that agree need no loop.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @descriptor_per_lane(
; CHECK: v_readfirstlane_b32
; CHECK: divergent_branch
; CHECK: buffer_load_b32
; LAUNCH: descriptor_per_lane 64 words => [i % 5 + 2 for i in items]
define amdgpu_kernel void @descriptor_per_lane(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = urem i32 %id, 5
  %base = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %group
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %base, i16 0, i64 64, i32 u0x31027fac)
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
  %at = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %word, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: @one_descriptor(
; CHECK-NOT: divergent_branch
; CHECK: s_endpgm
; LAUNCH: one_descriptor 64 words => [2 for i in items]
define amdgpu_kernel void @one_descriptor(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 64, i32 u0x31027fac)
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
  %at = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %word, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: @target_per_lane(
; CHECK: divergent_branch
; CHECK: s_swappc_b64
; LAUNCH: target_per_lane 64 => [3 * i if i % 2 else i + 100 for i in items]
define amdgpu_kernel void @target_per_lane(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  %target = select i1 %odd, ptr @triple, ptr @raise
  %result = call i32 %target(i32 %id)
  %at = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}

define internal i32 @triple(i32 %x) {
  %result = mul i32 %x, 3
  ret i32 %result
}

define internal i32 @raise(i32 %x) {
  %result = add i32 %x, 100
  ret i32 %result
}
