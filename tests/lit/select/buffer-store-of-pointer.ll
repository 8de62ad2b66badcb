; A store through a descriptor writes what the descriptor points to, even if its data are a pointer to something else.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @stored_pointer(
; CHECK: buffer_store_b64
; CHECK: global_load_b32
define amdgpu_kernel void @stored_pointer(ptr addrspace(1) %out, ptr addrspace(1) noalias %other) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 u0x31027fac)
  call void @llvm.amdgcn.raw.ptr.buffer.store.p1(ptr addrspace(1) %other, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %word = load i32, ptr addrspace(1) %out
  %at1 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 8
  store i32 %word, ptr addrspace(1) %at1
  ret void
}
