; A cycle with several entries gets one, and no code is copied.
; RUN: %python %S/../Inputs/each_chip.py %s --after make-reducible
; RUN: %python %S/../Inputs/each_chip.py %s -O0
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100 -mattr=+wavefrontsize64
target triple = "amdgcn-amd-amdhsa"

; MODEL: def two_entries(x, at_first):
; MODEL:   while True:
; MODEL:     if at_first: x += 1001
; MODEL:     x, at_first = x * 3, True
; MODEL:     if x > 50000: return x
; CHECK-LABEL: @two_entries(
; CHECK: = add {{.*}}, 1001
; CHECK-NOT: , 1001
; LAUNCH: two_entries 70 i32:3 => [two_entries(t * t, t % 3 == 0) for t in items]
; LAUNCH: two_entries 70 i32:1 => [two_entries(t * t, True) for t in items]
define amdgpu_kernel void @two_entries(ptr addrspace(1) %out, i32 %divisor) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %start = mul i32 %t, %t
  %rest = urem i32 %t, %divisor
  %at_first = icmp eq i32 %rest, 0
  br i1 %at_first, label %first, label %second
first:
  %x = phi i32 [%start, %0], [%tripled, %second]
  %raised = add i32 %x, 1001
  br label %second
second:
  %y = phi i32 [%start, %0], [%raised, %first]
  %tripled = mul i32 %y, 3
  %large = icmp ugt i32 %tripled, 50000
  br i1 %large, label %done, label %first
done:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %tripled, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @uniform_entries(
; LAUNCH: uniform_entries 70 i32:4 => [two_entries(4, False) + t for t in items]
; LAUNCH: uniform_entries 70 i32:5 => [two_entries(5, True) + t for t in items]
define amdgpu_kernel void @uniform_entries(ptr addrspace(1) %out, i32 %start) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %at_first = trunc i32 %start to i1
  br i1 %at_first, label %first, label %second
first:
  %x = phi i32 [%start, %0], [%tripled, %second]
  %raised = add i32 %x, 1001
  br label %second
second:
  %y = phi i32 [%start, %0], [%raised, %first]
  %tripled = mul i32 %y, 3
  %large = icmp ugt i32 %tripled, 50000
  br i1 %large, label %done, label %first
done:
  %sum = add i32 %tripled, %t
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}

; Any of three states leads to either other, so a cycle of two entries is left inside the first.
; MODEL: def three_states(state, x):
; MODEL:   trace = 0
; MODEL:   while True:
; MODEL:     trace = 4 * trace + state + 1
; MODEL:     if x == 0: return trace
; MODEL:     state, x = (state + 1 + x % 2) % 3, x // 2
; CHECK-LABEL: @three_states(
; LAUNCH: three_states 70 => [three_states(t % 3, t) for t in items]
define amdgpu_kernel void @three_states(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %state = urem i32 %t, 3
  switch i32 %state, label %s0 [i32 1, label %s1  i32 2, label %s2]
s0:
  %x0 = phi i32 [%t, %0], [%x1.next, %s1.on], [%x2.next, %s2.on]
  %trace0 = phi i32 [0, %0], [%trace1.next, %s1.on], [%trace2.next, %s2.on]
  %shifted0 = shl i32 %trace0, 2
  %trace0.next = add i32 %shifted0, 1
  %ends0 = icmp eq i32 %x0, 0
  br i1 %ends0, label %done, label %s0.on
s0.on:
  %x0.next = lshr i32 %x0, 1
  %odd0 = trunc i32 %x0 to i1
  br i1 %odd0, label %s2, label %s1
s1:
  %x1 = phi i32 [%t, %0], [%x2.next, %s2.on], [%x0.next, %s0.on]
  %trace1 = phi i32 [0, %0], [%trace2.next, %s2.on], [%trace0.next, %s0.on]
  %shifted1 = shl i32 %trace1, 2
  %trace1.next = add i32 %shifted1, 2
  %ends1 = icmp eq i32 %x1, 0
  br i1 %ends1, label %done, label %s1.on
s1.on:
  %x1.next = lshr i32 %x1, 1
  %odd1 = trunc i32 %x1 to i1
  br i1 %odd1, label %s0, label %s2
s2:
  %x2 = phi i32 [%t, %0], [%x0.next, %s0.on], [%x1.next, %s1.on]
  %trace2 = phi i32 [0, %0], [%trace0.next, %s0.on], [%trace1.next, %s1.on]
  %shifted2 = shl i32 %trace2, 2
  %trace2.next = add i32 %shifted2, 3
  %ends2 = icmp eq i32 %x2, 0
  br i1 %ends2, label %done, label %s2.on
s2.on:
  %x2.next = lshr i32 %x2, 1
  %odd2 = trunc i32 %x2 to i1
  br i1 %odd2, label %s1, label %s0
done:
  %result = phi i32 [%trace0.next, %s0], [%trace1.next, %s1], [%trace2.next, %s2]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @reducible_is_left_alone(
; CHECK: = phi
; CHECK-NOT: = phi
define amdgpu_kernel void @reducible_is_left_alone(ptr addrspace(1) %out, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
