; Call-frame optimization on x86.
; RUN: lanec --verify -mtriple=i686-linux-gnu %s -o - | FileCheck %s
; RUN: lanec --verify -mtriple=i686-linux-gnu --disable-pass=push-arguments %s -o - | FileCheck %s --check-prefix OFF
; OFF-NOT: pushl $

declare i32 @three(i32, i32, ptr)
declare void @mixed(i32, double, i32)
declare void @take(i32, ptr byval([2 x i32]) align 4, i32)
declare void @make(ptr sret([3 x i32]), i32)

; The stack stays aligned, and both the CFI and the address of %a follow it.
; CHECK-LABEL: plain:
; CHECK: subl $12, %esp
; CHECK-NEXT: .cfi_def_cfa_offset 16
; CHECK-NEXT: subl $4, %esp
; CHECK-NEXT: .cfi_def_cfa_offset 20
; CHECK-NEXT: pushl $0
; CHECK-NEXT: .cfi_def_cfa_offset 24
; CHECK-NEXT: pushl 24(%esp)
; CHECK-NEXT: .cfi_def_cfa_offset 28
; CHECK-NEXT: pushl $1
; CHECK-NEXT: .cfi_def_cfa_offset 32
; CHECK-NEXT: calll three
; CHECK-NEXT: addl $16, %esp
; CHECK-NEXT: .cfi_def_cfa_offset 16
define void @plain(i32 %a) {
  call i32 @three(i32 1, i32 %a, ptr null)
  ret void
}

; CHECK-LABEL: with_frame_pointer:
; CHECK: pushl $0
; CHECK-NEXT: pushl 8(%ebp)
; CHECK-NEXT: pushl $1
define void @with_frame_pointer(i32 %a) "frame-pointer"="all" {
  call i32 @three(i32 1, i32 %a, ptr null)
  ret void
}

; An inner call is done before the outer one's first push.
; CHECK-LABEL: nested:
; CHECK: calll three
; CHECK-NEXT: addl $16, %esp
; CHECK: pushl $0
; CHECK: pushl %eax
define void @nested() {
  %inner = call i32 @three(i32 1, i32 2, ptr null)
  call i32 @three(i32 3, i32 %inner, ptr null)
  ret void
}

; CHECK-LABEL: callee_pops:
; CHECK: calll make
; CHECK-NEXT: .cfi_def_cfa_offset 28
; CHECK-NEXT: addl $12, %esp
define void @callee_pops(ptr %p) {
  call void @make(ptr sret([3 x i32]) %p, i32 5)
  ret void
}

; CHECK-LABEL: not_from_xmm:
; CHECK-NOT: push
; CHECK: calll mixed
define void @not_from_xmm(double %x) {
  call void @mixed(i32 1, double %x, i32 2)
  ret void
}

; CHECK-LABEL: not_around_a_copy:
; CHECK-NOT: push
; CHECK: calll take
define void @not_around_a_copy(ptr %p) {
  call void @take(i32 1, ptr byval([2 x i32]) align 4 %p, i32 2)
  ret void
}

; CHECK-LABEL: not_with_a_collector:
; CHECK-NOT: push
; CHECK: calll three
define void @not_with_a_collector() gc "erlang" {
  call i32 @three(i32 1, i32 2, ptr null)
  ret void
}
