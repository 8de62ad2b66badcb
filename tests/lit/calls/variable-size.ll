; Stack objects whose size is known only at run time, and differs between lanes.
; RUN: %python %S/../Inputs/each_chip.py %s
; RUN: %python %S/../Inputs/each_chip.py %s -O0
; RUN: %python %S/../Inputs/each_chip.py %s --register-cap=16
; RUN: lanec -mcpu=gfx1100 %s -o - | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

define internal void @fill(ptr addrspace(5) %array, i32 %count, i32 %first) noinline {
  %own = alloca [8 x i32], addrspace(5)
  store volatile <8 x i32> splat (i32 -1), ptr addrspace(5) %own
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %value = add i32 %first, %i
  store volatile i32 %value, ptr addrspace(5) %at
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: .amdhsa_kernel no_calls
; CHECK: .amdhsa_uses_dynamic_stack 1
; LAUNCH: no_calls 40 => [3 * t for t in items]
define amdgpu_kernel void @no_calls(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %count = add i32 %t, 1
  %a = alloca i32, i32 %count, addrspace(5)
  %b = alloca i32, i32 %count, align 256, addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %a, i32 %t
  %twice = shl i32 %t, 1
  store volatile i32 %t, ptr addrspace(5) %last
  store volatile i32 %twice, ptr addrspace(5) %b
  %x = load volatile i32, ptr addrspace(5) %last
  %y = load volatile i32, ptr addrspace(5) %b
  %address = ptrtoint ptr addrspace(5) %b to i32
  %frozen = freeze i32 %address
  %misaligned = and i32 %frozen, 255
  %sum = add i32 %x, %y
  %all = add i32 %sum, %misaligned
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %all, ptr addrspace(1) %mine
  ret void
}

; Forty words go to the callee, so some go on the stack, above the objects.
define internal i32 @last_of(<40 x i32> %words) noinline {
  %last = extractelement <40 x i32> %words, i32 39
  ret i32 %last
}

define internal i32 @nested(i32 %count, i32 %depth) noinline {
  %array = alloca i32, i32 %count, addrspace(5)
  call void @fill(ptr addrspace(5) %array, i32 %count, i32 %depth)
  %is_deepest = icmp eq i32 %depth, 0
  br i1 %is_deepest, label %done, label %deeper
deeper:
  %less = sub i32 %depth, 1
  %inner = call i32 @nested(i32 %count, i32 %less)
  %words = insertelement <40 x i32> zeroinitializer, i32 %inner, i32 39
  %passed = call i32 @last_of(<40 x i32> %words)
  br label %done
done:
  %below = phi i32 [0, %0], [%passed, %deeper]
  %end = getelementptr i32, ptr addrspace(5) %array, i32 %count
  %at = getelementptr i32, ptr addrspace(5) %end, i32 -1
  %last = load volatile i32, ptr addrspace(5) %at
  %sum = add i32 %below, %last
  ret i32 %sum
}

; LAUNCH: recursion 40 => [sum(t % 8 + depth for depth in range(t % 3 + 1)) for t in items]
define amdgpu_kernel void @recursion(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %low = and i32 %t, 7
  %count = add i32 %low, 1
  %depth = urem i32 %t, 3
  %sum = call i32 @nested(i32 %count, i32 %depth)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}

; Without the restore, 2,000 rounds would overflow the stack. The odd lanes restore early, and call, while the object of
; the even ones is still alive.
; LAUNCH: restores 8 => [2000 * (t + 15) if t % 2 == 0 else 0 for t in items]
define amdgpu_kernel void @restores(ptr addrspace(1) %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %fixed = alloca i32, addrspace(5)
  %is_odd = trunc i32 %t to i1
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %join]
  %sum = phi i32 [0, %entry], [%new_sum, %join]
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca [16 x i32], addrspace(5)
  call void @fill(ptr addrspace(5) %array, i32 16, i32 %t)
  br i1 %is_odd, label %early, label %late
early:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  call void @fill(ptr addrspace(5) %fixed, i32 1, i32 0)
  br label %join
late:
  call void @fill(ptr addrspace(5) %fixed, i32 1, i32 0)
  %at = getelementptr i32, ptr addrspace(5) %array, i32 15
  %last = load volatile i32, ptr addrspace(5) %at
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  br label %join
join:
  %term = phi i32 [0, %early], [%last, %late]
  %new_sum = add i32 %sum, %term
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 2000
  br i1 %again, label %loop, label %done
done:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %new_sum, ptr addrspace(1) %mine
  ret void
}
