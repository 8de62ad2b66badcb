; Julia runs a program with llc's options, and shows whatever it prints. Its data layout is not LLVM's own.
; RUN: llvm-as %s -o %t.bc
; RUN: lanec %t.bc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=+sramecc,-xnack,+wavefrontsize64 --relocation-model=pic -filetype=obj -o %t.o 2>&1 | count 0
; RUN: lanec %t.bc -mtriple=amdgcn-unknown-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize32,-wavefrontsize64 -filetype=null 2>&1 | count 0
; RUN: lanec %t.bc -mtriple=amdgcn--amdhsa -mcpu=gfx1030 -mattr= -filetype=null 2>&1 | count 0
; RUN: ld.lld -shared %t.o -o %t.hsaco && lanec-run %t.hsaco kernel --global 1 --local 1 bytes:0000000000000000 out:4:%t.out
; RUN: od -An -td4 %t.out | grep -w 42
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1-ni:7:10:11:12:13"
target triple = "amdgcn-amd-amdhsa"

define internal fastcc void @set(ptr %place, i32 %value) noinline {
  store i32 %value, ptr %place
  ret void
}

define amdgpu_kernel void @kernel(ptr addrspace(4) byref({i64}) %state, ptr addrspace(1) %out) {
  %generic = addrspacecast ptr addrspace(1) %out to ptr
  call fastcc void @set(ptr %generic, i32 42)
  ret void
}
