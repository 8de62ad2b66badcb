; A packed product is fused with a sum or a difference like any other.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @halves(
; CHECK-COUNT-3: v_pk_fma_f16
; (2, 3) * (4, 5) and (1, 2) give (9, 17), (7, 13) and (-7, -13).
; LAUNCH: halves 1 bytes:00400042 bytes:00440045 bytes:003c0040 => [0x4C404880, 0x4A804700, 0xCA80C700]
define amdgpu_kernel void @halves(ptr addrspace(1) %out, <2 x half> %x, <2 x half> %y, <2 x half> %z) {
  %a = fmul contract <2 x half> %x, %y
  %sum = fadd contract <2 x half> %a, %z
  store <2 x half> %sum, ptr addrspace(1) %out
  %x.again = call <2 x half> @llvm.amdgcn.readfirstlane.v2f16(<2 x half> %x)
  %b = fmul contract <2 x half> %x.again, %y
  %difference = fsub contract <2 x half> %b, %z
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store <2 x half> %difference, ptr addrspace(1) %at2
  %y.again = call <2 x half> @llvm.amdgcn.readfirstlane.v2f16(<2 x half> %y)
  %c = fmul contract <2 x half> %x, %y.again
  %reversed = fsub contract <2 x half> %z, %c
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 8
  store <2 x half> %reversed, ptr addrspace(1) %at3
  ret void
}
