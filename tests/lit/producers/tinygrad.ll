; tinygrad loads the object without linking it. It takes the descriptor from the start of .rodata, and knows one relocation.
; RUN: lanec -mcpu=gfx1100 -mattr=+cumode -filetype=obj %s -o %t.o
; RUN: llvm-readelf --relocs --symbols %t.o | FileCheck %s --implicit-check-not=R_AMDGPU
; RUN: %python %S/../Inputs/each_chip.py %s -mattr=+cumode --chips gfx1100,gfx1201

; CHECK: Relocation section '.rela.rodata'
; CHECK: 0000000000000010 {{.*}} R_AMDGPU_REL64 {{.*}} reverse + 10
; CHECK: 0000000000000000 64 OBJECT {{.*}} reverse.kd
@temp0 = internal unnamed_addr addrspace(3) global [4 x i32] undef, align 16

; LAUNCH: reverse 4 => [3, 2, 1, 0]
define amdgpu_kernel void @reverse(ptr noalias align 32 %data0) #0 {
  %t = tail call i32 @llvm.amdgcn.workitem.id.x()
  %shared = addrspacecast ptr addrspace(3) @temp0 to ptr
  %mine = getelementptr inbounds i32, ptr %shared, i32 %t
  store i32 %t, ptr %mine
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = sub i32 3, %t
  %theirs = getelementptr inbounds i32, ptr %shared, i32 %other
  %value = load i32, ptr %theirs
  %result = getelementptr inbounds i32, ptr %data0, i32 %t
  store i32 %value, ptr %result
  ret void
}

attributes #0 = { alwaysinline nounwind "no-builtins" "amdgpu-flat-work-group-size"="1,4" "no-trapping-math"="true" }
