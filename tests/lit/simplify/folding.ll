; Identities, known and demanded bits, and the reuse of equal computations: where each applies, and where it must not.
; RUN: %python %S/../Inputs/each_chip.py %s --after remove-dead-code --chips gfx1100
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @constants(
; CHECK-NEXT: ^0:
; CHECK-NEXT: arguments
; CHECK-NEXT: return 43
define i32 @constants() {
  %a = mul i32 6, 7
  %b = call i32 @llvm.umin.i32(i32 %a, i32 50)
  %c = or i32 %b, 1
  ret i32 %c
}

; CHECK-LABEL: @sums_of_constants(
; CHECK: = add %0, 12
; CHECK-NEXT: return
define i32 @sums_of_constants(i32 %x) {
  %a = add i32 %x, 20
  %b = sub i32 %a, 8
  ret i32 %b
}

; CHECK-LABEL: @product_by_power_of_two(
; CHECK: = shl %0, 3
define i32 @product_by_power_of_two(i32 %x) {
  %a = mul i32 %x, 8
  ret i32 %a
}

; CHECK-LABEL: @mask_of_known_zeros(
; CHECK: = lshr %0, 24
; CHECK-NEXT: return
define i32 @mask_of_known_zeros(i32 %x) {
  %a = lshr i32 %x, 24
  %b = and i32 %a, 255
  ret i32 %b
}

; CHECK-LABEL: @mask_that_matters(
; CHECK: = and {{.*}}, 255
define i32 @mask_that_matters(i32 %x) {
  %a = lshr i32 %x, 23
  %b = and i32 %a, 255
  ret i32 %b
}

; CHECK-LABEL: @mask_of_undemanded_bits(
; CHECK-NOT: = and
; CHECK: = shl %0, %1
define i32 @mask_of_undemanded_bits(i32 %x, i32 %amount) {
  %a = and i32 %amount, 31
  %b = shl i32 %x, %a
  ret i32 %b
}

; CHECK-LABEL: @mask_of_demanded_bits(
; CHECK: = and %1, 15
define i32 @mask_of_demanded_bits(i32 %x, i32 %amount) {
  %a = and i32 %amount, 15
  %b = shl i32 %x, %a
  ret i32 %b
}

; CHECK-LABEL: @only_low_half_demanded(
; CHECK: :i32 = mul
define i32 @only_low_half_demanded(i64 %x, i64 %y) {
  %a = mul i64 %x, %y
  %b = trunc i64 %a to i32
  ret i32 %b
}

; CHECK-LABEL: @product_known_to_fit(
; CHECK: :i32 = mul
define i64 @product_known_to_fit(i16 %x, i16 %y) {
  %a = zext i16 %x to i64
  %b = zext i16 %y to i64
  %c = mul i64 %a, %b
  ret i64 %c
}

; CHECK-LABEL: @product_one_bit_too_wide(
; CHECK: :i64 = mul
define i64 @product_one_bit_too_wide(i17 %x, i16 %y) {
  %a = zext i17 %x to i64
  %b = zext i16 %y to i64
  %c = mul i64 %a, %b
  ret i64 %c
}

; CHECK-LABEL: @reuse(
; CHECK: %[[PRODUCT:[0-9]+]]:i32 = mul
; CHECK-NEXT: = add %[[PRODUCT]], %[[PRODUCT]]
define i32 @reuse(i32 %x, i32 %y) {
  %a = mul i32 %x, %y
  %b = mul i32 %y, %x
  %c = add i32 %a, %b
  ret i32 %c
}

; CHECK-LABEL: @no_reuse_from_sibling(
; CHECK-COUNT-2: = mul
define i32 @no_reuse_from_sibling(i32 %x, i32 %y, i1 %which) {
  br i1 %which, label %then, label %else
then:
  %a = mul i32 %x, %y
  ret i32 %a
else:
  %b = mul i32 %x, %y
  %c = xor i32 %b, 1
  ret i32 %c
}

; CHECK-LABEL: @negated_comparison(
; CHECK: = compare %0, %1 {uge}
; CHECK-NOT: xor
define i32 @negated_comparison(i32 %x, i32 %y) {
  %a = icmp ult i32 %x, %y
  %b = xor i1 %a, true
  %c = zext i1 %b to i32
  ret i32 %c
}

; CHECK-LABEL: @division_by_constant(
; CHECK-NOT: rcp
; CHECK: = umul_high
; CHECK-NOT: rcp
define i32 @division_by_constant(i32 %x) {
  %a = udiv i32 %x, 7
  ret i32 %a
}

; CHECK-LABEL: @division_by_variable(
; CHECK: rcp
define i32 @division_by_variable(i32 %x, i32 %y) {
  %a = udiv i32 %x, %y
  ret i32 %a
}

; CHECK-LABEL: @contraction(
; CHECK: = fmuladd %0, %1, %2
define float @contraction(float %x, float %y, float %z) {
  %a = fmul contract float %x, %y
  %b = fadd contract float %a, %z
  ret float %b
}

; CHECK-LABEL: @contraction_not_allowed(
; CHECK: = fmul %
; CHECK: = fadd
define float @contraction_not_allowed(float %x, float %y, float %z) {
  %a = fmul float %x, %y
  %b = fadd contract float %a, %z
  ret float %b
}

; Adding zero turns -0 into +0.
; CHECK-LABEL: @sum_with_zero(
; CHECK: = fadd
define float @sum_with_zero(float %x) {
  %a = fadd float %x, 0.0
  ret float %a
}
