; Sections, linkage and initializers, in both byte orders. Each target's text must assemble.
; RUN: lanec -mtriple=x86_64-linux-gnu %s -o - | FileCheck %s --check-prefixes CHECK,LITTLE
; RUN: lanec -mtriple=sparc %s -o - | FileCheck %s --check-prefixes CHECK,BIG
; RUN: lanec -mtriple=x86_64-linux-gnu -relocation-model=pic %s -o - | FileCheck %s --check-prefix PIC
; RUN: lanec -mtriple=i686-linux-gnu -filetype=obj %s -o - | llvm-nm - | FileCheck %s --check-prefix SYMBOLS
; RUN: lanec -mtriple=mipsel-linux-gnu -filetype=obj %s -o - | llvm-nm - | FileCheck %s --check-prefix SYMBOLS
; RUN: lanec -mtriple=sparc -filetype=obj %s -o - | llvm-nm - | FileCheck %s --check-prefix SYMBOLS

; CHECK: .data
; CHECK-NEXT: .globl number
; LITTLE: .ascii "dcba"
; BIG: .ascii "abcd"
@number = global i32 1633837924

; CHECK: .section .bss
; CHECK-NEXT: .weak "odd name"
; CHECK-NEXT: .hidden "odd name"
@"odd name" = weak hidden global [3 x i8] zeroinitializer

; CHECK: .section .rodata
; CHECK: byte number+2
; PIC: .section .data.rel.ro
@pointer = internal constant ptr getelementptr (i8, ptr @number, i32 2)

; CHECK: .section "own","aw"
@placed = global i8 1, section "own"

; CHECK: .set second, number+0
@second = alias i32, ptr @number

; SYMBOLS: D number
; SYMBOLS: V odd name
; SYMBOLS: D placed
; SYMBOLS: r pointer
; SYMBOLS: D second
