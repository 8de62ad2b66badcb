; Each load into LDS stays behind its own write of M0, also in a block that is reordered for its pressure.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx900,gfx942,gfx950 --register-cap=16
target triple = "amdgcn-amd-amdhsa"

@first = addrspace(3) global [64 x i32] poison
@second = addrspace(3) global [64 x i32] poison

; LAUNCH: two_arrays 8 words i32:3 => [t + 100 * (t + 5) + sum(range(t, t + 32)) for t in items]
define amdgpu_kernel void @two_arrays(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %skip) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %many = load <32 x i32>, ptr addrspace(1) %from, align 4
  %later = getelementptr i32, ptr addrspace(1) %from, i32 5
  %a = getelementptr i32, ptr addrspace(3) @first, i32 %skip
  %b = getelementptr i32, ptr addrspace(3) @second, i32 %skip
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 4096, i32 159744)
  %offset = shl i32 %t, 2
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %a, i32 4, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %later, ptr addrspace(3) %b, i32 4, i32 0, i32 0)
  %at_a = getelementptr i32, ptr addrspace(3) %a, i32 %t
  %at_b = getelementptr i32, ptr addrspace(3) %b, i32 %t
  %x = load i32, ptr addrspace(3) %at_a
  %y = load i32, ptr addrspace(3) %at_b
  %hundreds = mul i32 %y, 100
  %both = add i32 %x, %hundreds
  %sum = call i32 @llvm.vector.reduce.add.v32i32(<32 x i32> %many)
  %all = add i32 %both, %sum
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %all, ptr addrspace(1) %mine
  ret void
}
