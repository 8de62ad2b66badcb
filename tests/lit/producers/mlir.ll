; MLIR's barrier for LDS has fences that are limited by !mmra, so that a global load may stay in flight across it.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm --chips gfx908,gfx942,gfx1100

; CHECK: buffer_load_{{dword|b32}}
; CHECK-NOT: vmcnt
; CHECK: s_barrier
; CHECK: vmcnt(0)
; LAUNCH: kernel 128 words => [127] * 128
@tile = internal addrspace(3) global [128 x i32] undef

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="1,256" {
  %t = call range(i32 0, 128) i32 @llvm.amdgcn.workitem.id.x()
  %index = sext i32 %t to i64
  %buffer = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %in, i16 0, i64 512, i32 u0x31027000)
  %from = getelementptr inbounds nuw i32, ptr addrspace(7) %buffer, i64 %index
  %x = load i32, ptr addrspace(7) %from
  %mine = getelementptr inbounds nuw i32, ptr addrspace(3) @tile, i64 %index
  store i32 %t, ptr addrspace(3) %mine
  fence syncscope("workgroup") release, !mmra !0
  call void asm sideeffect ";;;a comment\0As_barrier", ""()
  fence syncscope("workgroup") acquire, !mmra !0
  %other = sub i64 127, %index
  %theirs = getelementptr inbounds nuw i32, ptr addrspace(3) @tile, i64 %other
  %y = load i32, ptr addrspace(3) %theirs
  %sum = add i32 %x, %y
  %result = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 %sum, ptr addrspace(1) %result
  ret void
}

!0 = !{!"amdgpu-synchronize-as", !"local"}
