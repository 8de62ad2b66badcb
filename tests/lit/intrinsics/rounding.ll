; The rounding mode, and the operations that follow it or name their own.
; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

; The same sum under two modes must be computed twice, and the constant one not at compile time.
; LAUNCH: modes 1 f32:1 i32:2 => [0x3f800000, 0x3f800001, 0x3f800001, 1, 2]
; LAUNCH: modes 1 f32:1 i32:0 => [0x3f800000, 0x3f800000, 0x3f800000, 1, 0]
; LAUNCH: modes 1 f32:1 i32:12 => [0x3f800000, 0x3f800001, 0x3f800001, 1, 12]
; LAUNCH: modes 1 f32:1 i32:8 => [0x3f800000, 0x3f800000, 0x3f800000, 1, 8]
define amdgpu_kernel void @modes(ptr addrspace(1) %out, float %x, i32 %mode) strictfp {
  %before = call i32 @llvm.get.rounding() strictfp
  %near = call float @llvm.experimental.constrained.fadd(float %x, float 0x3E10000000000000, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 %mode) strictfp
  %after = call i32 @llvm.get.rounding() strictfp
  %again = call float @llvm.experimental.constrained.fadd(float %x, float 0x3E10000000000000, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %constant = call float @llvm.experimental.constrained.fadd(float 1.0, float 0x3E10000000000000, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  %s0 = insertvalue {float, float, float, i32, i32} poison, float %near, 0
  %s1 = insertvalue {float, float, float, i32, i32} %s0, float %again, 1
  %s2 = insertvalue {float, float, float, i32, i32} %s1, float %constant, 2
  %s3 = insertvalue {float, float, float, i32, i32} %s2, i32 %before, 3
  %s4 = insertvalue {float, float, float, i32, i32} %s3, i32 %after, 4
  store {float, float, float, i32, i32} %s4, ptr addrspace(1) %out
  ret void
}

; Up, down, toward zero and to nearest.
; MODEL: def halves(*bits): return [bits[0] | bits[1] << 16, bits[2] | bits[3] << 16]
; LAUNCH: directed 1 f32:1.0001 => halves(0x3c01, 0x3c00, 0x3c00, 0x3c00)
; LAUNCH: directed 1 f32:-1.0009 => halves(0xbc00, 0xbc01, 0xbc00, 0xbc01)
; LAUNCH: directed 1 f32:2 => halves(0x4000, 0x4000, 0x4000, 0x4000)
; LAUNCH: directed 1 f32:1e9 => halves(0x7c00, 0x7bff, 0x7bff, 0x7c00)
; LAUNCH: directed 1 f32:-1e-20 => halves(0x8000, 0x8001, 0x8000, 0x8000)
define amdgpu_kernel void @directed(ptr addrspace(1) %out, float %x) {
  %up = call half @llvm.fptrunc.round(float %x, metadata !"round.upward")
  %down = call half @llvm.fptrunc.round(float %x, metadata !"round.downward")
  %in = call half @llvm.fptrunc.round(float %x, metadata !"round.towardzero")
  %near = call half @llvm.fptrunc.round(float %x, metadata !"round.tonearest")
  %v0 = insertelement <4 x half> poison, half %up, i32 0
  %v1 = insertelement <4 x half> %v0, half %down, i32 1
  %v2 = insertelement <4 x half> %v1, half %in, i32 2
  %v3 = insertelement <4 x half> %v2, half %near, i32 3
  store <4 x half> %v3, ptr addrspace(1) %out
  ret void
}
