; Uniform work goes to the scalar unit, and instructions of three sources take the place of two.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @uniform_integers(
; CHECK-NOT: = v_
; CHECK: s_mul_i32
; CHECK-NEXT: s_xor_b32
; LAUNCH: uniform_integers 1 i32:6 i32:7 => [42 ^ 6]
define amdgpu_kernel void @uniform_integers(ptr addrspace(1) %out, i32 %x, i32 %y) {
  %product = mul i32 %x, %y
  %result = xor i32 %product, %x
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @shift_and_add(
; CHECK: v_lshl_add_u32
; LAUNCH: shift_and_add 70 i32:5 => [128 * t + 5 for t in items]
define amdgpu_kernel void @shift_and_add(ptr addrspace(1) %out, i32 %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %shifted = shl i32 %t, 7
  %sum = add i32 %shifted, %x
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @short_product(
; CHECK: v_mul_u32_u24
; LAUNCH: short_product 70 i32:-1 => [t * 0xFFFFFF for t in items]
define amdgpu_kernel void @short_product(ptr addrspace(1) %out, i32 %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %short = and i32 %x, 16777215
  %product = mul i32 %t, %short
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %product, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @product_one_bit_too_long(
; CHECK: v_mul_lo_u32
; LAUNCH: product_one_bit_too_long 70 i32:-1 => [t * 0x1FFFFFF for t in items]
define amdgpu_kernel void @product_one_bit_too_long(ptr addrspace(1) %out, i32 %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %long = and i32 %x, 33554431
  %product = mul i32 %t, %long
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %product, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @bit_field(
; CHECK: v_bfe_u32 {{.*}}, 2, 3
; LAUNCH: bit_field 70 => [t * t >> 2 & 7 for t in items]
define amdgpu_kernel void @bit_field(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %square = mul i32 %t, %t
  %shifted = lshr i32 %square, 2
  %field = and i32 %shifted, 7
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %field, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @signed_byte(
; CHECK: global_load_i8
; CHECK-NOT: v_bfe
; LAUNCH: signed_byte 4 bytes => [126, 127, -128, -127]
define amdgpu_kernel void @signed_byte(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i8, ptr addrspace(1) %in, i32 %t
  %byte.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 126
  %byte = load i8, ptr addrspace(1) %byte.at
  %word = sext i8 %byte to i32
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @byte_read_both_ways(
; CHECK: global_load_u8
; LAUNCH: byte_read_both_ways 4 bytes => [252, 254, 0, 2]
define amdgpu_kernel void @byte_read_both_ways(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i8, ptr addrspace(1) %in, i32 %t
  %byte.at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 126
  %byte = load i8, ptr addrspace(1) %byte.at
  %signed = sext i8 %byte to i32
  %unsigned = zext i8 %byte to i32
  %sum = add i32 %signed, %unsigned
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @float_modifiers(
; CHECK: v_mul_f32 {{.*}}{{neg=.*abs=|abs=.*neg=}}
; LAUNCH: float_modifiers 4 f32:-1.5 => [-1.5 * t for t in items]
define amdgpu_kernel void @float_modifiers(ptr addrspace(1) %out, float %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %number = uitofp i32 %t to float
  %magnitude = call float @llvm.fabs.f32(float %x)
  %negated = fneg float %magnitude
  %product = fmul float %number, %negated
  %mine = getelementptr float, ptr addrspace(1) %out, i32 %t
  store float %product, ptr addrspace(1) %mine
  ret void
}

; Three different SGPRs are more than any chip's vector instruction can read.
; CHECK-LABEL: @constant_bus(
; CHECK: :vector = copy
; CHECK: v_med3_f32
; LAUNCH: constant_bus 1 f32:2 f32:3 f32:4 => [3.0]
define amdgpu_kernel void @constant_bus(ptr addrspace(1) %out, float %x, float %y, float %z) {
  %result = call float @llvm.amdgcn.fmed3.f32(float %x, float %y, float %z)
  store float %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @exact_division(
; CHECK: v_div_scale_f32
; CHECK: v_div_fixup_f32
; LAUNCH: exact_division 70 f32:1 => [1 / (t + 1) for t in items]
define amdgpu_kernel void @exact_division(ptr addrspace(1) %out, float %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %next = add i32 %t, 1
  %divisor = uitofp i32 %next to float
  %quotient = fdiv float %x, %divisor
  %mine = getelementptr float, ptr addrspace(1) %out, i32 %t
  store float %quotient, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @rough_division(
; CHECK-NOT: v_div_
; CHECK: v_rcp_f32
; CHECK-NOT: v_div_
define float @rough_division(float %x, float %y) {
  %quotient = fdiv afn float %x, %y
  ret float %quotient
}
