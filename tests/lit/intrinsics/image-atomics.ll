; Atomics on an image whose texel i holds i.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx900,gfx90a,gfx1030,gfx1100,gfx1201
target triple = "amdgcn-amd-amdhsa"

; MODEL: def steps(i): return [i, i + 5, 9 if i == 3 else i + 5]
; LAUNCH: update 16 image2d:128x128:r:unsigned_int32:in:words => [word for i in items for word in [*steps(i), 0]]
define amdgpu_kernel void @update(ptr addrspace(1) %out, ptr addrspace(4) %image) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %descriptor = load <8 x i32>, ptr addrspace(4) %image
  %first = call i32 @llvm.amdgcn.image.atomic.add.2d(i32 5, i32 %id, i32 0, <8 x i32> %descriptor, i32 0, i32 0)
  %second = call i32 @llvm.amdgcn.image.atomic.cmpswap.2d(i32 9, i32 8, i32 %id, i32 0, <8 x i32> %descriptor, i32 0, i32 0)
  %unused = call i32 @llvm.amdgcn.image.atomic.umin.2d(i32 1000, i32 %id, i32 0, <8 x i32> %descriptor, i32 0, i32 0)
  %third = call i32 @llvm.amdgcn.image.atomic.swap.2d(i32 0, i32 %id, i32 0, <8 x i32> %descriptor, i32 0, i32 0)
  %v0 = insertelement <4 x i32> zeroinitializer, i32 %first, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %second, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %third, i32 2
  %place = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  store <4 x i32> %v2, ptr addrspace(1) %place
  ret void
}
