; A kernel that loads 256 words before it uses the first needs few registers once it is scheduled.
; RUN: %python %S/../Inputs/each_chip.py %s
; RUN: lanec -mcpu=gfx942 %s -o - | FileCheck %s
; RUN: lanec -mcpu=gfx942 %s -o - --disable-pass=schedule | FileCheck %s --check-prefix=SOURCE
; CHECK: .private_segment_fixed_size: 0
; CHECK: .vgpr_count: {{([1-5].|6[0-4])$}}
; SOURCE: .private_segment_fixed_size: {{[1-9]}}
target triple = "amdgcn-amd-amdhsa"

; LAUNCH: sum 3 words => [float(sum(range(t, t + 256))) for t in items]
define amdgpu_kernel void @sum(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %all = load <256 x i32>, ptr addrspace(1) %from, align 4
  %floats = uitofp <256 x i32> %all to <256 x float>
  %sum = call float @llvm.vector.reduce.fadd.v256f32(float 0.0, <256 x float> %floats)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store float %sum, ptr addrspace(1) %to
  ret void
}
