; Matrix code keeps to VGPRs while they last, and then moves its accumulators to AGPRs. gfx908 has no choice.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx90a,gfx942,gfx950 --after expand-pseudos --prefix AMPLE
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx90a,gfx942,gfx950 --after expand-pseudos --register-cap=52
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx908 --after expand-pseudos
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx908,gfx90a,gfx942 --register-cap=20
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx908,gfx942 --register-cap=36 -O0
; AMPLE-NOT: $a
target triple = "amdgcn-amd-amdhsa"

; Nothing is copied or spilled inside the loop.
; CHECK-LABEL: @three_in_a_loop(
; CHECK: $a{{.*}} = v_mfma
; CHECK-NOT: {{accvgpr|v_mov_b32 \$|_store|_load}}
; CHECK: s_cbranch_scc
; LAUNCH: three_in_a_loop 64 i32:5 => [x for t in items for x in [10.0] * 16 + [1020.5] * 16 + [40.0 + t] * 16]
define amdgpu_kernel void @three_in_a_loop(ptr addrspace(1) %out, i32 %n) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %number = uitofp i32 %t to float
  %one = insertelement <16 x float> poison, float %number, i32 0
  %each = shufflevector <16 x float> %one, <16 x float> poison, <16 x i32> zeroinitializer
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %a = phi <16 x float> [zeroinitializer, %0], [%new_a, %loop]
  %b = phi <16 x float> [splat (float 1000.5), %0], [%new_b, %loop]
  %c = phi <16 x float> [%each, %0], [%new_c, %loop]
  %new_a = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float 1.0, <16 x float> %a, i32 0, i32 0, i32 0)
  %new_b = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float 2.0, <16 x float> %b, i32 0, i32 0, i32 0)
  %new_c = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 2.0, float 2.0, <16 x float> %c, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %at_a = getelementptr [48 x float], ptr addrspace(1) %out, i32 %t
  %at_b = getelementptr float, ptr addrspace(1) %at_a, i32 16
  %at_c = getelementptr float, ptr addrspace(1) %at_a, i32 32
  store <16 x float> %new_a, ptr addrspace(1) %at_a
  store <16 x float> %new_b, ptr addrspace(1) %at_b
  store <16 x float> %new_c, ptr addrspace(1) %at_c
  ret void
}

; The accumulators change places in each round, which takes a cycle of copies between AGPRs.
; LAUNCH: exchanged 64 i32:3 => [x for t in items for x in [107.0] * 16 + [2.0] * 16 + [3.0] * 16]
define amdgpu_kernel void @exchanged(ptr addrspace(1) %out, i32 %n) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %a = phi <16 x float> [zeroinitializer, %0], [%b, %loop]
  %b = phi <16 x float> [splat (float 1.0), %0], [%c, %loop]
  %c = phi <16 x float> [splat (float 105.0), %0], [%new_a, %loop]
  %new_a = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float 1.0, <16 x float> %a, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %at_a = getelementptr [48 x float], ptr addrspace(1) %out, i32 %t
  %at_b = getelementptr float, ptr addrspace(1) %at_a, i32 16
  %at_c = getelementptr float, ptr addrspace(1) %at_a, i32 32
  store <16 x float> %new_a, ptr addrspace(1) %at_a
  store <16 x float> %b, ptr addrspace(1) %at_b
  store <16 x float> %c, ptr addrspace(1) %at_c
  ret void
}

define internal <16 x float> @twice_more(<16 x float> %a) noinline #0 {
  %b = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float 1.0, <16 x float> %a, i32 0, i32 0, i32 0)
  %c = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float 2.0, <16 x float> %a, i32 0, i32 0, i32 0)
  %d = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float 4.0, <16 x float> %a, i32 0, i32 0, i32 0)
  %sum = fadd <16 x float> %b, %c
  %all = fadd <16 x float> %sum, %d
  ret <16 x float> %all
}

; LAUNCH: across_a_call 64 => [x for t in items for x in [2.0] * 16 + [20.0] * 16]
define amdgpu_kernel void @across_a_call(ptr addrspace(1) %out) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float 1.0, float 1.0, <16 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %b = call <16 x float> @twice_more(<16 x float> %a)
  %at_a = getelementptr [32 x float], ptr addrspace(1) %out, i32 %t
  %at_b = getelementptr float, ptr addrspace(1) %at_a, i32 16
  store <16 x float> %a, ptr addrspace(1) %at_a
  store <16 x float> %b, ptr addrspace(1) %at_b
  ret void
}

attributes #0 = {"amdgpu-flat-work-group-size"="1,256"}
