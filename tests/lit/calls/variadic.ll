; Variadic calls, among our own functions and with llc's on either side.
; RUN: %python %S/../Inputs/each_chip.py %s
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: llvm-extract --func=sum %s -o callee.bc && llvm-extract --func=calls %s -o caller.bc
; RUN: lanec -mcpu=gfx1100 -filetype=obj caller.bc -o our-caller.o && llc -mcpu=gfx1100 -filetype=obj caller.bc
; RUN: lanec -mcpu=gfx1100 -filetype=obj callee.bc -o our-callee.o && llc -mcpu=gfx1100 -filetype=obj callee.bc
; RUN: ld.lld -shared our-caller.o callee.o -o first && ld.lld -shared caller.o our-callee.o -o second
; RUN: lanec-run first calls --global 2 --local 2 out:8:first.out && od -An -td4 first.out | FileCheck %s
; RUN: lanec-run second calls --global 2 --local 2 out:8:second.out && od -An -td4 second.out | FileCheck %s
; CHECK: 54321 54323
target triple = "amdgcn-amd-amdhsa"

; The list is read as clang reads it: each argument at the next multiple of four bytes.
define protected i32 @sum(i32 %first, ...) noinline {
  %list = alloca ptr, addrspace(5)
  %copy = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  call void @llvm.va_copy.p5(ptr addrspace(5) %copy, ptr addrspace(5) %list)
  call void @llvm.va_end.p5(ptr addrspace(5) %list)
  %block = load ptr, ptr addrspace(5) %copy
  %byte = load i8, ptr %block
  %at4 = getelementptr i8, ptr %block, i32 4
  %real = load double, ptr %at4, align 4
  %at16 = getelementptr i8, ptr %block, i32 16
  %copied = load i16, ptr %at16
  %at20 = getelementptr i8, ptr %block, i32 20
  %last = load i32, ptr %at20
  %a = zext i8 %byte to i32
  %b = fptosi double %real to i32
  %c = zext i16 %copied to i32
  %ab = add i32 %a, %b
  %cd = add i32 %c, %last
  %four = add i32 %ab, %cd
  %all = add i32 %four, %first
  ret i32 %all
}

; The attribute is what the optimizer infers, since it sees no cast of a stack address.
; LAUNCH: calls 2 => [54321, 54323]
define amdgpu_kernel void @calls(ptr addrspace(1) %out) "amdgpu-no-flat-scratch-init" {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %record = alloca [3 x i16], addrspace(5)
  store [3 x i16] [i16 0, i16 0, i16 4000], ptr addrspace(5) %record
  %one = add i32 %t, 1
  %last = add i32 %t, 50000
  %sum = call i32 (i32, ...) @sum(i32 %one, i8 20, double 300.0, ptr addrspace(5) byval([3 x i16]) %record, i32 %last)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}

define internal i64 @second(...) noinline {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  va_arg ptr addrspace(5) %list, i16
  %wanted = va_arg ptr addrspace(5) %list, i64
  ret i64 %wanted
}

; LAUNCH: instruction 1 => [2, 1]
define amdgpu_kernel void @instruction(ptr addrspace(1) %out) {
  %wanted = call i64 (...) @second(i16 7, i64 u0x100000002)
  store i64 %wanted, ptr addrspace(1) %out
  ret void
}
