; A descriptor that is made as a buffer pointer, as MLIR does it, and a load from one straight into LDS.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx900,gfx950,gfx1030
target triple = "amdgcn-amd-amdhsa"

@lds = internal addrspace(3) global [32 x i32] poison, align 4

; The buffer ends after 20 words.
; LAUNCH: made 32 words => [2 * (i + 3) if i + 3 < 20 else 0 for i in items]
define amdgpu_kernel void @made(ptr addrspace(1) %out, ptr addrspace(1) %words) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %words, i16 0, i64 80, i32 u0x31027fac)
  %index = add nuw i32 %id, 3
  %from = getelementptr i32, ptr addrspace(7) %buffer, i32 %index
  %direct = load i32, ptr addrspace(7) %from
  call void @llvm.amdgcn.load.to.lds(ptr addrspace(7) %from, ptr addrspace(3) @lds, i32 4, i32 0, i32 0)
  %shared = getelementptr i32, ptr addrspace(3) @lds, i32 %id
  %through_lds = load i32, ptr addrspace(3) %shared
  %sum = add i32 %direct, %through_lds
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %place
  ret void
}
