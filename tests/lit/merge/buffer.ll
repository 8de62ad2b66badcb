; Buffer accesses merge up to four words, and scalar ones up to 16, if all but their offsets agree. All are listed.
; The flags 0x31027fac of a descriptor give it words as its format, and its length in bytes, on every chip.
; RUN: %python %S/../Inputs/each_chip.py %s --after select --check-not '{{ (s_)?buffer_(load|store)_.*space=8}}'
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

; CHECK-LABEL: @load_four_words(
; CHECK: buffer_load_b128 {{.*}}immediate=4
; LAUNCH: load_four_words 2 words => [1, 2, 3, 4, 9, 10, 11, 12]
define amdgpu_kernel void @load_four_words(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %start = shl i32 %t, 5
  %c.offset = add i32 %start, 12
  %c = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %c.offset, i32 0, i32 0)
  %a.offset = add i32 %start, 4
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %a.offset, i32 0, i32 0)
  %d.offset = add i32 %start, 16
  %d = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %d.offset, i32 0, i32 0)
  %b.offset = add i32 %start, 8
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %b.offset, i32 0, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; CHECK-LABEL: @three_words_backwards(
; CHECK: buffer_load_b96
; CHECK: buffer_store_b96
; LAUNCH: three_words_backwards 1 words => [0, 2, 1, 0]
define amdgpu_kernel void @three_words_backwards(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %c = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %second = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 u0x31027fac)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %a, ptr addrspace(8) %second, i32 12, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %b, ptr addrspace(8) %second, i32 8, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %c, ptr addrspace(8) %second, i32 4, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @five_words(
; CHECK: buffer_store_b128
; CHECK: buffer_store_b32
; LAUNCH: five_words 1 => [1, 2, 3, 4, 5]
define amdgpu_kernel void @five_words(ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 u0x31027fac)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 2, ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 3, ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 4, ptr addrspace(8) %buffer, i32 12, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 5, ptr addrspace(8) %buffer, i32 16, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @hole(
; CHECK-COUNT-2: buffer_load_b32
; LAUNCH: hole 1 words => [0, 2, 0, 0]
define amdgpu_kernel void @hole(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; Each word is checked against the end by itself.
; CHECK-LABEL: @across_the_end(
; CHECK: buffer_load_b64
; LAUNCH: across_the_end 1 words => [16383, 0, 0, 0]
define amdgpu_kernel void @across_the_end(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 65532, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 65536, i32 0, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @store_between(
; CHECK-COUNT-2: buffer_load_b32
; LAUNCH: store_between 1 words => [0, 99, 0, 0]
define amdgpu_kernel void @store_between(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %at1 = getelementptr inbounds i8, ptr addrspace(1) %in, i64 4
  store i32 99, ptr addrspace(1) %at1
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @buffer_store_between(
; CHECK: buffer_load_b32
; CHECK: buffer_store_b32
; CHECK: buffer_load_b32
; LAUNCH: buffer_store_between 1 words i32:4 => [0, 99, 0, 0]
define amdgpu_kernel void @buffer_store_between(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %offset) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 99, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @load_between_stores(
; CHECK-COUNT-2: buffer_store_b32
; LAUNCH: load_between_stores 1 => [7, 7]
define amdgpu_kernel void @load_between_stores(ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 u0x31027fac)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 7, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %seen = load i32, ptr addrspace(1) %out
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %seen, ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @barrier_between(
; CHECK: buffer_load_b32
; CHECK: s_barrier
; CHECK: buffer_load_b32
; LAUNCH: barrier_between 1 words => [1, 2, 0, 0]
define amdgpu_kernel void @barrier_between(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.s.barrier()
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; The top bit of the policy makes an access volatile.
; CHECK-LABEL: @volatile(
; CHECK-COUNT-2: buffer_load_b32
; LAUNCH: volatile 1 words => [1, 2, 0, 0]
define amdgpu_kernel void @volatile(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 u0x80000000)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 u0x80000000)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @different_cache_bits(
; CHECK-COUNT-2: buffer_load_b32
; CHECK: buffer_load_b64 {{.*}}cache=2
; LAUNCH: different_cache_bits 1 words => [1, 2, 8, 9]
define amdgpu_kernel void @different_cache_bits(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 2)
  %c = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 32, i32 0, i32 2)
  %d = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 36, i32 0, i32 2)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; The swizzle bit is 8 before gfx12, and 64 from there on.
; CHECK-LABEL: @swizzled(
; CHECK-COUNT-2: buffer_load_b32
define amdgpu_kernel void @swizzled(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 72)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 0, i32 72)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @different_descriptors(
; CHECK-COUNT-2: buffer_load_b32
; LAUNCH: different_descriptors 1 words => [1, 0, 0, 0]
define amdgpu_kernel void @different_descriptors(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %second = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %second, i32 8, i32 0, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @different_scalar_offsets(
; CHECK-COUNT-2: buffer_load_b32
; LAUNCH: different_scalar_offsets 1 words i32:400 => [1, 102, 0, 0]
define amdgpu_kernel void @different_scalar_offsets(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %offset) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 8, i32 %offset, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @indexed(
; CHECK: buffer_load_b64 {{.*}}idxen
; CHECK-COUNT-2: buffer_load_b32 {{.*}}idxen
; LAUNCH: indexed 2 words => [0, 1, 4, 45, 8, 9, 12, 45]
define amdgpu_kernel void @indexed(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 32, i64 100, i32 u0x1027fac)
  %a = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %t, i32 0, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %t, i32 4, i32 0, i32 0)
  %c = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %t, i32 16, i32 0, i32 0)
  %d = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 5, i32 20, i32 0, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; CHECK-LABEL: @scalar_four_words(
; CHECK: s_buffer_load_b128
; LAUNCH: scalar_four_words 1 words i32:400 => [101, 102, 103, 104]
define amdgpu_kernel void @scalar_four_words(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %offset) {
  %address = ptrtoint ptr addrspace(1) %in to i64
  %halves = insertelement <2 x i64> <i64 poison, i64 u0x31027fac00010000>, i64 %address, i32 0
  %words = bitcast <2 x i64> %halves to <4 x i32>
  %d.offset = add i32 %offset, 16
  %d = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 %d.offset, i32 0)
  %a.offset = add i32 %offset, 4
  %a = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 %a.offset, i32 0)
  %b.offset = add i32 %offset, 8
  %b = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 %b.offset, i32 0)
  %c.offset = add i32 %offset, 12
  %c = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 %c.offset, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; CHECK-LABEL: @scalar_seventeen_words(
; CHECK: s_buffer_load_b512
; CHECK: s_buffer_load_b32
; LAUNCH: scalar_seventeen_words 1 words => list(range(17))
define amdgpu_kernel void @scalar_seventeen_words(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %address = ptrtoint ptr addrspace(1) %in to i64
  %halves = insertelement <2 x i64> <i64 poison, i64 u0x31027fac00010000>, i64 %address, i32 0
  %words = bitcast <2 x i64> %halves to <4 x i32>
  %a = call <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32> %words, i32 0, i32 0)
  %b = call <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32> %words, i32 32, i32 0)
  %c = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 64, i32 0)
  store <8 x i32> %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 32
  store <8 x i32> %b, ptr addrspace(1) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 64
  store i32 %c, ptr addrspace(1) %at3
  ret void
}

; CHECK-LABEL: @scalar_hole(
; CHECK-COUNT-2: s_buffer_load_b32
; LAUNCH: scalar_hole 1 words => [1, 3, 0, 0]
define amdgpu_kernel void @scalar_hole(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %address = ptrtoint ptr addrspace(1) %in to i64
  %halves = insertelement <2 x i64> <i64 poison, i64 u0x31027fac00010000>, i64 %address, i32 0
  %words = bitcast <2 x i64> %halves to <4 x i32>
  %a = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 4, i32 0)
  %b = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 12, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @scalar_different_cache_bits(
; CHECK-COUNT-2: s_buffer_load_b32
; LAUNCH: scalar_different_cache_bits 1 words => [1, 2, 0, 0]
define amdgpu_kernel void @scalar_different_cache_bits(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %address = ptrtoint ptr addrspace(1) %in to i64
  %halves = insertelement <2 x i64> <i64 poison, i64 u0x31027fac00010000>, i64 %address, i32 0
  %words = bitcast <2 x i64> %halves to <4 x i32>
  %a = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 4, i32 0)
  %b = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 8, i32 1)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}

; With an offset for each lane, the vector unit does it.
; CHECK-LABEL: @scalar_per_lane(
; CHECK: = buffer_load_b64
; LAUNCH: scalar_per_lane 2 words => [0, 1, 0, 0, 2, 3, 0, 0]
define amdgpu_kernel void @scalar_per_lane(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %address = ptrtoint ptr addrspace(1) %in to i64
  %halves = insertelement <2 x i64> <i64 poison, i64 u0x31027fac00010000>, i64 %address, i32 0
  %words = bitcast <2 x i64> %halves to <4 x i32>
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %t, 3
  %a = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 %offset, i32 0)
  %b.offset = add i32 %offset, 4
  %b = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 %b.offset, i32 0)
  call void @report(ptr addrspace(1) %out, i32 %a, i32 %b, i32 0, i32 0)
  ret void
}
