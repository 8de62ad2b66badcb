; A lane's own number is counted with all lanes on too, so a butterfly sums a wave that is not full.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx900,gfx942
target triple = "amdgcn-amd-amdhsa"

; LAUNCH: butterfly 40 => [40] * 40
define amdgpu_kernel void @butterfly(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %id = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %ad = shl i32 %id, 2
  %x0 = call i32 @llvm.amdgcn.set.inactive.i32(i32 1, i32 0)
  %a0 = xor i32 %ad, 128
  %b0 = call i32 @llvm.amdgcn.ds.bpermute(i32 %a0, i32 %x0)
  %x1 = add i32 %x0, %b0
  %a1 = xor i32 %ad, 64
  %b1 = call i32 @llvm.amdgcn.ds.bpermute(i32 %a1, i32 %x1)
  %x2 = add i32 %x1, %b1
  %a2 = xor i32 %ad, 32
  %b2 = call i32 @llvm.amdgcn.ds.bpermute(i32 %a2, i32 %x2)
  %x3 = add i32 %x2, %b2
  %a3 = xor i32 %ad, 16
  %b3 = call i32 @llvm.amdgcn.ds.bpermute(i32 %a3, i32 %x3)
  %x4 = add i32 %x3, %b3
  %a4 = xor i32 %ad, 8
  %b4 = call i32 @llvm.amdgcn.ds.bpermute(i32 %a4, i32 %x4)
  %x5 = add i32 %x4, %b4
  %a5 = xor i32 %ad, 4
  %b5 = call i32 @llvm.amdgcn.ds.bpermute(i32 %a5, i32 %x5)
  %x6 = add i32 %x5, %b5
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %x6)
  %g = getelementptr i32, ptr addrspace(1) %p, i32 %t
  store i32 %r, ptr addrspace(1) %g
  ret void
}
