; Dual issue, clauses and delays.
; RUN: lanec --verify -mcpu=gfx1100 %s -o - | FileCheck %s
; RUN: lanec --verify -mcpu=gfx1100 -mattr=+wavefrontsize64 %s -o - | FileCheck %s --check-prefix=WAVE64
; RUN: lanec --verify -mcpu=gfx1201 %s -o - | FileCheck %s --check-prefix=GFX12
; RUN: lanec -mcpu=gfx1201 %s -o - | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1201 -filetype=obj -o /dev/null
; WAVE64-NOT: v_dual
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: independent:
; CHECK: v_dual_mul_f32 v0, {{.*}} :: v_dual_add_f32 v1,
define {float, float} @independent(float %a, float %b, float %c, float %d) {
  %x = fmul float %a, %c
  %y = fadd float %b, %d
  %first = insertvalue {float, float} poison, float %x, 0
  %both = insertvalue {float, float} %first, float %y, 1
  ret {float, float} %both
}

; All four sources are even, which meets an erratum of gfx11.
; CHECK-LABEL: same_parity:
; CHECK-NOT: v_dual
; GFX12-LABEL: same_parity:
; GFX12: v_dual
define {float, float} @same_parity(float %a, i32, float %b, i32, float %c, i32, float %d) {
  %x = fmul float %a, %c
  %y = fadd float %b, %d
  %first = insertvalue {float, float} poison, float %x, 0
  %both = insertvalue {float, float} %first, float %y, 1
  ret {float, float} %both
}

; llvm-mc takes no pair that reads one VGPR twice in the same place.
define {float, float} @shared_source(float %a, float %b, float %c) {
  %x = fsub float %a, %c
  %y = fsub float %b, %c
  %first = insertvalue {float, float} poison, float %x, 0
  %both = insertvalue {float, float} %first, float %y, 1
  ret {float, float} %both
}

; CHECK-LABEL: dependent:
; CHECK: v_mul_f32
; CHECK-NEXT: s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; CHECK-NEXT: v_add_f32
; CHECK-NEXT: v_sub_f32
define float @dependent(float %a, float %b) {
  %x = fmul float %a, %b
  %y = fadd float %x, %b
  %z = fsub float %y, %b
  ret float %z
}

; CHECK-LABEL: loads:
; CHECK: s_clause 1
; CHECK-NEXT: global_load_b32
; CHECK-NEXT: global_load_b32
define i32 @loads(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %sum = add i32 %a, %b
  ret i32 %sum
}
