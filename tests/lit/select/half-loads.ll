; Two halves that are loaded only to be packed go straight into one register, unless the chip would clear the other half.
; RUN: %python %S/../Inputs/each_chip.py %s --after fold-halves --chips gfx900,gfx1030,gfx1100,gfx1201
; RUN: %python %S/../Inputs/each_chip.py %s --after fold-halves --chips gfx906,gfx942 --prefix ECC
; ECC-NOT: d16
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @either_first(
; CHECK: global_load_u16
; CHECK: global_load_d16_hi_b16
; CHECK: global_load_d16_hi_b16
; CHECK: global_load_d16_b16
; CHECK-NOT: v_lshl_or
; LAUNCH: either_first 4 words => [x for t in items for x in (t | t + 100 << 16, t + 300 | t + 200 << 16)]
define amdgpu_kernel void @either_first(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p0 = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %p1 = getelementptr i32, ptr addrspace(1) %p0, i32 100
  %p2 = getelementptr i32, ptr addrspace(1) %p0, i32 200
  %p3 = getelementptr i32, ptr addrspace(1) %p0, i32 300
  %a = load i16, ptr addrspace(1) %p0
  %b = load i16, ptr addrspace(1) %p1
  %c = load i16, ptr addrspace(1) %p2
  %d = load i16, ptr addrspace(1) %p3
  %v0 = insertelement <4 x i16> poison, i16 %a, i32 0
  %v1 = insertelement <4 x i16> %v0, i16 %b, i32 1
  %v2 = insertelement <4 x i16> %v1, i16 %c, i32 3
  %v3 = insertelement <4 x i16> %v2, i16 %d, i32 2
  %mine = getelementptr <4 x i16>, ptr addrspace(1) %out, i32 %t
  store <4 x i16> %v3, ptr addrspace(1) %mine
  ret void
}
