; Loops that lanes leave together, and loops that they leave one by one.
; RUN: %python %S/../Inputs/each_chip.py %s --after select
; RUN: %python %S/../Inputs/each_chip.py %s -O0
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100 -mattr=+wavefrontsize64
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @uniform_loop(
; CHECK: :scalar = linear_phi
; CHECK: :vector = phi
; CHECK-NOT: divergent_branch
; LAUNCH: uniform_loop 70 i32:5 => [5 * t + 5 for t in items]
define amdgpu_kernel void @uniform_loop(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %sum = phi i32 [0, %0], [%more, %loop]
  %more = add i32 %sum, %t
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %total = add i32 %more, %next
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %total, ptr addrspace(1) %mine
  ret void
}

; The counter is the same for all lanes that are still in the loop, but not after it.
; CHECK-LABEL: @counter_after_divergent_loop(
; CHECK: %[[COUNTER:[0-9]+]]:i32:scalar = linear_phi
; CHECK: :vector = copy %[[COUNTER]]
; CHECK: divergent_branch
; LAUNCH: counter_after_divergent_loop 70 => [7 * t for t in items]
define amdgpu_kernel void @counter_after_divergent_loop(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %t
  br i1 %again, label %loop, label %done
done:
  %scaled = mul i32 %i, 7
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %scaled, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @pointer_after_divergent_loop(
; CHECK: = linear_phi
; CHECK: s_load_b32
; CHECK: divergent_branch
; CHECK: global_load_b32
; LAUNCH: pointer_after_divergent_loop 70 words => [t + 1 for t in items]
define amdgpu_kernel void @pointer_after_divergent_loop(ptr addrspace(1) %out, ptr addrspace(4) %table) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %p = phi ptr addrspace(4) [%table, %0], [%next, %loop]
  %word = load i32, ptr addrspace(4) %p
  %next = getelementptr i32, ptr addrspace(4) %p, i32 1
  %again = icmp ult i32 %word, %t
  br i1 %again, label %loop, label %done
done:
  %following = load i32, ptr addrspace(4) %next
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %following, ptr addrspace(1) %mine
  ret void
}

; MODEL: def several_exits(t, n):
; MODEL:   for i in range(n + 1):
; MODEL:     if i == t: return 100 + i
; MODEL:     if i * t % 16 == 5: return 200 + i
; MODEL:   return 300 + n
; CHECK-LABEL: @several_exits(
; LAUNCH: several_exits 70 i32:9 => [several_exits(t, 9) for t in items]
; LAUNCH: several_exits 70 i32:0 => [several_exits(t, 0) for t in items]
; LAUNCH: several_exits 70 i32:99 => [several_exits(t, 99) for t in items]
define amdgpu_kernel void @several_exits(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %latch]
  %found = icmp eq i32 %i, %t
  br i1 %found, label %first, label %middle
middle:
  %product = mul i32 %i, %t
  %digit = and i32 %product, 15
  %hit = icmp eq i32 %digit, 5
  br i1 %hit, label %second, label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %n
  br i1 %again, label %loop, label %third
first:
  %a = add i32 %i, 100
  br label %done
second:
  %b = add i32 %i, 200
  br label %done
third:
  %c = add i32 %i, 300
  br label %done
done:
  %result = phi i32 [%a, %first], [%b, %second], [%c, %third]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}

; The exit's own condition is uniform, but only some lanes ask it.
; CHECK-LABEL: @uniform_exit_under_divergence(
; LAUNCH: uniform_exit_under_divergence 70 => [next((i for i in range(3, 9) if (i + t) % 4 == 0)) for t in items]
define amdgpu_kernel void @uniform_exit_under_divergence(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %latch]
  %sum = add i32 %i, %t
  %rest = and i32 %sum, 3
  %asks = icmp eq i32 %rest, 0
  br i1 %asks, label %ask, label %latch
ask:
  %enough = icmp uge i32 %i, 3
  br i1 %enough, label %done, label %latch
latch:
  %next = add i32 %i, 1
  br label %loop
done:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %i, ptr addrspace(1) %mine
  ret void
}

; MODEL: def break_from_both(t):
; MODEL:   return next((100 * i + j for i in range(6) for j in range(i + 1) if 5 * i + j == t), -1)
; CHECK-LABEL: @break_from_both(
; LAUNCH: break_from_both 70 => [break_from_both(t) for t in items]
define amdgpu_kernel void @break_from_both(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %outer
outer:
  %i = phi i32 [0, %0], [%i.next, %outer.latch]
  %start = mul i32 %i, 5
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%j.next, %inner.latch]
  %sum = add i32 %start, %j
  %found = icmp eq i32 %sum, %t
  br i1 %found, label %break, label %inner.latch
inner.latch:
  %j.next = add i32 %j, 1
  %inner.again = icmp ult i32 %j, %i
  br i1 %inner.again, label %inner, label %outer.latch
outer.latch:
  %i.next = add i32 %i, 1
  %outer.again = icmp ult i32 %i.next, 6
  br i1 %outer.again, label %outer, label %done
break:
  %hundreds = mul i32 %i, 100
  %where = add i32 %hundreds, %j
  br label %done
done:
  %result = phi i32 [%where, %break], [-1, %outer.latch]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}

; MODEL: def collatz(x):
; MODEL:   return 0 if x == 1 else 1 + collatz(3 * x + 1 if x % 2 else x // 2)
; CHECK-LABEL: @two_latches(
; LAUNCH: two_latches 70 => [collatz(t + 1) for t in items]
define amdgpu_kernel void @two_latches(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %start = add i32 %t, 1
  br label %loop
loop:
  %x = phi i32 [%start, %0], [%up, %odd], [%down, %even]
  %steps = phi i32 [0, %0], [%more, %odd], [%more, %even]
  %more = add i32 %steps, 1
  %is_one = icmp eq i32 %x, 1
  br i1 %is_one, label %done, label %choose
choose:
  %is_odd = trunc i32 %x to i1
  br i1 %is_odd, label %odd, label %even
odd:
  %tripled = mul i32 %x, 3
  %up = add i32 %tripled, 1
  br label %loop
even:
  %down = lshr i32 %x, 1
  br label %loop
done:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %steps, ptr addrspace(1) %mine
  ret void
}

; Divergence reaches the first phi only after three times round.
; CHECK-LABEL: @divergence_comes_round(
; CHECK-COUNT-3: :i32:vector = phi
; LAUNCH: divergence_comes_round 70 i32:2 => [0] * 70
; LAUNCH: divergence_comes_round 70 i32:4 => list(items)
define amdgpu_kernel void @divergence_comes_round(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %a = phi i32 [0, %0], [%b, %loop]
  %b = phi i32 [0, %0], [%c, %loop]
  %c = phi i32 [0, %0], [%t, %loop]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %a, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @endless_for_no_lane(
; LAUNCH: endless_for_no_lane 70 => [3] * 70
define amdgpu_kernel void @endless_for_no_lane(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %never = icmp ugt i32 %t, 500
  br i1 %never, label %forever, label %done
forever:
  store volatile i32 9, ptr addrspace(1) %out
  br label %forever
done:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 3, ptr addrspace(1) %mine
  ret void
}
