; What may move into a delay slot, and what may not.
; RUN: lanec --verify -mtriple=mips-linux-gnu -mcpu=mips32r2 %s -o - | FileCheck %s --check-prefix MIPS
; RUN: lanec --verify -mtriple=sparc %s -o - | FileCheck %s --check-prefix SPARC
; RUN: lanec --verify -mtriple=mips -O0 %s -o - | FileCheck %s --check-prefix OFF

declare void @use(i32)
declare void @nothing()

; MIPS-LABEL: {{^}}argument_in_slot:
; MIPS: jal use
; MIPS-NEXT: xori $a0, $a0, 5
; SPARC-LABEL: {{^}}argument_in_slot:
; SPARC: call use
; SPARC-NEXT: xor %i0, 5, %o0
; OFF-LABEL: {{^}}argument_in_slot:
; OFF: jal use
; OFF-NEXT: nop
define void @argument_in_slot(i32 %a) {
  %b = xor i32 %a, 5
  call void @use(i32 %b)
  ret void
}

; Neither the return address nor another slot.
; MIPS-LABEL: {{^}}nothing_to_move:
; MIPS: jal nothing
; MIPS-NEXT: nop
; MIPS-NEXT: jal nothing
; MIPS-NEXT: nop
; MIPS-NEXT: lw $ra
; MIPS-NEXT: jr $ra
; MIPS-NEXT: addiu $sp
define void @nothing_to_move() {
  call void @nothing()
  call void @nothing()
  ret void
}

; MIPS-LABEL: {{^}}past_the_condition:
; MIPS: xor
; MIPS-NEXT: blez
; MIPS-NEXT: sw $a2, 0($a0)
; SPARC-LABEL: {{^}}past_the_condition:
; SPARC: cmp
; SPARC-NEXT: ble
; SPARC-NEXT: st %o2, [%o0]
define void @past_the_condition(ptr %p, i32 %a, i32 %b) {
  store i32 %b, ptr %p
  %c = xor i32 %a, %b
  %d = icmp sgt i32 %c, 0
  br i1 %d, label %yes, label %no
yes:
  store i32 0, ptr %p
  ret void
no:
  ret void
}

; MIPS-LABEL: {{^}}not_past_an_alias:
; MIPS: blez
; MIPS-NEXT: nop
; SPARC-LABEL: {{^}}not_past_an_alias:
; SPARC: ble
; SPARC-NEXT: nop
define void @not_past_an_alias(ptr %p, ptr %q, i32 %b) {
  store i32 %b, ptr %p
  %c = load i32, ptr %q
  %d = icmp sgt i32 %c, 0
  br i1 %d, label %yes, label %no
yes:
  store i32 0, ptr %p
  ret void
no:
  ret void
}

; MIPS-LABEL: {{^}}not_past_assembly:
; MIPS: jr $ra
; MIPS-NEXT: nop
define void @not_past_assembly(ptr %p) {
  store i32 0, ptr %p
  call void asm sideeffect "", "~{memory}"()
  ret void
}

; MIPS-LABEL: {{^}}not_the_target:
; MIPS: jalr $t9
; MIPS-NEXT: nop
define void @not_the_target(ptr %p) {
  %f = load ptr, ptr %p
  call void %f()
  ret void
}
