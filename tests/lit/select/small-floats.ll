; RUN: %python %S/../Inputs/each_chip.py %s --after select --chips gfx900,gfx906,gfx908,gfx90a,gfx942,gfx950,gfx1010,gfx1151,gfx1201
; MODEL: import struct
; MODEL: def halves(a, b): return struct.unpack("<I", struct.pack("<2e", a, b))[0]
; MODEL: def bfloats(a, b): return struct.unpack("<I", struct.pack("<f", a)[2:] + struct.pack("<f", b)[2:])[0]
target triple = "amdgcn-amd-amdhsa"

; 257 and 259 are ties for a bfloat, and 2049 for a half.
; LAUNCH: narrow 1 bytes:0080804300808143 f32:2049 => [bfloats(256, 260), halves(259, 2048)]
; CHECK-LABEL: @narrow
; GFX950: v_cvt_pk_bf16_f32
; GFX950: v_cvt_pk_f16_f32
; GFX950-NOT: v_perm_b32
define amdgpu_kernel void @narrow(ptr addrspace(1) %out, <2 x float> %pair, float %third) {
  %bfloats = fptrunc <2 x float> %pair to <2 x bfloat>
  store volatile <2 x bfloat> %bfloats, ptr addrspace(1) %out
  %first = insertelement <2 x float> %pair, float %third, i32 0
  %other = shufflevector <2 x float> %first, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %halves = fptrunc <2 x float> %other to <2 x half>
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store volatile <2 x half> %halves, ptr addrspace(1) %next
  ret void
}

; LAUNCH: mixed 1 u32:0x45004200 f32:0.5 => [-14.5]
; CHECK-LABEL: @mixed
; GFX900: v_fma_f32
; GFX906: v_fma_mix_f32
define amdgpu_kernel void @mixed(ptr addrspace(1) %out, <2 x half> %pair, float %addend) {
  %low = extractelement <2 x half> %pair, i32 0
  %high = extractelement <2 x half> %pair, i32 1
  %negated = fneg half %low
  %a = fpext half %negated to float
  %b = fpext half %high to float
  %result = call float @llvm.fma.f32(float %a, float %b, float %addend)
  store float %result, ptr addrspace(1) %out
  ret void
}

; LAUNCH: add_pairs 8 => [halves(8, 16), bfloats(24, -8), 4.0]
; CHECK-LABEL: @add_pairs
; GFX908: global_atomic_pk_add_f16
; GFX908: global_atomic_cmpswap_b32
; GFX908: global_atomic_add_f32
; GFX942: global_atomic_pk_add_f16
; GFX942: global_atomic_pk_add_bf16
; GFX1201: global_atomic_pk_add_bf16
define amdgpu_kernel void @add_pairs(ptr addrspace(1) %out) {
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  atomicrmw fadd ptr addrspace(1) %out, <2 x half> <half 1.0, half 2.0> monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw fadd ptr addrspace(1) %second, <2 x bfloat> <bfloat 3.0, bfloat -1.0> monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw fadd ptr addrspace(1) %third, float 0.5 monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; gfx908's additions return nothing.
; LAUNCH: add_and_return 1 => [halves(2, 4), halves(1, 2)]
; CHECK-LABEL: @add_and_return
; GFX908: global_atomic_pk_add_f16
; GFX908: global_atomic_cmpswap_b32
; GFX90A-COUNT-2: global_atomic_pk_add_f16
define amdgpu_kernel void @add_and_return(ptr addrspace(1) %out) {
  atomicrmw fadd ptr addrspace(1) %out, <2 x half> <half 1.0, half 2.0> seq_cst, !amdgpu.no.fine.grained.memory !0
  %old = atomicrmw fadd ptr addrspace(1) %out, <2 x half> <half 1.0, half 2.0> seq_cst, !amdgpu.no.fine.grained.memory !0
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store <2 x half> %old, ptr addrspace(1) %next
  ret void
}

!0 = !{}
