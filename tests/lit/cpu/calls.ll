; Each platform's C ABI, and tail calls.
; RUN: lanec --verify -mtriple=x86_64-linux-gnu %s -o - | FileCheck %s --check-prefix X64
; RUN: lanec --verify -mtriple=i686-linux-gnu %s -o - | FileCheck %s --check-prefix X86
; RUN: lanec --verify -mtriple=mips-linux-gnu -mcpu=mips32r2 %s -o - | FileCheck %s --check-prefix MIPS
; RUN: lanec --verify -mtriple=sparc %s -o - | FileCheck %s --check-prefix SPARC
; RUN: lanec --verify -mtriple=mipsel-linux-gnu -mcpu=mips32 %s -o - | FileCheck %s --check-prefix R1
; RUN: lanec --verify -mtriple=mips-linux-gnu -relocation-model=pic %s -o - | FileCheck %s --check-prefix GOT
; RUN: lanec --verify -mtriple=x86_64-linux-gnu -relocation-model=pic %s -o - | FileCheck %s --check-prefix PLT
; RUN: lanec --verify -mtriple=mips-linux-gnu -mattr=+soft-float %s -o - | FileCheck %s --check-prefix SOFT

declare void @nine(i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare i32 @one(i32)
declare void @mixed(i32, double)
declare i32 @variadic(i32, ...)
declare void @make(ptr sret([3 x i32]), i32)
declare void @take(ptr byval([3 x i32]) align 4)
declare void @use(ptr)

; X64-LABEL: {{^}}tail:
; X64: jmp one
; X86-LABEL: {{^}}tail:
; X86: movl %eax, 4(%esp)
; X86-NEXT: jmp one
; MIPS-LABEL: {{^}}tail:
; MIPS: j one
; MIPS-NEXT: addiu $a0, $a0, 1
; SPARC-LABEL: {{^}}tail:
; SPARC-NOT: save
; SPARC: jmp %g1+%lo(one)
; PLT-LABEL: {{^}}tail:
; PLT: jmp one@PLT
define i32 @tail(i32 %a) {
  %b = add i32 %a, 1
  %c = tail call i32 @one(i32 %b)
  ret i32 %c
}

; X64-LABEL: {{^}}not_tail:
; X64: pushq %rbx
; X64: callq one
; MIPS-LABEL: {{^}}not_tail:
; MIPS-NOT: _gp_disp
; MIPS: jal one
; SPARC-LABEL: {{^}}not_tail:
; SPARC: save %sp, -96, %sp
; SPARC: call one
; SPARC: ret
; SPARC-NEXT: restore %i0, %o0, %o0
; GOT-LABEL: {{^}}not_tail:
; GOT: lui $v0, %hi(_gp_disp)
; GOT-NEXT: addiu $v0, $v0, %lo(_gp_disp)
; GOT: addu $gp, $v0, $t9
; GOT: lw $t9, %call16(one)($gp)
; GOT: jalr $t9
define i32 @not_tail(i32 %a) {
  %b = tail call i32 @one(i32 %a)
  %c = add i32 %b, %a
  ret i32 %c
}

; X64-LABEL: {{^}}more_stack_than_ours:
; X64: callq nine
; X86-LABEL: {{^}}more_stack_than_ours:
; X86: calll nine
; MIPS-LABEL: {{^}}more_stack_than_ours:
; MIPS: sw {{.*}}, 16($sp)
; MIPS: jal nine
; SPARC-LABEL: {{^}}more_stack_than_ours:
; SPARC: st {{.*}}, [%sp+92]
; SPARC: call nine
; SPARC: ret
; SPARC-NEXT: restore{{$}}
define void @more_stack_than_ours() {
  tail call void @nine(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9)
  ret void
}

; MIPS-LABEL: {{^}}pass_double:
; MIPS-DAG: mfhc1 $a2, $f12
; MIPS-DAG: mfc1 $a3, $f12
; R1-LABEL: {{^}}pass_double:
; R1-NOT: mfhc1
; R1: sdc1 $f12, 16($sp)
; R1: lw $a3, 20($sp)
; SOFT-LABEL: {{^}}pass_double:
; SOFT-NOT: $f{{[0-9]}}
; SOFT: jal __adddf3
define void @pass_double(double %x) {
  %y = fadd double %x, %x
  call void @mixed(i32 1, double %y)
  ret void
}

; X86-LABEL: {{^}}take_double:
; X86: fldl (%esp)
; MIPS-LABEL: {{^}}take_double:
; MIPS: mtc1 $a3, $f0
; MIPS-NEXT: mthc1 $a2, $f0
; MIPS-NOT: mtc1
; R1-LABEL: {{^}}take_double:
; R1: sw $a2, 0($sp)
; R1-NEXT: sw $a3, 4($sp)
; R1-NEXT: ldc1 $f0, 0($sp)
; GOT-LABEL: {{^}}take_double:
; GOT-NOT: _gp_disp
; GOT: jr $ra
define double @take_double(i32 %a, double %x) {
  %y = fadd double %x, %x
  ret double %y
}

; X64-LABEL: {{^}}call_variadic:
; X64: movl $1, %eax
; X64: callq variadic
; MIPS-LABEL: {{^}}call_variadic:
; MIPS: jal variadic
; SPARC-LABEL: {{^}}call_variadic:
; SPARC: call variadic
; SPARC-NOT: unimp
define void @call_variadic(double %x) {
  call i32 (i32, ...) @variadic(i32 1, double %x)
  ret void
}

; X64-LABEL: {{^}}call_for_struct:
; X64-NOT: %eax
; X64: callq make
; SPARC-LABEL: {{^}}call_for_struct:
; SPARC: st %i0, [%sp+64]
; SPARC-NEXT: call make
; SPARC-NEXT: mov 5, %o0
; SPARC-NEXT: unimp 12
define void @call_for_struct(ptr %p) {
  call void @make(ptr sret([3 x i32]) %p, i32 5)
  ret void
}

; X64-LABEL: {{^}}return_struct:
; X64: movq %rdi, %rax
; X86-LABEL: {{^}}return_struct:
; X86: retl $4
; MIPS-LABEL: {{^}}return_struct:
; MIPS: move $v0, $a0
; SPARC-LABEL: {{^}}return_struct:
; SPARC: jmp %o7+12
define void @return_struct(ptr sret([3 x i32]) %p) {
  store i32 0, ptr %p
  ret void
}

; X64-LABEL: {{^}}pass_copy:
; X64: movl %eax, 8(%rsp)
; MIPS-LABEL: {{^}}pass_copy:
; MIPS: lw $a0, 0($sp)
; SPARC-LABEL: {{^}}pass_copy:
; SPARC: call take
; SPARC-NEXT: add %sp, 92, %o0
define void @pass_copy(ptr %p) {
  call void @take(ptr byval([3 x i32]) align 4 %p)
  ret void
}
