; A limit on VGPRs gives way to an instruction that needs more. One that can't be given its SGPRs is refused.
; RUN: not lanec -mcpu=gfx1100 --register-cap=5 %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: in function 'wide_descriptor': an instruction needs more scalar registers than the 5 that the function may use
target triple = "amdgcn-amd-amdhsa"

define void @wide_store(ptr %p) {
  store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %p
  ret void
}

define float @wide_descriptor(<8 x i32> inreg %image, i32 %x) {
  %shifted = add <8 x i32> %image, splat (i32 1)
  %texel = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %shifted, i32 0, i32 0)
  ret float %texel
}
