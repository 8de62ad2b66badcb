; Values and stack objects live through calls, in every lane.
; RUN: %python %S/../Inputs/each_chip.py %s
; RUN: %python %S/../Inputs/each_chip.py %s -O0
; RUN: %python %S/../Inputs/each_chip.py %s --register-cap=44
target triple = "amdgcn-amd-amdhsa"

define internal i32 @fibonacci(i32 %n) {
  %small = icmp ult i32 %n, 2
  br i1 %small, label %done, label %recur
recur:
  %one.less = sub i32 %n, 1
  %two.less = sub i32 %n, 2
  %a = call i32 @fibonacci(i32 %one.less)
  %b = call i32 @fibonacci(i32 %two.less)
  %sum = add i32 %a, %b
  br label %done
done:
  %result = phi i32 [%n, %0], [%sum, %recur]
  ret i32 %result
}

; LAUNCH: recursion 70 => [[0, 1, 1, 2, 3, 5, 8, 13][t % 8] for t in items]
define amdgpu_kernel void @recursion(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %n = and i32 %t, 7
  %result = call i32 @fibonacci(i32 %n)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}

; The lanes that stay out of the call keep their values, and so does the mask that brings them back.
; LAUNCH: call_in_some_lanes 70 i32:1000 => [1000 + t * t + (8 if t % 2 else 0) for t in items]
define amdgpu_kernel void @call_in_some_lanes(ptr addrspace(1) %out, i32 %x) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %square = mul i32 %t, %t
  %odd = trunc i32 %t to i1
  br i1 %odd, label %then, label %join
then:
  %eight = call i32 @fibonacci(i32 6)
  br label %join
join:
  %extra = phi i32 [0, %0], [%eight, %then]
  %sum = add i32 %square, %extra
  %total = add i32 %sum, %x
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %total, ptr addrspace(1) %mine
  ret void
}

define internal void @increment(ptr %p) noinline {
  %own = alloca [5 x i32], addrspace(5)
  store volatile <5 x i32> splat (i32 -1), ptr addrspace(5) %own, align 4
  %word = load i32, ptr %p
  %more = add i32 %word, 1
  store i32 %more, ptr %p
  ret void
}

; Returns x + 1, plus the low bits of the object's address.
define internal i32 @overaligned(i32 %x) noinline {
  %before = alloca i32, addrspace(5)
  %object = alloca i32, align 256, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %before
  store i32 %x, ptr addrspace(5) %object
  %flat = addrspacecast ptr addrspace(5) %object to ptr
  call void @increment(ptr %flat)
  %address = ptrtoint ptr addrspace(5) %object to i32
  store volatile i32 %address, ptr addrspace(5) %before
  %seen = load volatile i32, ptr addrspace(5) %before
  %low = and i32 %seen, 255
  %word = load i32, ptr addrspace(5) %object
  %sum = add i32 %word, %low
  ret i32 %sum
}

; LAUNCH: realigned_frame 70 => [2 * t + 1 for t in items]
define amdgpu_kernel void @realigned_frame(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = alloca i32, addrspace(5)
  store volatile i32 %t, ptr addrspace(5) %own
  %result = call i32 @overaligned(i32 %t)
  %kept = load volatile i32, ptr addrspace(5) %own
  %sum = add i32 %result, %kept
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}

; What this saves lies beyond the reach of an instruction's offset.
define internal i32 @large_frame(i32 %x) noinline {
  %array = alloca [2000 x i32], addrspace(5)
  %at1 = getelementptr inbounds i8, ptr addrspace(5) %array, i32 7996
  store volatile i32 %x, ptr addrspace(5) %at1
  %five = call i32 @fibonacci(i32 5)
  %kept.at = getelementptr inbounds i8, ptr addrspace(5) %array, i32 7996
  %kept = load volatile i32, ptr addrspace(5) %kept.at
  %sum = add i32 %kept, %five
  %total = add i32 %sum, %x
  ret i32 %total
}

; LAUNCH: far_saves 70 => [2 * t + 5 for t in items]
define amdgpu_kernel void @far_saves(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @large_frame(i32 %t)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}

define internal i32 @ids() noinline {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %size.at = getelementptr inbounds i8, ptr addrspace(4) %implicit, i64 12
  %size = load i16, ptr addrspace(4) %size.at
  %wide = zext i16 %size to i32
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %sum = add i32 %t, %wide
  %total = add i32 %sum, %group
  ret i32 %total
}

define internal i32 @passes_on() noinline {
  %first = call i32 @ids()
  %second = call i32 @ids()
  %sum = add i32 %first, %second
  ret i32 %sum
}

; LAUNCH: inputs_reach_callees 70 => [2 * (t + 70) for t in items]
define amdgpu_kernel void @inputs_reach_callees(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @passes_on()
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}

; LAUNCH: through_pointer 70 i8:1 => [8] * 70
; LAUNCH: through_pointer 70 i8:0 => [7] * 70
define amdgpu_kernel void @through_pointer(ptr addrspace(1) %out, i1 %which) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %function = select i1 %which, ptr @fibonacci, ptr @overaligned
  %result = call i32 %function(i32 6)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}
