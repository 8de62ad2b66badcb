; An accumulator stays in place round a loop, and one that starts at zero takes no registers.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx90a,gfx942 --after asm
target triple = "amdgcn-amd-amdhsa"

; Every product is 2, and each step adds eight of them.
; LAUNCH: loop 64 i32:3 => [48.0] * 64 * 16
; CHECK-LABEL: loop:
; CHECK: [[LOOP:\.L.*]]:
; CHECK-NOT: {{v_mov|v_accvgpr}}
; CHECK: v_mfma_f32_32x32x8{{_?}}f16 [[SUM:[av]\[[0-9:]+\]]], {{.*}}, [[SUM]]{{$}}
; CHECK-NOT: {{v_mov|v_accvgpr}}
; CHECK: s_cbranch{{.*}} [[LOOP]]
define amdgpu_kernel void @loop(ptr addrspace(1) %out, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bit = lshr i32 %id, 6
  %low = zext i32 %bit to i64
  %wide = mul i64 %low, u0x100000001
  %ones = or i64 %wide, u0x3c003c003c003c00
  %twos = or i64 %wide, u0x4000400040004000
  %a = bitcast i64 %ones to <4 x half>
  %b = bitcast i64 %twos to <4 x half>
  br label %body
body:
  %step = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi <16 x float> [ zeroinitializer, %entry ], [ %more, %body ]
  %more = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %a, <4 x half> %b, <16 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %step, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %body, label %exit
exit:
  %place = getelementptr <16 x float>, ptr addrspace(1) %out, i32 %id
  store <16 x float> %more, ptr addrspace(1) %place
  ret void
}

; LAUNCH: from_zero 64 f32:3 => [4 * 9.0] * 64 * 4
; CHECK-LABEL: from_zero:
; CHECK: v_mfma_f32_16x16x4{{_?}}f32 {{.*}}, 0{{$}}
define amdgpu_kernel void @from_zero(ptr addrspace(1) %out, float %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %sum = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %x, float %x, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %place = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %sum, ptr addrspace(1) %place
  ret void
}

; The first product is needed after the second, which adds to it; and a factor is a part of that accumulator.
; LAUNCH: kept 64 f32:1 => [(4 + 4 * 4 * 1) - 4.0] * 64 * 4
; CHECK-LABEL: kept:
define amdgpu_kernel void @kept(ptr addrspace(1) %out, float %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %x, float %x, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %four = extractelement <4 x float> %first, i32 0
  %second = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %four, float %x, <4 x float> %first, i32 0, i32 0, i32 0)
  %gain = fsub <4 x float> %second, %first
  %place = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %gain, ptr addrspace(1) %place
  ret void
}

; The instruction ignores EXEC, so a wave with no lane in the branch must jump over it.
; LAUNCH: some_waves 128 => [4 * 4.0] * 64 * 4 + [word for i in range(64, 128) for word in [float(i)] * 4]
; CHECK-LABEL: some_waves:
; CHECK: s_cbranch_execz
; CHECK: v_mfma
define amdgpu_kernel void @some_waves(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %number = uitofp i32 %id to float
  %first = insertelement <4 x float> poison, float %number, i32 0
  %numbers = shufflevector <4 x float> %first, <4 x float> poison, <4 x i32> zeroinitializer
  %goes = icmp ult i32 %id, 64
  br i1 %goes, label %some, label %exit
some:
  %sum = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 2.0, float 2.0, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  br label %exit
exit:
  %result = phi <4 x float> [ %sum, %some ], [ %numbers, %entry ]
  %place = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %result, ptr addrspace(1) %place
  ret void
}
