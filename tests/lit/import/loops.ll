; What the importer turns into loops of its own, beside the phis of the source.
; RUN: %python %S/../Inputs/each_chip.py %s
; RUN: %python %S/../Inputs/each_chip.py %s -O0
target triple = "amdgcn-amd-amdhsa"

; MODEL: import struct
; MODEL: def packed(values): return list(struct.unpack(f"<{len(values) // 4}I", bytes(values)))

; LAUNCH: copy 1 bytes i64:0 => [0] * 10
; LAUNCH: copy 1 bytes i64:3 => packed([1, 2, 3] + [0] * 37)
; LAUNCH: copy 1 bytes i64:37 => packed([*range(1, 38), 0, 0, 0])
define amdgpu_kernel void @copy(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %length) {
  %from = getelementptr i8, ptr addrspace(1) %in, i64 1
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %out, ptr addrspace(1) %from, i64 %length, i1 false)
  ret void
}

; LAUNCH: long_fill 1 i8:7 => packed([7] * 301 + [0] * 3)
define amdgpu_kernel void @long_fill(ptr addrspace(1) %out, i8 %byte) {
  call void @llvm.memset.p1.i64(ptr addrspace(1) %out, i8 %byte, i64 301, i1 false)
  ret void
}

; LAUNCH: fill_per_lane 20 => packed([9 * (index < t) for t in items for index in range(20)])
define amdgpu_kernel void @fill_per_lane(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr [20 x i8], ptr addrspace(1) %out, i32 %t
  call void @llvm.memset.p1.i32(ptr addrspace(1) %mine, i8 9, i32 %t, i1 false)
  ret void
}

; LAUNCH: overlapping_move 1 bytes i32:1 i32:0 i32:6 => packed([0, 0, 1, 2, 3, 4, 5, 7])
; LAUNCH: overlapping_move 1 bytes i32:0 i32:1 i32:6 => packed([1, 2, 3, 4, 5, 6, 6, 7])
define amdgpu_kernel void @overlapping_move(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %to, i32 %from, i32 %length) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 8, i1 false)
  %target = getelementptr i8, ptr addrspace(1) %out, i32 %to
  %source = getelementptr i8, ptr addrspace(1) %out, i32 %from
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %target, ptr addrspace(1) %source, i32 %length, i1 false)
  ret void
}

; LAUNCH: wide_division 1 i64:1000003 i8:1 => [(2**128 - 1) // 1000003 >> 32 * index for index in range(4)]
; LAUNCH: wide_division 1 i64:5 i8:0 => [5, 0, 0, 0]
define amdgpu_kernel void @wide_division(ptr addrspace(1) %out, i64 %x, i1 %divides) {
  %divisor = zext i64 %x to i128
  br i1 %divides, label %then, label %join
then:
  %quotient = udiv i128 -1, %divisor
  br label %join
join:
  %result = phi i128 [%divisor, %0], [%quotient, %then]
  store i128 %result, ptr addrspace(1) %out, align 4
  ret void
}

; LAUNCH: atomic_on_vector 70 => [70.0, 140.0]
define amdgpu_kernel void @atomic_on_vector(ptr addrspace(1) %out) {
  %old = atomicrmw fadd ptr addrspace(1) %out, <2 x float> <float 1.0, float 2.0> monotonic
  ret void
}
