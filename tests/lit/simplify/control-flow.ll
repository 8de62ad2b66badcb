; Branches that can go only one way are folded, blocks that run together are joined, and unused values are deleted.
; RUN: %python %S/../Inputs/each_chip.py %s --after remove-dead-code --chips gfx1100
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @constant_branch(
; CHECK-NOT: {{branch |jump|phi}}
; CHECK: return
define i32 @constant_branch(i32 %x) {
  %never = icmp ne i32 %x, %x
  br i1 %never, label %then, label %join
then:
  br label %join
join:
  %chosen = phi i32 [7, %then], [%x, %0]
  ret i32 %chosen
}

; CHECK-LABEL: @branch_to_unreachable(
; CHECK-NOT: branch
; CHECK: return %0
define i32 @branch_to_unreachable(i32 %x) {
  %bad = icmp eq i32 %x, 3
  br i1 %bad, label %never, label %done
never:
  unreachable
done:
  ret i32 %x
}

; CHECK-LABEL: @branch_to_trap(
; CHECK: branch %
; CHECK: trap
define i32 @branch_to_trap(i32 %x) {
  %bad = icmp eq i32 %x, 3
  br i1 %bad, label %stop, label %done
stop:
  call void @llvm.trap()
  unreachable
done:
  ret i32 %x
}

; CHECK-LABEL: @unused_results(
; CHECK-NOT: = load
; CHECK: = load {{.*}}volatile
; CHECK-NEXT: = atomic
; CHECK-NEXT: return
define void @unused_results(ptr addrspace(1) %p) {
  %plain = load i32, ptr addrspace(1) %p
  %kept = load volatile i32, ptr addrspace(1) %p
  %old = atomicrmw xchg ptr addrspace(1) %p, i32 1 monotonic
  %product = mul i32 %kept, %plain
  ret void
}

; CHECK-LABEL: @unused_cycle(
; CHECK-NOT: = {{phi|mul}}
; CHECK: return
define void @unused_cycle(ptr addrspace(1) %p) {
  br label %loop
loop:
  %x = phi i32 [1, %0], [%next, %loop]
  %next = mul i32 %x, 3
  %again = load volatile i1, ptr addrspace(1) %p
  br i1 %again, label %loop, label %done
done:
  ret void
}
