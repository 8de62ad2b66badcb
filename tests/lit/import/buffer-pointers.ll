; Address space 7: a descriptor and an offset. The descriptor stays in SGPRs where only the offset differs by lane.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm
; RUN: %python %S/../Inputs/each_chip.py %s -O0 --chips gfx900,gfx1201
target triple = "amdgcn-amd-amdhsa"

; The flags are those of a raw buffer of dwords on all chips.
define internal ptr addrspace(7) @describe(ptr addrspace(1) %memory, i64 %bytes) noinline {
  %pointer = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %memory, i16 0, i64 %bytes, i32 u0x31027000)
  ret ptr addrspace(7) %pointer
}

; Words past the end read as zero, and stores to them are dropped.
; CHECK-LABEL: walk:
; CHECK-NOT: v_readfirstlane
; CHECK: buffer_load_{{dword|b32}}
; CHECK-NOT: v_readfirstlane
; CHECK: buffer_store_{{dword|b32}}
; LAUNCH: walk 8 words => [sum(i for i in range(t, t + 12, 4) if i < 13) if t < 7 else 0 for t in items]
define amdgpu_kernel void @walk(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %descriptor = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 52, i32 u0x31027000)
  %buffer = addrspacecast ptr addrspace(8) %descriptor to ptr addrspace(7)
  %first = getelementptr i32, ptr addrspace(7) %buffer, i32 %t
  %end = getelementptr [4 x i32], ptr addrspace(7) %first, i64 3
  br label %loop
loop:
  %at = phi ptr addrspace(7) [%first, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%new, %loop]
  %word = load i32, ptr addrspace(7) %at
  %new = add i32 %sum, %word
  %next = getelementptr i8, ptr addrspace(7) %at, i32 16
  %again = icmp ne ptr addrspace(7) %next, %end
  br i1 %again, label %loop, label %done
done:
  %results = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 28, i32 u0x31027000)
  %mine = getelementptr i32, ptr addrspace(7) %results, i32 %t
  store i32 %new, ptr addrspace(7) %mine
  ret void
}

; Lanes choose between two buffers, and the pointer goes through memory, an integer, a vector and a mask.
; LAUNCH: travels 8 words bytes => [t if t % 2 else 0x03020100 + 0x04040404 * t for t in items]
define amdgpu_kernel void @travels(ptr addrspace(1) %out, ptr addrspace(1) %words, ptr addrspace(1) %bytes) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call ptr addrspace(7) @describe(ptr addrspace(1) %words, i64 64)
  %b = call ptr addrspace(7) @describe(ptr addrspace(1) %bytes, i64 64)
  %is_odd = trunc i32 %t to i1
  %chosen = select i1 %is_odd, ptr addrspace(7) %a, ptr addrspace(7) %b
  %cell = alloca ptr addrspace(7), addrspace(5)
  store volatile ptr addrspace(7) %chosen, ptr addrspace(5) %cell
  %bits = load volatile i160, ptr addrspace(5) %cell
  %moved = or i160 %bits, 3
  %pointer = inttoptr i160 %moved to ptr addrspace(7)
  %indices = insertelement <2 x i32> zeroinitializer, i32 %t, i32 1
  %both = getelementptr i32, ptr addrspace(7) %pointer, <2 x i32> %indices
  %second = extractelement <2 x ptr addrspace(7)> %both, i32 1
  %aligned = call ptr addrspace(7) @llvm.ptrmask.p7.i32(ptr addrspace(7) %second, i32 -4)
  %word = load i32, ptr addrspace(7) %aligned
  %offset = ptrtoint ptr addrspace(7) %aligned to i32
  %mine = getelementptr i8, ptr addrspace(1) %out, i32 %offset
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; LAUNCH: sizes 1 bytes => [0x07060504, 0x0b0a0908, 0x0f0e0d0c, 0x13121110, 0x17161514, 0x1b1a1918, 0x00030201, 0x05000000]
define amdgpu_kernel void @sizes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %from = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %in, i16 0, i64 256, i32 u0x31027000)
  %to = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 32, i32 u0x31027000)
  %from4 = getelementptr i8, ptr addrspace(7) %from, i32 4
  %wide = load <3 x double>, ptr addrspace(7) %from4, align 4
  store <3 x double> %wide, ptr addrspace(7) %to, align 4
  %from1 = getelementptr i8, ptr addrspace(7) %from, i32 1
  %odd = load {i24, i8}, ptr addrspace(7) %from1, align 1
  %three = extractvalue {i24, i8} %odd, 0
  %to24 = getelementptr i8, ptr addrspace(7) %to, i32 24
  store i24 %three, ptr addrspace(7) %to24
  %one = extractvalue {i24, i8} %odd, 1
  %to31 = getelementptr i8, ptr addrspace(7) %to, i32 31
  store i8 %one, ptr addrspace(7) %to31
  ret void
}

; LAUNCH: transfers 1 words u32:70 => list(range(17)) + [0x7f7f0011] + [0x7f7f7f7f] * 2
define amdgpu_kernel void @transfers(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %length) {
  %from = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %in, i16 0, i64 256, i32 u0x31027000)
  %to = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 80, i32 u0x31027000)
  call void @llvm.memset.p7.i32(ptr addrspace(7) align 4 %to, i8 127, i32 80, i1 false)
  call void @llvm.memcpy.p7.p7.i32(ptr addrspace(7) align 4 %to, ptr addrspace(7) align 4 %from, i32 %length, i1 false)
  ret void
}

; LAUNCH: overlapping 1 => [1, 1, 2, 3, 1]
define amdgpu_kernel void @overlapping(ptr addrspace(1) %out) {
  %first = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 20, i32 u0x31027000)
  %second = getelementptr i32, ptr addrspace(7) %first, i32 1
  store <3 x i32> <i32 1, i32 2, i32 3>, ptr addrspace(7) %first, align 4
  call void @llvm.memmove.p7.p7.i32(ptr addrspace(7) align 4 %second, ptr addrspace(7) align 4 %first, i32 12, i1 false)
  ; The other two kinds of buffer pointer can be held, though not accessed.
  %cell = alloca {ptr addrspace(8), ptr addrspace(9)}, addrspace(5)
  store volatile {ptr addrspace(8), ptr addrspace(9)} zeroinitializer, ptr addrspace(5) %cell
  %both = load volatile {ptr addrspace(8), ptr addrspace(9)}, ptr addrspace(5) %cell
  %descriptor = extractvalue {ptr addrspace(8), ptr addrspace(9)} %both, 0
  %strided = extractvalue {ptr addrspace(8), ptr addrspace(9)} %both, 1
  %has_none = icmp eq ptr addrspace(8) %descriptor, null
  %chosen = select i1 %has_none, ptr addrspace(9) %strided, ptr addrspace(9) inttoptr (i192 1 to ptr addrspace(9))
  %is_null = icmp eq ptr addrspace(9) %chosen, null
  %word = zext i1 %is_null to i32
  %last = getelementptr i32, ptr addrspace(7) %first, i32 4
  store i32 %word, ptr addrspace(7) %last
  ret void
}

; CHECK-LABEL: atomics:
; CHECK: buffer_atomic_add
; GFX1100: buffer_gl0_inv
; CHECK: buffer_atomic_{{umax_x2|max_u64}}
; CHECK: buffer_atomic_cmpswap
; LAUNCH: atomics 7 => [21, 7.0, 0, 6, -1, 9, 0x47004700]
define amdgpu_kernel void @atomics(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %to = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 28, i32 u0x31027000)
  %to4 = getelementptr i8, ptr addrspace(7) %to, i32 4
  %to8 = getelementptr i8, ptr addrspace(7) %to, i32 8
  %to16 = getelementptr i8, ptr addrspace(7) %to, i32 16
  %to20 = getelementptr i8, ptr addrspace(7) %to, i32 20
  %to24 = getelementptr i8, ptr addrspace(7) %to, i32 24
  atomicrmw add ptr addrspace(7) %to, i32 %t syncscope("agent") seq_cst
  %wide = zext i32 %t to i64
  %high = shl i64 %wide, 32
  atomicrmw umax ptr addrspace(7) %to8, i64 %high monotonic
  atomicrmw fadd ptr addrspace(7) %to4, float 1.0 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  atomicrmw nand ptr addrspace(7) %to16, i32 -1 monotonic
  cmpxchg ptr addrspace(7) %to20, i32 0, i32 9 acquire monotonic
  atomicrmw fadd ptr addrspace(7) %to24, <2 x half> splat (half 1.0) syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  ret void
}
