; Address modes, memory operands, names, helpers, atomics and switches.
; RUN: lanec --verify -mtriple=x86_64-linux-gnu %s -o - | FileCheck %s --check-prefix X64
; RUN: lanec --verify -mtriple=i686-linux-gnu %s -o - | FileCheck %s --check-prefix X86
; RUN: lanec --verify -mtriple=mips-linux-gnu -mcpu=mips32r2 %s -o - | FileCheck %s --check-prefix MIPS
; RUN: lanec --verify -mtriple=sparc %s -o - | FileCheck %s --check-prefix SPARC
; RUN: lanec --verify -mtriple=x86_64-linux-gnu -relocation-model=pic %s -o - | FileCheck %s --check-prefix PIC
; RUN: lanec --verify -mtriple=sparc -mcpu=leon4 %s -o - | FileCheck %s --check-prefix CASA

@array = dso_local global [100 x i32] zeroinitializer
@foreign = external global i32

; X64-LABEL: {{^}}indexed:
; X64: imull 16(%rdi,%rsi,4), %edx
; MIPS-LABEL: {{^}}indexed:
; MIPS: lw {{.*}}, 16($a0)
define i32 @indexed(ptr %p, i32 %i, i32 %a) {
  %q = getelementptr [4 x i32], ptr %p, i32 1, i32 %i
  %v = load i32, ptr %q
  %r = mul i32 %a, %v
  ret i32 %r
}

; X64-LABEL: {{^}}load_before_store:
; X64: movl (%rdi), %eax
; X64-NEXT: movl $0, (%rsi)
define i32 @load_before_store(ptr %p, ptr %q, i32 %a) {
  %v = load i32, ptr %p
  store i32 0, ptr %q
  %r = mul i32 %a, %v
  ret i32 %r
}

; X64-LABEL: {{^}}update:
; X64: addw $3, (%rdi)
define void @update(ptr %p) {
  %v = load i16, ptr %p
  %w = add i16 %v, 3
  store i16 %w, ptr %p
  ret void
}

; X64-LABEL: {{^}}volatile_update:
; X64: movzwl (%rdi), %eax
; X64: movw %ax, (%rdi)
define void @volatile_update(ptr %p) {
  %v = load volatile i16, ptr %p
  %w = add i16 %v, 3
  store volatile i16 %w, ptr %p
  ret void
}

; X64-LABEL: {{^}}globals:
; X64: movl array+8(%rip), %eax
; X64-NEXT: subl foreign(%rip), %eax
; PIC-LABEL: {{^}}globals:
; PIC: movq foreign@GOTPCREL(%rip)
; MIPS-LABEL: {{^}}globals:
; MIPS: lw $v0, %lo(array+8)($v0)
; SPARC-LABEL: {{^}}globals:
; SPARC: ld [%o0+%lo(array+8)], %o0
define i32 @globals() {
  %a = load i32, ptr getelementptr (i8, ptr @array, i32 8)
  %b = load i32, ptr @foreign
  %c = sub i32 %a, %b
  ret i32 %c
}

; X64-LABEL: {{^}}pooled:
; X64: mulsd .LC64_3FB999999999999A(%rip), %xmm0
; MIPS-LABEL: {{^}}pooled:
; MIPS: ldc1 $f0, %lo(.LC64_3FB999999999999A)($v0)
define double @pooled(double %x) {
  %y = fmul double %x, 0.1
  ret double %y
}

; X64-LABEL: {{^}}wide_quotient:
; X64: divq %rsi
; X86-LABEL: {{^}}wide_quotient:
; X86: calll __udivdi3
; MIPS-LABEL: {{^}}wide_quotient:
; MIPS: jal __udivdi3
; SPARC-LABEL: {{^}}wide_quotient:
; SPARC: call __udivdi3
define i64 @wide_quotient(i64 %a, i64 %b) {
  %c = udiv i64 %a, %b
  ret i64 %c
}

; X64-LABEL: {{^}}wide_sum:
; X64-NOT: adc
; X64: retq
; X86-LABEL: {{^}}wide_sum:
; X86: addl
; X86-NEXT: adcl
; MIPS-LABEL: {{^}}wide_sum:
; MIPS: sltu
; SPARC-LABEL: {{^}}wide_sum:
; SPARC: addx
define i64 @wide_sum(i64 %a, i64 %b) {
  %c = add i64 %a, %b
  ret i64 %c
}

; X64-LABEL: {{^}}misaligned:
; X64: movzwl (%rdi), %eax
; MIPS-LABEL: {{^}}misaligned:
; MIPS-COUNT-2: lbu
; SPARC-LABEL: {{^}}misaligned:
; SPARC-COUNT-2: ldub
define i16 @misaligned(ptr %p) {
  %v = load i16, ptr %p, align 1
  ret i16 %v
}

; X64-LABEL: {{^}}count:
; X64: lock xaddl %eax, (%rdi)
; MIPS-LABEL: {{^}}count:
; MIPS: sync
; MIPS-NEXT: ll
; MIPS: sc
; MIPS: sync
; SPARC-LABEL: {{^}}count:
; SPARC: call __atomic_compare_exchange_4
; CASA-LABEL: {{^}}count:
; CASA: casa [%o0] 10
define i32 @count(ptr %p) {
  %v = atomicrmw add ptr %p, i32 1 seq_cst
  ret i32 %v
}

; X64-LABEL: {{^}}publish:
; X64-NOT: lock
; X64: retq
; MIPS-LABEL: {{^}}publish:
; MIPS: sync
; MIPS: sw
; MIPS-NOT: sync
define void @publish(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

; X64-LABEL: {{^}}dense:
; X64: cmpl $5, %edi
; X64-NEXT: ja [[OTHER:.*]]
; X64: jmp *[[TABLE:.*]](,%rdi,8)
; X64: [[TABLE]]:
; X64-NEXT: .8byte [[FIRST:.*]]
; X64-NEXT: .8byte
; X64-NEXT: .8byte [[OTHER]]
; X64-NEXT: .8byte [[FIRST]]
; PIC-LABEL: {{^}}dense:
; PIC: movslq (%rax,%rdi,4)
; PIC: .4byte .LB{{.*}}-.LT
; MIPS-LABEL: {{^}}dense:
; MIPS: jr $v0
; SPARC-LABEL: {{^}}dense:
; SPARC: jmp %o0
define i32 @dense(i32 %a) {
  switch i32 %a, label %other [i32 1, label %first  i32 2, label %second  i32 4, label %first  i32 6, label %third]
first:
  ret i32 10
second:
  ret i32 20
third:
  ret i32 30
other:
  ret i32 40
}

; X64-LABEL: {{^}}sparse:
; X64-NOT: jmp *
; X64: .size sparse
define i32 @sparse(i32 %a) {
  switch i32 %a, label %other [i32 1, label %first  i32 200, label %other  i32 400, label %first  i32 600, label %first
                               i32 800, label %first]
first:
  ret i32 10
other:
  ret i32 40
}
