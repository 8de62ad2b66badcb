; Typed accesses merge by joining formats of 32-bit components. Each family numbers its formats anew: UINT, SINT and
; BYTE have one component, and PAIR has two of UINT. Every typed access is listed.
; DEFINE: %{each_chip} = %python %S/../Inputs/each_chip.py %t.ll --after select --check-not tbuffer_
; RUN: sed 's/UINT/68/; s/SINT/84/; s/BYTE/65/; s/PAIR/75/' %s > %t.ll && %{each_chip} --chips gfx900,gfx90a,gfx942
; RUN: sed 's/UINT/20/; s/SINT/21/; s/BYTE/5/; s/PAIR/62/' %s > %t.ll && %{each_chip} --chips gfx1030
; RUN: sed 's/UINT/20/; s/SINT/21/; s/BYTE/5/; s/PAIR/48/' %s > %t.ll && %{each_chip} --chips gfx1100,gfx1201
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

; CHECK-LABEL: @two_components(
; CHECK: tbuffer_load_format_xy {{.*}}format=PAIR
; LAUNCH: two_components 1 words => [1, 2, 0, 0]
define amdgpu_kernel void @two_components(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %b = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 UINT, i32 0)
  %a = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 UINT, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @one_and_two(
; CHECK: tbuffer_load_format_xyz{{ }}
; LAUNCH: one_and_two 1 words => [1, 2, 3, 0]
define amdgpu_kernel void @one_and_two(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 UINT, i32 0)
  %pair = call <2 x i32> @llvm.amdgcn.raw.ptr.tbuffer.load.v2i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 PAIR, i32 0)
  %b = extractelement <2 x i32> %pair, i32 0
  %c = extractelement <2 x i32> %pair, i32 1
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 0)
  ret void
}

; CHECK-LABEL: @store_five(
; CHECK: tbuffer_store_format_xyzw
; CHECK: tbuffer_store_format_x{{ }}
; LAUNCH: store_five 1 => [1, 2, 3, 4, 5]
define amdgpu_kernel void @store_five(ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 u0x31027fac)
  call void @llvm.amdgcn.raw.ptr.tbuffer.store.i32(i32 2, ptr addrspace(8) %buffer, i32 4, i32 0, i32 SINT, i32 0)
  call void @llvm.amdgcn.raw.ptr.tbuffer.store.i32(i32 1, ptr addrspace(8) %buffer, i32 0, i32 0, i32 SINT, i32 0)
  call void @llvm.amdgcn.raw.ptr.tbuffer.store.i32(i32 3, ptr addrspace(8) %buffer, i32 8, i32 0, i32 SINT, i32 0)
  call void @llvm.amdgcn.raw.ptr.tbuffer.store.i32(i32 4, ptr addrspace(8) %buffer, i32 12, i32 0, i32 SINT, i32 0)
  call void @llvm.amdgcn.raw.ptr.tbuffer.store.i32(i32 5, ptr addrspace(8) %buffer, i32 16, i32 0, i32 SINT, i32 0)
  ret void
}

; CHECK-LABEL: @different_kinds_of_number(
; CHECK-COUNT-2: tbuffer_load_format_x{{ }}
; LAUNCH: different_kinds_of_number 1 words => [1, 2, 0, 0]
define amdgpu_kernel void @different_kinds_of_number(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 UINT, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 SINT, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @short_components(
; CHECK-COUNT-2: tbuffer_load_format_x {{.*}}format=BYTE
define amdgpu_kernel void @short_components(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 BYTE, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 BYTE, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @hole(
; CHECK-COUNT-2: tbuffer_load_format_x{{ }}
; LAUNCH: hole 1 words => [1, 3, 0, 0]
define amdgpu_kernel void @hole(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 UINT, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 12, i32 0, i32 UINT, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @store_between(
; CHECK-COUNT-2: tbuffer_load_format_x{{ }}
; LAUNCH: store_between 1 words => [1, 99, 0, 0]
define amdgpu_kernel void @store_between(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 UINT, i32 0)
  %at1 = getelementptr inbounds i8, ptr addrspace(1) %in, i64 8
  store i32 99, ptr addrspace(1) %at1
  %b = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 UINT, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @barrier_between(
; CHECK: tbuffer_load_format_x{{ }}
; CHECK: s_barrier
; CHECK: tbuffer_load_format_x{{ }}
; LAUNCH: barrier_between 1 words => [1, 2, 0, 0]
define amdgpu_kernel void @barrier_between(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 UINT, i32 0)
  call void @llvm.amdgcn.s.barrier()
  %b = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 UINT, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @volatile_and_different_cache_bits(
; CHECK-COUNT-4: tbuffer_load_format_x{{ }}
; LAUNCH: volatile_and_different_cache_bits 1 words => [1, 2, 8, 9]
define amdgpu_kernel void @volatile_and_different_cache_bits(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 UINT, i32 u0x80000000)
  %b = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 UINT, i32 u0x80000000)
  %c = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 32, i32 0, i32 UINT, i32 0)
  %d = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %buffer, i32 36, i32 0, i32 UINT, i32 2)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; The format is in the descriptor, where the compiler can't see it.
; CHECK-LABEL: @format_of_descriptor(
; CHECK-COUNT-2: = buffer_load_format_x{{ }}
define amdgpu_kernel void @format_of_descriptor(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call float @llvm.amdgcn.raw.ptr.buffer.load.format.f32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  %b = call float @llvm.amdgcn.raw.ptr.buffer.load.format.f32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
  store float %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %b, ptr addrspace(1) %at2
  ret void
}
