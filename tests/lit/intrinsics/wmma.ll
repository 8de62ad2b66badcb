; An accumulator stays in place round a loop, and a descriptor is put together before it.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100,gfx1151 --after asm
target triple = "amdgcn-amd-amdhsa"

; The factors are the bytes of the word 3, so that each row and column has four threes.
; LAUNCH: loop 32 words i32:5 => [5 * 4 * 9] * 32 * 8
; CHECK-LABEL: loop:
; CHECK: [[LOOP:\.LBB.*]]:
; CHECK-NOT: s_mov
; CHECK: buffer_load_b32
; CHECK-NOT: {{s_mov|v_mov_b32.* 0$}}
; CHECK: v_wmma_i32_16x16x16_iu8 [[SUM:v\[[0-9:]+\]]], {{.*}}, [[SUM]] neg_lo:[1,0,0] clamp
; CHECK-NOT: _mov
; CHECK: s_cbranch{{.*}} [[LOOP]]
define amdgpu_kernel void @loop(ptr addrspace(1) %out, ptr addrspace(1) %words, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %words, i16 0, i64 64, i32 u0x31027fac)
  br label %body
body:
  %step = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi <8 x i32> [ zeroinitializer, %entry ], [ %more, %body ]
  %three = call i32 @llvm.amdgcn.raw.ptr.atomic.buffer.load(ptr addrspace(8) %buffer, i32 12, i32 0, i32 0)
  %first = insertelement <4 x i32> poison, i32 %three, i32 0
  %a = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  %more = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8(i1 true, <4 x i32> %a, i1 false, <4 x i32> %a, <8 x i32> %sum, i1 true)
  %next = add i32 %step, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %body, label %exit
exit:
  %place = getelementptr <8 x i32>, ptr addrspace(1) %out, i32 %id
  store <8 x i32> %more, ptr addrspace(1) %place
  ret void
}
