target triple = "amdgcn-amd-amdhsa"

; Copies a texel for each work-item, through a sampler.
define amdgpu_kernel void @copy(ptr addrspace(4) %to, ptr addrspace(4) %from, ptr addrspace(4) %sampler) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %s = uitofp i32 %x to float
  %t = uitofp i32 %y to float
  %source = load <8 x i32>, ptr addrspace(4) %from
  %target = load <8 x i32>, ptr addrspace(4) %to
  %how = load <4 x i32>, ptr addrspace(4) %sampler
  %texel = call <4 x float> @llvm.amdgcn.image.sample.lz.2d(i32 15, float %s, float %t, <8 x i32> %source, <4 x i32> %how, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.2d(<4 x float> %texel, i32 15, i32 %x, i32 %y, <8 x i32> %target, i32 0, i32 0)
  ret void
}
