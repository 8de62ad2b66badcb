; gfx900 counts four registers for a gather of four halves, which its assembler can't express.
; RUN: not lanec -mcpu=gfx900 %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: gather-of-halves.ll: in function 'gather': the intrinsic llvm.amdgcn.image.gather4.lz.2d is not supported
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @gather(ptr addrspace(1) %out, <8 x i32> %image, <4 x i32> %sampler, float %x) {
  %texels = call <4 x half> @llvm.amdgcn.image.gather4.lz.2d(i32 1, float %x, float %x, <8 x i32> %image,
    <4 x i32> %sampler, i1 false, i32 0, i32 0)
  store <4 x half> %texels, ptr addrspace(1) %out
  ret void
}
