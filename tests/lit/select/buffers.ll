; Accesses through buffer descriptors.
; The flags 0x31027fac of a descriptor give it words as its format, and its length in bytes, on every chip.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @out_of_range(
; LAUNCH: out_of_range 6 words => [1, 2, 3, 0, 0, 0]
define amdgpu_kernel void @out_of_range(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 16, i32 u0x31027fac)
  %offset = shl i32 %t, 2
  %word.offset = add i32 %offset, 4
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %word.offset, i32 0, i32 0)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @last_immediate(
; CHECK: buffer_load_b32 {{.*}}immediate=4092
; LAUNCH: last_immediate 2 words => [1023, 1024]
define amdgpu_kernel void @last_immediate(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %t, 2
  %word.offset = add i32 %offset, 4092
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %word.offset, i32 0, i32 0)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @past_the_immediate(
; GFX900: buffer_load_b32 {{.*}}immediate=4{{[ }]}}
; GFX90A: buffer_load_b32 {{.*}}immediate=4{{[ }]}}
; GFX942: buffer_load_b32 {{.*}}immediate=4{{[ }]}}
; GFX1030: buffer_load_b32 {{.*}}immediate=4{{[ }]}}
; GFX1100: buffer_load_b32 {{.*}}immediate=4{{[ }]}}
; GFX1201: buffer_load_b32 {{.*}}immediate=4100
; LAUNCH: past_the_immediate 2 words => [1025, 1026]
define amdgpu_kernel void @past_the_immediate(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %t, 2
  %word.offset = add i32 %offset, 4100
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %word.offset, i32 0, i32 0)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @negative_term(
; LAUNCH: negative_term 1 words i32:40 => [8]
define amdgpu_kernel void @negative_term(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %offset) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %word.offset = add i32 %offset, -8
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %word.offset, i32 0, i32 0)
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; The sum is taken in 32 bits.
; CHECK-LABEL: @negative_base(
; LAUNCH: negative_base 1 words i32:-8 => [8, 8]
define amdgpu_kernel void @negative_base(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %offset) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %address = ptrtoint ptr addrspace(1) %in to i64
  %halves = insertelement <2 x i64> <i64 poison, i64 u0x31027fac00010000>, i64 %address, i32 0
  %words = bitcast <2 x i64> %halves to <4 x i32>
  %a.offset = add i32 %offset, 40
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %a.offset, i32 0, i32 0)
  %b.offset = add i32 %offset, 40
  %b = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 %b.offset, i32 0)
  store i32 %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @bytes_and_halves(
; CHECK: buffer_load_u8
; CHECK: buffer_load_u16
; CHECK: buffer_store_b8
; CHECK: buffer_store_b16
; LAUNCH: bytes_and_halves 1 bytes => [0x83820081]
define amdgpu_kernel void @bytes_and_halves(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %second = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 u0x31027fac)
  %byte = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %buffer, i32 129, i32 0, i32 0)
  %half = call half @llvm.amdgcn.raw.ptr.buffer.load.f16(ptr addrspace(8) %buffer, i32 130, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i8(i8 %byte, ptr addrspace(8) %second, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.f16(half %half, ptr addrspace(8) %second, i32 2, i32 0, i32 0)
  ret void
}

; Each lane sees a different count, although the operands are uniform.
; CHECK-LABEL: @atomic_add(
; CHECK: buffer_atomic_add_u32
; LAUNCH: atomic_add 20 => [1] * 20 + [20]
define amdgpu_kernel void @atomic_add(ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 u0x31027fac)
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %buffer, i32 80, i32 0, i32 0)
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %old
  store i32 1, ptr addrspace(1) %place
  ret void
}

; CHECK-LABEL: @compare_exchange(
; CHECK: buffer_atomic_cmpswap_b32
; LAUNCH: compare_exchange 2 words => [0, 0, 1, 99]
define amdgpu_kernel void @compare_exchange(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %t, 2
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i32(i32 99, i32 1, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  %now = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 u0x80000000)
  %mine = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %t
  store i32 %old, ptr addrspace(1) %mine
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %mine, i64 4
  store i32 %now, ptr addrspace(1) %at2
  ret void
}
