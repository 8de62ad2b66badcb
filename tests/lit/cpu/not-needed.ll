; Where a constant pool, a helper or soft float must not be used.
; RUN: lanec --verify -mtriple=x86_64-linux-gnu %s -o - | FileCheck %s --check-prefix X64
; RUN: lanec --verify -mtriple=mips-linux-gnu -mcpu=mips32r2 %s -o - | FileCheck %s --check-prefix MIPS

; X64-LABEL: {{^}}zero:
; X64-NOT: (%rip)
; X64-NOT: .L
; X64: retq
define double @zero() {
  ret double 0.0
}

; X64-LABEL: {{^}}quotient:
; X64-NOT: __divdi3
; X64: idivq
; MIPS-LABEL: {{^}}quotient:
; MIPS: __divdi3
define i64 @quotient(i64 %a, i64 %b) {
  %quotient = sdiv i64 %a, %b
  ret i64 %quotient
}

; MIPS-LABEL: {{^}}sum:
; MIPS-NOT: __adddf3
; MIPS: add.d
define double @sum(double %a, double %b) {
  %sum = fadd double %a, %b
  ret double %sum
}
