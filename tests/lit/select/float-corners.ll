; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

; Newton's method alone leaves the reciprocal of a significand of all ones a unit short, and this quotient with it.
; LAUNCH: hardest_quotient 1 f64:4294967296 f64:-4503599627370495.5 => [1, 0xbeb00000]
define amdgpu_kernel void @hardest_quotient(ptr addrspace(1) %out, double %a, double %b) {
  %quotient = fdiv double %a, %b
  store double %quotient, ptr addrspace(1) %out
  ret void
}

; An inline constant is one element of a packed operand, so it can't stand for a pair that only begins with it.
; LAUNCH: packed_constants 1 f32:3 => [0.0, 3.0, 3.0, 0.0]
define amdgpu_kernel void @packed_constants(ptr addrspace(1) %out, float %x) {
  %first = insertelement <4 x float> poison, float %x, i32 0
  %all = shufflevector <4 x float> %first, <4 x float> poison, <4 x i32> zeroinitializer
  %product = fmul <4 x float> %all, <float 0.0, float 1.0, float 1.0, float 0.0>
  store <4 x float> %product, ptr addrspace(1) %out
  ret void
}
