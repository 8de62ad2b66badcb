; OpenCL's printf becomes a record and a format. LLVM's own lowering, run first, must lead to the same of both.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm --chips gfx900,gfx1201
; RUN: opt -mcpu=gfx900 -passes=amdgpu-printf-runtime-binding -S %s -o %t.ll && grep '^; [A-Z]*:' %s >> %t.ll
; RUN: %python %S/../Inputs/each_chip.py %t.ll --after asm --chips gfx900
target triple = "amdgcn-amd-amdhsa"

@format = private addrspace(4) constant [46 x i8] c"%d %s %5.1f%% %v2hd %c %u %ld %s %f: done\0A\00\00\00\00"
@text = private addrspace(4) constant [6 x i8] c"hello\00"
@buffer = internal addrspace(1) global ptr addrspace(1) null

declare i32 @printf(ptr addrspace(4), ...)

; It hands out the kernel's buffer, after the word that gets the size.
define ptr addrspace(1) @__printf_alloc(i32 %size) {
  %out = load volatile ptr addrspace(1), ptr addrspace(1) @buffer
  store volatile ptr addrspace(1) null, ptr addrspace(1) @buffer
  %is_full = icmp eq ptr addrspace(1) %out, null
  br i1 %is_full, label %full, label %room
room:
  store i32 %size, ptr addrspace(1) %out
  %record = getelementptr i32, ptr addrspace(1) %out, i32 1
  ret ptr addrspace(1) %record
full:
  ret ptr addrspace(1) null
}

define i32 @print(float %x, ptr addrspace(4) %unknown) {
  %promoted = fpext float %x to double
  %result = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 7, ptr addrspace(4) @text, double %promoted, <2 x i16> <i16 1, i16 2>, i8 -3, i16 -3, i64 5, ptr addrspace(4) %unknown, double 1.5)
  ret i32 %result
}

; CHECK: hidden_printf_buffer
; CHECK: amdhsa.printf:
; CHECK-NEXT: '1:9:4:8:4:4:4:4:8:4:4:%d %s %5.1f%% %v2hd %c %u %ld %s %f\72 done\n'
; LAUNCH: prints 1 f32:2.5 null => [48, 1, 7, 0x6c6c6568, 0x6f, 2.5, 0x20001, -3, 0xfffd, 5, 0, 0x3f3f3f, 1.5, 0, -1]
define amdgpu_kernel void @prints(ptr addrspace(1) %out, float %x, ptr addrspace(4) %unknown) {
  store volatile ptr addrspace(1) %out, ptr addrspace(1) @buffer
  %first = call i32 @print(float %x, ptr addrspace(4) %unknown)
  %second = call i32 @print(float %x, ptr addrspace(4) %unknown)
  %results = getelementptr i32, ptr addrspace(1) %out, i32 13
  %with_first = insertelement <2 x i32> poison, i32 %first, i32 0
  %both = insertelement <2 x i32> %with_first, i32 %second, i32 1
  store <2 x i32> %both, ptr addrspace(1) %results, align 4
  ret void
}
