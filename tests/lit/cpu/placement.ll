; Loops stay in one piece, what can't go on comes last, and no jump leads to a jump or to the next block.
; RUN: lanec --verify -mtriple=x86_64-linux-gnu %s -o - | FileCheck %s

declare void @fail() noreturn

; CHECK-LABEL: checked_sum:
; CHECK: [[LOOP:.LB[0-9_]+]]:
; CHECK: jl [[FAILURE:.*]]
; CHECK-NOT: jmp
; CHECK: jne [[LOOP]]
; CHECK: retq
; CHECK: [[FAILURE]]:
; CHECK-NEXT: callq fail
define i32 @checked_sum(ptr %p, i64 %count) {
entry:
  br label %loop
loop:
  %index = phi i64 [0, %entry], [%next, %latch]
  %sum = phi i32 [0, %entry], [%total, %latch]
  %place = getelementptr i32, ptr %p, i64 %index
  %term = load i32, ptr %place
  %is_bad = icmp slt i32 %term, 0
  br i1 %is_bad, label %failure, label %latch
failure:
  call void @fail()
  unreachable
latch:
  %total = add i32 %sum, %term
  %next = add i64 %index, 1
  %is_done = icmp eq i64 %next, %count
  br i1 %is_done, label %done, label %loop
done:
  ret i32 %total
}

; Each half of a conjunction has a branch of its own.
; CHECK-LABEL: both:
; CHECK-NOT: set
; CHECK: jbe [[NO:.*]]
; CHECK: jne [[NO]]
define void @both(i32 %a, i32 %b, ptr %p) {
  %first = icmp ugt i32 %a, 5
  %second = icmp eq i32 %b, 7
  %both = and i1 %first, %second
  br i1 %both, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}
