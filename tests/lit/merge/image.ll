; Image loads and samples merge if their channels don't interleave and all else agrees. All are listed. gfx942 has no
; images, and the simulator runs none.
; RUN: %python %S/../Inputs/each_chip.py %s --after select --check-not image_ --chips gfx900,gfx90a,gfx1030,gfx1100,gfx1201
target triple = "amdgcn-amd-amdhsa"

; The results come in the order of the channels.
; CHECK-LABEL: @two_channels(
; CHECK: [%[[RED:[0-9]+]]:i32:vector{{[^,]*}}, %[[BLUE:[0-9]+]]:{{.*}} = image_load {{.*}}dmask=5
; CHECK: global_store_b64 {{.*}}[%[[BLUE]], %[[RED]]]
define amdgpu_kernel void @two_channels(ptr addrspace(1) %out, <8 x i32> %image) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %blue = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 4, i32 %t, <8 x i32> %image, i32 0, i32 0)
  %red = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 1, i32 %t, <8 x i32> %image, i32 0, i32 0)
  store float %blue, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %red, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @four_samples(
; CHECK: image_sample {{.*}}dmask=15
define amdgpu_kernel void @four_samples(ptr addrspace(1) %out, <8 x i32> %image, <4 x i32> %sampler, float %x) {
  %a = call float @llvm.amdgcn.image.sample.1d(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.sample.1d(i32 2, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %c = call float @llvm.amdgcn.image.sample.1d(i32 4, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %d = call float @llvm.amdgcn.image.sample.1d(i32 8, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  store float %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %b, ptr addrspace(1) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 8
  store float %c, ptr addrspace(1) %at3
  %at4 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 12
  store float %d, ptr addrspace(1) %at4
  ret void
}

; CHECK-LABEL: @interleaved(
; CHECK: image_load {{.*}}dmask=5
; CHECK: image_load {{.*}}dmask=2
define amdgpu_kernel void @interleaved(ptr addrspace(1) %out, <8 x i32> %image) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %pair = call <2 x float> @llvm.amdgcn.image.load.1d.v2f32.i32.v8i32(i32 5, i32 %t, <8 x i32> %image, i32 0, i32 0)
  %green = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 2, i32 %t, <8 x i32> %image, i32 0, i32 0)
  store <2 x float> %pair, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 8
  store float %green, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @different_coordinates(
; CHECK: image_load {{.*}}dmask=1
; CHECK: image_load {{.*}}dmask=2
define amdgpu_kernel void @different_coordinates(ptr addrspace(1) %out, <8 x i32> %image) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 1, i32 %t, <8 x i32> %image, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 2, i32 5, <8 x i32> %image, i32 0, i32 0)
  store float %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @different_samplers(
; CHECK: image_sample {{.*}}dmask=1
; CHECK: image_sample {{.*}}dmask=2
define amdgpu_kernel void @different_samplers(ptr addrspace(1) %out, <8 x i32> %image, <4 x i32> %first, <4 x i32> %second, float %x) {
  %a = call float @llvm.amdgcn.image.sample.1d(i32 1, float %x, <8 x i32> %image, <4 x i32> %first, i1 0, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.sample.1d(i32 2, float %x, <8 x i32> %image, <4 x i32> %second, i1 0, i32 0, i32 0)
  store float %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @different_cache_bits(
; CHECK: image_load {{.*}}dmask=1
; CHECK: image_load {{.*}}dmask=2
define amdgpu_kernel void @different_cache_bits(ptr addrspace(1) %out, <8 x i32> %image) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 1, i32 %t, <8 x i32> %image, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 2, i32 %t, <8 x i32> %image, i32 0, i32 2)
  store float %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK: image_load {{.*}}dmask=1
; CHECK: image_load {{.*}}dmask=2
define amdgpu_kernel void @volatile(ptr addrspace(1) %out, <8 x i32> %image) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 1, i32 %t, <8 x i32> %image, i32 0, i32 u0x80000000)
  %b = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 2, i32 %t, <8 x i32> %image, i32 0, i32 u0x80000000)
  store float %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @store_between(
; CHECK: image_load {{.*}}dmask=1
; CHECK: image_store
; CHECK: image_load {{.*}}dmask=2
define amdgpu_kernel void @store_between(ptr addrspace(1) %out, <8 x i32> %image) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 1, i32 %t, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d.f32.i32.v8i32(float 1.0, i32 2, i32 %t, <8 x i32> %image, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 2, i32 %t, <8 x i32> %image, i32 0, i32 0)
  store float %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @barrier_between(
; CHECK: image_load {{.*}}dmask=1
; CHECK: s_barrier
; CHECK: image_load {{.*}}dmask=2
define amdgpu_kernel void @barrier_between(ptr addrspace(1) %out, <8 x i32> %image) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 1, i32 %t, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.s.barrier()
  %b = call float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 2, i32 %t, <8 x i32> %image, i32 0, i32 0)
  store float %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %b, ptr addrspace(1) %at2
  ret void
}

; CHECK-LABEL: @unused_channels(
; CHECK: image_load {{.*}}dmask=10
define amdgpu_kernel void @unused_channels(ptr addrspace(1) %out, <8 x i32> %image) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %all = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32.v8i32(i32 15, i32 %t, <8 x i32> %image, i32 0, i32 0)
  %a = extractelement <4 x float> %all, i32 1
  %b = extractelement <4 x float> %all, i32 3
  store float %a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store float %b, ptr addrspace(1) %at2
  ret void
}
