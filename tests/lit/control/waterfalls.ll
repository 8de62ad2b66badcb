; A descriptor or a call target that differs between lanes is served in a loop, one value at a time.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
; RUN: %python %S/../Inputs/each_chip.py %s -O0
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100 -mattr=+wavefrontsize64
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @descriptor_per_lane(
; CHECK: v_readfirstlane_b32
; CHECK: divergent_branch
; CHECK: buffer_load_b32
; CHECK: divergent_branch
; LAUNCH: descriptor_per_lane 70 words => [1000 * (t % 3) + t for t in items]
define amdgpu_kernel void @descriptor_per_lane(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %which = urem i32 %t, 3
  %base = getelementptr [1000 x i32], ptr addrspace(1) %in, i32 %which
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %base, i16 0, i64 65536, i32 u0x31027fac)
  %offset = shl i32 %t, 2
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; In each round the load is uniform, but its result is not.
; CHECK-LABEL: @scalar_load_per_lane(
; LAUNCH: scalar_load_per_lane 70 words => [1000 * (t % 3) + 1 for t in items]
define amdgpu_kernel void @scalar_load_per_lane(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %which = urem i32 %t, 3
  %base = getelementptr [1000 x i32], ptr addrspace(1) %in, i32 %which
  %address = ptrtoint ptr addrspace(1) %base to i64
  %halves = insertelement <2 x i64> <i64 poison, i64 u0x31027fac00010000>, i64 %address, i32 0
  %words = bitcast <2 x i64> %halves to <4 x i32>
  %word = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 4, i32 0)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; Each lane's atomic is done exactly once.
; CHECK-LABEL: @scalar_offset_per_lane(
; LAUNCH: scalar_offset_per_lane 70 => [14] * 5
define amdgpu_kernel void @scalar_offset_per_lane(ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 u0x31027fac)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %which = urem i32 %t, 5
  %offset = shl i32 %which, 2
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %buffer, i32 0, i32 %offset, i32 0)
  ret void
}

; CHECK-LABEL: @descriptor_from_divergent_loop(
; LAUNCH: descriptor_from_divergent_loop 70 words => list(items)
define amdgpu_kernel void @descriptor_from_divergent_loop(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %base = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %base, i16 0, i64 65536, i32 u0x31027fac)
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %done
done:
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @uniform_descriptor(
; CHECK-NOT: divergent_branch
; LAUNCH: uniform_descriptor 70 words => list(items)
define amdgpu_kernel void @uniform_descriptor(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 65536, i32 u0x31027fac)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %t, 2
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @twice(
define internal i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

; CHECK-LABEL: @square(
define internal i32 @square(i32 %x) {
  %product = mul i32 %x, %x
  ret i32 %product
}

; CHECK-LABEL: @callee_per_lane(
; CHECK: divergent_branch
; CHECK: s_swappc_b64
; CHECK: divergent_branch
; LAUNCH: callee_per_lane 70 => [t + (t * t if t % 2 else 2 * t) for t in items]
define amdgpu_kernel void @callee_per_lane(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %t to i1
  %function = select i1 %odd, ptr @square, ptr @twice
  %result = call i32 %function(i32 %t)
  %sum = add i32 %result, %t
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}
